package reference

import (
	"math/big"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// scope is all that an expression can see.
type scope struct {
	*instance
	now, next *state
	self      int
	locals    *binding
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
func (s scope) test(e *ir.Expr) bool { return e == nil || s.eval(e).isTrue() }

// try is test for callers that outlive a fault. A condition that faults is not true.
func (s scope) try(e *ir.Expr) (isTrue, faulted bool) {
	faulted = faults(func() { isTrue = s.test(e) })
	return isTrue, faulted
}

// satisfies reports whether a condition is true, without a fault.
func (s scope) satisfies(e *ir.Expr) bool {
	isTrue, _ := s.try(e)
	return isTrue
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
	case ir.OpLet:
		return s.bind(e.Local, s.eval(e.Args[0])).eval(e.Args[1])
	case ir.OpIn, ir.OpSize:
		if e.Args[len(e.Args)-1].Op == ir.OpRange {
			return s.onRange(e)
		}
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
	return s.lookUp(e, args)
}

// onRange tests or measures a range without listing it.
func (s scope) onRange(e *ir.Expr) value {
	ends := e.Args[len(e.Args)-1].Args
	lo, hi := s.eval(ends[0]).n, s.eval(ends[1]).n
	if e.Op == ir.OpIn {
		n := s.eval(e.Args[0]).n
		return boolean(lo <= n && n <= hi)
	}
	if hi < lo {
		return integer(0)
	}
	return total([]value{integer(hi), integer(-lo), integer(1)})
}

// lookUp holds names, the context and the topology. Like each group of operators after it, it passes on what it lacks.
func (s scope) lookUp(e *ir.Expr, args []value) value {
	switch e.Op {
	case ir.OpLiteral:
		return integer(e.Int)
	case ir.OpNone:
		return none
	case ir.OpConst:
		return s.constants[e.Const.Index]
	case ir.OpLocal:
		found := s.locals
		for found.local != e.Local {
			found = found.outer
		}
		return defined(found.value)
	case ir.OpVar:
		return defined(s.now.get(int(args[0].n), e.Var))
	case ir.OpGlobal:
		return defined(s.now.get(s.self, e.Var))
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
	case ir.OpRole:
		return set(s.nodesOf(e.Role))
	case ir.OpRoleNode:
		return s.nodesOf(e.Role)[0]
	case ir.OpDown:
		return s.now.down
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
		return s.calculate(e, args)
	}
}

// calculate holds logic, comparison and arithmetic.
func (s scope) calculate(e *ir.Expr, args []value) value {
	switch e.Op {
	case ir.OpNot:
		return boolean(!args[0].isTrue())
	case ir.OpOneOf:
		return boolean(total(args).n == 1)
	case ir.OpEqual, ir.OpNotEqual:
		return boolean(equal(whole(args[0]), whole(args[1])) == (e.Op == ir.OpEqual))
	case ir.OpLess:
		return boolean(compare(args[0], args[1]) < 0)
	case ir.OpLessEqual:
		return boolean(compare(args[0], args[1]) <= 0)
	case ir.OpGreater:
		return boolean(compare(args[0], args[1]) > 0)
	case ir.OpGreaterEqual:
		return boolean(compare(args[0], args[1]) >= 0)
	case ir.OpNegate:
		return integer(-args[0].n)
	case ir.OpMin:
		return slices.MinFunc(args, compare)
	case ir.OpMax:
		return slices.MaxFunc(args, compare)
	case ir.OpMinOf:
		return item(args[0], 0)
	case ir.OpMaxOf:
		return last(args[0])
	case ir.OpAdd:
		return narrowed(new(big.Int).Add(wide(args[0]), wide(args[1])))
	case ir.OpSubtract:
		return narrowed(new(big.Int).Sub(wide(args[0]), wide(args[1])))
	case ir.OpMultiply:
		return narrowed(new(big.Int).Mul(wide(args[0]), wide(args[1])))
	case ir.OpDivide:
		return narrowed(floor(wide(args[0]), wide(args[1])))
	case ir.OpModulo:
		a, b := wide(args[0]), wide(args[1])
		multiple := new(big.Int).Mul(b, floor(a, b))
		return narrowed(a.Sub(a, multiple))
	default:
		return s.collection(e, args)
	}
}

// wide gives an integer room, so that arithmetic cannot overflow before narrowed checks it.
func wide(v value) *big.Int { return big.NewInt(v.n) }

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
