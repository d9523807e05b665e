package cost

import (
	"context"
	"math/big"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/graphs"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// Finite is the worst ratio over the finite sequences of requests from the start. The long run forgets what the first
// requests cost, and this does not.
type Finite struct {
	FiniteRatio *Figure `json:"finite"`

	// FiniteSequence has only a lead, which is a shortest sequence with that ratio. It is nil if none has it, and longer and
	// longer sequences come as close as one likes.
	FiniteSequence *Sequence `json:"finite_sequence,omitempty"`
}

// closed returns the graph with one more vertex, the hub, which has a free edge to each origin and from each other
// vertex. A cycle through the hub is then a finite sequence of requests, at its own ratio.
func (g *graph) closed(origins int) (closed *graph, hub int32) {
	hub = g.size()
	free := int32(len(g.prices))
	closed = &graph{first: []int32{0}, prices: append(slices.Clone(g.prices), price{distance: new(big.Int), direct: new(big.Int)})}
	for v := range g.size() {
		closed.edges = append(closed.edges, g.from(v)...)
		closed.edges = append(closed.edges, edge{to: hub, price: free})
		closed.first = append(closed.first, int32(len(closed.edges)))
	}
	for origin := range int32(origins) {
		closed.edges = append(closed.edges, edge{to: origin, price: free})
	}
	closed.first = append(closed.first, int32(len(closed.edges)))
	return closed, hub
}

// worstPath returns the least upper bound of the ratios of the paths from the origins, which are the first vertices,
// and a shortest path that attains it, if one does. The ratio is nil if there is no bound, and negative if no path has one.
func (g *graph) worstPath(ctx context.Context, origins int, m measure) (path []hop, ratio *big.Rat, err error) {
	closed, hub := g.closed(origins)
	_, ratio, err = closed.worstCycle(ctx, m)
	if err != nil || ratio == nil {
		return nil, nil, err
	}
	settled := closed.newRelaxation(m, ratio)
	if _, err := settled.gainingCycle(ctx); err != nil {
		return nil, nil, err
	}
	return settled.tightPath(hub, m), ratio, nil
}

// tightPath returns the requests of a shortest cycle through the hub that has no excess, and so has the ratio.
func (r *relaxation) tightPath(hub int32, m measure) []hop {
	type place struct {
		vertex int32
		counts bool // the way here has a denominator, without which it has no ratio
	}
	type arrival struct {
		place
		by hop
	}
	var search graphs.BreadthFirst[place, arrival]
	search.Add(place{vertex: hub}, arrival{place: place{vertex: hub}})
	for number, at := range search.Visit() {
		if at.vertex == hub && at.counts {
			var path []hop
			for _, step := range search.Path(number)[1:] {
				if step.by.from != hub && step.by.to != hub {
					path = append(path, step.by)
				}
			}
			return path
		}
		for _, e := range r.from(at.vertex) {
			if r.excess(at.vertex, e) == 0 {
				_, denominator := m(r.prices[e.price])
				next := place{e.to, at.counts || denominator.Sign() > 0}
				search.Add(next, arrival{next, hop{at.vertex, e}})
			}
		}
	}
	return nil
}

// mayStartElsewhere reports whether, at some start, the root sends a message to get the object and another node sends
// none. That node may have the object, or may just not ask, and nothing in a spec tells which.
func (s *search) mayStartElsewhere() bool {
	for number, start := range s.origins {
		sends := make([]bool, s.runner.Size)
		for _, e := range s.from(int32(number)) {
			sends[e.requester] = sends[e.requester] || s.prices[e.price].distance.Sign() > 0
		}
		if sends[start.root] && slices.Contains(sends, false) {
			return true
		}
	}
	return false
}

func (s *search) fillFinite(result *Instance) error {
	switch {
	case !s.Finite:
		return nil
	case s.cut != nil:
		return s.boundEndsRuns()
	case s.ungranted != nil:
		return s.neverGranted()
	case s.mayStartElsewhere():
		return noFigure("it needs the object to start at the root, but the root sends messages to get it; give its holder with --root")
	}
	path, ratio, err := s.worstPath(s.ctx, len(s.origins), distanceOverDirect)
	switch {
	case err != nil:
		return err
	case ratio == nil:
		result.BoundVerdict = invariants.Violated
		return noFigure("it is unbounded: some requests send messages where the best directory sends none")
	case ratio.Sign() < 0:
		return noFigure("the object never moves")
	}
	result.FiniteRatio = exact(ratio)
	result.judgeBound(result.FiniteRatio)
	if path == nil {
		return nil
	}
	// With weights there is no symmetry, so the edges' requesters are the real ones.
	sequence := &Sequence{Root: s.name(s.origins[path[0].from].root), Cycle: []Request{}}
	for _, h := range path {
		sequence.Lead = append(sequence.Lead, Request{s.name(int(h.requester)), s.prices[h.price].messages})
	}
	result.FiniteSequence = sequence
	return nil
}
