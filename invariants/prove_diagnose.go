package invariants

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/claim/judge"
	"github.com/arrowcheck/arrowcheck/internal/engine/induction"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/traced"
)

// brokenCell is a cell of the report, with its counterexample.
type brokenCell struct {
	*ProofCell
	run *execution.Execution
}

// diagnose gives each broken cell its trace, and works out whether its claim is false or only too weak.
func (r *proofRun) diagnose(ctx context.Context, t task, proof *ir.Property, grid *induction.Grid, result *PropertyResult) error {
	var broken []brokenCell
	hypotheses := slices.Concat(proof.Claims, judge.Givens(proof))
	for i, cell := range slices.Concat(grid.Cells...) {
		if cell.Counterexample == nil {
			continue
		}
		b, part := brokenCell{&result.Proof.Cells[i], cell.Counterexample}, *proof
		if row := i / len(grid.Columns); row < len(proof.Claims) {
			part.Claims, part.Given = proof.Claims[row:row+1], hypotheses
		}
		var err error
		if b.Trace, err = traced.Certify(b.run, &part); err != nil {
			return fmt.Errorf("internal error in the counterexample to %s: %w", proof.Name, err)
		}
		broken = append(broken, b)
	}
	if err := markReachable(ctx, r.diagnosisJob(t, proof), broken); err != nil {
		return err
	}
	if err := r.markFalse(ctx, t, proof, broken); err != nil {
		return err
	}
	for _, b := range broken {
		if b.Reachable == nil || !*b.Reachable {
			b.ExcludedBy = namesOf(induction.Excluding(b.run, hypotheses))
		}
		b.Reason = b.advice()
	}
	first := broken[max(0, slices.IndexFunc(broken, brokenCell.isReachable))]
	result.Verdict, result.Trace, result.Reason = Violated, first.Trace, first.String()+": "+first.Reason
	return nil
}

// diagnosisJob has a budget even if the run has none, since the verdict does not wait on it.
func (r *proofRun) diagnosisJob(t task, properties ...*ir.Property) instanceJob {
	const states = 2_000_000
	job := r.jobFor(t, properties...)
	job.keepGoing, job.maxStates = true, cmp.Or(job.maxStates, states)
	return job
}

func (b brokenCell) isReachable() bool { return b.Reachable != nil && *b.Reachable }

// markReachable looks for the first state of each counterexample among the reachable ones.
func markReachable(ctx context.Context, job instanceJob, broken []brokenCell) error {
	var states []*value.State
	var owners []brokenCell
	for _, b := range broken {
		if len(b.run.Steps) == 0 {
			b.Reachable = new(true)
			continue
		}
		for _, state := range withFaultsUsed(b.run) {
			states, owners = append(states, state), append(owners, b)
		}
	}
	if len(states) == 0 {
		return nil
	}
	reached, _, complete, err := reachableFacts(ctx, job, states)
	for i, found := range reached {
		if b := owners[i]; found || complete && b.Reachable == nil {
			b.Reachable = new(found)
		}
	}
	return err
}

// withFaultsUsed lists a step's first state with each number of earlier losses and duplications that leaves it enabled.
func withFaultsUsed(e *execution.Execution) []*value.State {
	lose, duplicate := e.Machine.Config.Lose, e.Machine.Config.Duplicate
	if kind := e.Steps[0].Kind; kind == machine.Lose {
		lose--
	} else if kind == machine.Duplicate {
		duplicate--
	}
	var states []*value.State
	for lost := range lose + 1 {
		for duplicated := range duplicate + 1 {
			state := *e.Initial
			state.Lost, state.Duplicated = lost, duplicated
			states = append(states, &state)
		}
	}
	return states
}

// markFalse checks the claims as Check does: one that is broken from an unreachable state may be false all the same.
func (r *proofRun) markFalse(ctx context.Context, t task, proof *ir.Property, broken []brokenCell) error {
	var checked InstanceResult
	if slices.ContainsFunc(broken, func(b brokenCell) bool { return b.Reachable != nil && !*b.Reachable }) {
		outcome, err := searchInstance(ctx, r.diagnosisJob(t, proof.Claims...))
		if err != nil {
			return err
		}
		checked = outcome.result
	}
	for _, b := range broken {
		claim := checked.Property(b.Claim)
		b.ClaimIsFalse = b.isReachable() || claim != nil && claim.Verdict == Violated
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
	return advice + "; it is excluded by " + strings.Join(b.ExcludedBy, ", ")
}
