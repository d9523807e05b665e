// Package symmetry describes the groups of renamings of nodes, without listing the large ones.
//
// A renaming is a slice in which to[v] is the new name of v.
package symmetry

import (
	"cmp"
	"fmt"
	"math/big"
	"math/bits"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
)

// NoRoot says that a group need not fix any node.
const NoRoot = -1

// maxListed is the largest group, rings aside, for which trying each element beats refining colours.
const maxListed = 4

// Group is the automorphisms of a topology, or those of them that fix the root.
//
// Unless it is a ring's, it is described by a forest: its elements are the ways to exchange alike subtrees
// that have the same parent. A complete graph's forest has only leaves.
type Group struct {
	Order *big.Int

	// Listed has every element, the identity first, if the group is small or a ring's.
	Listed [][]uint8

	// Orbit gives equal numbers to the nodes that can be renamed to each other.
	Orbit []int

	// Parent is a node's parent in the forest, or the number of nodes for a node at the top.
	Parent []int

	children [][]uint8 // by parent; alike subtrees are next to each other
	families []family  // every parent's before its children's
	twins    []uint64  // by node: the leaves that it can swap with while all else stays in place
}

// family is a run of alike siblings.
type family struct {
	parent, first int
	members       []uint8
}

// Identity returns the renaming that changes nothing.
func Identity(nodes int) []uint8 {
	to := make([]uint8, nodes)
	for v := range to {
		to[v] = uint8(v)
	}
	return to
}

// Inverse returns the renaming that undoes to.
func Inverse(to []uint8) []uint8 {
	back := make([]uint8, len(to))
	for v, name := range to {
		back[name] = uint8(v)
	}
	return back
}

// Compose returns the renaming that does first and then second.
func Compose(first, second []uint8) []uint8 {
	to := make([]uint8, len(first))
	for v, name := range first {
		to[v] = second[name]
	}
	return to
}

// Trivial returns the group of the identity alone.
func Trivial(nodes int) *Group {
	g := &Group{Order: big.NewInt(1), Listed: [][]uint8{Identity(nodes)}}
	for v := range nodes {
		g.Orbit = append(g.Orbit, v)
	}
	return g
}

// Of returns the group of a graph: for a ring its rotations. The root may be NoRoot.
func Of(graph *topology.Graph, root int) *Group {
	nodes := graph.Size()
	switch {
	case graph.Kind == ir.Ring && root != NoRoot:
		return Trivial(nodes)
	case graph.Kind == ir.Ring:
		g := &Group{Order: big.NewInt(int64(nodes)), Orbit: make([]int, nodes)}
		identity := Identity(nodes)
		for turn := range nodes {
			g.Listed = append(g.Listed, slices.Concat(identity[turn:], identity[:turn]))
		}
		return g
	case graph.Kind == ir.Complete:
		return OfRoles(make([]int, nodes), root)
	}
	tops := []int{root}
	if root == NoRoot {
		tops = centres(graph)
	}
	parent := graph.Toward(tops[0])
	for _, top := range tops {
		parent[top] = nodes
	}
	return ofForest(parent, make([]int, nodes), root)
}

// OfRoles returns the renamings of a complete graph that keep each node among those of its role, which is any number.
// The root may be NoRoot.
func OfRoles(roles []int, root int) *Group {
	return ofForest(slices.Repeat([]int{len(roles)}, len(roles)), roles, root)
}

// centres returns the one or two nodes that are left when a tree's leaves are stripped layer by layer.
func centres(tree *topology.Graph) []int {
	left := ^uint64(0) >> (topology.MaxNodes - tree.Size())
	for bits.OnesCount64(left) > 2 {
		layer := left
		for v, neighbors := range tree.Neighbors {
			if bits.OnesCount64(neighbors&layer) == 1 {
				left &^= 1 << v
			}
		}
	}
	return slices.Compact([]int{bits.TrailingZeros64(left), bits.Len64(left) - 1})
}

