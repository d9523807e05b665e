package induction

import (
	"cmp"
	"context"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Minimized is the givens that a proof cannot do without.
type Minimized struct {
	Needed  []*ir.Property
	Stopped error // the budget or the limit that left that open
}

// Minimize drops one given after another, the last first, for as long as the proof stays inductive on every instance.
func (e Engine) Minimize(ctx context.Context, jobs []engine.Job, proof *ir.Property) (Minimized, error) {
	needed := claim.Givens(proof)
	for at := len(needed) - 1; at >= 0; at-- {
		fewer := slices.Delete(slices.Clone(needed), at, at+1)
		grid, err := e.firstFailure(ctx, jobs, proof, fewer)
		switch {
		case err != nil:
			return Minimized{}, err
		case grid == nil:
			needed = fewer
		case !grid.Broken():
			return Minimized{Stopped: cmp.Or(grid.Stopped, errSearchEnded)}, nil
		}
	}
	return Minimized{Needed: needed}, nil
}

// firstFailure returns the first grid in which a proof with other givens is not inductive, or nil.
func (e Engine) firstFailure(ctx context.Context, jobs []engine.Job, proof *ir.Property, givens []*ir.Property) (*Grid, error) {
	for _, job := range jobs {
		problem, err := e.problem(job, proof)
		if err != nil {
			return nil, err
		}
		problem.Givens = givens
		problem.VerdictOnly = true
		grid, err := Decide(ctx, problem)
		if err != nil || !grid.Inductive() {
			return grid, err
		}
	}
	return nil, nil
}
