package translate

import (
	"math"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/theory"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// tally is an integer as the number of members of some families. "At least k" then needs no arithmetic, which
// solvers decide far better, so a comparison with a small number is put that way.
type tally struct{ families []theory.Family }

// mostTallied is the largest number that a tally is compared with in that way.
const mostTallied = 3

// mostAddends limits the families of a tally that is made of two others. A counter in a loop doubles them each turn.
const mostAddends = 64

// joinable reports whether two integers can make one tally.
func joinable(a, b *value) bool {
	return a.tally != nil && b.tally != nil && len(a.tally.families)+len(b.tally.families) <= mostAddends
}

// ceiling returns a number that the tally never passes, or unlimited.
func (c *tally) ceiling() int {
	if slices.ContainsFunc(c.families, func(f theory.Family) bool { return len(f.Vars) > 0 }) {
		return unlimited
	}
	return len(c.families)
}

func (t *translator) number(n int64) *value {
	v := t.integer(t.Number(n))
	if 0 <= n && n <= mostTallied {
		v.tally = &tally{slices.Repeat([]theory.Family{{Guard: t.True}}, int(n))}
	}
	return v
}

func (t *translator) counting(families []theory.Family) *value {
	return t.newValue(value{kind: ir.IntType, tally: &tally{families}})
}

func (t *translator) howMany(members []member) *value {
	return t.counting(mapped(members, func(m member) theory.Family { return m.Family }))
}

// wordOf returns an integer as a term.
func (t *translator) wordOf(v *value) term {
	if v.word != nil {
		return v.word
	}
	total := t.Number(0)
	for _, f := range v.tally.families {
		total = t.Add(total, t.Size(f))
	}
	return total
}

func (t *translator) guarded(condition term, families []theory.Family) []theory.Family {
	return mapped(families, func(f theory.Family) theory.Family {
		return theory.Family{Vars: f.Vars, Guard: t.And(condition, f.Guard)}
	})
}

func (t *translator) eitherInteger(test term, a, b *value) *value {
	if !joinable(a, b) {
		return t.integer(t.Ite(test, t.wordOf(a), t.wordOf(b)))
	}
	merged := t.counting(slices.Concat(t.guarded(test, a.tally.families), t.guarded(t.Not(test), b.tally.families)))
	if a.word != nil && b.word != nil {
		merged.word = t.Ite(test, a.word, b.word)
	}
	return merged
}

// comparableTallies reports whether one of two integers counts nodes or messages, and the other is small.
func comparableTallies(a, b *value) bool {
	if a.tally == nil || b.tally == nil {
		return false
	}
	return min(a.tally.ceiling(), b.tally.ceiling()) <= mostTallied && (a.word == nil || b.word == nil)
}

func (t *translator) integerAtMost(a, b *value) term {
	if !comparableTallies(a, b) {
		return t.Le(t.wordOf(a), t.wordOf(b))
	}
	all := t.True
	for k := 1; k <= min(a.tally.ceiling(), b.tally.ceiling()+1); k++ {
		all = t.And(all, t.Implies(t.AtLeast(k, a.tally.families...), t.AtLeast(k, b.tally.families...)))
	}
	return all
}

func (t *translator) equalIntegers(a, b *value) term {
	if comparableTallies(a, b) {
		return t.And(t.integerAtMost(a, b), t.integerAtMost(b, a))
	}
	return t.Eq(t.wordOf(a), t.wordOf(b))
}

func (t *translator) arithmetic(op ir.Op, a, b *value) *value {
	if op == ir.OpAdd {
		return t.plus(a, b)
	}
	x, y := t.wordOf(a), t.wordOf(b)
	switch op {
	case ir.OpSubtract:
		return t.result(t.Sub(x, y))
	case ir.OpMultiply:
		return t.result(t.Mul(x, y))
	default:
		t.failIf(t.Eq(y, t.Number(0)))
		return t.result(t.division(op, x, y))
	}
}

func (t *translator) plus(a, b *value) *value {
	if !joinable(a, b) {
		return t.result(t.Add(t.wordOf(a), t.wordOf(b)))
	}
	sum := t.counting(slices.Concat(a.tally.families, b.tally.families))
	if a.word != nil && b.word != nil {
		sum.word = t.Add(a.word, b.word)
	}
	return sum
}

func (t *translator) negated(x term) term { return t.Sub(t.Number(0), x) }

// division rounds down, which SMT-LIB's does only for a positive divisor.
func (t *translator) division(op ir.Op, x, y term) term {
	positive := t.Lt(t.Number(0), y)
	if op == ir.OpDivide {
		return t.Ite(positive, t.Div(x, y), t.Div(t.negated(x), t.negated(y)))
	}
	remainder := t.Ite(positive, t.Mod(x, y), t.negated(t.Mod(t.negated(x), t.negated(y))))
	if y.IsLiteral() {
		return remainder
	}
	// Solvers seldom decide "% N", but its operand is nearly always within one N of the result.
	for _, near := range []term{t.Sub(x, y), t.Add(x, y), x} {
		remainder = t.Ite(t.And(t.Le(t.Number(0), near), t.Lt(near, y)), near, remainder)
	}
	return remainder
}

// safeMagnitude leaves room below ir.MaxInt for the rounding of floats.
const safeMagnitude = 1 << 62

// result makes an overflow a fault, unless it would take more than theory.Huge nodes or messages.
func (t *translator) result(n term) *value {
	if magnitude(n, map[term]float64{}) >= safeMagnitude {
		t.failIf(t.Not(t.Within(t.Number(ir.MinInt), n, t.Number(ir.MaxInt))))
	}
	if n.IsLiteral() {
		return t.number(n.Value)
	}
	return t.integer(n)
}

// largest returns a number, at least 1, that no absolute value of the terms passes.
func largest(terms ...term) float64 {
	known := map[term]float64{}
	return max(1, slices.Max(mapped(terms, func(n term) float64 { return magnitude(n, known) })))
}

func magnitude(n term, known map[term]float64) float64 {
	if size, ok := known[n]; ok {
		return size
	}
	of := func(arg int) float64 { return magnitude(n.Args[arg], known) }
	size := math.Inf(1)
	switch n.Op {
	case smt.OpLiteral:
		size = max(1, math.Abs(float64(n.Value)))
	case smt.OpVar, smt.OpApply:
		if n.Symbol.Magnitude > 0 {
			size = n.Symbol.Magnitude
		}
	case smt.OpAdd, smt.OpSub:
		size = of(0) + of(1)
	case smt.OpMul:
		size = of(0) * of(1)
	case smt.OpDiv:
		size = of(0)
	case smt.OpMod:
		size = of(1)
	case smt.OpIte:
		size = max(of(1), of(2))
	default:
	}
	known[n] = size
	return size
}

// sum adds up the summands, each of which is the element of a member.
func (t *translator) sum(summands []member) *value {
	var counted []theory.Family
	rest := t.Number(0)
	for _, m := range summands {
		switch {
		case m.element.tally != nil:
			for _, f := range t.guarded(m.Guard, m.element.tally.families) {
				counted = append(counted, theory.Family{Vars: slices.Concat(m.Vars, f.Vars), Guard: f.Guard})
			}
		case len(m.Vars) == 0:
			rest = t.Add(rest, t.Ite(m.Guard, m.element.word, t.Number(0)))
		case len(m.Vars) == 1 && t.Finite(m.Vars):
			rest = t.Add(rest, t.Sum(m.Vars[0], t.Ite(m.Guard, m.element.word, t.Number(0)), largest(m.element.word)))
		default:
			t.giveUp("a sum over a long range or sequence")
		}
	}
	if rest == t.Number(0) {
		return t.counting(counted)
	}
	return t.plus(t.counting(counted), t.integer(rest))
}
