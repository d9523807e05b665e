package machine

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// gateOf lists the conjuncts of a guard that read no parameter, and that nothing which may fault for only some
// arguments stands before. If one of them is false, the guard is false for all arguments.
func gateOf(rule *ir.Rule) (gate []*ir.Expr) {
	if rule.When == nil || rule.Kind == ir.Receive || len(rule.Params) == 0 {
		return nil
	}
	for _, conjunct := range conjuncts(rule.When) {
		readsParameter := false
		mayFault := false
		walker := ir.Walker{Visit: func(e *ir.Expr) {
			readsParameter = readsParameter || e.Op == ir.OpLocal && slices.Contains(rule.Params, e.Local)
			mayFault = mayFault || !e.Op.Info().Total && !isOwnVariable(rule, e)
		}}
		walker.Expr(conjunct)
		if !readsParameter {
			gate = append(gate, conjunct)
		} else if mayFault {
			break
		}
	}
	return gate
}

func conjuncts(e *ir.Expr) []*ir.Expr {
	if e.Op != ir.OpAnd {
		return []*ir.Expr{e}
	}
	return append(conjuncts(e.Args[0]), conjuncts(e.Args[1])...)
}

// isOwnVariable reports whether an expression reads a variable that is sure to be there, wherever a rule is taken.
func isOwnVariable(rule *ir.Rule, e *ir.Expr) bool {
	ofSelf := e.Op == ir.OpVar && e.Args[0].Op == ir.OpSelf && (e.Var.Role == nil || e.Var.Role == rule.Role)
	return (e.Op == ir.OpGlobal || ofSelf) && !e.Var.Ghost
}

// MayPass reports whether the guard of an input or an action at a node may be true for some arguments, without trying
// any. It reads of the state what Guard does.
func (r *Runner) MayPass(s *value.State, rule *ir.Rule, node int) bool {
	r.ev.SetSelf(node)
	for _, conjunct := range r.gates[rule.Index] {
		passed, fault := r.Test(conjunct, s)
		if !passed {
			return fault != nil
		}
	}
	return true
}
