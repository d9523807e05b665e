package induction

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
)

var errVacuous = errors.New("no state satisfies the hypotheses")

// Counterexamples returns some counterexamples to a proof's induction, as quickly as it can, or none if it is
// inductive. If a budget or a limit leaves that open, that is its error.
func (e Engine) Counterexamples(ctx context.Context, job engine.Job, proof *ir.Property) ([]*execution.Execution, error) {
	grid, err := e.firstFailure(ctx, []engine.Job{job}, proof, claim.Givens(proof))
	if grid == nil {
		return nil, err
	}
	var found []*execution.Execution
	for _, cell := range slices.Concat(grid.Cells...) {
		if cell.broken() {
			found = append(found, cell.Counterexample)
		}
	}
	if found == nil {
		return nil, cmp.Or(grid.Stopped, errVacuous)
	}
	return found, nil
}
