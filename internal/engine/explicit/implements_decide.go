package explicit

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/claim/service"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// decideImplements searches at most maxStates pairs, unless that is 0, and returns how many it found.
// Its error is a mistake in the service.
func (s *instanceSearch) decideImplements(ctx context.Context, property *ir.Property, maxStates int) (engine.Decision, int64, error) {
	pool := s.Memory.NewPool()
	defer pool.Close()
	search, err := s.prepareInclusion(ctx, property, pool)
	if isSpecFault(err) {
		return engine.Decision{}, 0, err
	}
	if err != nil {
		return engine.Undecided(s.reasonFor(cmp.Or(context.Cause(ctx), err), nil)), 0, nil
	}
	options := searchOptions(s.Job)
	options.KeepPaths = math.MaxInt
	options.MaxStates = maxStates
	if maxStates == int(s.MaxStates) { // a glance is too short to be worth saving
		options.Folder = s.folderFor(property)
	}
	graph, err := statespace.Search(ctx, search, options)
	defer graph.Close() //nolint:staticcheck // there is a graph even after an error
	pairs := int64(graph.States())
	for event := range s.outcome.Usage.Emitted {
		s.outcome.Usage.Emitted[event] = s.outcome.Usage.Emitted[event] || search.emitted[event]
	}
	switch {
	case isSpecFault(err):
		return engine.Decision{}, pairs, err
	case search.violation != nil:
		run, err := search.counterexample()
		if err != nil {
			return engine.Unconfirmed(cmp.Or(context.Cause(ctx), err)), pairs, nil
		}
		return engine.ShownBy(run, property, engine.Violated), pairs, nil
	case err != nil:
		return engine.Undecided(s.reasonFor(cmp.Or(context.Cause(ctx), err), graph)), pairs, nil
	case search.doubt.reason != "":
		return engine.Undecided(search.doubt.reason), pairs, nil
	case !graph.Complete:
		return engine.Undecided(engine.StoppedEarly), pairs, nil
	}
	return engine.Decision{Verdict: engine.Holds}, pairs, nil
}

func (s *instanceSearch) prepareInclusion(ctx context.Context, property *ir.Property, pool *memory.Pool) (*inclusion, error) {
	config := s.About(property).Config
	config.AllGhosts = false
	sp, err := newSpace(ctx, config, s.group, 1, pool)
	if err != nil {
		return nil, err
	}
	follower, err := service.New(sp.Machine, property)
	if err != nil {
		return nil, err
	}
	follower.StopWhen(func() bool { return ctx.Err() != nil })
	follower.Spend = func(bytes int64) error { return cmp.Or(context.Cause(ctx), pool.Count(bytes)) }
	// The refused step comes after the last state that is expanded.
	return newInclusion(sp, follower, s.shortestViolation()-1)
}

// counterexample turns the violation into an execution of the plain machine.
func (s *inclusion) counterexample() (*execution.Execution, error) {
	r, err := s.begin(s.violation[0])
	for i := 1; i < len(s.violation) && err == nil; i++ {
		err = s.retraceStep(r, s.violation[i-1], &s.violation[i])
	}
	if err != nil {
		return nil, err
	}
	return r.run, s.retraceStep(r, s.violation[len(s.violation)-1], nil)
}

func (s *inclusion) begin(first pair) (*retracer, error) {
	r := &retracer{space: s.space, naming: symmetry.Identity(s.Size)}
	err := s.eachStart(func(root int, state *value.State, start pair, renaming []uint8) error {
		if start.subset != first.subset || start.vector.Compare(first.vector) != 0 {
			return nil
		}
		r.run = &execution.Execution{Machine: s.Machine, Root: root, Initial: state, Loop: execution.NoLoop}
		r.naming = r.renamed(renaming)
		return errEnough
	})
	if r.run == nil {
		return nil, errors.Join(errLostTrack, err)
	}
	r.runner = r.run.NewRunner()
	return r, nil
}

// retraceStep takes a step from one pair to another or, if that is nil, a step that the service refuses.
func (s *inclusion) retraceStep(r *retracer, from pair, to *pair) error {
	x := s.learning
	for _, t := range slices.Clone(x.Transitions(from.vector)) {
		if cut, fault := x.take(from.vector, t); cut >= 0 || fault != nil {
			continue
		}
		reply := x.reply(from.subset, t.Emitted)
		next, renaming := x.Canonical(&x.next)
		wanted := reply.Refused
		if to != nil {
			wanted = reply.Followed() && next.Compare(to.vector) == 0 && x.renamed(reply.After, renaming) == to.subset
		}
		if x.err != nil {
			return x.err
		}
		if wanted {
			return r.show(next, renaming, t.Emitted)
		}
	}
	return errLostTrack
}

// show takes a step to a vector that emits the events, which have the canonical names of the state before it.
func (r *retracer) show(to *packed.Vector, renaming []uint8, events []value.Event) error {
	before := r.naming
	r.naming = r.renamed(renaming)
	goal := r.PermuteState(r.Decode(to), symmetry.Inverse(r.naming))
	alike := func(emitted, wanted value.Event) bool { return r.PermuteEvent(emitted, before).Equal(wanted) }
	return r.extend(func(step *machine.Step) bool {
		return step.Continues() && step.Next.Equal(goal) && slices.EqualFunc(step.Emitted, events, alike)
	})
}
