package eval

import (
	"math/bits"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

func (ev *Evaluator) arithmetic(e *ir.Expr) func() int64 {
	a := ev.word(e.Args[0])
	if e.Op == ir.OpNegate {
		return func() int64 { return -a() }
	}
	b := ev.word(e.Args[1])
	overflow := ev.overflow(e)
	add := func(x, y int64) int64 {
		sum := x + y
		if (x^sum)&(y^sum) < 0 || sum < ir.MinInt || sum > ir.MaxInt {
			overflow()
			return 0
		}
		return sum
	}
	switch e.Op {
	case ir.OpAdd:
		return func() int64 { return add(a(), b()) }
	case ir.OpSubtract:
		return func() int64 { return add(a(), -b()) }
	case ir.OpMultiply:
		return func() int64 {
			x := a()
			y := b()
			if high, low := bits.Mul64(uint64(max(x, -x)), uint64(max(y, -y))); high != 0 || low > ir.MaxInt {
				overflow()
				return 0
			}
			return x * y
		}
	case ir.OpMin:
		return func() int64 { return min(a(), b()) }
	case ir.OpMax:
		return func() int64 { return max(a(), b()) }
	default:
		return ev.division(e, a, b)
	}
}

func (ev *Evaluator) overflow(e *ir.Expr) func() {
	return ev.failure(e.Span, "the result is too large for an integer")
}

// division rounds down, so a remainder has the divisor's sign.
func (ev *Evaluator) division(e *ir.Expr, a, b func() int64) func() int64 {
	byZero := ev.failure(e.Span, "division by zero")
	return func() int64 {
		x := a()
		y := b()
		if y == 0 {
			byZero()
			return 0
		}
		quotient := x / y
		remainder := x % y
		if remainder != 0 && (remainder < 0) != (y < 0) {
			quotient--
			remainder += y
		}
		if e.Op == ir.OpDivide {
			return quotient
		}
		return remainder
	}
}

// sum adds in 128 bits, so that the order of the terms cannot decide whether it overflows.
func (ev *Evaluator) sum(e *ir.Expr) func() int64 {
	var high, low uint64
	term := ev.word(e.Args[1])
	overflow := ev.overflow(e)
	loop := ev.loop(e.Local, e.Args[0], func() {
		n := term()
		var carry uint64
		low, carry = bits.Add64(low, uint64(n), 0)
		high += uint64(n>>63) + carry
	})
	return func() int64 {
		high = 0
		low = 0
		loop()
		total := int64(low)
		if high != uint64(total>>63) || total < ir.MinInt || total > ir.MaxInt {
			overflow()
			return 0
		}
		return total
	}
}
