package lemmas

import (
	"context"
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// mostRounds limits how often one search for lemmas asks the prover.
const mostRounds = 1000

// candidate is a condition that is true of every sample.
type candidate struct {
	text string
	cost int // how hard it is to read

	// localCount marks an equation with a quantifier.
	localCount bool

	invariant *ir.Property // once it has been needed
}

// search picks lemmas among candidates.
type search struct {
	Problem
	spec    *ir.Spec
	runners []*machine.Runner // by job
}

func newSearch(problem Problem) (*search, error) {
	s := &search{Problem: problem, spec: problem.Jobs[0].Config.Spec}
	for _, job := range problem.Jobs {
		m, err := machine.New(job.About(problem.Proof).Config)
		if err != nil {
			return nil, err
		}
		s.runners = append(s.runners, m.NewRunner())
	}
	return s, nil
}

// holds reports whether a candidate is true of a state. One that cannot be read is true of none.
func (s *search) holds(runner *machine.Runner, c *candidate, state *value.State) bool {
	if c.invariant == nil {
		cond, _ := resolve.Expression(s.spec, "a candidate lemma", c.text)
		c.invariant = &ir.Property{Name: c.text, Kind: ir.Invariant, Cond: cond}
	}
	return isTrue(runner, c.invariant, state)
}

func isTrue(runner *machine.Runner, invariant *ir.Property, state *value.State) bool {
	if invariant.Cond == nil {
		return false
	}
	holds, _ := runner.Test(invariant.Cond, state)
	return holds
}

// attempt is one run of strengthen.
type attempt struct {
	*search
	live   []*candidate // those that may yet be part of an inductive set, the plainest first
	chosen []*candidate // those of them that the proof has
}

// strengthen returns candidates that make the proof inductive, if any set of them does.
//
// It is the Houdini algorithm, done lazily so that the prover sees few lemmas. A counterexample to induction is ruled
// out by the first candidate that is false in its first state. If there is none, even all of them together cannot
// prevent its step, so whatever is false after that step belongs to no inductive set.
func (s *search) strengthen(ctx context.Context, candidates []*candidate) ([]*candidate, error) {
	a := &attempt{search: s, live: slices.Clone(candidates)}
	job := 0
	inductiveOn := 0 // so many jobs in a row
	for range mostRounds {
		counterexamples, err := s.Prover.Counterexamples(ctx, s.Jobs[job], withLemmas(s.Proof, a.chosen))
		if err != nil {
			return nil, err
		}
		if len(counterexamples) == 0 {
			inductiveOn++
			job = (job + 1) % len(s.Jobs)
		}
		if inductiveOn == len(s.Jobs) {
			return a.chosen, nil
		}
		for _, e := range counterexamples {
			inductiveOn = 0
			if err := a.answer(ctx, s.runners[job], e); err != nil {
				return nil, err
			}
		}
	}
	return nil, ErrNoneFound
}

func withLemmas(proof *ir.Property, lemmas []*candidate) *ir.Property {
	longer := *proof
	longer.Claims = slices.Concat(mapped(lemmas, func(c *candidate) *ir.Property { return c.invariant }), proof.Claims)
	return &longer
}

// answer rules out a counterexample, or drops the candidates that it refutes.
func (a *attempt) answer(ctx context.Context, runner *machine.Runner, e *execution.Execution) error {
	runner.SetRoot(e.Root)
	falseIn := func(state *value.State) func(*candidate) bool {
		return func(c *candidate) bool { return ctx.Err() == nil && !a.holds(runner, c, state) }
	}
	last := e.Initial
	if len(e.Steps) > 0 {
		if slices.ContainsFunc(a.chosen, falseIn(e.Initial)) {
			return nil // by a lemma that was chosen since
		}
		if at := slices.IndexFunc(a.live, falseIn(e.Initial)); at >= 0 {
			a.chosen = append(a.chosen, a.live[at])
			return nil
		}
		last = e.Steps[0].Next
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if last == nil || slices.ContainsFunc(a.Proof.Claims, func(claim *ir.Property) bool { return !isTrue(runner, claim, last) }) {
		return ErrNoneFound
	}
	a.live = slices.DeleteFunc(a.live, falseIn(last))
	a.chosen = slices.DeleteFunc(a.chosen, falseIn(last))
	return nil
}

// shortest returns enough candidates, none of them needless. One equation can do the work of many clauses, and one clause
// can be all that is needed of an equation, so it tries preferring each.
func (s *search) shortest(ctx context.Context, candidates []*candidate) (best []*candidate, _ error) {
	length := func(lemmas []*candidate) (total int) {
		for _, lemma := range lemmas {
			total += len(lemma.text)
		}
		return total
	}
	for _, surcharge := range []int{0, costOfInequality} {
		ranked := mapped(candidates, func(c *candidate) *candidate {
			costlier := *c
			if c.localCount {
				costlier.cost += surcharge
			}
			return &costlier
		})
		sortByCost(ranked)
		lemmas, err := s.strengthen(ctx, ranked)
		if err == nil {
			lemmas, err = s.minimize(ctx, lemmas)
		}
		switch {
		case err != nil && best != nil:
		case err != nil:
			return nil, err
		case best == nil || length(lemmas) < length(best):
			best = lemmas
		}
	}
	return best, nil
}

// minimize tries to do without each lemma, the costliest first. It starts afresh from the rest each time, which also
// drops those that were there only for that one's sake, or for each other's.
func (s *search) minimize(ctx context.Context, lemmas []*candidate) ([]*candidate, error) {
	sortByCost(lemmas)
	for _, lemma := range slices.Backward(slices.Clone(lemmas)) {
		at := slices.Index(lemmas, lemma)
		if at < 0 {
			continue
		}
		fewer, err := s.strengthen(ctx, slices.Delete(slices.Clone(lemmas), at, at+1))
		switch {
		case err == nil:
			lemmas = fewer
			sortByCost(lemmas)
		case !errors.Is(err, ErrNoneFound):
			return nil, err
		}
	}
	return lemmas, nil
}

func sortByCost(candidates []*candidate) {
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return a.cost - b.cost })
}
