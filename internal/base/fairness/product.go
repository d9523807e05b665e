package fairness

import (
	"github.com/arrowcheck/arrowcheck/internal/base/graphs"
	"github.com/arrowcheck/arrowcheck/internal/base/ltl"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
)

// product is the graph of a search, with what a question follows along it. It is worked out as it is needed.
type product interface {
	graphs.View
	vertices() int
	state(vertex uint32) int
	place(vertex uint32) int // of its subject

	// step returns the edge of the search that one of a vertex's edges takes, or stays.
	step(vertex uint32, edge int) int

	// owed is what a cycle may not postpone all the way round. It is empty if every fair execution will do.
	owed() ltl.Set
	postponed(vertex uint32, edge int) ltl.Set
}

// stays is the step by which an execution that has stopped repeats its last state.
const stays = -1

// mayStop reports whether a state enables no duty.
func mayStop(graph *statespace.Graph, state int) bool {
	for edge, end := graph.Edges(state); edge < end; edge++ {
		if Label(graph.Label(edge)).Enables() != None {
			return false
		}
	}
	return true
}

// plain is the product whose vertices are a state and a subject. Its edges are those of the search.
type plain struct {
	Question
	subjects uint32
}

func (p *plain) vertex(state, place int) uint32 { return uint32(state)*p.subjects + uint32(place) }
func (p *plain) vertices() int                  { return p.Graph.Linked() * int(p.subjects) }
func (p *plain) state(vertex uint32) int        { return int(vertex / p.subjects) }
func (p *plain) place(vertex uint32) int        { return int(vertex % p.subjects) }
func (p *plain) step(_ uint32, edge int) int    { return edge }
func (p *plain) owed() ltl.Set                  { return ltl.Set{} }
func (p *plain) postponed(uint32, int) ltl.Set  { return ltl.Set{} }

func (p *plain) Edges(vertex uint32) (first, end int) { return p.Graph.Edges(p.state(vertex)) }

// Follow reads a label only where it must, because that is one more cache miss.
func (p *plain) Follow(vertex uint32, edge int) uint32 {
	target := p.Graph.Target(edge)
	if target >= p.Graph.Linked() {
		return graphs.NoVertex
	}
	place := 0
	if p.subjects > 1 {
		place = p.place(vertex)
		if renaming := Label(p.Graph.Label(edge)).Renaming(); len(renaming) > 0 {
			place = p.RenameSubject(place, renaming)
		}
	}
	next := p.vertex(target, place)
	if next == vertex && Label(p.Graph.Label(edge)).Blocked() {
		return graphs.NoVertex
	}
	return next
}

// watched is the product of a plain one with an automaton, whose states are called phases here.
//
// A vertex has an edge for each pair of a step and a move on the state's letter. The steps are the state's edges and
// one more, which stays. Staying for a while and then going on is harmless, since no formula can count steps.
type watched struct {
	plain
	table   *ltl.Table
	phases  uint32
	letters []uint32 // by plain vertex
}

func (w *watched) vertices() int           { return w.plain.vertices() * int(w.phases) }
func (w *watched) state(vertex uint32) int { return w.plain.state(vertex / w.phases) }
func (w *watched) place(vertex uint32) int { return w.plain.place(vertex / w.phases) }
func (w *watched) owed() ltl.Set           { return ltl.Everything() }

func (w *watched) moves(vertex uint32) []ltl.Move {
	return w.table.Moves(int(vertex%w.phases), int(w.letters[vertex/w.phases]))
}

func (w *watched) Edges(vertex uint32) (first, end int) {
	firstStep, endStep := w.plain.Edges(vertex / w.phases)
	moves := len(w.moves(vertex))
	return firstStep * moves, (endStep + 1) * moves
}

func (w *watched) split(vertex uint32, edge int) (step int, move *ltl.Move) {
	moves := w.moves(vertex)
	step = edge / len(moves)
	if _, end := w.plain.Edges(vertex / w.phases); step == end {
		step = stays
	}
	return step, &moves[edge%len(moves)]
}

func (w *watched) step(vertex uint32, edge int) int {
	step, _ := w.split(vertex, edge)
	return step
}

func (w *watched) postponed(vertex uint32, edge int) ltl.Set {
	_, move := w.split(vertex, edge)
	return move.Postponed
}

func (w *watched) Follow(vertex uint32, edge int) uint32 {
	step, move := w.split(vertex, edge)
	next := vertex / w.phases
	if step != stays {
		next = w.plain.Follow(next, step)
	} else if !mayStop(w.Graph, w.state(vertex)) {
		next = graphs.NoVertex
	}
	if next == graphs.NoVertex {
		return graphs.NoVertex
	}
	return next*w.phases + uint32(move.To)
}
