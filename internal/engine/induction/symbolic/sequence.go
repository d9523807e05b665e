package symbolic

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// A sequence's parts are at 0, 1, 2 and so on, and one is present only if the one before it is.

// has returns when a sequence has an element at a position.
func has(sequence *Term, position int) sat.Lit { return sequence.at(value.Word(position)).present }

// lengths returns, for each n, when a sequence has exactly n elements.
func (en *Encoder) lengths(sequence *Term) []sat.Lit {
	en.spendOn(len(sequence.parts))
	lengths := make([]sat.Lit, len(sequence.parts)+1)
	soLong := sat.True
	for n := range lengths {
		lengths[n] = en.And(soLong, has(sequence, n).Not())
		soLong = has(sequence, n)
	}
	return lengths
}

// dropping returns a sequence without its first n elements.
func dropping(sequence *Term, n int64) *Term {
	rest := &Term{}
	for _, p := range sequence.parts {
		if p.key.N >= n {
			rest.parts = append(rest.parts, part{value.Word(p.key.N - n), p.present, p.item})
		}
	}
	return rest
}

func (en *Encoder) tail(sequence *Term) *Term {
	en.failIf(has(sequence, 0).Not())
	return dropping(sequence, 1)
}

func (en *Encoder) last(sequence *Term) *Term {
	lengths := en.lengths(sequence)
	en.failIf(lengths[0])
	return en.merge(mapped(sequence.parts, func(p part) branch { return branch{lengths[p.key.N+1], p.item} }))
}

func (en *Encoder) slice(sequence, first, last *Term) *Term {
	front := &Term{parts: mapped(sequence.parts, func(p part) part {
		p.present = en.And(p.present, en.less(last, number(p.key.N)).Not())
		return p
	})}
	return en.merge(mapped(first.words, func(w word) branch {
		en.spendOn(len(front.parts))
		return branch{w.when, dropping(front, max(w.n, 0))}
	}))
}

// concat takes time in proportion to the product of the two lengths, so appending to a long sequence is cheap.
func (en *Encoder) concat(a, b *Term) *Term {
	lengths := en.lengths(a)
	sources := make([][]branch, len(a.parts)+len(b.parts))
	for i, p := range a.parts {
		sources[i] = []branch{{p.present, p.item}}
	}
	for length, when := range lengths {
		for i := 0; when != sat.False && i < len(b.parts); i++ {
			en.spend()
			sources[length+i] = append(sources[length+i], branch{en.And(when, b.parts[i].present), b.parts[i].item})
		}
	}
	return en.sequenceFrom(sources)
}

// sequenceOf evaluates a comprehension: an element lands at the position of the number of those that passed before it.
func (en *Encoder) sequenceOf(e *ir.Expr) *Term {
	var sources [][]branch
	passedSoFar := []sat.Lit{sat.True} // by their number
	en.filter(e, func(passes sat.Lit) {
		item := en.term(e.Args[2])
		sources = append(sources, nil)
		passed := make([]sat.Lit, len(passedSoFar)+1)
		for n, when := range passedSoFar {
			en.spend()
			lands := en.And(when, passes)
			sources[n] = append(sources[n], branch{lands, item})
			passed[n] = en.Or(passed[n], en.And(when, passes.Not()))
			passed[n+1] = lands
		}
		passedSoFar = passed
	})
	return en.sequenceFrom(sources)
}

// sequenceFrom builds a sequence from what each position may hold. A position is absent where none of those is taken.
func (en *Encoder) sequenceFrom(sources [][]branch) *Term {
	sequence := &Term{}
	for position, branches := range sources {
		present := en.Or(mapped(branches, func(b branch) sat.Lit { return b.when })...)
		if present == sat.False {
			break
		}
		sequence.parts = append(sequence.parts, part{value.Word(position), present, en.merge(slices.Clone(branches))})
	}
	en.fits(len(sequence.parts))
	return sequence
}
