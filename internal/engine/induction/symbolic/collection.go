package symbolic

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// collection evaluates the operators that build or read records, sets, sequences, maps and bags.
func (en *Encoder) collection(e *ir.Expr) *Term {
	switch e.Op {
	case ir.OpBag:
		return en.state.bag(e.Message)
	case ir.OpRecord:
		var fields []*Term
		for i, field := range e.Type.Record.Fields {
			fields = append(fields, en.checked(e.Args[i], field.Type))
		}
		return tuple(fields)
	case ir.OpSeq:
		return tuple(mapped(e.Args, en.term))
	case ir.OpSet:
		return en.set(slices.Concat(mapped(e.Args, en.singletonOf)...))
	case ir.OpIn:
		return boolean(en.membership(e.Args[0], e.Args[1]))
	case ir.OpSize:
		return en.size(en.term(e.Args[0]).presence())
	case ir.OpMinOf, ir.OpMaxOf:
		return en.extreme(en.term(e.Args[0]), e.Op == ir.OpMaxOf)
	case ir.OpHead:
		return en.index(en.term(e.Args[0]), number(0))
	case ir.OpTail:
		sequence := en.term(e.Args[0])
		en.failIf(sequence.at(value.Word(0)).present.Not())
		return &Term{parts: slices.DeleteFunc(shifted(sequence, -1), func(p part) bool { return p.key.N < 0 })}
	case ir.OpIndex, ir.OpUnion, ir.OpDifference, ir.OpSubset, ir.OpConcat:
		return en.combine(e.Op, en.term(e.Args[0]), en.term(e.Args[1]))
	default:
		en.giveUp("a proof cannot use this expression")
		return nothing
	}
}

func (en *Encoder) combine(op ir.Op, a, b *Term) *Term {
	switch op {
	case ir.OpIndex:
		return en.index(a, b)
	case ir.OpUnion:
		return en.set(slices.Concat(a.parts, b.parts))
	case ir.OpDifference:
		return en.set(mapped(a.parts, func(p part) part { return part{key: p.key, present: en.And(p.present, b.at(p.key).present.Not())} }))
	case ir.OpSubset:
		return boolean(en.subset(a, b))
	default:
		return en.concat(a, b)
	}
}

func (en *Encoder) singletonOf(e *ir.Expr) []part { return en.singleton(en.term(e), en.typeOf(e)) }

func (en *Encoder) size(present []sat.Lit) *Term { return numbered(en.tally(present, len(present))) }

func (en *Encoder) membership(element, collection *ir.Expr) (found sat.Lit) {
	sought := en.term(element)
	if collection.Op == ir.OpRange {
		lo, hi := en.term(collection.Args[0]), en.term(collection.Args[1])
		return en.Or(en.less(sought, lo), en.less(hi, sought)).Not()
	}
	en.each(en.term(collection), en.typeOf(collection), func(p part) {
		found = en.Or(found, en.And(p.present, en.equal(p.item, sought)))
	})
	return found
}

func (en *Encoder) extreme(set *Term, greatest bool) *Term {
	parts := slices.Clone(set.parts)
	if greatest {
		slices.Reverse(parts)
	}
	var words []word
	empty := sat.True
	for _, p := range parts {
		words = append(words, word{p.key.N, en.And(empty, p.present)})
		empty = en.And(empty, p.present.Not())
	}
	en.failIf(empty)
	return en.scalar(words)
}

// index returns the item of a map or a sequence at a key, and faults if it has none.
func (en *Encoder) index(container, key *Term) *Term {
	return en.merge(mapped(key.words, func(w word) branch {
		p := container.at(value.Word(w.n))
		en.failIf(en.And(w.when, p.present.Not()))
		return branch{w.when, p.item}
	}))
}

func shifted(sequence *Term, by int) []part {
	return mapped(sequence.parts, func(p part) part { return part{value.Word(p.key.N + int64(by)), p.present, p.item} })
}

func (en *Encoder) concat(a, b *Term) *Term {
	var byLength []branch
	var front []part
	for length, soFar := 0, sat.True; soFar != sat.False; length++ {
		en.spendOn(length + len(b.parts))
		next := a.at(value.Word(length))
		byLength = append(byLength, branch{en.And(soFar, next.present.Not()), &Term{parts: slices.Concat(front, shifted(b, length))}})
		front, soFar = append(front, part{next.key, sat.True, next.item}), next.present
	}
	joined := en.merge(byLength)
	en.fits(len(joined.parts))
	return joined
}

// bind visits each element of a domain with the local bound to it.
func (en *Encoder) bind(local *ir.Local, domain *ir.Expr, visit func(part)) {
	en.each(en.term(domain), en.typeOf(domain), func(p part) {
		en.locals[local] = p.item
		visit(p)
	})
}

// filter visits the elements of a binder for which its second operand is true, each with when that is.
func (en *Encoder) filter(e *ir.Expr, visit func(passes sat.Lit)) {
	en.bind(e.Local, e.Args[0], func(p part) {
		passes := en.cond(e.Args[1])
		en.under(passes, func() { visit(en.And(p.present, passes)) })
	})
}

func (en *Encoder) binder(e *ir.Expr) *Term {
	var hits []sat.Lit
	hit := func(when sat.Lit) { hits = append(hits, when) }
	switch e.Op {
	case ir.OpForall:
		en.bind(e.Local, e.Args[0], func(p part) { hit(en.Implies(p.present, en.cond(e.Args[1]))) })
		return boolean(en.And(hits...))
	case ir.OpExists:
		en.filter(e, hit)
		return boolean(en.Or(hits...))
	case ir.OpCount:
		en.filter(e, hit)
		return en.size(hits)
	case ir.OpSum:
		total := number(0)
		en.bind(e.Local, e.Args[0], func(p part) { total = en.add(total, en.either(p.present, en.term(e.Args[1]), number(0))) })
		return total
	case ir.OpSetOf:
		var elements []part
		en.filter(e, func(passes sat.Lit) { elements = append(elements, en.onlyIf(passes, en.singletonOf(e.Args[2]))...) })
		return en.set(elements)
	case ir.OpMapOf:
		return en.mapOf(e)
	default:
		g := &graph{}
		en.filter(e, func(passes sat.Lit) {
			g.edges = append(g.edges, edge{from: en.term(e.Args[2]), to: en.term(e.Args[3]), present: passes})
		})
		return &Term{graph: g}
	}
}

// add gives up on a partial sum that overflows, because the whole sum need not.
func (en *Encoder) add(a, b *Term) *Term {
	var sums []word
	for _, x := range a.words {
		for _, y := range b.words {
			en.spend()
			if y.n > 0 && x.n > ir.MaxInt-y.n || y.n < 0 && x.n < ir.MinInt-y.n {
				en.giveUp("the terms of this sum are too large")
			}
			sums = append(sums, word{x.n + y.n, en.And(x.when, y.when)})
		}
	}
	return en.scalar(sums)
}

func (en *Encoder) mapOf(e *ir.Expr) *Term {
	m := &Term{}
	en.bind(e.Local, e.Args[0], func(p part) { m.parts = append(m.parts, part{p.key, p.present, en.term(e.Args[1])}) })
	if keys := en.typeOf(e).Key; keys.Kind != ir.IntType {
		en.failIf(en.subset(en.setOf(keys.Values()), m).Not())
	}
	startsRun := func(p part) sat.Lit { return en.And(p.present, m.at(value.Word(p.key.N-1)).present.Not()) }
	en.failIf(en.Or(en.tally(mapped(m.parts, startsRun), 1)...).Not())
	return m
}
