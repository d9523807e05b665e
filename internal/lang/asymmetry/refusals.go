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
	return !alone || mayFault(send.Value) || dependsOnTurn(loop, send.Args)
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
	if slices.ContainsFunc(stmt.Operands(), mayFault) {
		return true
	}
	switch stmt.Kind {
	case ir.Let, ir.If, ir.For, ir.Return:
		return false
	case ir.Send:
		return slices.ContainsFunc(stmt.Message.Fields, func(field *ir.Field) bool { return isChecked(field.Type) })
	case ir.Call:
		return anyChecked(stmt.Params)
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
		if !hasKey(part, selector.Index) {
			return true
		}
		part = part.Elem
	}
	return isChecked(part)
}

// mayFault is for the expressions of rules, which read only their own node's variables. It errs toward yes.
func mayFault(e *ir.Expr) bool {
	faults := false
	walker := ir.Walker{Visit: func(part *ir.Expr) { faults = faults || operatorMayFault(part) }}
	walker.Expr(e)
	return faults
}

func operatorMayFault(e *ir.Expr) bool {
	switch e.Op {
	case ir.OpVar:
		return e.Var.Role != nil && e.Var.Role != e.Args[0].Type.Role
	case ir.OpGlobal, ir.OpField:
		return false // an undefined ghost does not fault a step
	case ir.OpIndex:
		return !hasKey(e.Args[0].Type, e.Args[1])
	case ir.OpCall:
		return anyChecked(e.Def.Params)
	default:
		return !e.Op.Info().Total
	}
}

// hasKey reports whether an index is sure to lie in a container of the type.
func hasKey(container *ir.Type, index *ir.Expr) bool {
	key := container.Key
	return container.Kind == ir.MapType && key.Kind != ir.IntType && (key.Role == nil || key.Role == index.Type.Role)
}

func anyChecked(params []*ir.Local) bool {
	return slices.ContainsFunc(params, func(param *ir.Local) bool { return isChecked(param.Type) })
}

// isChecked reports whether a declared type has a range, a length or a role that a value can miss.
func isChecked(t *ir.Type) bool {
	return t != nil && (t.Lo != nil || t.Max != nil || t.Role != nil || isChecked(t.Elem) || isChecked(t.Key))
}
