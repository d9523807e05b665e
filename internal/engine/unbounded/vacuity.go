package unbounded

import (
	"context"
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// unmetAtStart has the plain evaluator confirm that a real state satisfies a proof's hypotheses, since from
// contradictory ones a solver proves anything. It returns why not, or "".
func (s *session) unmetAtStart(ctx context.Context, proof *ir.Property) (string, error) {
	runner, state, err := firstState(ctx, s.job.About(proof).Config)
	if err != nil {
		return reasonIfLimit(err)
	}
	for _, hypothesis := range slices.Concat(proof.Claims, claim.Givens(proof)) {
		holds, fault := runner.Test(hypothesis.Cond, state)
		switch {
		case fault != nil && fault.Limit:
			return fault.Error(), nil
		case !holds && slices.Contains(proof.Claims, hypothesis):
			return hypothesis.Name + " is false in an initial state", nil
		case !holds:
			return "its given " + hypothesis.Name + " is false in an initial state", nil
		}
	}
	return s.sizeWithoutStart(ctx, proof)
}

// sizeWithoutStart looks for a size on which the initial conditions keep no state. That is an error in the spec, and
// the one kind that no query can rule out. It returns the error as a reason, or "".
func (s *session) sizeWithoutStart(ctx context.Context, proof *ir.Property) (string, error) {
	spec := s.job.Config.Spec
	if len(spec.Initially) == 0 || s.Instances == nil {
		return "", nil
	}
	for _, nodes := range sizesToTry(spec, proof) {
		err := s.startOn(ctx, nodes)
		fault, isFault := errors.AsType[*eval.Fault](err)
		switch {
		case isFault && fault.Limit:
			return "", nil
		case isFault:
			return errorOn(nodes, fault), nil
		case err != nil:
			return "", err
		}
	}
	return "", nil
}

// startOn returns what keeps an instance of some size from having an initial state.
func (s *session) startOn(ctx context.Context, nodes int) error {
	configs, err := s.Instances(nodes)
	if err != nil {
		return err
	}
	for _, config := range configs {
		if _, _, err := firstState(ctx, config); err != nil {
			return err
		}
	}
	return nil
}

func firstState(ctx context.Context, config machine.Config) (*machine.Runner, *value.State, error) {
	m, err := machine.New(config)
	if err != nil {
		return nil, nil, err
	}
	runner := m.NewRunner()
	runner.StopWhen(func() bool { return ctx.Err() != nil })
	start, err := runner.Start(m.Config.Roots[0])
	if err != nil {
		return nil, nil, err
	}
	state, err := start.Pick(func(int) int { return 0 })
	return runner, state, err
}
