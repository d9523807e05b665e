package translate

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/theory"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
)

// value evaluates an expression. The result is never undefined, since reading an undefined ghost faults.
func (t *translator) value(e *ir.Expr) *value {
	outer := t.at
	t.at = e.Span
	v := t.evaluate(e)
	if v.pieces() > mostPieces {
		t.giveUp(tooLarge)
	}
	t.at = outer
	t.failIf(v.undefined)
	return v.withUndefined(t.False)
}

func (t *translator) cond(e *ir.Expr) term { return t.value(e).word }

// test returns when a condition is true without a fault, and when it faults. A missing one is true.
func (t *translator) test(e *ir.Expr) (holds, faults term) {
	if e == nil {
		return t.True, t.False
	}
	faults = t.faultsOf(func() { holds = t.cond(e) })
	return t.And(t.Not(faults), holds), faults
}

// evaluate takes the operators that do not simply evaluate all their operands first.
func (t *translator) evaluate(e *ir.Expr) *value {
	switch e.Op {
	case ir.OpLocal:
		local := t.locals[e.Local]
		if local.kind == ir.MessageType {
			t.failIf(t.Or(mapped(local.fields, func(field *value) term { return field.undefined })...))
		}
		return local
	case ir.OpLet:
		t.locals[e.Local] = t.value(e.Args[0])
		return t.value(e.Args[1])
	case ir.OpCall:
		return t.call(e)
	case ir.OpAnd, ir.OpOr, ir.OpImplies:
		return t.boolean(t.connective(e))
	case ir.OpIf:
		test := t.cond(e.Args[0])
		var then, otherwise *value
		t.under(test, func() { then = t.value(e.Args[1]) })
		t.under(t.Not(test), func() { otherwise = t.value(e.Args[2]) })
		return t.either(test, then, otherwise)
	case ir.OpField, ir.OpFrom, ir.OpTo:
		if owner := e.Args[0]; owner.Op == ir.OpLocal && owner.Type.Kind == ir.MessageType {
			return t.locals[owner.Local].fields[eval.ItemOf(e)] // its other ghosts may be undefined meanwhile
		}
		return t.value(e.Args[0]).fields[eval.ItemOf(e)]
	case ir.OpRecord:
		record := t.newValue(value{kind: ir.RecordType})
		for i, field := range e.Type.Record.Fields {
			record.fields = append(record.fields, t.checked(e.Args[i], field.Type))
		}
		return record
	case ir.OpForall, ir.OpExists, ir.OpCount, ir.OpSum, ir.OpSetOf, ir.OpSeqOf, ir.OpGraphOf:
		return t.binder(e)
	case ir.OpMapOf:
		return t.mapOf(e)
	default:
		if len(e.Args) == 0 {
			return t.leaf(e)
		}
		return t.apply(e, mapped(e.Args, t.value))
	}
}

func (t *translator) call(e *ir.Expr) *value {
	args := make([]*value, len(e.Args))
	for i, param := range e.Def.Params {
		args[i] = t.checked(e.Args[i], param.Type)
	}
	t.bindAll(e.Def.Params, args)
	return t.value(e.Def.Body)
}

func (t *translator) bindAll(locals []*ir.Local, values []*value) {
	for i, local := range locals {
		t.locals[local] = values[i]
	}
}

func (t *translator) connective(e *ir.Expr) term {
	left := t.cond(e.Args[0])
	goesOn := left
	if e.Op == ir.OpOr {
		goesOn = t.Not(left)
	}
	var right term
	t.under(goesOn, func() { right = t.cond(e.Args[1]) })
	if e.Op == ir.OpAnd {
		return t.And(left, right)
	}
	return t.Implies(goesOn, right)
}

