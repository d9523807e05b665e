package symbolic

import (
	"strconv"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

func (en *Encoder) cond(e *ir.Expr) sat.Lit { return en.term(e).is(1) }

func (en *Encoder) typeOf(e *ir.Expr) *value.Type { return en.machine.Type(e.Type) }

// term evaluates an expression. The result is never undefined, since reading an undefined ghost faults.
func (en *Encoder) term(e *ir.Expr) *Term {
	outer := en.at
	en.at = e.Span
	en.spend()
	t := en.evaluate(e)
	en.at = outer
	en.failIf(t.undefined)
	return t.withFlags(t.none, sat.False)
}

func (en *Encoder) evaluate(e *ir.Expr) *Term {
	if e.Op.Binds() {
		return en.binder(e)
	}
	if measuresRange(e) {
		return en.caseByCase(e)
	}
	switch e.Op {
	case ir.OpSelf:
		return number(en.self)
	case ir.OpRoot:
		return number(en.root)
	case ir.OpLocal:
		for _, p := range en.locals[e.Local].parts {
			if e.Type.Kind == ir.MessageType {
				en.failIf(p.item.undefined)
			}
		}
		return en.locals[e.Local]
	case ir.OpVar: // one of another role is undefined, so reading it faults
		return en.merge(mapped(en.term(e.Args[0]).words, func(node word) branch {
			return branch{node.when, en.state.Nodes[node.n][e.Var.Index]}
		}))
	case ir.OpGlobal:
		return en.state.Globals[e.Var.Index]
	case ir.OpDown:
		return en.nodeSet(func(v int) sat.Lit { return en.state.Down[v] })
	case ir.OpLet:
		en.locals[e.Local] = en.term(e.Args[0])
		return en.term(e.Args[1])
	case ir.OpMin, ir.OpMax:
		return en.lesserOrGreater(e)
	case ir.OpField, ir.OpFrom, ir.OpTo:
		return en.field(e)
	case ir.OpCall:
		return en.call(e)
	case ir.OpConvert:
		return en.convert(en.term(e.Args[0]), en.typeOf(e.Args[0]), en.typeOf(e))
	case ir.OpIf:
		test := en.cond(e.Args[0])
		then, otherwise := nothing, nothing
		en.under(test, func() { then = en.term(e.Args[1]) })
		en.under(test.Not(), func() { otherwise = en.term(e.Args[2]) })
		return en.either(test, then, otherwise)
	case ir.OpQuiet:
		return boolean(en.quiet())
	case ir.OpNot, ir.OpAnd, ir.OpOr, ir.OpImplies, ir.OpOneOf:
		return boolean(en.logic(e))
	case ir.OpEqual, ir.OpNotEqual, ir.OpLess, ir.OpLessEqual, ir.OpGreater, ir.OpGreaterEqual:
		return boolean(en.compare(e.Op, en.term(e.Args[0]), en.term(e.Args[1])))
	case ir.OpLiteral, ir.OpNone, ir.OpConst, ir.OpNodeCount, ir.OpAll, ir.OpRole, ir.OpRoleNode, ir.OpRange,
		ir.OpNeighbors, ir.OpToward, ir.OpSucc, ir.OpID, ir.OpNode,
		ir.OpNegate, ir.OpAdd, ir.OpSubtract, ir.OpMultiply, ir.OpDivide, ir.OpModulo:
		return en.caseByCase(e)
	case ir.OpTopology, ir.OpJoin, ir.OpAcyclic, ir.OpReaches, ir.OpReaching, ir.OpSink, ir.OpInTree, ir.OpSpanningTree, ir.OpBetween:
		return en.graphFunction(e)
	default:
		return en.collection(e)
	}
}

func (en *Encoder) logic(e *ir.Expr) sat.Lit {
	if e.Op == ir.OpOneOf {
		return en.tally(mapped(e.Args, en.cond), 1)[1]
	}
	a := en.cond(e.Args[0])
	if e.Op == ir.OpNot {
		return a.Not()
	}
	goesOn := a
	if e.Op == ir.OpOr {
		goesOn = a.Not()
	}
	b := sat.False
	en.under(goesOn, func() { b = en.cond(e.Args[1]) })
	return en.If(goesOn, b, sat.Const(e.Op != ir.OpAnd))
}

func (en *Encoder) compare(op ir.Op, a, b *Term) sat.Lit {
	switch op {
	case ir.OpEqual:
		return en.equal(a, b)
	case ir.OpNotEqual:
		return en.equal(a, b).Not()
	case ir.OpLess:
		return en.less(a, b)
	case ir.OpLessEqual:
		return en.less(b, a).Not()
	case ir.OpGreater:
		return en.less(b, a)
	default:
		return en.less(a, b).Not()
	}
}

func (en *Encoder) lesserOrGreater(e *ir.Expr) *Term {
	if e.Type.Kind != ir.RecordType {
		return en.caseByCase(e)
	}
	a, b := en.term(e.Args[0]), en.term(e.Args[1])
	if e.Op == ir.OpMin {
		return en.either(en.less(a, b), a, b)
	}
	return en.either(en.less(a, b), b, a)
}

// field reads one item. A message's other ghosts may be undefined meanwhile.
func (en *Encoder) field(e *ir.Expr) *Term {
	owner := e.Args[0]
	item := eval.ItemOf(e)
	if owner.Op == ir.OpLocal && owner.Type.Kind == ir.MessageType {
		return en.locals[owner.Local].item(item)
	}
	return en.term(owner).item(item)
}

// checked evaluates an expression whose value must lie within a declared type.
func (en *Encoder) checked(e *ir.Expr, declared *ir.Type) *Term {
	t := en.term(e)
	en.failIf(en.contains(en.machine.Type(declared), t).Not())
	return t
}

// application is a def with its arguments, each of which is one word in every state.
type application struct {
	def  *ir.Def
	self int
	args string
}

type result struct {
	term   *Term
	faults sat.Lit
}

func (en *Encoder) call(e *ir.Expr) *Term {
	key := application{def: e.Def, self: en.self}
	fixed := true
	args := make([]*Term, len(e.Args))
	for i, param := range e.Def.Params {
		args[i] = en.checked(e.Args[i], param.Type)
		fixed = fixed && len(args[i].words) == 1 && args[i].words[0].when == sat.True && args[i].none == sat.False
		if fixed {
			key.args += strconv.FormatInt(args[i].words[0].n, 10) + ","
		}
	}
	known, ok := en.state.calls[key]
	if !ok || !fixed {
		for i, param := range e.Def.Params {
			en.locals[param] = args[i]
		}
		known.faults = en.faultsOf(func() { known.term = en.term(e.Def.Body) })
	}
	if fixed {
		if en.state.calls == nil {
			en.state.calls = map[application]result{}
		}
		en.state.calls[key] = known
	}
	en.failIf(known.faults)
	return known.term
}

// operation is an operator as the plain evaluator computes it, from operands that are given to it.
type operation struct {
	operands []*ir.Local
	compute  func() (value.Value, *eval.Fault)
}

func (en *Encoder) operation(e *ir.Expr) *operation {
	if en.operations[e] == nil {
		operands := mapped(operandsOf(e), func(arg *ir.Expr) *ir.Local { return &ir.Local{Type: arg.Type} })
		alone := *e
		alone.Args = mapped(operands, func(l *ir.Local) *ir.Expr { return &ir.Expr{Op: ir.OpLocal, Type: l.Type, Local: l} })
		if measuresRange(e) {
			measured := *e.Args[0]
			measured.Args = alone.Args
			alone.Args = []*ir.Expr{&measured}
		}
		en.operations[e] = &operation{operands, en.plain.Value(&alone)}
	}
	return en.operations[e]
}

// measuresRange reports whether e is the size, the least or the greatest of a range, which needs only its ends.
func measuresRange(e *ir.Expr) bool {
	return (e.Op == ir.OpSize || e.Op == ir.OpMinOf || e.Op == ir.OpMaxOf) && e.Args[0].Op == ir.OpRange
}

// operandsOf lists the words that an operation is computed from.
func operandsOf(e *ir.Expr) []*ir.Expr {
	if measuresRange(e) {
		return e.Args[0].Args
	}
	return e.Args
}

// caseByCase has the plain evaluator apply an operator to each combination of its operands' words.
func (en *Encoder) caseByCase(e *ir.Expr) *Term {
	op := en.operation(e)
	t := en.typeOf(e)
	var results []branch
	for words := range value.Product(mapped(operandsOf(e), func(arg *ir.Expr) []word { return en.term(arg).words })) {
		en.spend()
		when := en.And(mapped(words, func(w word) sat.Lit { return w.when })...)
		for i, w := range words {
			en.plain.Bind(op.operands[i], value.Word(w.n))
		}
		switch v, fault := op.compute(); {
		case fault == nil:
			results = append(results, branch{when, en.constant(v, t)})
		case fault.Limit:
			stopOn(fault)
		default:
			en.failIf(when)
		}
	}
	return en.merge(results)
}
