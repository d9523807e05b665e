package asymmetry

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// faultRacesRefusal reports whether the order of a loop's turns can decide between a fault and a disabled step.
// A step ends at its first fault or its first send to a full channel, and only the fault violates well_formed.
func faultRacesRefusal(loop *ir.Stmt) bool {
	var refusable, faulting []*ir.Stmt
	ir.EachStmt(loop.Body, func(stmt *ir.Stmt) {
		if stmt.Kind == ir.Send && stmt.Message.Channel.Blocks() {
			refusable = append(refusable, stmt)
		}
		if stmtMayFault(stmt) {
			faulting = append(faulting, stmt)
		}
	})
	if len(refusable) == 0 || len(faulting) == 0 {
		return false
	}
	// A send builds its message before it looks for room. If that message is the same in every turn, then the first
	// turn that sends it faults, whichever that is, or none does.
	send := refusable[0]
	alone := len(refusable) == 1 && slices.Equal(faulting, refusable)
	return !alone || send.Value.MayFaultInRule() || dependsOnTurn(loop, send.Args)
}

// dependsOnTurn reports whether one of the expressions reads a name that the loop binds, or a variable that it writes.
func dependsOnTurn(loop *ir.Stmt, exprs []*ir.Expr) bool {
	bound := map[*ir.Local]bool{}
	written := map[*ir.Var]bool{}
	ir.EachStmt([]*ir.Stmt{loop}, func(stmt *ir.Stmt) {
		bound[stmt.Local] = true
		written[stmt.Var] = true
		for _, param := range stmt.Params {
			bound[param] = true
		}
	})
	depends := false
	walker := ir.Walker{Visit: func(e *ir.Expr) {
		depends = depends || e.Local != nil && bound[e.Local] || e.Var != nil && written[e.Var]
	}}
	for _, e := range exprs {
		walker.Expr(e)
	}
	return depends
}

// stmtMayFault looks at a statement without its blocks. It errs toward yes.
func stmtMayFault(stmt *ir.Stmt) bool {
	if slices.ContainsFunc(stmt.Operands(), (*ir.Expr).MayFaultInRule) {
		return true
	}
	switch stmt.Kind {
	case ir.Let, ir.If, ir.For, ir.Return:
		return false
	case ir.Send:
		return slices.ContainsFunc(stmt.Message.Fields, func(field *ir.Field) bool { return field.Type.IsChecked() })
	case ir.Call:
		return ir.AnyChecked(stmt.Params)
	case ir.Assign:
		return storeMayFault(stmt)
	default:
		return true
	}
}

func storeMayFault(assign *ir.Stmt) bool {
	part := assign.Var.Type
	for _, selector := range assign.Path {
		if selector.Index == nil {
			part = part.Record.Fields[selector.Field].Type
			continue
		}
		if !part.HasKey(selector.Index) {
			return true
		}
		part = part.Elem
	}
	return part.IsChecked()
}
