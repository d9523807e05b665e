package eval

import (
	"math/bits"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// A sieve returns the nodes of a set for which a condition on one node is true. It works on the whole set at
// once, so whatever does not depend on the node is evaluated once, and guards narrow the set for what follows.
// Each part is evaluated for just the nodes that would reach it one by one, so the faults are the same.
type sieve func(nodes uint64) uint64

func (ev *Evaluator) sieve(e *ir.Expr, x *ir.Local) sieve {
	if !mentions(e, x) {
		test := ev.cond(e)
		return func(nodes uint64) uint64 {
			if nodes != 0 && test() {
				return nodes
			}
			return 0
		}
	}
	if ev.tracker != nil {
		return ev.nodeByNode(e, x) // the quicker sieves read variables without telling
	}
	var special sieve
	switch e.Op {
	case ir.OpNot, ir.OpAnd, ir.OpOr, ir.OpImplies:
		return ev.logicSieve(e, x)
	case ir.OpVar:
		special = ev.variableSieve(e, x, func() int64 { return 0 }, false)
	case ir.OpEqual, ir.OpNotEqual:
		special = ev.equalitySieve(e, x)
	case ir.OpIn:
		if isLocal(e.Args[0], x) && e.Args[1].Type.IsNodeSet() && !mentions(e.Args[1], x) {
			special = within(ev.word(e.Args[1]))
		}
	case ir.OpReaches:
		if isLocal(e.Args[1], x) && !mentions(e.Args[0], x) && !mentions(e.Args[2], x) {
			special = within(ev.graphWord(&ir.Expr{Op: ir.OpReaching, Span: e.Span, Args: []*ir.Expr{e.Args[0], e.Args[2]}}))
		}
	case ir.OpCall:
		special = ev.callSieve(e, x)
	case ir.OpAfter:
		inner := ev.sieve(e.Args[0], x)
		return func(nodes uint64) uint64 {
			if nodes == 0 {
				return 0
			}
			ev.frame, ev.other = ev.other, ev.frame
			nodes = inner(nodes)
			ev.frame, ev.other = ev.other, ev.frame
			return nodes
		}
	default:
	}
	if special != nil {
		return special
	}
	return ev.nodeByNode(e, x)
}

func (ev *Evaluator) nodeByNode(e *ir.Expr, x *ir.Local) sieve {
	s := ev.slot(x)
	test := ev.cond(e)
	return func(nodes uint64) (passing uint64) {
		if !ev.spend(bits.OnesCount64(nodes), &e.Span) {
			return 0
		}
		for ; nodes != 0; nodes &= nodes - 1 {
			node := bits.TrailingZeros64(nodes)
			s.word = int64(node)
			passing |= uint64(bit(test())) << (node & 63)
		}
		return passing
	}
}

func (ev *Evaluator) logicSieve(e *ir.Expr, x *ir.Local) sieve {
	a := ev.sieve(e.Args[0], x)
	if e.Op == ir.OpNot {
		return func(nodes uint64) uint64 { return nodes &^ a(nodes) }
	}
	b := ev.sieve(e.Args[1], x)
	switch e.Op {
	case ir.OpAnd:
		return func(nodes uint64) uint64 { return b(a(nodes)) }
	case ir.OpOr:
		return func(nodes uint64) uint64 {
			first := a(nodes)
			return first | b(nodes&^first)
		}
	default:
		seen := ev.premise(e)
		return func(nodes uint64) uint64 {
			premise := a(nodes)
			seen.word |= int64(premise)
			return nodes&^premise | b(premise)
		}
	}
}

func within(set func() int64) sieve {
	return func(nodes uint64) uint64 {
		if nodes == 0 {
			return 0
		}
		return nodes & uint64(set())
	}
}

// equalitySieve serves "x == e", "x.v == e" and "x.v == x", either way round.
func (ev *Evaluator) equalitySieve(e *ir.Expr, x *ir.Local) sieve {
	if !isWord(e.Args[0].Type) {
		return nil
	}
	left := unwidened(e.Args[0])
	right := unwidened(e.Args[1])
	want := e.Op == ir.OpEqual
	if !mentions(left, x) || isLocal(left, x) && mentions(right, x) {
		left, right = right, left
	}
	switch {
	case isLocal(right, x) && isVariableOf(left, x):
		index := left.Var.Index
		return func(nodes uint64) (passing uint64) {
			ev.topics |= nodes
			for rest := nodes; rest != 0; rest &= rest - 1 {
				node := bits.TrailingZeros64(rest)
				passing |= uint64(bit((ev.nodes[node][index].N == int64(node)) == want)) << (node & 63)
			}
			return passing
		}
	case mentions(right, x):
		return nil
	case isLocal(left, x):
		other := ev.word(right)
		return within(func() int64 {
			var single int64
			if node := other(); node >= 0 {
				single = 1 << (node & 63)
			}
			return single ^ int64(allUnless(want))
		})
	case isVariableOf(left, x):
		return ev.variableSieve(left, x, ev.word(right), want)
	}
	return nil
}

// variableSieve compares a variable of each node with one word.
func (ev *Evaluator) variableSieve(variable *ir.Expr, x *ir.Local, other func() int64, want bool) sieve {
	if !isVariableOf(variable, x) {
		return nil
	}
	holdsNode := isNodeWord(variable.Type)
	index := variable.Var.Index
	flip := allUnless(want)
	return func(nodes uint64) uint64 {
		if nodes == 0 {
			return 0
		}
		word := other()
		if holdsNode && word >= 0 && nodes&(nodes-1) != 0 {
			ev.topics |= 1 << (word & 63)
		} else {
			ev.topics |= nodes
		}
		var equal uint64
		for rest := nodes; rest != 0; rest &= rest - 1 {
			node := bits.TrailingZeros64(rest)
			equal |= uint64(bit(ev.nodes[node][index].N == word)) << (node & 63)
		}
		return nodes & (equal ^ flip)
	}
}

// callSieve looks inside a def that is given x as one argument and nothing else that depends on x.
func (ev *Evaluator) callSieve(e *ir.Expr, x *ir.Local) sieve {
	at := slices.IndexFunc(e.Args, func(arg *ir.Expr) bool { return mentions(arg, x) })
	if !isLocal(e.Args[at], x) || slices.ContainsFunc(e.Args[at+1:], func(arg *ir.Expr) bool { return mentions(arg, x) }) {
		return nil
	}
	if hasRanges(e.Def.Params[at].Type) {
		return nil // each node must be checked against the parameter's role
	}
	def := ev.def(e.Def)
	if def.sieves[at] == nil {
		def.sieves[at] = ev.sieve(e.Def.Body, e.Def.Params[at])
	}
	body := def.sieves[at]
	bind := ev.arguments(e)
	return func(nodes uint64) uint64 {
		if nodes == 0 || !ev.spend(1, &e.Span) {
			return 0
		}
		bind()
		return body(nodes)
	}
}

// allUnless returns what to xor a set with, to keep it if wanted and otherwise to get its complement.
func allUnless(want bool) uint64 { return uint64(bit(want) - 1) }

func mentions(e *ir.Expr, x *ir.Local) bool {
	return isLocal(e, x) || slices.ContainsFunc(e.Args, func(arg *ir.Expr) bool { return mentions(arg, x) })
}

func isLocal(e *ir.Expr, x *ir.Local) bool { return e.Op == ir.OpLocal && e.Local == x }

func isVariableOf(e *ir.Expr, x *ir.Local) bool {
	return e.Op == ir.OpVar && !e.Var.Ghost && e.Var.Role == nil && isLocal(e.Args[0], x)
}

func unwidened(e *ir.Expr) *ir.Expr {
	if e.Op == ir.OpConvert && widens(e) {
		return e.Args[0]
	}
	return e
}