func (t *translator) leaf(e *ir.Expr) *value {
	switch e.Op {
	case ir.OpLiteral:
		return t.literal(e.Type, e.Int)
	case ir.OpNone, ir.OpSet, ir.OpSeq:
		return t.blank(e.Type)
	case ir.OpConst:
		return t.namedConstant(e.Const)
	case ir.OpGlobal:
		return t.read(t.state, e.Var, nil)
	case ir.OpNodeCount:
		return t.integer(t.N)
	case ir.OpAll:
		return t.distinctSet(t.universe(unchecked(e.Type.Elem)))
	case ir.OpRole:
		return t.nodesWhere(func(v term) term { return t.plays(v, e.Role) })
	case ir.OpRoleNode:
		return t.node(t.roleNodes[e.Role])
	case ir.OpDown:
		return t.nodesWhere(t.state.down)
	case ir.OpSelf:
		return t.node(t.self)
	case ir.OpRoot:
		return t.node(t.root)
	case ir.OpTopology:
		return t.newValue(value{kind: ir.GraphType, topologies: 1})
	case ir.OpQuiet:
		return t.boolean(t.quiet())
	case ir.OpBag:
		return t.newValue(value{kind: ir.BagType, members: t.bag(t.state, e.Message)})
	default:
		t.giveUp(e.Op.String())
		return nil
	}
}

// apply takes the operators whose operands have been evaluated.
func (t *translator) apply(e *ir.Expr, args []*value) *value {
	a, b := args[0], args[len(args)-1]
	switch e.Op {
	case ir.OpVar:
		t.failIf(t.Not(t.plays(a.word, e.Var.Role)))
		return t.read(t.state, e.Var, a.word)
	case ir.OpConvert:
		return t.convert(a, e.Type)
	case ir.OpNeighbors:
		return t.nodesWhere(func(v term) term { return t.adjacent(a.word, v) })
	case ir.OpToward:
		return t.node(t.Tree().Toward(a.word, b.word))
	case ir.OpSucc:
		return t.node(t.Apply(t.succ, a.word))
	case ir.OpID:
		return t.integer(t.ID(a.word))
	case ir.OpNode:
		t.failIf(t.Not(t.Within(t.Number(0), t.wordOf(a), t.Sub(t.N, t.Number(1)))))
		return t.node(t.NodeAt(t.wordOf(a)))
	case ir.OpNot:
		return t.boolean(t.Not(a.word))
	case ir.OpOneOf:
		truths := mapped(args, func(p *value) theory.Family { return theory.Family{Guard: p.word} })
		return t.boolean(t.And(t.AtLeast(1, truths...), t.Not(t.AtLeast(2, truths...))))
	case ir.OpEqual, ir.OpNotEqual:
		return t.boolean(t.Eq(t.equal(a, b), t.Truth(e.Op == ir.OpEqual)))
	case ir.OpLessEqual, ir.OpGreater:
		return t.boolean(t.Eq(t.atMost(a, b), t.Truth(e.Op == ir.OpLessEqual)))
	case ir.OpGreaterEqual, ir.OpLess:
		return t.boolean(t.Eq(t.atMost(b, a), t.Truth(e.Op == ir.OpGreaterEqual)))
	case ir.OpMin:
		return t.either(t.atMost(a, b), a, b)
	case ir.OpMax:
		return t.either(t.atMost(a, b), b, a)
	case ir.OpNegate:
		return t.result(t.negated(t.wordOf(a)))
	case ir.OpAdd, ir.OpSubtract, ir.OpMultiply, ir.OpDivide, ir.OpModulo:
		return t.arithmetic(e.Op, a, b)
	case ir.OpJoin:
		return t.newValue(value{kind: ir.GraphType, edges: slices.Concat(a.edges, b.edges), topologies: a.topologies + b.topologies})
	case ir.OpAcyclic, ir.OpReaches, ir.OpReaching, ir.OpSink, ir.OpInTree, ir.OpSpanningTree, ir.OpBetween:
		return t.graphFunction(e.Op, args)
	default:
		return t.collection(e, args)
	}
}

