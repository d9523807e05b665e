package eval

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// cond compiles a boolean expression.
func (ev *Evaluator) cond(e *ir.Expr) func() bool {
	switch e.Op {
	case ir.OpNot:
		a := ev.cond(e.Args[0])
		return func() bool { return !a() }
	case ir.OpAnd:
		a, b := ev.cond(e.Args[0]), ev.cond(e.Args[1])
		return func() bool { return a() && b() }
	case ir.OpOr:
		a, b := ev.cond(e.Args[0]), ev.cond(e.Args[1])
		return func() bool { return a() || b() }
	case ir.OpImplies:
		a := ev.cond(e.Args[0])
		b := ev.cond(e.Args[1])
		seen := ev.premise(e)
		return func() bool {
			if !a() {
				return true
			}
			seen.word = 1
			return b()
		}
	case ir.OpOneOf:
		return ev.oneOf(e)
	case ir.OpEqual, ir.OpNotEqual:
		return ev.equality(e.Args[0], e.Args[1], e.Op == ir.OpEqual)
	case ir.OpLess, ir.OpLessEqual, ir.OpGreater, ir.OpGreaterEqual:
		return ev.ordering(e)
	case ir.OpIn:
		return ev.membership(e)
	case ir.OpSubset:
		return ev.subset(e)
	case ir.OpForall:
		misses := ev.tally(e, false)
		return func() bool { return misses() == 0 }
	case ir.OpExists:
		hits := ev.tally(e, true)
		return func() bool { return hits() != 0 }
	case ir.OpAcyclic, ir.OpReaches, ir.OpInTree, ir.OpSpanningTree:
		return ev.graphTest(e)
	case ir.OpLet:
		return let(ev, e, ev.cond)
	case ir.OpQuiet:
		return ev.quiet()
	case ir.OpAfter:
		return after(ev, ev.cond(e.Args[0]))
	default:
		word := ev.word(e)
		return func() bool { return word() != 0 }
	}
}

func (ev *Evaluator) oneOf(e *ir.Expr) func() bool {
	options := compileAll(e.Args, ev.cond)
	return func() bool {
		var hits int64
		for _, option := range options {
			hits += bit(option())
		}
		return hits == 1
	}
}

func (ev *Evaluator) equality(left, right *ir.Expr, want bool) func() bool {
	if !isWord(left.Type) {
		a, b := ev.value(left), ev.value(right)
		return func() bool { return value.Equal(a(), b()) == want }
	}
	a := ev.word(left)
	if place := ev.place(right); place != nil {
		return func() bool { return (a() == *place) == want }
	}
	b := ev.word(right)
	return func() bool { return (a() == b()) == want }
}

func (ev *Evaluator) ordering(e *ir.Expr) func() bool {
	a, b := ev.ranks(e.Args[0], e.Args[1])
	switch e.Op {
	case ir.OpLess:
		return func() bool { return a() < b() }
	case ir.OpLessEqual:
		return func() bool { return a() <= b() }
	case ir.OpGreater:
		return func() bool { return a() > b() }
	default:
		return func() bool { return a() >= b() }
	}
}

// ranks compiles two words that are in the order of the two expressions.
func (ev *Evaluator) ranks(left, right *ir.Expr) (a, b func() int64) {
	if isWord(left.Type) {
		return ev.word(left), ev.word(right)
	}
	first, second := ev.value(left), ev.value(right)
	return func() int64 { return int64(value.Compare(first(), second())) }, func() int64 { return 0 }
}

func (ev *Evaluator) membership(e *ir.Expr) func() bool {
	element := e.Args[0]
	collection := e.Args[1]
	if collection.Type.IsNodeSet() {
		node := ev.word(element)
		set := ev.word(collection)
		return func() bool {
			v := node()
			return set()>>(v&63)&1 != 0
		}
	}
	if collection.Op == ir.OpRange {
		number := ev.word(element)
		lo := ev.word(collection.Args[0])
		hi := ev.word(collection.Args[1])
		return func() bool {
			n := number()
			least := lo()
			most := hi()
			return least <= n && n <= most
		}
	}
	sought := ev.value(element)
	among := ev.value(collection)
	return func() bool {
		v := sought()
		items := among().Items()
		return ev.spend(len(items), &e.Span) &&
			slices.ContainsFunc(items, func(item value.Value) bool { return value.Equal(item, v) })
	}
}

func (ev *Evaluator) subset(e *ir.Expr) func() bool {
	if e.Args[0].Type.IsNodeSet() {
		a, b := ev.word(e.Args[0]), ev.word(e.Args[1])
		return func() bool { return a()&^b() == 0 }
	}
	if e.Args[1].Op == ir.OpRange {
		return ev.withinRange(e.Args[0], e.Args[1])
	}
	a, b := ev.value(e.Args[0]), ev.value(e.Args[1])
	return func() bool { return len(sift(a(), b(), false)) == 0 }
}

func (ev *Evaluator) quiet() func() bool {
	return cached(ev, 1, new(int64), new(int64), func() bool {
		quiet, fault := ev.Quiet(&value.State{Nodes: ev.nodes, Globals: ev.globals, Messages: ev.allMessages(), Down: ev.down})
		if ev.fault == nil {
			ev.fault = fault
		}
		return quiet
	})
}

func after[T any](ev *Evaluator, inner func() T) func() T {
	return func() T {
		ev.frame, ev.other = ev.other, ev.frame
		result := inner()
		ev.frame, ev.other = ev.other, ev.frame
		return result
	}
}

// let compiles a name inside an expression.
func let[T any](ev *Evaluator, e *ir.Expr, compile func(*ir.Expr) func() T) func() T {
	s := ev.slot(e.Local)
	var bind func()
	if e.Local.Type.Kind == ir.GraphType {
		s.graph = newGraph(ev.Size)
		graph := ev.graph(e.Args[0])
		bind = func() { s.graph.copy(graph()) }
	} else {
		compute := ev.value(e.Args[0])
		bind = func() { s.set(compute()) }
	}
	body := compile(e.Args[1])
	return func() T {
		bind()
		return body()
	}
}

func branch[T any](ev *Evaluator, e *ir.Expr, compile func(*ir.Expr) func() T) func() T {
	test := ev.cond(e.Args[0])
	then := compile(e.Args[1])
	otherwise := compile(e.Args[2])
	return func() T {
		if test() {
			return then()
		}
		return otherwise()
	}
}

func compileAll[E, T any](sources []E, compile func(E) T) []T {
	compiled := make([]T, len(sources))
	for i, source := range sources {
		compiled[i] = compile(source)
	}
	return compiled
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
