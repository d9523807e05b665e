package specgen

import "fmt"

// temporal writes a formula, as often under a quantifier as not. Only a leading forall lets the engine keep symmetry.
func (g *generator) temporal() string {
	s := g.claimScope()
	if g.chance(40) {
		return s.formula(2)
	}
	if g.chance(33) {
		// The negation must hold of every node at once, so its automaton grows as a power.
		return s.quantified("exists", pick(g, 1, 4/max(g.Nodes, 2)))
	}
	return s.quantified("forall", 2)
}

func (s scope) quantified(quantifier string, depth int) string {
	binder, inner := s.constantBinder()
	return fmt.Sprintf("%s %s: %s", quantifier, binder, inner.formula(depth))
}

// constantBinder picks a set that reads no state. It returns "x in S" and the scope inside.
func (s scope) constantBinder() (string, scope) {
	t := s.nodeType()
	domain := "nodes"
	switch {
	case !s.chance(30):
	case s.Nodes < 4 && s.uses(Structure, 25):
		t = setOf(t)
		domain = pick(s.generator, "subsets(nodes)", "{nodes - {v} for v in nodes}")
		if !s.hasNode() || s.Nodes > 2 {
			name, inner := s.bind(t)
			other, inner := inner.bind(t.elem)
			return fmt.Sprintf("%s in {{v} for v in nodes}: forall %s in %[1]s", name, other), inner
		}
	case len(s.roles) > 0:
		home := pick(s.generator, s.roles...)
		name, inner := s.bind(t)
		return name + " in " + home.set(), inner.seeingRole(name, home)
	case s.asymmetry == usesRoot:
		domain = "nodes - {root}"
	case s.hasNode():
		t = pick(s.generator, s.enums[1], rangeType("0", "1"))
		domain = t.domain()
	}
	name, inner := s.bind(t)
	return name + " in " + domain, inner
}

// formula writes a formula in parentheses. The shapes that people write are more common than chance would make them.
func (s scope) formula(depth int) string {
	if depth == 0 {
		return s.atom()
	}
	part := func() string { return s.formula(s.IntN(depth)) }
	p := s.atom()
	shape := func(format string) form { return func() string { return fmt.Sprintf(format, p, s.atom()) } }
	return "(" + s.oneOf(
		func() string { return pick(s.generator, "always ", "eventually ", "□ ", "◇ ", "not ") + part() },
		func() string { return part() + pick(s.generator, " until ", " leadsto ") + part() },
		func() string { return part() + pick(s.generator, " and ", " or ", " implies ") + part() },
		func() string { return pick(s.generator, "always eventually ", "eventually always ") + p },
		shape(pick(s.generator,
			"(always eventually %s) implies (always eventually %s)",
			"(eventually always %s) implies (eventually %s)",
			"always (%s implies (%[1]s until %s))",
			"(eventually %s) implies (eventually always (%[1]s or %s))",
			"(eventually always %s) or (eventually always not %[1]s) or always %s")),
		when(depth > 1 && s.chance(50), func() string {
			return pick(s.generator, "", "always ", "eventually ") + "(" + s.quantified(pick(s.generator, "forall", "exists"), 1) + ")"
		}),
	) + ")"
}

func (s scope) atom() string {
	if s.hasNode() && s.chance(80) {
		return s.probe()
	}
	return s.claim()
}

// leadsToOverSet writes a liveness property whose leading quantifiers range over any constant sets.
func (g *generator) leadsToOverSet() string {
	first, s := g.claimScope().constantBinder()
	second, s := s.constantBinder()
	premise := s.atom()
	return fmt.Sprintf("forall %s: forall %s: %s leadsto %s", first, second, premise, pick(g, "not "+premise, s.atom()))
}
