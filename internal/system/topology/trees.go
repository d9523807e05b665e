package topology

import (
	"fmt"
	"iter"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Family is a way to count two trees as the same.
type Family uint8

// The families.
const (
	Free     Family = iota // up to isomorphism
	Rooted                 // up to isomorphisms that fix node 0
	Labelled               // only if they have the same edges
)

// families gives the most nodes for which each has at most 20,000 trees.
var families = [...]struct {
	name     string
	maxNodes int
}{Free: {"trees", 16}, Rooted: {"rooted trees", 13}, Labelled: {"labelled trees", 7}}

// Fits returns an error if the family has too many trees of that size to list.
func (f Family) Fits(nodes int) error {
	if family := families[f]; nodes > family.maxNodes {
		return fmt.Errorf("there are more than 20,000 %s on %d nodes, and the limit for all of them is %d nodes",
			family.name, nodes, family.maxNodes)
	}
	return nil
}

// Trees lists one of each of the family's trees, in a fixed order. The size must fit.
func (f Family) Trees(nodes int) []*Graph {
	if f == Labelled {
		return labelledTrees(nodes)
	}
	var trees []*Graph
	for depths := range rootedShapes(nodes) {
		if f == Rooted {
			trees = append(trees, fromDepths(depths))
		} else if rootedAtCentroid(depths) {
			trees = append(trees, fromDepths(depths).numberedFrom(slices.Index(depths, slices.Max(depths))))
		}
	}
	return trees
}

// rootedShapes yields the depths in preorder of each rooted tree, from the path to the star (Beyer and Hedetniemi,
// 1980). Siblings are in descending order of their own sequences. The slice is reused.
func rootedShapes(nodes int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		depths := make([]int, nodes)
		for v := range depths {
			depths[v] = v
		}
		for yield(depths) {
			last := nodes - 1
			for last > 0 && depths[last] == 1 {
				last--
			}
			if last == 0 {
				return
			}
			period := last - parentOf(depths, last)
			for v := last; v < nodes; v++ {
				depths[v] = depths[v-period]
			}
		}
	}
}

func parentOf(depths []int, v int) int {
	parent := v - 1
	for depths[parent] >= depths[v] {
		parent--
	}
	return parent
}

// rootedAtCentroid picks one rooting of each free tree: no branch has more than half of the nodes and, if one has
// exactly half, that half is not the greater of the two.
func rootedAtCentroid(depths []int) bool {
	for start, end := 1, 1; start < len(depths); start = end {
		for end++; end < len(depths) && depths[end] > 1; {
			end++
		}
		switch size := end - start; {
		case 2*size > len(depths):
			return false
		case 2*size == len(depths):
			branch := slices.Clone(depths[start:end])
			for i := range branch {
				branch[i]--
			}
			return slices.Compare(branch, slices.Concat(depths[:start], depths[end:])) <= 0
		}
	}
	return true
}

func fromDepths(depths []int) *Graph {
	return fromParents(len(depths), func(v int) int { return parentOf(depths, v) })
}

func fromParents(nodes int, parent func(v int) int) *Graph {
	tree := New(ir.Tree, nodes, nil)
	for v := 1; v < nodes; v++ {
		tree.connect(parent(v), v)
	}
	return tree
}

// numberedFrom renumbers a tree breadth-first. From an end of a longest path, a path reads 0-1,1-2 and so on.
func (g *Graph) numberedFrom(first int) *Graph {
	order := []int{first}
	parents := []int{0}
	for i, seen := 0, uint64(1)<<first; i < len(order); i++ {
		for rest := g.Neighbors[order[i]] &^ seen; rest != 0; rest &= rest - 1 {
			order, parents = append(order, bits.TrailingZeros64(rest)), append(parents, i)
		}
		seen |= g.Neighbors[order[i]]
	}
	return fromParents(g.Size(), func(v int) int { return parents[v] })
}

func labelledTrees(nodes int) []*Graph {
	var trees []*Graph
	code := make([]int, max(nodes-2, 0))
	for {
		trees = append(trees, fromPruefer(nodes, code))
		digit := len(code) - 1
		for ; digit >= 0 && code[digit] == nodes-1; digit-- {
			code[digit] = 0
		}
		if digit < 0 {
			return trees
		}
		code[digit]++
	}
}

// fromPruefer decodes a Prüfer sequence, of which each labelled tree has exactly one.
func fromPruefer(nodes int, code []int) *Graph {
	tree := New(ir.Tree, nodes, nil)
	uses := make([]int, nodes)
	for _, v := range code {
		uses[v]++
	}
	for _, v := range append(slices.Clone(code), nodes-1) {
		leaf := slices.Index(uses, 0)
		tree.connect(leaf, v)
		uses[leaf]--
		uses[v]--
	}
	return tree
}

// Named returns the tree of that shape, or nil if the name is not path, star or binary.
func Named(shape string, nodes int) *Graph {
	switch shape {
	case "path":
		return fromParents(nodes, func(v int) int { return v - 1 })
	case "star":
		return fromParents(nodes, func(int) int { return 0 })
	case "binary":
		return fromParents(nodes, func(v int) int { return (v - 1) / 2 })
	default:
		return nil
	}
}

// Random returns a tree with shuffled numbers. It first draws a kind of shape, because uniform labelled trees
// almost never have a hub or a long bare path.
func Random(nodes int, random *rand.Rand) *Graph {
	few := 1 + random.IntN(3)
	spine := 1 + random.IntN(nodes)
	shapes := []func(v int) int{
		random.IntN, // bushy
		func(v int) int { return v - 1 - random.IntN(min(v, few)) }, // long and thin
		func(v int) int { return random.IntN(min(v, few)) },         // a few hubs
		func(v int) int { return (v - 1) / (few + 1) },              // balanced
		func(v int) int { // a caterpillar
			if v < spine {
				return v - 1
			}
			return random.IntN(spine)
		},
	}
	shape := random.IntN(len(shapes) + 2)
	if shape >= len(shapes) {
		code := make([]int, max(nodes-2, 0))
		for i := range code {
			code[i] = random.IntN(nodes)
		}
		return fromPruefer(nodes, code)
	}
	tree := New(ir.Tree, nodes, nil)
	numbers := random.Perm(nodes)
	for v := 1; v < nodes; v++ {
		tree.connect(numbers[shapes[shape](v)], numbers[v])
	}
	return tree
}
