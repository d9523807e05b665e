package eval

import (
	"math/bits"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// word compiles an expression whose type passes isWord.
func (ev *Evaluator) word(e *ir.Expr) func() int64 {
	if place := ev.place(e); place != nil {
		return func() int64 { return *place }
	}
	if v := ev.trackedIn(e); v != nil {
		part := ev.trackedPart(e, v)
		return func() int64 { return part().N }
	}
	switch e.Op {
	case ir.OpLocal:
		s := ev.slot(e.Local)
		undefined := ev.undefinedGhost(e)
		return func() int64 {
			if s.undefined {
				undefined()
				return 0
			}
			return s.word
		}
	case ir.OpVar, ir.OpField, ir.OpFrom, ir.OpTo, ir.OpIndex, ir.OpHead, ir.OpLast:
		return ev.wordPart(e)
	case ir.OpGlobal:
		return ev.globalWord(e)
	case ir.OpDown:
		return func() int64 { return int64(ev.down) }
	case ir.OpLet:
		return let(ev, e, ev.word)
	case ir.OpCall:
		return call(ev, e, ev.def(e.Def).word)
	case ir.OpConvert:
		return ev.convertWord(e)
	case ir.OpIf:
		return branch(ev, e, ev.word)
	case ir.OpAfter:
		return after(ev, ev.word(e.Args[0]))
	case ir.OpNeighbors, ir.OpToward, ir.OpSucc, ir.OpID, ir.OpNode:
		return ev.topologyWord(e)
	case ir.OpNegate, ir.OpAdd, ir.OpSubtract, ir.OpMultiply, ir.OpDivide, ir.OpModulo, ir.OpMin, ir.OpMax:
		return ev.arithmetic(e)
	case ir.OpMinOf, ir.OpMaxOf:
		extreme := ev.extreme(e)
		return func() int64 { return extreme().N }
	case ir.OpSize:
		return ev.size(e.Args[0])
	case ir.OpCount:
		return ev.tally(e, true)
	case ir.OpSum:
		return ev.sum(e)
	case ir.OpSink, ir.OpReaching, ir.OpBetween:
		return ev.graphWord(e)
	case ir.OpSet, ir.OpUnion, ir.OpDifference, ir.OpIntersection, ir.OpSetOf:
		return ev.nodeSet(e)
	default:
		test := ev.cond(e)
		return func() int64 { return bit(test()) }
	}
}

// place returns where the word of a constant, a local, self or root is kept, so that it can be read without a call.
func (ev *Evaluator) place(e *ir.Expr) *int64 {
	switch e.Op {
	case ir.OpLiteral:
		return &e.Int
	case ir.OpNone:
		return new(int64(value.NoneWord))
	case ir.OpNodeCount:
		return new(int64(ev.Size))
	case ir.OpAll:
		return new(int64(ev.AllNodes()))
	case ir.OpConst:
		return new(ev.constant(e.Const).N)
	case ir.OpRole:
		return new(int64(ev.NodesOf(e.Role)))
	case ir.OpRoleNode:
		return new(int64(ev.NodesOf(e.Role).Lowest()))
	case ir.OpSelf:
		return &ev.self
	case ir.OpRoot:
		return &ev.root
	case ir.OpLocal:
		if s := ev.slot(e.Local); !s.ghost {
			return &s.word
		}
	case ir.OpConvert:
		if widens(e) {
			return ev.place(e.Args[0])
		}
	default:
	}
	return nil
}

// widens reports whether a conversion only makes a scalar optional, which leaves its word as it is.
func widens(e *ir.Expr) bool { return e.Args[0].Type.Kind <= ir.NodeType }

func (ev *Evaluator) wordPart(e *ir.Expr) func() int64 {
	owner := e.Args[0]
	switch {
	case e.Op == ir.OpVar && !e.Var.Ghost:
		index := e.Var.Index
		node := ev.place(owner)
		if node != nil && e.Var.Role == nil {
			return func() int64 { return ev.varsOf(*node)[index].N }
		}
		if e.Var.Role == nil {
			computed := ev.word(owner)
			return func() int64 { return ev.varsOf(computed())[index].N }
		}
	case e.Op == ir.OpIndex:
		container := ev.value(owner)
		key := ev.word(e.Args[1])
		return func() int64 {
			c := container()
			at := key()
			if items := c.Items(); at >= c.N && uint64(at)-uint64(c.N) < uint64(len(items)) {
				return items[at-c.N].N
			}
			return c.At(ev.position(c, at, e.Args[1])).N
		}
	case owner.Op == ir.OpLocal && owner.Type.Kind == ir.MessageType && !isGhostField(e):
		s := ev.slot(owner.Local)
		item := ItemOf(e)
		return func() int64 { return s.value.At(item).N }
	}
	part := ev.part(e)
	return func() int64 { return part().N }
}

func (ev *Evaluator) globalWord(e *ir.Expr) func() int64 {
	if e.Var.Ghost {
		read := ev.global(e)
		return func() int64 { return read().N }
	}
	index := e.Var.Index
	return func() int64 { return ev.globals[index].N }
}

func (ev *Evaluator) convertWord(e *ir.Expr) func() int64 {
	source := e.Args[0]
	if !isWord(source.Type) {
		converted := ev.convert(e)
		return func() int64 { return converted().N }
	}
	inner := ev.word(source)
	if source.Type.Kind != ir.OptionalType || e.Type.Kind == ir.OptionalType {
		return inner
	}
	none := ev.unexpectedNone(e)
	return func() int64 {
		word := inner()
		if word == value.NoneWord {
			none()
			return 0
		}
		return word
	}
}

func (ev *Evaluator) topologyWord(e *ir.Expr) func() int64 {
	a := ev.word(e.Args[0])
	size := int64(ev.Size)
	switch e.Op {
	case ir.OpNeighbors:
		neighbors := ev.Graph.Neighbors
		return func() int64 { return int64(neighbors[a()]) }
	case ir.OpToward:
		b := ev.word(e.Args[1])
		return func() int64 {
			from := a()
			return int64(ev.toward[b()][from])
		}
	case ir.OpSucc:
		return func() int64 { return (a() + 1) % size }
	case ir.OpNode:
		return func() int64 {
			number := a()
			if number < 0 || number >= size {
				ev.fail(e.Span, "there is no node %d", number)
				return 0
			}
			return number
		}
	default:
		return a
	}
}

func (ev *Evaluator) nodeSet(e *ir.Expr) func() int64 {
	if e.Op == ir.OpSetOf {
		return ev.nodeSetOf(e)
	}
	operands := compileAll(e.Args, ev.word)
	switch e.Op {
	case ir.OpUnion:
		return func() int64 { return operands[0]() | operands[1]() }
	case ir.OpDifference:
		return func() int64 { return operands[0]() &^ operands[1]() }
	case ir.OpIntersection:
		return func() int64 { return operands[0]() & operands[1]() }
	default:
		return func() (set int64) {
			for _, node := range operands {
				set |= 1 << (node() & 63)
			}
			return set
		}
	}
}

func (ev *Evaluator) size(collection *ir.Expr) func() int64 {
	switch {
	case collection.Type.IsNodeSet():
		set := ev.word(collection)
		return func() int64 { return int64(bits.OnesCount64(uint64(set()))) }
	case collection.Op == ir.OpRange:
		return ev.rangeSize(collection)
	case collection.Op == ir.OpBag:
		kind := int64(collection.Message.Index)
		return func() (size int64) {
			for _, message := range ev.allMessages() {
				size += bit(message.N == kind)
			}
			return size
		}
	}
	items := ev.value(collection)
	return func() int64 { return int64(len(items().Items())) }
}
