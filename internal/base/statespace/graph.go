package statespace

import (
	"context"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/graphs"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

// A span is one word that says where a state's edges are: the number of the first, above the count of them.
const (
	degreeBits = 28
	maxDegree  = 1<<degreeBits - 1
)

func spanOf(firstEdge, degree int) uint64 { return uint64(firstEdge)<<degreeBits | uint64(degree) }

// Graph is what a search found, and as much of the states and edges as it was asked to keep.
// States are numbered from 0 in the order of their discovery, so the initial ones come first.
type Graph struct {
	Complete bool // every reachable state was expanded
	Levels   int  // every state that is fewer steps than this from an initial one was expanded

	pool   *memory.Pool
	budget *memory.Budget

	states  int
	initial int
	linked  int // the states below this have their edges

	keyWords   int
	labelBytes int

	journal *journal // or nil
	stored  int      // the states below this lie only in the journal

	keys    *memory.List[uint64] // by state
	parents *memory.List[uint32] // by state; nil once paths are given up
	spans   *memory.List[uint64] // by state
	targets *memory.List[uint32] // by edge
	labels  *memory.List[uint8]  // by edge
}

func newGraph(options Options, width int) *Graph {
	pool := options.Memory.NewPool()
	return &Graph{
		keyWords:   width,
		labelBytes: options.LabelBytes,

		pool:    pool,
		budget:  options.Memory,
		keys:    memory.NewList[uint64](pool, width),
		parents: memory.NewList[uint32](pool, 1),
		spans:   memory.NewList[uint64](pool, 1),
		targets: memory.NewList[uint32](pool, 1),
		labels:  memory.NewList[uint8](pool, options.LabelBytes),
	}
}

// Close frees the states and edges.
func (g *Graph) Close() {
	g.pool.Close()
	if g.journal != nil {
		g.journal.close()
		g.journal = nil
	}
}

// States returns the number of states that were found.
func (g *Graph) States() int { return g.states }

// Initial returns the number of initial states.
func (g *Graph) Initial() int { return g.initial }

// Linked returns the number of states, from the first on, whose edges are kept.
// In a complete graph that keeps its edges, that is all of them.
func (g *Graph) Linked() int { return g.linked }

// FirstLinked returns a view of the graph in which only that many states have their edges. It is not to be closed.
func (g *Graph) FirstLinked(states int) *Graph {
	view := *g
	view.linked = min(states, g.linked)
	view.Complete = false
	return &view
}

// KeepsPaths reports whether Path works, and Key for every state.
func (g *Graph) KeepsPaths() bool { return g.parents != nil }

// Key returns the key of a state that is kept.
func (g *Graph) Key(state int) []uint64 {
	if state >= g.stored {
		return g.keys.At(state)
	}
	key := make([]uint64, g.keyWords)
	_ = readRecords(g.journal.columns[keyColumn], state, g.keyWords, key) // Path has found the journal readable
	return key
}

// Path returns the states of a shortest path from an initial state, or nil if paths were not kept.
func (g *Graph) Path(state int) []int {
	if !g.KeepsPaths() {
		return nil
	}
	path := []int{state}
	for state >= g.initial {
		var parent [1]uint32
		if state >= g.stored {
			parent[0] = *g.parents.Item(state)
		} else if readRecords(g.journal.columns[parentColumn], state, 1, parent[:]) != nil {
			return nil
		}
		state = int(parent[0])
		path = append(path, state)
	}
	slices.Reverse(path)
	return path
}

// Edges returns the numbers of a linked state's edges: from first up to, but not including, end.
func (g *Graph) Edges(state int) (first, end int) {
	span := *g.spans.Item(state)
	first = int(span >> degreeBits)
	return first, first + int(span&maxDegree)
}

// Target returns the state that an edge leads to.
func (g *Graph) Target(edge int) int { return int(*g.targets.Item(edge)) }

// Label returns the bytes that the system gave an edge.
func (g *Graph) Label(edge int) []uint8 { return g.labels.At(edge) }

// LabelBytes returns the length of a label.
func (g *Graph) LabelBytes() int { return g.labelBytes }

// NewPool returns an empty pool that draws on the graph's budget.
func (g *Graph) NewPool() *memory.Pool { return g.budget.NewPool() }

// NewFinder returns a finder of the components of a view, whose memory is counted in the pool.
// It gives up when the context ends.
func NewFinder(ctx context.Context, view graphs.View, vertices int, pool *memory.Pool) (*graphs.Finder, error) {
	if vertices > graphs.MaxVertices {
		return nil, ErrTooManyStates
	}
	marks, err := memory.Make[uint32](pool, vertices)
	if err != nil {
		return nil, err
	}
	return graphs.NewFinder(view, marks, func(grownBytes int) error {
		if grownBytes > 0 {
			return pool.Count(int64(grownBytes))
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return nil
	}), nil
}

// AlwaysReaches reports whether some goal can be reached from every state. The graph is complete and has its edges.
func (g *Graph) AlwaysReaches(ctx context.Context, goal func(state int) bool) (bool, error) {
	pool := g.NewPool()
	defer pool.Close()
	finder, err := NewFinder(ctx, whole{g}, g.states, pool)
	if err != nil {
		return false, err
	}
	// Every state leads to a component that no edge leaves, so it is enough that each of those has a goal.
	isTrap := func(members []uint32) (bool, error) {
		for _, member := range members {
			for edge, end := g.Edges(int(member)); edge < end; edge++ {
				if !finder.InLatest(uint32(g.Target(edge))) {
					return false, nil
				}
			}
			if goal(int(member)) {
				return false, nil
			}
		}
		return true, nil
	}
	for state := range g.initial {
		if trapped, err := finder.From(uint32(state), isTrap); trapped || err != nil {
			return false, err
		}
	}
	return true, nil
}

// whole is the view of a graph as it is.
type whole struct{ graph *Graph }

func (w whole) Edges(vertex uint32) (first, end int) { return w.graph.Edges(int(vertex)) }
func (w whole) Follow(_ uint32, edge int) uint32     { return uint32(w.graph.Target(edge)) }
