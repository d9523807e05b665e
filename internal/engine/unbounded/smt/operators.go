package smt

import (
	"math/big"
	"slices"
)

// Truth returns True or False.
func (b *Builder) Truth(truth bool) *Term {
	if truth {
		return b.True
	}
	return b.False
}

// Not returns the negation.
func (b *Builder) Not(p *Term) *Term {
	switch {
	case p.IsLiteral():
		return b.Truth(p == b.False)
	case p.Op == OpNot:
		return p.Args[0]
	}
	return b.make(OpNot, Bool, p)
}

// And returns the conjunction.
func (b *Builder) And(parts ...*Term) *Term { return b.junction(OpAnd, parts) }

// Or returns the disjunction.
func (b *Builder) Or(parts ...*Term) *Term { return b.junction(OpOr, parts) }

// Implies returns "if p then q".
func (b *Builder) Implies(p, q *Term) *Term { return b.Or(b.Not(p), q) }

func (b *Builder) junction(op Op, parts []*Term) *Term {
	neutral := b.Truth(op == OpAnd)
	var kept []*Term
	positive := map[*Term]bool{} // for each part without its "not"
	for _, outer := range parts {
		for _, part := range b.operands(op, outer) {
			atom := part
			if part.Op == OpNot {
				atom = part.Args[0]
			}
			sign, seen := positive[atom]
			switch {
			case part == neutral || seen && sign == (atom == part):
			case part.IsLiteral() || seen:
				return b.Not(neutral)
			default:
				positive[atom] = atom == part
				kept = append(kept, part)
			}
		}
	}
	switch len(kept) {
	case 0:
		return neutral
	case 1:
		return kept[0]
	}
	return b.make(op, Bool, kept...)
}

// operands returns formulas of which p is the conjunction, if op is OpAnd, or else the disjunction.
func (b *Builder) operands(op Op, p *Term) []*Term {
	if p.Op == op {
		return p.Args
	}
	if p.Op != OpNot || p.Args[0].Op != dual(op) {
		return []*Term{p}
	}
	var negated []*Term
	for _, part := range p.Args[0].Args {
		negated = append(negated, b.Not(part))
	}
	return negated
}

func dual(op Op) Op {
	if op == OpAnd {
		return OpOr
	}
	return OpAnd
}

// Conjuncts returns formulas of which p is the conjunction.
func (b *Builder) Conjuncts(p *Term) []*Term { return b.operands(OpAnd, p) }

// Ite returns "if test then a else b".
func (b *Builder) Ite(test, then, otherwise *Term) *Term {
	switch {
	case test == b.True || then == otherwise:
		return then
	case test == b.False:
		return otherwise
	case test.Op == OpNot:
		return b.Ite(test.Args[0], otherwise, then)
	case then.Op == OpIte && then.Args[0] == test:
		return b.Ite(test, then.Args[1], otherwise)
	case otherwise.Op == OpIte && otherwise.Args[0] == test:
		return b.Ite(test, then, otherwise.Args[2])
	case then == b.True:
		return b.Or(test, otherwise)
	case then == b.False:
		return b.And(b.Not(test), otherwise)
	case otherwise == b.True:
		return b.Implies(test, then)
	case otherwise == b.False:
		return b.And(test, then)
	}
	return b.make(OpIte, then.Sort, test, then, otherwise)
}

// Eq returns the equality of two terms of one sort.
func (b *Builder) Eq(x, y *Term) *Term {
	if y.IsLiteral() || !x.IsLiteral() && y.id < x.id {
		x, y = y, x
	}
	switch {
	case x == y || y.IsLiteral():
		return b.Truth(x == y)
	case x == b.True:
		return y
	case x == b.False:
		return b.Not(y)
	case x.IsLiteral() && hasLiteralBranch(y):
		return b.Ite(y.Args[0], b.Eq(x, y.Args[1]), b.Eq(x, y.Args[2]))
	}
	return b.make(OpEq, Bool, x, y)
}

func hasLiteralBranch(t *Term) bool {
	return t.Op == OpIte && slices.ContainsFunc(t.Args[1:], (*Term).IsLiteral)
}

// Ne returns the negation of Eq.
func (b *Builder) Ne(x, y *Term) *Term { return b.Not(b.Eq(x, y)) }

// Same returns the equality of two lists, term by term.
func (b *Builder) Same(xs, ys []*Term) *Term {
	equal := make([]*Term, len(xs))
	for i := range xs {
		equal[i] = b.Eq(xs[i], ys[i])
	}
	return b.And(equal...)
}

// Number returns an integer.
func (b *Builder) Number(n int64) *Term { return b.intern(Term{Op: OpLiteral, Sort: Int, Value: n}) }

// OneIf returns 1 where p is true, and 0 elsewhere.
func (b *Builder) OneIf(p *Term) *Term { return b.Ite(p, b.Number(1), b.Number(0)) }

// Le returns x <= y.
func (b *Builder) Le(x, y *Term) *Term {
	if x == y || x.IsLiteral() && y.IsLiteral() {
		return b.Truth(x.Value <= y.Value)
	}
	return b.make(OpLe, Bool, x, y)
}

// Lt returns x < y.
func (b *Builder) Lt(x, y *Term) *Term { return b.Not(b.Le(y, x)) }

// Within returns lo <= x <= hi.
func (b *Builder) Within(lo, x, hi *Term) *Term { return b.And(b.Le(lo, x), b.Le(x, hi)) }

// Add returns x + y.
func (b *Builder) Add(x, y *Term) *Term {
	switch b.Number(0) {
	case x:
		return y
	case y:
		return x
	}
	return b.arithmetic(OpAdd, x, y, (*big.Int).Add)
}

// Sub returns x - y.
func (b *Builder) Sub(x, y *Term) *Term {
	switch y {
	case b.Number(0):
		return x
	case x:
		return b.Number(0)
	}
	return b.arithmetic(OpSub, x, y, (*big.Int).Sub)
}

// Mul returns x * y.
func (b *Builder) Mul(x, y *Term) *Term { return b.arithmetic(OpMul, x, y, (*big.Int).Mul) }

// Div is SMT-LIB's division, whose remainder is never negative. Division by 0 gives some integer.
func (b *Builder) Div(x, y *Term) *Term { return b.division(OpDiv, x, y, (*big.Int).Div) }

// Mod is the remainder of Div.
func (b *Builder) Mod(x, y *Term) *Term { return b.division(OpMod, x, y, (*big.Int).Mod) }

func (b *Builder) division(op Op, x, y *Term, compute func(z, x, y *big.Int) *big.Int) *Term {
	if y == b.Number(0) {
		return y
	}
	return b.arithmetic(op, x, y, compute)
}

func (b *Builder) arithmetic(op Op, x, y *Term, compute func(z, x, y *big.Int) *big.Int) *Term {
	if x.IsLiteral() && y.IsLiteral() {
		result := compute(new(big.Int), big.NewInt(x.Value), big.NewInt(y.Value))
		if result.IsInt64() {
			return b.Number(result.Int64())
		}
	}
	return b.make(op, Int, x, y)
}
