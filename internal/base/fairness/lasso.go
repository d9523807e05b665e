package fairness

import (
	"context"
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/graphs"
	"github.com/arrowcheck/arrowcheck/internal/base/ltl"
)

var errNoRoute = errors.New("a fair component has no fair cycle")

// arc is one of a vertex's edges.
type arc struct {
	from uint32
	edge int
}

// lasso builds the execution that goes by a shortest way from one of the starts to an end, and stays there.
// An end is in a fair component, or else is a vertex where the execution may stop.
func (s *search) lasso(starts []uint32, isEnd func(vertex uint32) bool) (*Lasso, error) {
	threads := make([]thread, len(starts))
	for i, start := range starts {
		threads[i].vertex = start
	}
	stem, entry, err := s.route(threads, s.finder.Includes, func(t thread) (int, bool) { return noEdge, isEnd(t.vertex) })
	if err != nil {
		return nil, err
	}
	start := entry
	if len(stem) > 0 {
		start = stem[0].from
	}
	cycle, err := s.roundFrom(entry)
	if err != nil {
		return nil, err
	}
	return &Lasso{
		Start:   s.product.state(start),
		Subject: s.Subjects[s.product.place(start)],
		Stem:    s.hops(stem),
		Cycle:   s.hops(cycle),
	}, nil
}

func (s *search) hops(arcs []arc) []Hop {
	var hops []Hop
	for _, a := range arcs {
		if step := s.product.step(a.from, a.edge); step != stays {
			hops = append(hops, Hop{Label: s.label(step), Target: s.Graph.Target(step)})
		}
	}
	return hops
}

// round is a cycle on its way. Its duties have the names that they have where it is now.
type round struct {
	*search
	component uint32
	at        uint32
	arcs      []arc

	open []Duty  // the weak duties that were enabled all along, and the strong ones that were at some time, if not met
	met  []Duty  // the strong ones that were met
	owed ltl.Set // postponed all along
}

// roundFrom returns a fair cycle that postpones nothing for ever. It is empty if stopping will do.
func (s *search) roundFrom(entry uint32) ([]arc, error) {
	r := &round{search: s, component: s.finder.Component(entry), at: entry, open: s.enabledAt(entry), owed: s.product.owed()}
	for {
		start := thread{vertex: r.at}
		var goal goal
		switch {
		case len(r.open) > 0:
			start.duty = r.open[0]
			goal = r.settles
		case !r.owed.IsEmpty():
			goal = r.pays
		case r.at != entry:
			// The way back may enable more strong duties. Each is met only once, so this comes to an end.
			goal = func(t thread) (int, bool) { return noEdge, t.vertex == entry }
		default:
			return r.arcs, nil
		}
		arcs, _, err := s.route([]thread{start}, r.inside, goal)
		if err != nil {
			return nil, err
		}
		for _, a := range arcs {
			r.take(a)
		}
	}
}

func (r *round) inside(vertex uint32) bool {
	return vertex != graphs.NoVertex && r.finder.Component(vertex) == r.component
}

// settles is the goal of meeting a thread's duty or, if that is weak, of coming to where it is disabled.
func (r *round) settles(t thread) (edge int, reached bool) {
	for edge, end := r.product.Edges(t.vertex); edge < end; edge++ {
		step := r.product.step(t.vertex, edge)
		if step != stays && r.label(step).Meets() == t.duty && r.inside(r.product.Follow(t.vertex, edge)) {
			return edge, true
		}
	}
	return noEdge, !t.duty.Strong() && !slices.Contains(r.enabledAt(t.vertex), t.duty)
}

// pays is the goal of an edge that does not postpone all that is owed. It prefers to stay, which takes no step.
func (r *round) pays(t thread) (edge int, reached bool) {
	best := noEdge
	for edge, end := r.product.Edges(t.vertex); edge < end; edge++ {
		if !r.inside(r.product.Follow(t.vertex, edge)) || r.owed.Intersect(r.product.postponed(t.vertex, edge)) == r.owed {
			continue
		}
		if best == noEdge || r.product.step(t.vertex, edge) == stays {
			best = edge
		}
	}
	return best, best != noEdge
}

