package symbolic

import (
	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// path is the way to a statement. Every statement is encoded, and has its effect only where it is reached.
type path struct {
	reached sat.Lit
	ghost   bool // it lies in a ghost if
}

// run applies statements to the state being read, which is the step's own copy.
func (en *Encoder) run(block []*ir.Stmt, on path) {
	for _, stmt := range block {
		en.at = stmt.Span
		switch stmt.Kind {
		case ir.Assign:
			en.assign(stmt, on)
		case ir.Let:
			en.locals[stmt.Local] = en.forgiving(on.ghost || stmt.Local.Ghost, func() *Term { return en.term(stmt.Value) })
		case ir.If:
			en.conditional(stmt, on)
		case ir.For:
			en.bind(stmt.Local, stmt.Value, func(p part) { en.run(stmt.Body, path{en.And(on.reached, p.present), on.ghost}) })
		case ir.Choose:
			en.choose(stmt)
		case ir.Send:
			en.send(stmt, on)
		case ir.Call:
			for i, param := range stmt.Params {
				en.locals[param] = en.forgiving(on.ghost || param.Ghost, func() *Term { return en.checked(stmt.Args[i], param.Type) })
			}
			en.run(stmt.Body, on)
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
	row := en.state.Nodes[en.self]
	row[v.Index] = en.either(when, t, row[v.Index])
	clear(en.state.calls)
}

func (en *Encoder) assign(stmt *ir.Stmt, on path) {
	if v := stmt.Var; en.machine.Ghosts.HoldsVar(v) {
		en.store(v, on.reached, en.forgiving(v.Ghost, func() *Term {
			return en.update(en.state.Nodes[en.self][v.Index], v.Type, stmt.Path, stmt.Value)
		}))
	}
}

// update replaces the part of a term that the selectors pick.
func (en *Encoder) update(old *Term, declared *ir.Type, selectors []ir.Selector, source *ir.Expr) *Term {
	if len(selectors) == 0 {
		return en.checked(source, declared)
	}
	en.failIf(old.undefined)
	key, inner := number(selectors[0].Field), declared.Elem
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
		en.under(when, func() { en.run(block, path{en.And(on.reached, when), on.ghost}) })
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
	en.failIf(en.Or(options.presence()...).Not())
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
	en.state.Packets = append(en.state.Packets, Packet{stmt.Message, on.reached, tuple(items)})
	if len(en.state.Packets) > machine.MaxInTransit {
		en.giveUp("this can send more than %d messages, which is the limit", machine.MaxInTransit)
	}
}
