package eval

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// value compiles an expression of any type but a graph.
func (ev *Evaluator) value(e *ir.Expr) func() value.Value {
	if isWord(e.Type) {
		word := ev.word(e)
		optional := e.Type.Kind == ir.OptionalType
		return func() value.Value {
			n := word()
			if optional && n == value.NoneWord {
				return value.None
			}
			return value.Word(n)
		}
	}
	if v := ev.trackedIn(e); v != nil {
		return ev.trackedPart(e, v)
	}
	switch e.Op {
	case ir.OpNone:
		return func() value.Value { return value.None }
	case ir.OpLocal:
		return ev.local(e)
	case ir.OpConst:
		constant := ev.constant(e.Const)
		return func() value.Value { return constant }
	case ir.OpGlobal:
		return ev.global(e)
	case ir.OpLet:
		return let(ev, e, ev.value)
	case ir.OpMin, ir.OpMax:
		return ev.recordExtreme(e)
	case ir.OpMinOf, ir.OpMaxOf:
		return ev.extreme(e)
	case ir.OpSubsets:
		return ev.subsets(e)
	case ir.OpSlice:
		return ev.slice(e)
	case ir.OpSeqOf:
		return ev.seqOf(e)
	case ir.OpCall:
		return call(ev, e, ev.def(e.Def).value)
	case ir.OpConvert:
		return ev.convert(e)
	case ir.OpIf:
		return branch(ev, e, ev.value)
	case ir.OpAfter:
		return after(ev, ev.value(e.Args[0]))
	case ir.OpAll:
		all := value.Set(ev.Type(e.Type.Elem).Values())
		return func() value.Value { return all }
	case ir.OpBag:
		return ev.bag(e)
	case ir.OpRecord, ir.OpSet, ir.OpSeq:
		return ev.literal(e)
	case ir.OpRange:
		return ev.integers(e)
	case ir.OpUnion, ir.OpDifference, ir.OpIntersection, ir.OpConcat:
		return ev.combination(e)
	case ir.OpTail:
		sequence := ev.nonEmpty(e, "tail")
		return func() value.Value { return value.Compound(0, sequence()[1:]) }
	case ir.OpSetOf:
		return ev.setOf(e)
	case ir.OpMapOf:
		return ev.mapOf(e)
	default:
		return ev.part(e)
	}
}

func (ev *Evaluator) local(e *ir.Expr) func() value.Value {
	s := ev.slot(e.Local)
	undefined := ev.undefinedGhost(e)
	wholeMessage := e.Type.Kind == ir.MessageType
	return func() value.Value {
		if s.undefined || wholeMessage && slices.ContainsFunc(s.value.Items(), value.Value.IsUndefined) {
			undefined()
			return value.Value{}
		}
		return s.value
	}
}

func (ev *Evaluator) undefinedGhost(e *ir.Expr) func() {
	return ev.failure(e.Span, "the ghost %s is undefined, because computing it faulted", e.Span.Text())
}

func (ev *Evaluator) unexpectedNone(e *ir.Expr) func() {
	if e.Args[0].Type.Kind == ir.OptionalType && e.Type.Kind != ir.OptionalType {
		return ev.failure(e.Span, "%s is none", e.Args[0].Span.Text())
	}
	return ev.failure(e.Span, "%s holds a none where there must be a value", e.Args[0].Span.Text())
}

// part compiles the reading of a variable, a field or an element.
func (ev *Evaluator) part(e *ir.Expr) func() value.Value {
	var read func() value.Value
	switch owner := e.Args[0]; {
	case e.Op == ir.OpIndex:
		container := ev.value(owner)
		key := ev.word(e.Args[1])
		return func() value.Value {
			c := container()
			return c.At(ev.position(c, key(), e.Args[1]))
		}
	case e.Op == ir.OpHead:
		sequence := ev.nonEmpty(e, "head")
		return func() value.Value { return sequence()[0] }
	case e.Op == ir.OpLast:
		sequence := ev.nonEmpty(e, "last element")
		return func() value.Value {
			items := sequence()
			return items[len(items)-1]
		}
	case e.Op == ir.OpVar:
		read = ev.variable(e)
	case owner.Op == ir.OpLocal && owner.Type.Kind == ir.MessageType:
		s := ev.slot(owner.Local)
		item := ItemOf(e)
		read = func() value.Value { return s.value.At(item) }
	default:
		whole := ev.value(owner)
		item := ItemOf(e)
		read = func() value.Value { return whole().At(item) }
	}
	if e.Op == ir.OpVar && e.Var.Ghost || isGhostField(e) {
		return ev.defined(e, read)
	}
	return read
}

