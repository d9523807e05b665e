package symbolic

import (
	"cmp"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Term is a value that depends on the circuit's inputs. It never changes once it is built.
//
// Where it is none or undefined, or its computation faults, the rest of it means nothing, and may be missing.
type Term struct {
	none, undefined sat.Lit

	words []word // of a bool, an integer, an enum or a node, ascending; exactly one is true
	parts []part // of anything else but a graph, by ascending key
	graph *graph
}

type word struct {
	n    int64
	when sat.Lit
}

// part is a possible element of a set, which is its key, or else an item at a key or a position.
type part struct {
	key     value.Value
	present sat.Lit
	item    *Term // nil in a set
}

// branch is what a term is in one of several cases that exclude each other.
type branch struct {
	when sat.Lit
	term *Term
}

var nothing = &Term{}

func number[T int | int64](n T) *Term { return &Term{words: []word{{int64(n), sat.True}}} }

func boolean(l sat.Lit) *Term { return numbered([]sat.Lit{l.Not(), l}) }

// numbered returns the term that is n where the n-th literal is true.
func numbered(cases []sat.Lit) *Term {
	t := &Term{}
	for n, when := range cases {
		if when != sat.False {
			t.words = append(t.words, word{int64(n), when})
		}
	}
	return t
}

// tuple returns a record, a message or a sequence with just those items.
func tuple(items []*Term) *Term {
	t := &Term{}
	for i, item := range items {
		t.parts = append(t.parts, part{value.Word(i), sat.True, item})
	}
	return t
}

// is returns when the term is that word.
func (t *Term) is(n int64) sat.Lit {
	if at, ok := slices.BinarySearchFunc(t.words, n, func(w word, n int64) int { return cmp.Compare(w.n, n) }); ok {
		return t.words[at].when
	}
	return sat.False
}

// at returns the part with that key, which is never present if the term has none.
func (t *Term) at(key value.Value) part {
	if at, ok := slices.BinarySearchFunc(t.parts, key, func(p part, key value.Value) int { return value.Compare(p.key, key) }); ok {
		return t.parts[at]
	}
	return part{key, sat.False, nothing}
}

func (t *Term) item(i int) *Term { return t.at(value.Word(i)).item }

func (t *Term) presence() []sat.Lit {
	return mapped(t.parts, func(p part) sat.Lit { return p.present })
}

func (t *Term) withFlags(none, undefined sat.Lit) *Term {
	if t.none == none && t.undefined == undefined {
		return t
	}
	flagged := *t
	flagged.none = none
	flagged.undefined = undefined
	return &flagged
}

// Undefined returns when the term is an undefined ghost.
func (t *Term) Undefined() sat.Lit { return t.undefined }

// scalar returns the term with those words, which may come in any order and more than once.
func (en *Encoder) scalar(words []word) *Term {
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(a.n, b.n) })
	t := &Term{}
	for _, w := range words {
		if last := len(t.words) - 1; last >= 0 && t.words[last].n == w.n {
			t.words[last].when = en.Or(t.words[last].when, w.when)
		} else if w.when != sat.False {
			t.words = append(t.words, w)
		}
	}
	en.fits(len(t.words))
	return t
}

// set returns the set with those elements, which may come in any order and more than once.
func (en *Encoder) set(elements []part) *Term {
	en.spendOn(len(elements))
	slices.SortStableFunc(elements, func(a, b part) int { return value.Compare(a.key, b.key) })
	t := &Term{}
	for _, p := range elements {
		if last := len(t.parts) - 1; last >= 0 && value.Equal(t.parts[last].key, p.key) {
			t.parts[last].present = en.Or(t.parts[last].present, p.present)
		} else if p.present != sat.False {
			t.parts = append(t.parts, part{key: p.key, present: p.present})
		}
	}
	en.fits(len(t.parts))
	return t
}

func (en *Encoder) either(test sat.Lit, then, otherwise *Term) *Term {
	return en.merge([]branch{{test, then}, {test.Not(), otherwise}})
}