// take adds an arc to the round.
func (r *round) take(a arc) {
	r.arcs = append(r.arcs, a)
	r.at = r.product.Follow(a.from, a.edge)
	r.owed = r.owed.Intersect(r.product.postponed(a.from, a.edge))
	if step := r.product.step(a.from, a.edge); step != stays {
		done := r.label(step).Meets()
		r.open = slices.DeleteFunc(r.open, func(duty Duty) bool { return duty == done })
		if done.Strong() && !slices.Contains(r.met, done) {
			r.met = append(r.met, done)
		}
	}
	for _, duties := range [][]Duty{r.open, r.met} {
		for i, duty := range duties {
			duties[i] = r.renamed(duty, a)
		}
	}
	enabled := r.enabledAt(r.at)
	r.open = slices.DeleteFunc(r.open, func(duty Duty) bool { return !duty.Strong() && !slices.Contains(enabled, duty) })
	for _, duty := range enabled {
		if duty.Strong() && !slices.Contains(r.open, duty) && !slices.Contains(r.met, duty) {
			r.open = append(r.open, duty)
		}
	}
}

// enabledAt lists the duties that a vertex enables, in the order of its edges.
func (s *search) enabledAt(vertex uint32) []Duty {
	var duties []Duty
	for step, end := s.Graph.Edges(s.product.state(vertex)); step < end; step++ {
		if duty := s.label(step).Enables(); duty != None && !slices.Contains(duties, duty) {
			duties = append(duties, duty)
		}
	}
	return duties
}

// renamed returns the name that a duty, which may be None, has after an arc.
func (s *search) renamed(duty Duty, a arc) Duty {
	if s.namings == nil || duty == None {
		return duty
	}
	step := s.product.step(a.from, a.edge)
	if step == stays {
		return duty
	}
	return s.RenameDuty(duty, s.label(step).Renaming())
}

// thread is a vertex, with the name that some duty has there. The duty is None if none is followed.
type thread struct {
	vertex uint32
	duty   Duty
}

// goal reports whether a route may end at a thread, and by which last edge, or noEdge.
type goal func(t thread) (edge int, reached bool)

const noEdge = -1

// route returns a shortest way through allowed vertices to a goal, and the vertex at which the goal was reached.
func (s *search) route(starts []thread, allowed func(vertex uint32) bool, reached goal) ([]arc, uint32, error) {
	type visit struct {
		thread
		by arc
	}
	const bytesPerVisit = 128
	pool := s.Graph.NewPool()
	defer pool.Close()
	var visits graphs.BreadthFirst[thread, visit]
	for _, start := range starts {
		visits.Add(start, visit{thread: start})
	}
	counted := 0
	for number, v := range visits.Visit() {
		if last, found := reached(v.thread); found {
			var arcs []arc
			for _, earlier := range visits.Path(number)[1:] {
				arcs = append(arcs, earlier.by)
			}
			if last != noEdge {
				arcs = append(arcs, arc{v.vertex, last})
			}
			return arcs, v.vertex, nil
		}
		for edge, end := s.product.Edges(v.vertex); edge < end; edge++ {
			if target := s.product.Follow(v.vertex, edge); allowed(target) {
				by := arc{v.vertex, edge}
				next := thread{target, s.renamed(v.duty, by)}
				visits.Add(next, visit{next, by})
			}
		}
		err := pool.Count(int64(bytesPerVisit * (visits.Len() - counted)))
		if err := errors.Join(err, context.Cause(s.ctx)); err != nil {
			return nil, 0, err
		}
		counted = visits.Len()
	}
	return nil, 0, errNoRoute
}
