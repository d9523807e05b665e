package explore

import (
	"context"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

// Starvation looks for a weakly fair execution in which a subject starts to wait and never stops.
// The graph is complete, and its edges have the labels of package fairness. It returns nil if there is none.
//
// Under symmetry each edge renames the nodes, so both the subject and each duty are followed through the renamings
// (Emerson and Sistla, 1997). A component is fair unless some duty can be followed all over it and is never done.
func (g *Graph) Starvation(ctx context.Context, question *fairness.Question) (*fairness.Lasso, error) {
	w := &waits{Graph: g, Question: question, subjects: uint32(len(question.Subjects)), ctx: ctx, pool: g.budget.NewPool()}
	defer w.pool.Close()
	var err error
	if w.components, err = newComponents(w, g.states*len(question.Subjects), w.pool); err != nil {
		return nil, err
	}
	for state := range g.states {
		for subject, id := range question.Subjects {
			w.components.leaveOut(state*len(question.Subjects)+subject, !question.Waits.Has(state, id))
		}
	}
	for state := range g.states {
		for subject, id := range question.Subjects {
			if !question.Starts.Has(state, id) {
				continue
			}
			start := uint32(state*len(question.Subjects) + subject)
			if found, err := w.components.from(ctx, start, w.isFair); err != nil {
				return nil, err
			} else if found {
				return w.lasso(start)
			}
		}
	}
	return nil, nil
}

// waits is the view whose vertices are a state and a subject. Those where the wait is over are left out.
type waits struct {
	*Graph
	*fairness.Question
	subjects   uint32
	ctx        context.Context
	pool       *memory.Pool
	components *components

	// The threads that the current search has seen: a vertex's first in seen, and any more in seenToo.
	seen    []uint32
	seenToo map[thread]bool
	queue   []visit
	counted int
}

// thread is a duty as it is named at a vertex.
type thread struct {
	vertex uint32
	duty   fairness.Duty
}

type visit struct {
	thread
	from   uint32 // the place in the queue of the visit before
	branch uint32 // which of that vertex's edges led here
}

func (w *waits) label(edge int) fairness.Label { return w.labels.At(edge) }

func (w *waits) edgesOf(vertex uint32) (first, end int) { return w.edges(int(vertex / w.subjects)) }

// follow reads a label only where it must, because that is one more cache miss.
func (w *waits) follow(vertex uint32, edge int) uint32 {
	next := uint32(w.target(edge))
	if w.subjects > 1 {
		next = next*w.subjects + uint32(w.RenameSubject(int(vertex%w.subjects), w.label(edge).Renaming()))
	}
	if next == vertex && w.label(edge).Blocked() {
		return noVertex
	}
	return next
}

func (w *waits) renamed(duty fairness.Duty, edge int) fairness.Duty {
	if renaming := w.label(edge).Renaming(); len(renaming) > 0 && duty != fairness.Anything {
		return w.RenameDuty(duty, renaming)
	}
	return duty
}

// duties lists what is enabled at a vertex.
func (w *waits) duties(vertex uint32) []fairness.Duty {
	var duties []fairness.Duty
	for edge, end := w.edgesOf(vertex); edge < end; edge++ {
		if duty := w.label(edge).Duty(); duty != fairness.None && !slices.Contains(duties, duty) {
			duties = append(duties, duty)
		}
	}
	return duties
}

func (w *waits) enabled(t thread) bool {
	for edge, end := w.edgesOf(t.vertex); edge < end; edge++ {
		if w.label(edge).Duty() == t.duty {
			return true
		}
	}
	return false
}

// isFair reports whether a fair execution can stay in the latest component, by stopping or by going round.
func (w *waits) isFair(members []uint32) (bool, error) {
	root := members[0]
	if len(members) == 1 {
		stops, loops := true, false
		for edge, end := w.edgesOf(root); edge < end; edge++ {
			stops = stops && w.label(edge).Duty() == fairness.None
			loops = loops || w.target(edge) == int(root/w.subjects)
		}
		if stops || !loops {
			return stops, nil
		}
	}
	for _, duty := range w.duties(root) {
		if last, _, err := w.discharge(thread{root, duty}); last < 0 || err != nil {
			return false, err
		}
	}
	return true, nil
}

// discharge follows a duty through the latest component to a visit where it is not enabled, or is done by the
// returned edge. The visit is -1 if there is none, and the edge is -1 if it is not needed.
func (w *waits) discharge(start thread) (last, edge int, err error) {
	last, err = w.spread(start, w.components.inLatest, func(t thread) bool {
		enabled := false
		var end int
		for edge, end = w.edgesOf(t.vertex); edge < end; edge++ {
			if w.label(edge).Duty() == t.duty {
				if enabled = true; w.components.inLatest(w.follow(t.vertex, edge)) {
					return true
				}
			}
		}
		edge = -1
		return !enabled
	})
	return last, edge, err
}

// spread searches breadth-first for a goal, and returns its place in the queue, or -1.
func (w *waits) spread(start thread, allowed func(vertex uint32) bool, goal func(thread) bool) (last int, err error) {
	if w.seen == nil {
		if w.seen, err = memory.Make[uint32](w.pool, len(w.components.marks)); err != nil {
			return -1, err
		}
	}
	for _, old := range w.queue {
		w.seen[old.vertex] = 0
	}
	w.queue, w.seenToo = append(w.queue[:0], visit{thread: start}), nil
	w.see(start)
	for at := 0; at < len(w.queue); at++ {
		t := w.queue[at].thread
		if goal(t) {
			return at, nil
		}
		first, end := w.edgesOf(t.vertex)
		for edge := first; edge < end; edge++ {
			if vertex := w.follow(t.vertex, edge); allowed(vertex) {
				if next := (thread{vertex, w.renamed(t.duty, edge)}); w.see(next) {
					w.queue = append(w.queue, visit{next, uint32(at), uint32(edge - first)})
				}
			}
		}
		if err := w.account(); err != nil {
			return -1, err
		}
	}
	return -1, nil
}

// see marks a thread, and reports whether it is new.
func (w *waits) see(t thread) bool {
	switch first := &w.seen[t.vertex]; {
	case *first == 0:
		*first = uint32(t.duty)
	case *first == uint32(t.duty) || w.seenToo[t]:
		return false
	case w.seenToo == nil:
		w.seenToo = map[thread]bool{t: true}
	default:
		w.seenToo[t] = true
	}
	return true
}

func (w *waits) account() error {
	const bytesPerVisit, bytesPerMapEntry = 3 * 16, 64
	if bytes := bytesPerVisit*cap(w.queue) + bytesPerMapEntry*len(w.seenToo); bytes > w.counted {
		grown := bytes - w.counted
		w.counted = bytes
		return w.pool.Count(int64(grown))
	}
	if w.ctx.Err() != nil {
		return context.Cause(w.ctx)
	}
	return nil
}
