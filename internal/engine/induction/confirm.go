package induction

import (
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/asymmetry"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

func (p *prover) execution(root int, state *value.State, steps ...*machine.Step) *execution.Execution {
	return &execution.Execution{Machine: p.Machine, Root: root, Initial: state, Steps: steps, Loop: execution.NoLoop}
}

// replay has the plain runner take a move, and returns the outcome that breaks a row.
func (p *prover) replay(state *value.State, move machine.Move, row int) (*execution.Execution, error) {
	for step := range p.Machine.NewRunner().Outcomes(state, move) {
		e := p.execution(p.Machine.Config.Roots[0], state, step)
		if err := p.confirm(e, row); err == nil {
			return e, nil
		} else if !errors.Is(err, errMismatch) {
			return nil, err
		}
	}
	return nil, errMismatch
}

// confirm returns errMismatch unless, by the plain meaning of a proof, an execution breaks a row.
func (p *prover) confirm(e *execution.Execution, row int) error {
	proof := &ir.Property{Kind: ir.Proof, Claims: p.Claims[row:min(row+1, len(p.Claims))], Given: p.hypotheses()}
	finding, err := claim.Decide(e, proof)
	switch {
	case err != nil:
		return err
	case finding == nil || finding.Induction != (len(e.Steps) == 1) || len(e.Steps) == 1 && p.pastCap(e.Initial):
		return errMismatch
	case len(e.Steps) == 1 && (e.Steps[0].Cut != nil || (e.Steps[0].Fault != nil) != (row == len(p.Claims))):
		return errMismatch
	}
	return nil
}

// Excluding lists the spec's other invariants that are false in the first state of a counterexample.
func Excluding(e *execution.Execution, hypotheses []*ir.Property) []*ir.Property {
	runner := e.NewRunner()
	return slices.DeleteFunc(others(e.Machine, hypotheses), func(other *ir.Property) bool {
		holds, fault := runner.Test(other.Cond, e.Initial)
		return holds || fault != nil && fault.Limit
	})
}

// others lists the spec's invariants that are not among the hypotheses, and that the machine's states can be held to:
// they read no ghost that it does not hold, and mention root only if it has one.
func others(m *machine.Machine, hypotheses []*ir.Property) []*ir.Property {
	return slices.DeleteFunc(slices.Clone(m.Spec.Properties), func(other *ir.Property) bool {
		return other.Kind != ir.Invariant || slices.Contains(hypotheses, other) || readsAbsentGhost(m, other.Cond) ||
			len(m.Config.Roots) > 1 && asymmetry.Symmetry(m.Spec, []*ir.Property{other}).FixesRoot
	})
}

func readsAbsentGhost(m *machine.Machine, e *ir.Expr) bool {
	reads := eval.ReadsOf(e)
	for v := range reads.Vars {
		if !m.Ghosts.HoldsVar(v) {
			return true
		}
	}
	for item := range reads.Items {
		if field := item.Item - value.MessageHeader; field >= 0 && !m.Ghosts.HoldsField(item.Kind, field) {
			return true
		}
	}
	return false
}
