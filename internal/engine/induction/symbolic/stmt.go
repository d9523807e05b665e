package symbolic

import (
	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// body is what a run of a rule's statements has done so far. Each literal speaks of the whole run.
type body struct {
	faults   sat.Lit // set when the run has ended; it means nothing where a send was refused
	refused  sat.Lit // a full channel refused a send before any fault
	returned sat.Lit // a return has ended the innermost proc, or the rule
	sent     []Packet

	script    *script // if set, it makes the choices, and not the inputs
	offScript sat.Lit // one of its choices is not on offer

	outerScopes int // how many of Encoder.outerFaults were there before the run
}

// runBody applies a rule's statements at self to a state that the step owns.
func (en *Encoder) runBody(rule *ir.Rule, next *State, choices *script) *body {
	outerState := en.state
	outerBody := en.body
	run := &body{script: choices, outerScopes: len(en.outerFaults) + 1}
	en.state = next
	en.body = run
	if rule.Restart {
		next.Down[en.self] = sat.False
	}
	run.faults = en.faultsOf(func() { en.run(rule.Body, path{reached: sat.True}) })
	en.state = outerState
	en.body = outerBody
	return run
}

// faultedSoFar returns when the run has faulted before the statement at hand, given that this one is reached.
func (en *Encoder) faultedSoFar() sat.Lit {
	return en.Or(en.fault, en.Or(en.outerFaults[en.body.outerScopes:]...))
}

// path is the way to a statement. Every statement is encoded, and has its effect only where it is reached.
type path struct {
	reached  sat.Lit
	ghost    bool    // it lies in a ghost if
	returned sat.Lit // the returns that reached accounts for
}

func (en *Encoder) narrowed(on path, when sat.Lit) path {
	on.reached = en.And(on.reached, when)
	return on
}

// run applies statements to the state being read.
func (en *Encoder) run(block []*ir.Stmt, on path) {
	for i, stmt := range block {
		if returned := en.body.returned; returned != on.returned {
			on.returned = returned
			en.under(returned.Not(), func() { en.run(block[i:], en.narrowed(on, returned.Not())) })
			return
		}
		en.at = stmt.Span
		en.statement(stmt, on)
	}
}

func (en *Encoder) statement(stmt *ir.Stmt, on path) {
	switch stmt.Kind {
	case ir.Assign:
		en.assign(stmt, on)
	case ir.Let:
		en.locals[stmt.Local] = en.forgiving(on.ghost || stmt.Local.Ghost, func() *Term { return en.term(stmt.Value) })
	case ir.If:
		en.conditional(stmt, on)
	case ir.For:
		en.bind(stmt.Local, stmt.Value, func(p part) { en.run(stmt.Body, en.narrowed(on, p.present)) })
	case ir.Choose:
		en.choose(stmt)
	case ir.Send:
		en.send(stmt, on)
	case ir.Call:
		en.callProc(stmt, on)
	case ir.Return:
		en.body.returned = en.Or(en.body.returned, on.reached)
	case ir.Assert:
		en.failIf(en.cond(stmt.Value).Not())
	case ir.Emit:
		en.emit(stmt)
	default:
		en.giveUp("a proof cannot use this statement")
	}
}

func (en *Encoder) callProc(stmt *ir.Stmt, on path) {
	for i, param := range stmt.Params {
		en.locals[param] = en.forgiving(on.ghost || param.Ghost, func() *Term { return en.checked(stmt.Args[i], param.Type) })
	}
	before := en.body.returned
	en.run(stmt.Body, on)
	en.body.returned = before
}

// emit changes no state, but a field that reads no ghost can fault.
func (en *Encoder) emit(stmt *ir.Stmt) {
	for i, field := range stmt.Event.Fields {
		readsGhost := false
		walker := ir.Walker{Visit: func(e *ir.Expr) {
			readsGhost = readsGhost || e.Var != nil && e.Var.Ghost || e.Op == ir.OpLocal && e.Local.Ghost
		}}
		walker.Expr(stmt.Args[i])
		if !readsGhost {
			en.checked(stmt.Args[i], field.Type)
		}
	}
}

// forgiving turns a fault in computing a ghost into an undefined value.
func (en *Encoder) forgiving(ghost bool, compute func() *Term) (t *Term) {
	if !ghost {
		return compute()
	}
	faults := en.faultsOf(func() { t = compute() })
	return t.withFlags(t.none, faults)
}

func (en *Encoder) store(v *ir.Var, when sat.Lit, t *Term) {
	place := en.state.place(en.self, v)
	*place = en.either(when, t, *place)
	en.state.forget()
}

func (en *Encoder) assign(stmt *ir.Stmt, on path) {
	if v := stmt.Var; en.machine.Ghosts.HoldsVar(v) {
		en.store(v, on.reached, en.forgiving(v.Ghost, func() *Term {
			return en.update(en.state.Variable(en.self, v), v.Type, stmt.Path, stmt.Value)
		}))
	}
}

// update replaces the part of a term that the selectors pick.
func (en *Encoder) update(old *Term, declared *ir.Type, selectors []ir.Selector, source *ir.Expr) *Term {
	if len(selectors) == 0 {
		return en.checked(source, declared)
	}
	en.failIf(old.undefined)
	key := number(selectors[0].Field)
	inner := declared.Elem
	if index := selectors[0].Index; index != nil {
		key = en.term(index)
	} else {
		inner = declared.Record.Fields[selectors[0].Field].Type
	}
	item := en.update(en.index(old, key), inner, selectors[1:], source)
	return &Term{parts: mapped(old.parts, func(p part) part { return part{p.key, p.present, en.either(key.is(p.key.N), item, p.item)} })}
}

func (en *Encoder) conditional(stmt *ir.Stmt, on path) {
	on.ghost = on.ghost || stmt.Ghost
	test := en.forgiving(on.ghost, func() *Term { return en.term(stmt.Value) })
	take := func(when sat.Lit, block []*ir.Stmt) {
		when = en.And(when, test.undefined.Not())
		en.under(when, func() { en.run(block, en.narrowed(on, when)) })
	}
	take(test.is(1), stmt.Body)
	take(test.is(1).Not(), stmt.Else)
	if test.undefined == sat.False {
		return
	}
	ir.EachStmt([]*ir.Stmt{stmt}, func(inner *ir.Stmt) {
		if inner.Kind == ir.Assign {
			en.store(inner.Var, en.And(on.reached, test.undefined), en.constant(value.Undefined, nil))
		}
	})
}

func (en *Encoder) choose(stmt *ir.Stmt) {
	options := &Term{}
	en.each(en.term(stmt.Value), en.typeOf(stmt.Value), func(p part) { options.parts = append(options.parts, p) })
	anyOffered := en.Or(options.presence()...)
	en.failIf(anyOffered.Not())
	if en.body.script != nil && len(options.parts) > 0 {
		taken := options.parts[en.body.script.choose(len(options.parts))]
		en.body.offScript = en.Or(en.body.offScript, en.And(anyOffered, taken.present.Not()))
		en.locals[stmt.Local] = taken.item
		return
	}
	var branches []branch
	for i, when := range en.pick(options.presence()) {
		branches = append(branches, branch{when, options.parts[i].item})
	}
	en.locals[stmt.Local] = en.merge(branches)
}

func (en *Encoder) send(stmt *ir.Stmt, on path) {
	items := []*Term{number(en.self), en.term(stmt.Value)}
	for i, field := range stmt.Message.Fields {
		item := en.constant(value.Undefined, nil)
		if en.machine.Ghosts.HoldsField(stmt.Message, i) {
			item = en.forgiving(field.Ghost, func() *Term { return en.checked(stmt.Args[i], field.Type) })
		}
		items = append(items, item)
	}
	sent := Packet{stmt.Message, on.reached, tuple(items)}
	en.body.sent = append(en.body.sent, sent)
	if refused := en.post(en.state, sent); refused != sat.False {
		en.body.refused = en.Or(en.body.refused, en.And(refused, en.faultedSoFar().Not()))
	}
}
