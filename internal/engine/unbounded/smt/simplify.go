package smt

import "slices"

// Assuming returns a term that equals t wherever p is true, and in which p's conjuncts no longer occur.
func (b *Builder) Assuming(p, t *Term) *Term {
	if t.IsLiteral() || p.IsLiteral() {
		return t
	}
	return b.Substitution(b.known(b.Conjuncts(p)))(t)
}

// known returns the atoms of some true formulas, and their truth values.
func (b *Builder) known(truths []*Term) (atoms, values []*Term) {
	for _, p := range truths {
		if p.IsLiteral() {
			continue
		}
		atom := p
		if p.Op == OpNot {
			atom = p.Args[0]
		}
		atoms = append(atoms, atom)
		values = append(values, b.Truth(atom == p))
		if p.Op == OpEq && p.Args[0].IsLiteral() {
			for _, other := range p.Args[0].Sort.Values {
				if other != p.Args[0] {
					atoms = append(atoms, b.Eq(other, p.Args[1]))
					values = append(values, b.False)
				}
			}
		}
	}
	return atoms, values
}

// Propagate simplifies each of some facts by what the others say outright. The results follow from the facts.
func (b *Builder) Propagate(facts []Fact) []Fact {
	facts = slices.Clone(facts)
	for changed := true; changed; {
		changed = false
		var truths []*Term
		for _, fact := range facts {
			truths = append(truths, b.Conjuncts(fact.Formula)...)
		}
		substitute := b.Substitution(b.known(truths))
		for i, fact := range facts {
			var conjuncts []*Term
			for _, conjunct := range b.Conjuncts(fact.Formula) {
				conjuncts = append(conjuncts, b.inside(conjunct, substitute))
			}
			facts[i].Formula = b.And(conjuncts...)
			changed = changed || facts[i].Formula != fact.Formula
		}
	}
	return facts
}

// inside applies a substitution to the parts of a formula's atom, so that the formula does not erase itself.
func (b *Builder) inside(p *Term, substitute func(*Term) *Term) *Term {
	if p.Op == OpNot {
		return b.Not(b.inside(p.Args[0], substitute))
	}
	args := make([]*Term, len(p.Args))
	for i, arg := range p.Args {
		args[i] = substitute(arg)
	}
	return b.rebuild(p, args)
}
