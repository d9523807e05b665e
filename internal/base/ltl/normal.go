package ltl

import (
	"fmt"
)

// kind is an operator of the normal form, in which only atoms are negated.
type kind uint8

const (
	literal kind = iota
	conjunction
	disjunction
	until   // args[0] holds until args[1] does, which it must
	release // args[1] holds up to and including the moment at which args[0] does, or for ever
)

// term is a formula in normal form. Equal terms are one value.
type term struct {
	id      int
	kind    kind
	atom    int  // of a literal
	negated bool // of a literal
	args    []*term
	meaning *Formula // says the same

	// An until or a release can be owed from one moment to the next, and has a slot in a Set for that.
	slot int
	owed Set // its slot, and those of the terms that it makes owed anyway
}

// normalizer builds terms.
type normalizer struct {
	terms map[string]*term
	slots []*term
	full  bool // there are more temporal terms than slots
}

// normal returns the term for f, or for its negation.
func (n *normalizer) normal(f *Formula, negated bool) *term {
	t := n.build(f, negated)
	t.meaning = f
	if negated {
		t.meaning = Not(f)
	}
	return t
}

func (n *normalizer) build(f *Formula, negated bool) *term {
	if f.Op == OpNot {
		return n.normal(f.Args[0], !negated)
	}
	args := make([]*term, len(f.Args))
	for i, arg := range f.Args {
		args[i] = n.normal(arg, negated)
	}
	// Negation turns each operator into its dual.
	unlessNegated := func(plain, dual kind) kind {
		if negated {
			return dual
		}
		return plain
	}
	switch f.Op {
	case OpAtom:
		return n.intern(term{kind: literal, atom: f.Atom, negated: negated})
	case OpAnd:
		return n.intern(term{kind: unlessNegated(conjunction, disjunction), args: args})
	case OpOr:
		return n.intern(term{kind: unlessNegated(disjunction, conjunction), args: args})
	case OpAlways:
		return n.intern(term{kind: unlessNegated(release, until), args: []*term{n.normal(Or(), negated), args[0]}})
	case OpEventually:
		return n.intern(term{kind: unlessNegated(until, release), args: []*term{n.normal(And(), negated), args[0]}})
	case OpUntil:
		return n.intern(term{kind: unlessNegated(until, release), args: args})
	case OpNot:
	}
	panic(unknownOperator)
}

func (n *normalizer) intern(t term) *term {
	ids := make([]int, len(t.args))
	for i, arg := range t.args {
		ids[i] = arg.id
	}
	key := fmt.Sprint(t.kind, t.atom, t.negated, ids)
	if known := n.terms[key]; known != nil {
		return known
	}
	t.id = len(n.terms)
	n.terms[key] = &t
	if t.kind == until || t.kind == release {
		n.giveSlot(&t)
	}
	return &t
}

// giveSlot lets a term be owed. Whoever owes "always eventually p" owes "eventually p" too. Saying so at once keeps
// the automaton from having one state with it and one without.
func (n *normalizer) giveSlot(t *term) {
	if len(n.slots) == MaxOperators {
		n.full = true
		return
	}
	t.slot = len(n.slots)
	n.slots = append(n.slots, t)
	t.owed = Set{}.with(t.slot)
	if t.kind == release {
		t.owed = t.owed.union(owedBy(t.args[1]))
	}
}

// owedBy returns the temporal terms that must be true wherever t is, as far as its conjunctions show.
func owedBy(t *term) Set {
	owed := t.owed
	if t.kind == conjunction {
		for _, arg := range t.args {
			owed = owed.union(owedBy(arg))
		}
	}
	return owed
}
