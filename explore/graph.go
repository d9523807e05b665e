package explore

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

// degreeBits is the part of a span that counts a state's edges.
const degreeBits = 28

// Graph is what a search found, and as much of the states and edges as it was asked to keep.
type Graph struct {
	Complete bool // every reachable state was expanded
	Levels   int  // every state that is fewer steps than this from an initial one was expanded

	pool    *memory.Pool
	budget  *memory.Budget
	states  int
	initial int
	keys    *memory.List[uint64]
	parents *memory.List[uint32] // nil once paths are given up
	spans   *memory.List[uint64] // by state: its first edge, and its number of edges
	targets *memory.List[uint32]
	labels  *memory.List[uint8]
}

func newGraph(options Options, width int) *Graph {
	pool := options.Memory.NewPool()
	return &Graph{
		pool: pool, budget: options.Memory,
		keys: memory.NewList[uint64](pool, width), parents: memory.NewList[uint32](pool, 1),
		spans: memory.NewList[uint64](pool, 1), targets: memory.NewList[uint32](pool, 1),
		labels: memory.NewList[uint8](pool, options.LabelBytes),
	}
}

// Close frees the states and edges.
func (g *Graph) Close() { g.pool.Close() }

// States returns the number of states that were found.
func (g *Graph) States() int { return g.states }

// Key returns the key of a state that is kept.
func (g *Graph) Key(state int) []uint64 { return g.keys.At(state) }

// Path returns the states of a shortest path from an initial state, or nil if paths were not kept.
func (g *Graph) Path(state int) []int {
	if g.parents == nil {
		return nil
	}
	path := []int{state}
	for state >= g.initial {
		state = int(*g.parents.Item(state))
		path = append(path, state)
	}
	slices.Reverse(path)
	return path
}

func (g *Graph) edges(state int) (first, end int) {
	span := *g.spans.Item(state)
	first = int(span >> degreeBits)
	return first, first + int(span&(1<<degreeBits-1))
}

func (g *Graph) target(edge int) int { return int(*g.targets.Item(edge)) }
