package reference

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Group is a set of renamings. Each gives, for every node, its new name.
type Group [][]int

// Groups lists the groups that an instance can have, by trying every renaming. The first is that of the topology's
// automorphisms (rotations on a ring) that keep the roles. The others are the parts of it that fix the root, or suit a
// service too, or are the identity alone.
func (r *Result) Groups() []Group {
	in := r.space.instance
	var whole Group
	for _, row := range product(slices.Repeat([][]value{in.nodes}, len(in.nodes))) {
		names := mapped(row, func(v value) int { return int(v.n) })
		if len(set(row).items) == len(row) && in.isAutomorphism(names) {
			whole = append(whole, names)
		}
	}
	groups := []Group{whole}
	narrow := func(keeps func(names []int) bool) {
		groups = append(groups, mapped(groups, func(g Group) Group { return filtered(g, keeps) })...)
	}
	narrow(func(names []int) bool { return names[in.root] == in.root })
	for _, service := range r.space.services {
		narrow(service.isAutomorphism)
	}
	return append(groups, whole[:1])
}

func (in *instance) isAutomorphism(names []int) bool {
	for v, name := range names {
		if in.roles[v] != in.roles[name] {
			return false
		}
	}
	if in.spec.Topology == ir.Ring && names[1%len(names)] != (names[0]+1)%len(names) {
		return false // a reflection
	}
	edges := func(g value) value {
		return set(mapped(g.items, func(edge value) value { return set(edge.items) }))
	}
	return equal(edges(in.topology), edges(in.topology.renamed(names)))
}

// Orbits counts the reachable states, taking those that a renaming of the group makes equal for one.
func (r *Result) Orbits(group Group) int {
	orbits := 0
	covered := map[string]bool{}
	for _, s := range r.space.states {
		if covered[s.key()] {
			continue
		}
		orbits++
		for _, names := range group {
			covered[r.space.renamedState(s, names).key()] = true
		}
	}
	return orbits
}

func (in *instance) renamedState(s *state, names []int) *state {
	image := &state{
		vars:    make([]value, len(s.vars)),
		globals: s.globals.renamed(names),
		transit: in.arranged(list(s.transit...).renamed(names).items),
		down:    s.down.renamed(names),
		spent:   s.spent,
	}
	for v, vars := range s.vars {
		image.vars[names[v]] = vars.renamed(names)
	}
	return image
}
