package invariants

import (
	"context"
	"errors"
	"math"

	"github.com/arrowcheck/arrowcheck/explore"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// reachableFacts tells which of some states are reachable, and the most messages that any reachable state has.
// Unless it is complete, more may be reachable. The states hold the ghosts that the job's config does.
func reachableFacts(ctx context.Context, job instanceJob, states []*value.State) (reached []bool, mostMessages int, complete bool, err error) {
	reached = make([]bool, len(states))
	group, _ := groupFor(job)
	if len(states) > 0 {
		group = symmetry.Trivial(job.config.Graph.Size()) // an orbit can be reached where one of its states cannot
	}
	pool := job.memory.NewPool()
	defer pool.Close()
	sp, err := newSpace(ctx, job.config, group, 1, pool)
	if fault := (*eval.Fault)(nil); errors.As(err, &fault) && !fault.Limit {
		return nil, 0, false, err
	} else if err != nil {
		return reached, 0, false, nil
	}
	search, options := newSafety(sp, nil, true), (&instanceSearch{instanceJob: job}).options()
	options.KeepPaths = math.MaxInt
	guard := floodGuard(sp.Machine)
	search.flood = func(states int) error {
		if mostMessages = max(0, sp.mostItems-job.config.Lose-job.config.Duplicate); 0 < job.maxMessages && job.maxMessages < mostMessages {
			return errEnough
		}
		return guard(states)
	}
	graph, stopped := explore.Search(ctx, search, options)
	defer graph.Close() //nolint:staticcheck // there is a graph even after an error
	if graph.States() > 0 && graph.Path(0) != nil {
		mostMessages = max(mostMessages, sp.scan(graph, states, reached))
	}
	return reached, mostMessages, stopped == nil && graph.Complete && search.sightings[event{nil, limit}] == nil, nil
}

// scan marks the states that are in the graph, and returns the most messages in any of the graph's.
func (s *space) scan(graph *explore.Graph, states []*value.State, reached []bool) (mostMessages int) {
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
