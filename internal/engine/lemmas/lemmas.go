// Package lemmas finds invariants that make a true claim inductive.
//
// It writes candidates from the spec's own terms, and keeps those that are true of a sample of reachable states. It
// then takes as few of them as the counterexamples to induction call for. Nothing here is trusted: whoever shows the
// lemmas proves them again.
package lemmas

import (
	"context"
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// Prover decides induction on one instance.
type Prover interface {
	// Counterexamples returns none if a proof is inductive. Each is an initial state, or a step from a state that
	// satisfies the hypotheses. If it cannot tell, that is its error.
	Counterexamples(ctx context.Context, job engine.Job, proof *ir.Property) ([]*execution.Execution, error)
}

// Problem is a proof that lacks some lemmas.
type Problem struct {
	Proof  *ir.Property
	Prover Prover

	Jobs []engine.Job // the instances on which it must become inductive, from small to large

	// Larger are instances on which it had better be inductive too, if their budgets allow. They keep out lemmas that
	// are enough only on few nodes.
	Larger []engine.Job

	// Sampled are the instances whose reachable states suggest the candidates. Some that are larger than the jobs
	// weed out what is true only of few nodes.
	Sampled []machine.Config
}

// ErrNoneFound says that no set of the candidates is enough.
var ErrNoneFound = errors.New("no set of the candidate lemmas makes it inductive")

// Infer returns conditions that are inductive together with the proof's claims, as text. None can be left out.
func Infer(ctx context.Context, problem Problem) ([]string, error) {
	samples, err := sample(ctx, problem.Sampled, problem.Proof)
	if err != nil {
		return nil, err
	}
	miner := newMiner(problem.Jobs[0].Config.Spec, problem.Proof, samples)
	found, err := findOn(ctx, problem, problem.Jobs, miner)
	if err != nil {
		return nil, err
	}
	if failsOnLarger(ctx, problem, found) {
		if better, err := findOn(ctx, problem, slices.Concat(problem.Jobs, problem.Larger), miner); err == nil {
			found = better
		}
	}
	return mapped(found, func(c *candidate) string { return c.text }), nil
}

func failsOnLarger(ctx context.Context, problem Problem, lemmas []*candidate) bool {
	return slices.ContainsFunc(problem.Larger, func(job engine.Job) bool {
		counterexamples, _ := problem.Prover.Counterexamples(ctx, job, withLemmas(problem.Proof, lemmas))
		return len(counterexamples) > 0
	})
}

// findOn takes the first stage whose candidates are enough.
func findOn(ctx context.Context, problem Problem, jobs []engine.Job, miner *miner) ([]*candidate, error) {
	problem.Jobs = jobs
	s, err := newSearch(problem)
	if err != nil {
		return nil, err
	}
	if _, err := s.strengthen(ctx, nil); !errors.Is(err, ErrNoneFound) {
		return nil, err
	}
	for _, stage := range stages {
		candidates, err := miner.candidates(ctx, stage)
		if err != nil {
			return nil, err
		}
		if found, err := s.shortest(ctx, candidates); !errors.Is(err, ErrNoneFound) {
			return found, err
		}
	}
	return nil, ErrNoneFound
}

func mapped[From, To any](list []From, change func(From) To) []To {
	changed := make([]To, len(list))
	for i, item := range list {
		changed[i] = change(item)
	}
	return changed
}