func (ev *Evaluator) global(e *ir.Expr) func() value.Value {
	index := e.Var.Index
	read := func() value.Value { return ev.globals[index] }
	if e.Var.Ghost {
		return ev.defined(e, read)
	}
	return read
}

// defined makes the reading of an undefined ghost a fault.
func (ev *Evaluator) defined(e *ir.Expr, read func() value.Value) func() value.Value {
	undefined := ev.undefinedGhost(e)
	return func() value.Value {
		v := read()
		if v.IsUndefined() {
			undefined()
			return value.Value{}
		}
		return v
	}
}

// position returns the item of a map or sequence that a key selects, or NoPosition with a fault.
func (ev *Evaluator) position(container value.Value, key int64, index *ir.Expr) int {
	size := len(container.Items())
	if key >= container.N && uint64(key)-uint64(container.N) < uint64(size) {
		return int(key - container.N)
	}
	switch {
	case index.Type.Kind == ir.NodeType:
		ev.fail(index.Span, "%s is not a key of this map", ev.Graph.Names[key])
	case size == 0:
		ev.fail(index.Span, "there is no element at %d, or anywhere", key)
	default:
		ev.fail(index.Span, "the index %d is outside %d..%d", key, container.N, container.N+int64(size-1))
	}
	return NoPosition
}

// ItemOf returns the item of a record or message that a field access reads.
func ItemOf(e *ir.Expr) int {
	switch {
	case e.Op == ir.OpFrom:
		return 0
	case e.Op == ir.OpTo:
		return 1
	case e.Args[0].Type.Kind == ir.MessageType:
		return int(e.Int) + value.MessageHeader
	}
	return int(e.Int)
}

func isGhostField(e *ir.Expr) bool {
	return e.Op == ir.OpField && e.Args[0].Type.Kind == ir.MessageType && e.Args[0].Type.Message.Fields[e.Int].Ghost
}

func (ev *Evaluator) nonEmpty(e *ir.Expr, operation string) func() []value.Value {
	sequence := ev.value(e.Args[0])
	empty := ev.failure(e.Span, "%s is empty, so it has no %s", e.Args[0].Span.Text(), operation)
	return func() []value.Value {
		items := sequence().Items()
		if len(items) == 0 {
			empty()
			return make([]value.Value, 1)
		}
		return items
	}
}

func (ev *Evaluator) convert(e *ir.Expr) func() value.Value {
	inner := ev.value(e.Args[0])
	from := ev.Type(e.Args[0].Type)
	to := ev.Type(e.Type)
	none := ev.unexpectedNone(e)
	var convert func(v value.Value, from, to *value.Type) value.Value
	convert = func(v value.Value, from, to *value.Type) value.Value {
		switch {
		case v.IsNone() && to.Kind != ir.OptionalType:
			none()
			return value.Value{}
		case v.IsNone() || from.Static.Same(to.Static):
			return v
		case from.Kind == ir.OptionalType:
			return convert(v, from.Elem, to)
		case to.Kind == ir.OptionalType:
			return convert(v, from, to.Elem)
		}
		items := compileAll(from.Elements(v), func(item value.Value) value.Value { return convert(item, from.Elem, to.Elem) })
		if to.Kind == ir.SetType {
			return to.SetOf(items)
		}
		return value.Compound(v.N, items)
	}
	return func() value.Value { return convert(inner(), from, to) }
}

// checked compiles an expression whose value must lie within a declared type. The target names where it goes.
func (ev *Evaluator) checked(e *ir.Expr, declared *ir.Type, target string) func() value.Value {
	inner := ev.value(e)
	t := ev.Type(declared)
	if !hasRanges(declared) {
		return inner
	}
	return func() value.Value {
		v := inner()
		if ev.fault == nil && !t.Contains(v) {
			ev.fail(e.Span, "%s is outside the type of %s, %s", t.Format(v, ev.Graph.Names), target, t)
		}
		return v
	}
}

func hasRanges(t *ir.Type) bool {
	return t != nil && (t.Lo != nil || t.Max != nil || t.Role != nil || hasRanges(t.Elem) || hasRanges(t.Key))
}