func (t *translator) collection(e *ir.Expr, args []*value) *value {
	a, b := args[0], args[len(args)-1]
	always := func(element *value) member { return t.single(t.True, element) }
	switch e.Op {
	case ir.OpSet:
		return t.set(mapped(args, always))
	case ir.OpRange:
		return t.integers(t.wordOf(a), t.wordOf(b))
	case ir.OpUnion:
		return t.set(slices.Concat(a.members, b.members))
	case ir.OpDifference, ir.OpIntersection:
		return t.sifted(a, b, e.Op == ir.OpIntersection)
	case ir.OpSubset:
		return t.boolean(t.subset(a, b))
	case ir.OpIn:
		return t.boolean(t.contains(b, a))
	case ir.OpSize:
		return t.sizeOf(a, e.Args[0].Type)
	case ir.OpMinOf, ir.OpMaxOf:
		return t.extreme(a, e.Type, e.Op == ir.OpMaxOf)
	case ir.OpSeq:
		return t.sequence(e.Type.Elem, mapped(args, always))
	case ir.OpConcat:
		return t.concat(a, b)
	case ir.OpHead:
		return t.index(a, t.number(0))
	case ir.OpLast:
		return t.index(a, t.integer(t.Sub(a.size, t.Number(1))))
	case ir.OpTail:
		return t.tail(a)
	case ir.OpSlice:
		return t.slice(a, t.wordOf(args[1]), t.wordOf(args[2]))
	case ir.OpIndex:
		return t.index(a, b)
	default:
		t.giveUp(e.Op.String())
		return nil
	}
}

// each evaluates something with a local bound to each element. A fault at any element is a fault of the whole.
func (t *translator) each(local *ir.Local, members []member, evaluate func(member)) {
	for _, m := range members {
		m = t.renamed(m)
		t.locals[local] = m.element
		faults := t.faultsOf(func() { evaluate(m) })
		t.failIf(t.Exists(m.Vars, t.And(m.Guard, t.Assuming(m.Guard, faults))))
	}
}

// comprehension returns, for each element that passes a binder's filter, what result makes of it.
func (t *translator) comprehension(e *ir.Expr, members []member, result func() *value) []member {
	var results []member
	t.each(e.Local, members, func(m member) {
		passes := t.cond(e.Args[1])
		t.under(passes, func() { m.element = result() })
		m.Guard = t.And(m.Guard, passes)
		results = append(results, m)
	})
	return results
}

func (t *translator) binder(e *ir.Expr) *value {
	domain := t.value(e.Args[0])
	eachOnce := func() []member { return t.elements(domain, e.Args[0].Type) }
	itself := func() *value { return t.locals[e.Local] }
	element := func() *value { return t.value(e.Args[2]) }
	switch e.Op {
	case ir.OpForall:
		all := t.True
		t.each(e.Local, domain.members, func(m member) { all = t.And(all, t.Forall(m.Vars, t.Implies(m.Guard, t.cond(e.Args[1])))) })
		return t.boolean(all)
	case ir.OpExists:
		return t.boolean(t.inhabited(t.comprehension(e, domain.members, itself)))
	case ir.OpCount:
		return t.howMany(t.comprehension(e, eachOnce(), itself))
	case ir.OpSum:
		var summands []member
		t.each(e.Local, eachOnce(), func(m member) { summands = append(summands, member{m.Family, t.value(e.Args[1])}) })
		return t.sum(summands)
	case ir.OpSetOf:
		set := t.set(t.comprehension(e, domain.members, element))
		set.distinct = domain.distinct && e.Args[2].Op == ir.OpLocal && e.Args[2].Local == e.Local
		return set
	case ir.OpSeqOf:
		ordered, known := inOrder(t.withElements(domain, eachOnce()))
		if !known {
			t.giveUp("a sequence made from nodes or from a long collection")
		}
		return t.sequence(e.Type.Elem, t.comprehension(e, ordered, element))
	default:
		ends := func() *value { return t.newValue(value{fields: []*value{element(), t.value(e.Args[3])}}) }
		edges := mapped(t.comprehension(e, eachOnce(), ends), func(m member) theory.Edges {
			return theory.Edges{Family: m.Family, From: m.element.fields[0].word, To: m.element.fields[1].word}
		})
		return t.newValue(value{kind: ir.GraphType, edges: edges})
	}
}

func (t *translator) withElements(collection *value, members []member) *value {
	return t.newValue(value{kind: collection.kind, members: members})
}
