package explicit

import (
	"context"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

const neverCompared = "some execution cannot be continued to a point of comparison"

// maxDifference is the most messages and requests by which an execution may differ from its serial one.
func maxDifference(nodes int) int { return 16 + 4*nodes*nodes }

func tooDifferent(state, limit int) doubt {
	return doubt{state, fmt.Sprintf("the two executions differ by more than %d messages and requests, which is the limit", limit), true}
}

func (s *instanceSearch) decideSerial(ctx context.Context, property *ir.Property) engine.Decision {
	config := s.About(property).Config
	config.AllGhosts = false
	m, err := machine.New(config)
	if err != nil {
		return engine.Undecided(err.Error())
	}
	if !packsSerially(m) {
		return s.decideSerialPlainly(ctx, m, property)
	}
	pool := s.Memory.NewPool()
	defer pool.Close()
	sp, err := newSpace(ctx, config, s.group, 2, pool)
	if err != nil {
		return engine.Undecided(s.reasonFor(err, nil))
	}
	search := newSerial(sp, property, s.shortestViolation())
	options := searchOptions(s.Job)
	options.KeepEdges = true
	options.Folder = s.folderFor(property)
	graph, err := statespace.Search(ctx, search, options)
	defer graph.Close() //nolint:staticcheck // there is a graph even after an error
	s.outcome.SerialStates += int64(graph.States())
	switch {
	case search.violation != nil:
		run, err := search.counterexample()
		if err != nil {
			return engine.Unconfirmed(err)
		}
		return engine.ShownBy(run, property, engine.Violated)
	case err != nil:
		return engine.Undecided(s.reasonFor(err, graph))
	case search.doubt.reason != "":
		return engine.Undecided(search.doubt.reason)
	case !graph.Complete:
		return engine.Undecided(engine.StoppedEarly)
	}
	isComparable := func(state int) bool {
		return search.learning.isComparable(&search.learning.current, search.learning.transitionsOf(graph.Key(state)))
	}
	if always, err := graph.AlwaysReaches(ctx, isComparable); err != nil {
		return engine.Undecided(s.reasonFor(err, nil))
	} else if !always {
		return engine.Undecided(neverCompared)
	}
	return engine.Decision{Verdict: engine.Holds}
}

func (s *serial) counterexample() (*execution.Execution, error) {
	path := s.violation.path
	r, err := s.retrace(path, s.successor)
	if err != nil {
		return nil, err
	}
	if !s.refused {
		return r.run, nil
	}
	last := path[len(path)-1]
	for _, t := range slices.Clone(s.learner.Transitions(last)) {
		s.learning.refusal = noState
		s.learning.advance(0, last, t)
		if s.learning.refusal != noState {
			return r.run, r.extend(func(step *machine.Step) bool {
				return step.Continues() && step.Rule == t.Move.Rule && r.naming[step.Node] == t.Node
			})
		}
	}
	return nil, errLostTrack
}
