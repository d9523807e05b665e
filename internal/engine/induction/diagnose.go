package induction

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// brokenCell is a cell with a counterexample, as the search for one gave it.
type brokenCell struct {
	*engine.Cell
	run *execution.Execution
}

// diagnose gives each broken cell its evidence, and works out whether its claim is false or only too weak.
func (s *session) diagnose(ctx context.Context, proof *ir.Property, grid *Grid, decision *engine.Decision) error {
	var broken []brokenCell
	hypotheses := slices.Concat(proof.Claims, claim.Givens(proof))
	for i, cell := range slices.Concat(grid.Cells...) {
		if cell.Counterexample == nil {
			continue
		}
		part := *proof
		if row := i / len(grid.Columns); row < len(proof.Claims) {
			part.Claims = proof.Claims[row : row+1]
			part.Given = hypotheses
		}
		confirmed, _, err := claim.Confirm(cell.Counterexample, &part)
		if err != nil {
			return fmt.Errorf("internal error in the counterexample to %s: %w", proof.Name, err)
		}
		b := brokenCell{&decision.Proof.Cells[i], cell.Counterexample}
		b.Evidence = &engine.Evidence{Run: confirmed, Property: &part}
		broken = append(broken, b)
	}
	if err := s.markReachable(ctx, proof, broken); err != nil {
		return err
	}
	if err := s.markFalse(ctx, proof, broken); err != nil {
		return err
	}
	for _, b := range broken {
		if !b.isReachable() {
			b.ExcludedBy = Excluding(b.run, hypotheses)
		}
		b.Reason = b.advice()
	}
	first := broken[max(0, slices.IndexFunc(broken, brokenCell.isReachable))]
	decision.Verdict = engine.Violated
	decision.Evidence = first.Evidence
	decision.Reason = first.String() + ": " + first.Reason
	return nil
}

// diagnosisJob has a budget even if the run has none, since the verdict does not wait on it.
func (s *session) diagnosisJob(properties ...*ir.Property) engine.Job {
	const states = 2_000_000
	job := s.job.About(properties...)
	job.KeepGoing = true
	job.MaxStates = cmp.Or(job.MaxStates, states)
	return job
}

func (b brokenCell) isReachable() bool { return b.Reachable != nil && *b.Reachable }

// markReachable looks for the first state of each counterexample among the reachable ones.
func (s *session) markReachable(ctx context.Context, proof *ir.Property, broken []brokenCell) error {
	var states []*value.State
	var owners []brokenCell
	for _, b := range broken {
		if len(b.run.Steps) == 0 {
			b.Reachable = new(true)
			continue
		}
		for _, state := range withFaultsUsed(b.run) {
			states = append(states, state)
			owners = append(owners, b)
		}
	}
	if len(states) == 0 {
		return nil
	}
	survey, err := s.Reachable.Survey(ctx, s.diagnosisJob(proof), states, 0)
	for i, found := range survey.Reached {
		if b := owners[i]; found || survey.Complete && b.Reachable == nil {
			b.Reachable = new(found)
		}
	}
	return err
}

// withFaultsUsed lists a step's first state with each number of earlier faults that leaves it enabled.
func withFaultsUsed(e *execution.Execution) []*value.State {
	states := []*value.State{e.Initial}
	for _, fault := range machine.Budgeted() {
		most := e.Machine.Budget(fault.Kind)
		if e.Steps[0].Kind == fault.Kind {
			most--
		}
		for _, least := range states {
			for spent := fault.Spent(least) + 1; spent <= most; spent++ {
				state := *least
				fault.SetSpent(&state, spent)
				states = append(states, &state)
			}
		}
	}
	return states
}

// markFalse checks the claims as invariants: one that is broken from an unreachable state may be false all the same.
func (s *session) markFalse(ctx context.Context, proof *ir.Property, broken []brokenCell) error {
	isFalse := map[string]bool{}
	if slices.ContainsFunc(broken, func(b brokenCell) bool { return b.Reachable != nil && !*b.Reachable }) {
		checked, err := s.Reachable.Decide(ctx, s.diagnosisJob(proof.Claims...))
		if err != nil {
			return err
		}
		for property, decision := range checked.Decisions {
			isFalse[property.Name] = decision.Verdict == engine.Violated
		}
	}
	for _, b := range broken {
		b.ClaimIsFalse = b.isReachable() || isFalse[b.Claim]
	}
	return nil
}

func (b brokenCell) advice() string {
	var advice string
	switch {
	case b.Rule == "":
		return "the state is an initial one, so the claim is false"
	case b.isReachable():
		return "the state is reachable, so the claim is false"
	case b.Reachable == nil:
		advice = "it is not known whether the state is reachable, because a budget (--max-states) or a limit ended that search"
	case b.ClaimIsFalse:
		return "the state is not reachable, but the claim is false in one that is; arrowcheck check shows how"
	default:
		advice = "the state is not reachable, so the claim needs strengthening"
	}
	if len(b.ExcludedBy) == 0 {
		return advice + "; no other invariant of the spec excludes it"
	}
	return advice + "; it is excluded by " + strings.Join(claim.Names(b.ExcludedBy), ", ")
}
