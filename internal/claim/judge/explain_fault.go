package judge

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// faultingStep quotes the statement or the guard in which the last step faults.
func (x *explainer) faultingStep(k int) {
	step := x.Steps[k-1]
	x.reason.Span, x.reason.Nodes = step.Fault.Span, []int{step.Node}
	if step.HasMessage() {
		x.reason.Messages = []value.Message{step.Message}
	}
	x.say("Step %d faults at node %s, in %s: %s.", k, x.names[step.Node], x.around(step.Fault.Span, step.Rule), step.Fault.Reason)
}

// around names the smallest guard, bound or statement that holds a place.
func (x *explainer) around(place ir.Span, rule *ir.Rule) string {
	found := "`" + oneLine(place.Text()) + "`"
	consider := func(span ir.Span, format string) {
		if span.File == place.File && span.Start <= place.Start && place.End <= span.End {
			found = fmt.Sprintf(format, oneLine(span.Text()))
		}
	}
	for _, bound := range x.Machine.Spec.Bounds {
		consider(bound.Cond.Span, "the bound `%s`")
	}
	if rule == nil {
		return found
	}
	for _, guard := range []*ir.Expr{rule.When, rule.Assume} {
		if guard != nil {
			consider(guard.Span, "the guard `%s`")
		}
	}
	ir.EachStmt(rule.Body, func(stmt *ir.Stmt) {
		if stmt.Kind == ir.If || stmt.Kind == ir.For {
			consider(stmt.Value.Span, "`%s`")
		} else {
			consider(stmt.Span, "`%s`")
		}
	})
	return found
}

// whyFault follows a faulting expression down to where the fault arises, and names the witnesses on the way.
func (x *explainer) whyFault(e *ir.Expr, at view) {
	faults := func(part *ir.Expr, at view) bool {
		_, fault := x.value(part, at)
		if fault != nil {
			x.whyFault(part, at)
		}
		return fault != nil
	}
	if at.shown == nil { // it is in the property's own text, and not in a def's
		x.crux = fmt.Sprintf("`%s` has no value", source(e, at))
		if at.after {
			x.crux += " after the step"
		}
	}
	switch {
	case e.Op == ir.OpAfter:
		faults(e.Args[0], at.next())
	case len(e.Args) > 0 && faults(e.Args[0], at):
	case e.Op == ir.OpIf:
		faults(x.branch(e, at), at)
	case e.Op.Binds():
		x.faultingElement(e, at)
	case len(e.Args) > 1 && slices.ContainsFunc(e.Args[1:], func(arg *ir.Expr) bool { return faults(arg, at) }):
	case e.Op == ir.OpVar && e.Args[0].Op == ir.OpRoot:
	case e.Op == ir.OpCall && faults(e.Def.Body, x.inside(e, at)):
	default:
		x.operands(e, at)
	}
}

func (x *explainer) faultingElement(binder *ir.Expr, at view) {
	filtered := binder.Op == ir.OpSetOf || binder.Op == ir.OpGraphOf
	for _, element := range x.elements(binder.Args[0], at) {
		inner := at.with(binder.Local, element)
		for i, part := range binder.Args[1:] {
			v, fault := x.value(part, inner)
			if fault != nil {
				x.witness(binder.Local, element)
				x.whyFault(part, inner)
				return
			}
			if filtered && i == 0 && v.N == 0 {
				break
			}
		}
	}
}
