package explore

import (
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
)

// lasso builds the execution from a vertex that reaches the latest component, which is fair.
func (w *waits) lasso(start uint32) (*fairness.Lasso, error) {
	inside := w.components.inLatest
	stops := func(vertex uint32) bool { return len(w.duties(vertex)) == 0 }
	stem, entry, err := w.route(start,
		w.components.includes, func(vertex uint32) bool { return inside(vertex) || stops(vertex) })
	if err != nil {
		return nil, err
	}
	// The cycle does or disables each duty that is enabled at its start, under whatever name it has by then.
	var cycle []int
	at, open := entry, w.duties(entry)
	for len(open) > 0 {
		last, final, err := w.discharge(thread{at, open[0]})
		if err != nil || last < 0 {
			return nil, errors.Join(errNoRoute, err)
		}
		edges := w.edgesTo(last)
		if final >= 0 {
			edges = append(edges, final)
		}
		for _, edge := range edges {
			at, open = w.take(at, edge, open)
		}
		cycle = append(cycle, edges...)
	}
	back, _, err := w.route(at, inside, func(vertex uint32) bool { return vertex == entry })
	return &fairness.Lasso{
		Start: int(start / w.subjects), Subject: w.Subjects[start%w.subjects],
		Stem: w.hops(stem), Cycle: w.hops(append(cycle, back...)),
	}, err
}

var errNoRoute = errors.New("a fair component has no fair cycle")

// take follows an edge, and returns the duties that are still open after it.
func (w *waits) take(vertex uint32, edge int, open []fairness.Duty) (uint32, []fairness.Duty) {
	next := w.follow(vertex, edge)
	var still []fairness.Duty
	for _, duty := range open {
		if renamed := w.renamed(duty, edge); duty != w.label(edge).Duty() && w.enabled(thread{next, renamed}) {
			still = append(still, renamed)
		}
	}
	return next, still
}

// route returns the edges of a shortest path to a goal, and that goal.
func (w *waits) route(start uint32, allowed, goal func(vertex uint32) bool) ([]int, uint32, error) {
	last, err := w.spread(thread{start, fairness.Anything}, allowed, func(t thread) bool { return goal(t.vertex) })
	if err != nil || last < 0 {
		return nil, 0, errors.Join(errNoRoute, err)
	}
	return w.edgesTo(last), w.queue[last].vertex, nil
}

func (w *waits) edgesTo(last int) []int {
	var edges []int
	for v := w.queue[last]; last != 0; v = w.queue[last] {
		last = int(v.from)
		first, _ := w.edgesOf(w.queue[last].vertex)
		edges = append(edges, first+int(v.branch))
	}
	slices.Reverse(edges)
	return edges
}

func (w *waits) hops(edges []int) []fairness.Hop {
	hops := make([]fairness.Hop, len(edges))
	for i, edge := range edges {
		hops[i] = fairness.Hop{Label: w.label(edge), Target: w.target(edge)}
	}
	return hops
}