func ofForest(parent, roles []int, root int) *Group {
	nodes := len(parent)
	g := &Group{
		Order: big.NewInt(1), Parent: parent,
		Orbit: make([]int, nodes+1), children: make([][]uint8, nodes+1), twins: make([]uint64, nodes),
	}
	for v, p := range parent {
		g.children[p] = append(g.children[p], uint8(v))
	}
	shapes := make([]int, nodes+1) // equal for alike subtrees
	numbers := map[string]int{}
	var classify func(v int)
	classify = func(v int) {
		for _, child := range g.children[v] {
			classify(int(child))
		}
		slices.SortStableFunc(g.children[v], func(a, b uint8) int { return cmp.Compare(shapes[a], shapes[b]) })
		description := "top"
		if v < nodes {
			description = fmt.Sprint(v == root, roles[v], ":")
		}
		for _, child := range g.children[v] {
			description += fmt.Sprint(" ", shapes[child])
		}
		shapes[v] = number(numbers, description)
	}
	classify(nodes)
	g.addFamilies(nodes, shapes, numbers)
	g.Orbit = g.Orbit[:nodes]
	if g.Order.Cmp(big.NewInt(maxListed)) <= 0 {
		g.list()
	}
	return g
}

func number(numbers map[string]int, description string) int {
	if numbers[description] == 0 {
		numbers[description] = len(numbers) + 1
	}
	return numbers[description]
}

func (g *Group) addFamilies(parent int, shapes []int, numbers map[string]int) {
	children := g.children[parent]
	for first, end := 0, 0; first < len(children); first = end {
		var set uint64
		for ; end < len(children) && shapes[children[end]] == shapes[children[first]]; end++ {
			set |= 1 << children[end]
			g.Order.Mul(g.Order, big.NewInt(int64(end-first+1)))
		}
		g.families = append(g.families, family{parent, first, children[first:end]})
		for _, child := range children[first:end] {
			if len(g.children[child]) == 0 {
				g.twins[child] = set
			}
			g.Orbit[child] = number(numbers, fmt.Sprint(g.Orbit[parent], " over ", shapes[child]))
			g.addFamilies(int(child), shapes, numbers)
		}
	}
}

// list finds the elements of a group so small that its families have at most two members.
func (g *Group) list() {
	colourings := [][]uint64{make([]uint64, len(g.Parent))}
	for _, f := range g.families {
		if len(f.members) == 1 {
			continue
		}
		for _, colours := range colourings {
			swapped := slices.Clone(colours)
			swapped[f.members[0]] = 1
			colourings = append(colourings, swapped)
		}
	}
	for _, colours := range colourings {
		to := make([]uint8, len(colours))
		g.Arrange(colours, to, nil)
		g.Listed = append(g.Listed, to)
	}
}

// IsTrivial reports whether the group has only the identity.
func (g *Group) IsTrivial() bool { return len(g.Listed) == 1 }

// Swaps reports whether exchanging two nodes, and nothing else, is in a group that is not a ring's.
func (g *Group) Swaps(u, v int) bool { return g.twins[u]>>(v&63)&1 != 0 }

// Fixed returns the nodes that no element moves.
func (g *Group) Fixed() (fixed uint64) {
	for v, orbit := range g.Orbit {
		if !slices.Contains(g.Orbit[:v], orbit) && !slices.Contains(g.Orbit[v+1:], orbit) {
			fixed |= 1 << v
		}
	}
	return fixed
}

func hasSeveral(set uint64) bool { return set&(set-1) != 0 }

// Arrange sets to to the element that sorts alike siblings by colour. Only for those that have a sibling's colour
// does the result depend on their names: it appends each set of them to ties.
func (g *Group) Arrange(colours []uint64, to []uint8, ties []uint64) []uint64 {
	var sorted [topology.MaxNodes]uint8
	for i := range g.families {
		f := &g.families[i]
		home := f.parent
		if home < len(to) {
			home = int(to[home])
		}
		// A successor of a canonical state is nearly in order already, which suits an insertion sort.
		for at, v := range f.members {
			for colour := colours[v]; at > 0 && colours[sorted[(at-1)&63]] > colour; at-- {
				sorted[at&63] = sorted[(at-1)&63]
			}
			sorted[at&63] = v
		}
		places := g.children[home][f.first:]
		var run, previous uint64 // the members so far that have the latest colour, and that colour
		for at, v := range sorted[:len(f.members)] {
			if colours[v] != previous {
				if hasSeveral(run) {
					ties = append(ties, run)
				}
				run = 0
				previous = colours[v]
			}
			to[v] = places[at]
			run |= 1 << (v & 63)
		}
		if hasSeveral(run) {
			ties = append(ties, run)
		}
	}
	return ties
}
