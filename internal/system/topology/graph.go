// Package topology builds the graph T of an instance: trees, rings and complete graphs.
package topology

import (
	"math/bits"
	"strconv"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// MaxNodes is the most nodes that an instance can have, so that a set of nodes fits in a word.
const MaxNodes = 64

// Graph is a connected undirected graph on the nodes 0 to Size()-1.
type Graph struct {
	Kind      ir.Topology
	Neighbors []uint64 // for each node, a bit for each neighbour
	Names     []string // for each node, what reports call it
}

// New returns the complete graph, the ring, or the tree with the given edges. Nodes are named by their numbers.
func New(kind ir.Topology, nodes int, treeEdges [][2]int) *Graph {
	g := &Graph{Kind: kind, Neighbors: make([]uint64, nodes), Names: make([]string, nodes)}
	for v := range nodes {
		g.Names[v] = strconv.Itoa(v)
		switch kind {
		case ir.Complete:
			for u := range v {
				g.connect(u, v)
			}
		case ir.Ring:
			g.connect(v, (v+1)%nodes)
		case ir.Tree:
		}
	}
	for _, edge := range treeEdges {
		g.connect(edge[0], edge[1])
	}
	return g
}

func (g *Graph) connect(u, v int) {
	if u != v {
		g.Neighbors[u] |= 1 << v
		g.Neighbors[v] |= 1 << u
	}
}

// Size returns the number of nodes.
func (g *Graph) Size() int { return len(g.Neighbors) }

// Edges lists each edge once, the lower node first, in ascending order.
func (g *Graph) Edges() [][2]int {
	var edges [][2]int
	for u, neighbors := range g.Neighbors {
		for rest := neighbors >> u << u; rest != 0; rest &= rest - 1 {
			edges = append(edges, [2]int{u, bits.TrailingZeros64(rest)})
		}
	}
	return edges
}

// Toward returns, for each node, the next node on a shortest path to the goal. The goal's is itself.
func (g *Graph) Toward(goal int) []int {
	next := make([]int, g.Size())
	next[goal] = goal
	seen := uint64(1) << goal
	for queue := []int{goal}; len(queue) > 0; queue = queue[1:] {
		u := queue[0]
		for rest := g.Neighbors[u] &^ seen; rest != 0; rest &= rest - 1 {
			v := bits.TrailingZeros64(rest)
			next[v] = u
			queue = append(queue, v)
		}
		seen |= g.Neighbors[u]
	}
	return next
}
