package explain

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// whyFault follows a faulting expression down to where the fault arises, and names the witnesses on the way.
func (x *Explainer) whyFault(e *ir.Expr, at view) {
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
	case e.Op == ir.OpLet:
		faults(e.Args[1], x.named(e, at))
	case e.Op.Binds():
		x.faultingElement(e, at)
	case len(e.Args) > 1 && slices.ContainsFunc(e.Args[1:], func(arg *ir.Expr) bool { return faults(arg, at) }):
	case e.Op == ir.OpVar && e.Args[0].Op == ir.OpRoot:
	case e.Op == ir.OpCall && faults(e.Def.Body, x.inside(e, at)):
	default:
		x.operands(e, at)
	}
}

func (x *Explainer) faultingElement(binder *ir.Expr, at view) {
	filtered := binder.Op == ir.OpSetOf || binder.Op == ir.OpSeqOf || binder.Op == ir.OpGraphOf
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
