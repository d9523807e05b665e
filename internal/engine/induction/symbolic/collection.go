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
		if e.Args[0].Type.Kind == ir.SeqType {
			return numbered(en.lengths(en.term(e.Args[0])))
		}
		return en.size(en.term(e.Args[0]).presence())
	case ir.OpMinOf, ir.OpMaxOf:
		return en.extreme(en.term(e.Args[0]), en.typeOf(e), e.Op == ir.OpMaxOf)
	case ir.OpSubsets:
		return en.subsets(en.term(e.Args[0]), en.typeOf(e.Args[0]))
	case ir.OpHead:
		return en.index(en.term(e.Args[0]), number(0))
	case ir.OpTail:
		return en.tail(en.term(e.Args[0]))
	case ir.OpLast:
		return en.last(en.term(e.Args[0]))
	case ir.OpSlice:
		return en.slice(en.term(e.Args[0]), en.term(e.Args[1]), en.term(e.Args[2]))
	case ir.OpIndex, ir.OpUnion, ir.OpDifference, ir.OpIntersection, ir.OpSubset, ir.OpConcat:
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
	case ir.OpIntersection:
		return en.set(mapped(a.parts, func(p part) part { return part{key: p.key, present: en.And(p.present, b.at(p.key).present)} }))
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

func (en *Encoder) extreme(set *Term, element *value.Type, greatest bool) *Term {
	parts := slices.Clone(set.parts)
	if greatest {
		slices.Reverse(parts)
	}
	var candidates []branch
	empty := sat.True
	for _, p := range parts {
		candidates = append(candidates, branch{en.And(empty, p.present), en.constant(p.key, element)})
		empty = en.And(empty, p.present.Not())
	}
	en.failIf(empty)
	return en.merge(candidates)
}

func (en *Encoder) subsets(set *Term, t *value.Type) *Term {
	type subset struct {
		elements []value.Value
		within   sat.Lit
	}
	all := []subset{{within: sat.True}}
	for _, p := range set.parts {
		en.fits(2 * len(all))
		for _, without := range all {
			en.spend()
			all = append(all, subset{append(slices.Clip(without.elements), p.key), en.And(without.within, p.present)})
		}
	}
	return en.set(mapped(all, func(s subset) part { return part{key: t.SetOf(slices.Clone(s.elements)), present: s.within} }))
}

// index returns the item of a map or a sequence at a key, and faults if it has none.
func (en *Encoder) index(container, key *Term) *Term {
	return en.merge(mapped(key.words, func(w word) branch {
		p := container.at(value.Word(w.n))
		en.failIf(en.And(w.when, p.present.Not()))
		return branch{w.when, p.item}
	}))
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
	case ir.OpSeqOf:
		return en.sequenceOf(e)
	case ir.OpGraphOf:
		g := &graph{}
		en.filter(e, func(passes sat.Lit) {
			g.edges = append(g.edges, edge{from: en.term(e.Args[2]), to: en.term(e.Args[3]), present: passes})
		})
		return &Term{graph: g}
	default:
		en.giveUp("a proof cannot use this expression")
		return nothing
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
		all := en.setOf(en.valuesOf(keys))
		en.failIf(en.And(en.subset(all, m), en.subset(m, all)).Not())
	}
	startsRun := func(p part) sat.Lit { return en.And(p.present, m.at(value.Word(p.key.N-1)).present.Not()) }
	en.failIf(en.Or(en.tally(mapped(m.parts, startsRun), 1)...).Not())
	return m
}
