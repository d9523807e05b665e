package explore

import (
	"context"
	"errors"

	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
)

// Graph is what a search found, and as much of the states and edges as it was asked to keep.
// States are numbered from 0 in the order of their discovery, so the initial ones come first.
type Graph struct {
	Complete bool // every reachable state was expanded
	Levels   int  // every state that is fewer steps than this from an initial one was expanded

	found *statespace.Graph
}

func graphOf(found *statespace.Graph) *Graph {
	return &Graph{Complete: found.Complete, Levels: found.Levels, found: found}
}

// Close frees the states and edges. The slices that the graph handed out must not be used afterwards.
func (g *Graph) Close() { g.found.Close() }

// States returns the number of states that were found.
func (g *Graph) States() int { return g.found.States() }

// Key returns the key of a state, or nil if paths were not kept.
func (g *Graph) Key(state int) []uint64 {
	if !g.found.KeepsPaths() {
		return nil
	}
	return g.found.Key(state)[tagWords:]
}

// Path returns the states of a shortest path from an initial state, or nil if paths were not kept.
func (g *Graph) Path(state int) []int { return g.found.Path(state) }

// Edge is a step to the state Target.
type Edge struct {
	Target int
	Label  []uint8
}

// Edges lists a state's steps in the order of its expander. It gives none unless the search kept them.
func (g *Graph) Edges(state int) []Edge {
	if state >= g.found.Linked() {
		return nil
	}
	var edges []Edge
	for edge, end := g.found.Edges(state); edge < end; edge++ {
		edges = append(edges, Edge{Target: g.found.Target(edge), Label: g.found.Label(edge)})
	}
	return edges
}

// AlwaysReaches reports whether some goal can be reached from every state. It needs a complete graph with its edges.
func (g *Graph) AlwaysReaches(ctx context.Context, goal func(state int) bool) (bool, error) {
	if !g.found.Complete || g.found.Linked() < g.States() {
		return false, errors.New("explore: AlwaysReaches needs a complete search with KeepEdges")
	}
	return g.found.AlwaysReaches(ctx, goal)
}
