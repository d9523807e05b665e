package ir

import "slices"

// This file tells, without running an expression, whether it can fault. Every answer errs toward yes.

// MayFaultInRule is for an expression of a rule, where an undefined ghost is no fault.
func (e *Expr) MayFaultInRule() bool { return e.anyPart(operatorMayFault) }

// MayFaultInProperty is for a condition on a state, which faults if it reads an undefined ghost.
func (e *Expr) MayFaultInProperty() bool { return e.MayFaultInRule() || e.anyPart(mayReadGhost) }

// anyPart reports whether a test is true of e, or of anything that e contains or calls.
func (e *Expr) anyPart(test func(*Expr) bool) bool {
	found := false
	walker := Walker{Visit: func(part *Expr) { found = found || test(part) }}
	walker.Expr(e)
	return found
}

func operatorMayFault(e *Expr) bool {
	switch e.Op {
	case OpVar:
		return e.Var.Role != nil && e.Var.Role != e.Args[0].Type.Role
	case OpGlobal, OpField:
		return false
	case OpSize:
		return e.Args[0].Op == OpRange // only a range can have more elements than an integer counts
	case OpIndex:
		return !e.Args[0].Type.HasKey(e.Args[1])
	case OpCall:
		return AnyChecked(e.Def.Params)
	default:
		return !e.Op.Info().Total
	}
}

// mayReadGhost counts any use of a message that has a ghost field, since comparing two of them reads it.
func mayReadGhost(e *Expr) bool {
	if e.Var != nil && e.Var.Ghost {
		return true
	}
	isGhost := func(field *Field) bool { return field.Ghost }
	return e.Type != nil && e.Type.Kind == MessageType && slices.ContainsFunc(e.Type.Message.Fields, isGhost)
}

// HasKey reports whether an index is sure to lie in a container of the type.
func (t *Type) HasKey(index *Expr) bool {
	return t.Kind == MapType && t.Key.Kind != IntType && (t.Key.Role == nil || t.Key.Role == index.Type.Role)
}

// IsChecked reports whether a declared type, which may be nil, has a range, a length or a role that a value can miss.
func (t *Type) IsChecked() bool {
	return t != nil && (t.Lo != nil || t.Max != nil || t.Role != nil || t.Elem.IsChecked() || t.Key.IsChecked())
}

// AnyChecked reports whether an argument can miss the type of one of the parameters.
func AnyChecked(params []*Local) bool {
	return slices.ContainsFunc(params, func(param *Local) bool { return param.Type.IsChecked() })
}
