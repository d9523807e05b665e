package invariants

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim/judge"
	"github.com/arrowcheck/arrowcheck/internal/engine/induction"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// jobFor narrows an instance to some properties, so that its ghosts and its symmetry do not depend on the others.
func (r *proofRun) jobFor(t task, properties ...*ir.Property) instanceJob {
	t.config.Properties = properties
	job := r.job(t, r.options.workers())
	job.progress(0, 0)
	return job
}

func (r *proofRun) messageCap(t task) int { return cmp.Or(r.maxMessages, t.config.Graph.Size()) }

func (r *proofRun) problem(t task, proof *ir.Property) (induction.Problem, error) {
	job := r.jobFor(t, proof)
	m, err := machine.New(job.config)
	group, _ := groupFor(job)
	return induction.Problem{
		Machine: m, Claims: proof.Claims, Givens: judge.Givens(proof), MaxMessages: r.messageCap(t),
		Orbit: group.Orbit, Workers: job.workers, MaxDeadEnds: job.maxStates, Memory: job.memory,
	}, err
}

func (r *proofRun) proveInstance(ctx context.Context, t task) (InstanceResult, error) {
	result := newInstanceResult(t.config)
	result.Index, result.MaxMessages, result.Properties = t.index, r.messageCap(t), undecidedProofs(r.proofs)
	group, cut := groupFor(r.jobFor(t, r.proofs...))
	result.Symmetry, result.SymmetryCut, result.Complete = group.Order, cut, true
	for _, bound := range t.config.Spec.Bounds {
		result.Bounds = append(result.Bounds, bound.Name)
	}
	for i, proof := range r.proofs {
		problem, err := r.problem(t, proof)
		if fault, ok := errors.AsType[*eval.Fault](err); ok && fault.Limit {
			result.Properties[i].Reason, result.Complete = fault.Error(), false
			continue
		} else if err != nil {
			return result, err
		}
		grid, err := induction.Decide(ctx, problem)
		if err != nil {
			return result, err
		}
		result.States, result.Complete = result.States+grid.DeadEnds, result.Complete && grid.Stopped == nil
		property := &result.Properties[i]
		property.Proof.Cells = cellsOf(grid, property.Proof.Claims)
		switch {
		case grid.Broken():
			err = r.diagnose(ctx, t, proof, grid, property)
		case grid.Stopped != nil:
			property.Reason = grid.Stopped.Error()
		case grid.Vacuous:
			property.Reason = "no state satisfies the hypotheses, so the induction step says nothing"
		case grid.Inductive():
			property.Verdict = Holds
		}
		if err != nil {
			return result, err
		}
	}
	err := r.checkMessageCap(ctx, t, &result)
	markUnproved(result.Properties)
	return result, err
}

func cellsOf(grid *induction.Grid, claims []string) []ProofCell {
	var cells []ProofCell
	for row, claim := range append(slices.Clone(claims), ir.WellFormed) {
		for column, cell := range grid.Cells[row] {
			verdict := Unknown
			if cell.Counterexample != nil {
				verdict = Violated
			} else if cell.Preserved {
				verdict = Holds
			}
			result := ProofCell{Claim: claim, Verdict: verdict}
			if column > 0 {
				result.Rule = grid.Columns[column]
			}
			cells = append(cells, result)
		}
	}
	return cells
}

// minimize drops one given after another, the last first, for as long as a proof stays inductive on every instance.
func (r *proofRun) minimize(ctx context.Context) error {
	for i, proof := range r.proofs {
		summary := r.report.Specs[0].Properties[i]
		if summary.Verdict != Holds {
			continue
		}
		needed := judge.Givens(proof)
		for at := len(needed) - 1; at >= 0; at-- {
			fewer := slices.Delete(slices.Clone(needed), at, at+1)
			grid, err := r.firstFailure(ctx, proof, fewer)
			switch {
			case err != nil:
				return err
			case grid == nil:
				needed = fewer
			case !grid.Broken():
				r.report.Stopped = fmt.Sprintf("the givens of %s were not minimized: %v", proof.Name, grid.Stopped)
				return nil
			}
		}
		summary.Proof.Needed = namesOf(needed)
	}
	return nil
}

// firstFailure returns the first grid in which a proof with other givens is not inductive, or nil.
func (r *proofRun) firstFailure(ctx context.Context, proof *ir.Property, givens []*ir.Property) (*induction.Grid, error) {
	for _, t := range r.tasks {
		problem, err := r.problem(t, proof)
		if err != nil {
			return nil, err
		}
		problem.Givens, problem.VerdictOnly = givens, true
		if grid, err := induction.Decide(ctx, problem); err != nil || !grid.Inductive() {
			return grid, err
		}
	}
	return nil, nil
}
