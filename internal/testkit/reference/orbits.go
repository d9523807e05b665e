package reference

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Group is a set of renamings. Each gives, for every node, its new name.
type Group [][]int

// Groups returns the three groups that an instance can have, by trying every renaming: the topology's automorphisms
// (rotations on a ring), those of them that fix the root, and the identity alone.
func (r *Result) Groups() (whole, rooted, trivial Group) {
	in := r.space.instance
	edges := func(g value) value {
		return set(mapped(g.items, func(edge value) value { return set(edge.items) }))
	}
	for _, row := range product(slices.Repeat([][]value{in.nodes}, len(in.nodes))) {
		if len(set(row).items) < len(row) {
			continue
		}
		names := mapped(row, func(v value) int { return int(v.n) })
		reflects := in.Graph.Kind == ir.Ring && names[1%len(names)] != (names[0]+1)%len(names)
		if !reflects && equal(edges(in.topology), edges(in.topology.renamed(names))) {
			whole = append(whole, names)
		}
	}
	return whole, filtered(whole, func(names []int) bool { return names[in.Roots[0]] == in.Roots[0] }), whole[:1]
}

// Orbits counts the reachable states, taking those that a renaming of the group makes equal for one.
func (r *Result) Orbits(group Group) int {
	orbits, covered := 0, map[string]bool{}
	for _, s := range r.space.states {
		if covered[s.key()] {
			continue
		}
		orbits++
		for _, names := range group {
			image := &state{slices.Clone(s.vars), r.space.arranged(list(s.transit...).renamed(names).items), s.lost, s.duplicated}
			for v, vars := range s.vars {
				image.vars[names[v]] = vars.renamed(names)
			}
			covered[image.key()] = true
		}
	}
	return orbits
}
