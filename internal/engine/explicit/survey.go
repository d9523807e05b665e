package explicit

import (
	"context"
	"math"

	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Survey implements engine.Surveyor.
func (Engine) Survey(ctx context.Context, job engine.Job, sought []*value.State, enough int) (engine.Survey, error) {
	survey := engine.Survey{Reached: make([]bool, len(sought))}
	if len(sought) > 0 {
		job.Symmetry = false // an orbit can be reached where one of its states cannot
	}
	group, _ := job.Group()
	pool := job.Memory.NewPool()
	defer pool.Close()
	sp, err := newSpace(ctx, job.Config, group, 1, pool)
	if isSpecFault(err) {
		return survey, err
	}
	if err != nil {
		return survey, nil //nolint:nilerr // a budget or a limit leaves the survey incomplete
	}
	search := newSafety(sp, nil, true)
	search.triedGrid = true // only lists keep count of the most items
	guard := floodGuard(ctx, sp.Machine)
	faults := 0 // each of them is an item too, once it has happened
	for _, fault := range machine.Budgeted() {
		faults += sp.Budget(fault.Kind)
	}
	search.flood = func(states int) error {
		survey.MostMessages = max(0, sp.mostItems-faults)
		if 0 < enough && enough < survey.MostMessages {
			return errEnough
		}
		return guard(states)
	}
	options := searchOptions(job)
	options.KeepPaths = math.MaxInt
	graph, stopped := statespace.Search(ctx, search, options)
	defer graph.Close() //nolint:staticcheck // there is a graph even after an error
	canScan := graph.States() > 0 && graph.Path(0) != nil
	if canScan {
		survey.MostMessages = max(survey.MostMessages, sp.scan(graph, sought, survey.Reached))
	}
	counted := canScan || faults == 0 // otherwise MostMessages may be too low
	survey.Complete = stopped == nil && graph.Complete && counted && search.sightings[event{claim.WellFormed, limit}] == nil
	return survey, nil
}

// scan marks the states that are in the graph, and returns the most messages in any of the graph's.
func (s *space) scan(graph *statespace.Graph, states []*value.State, reached []bool) (mostMessages int) {
	sought := make([]*packed.Vector, len(states))
	for i, state := range states {
		sought[i] = s.Encode(state)
	}
	var v packed.Vector
	for state := range graph.States() {
		s.layout.Unpack(graph.Key(state), &v)
		mostMessages = max(mostMessages, s.InTransit(&v))
		for i := range sought {
			reached[i] = reached[i] || sought[i].Compare(&v) == 0
		}
	}
	return mostMessages
}
