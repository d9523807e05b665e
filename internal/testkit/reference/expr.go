package reference

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// scope is all that an expression can see.
type scope struct {
	*instance
	now, next  *state
	self, root int
	locals     *binding
}

type binding struct {
	local *ir.Local
	value value
	outer *binding
}

func (s scope) bind(local *ir.Local, v value) scope {
	s.locals = &binding{local, v, s.locals}
	return s
}

func (s scope) bindAll(locals []*ir.Local, values []value) scope {
	for i, local := range locals {
		s = s.bind(local, values[i])
	}
	return s
}

// test evaluates a condition. One that is left out is true.
func (s scope) test(e *ir.Expr) bool { return e == nil || s.eval(e).n != 0 }

// try is test for callers that outlive a fault. A condition that faults is not true.
func (s scope) try(e *ir.Expr) (isTrue, faulted bool) {
	faulted = faults(func() { isTrue = s.test(e) })
	return isTrue, faulted
}

// eval holds the operators that decide for themselves which operands to evaluate, and where.
func (s scope) eval(e *ir.Expr) value {
	switch e.Op {
	case ir.OpAnd:
		return boolean(s.test(e.Args[0]) && s.test(e.Args[1]))
	case ir.OpOr:
		return boolean(s.test(e.Args[0]) || s.test(e.Args[1]))
	case ir.OpImplies:
		return boolean(!s.test(e.Args[0]) || s.test(e.Args[1]))
	case ir.OpIf:
		if s.test(e.Args[0]) {
			return s.eval(e.Args[1])
		}
		return s.eval(e.Args[2])
	case ir.OpAfter:
		s.now = s.next
		return s.eval(e.Args[0])
	default:
	}
	if e.Op.Binds() {
		return s.fold(e)
	}
	var room [3]value
	args := room[:0]
	for _, arg := range e.Args {
		args = append(args, s.eval(arg))
	}
	switch {
	case e.Op <= ir.OpNode:
		return s.lookUp(e, args)
	case e.Op <= ir.OpMaxOf:
		return calculate(e.Op, args)
	case e.Op <= ir.OpIndex:
		return s.collection(e, args)
	default:
		return s.onGraph(e.Op, args)
	}
}

func unknownOperator(op ir.Op) string { return fmt.Sprint("the reference lacks operator ", op) }

// lookUp holds names, the context and the topology.
func (s scope) lookUp(e *ir.Expr, args []value) value {
	switch e.Op {
	case ir.OpLiteral:
		return integer(e.Int)
	case ir.OpNone:
		return none
	case ir.OpConst:
		if override := s.Consts[e.Const]; override != nil {
			return s.eval(override)
		}
		return s.eval(e.Const.Value)
	case ir.OpLocal:
		found := s.locals
		for found.local != e.Local {
			found = found.outer
		}
		return defined(found.value)
	case ir.OpVar:
		return defined(s.now.vars[args[0].n].items[e.Var.Index])
	case ir.OpCall:
		for i, param := range e.Def.Params {
			s = s.bind(param, s.checked(args[i], param.Type))
		}
		return s.eval(e.Def.Body)
	case ir.OpConvert:
		return converted(args[0], e.Type)
	case ir.OpNodeCount:
		return integer(len(s.nodes))
	case ir.OpAll:
		return set(s.all(e.Type.Elem))
	case ir.OpSelf:
		return node(s.self)
	case ir.OpRoot:
		return node(s.root)
	case ir.OpTopology:
		return s.topology
	case ir.OpQuiet:
		return boolean(s.quiet(s.now))
	case ir.OpBag:
		return list(filtered(s.now.transit, func(m value) bool { return int(m.n) == e.Message.Index })...)
	case ir.OpNeighbors:
		return set(s.topology.successors(args[0]))
	case ir.OpToward:
		path := s.topology.path(args[0], args[1])
		return path[min(1, len(path)-1)]
	case ir.OpSucc:
		return node(int(args[0].n+1) % len(s.nodes))
	case ir.OpID:
		return integer(args[0].n)
	case ir.OpNode:
		need(0 <= args[0].n && args[0].n < int64(len(s.nodes)))
		return node(int(args[0].n))
	default:
		panic(unknownOperator(e.Op))
	}
}

// calculate holds logic, comparison and arithmetic.
func calculate(op ir.Op, args []value) value {
	switch op {
	case ir.OpNot:
		return boolean(args[0].n == 0)
	case ir.OpOneOf:
		return boolean(total(args).n == 1)
	case ir.OpEqual, ir.OpNotEqual:
		return boolean(equal(whole(args[0]), whole(args[1])) == (op == ir.OpEqual))
	case ir.OpLess:
		return boolean(args[0].n < args[1].n)
	case ir.OpLessEqual:
		return boolean(args[0].n <= args[1].n)
	case ir.OpGreater:
		return boolean(args[0].n > args[1].n)
	case ir.OpGreaterEqual:
		return boolean(args[0].n >= args[1].n)
	case ir.OpNegate:
		return integer(-args[0].n)
	case ir.OpMin:
		return slices.MinFunc(args, compare)
	case ir.OpMax:
		return slices.MaxFunc(args, compare)
	case ir.OpMinOf:
		return item(args[0], 0)
	case ir.OpMaxOf:
		return item(args[0], int64(len(args[0].items))-1)
	default:
		return arithmetic(op, big.NewInt(args[0].n), big.NewInt(args[1].n))
	}
}

func arithmetic(op ir.Op, a, b *big.Int) value {
	switch op {
	case ir.OpAdd:
		return narrowed(a.Add(a, b))
	case ir.OpSubtract:
		return narrowed(a.Sub(a, b))
	case ir.OpMultiply:
		return narrowed(a.Mul(a, b))
	case ir.OpDivide:
		return narrowed(floor(a, b))
	case ir.OpModulo:
		return narrowed(a.Sub(a, b.Mul(b, floor(a, b))))
	default:
		panic(unknownOperator(op))
	}
}

// floor is a/b rounded down, which is what big's Euclidean division gives for a positive divisor.
func floor(a, b *big.Int) *big.Int {
	need(b.Sign() != 0)
	quotient := new(big.Int).Mul(a, big.NewInt(int64(b.Sign())))
	return quotient.Div(quotient, new(big.Int).Abs(b))
}

func total(terms []value) value {
	sum := new(big.Int)
	for _, term := range terms {
		sum.Add(sum, big.NewInt(term.n))
	}
	return narrowed(sum)
}

func narrowed(n *big.Int) value {
	need(n.IsInt64() && ir.MinInt <= n.Int64() && n.Int64() <= ir.MaxInt)
	return integer(n.Int64())
}
