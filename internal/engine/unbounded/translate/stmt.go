package translate

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// control is the way to the statement at hand. Every statement is translated, and has its effect where it is reached.
type control struct {
	path     term // the conditions of the statements around it
	returned term
	inGhost  bool // it stands under a ghost's "if"

	// scope has the variables that stand for many runs at once: the node of an initial state, and the turns of the
	// loops around the statement.
	scope []term

	// refused says that a full channel has refused a send, and refusedFirst that this is known to precede any fault.
	refused, refusedFirst term
}

func (t *translator) reached() term { return t.And(t.path, t.Not(t.returned)) }

// run applies statements to the state at hand, which is the step's own copy.
func (t *translator) run(block []*ir.Stmt) {
	for _, stmt := range block {
		t.at = stmt.Span
		switch stmt.Kind {
		case ir.Assign:
			t.assign(stmt)
		case ir.Let:
			t.locals[stmt.Local] = t.compute(t.inGhost || stmt.Local.Ghost, func() *value { return t.value(stmt.Value) })
		case ir.If:
			t.conditional(stmt)
		case ir.For:
			t.loop(stmt)
		case ir.Choose:
			t.locals[stmt.Local] = t.compute(false, func() *value {
				return t.choice(stmt.Local.Name, t.value(stmt.Value).members, stmt.Value.Type.Elem)
			})
		case ir.Send:
			t.send(stmt)
		case ir.Call:
			t.callProc(stmt)
		case ir.Return:
			t.returned = t.Or(t.returned, t.path)
		case ir.Assert:
			t.under(t.reached(), func() { t.failIf(t.Not(t.cond(stmt.Value))) })
		case ir.Emit:
			t.emit(stmt)
		}
	}
}

// compute evaluates something for the statement at hand. A fault in computing a ghost only makes it undefined.
func (t *translator) compute(ghost bool, evaluate func() *value) (v *value) {
	faults := t.faultsOf(func() { v = evaluate() })
	if ghost {
		return v.withUndefined(faults)
	}
	t.failIf(t.And(t.reached(), faults))
	return v
}

// own returns a variable of the node that runs the statements, or a global one.
func (t *translator) own(v *ir.Var) *value { return t.read(t.state, v, t.state.actor) }

func (t *translator) store(v *ir.Var, when term, content *value) {
	if when != t.True {
		content = t.either(when, content, t.own(v))
	}
	t.state.written[v] = content
}

func (t *translator) assign(stmt *ir.Stmt) {
	v := stmt.Var
	if !t.Ghosts.HoldsVar(v) {
		return
	}
	t.store(v, t.reached(), t.compute(v.Ghost, func() *value {
		if len(stmt.Path) == 0 {
			return t.checked(stmt.Value, v.Type)
		}
		t.failIf(t.own(v).undefined)
		return t.update(t.own(v), v.Type, stmt.Path, stmt.Value)
	}))
}

// update replaces the part of a value that the selectors pick.
func (t *translator) update(old *value, declared *ir.Type, selectors []ir.Selector, source *ir.Expr) *value {
	if len(selectors) == 0 {
		return t.checked(source, declared)
	}
	if index := selectors[0].Index; index != nil {
		key := t.value(index)
		return t.replaced(old, key, t.update(t.index(old, key), declared.Elem, selectors[1:], source))
	}
	field := selectors[0].Field
	fields := slices.Clone(old.fields)
	fields[field] = t.update(old.fields[field], declared.Record.Fields[field].Type, selectors[1:], source)
	return t.newValue(value{kind: ir.RecordType, fields: fields})
}

// branch runs a block where a condition is true.
func (t *translator) branch(condition term, block []*ir.Stmt) {
	outer := t.path
	t.path = t.And(outer, condition)
	t.run(block)
	t.path = outer
}

func (t *translator) conditional(stmt *ir.Stmt) {
	outer := t.inGhost
	t.inGhost = outer || stmt.Ghost
	test := t.compute(t.inGhost, func() *value { return t.value(stmt.Value) })
	t.branch(t.And(t.Not(test.undefined), test.word), stmt.Body)
	t.branch(t.And(t.Not(test.undefined), t.Not(test.word)), stmt.Else)
	t.inGhost = outer
	if test.undefined == t.False {
		return
	}
	ir.EachStmt([]*ir.Stmt{stmt}, func(inner *ir.Stmt) {
		if inner.Kind == ir.Assign && t.Ghosts.HoldsVar(inner.Var) {
			t.store(inner.Var, t.And(t.reached(), test.undefined), t.blank(inner.Var.Type).withUndefined(t.True))
		}
	})
}

func (t *translator) callProc(stmt *ir.Stmt) {
	for i, param := range stmt.Params {
		t.locals[param] = t.compute(t.inGhost || param.Ghost, func() *value { return t.checked(stmt.Args[i], param.Type) })
	}
	returned := t.returned
	t.run(stmt.Body)
	t.returned = returned
}

func (t *translator) send(stmt *ir.Stmt) {
	kind := stmt.Message
	items := []*value{t.node(t.self), t.compute(false, func() *value { return t.value(stmt.Value) })}
	for i, field := range kind.Fields {
		item := t.blank(field.Type).withUndefined(t.True)
		if t.Ghosts.HoldsField(kind, i) {
			item = t.compute(field.Ghost, func() *value { return t.checked(stmt.Args[i], field.Type) })
			t.noteUndefined(Ghost{Field: field}, t.And(t.reached(), item.undefined))
		}
		items = append(items, item)
	}
	t.post(kind, t.newValue(value{kind: ir.MessageType, fields: items}))
}

// emit changes no state, but a field that does not depend on a ghost can fault.
func (t *translator) emit(stmt *ir.Stmt) {
	for i, field := range stmt.Event.Fields {
		ghost := false
		walker := ir.Walker{Visit: func(part *ir.Expr) {
			ghost = ghost || part.Var != nil && part.Var.Ghost || part.Op == ir.OpLocal && part.Local.Ghost
		}}
		walker.Expr(stmt.Args[i])
		if !ghost {
			t.compute(false, func() *value { return t.checked(stmt.Args[i], field.Type) })
		}
	}
}