// merge returns the term of the branch that is taken. It means nothing where none is.
func (en *Encoder) merge(branches []branch) *Term {
	branches = slices.DeleteFunc(branches, func(b branch) bool { return b.when == sat.False || b.term == nothing })
	if len(branches) == 0 {
		return nothing
	}
	if !slices.ContainsFunc(branches, func(b branch) bool { return b.term != branches[0].term }) {
		return branches[0].term
	}
	var words []word
	var keys []part
	for _, b := range branches {
		for _, w := range b.term.words {
			en.spend()
			words = append(words, word{w.n, en.And(b.when, w.when)})
		}
		en.spendOn(len(b.term.parts))
		for _, p := range b.term.parts {
			keys = append(keys, part{key: p.key, present: sat.True})
		}
	}
	merged := en.scalar(words)
	merged.none = en.mergeBit(branches, func(t *Term) sat.Lit { return t.none })
	merged.undefined = en.mergeBit(branches, func(t *Term) sat.Lit { return t.undefined })
	merged.parts = mapped(en.set(keys).parts, func(p part) part { return en.mergePart(branches, p.key) })
	merged.graph = en.mergeGraphs(branches)
	return merged
}

func (en *Encoder) mergeBit(branches []branch, bit func(*Term) sat.Lit) sat.Lit {
	first := bit(branches[0].term)
	if !slices.ContainsFunc(branches, func(b branch) bool { return bit(b.term) != first }) {
		return first
	}
	return en.Or(mapped(branches, func(b branch) sat.Lit { return en.And(b.when, bit(b.term)) })...)
}

func (en *Encoder) mergePart(branches []branch, key value.Value) part {
	merged := part{key: key, present: en.mergeBit(branches, func(t *Term) sat.Lit { return t.at(key).present })}
	var items []branch
	for _, b := range branches {
		en.spend()
		item := b.term.at(key).item
		if item == nil {
			return merged
		}
		items = append(items, branch{b.when, item})
	}
	merged.item = en.merge(items)
	return merged
}

// equal returns when two terms of one type have the same value.
func (en *Encoder) equal(a, b *Term) sat.Lit {
	en.spendOn(len(a.words))
	same := sat.True
	if len(a.words) > 0 {
		same = en.Or(mapped(a.words, func(w word) sat.Lit { return en.And(w.when, b.is(w.n)) })...)
	}
	for _, p := range a.parts {
		en.spend()
		other := b.at(p.key)
		matches := other.present
		if p.item != nil && matches != sat.False {
			matches = en.And(matches, en.equal(p.item, other.item))
		}
		same = en.And(same, en.Implies(p.present, matches))
	}
	same = en.And(same, en.subset(b, a))
	same = en.If(en.Or(a.none, b.none), en.And(a.none, b.none), same)
	return en.If(en.Or(a.undefined, b.undefined), en.And(a.undefined, b.undefined), same)
}

// subset returns when b has every key that a has.
func (en *Encoder) subset(a, b *Term) sat.Lit {
	en.spendOn(len(a.parts))
	return en.And(mapped(a.parts, func(p part) sat.Lit { return en.Implies(p.present, b.at(p.key).present) })...)
}

// less returns when a is below b. Both are words, or records whose fields are compared from the first.
func (en *Encoder) less(a, b *Term) sat.Lit {
	if len(a.parts) == 0 {
		return en.lessWord(a, b)
	}
	less := sat.False
	for _, field := range slices.Backward(a.parts) {
		other := b.at(field.key).item
		less = en.If(en.equal(field.item, other), less, en.less(field.item, other))
	}
	return less
}

func (en *Encoder) lessWord(a, b *Term) sat.Lit {
	en.spendOn(len(a.words) + len(b.words))
	var below, less sat.Lit
	rest := a.words
	for _, w := range b.words {
		for ; len(rest) > 0 && rest[0].n < w.n; rest = rest[1:] {
			below = en.Or(below, rest[0].when)
		}
		less = en.Or(less, en.And(w.when, below))
	}
	return less
}
