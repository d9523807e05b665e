package specgen

import (
	"fmt"
	"strings"
)

func (g *generator) properties() {
	// howMany draws the number of properties of a kind. Richer specs have fewer of each, and more kinds.
	howMany := func(least int) int {
		if g.language > Core {
			least--
		}
		return least + g.IntN(2)
	}
	s := g.claimScope()
	var invariants []string
	for range howMany(2) {
		invariants = append(invariants, g.fresh("always"))
		claim := g.oneOf(s.claim, s.joined(" or "), s.joined(" implies "))
		if g.uses(Faults, 15) {
			claim = "(" + claim + ") and " + s.joined(" or ")()
		}
		g.declare("invariant %s: %s", invariants[len(invariants)-1], claim)
	}
	for range howMany(1) {
		g.declare("reachable %s: %s", g.fresh("sometime"), g.oneOf(s.claim, s.joined(" and ")))
	}
	for range howMany(1) {
		g.declare("step %s%s", g.fresh("each"), g.stepProperty())
	}
	for range howMany(2) {
		write := g.leadsTo
		if g.uses(Structure, 30) {
			write = g.leadsToOverSet
		}
		g.declare("liveness %s: %s", g.fresh("eventually"), write())
	}
	if g.language > Core {
		for range howMany(2) {
			g.declare("temporal %s: %s", g.fresh("unfolds"), g.temporal())
		}
	}
	if g.uses(Structure, 8) {
		g.graphClaim()
	}
	g.declare("proof induction: %s", strings.Join(invariants[:min(len(invariants), 1+g.IntN(2))], ", "))

	reader := "forall v in nodes: v.shade <= 1"
	if len(g.messages) > 0 && !g.wholeMessages {
		reader += " and forall m in " + pick(g, g.messages...).name + ": m.tint <= 1"
	}
	g.declare("«invariant shaded: %s»", reader)
}

// graphClaim passes graphs through defs, a let, an if and after.
func (g *generator) graphClaim() {
	name, s := g.claimScope().bind(g.nodeType())
	g.declare("def near_by(%s: node) = %s", name, s.graph())
	g.declare("def web = [v -> v for v in nodes if %s]", g.claimScope().claim())
	g.declare("step woven: forall %s in nodes: let both = web + (if %s then near_by(%[1]s) else after(web)): acyclic(both)", name, s.cond())
}

func (s scope) joined(operator string) form {
	return func() string { return s.claim() + operator + s.claim() }
}

func (g *generator) stepProperty() string {
	var head string
	var s scope
	if g.chance(50) {
		on := pick(g, g.rules...)
		s = g.claimScope().with(term{text: "self", typ: g.nodeType()}).seeing("self").in(on.role).with(on.locals...)
		s.hasSelf = true
		head = " on " + on.name + ": "
	} else {
		var name string
		name, s = g.claimScope().bind(g.nodeType())
		head = fmt.Sprintf(": %s %s in nodes: ", pick(g, "forall", "forall", "exists"), name)
	}
	stepping := s
	stepping.step = true
	return head + g.oneOf(
		func() string { return fmt.Sprintf("%s implies after(%s)", s.cond(), s.cond()) },
		func() string { return fmt.Sprintf("%s implies after(%[1]s)", s.cond()) },
		func() string { return fmt.Sprintf("%s == after(%[1]s) or %s", s.value(s.usedType()), stepping.cond()) },
		func() string { return fmt.Sprintf("%s or after(%s)", stepping.cond(), s.claim()) },
	)
}

func (g *generator) leadsTo() string {
	s := g.claimScope()
	head := ""
	condition := s.claim
	for range pick(g, 0, 1, 1, 1, 2) {
		var name string
		name, s = s.bind(g.nodeType())
		head += "forall " + name + " in nodes: "
		condition = func() string { return g.oneOf(s.probe, s.probe, s.cond, s.claim) }
	}
	premise := condition()
	if g.chance(45) {
		return head + premise + " leadsto not " + premise
	}
	return head + pick(g, premise, premise, "true") + " leadsto " + condition()
}
