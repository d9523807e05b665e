package smt

import "slices"

// mostInstances limits the instances that Bounded makes of one quantifier.
const mostInstances = 200

// Bounded weakens each "for all x there is a y" over a sort to the x that the facts name. Otherwise each y that a solver
// makes up is a new x, without end. The results follow from the facts.
func (b *Builder) Bounded(facts []Fact, sort *Sort) []Fact {
	w := &weakener{Builder: b, sort: sort, alternates: map[signed]bool{}, done: map[signed]*Term{}, dropped: map[signed]*Term{}}
	facts = slices.Clone(facts)
	Walk(func(t *Term) bool {
		if t.Sort == sort && isName(t) {
			w.named = append(w.named, t)
		}
		return true
	}, Formulas(facts)...)
	for i := range facts {
		facts[i].Formula = w.bounded(signed{facts[i].Formula, true})
	}
	return facts
}

// isName reports whether a term is made of constants and functions alone.
func isName(t *Term) bool {
	return t.Op == OpApply && !slices.ContainsFunc(t.Args, func(arg *Term) bool { return !isName(arg) })
}

// signed is a formula in a place where it is asserted or, under an odd number of negations, denied. One that is
// asserted may be replaced by a weaker one, and one that is denied by a stronger.
type signed struct {
	*Term
	asserted bool
}

func (s signed) universal() bool   { return s.isQuantifier() && (s.Op == OpForall) == s.asserted }
func (s signed) existential() bool { return s.isQuantifier() && !s.universal() }

type weakener struct {
	*Builder
	sort  *Sort
	named []*Term

	alternates    map[signed]bool
	done, dropped map[signed]*Term
}

// eachPart rebuilds a formula from what change makes of its parts. An atom stays as it is.
func (w *weakener) eachPart(s signed, change func(signed) *Term) *Term {
	part := func(p *Term) *Term { return change(signed{p, s.asserted}) }
	switch {
	case s.Op == OpNot:
		return w.Not(change(signed{s.Args[0], !s.asserted}))
	case s.Op == OpAnd || s.Op == OpOr:
		parts := make([]*Term, len(s.Args))
		for i, arg := range s.Args {
			parts[i] = part(arg)
		}
		return w.junction(s.Op, parts)
	case s.isQuantifier():
		return w.rebuild(s.Term, []*Term{s.Args[0], part(s.Args[1])})
	case s.Op == OpEq && s.Args[0].Sort == Bool && s.height > 0:
		return part(w.And(w.Implies(s.Args[0], s.Args[1]), w.Implies(s.Args[1], s.Args[0])))
	}
	return s.Term
}

func (w *weakener) hasExistential(s signed) bool {
	found, known := w.alternates[s]
	if !known && s.height > 0 {
		found = s.existential()
		w.eachPart(s, func(part signed) *Term {
			found = found || w.hasExistential(part)
			return part.Term
		})
		w.alternates[s] = found
	}
	return found
}

// withoutExistentials takes each existential part for granted.
func (w *weakener) withoutExistentials(s signed) *Term {
	switch {
	case s.existential():
		return w.Truth(s.asserted)
	case !w.hasExistential(s):
		return s.Term
	case w.dropped[s] == nil:
		w.dropped[s] = w.eachPart(s, w.withoutExistentials)
	}
	return w.dropped[s]
}

func (w *weakener) bounded(s signed) *Term {
	switch {
	case !w.hasExistential(s):
		return s.Term
	case w.done[s] != nil:
	case s.universal():
		w.done[s] = w.atNamed(s)
	default:
		w.done[s] = w.eachPart(s, w.bounded)
	}
	return w.done[s]
}

// atNamed returns a universal formula without its existential parts, together with its instances at the named terms.
func (w *weakener) atNamed(s signed) *Term {
	if s.Args[0].Sort != w.sort {
		return s.Term
	}
	instances := []*Term{s.Term}
	for level := s.Term; level.Op == s.Op && level.Args[0].Sort == w.sort; level = level.Args[1] {
		if len(instances)*len(w.named) > mostInstances {
			return s.Term
		}
		instances = w.instantiated(instances, s.Op)
	}
	parts := []*Term{w.withoutExistentials(s)}
	for _, instance := range instances {
		parts = append(parts, w.bounded(signed{instance, s.asserted}))
	}
	if s.asserted {
		return w.And(parts...)
	}
	return w.Or(parts...)
}

// instantiated puts each named term for the outermost variable of each formula that still has one.
func (w *weakener) instantiated(formulas []*Term, op Op) (instances []*Term) {
	for _, p := range formulas {
		if p.Op != op || p.Args[0].Sort != w.sort {
			instances = append(instances, p)
			continue
		}
		for _, name := range w.named {
			instances = append(instances, w.instantiate(p.Args[1], p.Args[0], name, map[*Term]*Term{}))
		}
	}
	return instances
}
