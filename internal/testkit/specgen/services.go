package specgen

import (
	"fmt"
	"slices"
	"strings"
)

// declareEvents declares what the rules may emit, and settles which sort of service they are held to.
func (g *generator) declareEvents() {
	g.mirrored = g.chance(35)
	side := g.enums[1]
	shown := pick(g, boolType, side, g.nodeType(), g.nodeType(), optionalOf(side), setOf(side), mapOf(side, boolType), seqOf(1, side))
	g.events = []*message{{name: "begun"}, {name: "shown", fields: []term{{text: "what", typ: shown}}}}
	if g.chance(12) {
		// The second emission leaves the ghost undefined, and the third shows that.
		g.events = append(g.events, &message{name: "counted", fields: []term{{text: "what", typ: rangeType("0", "1")}}})
		g.declare("ghost global var tally: 0..1 = 0")
		g.declare("input count_up { emit counted(tally)  tally = tally + 1 }")
	}
	for _, e := range g.events {
		g.declare("event %s%s", e.name, parenthesized(mapped(e.fields, term.declaration)))
	}
}

// emission writes the statements with which a rule emits. A spec that serves as its own service emits once at most.
func (s scope) emission() string {
	emit := func() string {
		e := pick(s.generator, s.events...)
		inner := s.deeper()
		if s.chance(25) {
			inner = inner.forGhost()
		}
		return "emit " + e.name + inner.arguments(e.fields)
	}
	return s.oneOf(emit, emit, emit,
		func() string { return fmt.Sprintf("if %s { %s }", s.deeper().cond(), emit()) },
		when(!s.mirrored, func() string { return emit() + "; " + emit() }),
		when(!s.mirrored && s.events[1].fields[0].typ.kind == nodeKind, func() string {
			s.Symmetric = false
			s.Anonymous = false
			return "for each in nodes { emit shown(each) }"
		}))
}

// implement writes the service. It must come before the properties, which a mirror leaves out.
func (g *generator) implement() {
	if g.mirrored {
		g.service = g.mirror()
	} else {
		g.service = g.automaton()
	}
	g.declare("implements serves: %q", serviceFile)
}

// mirror is the spec itself, with some change that may cost it histories.
func (g *generator) mirror() []string {
	declarations := filtered(g.declarations, func(declaration string) bool { return !isClaim(declaration) })
	if len(g.roles) > 0 {
		g.Symmetric = false // the engine need not see that the two specs have the same roles
	}
	var rules []int
	for i, declaration := range declarations {
		if slices.Contains([]string{"action", "input", "receive"}, firstWord(declaration)) {
			rules = append(rules, i)
		}
	}
	if len(rules) > 0 && g.chance(65) {
		i := pick(g, rules...)
		s := g.ruleScope().flat()
		declarations[i] = strings.Replace(declarations[i], "{\n", "{\n  if "+s.cond()+" { return }\n", 1)
	}
	return declarations
}

func firstWord(declaration string) string {
	word, _, _ := strings.Cut(declaration, " ")
	return word
}

func isClaim(declaration string) bool {
	return slices.Contains([]string{"liveness", "temporal", "reachable", "serializable"}, firstWord(declaration))
}

// automaton is a service that knows nothing of the spec but its events. It has silent steps, and several ways to
// follow one event. Its enum lists the values in another order.
func (g *generator) automaton() []string {
	sides := "far, near"
	if g.events[1].fields[0].typ.kind != mapKind && g.chance(50) {
		sides = "beyond, " + sides
	}
	declarations := []string{
		"const ONE = 7", // the spec's own value overrides this
		"enum Side { " + sides + " }",
		pick(g, "global var", "var") + " stage: 0..2 " + pick(g, "= 0", "= 0", "in 0..ONE"),
		"global var holder: node? = none",
		"const TOP = ONE + 1",
	}
	var moves []string
	var oddGuard string
	if g.chance(30) {
		var more []string
		oddGuard, more = g.oddService()
		declarations = append(declarations, more...)
	}
	for _, e := range g.events {
		if len(moves) > 0 && g.chance(15) {
			continue // the event is hidden
		}
		declarations = append(declarations, "event "+e.name+parenthesized(mapped(e.fields, term.declaration)))
		for range pick(g, 1, 2, 2, 3) {
			moves = append(moves, g.serviceMove(e, oddGuard))
		}
	}
	for range g.IntN(3) {
		moves = append(moves, g.serviceMove(nil, oddGuard))
	}
	if g.chance(15) {
		declarations = append(declarations, "bound low: forall v in nodes: "+pick(g, "holder != v", "stage_of(v) < 2"))
	}
	reader := "v.stage"
	if strings.HasPrefix(declarations[2], "global") {
		reader = "stage"
	}
	return slices.Concat(declarations, moves, []string{"def stage_of(v: node) = " + reader})
}

// oddService writes a guard, with what it needs declared, by which a service has other symmetries than the spec.
func (g *generator) oddService() (guard string, declarations []string) {
	g.Symmetric = false
	g.Anonymous = false
	switch g.IntN(5) {
	case 0:
		return "self " + pick(g, "in", "not in") + " rest", shuffled(g.Rand, []string{"role lead { }", "role rest[N - 1] { }"})
	case 1:
		return "holder != succ", []string{"topology ring"}
	case 2:
		return "self != first", []string{"global var first: node = " + pick(g, "root", "max(nodes)")}
	default:
		return g.oddTest("self"), nil
	}
}

// serviceMove writes a rule that emits the event or, given nil, nothing. It may take on the odd guard, if there is one.
func (g *generator) serviceMove(e *message, oddGuard string) string {
	head := g.anyKind() + " " + g.fresh("serve")
	guard := pick(g, "true", "true", "stage == 0", "stage == ONE", "stage != 0", "stage != TOP", "holder in {none, self}")
	if oddGuard != "" && g.chance(60) {
		guard += " and " + oddGuard
	}
	effect := pick(g, "", "stage = 0", "stage = 1", "stage = 2", "stage = (stage + 1) % 3", "holder = self", "holder = none")
	if g.chance(4) {
		effect = "stage = stage + 1"
	}
	if e != nil {
		head += parenthesized(mapped(e.fields, term.declaration))
		effect += "\n  emit " + e.name + parenthesized(mapped(e.fields, func(field term) string { return field.text }))
		if len(e.fields) > 0 && g.chance(25) {
			guard += " and " + fieldTest(e.fields[0])
		}
		if len(e.fields) > 0 && e.fields[0].typ.kind == nodeKind && g.chance(40) {
			guard += " and (what == self or stage != 0)"
		}
	}
	return fmt.Sprintf("%s when %s {\n  %s\n}", head, guard, effect)
}

// fieldTest is true of some values of an event's field.
func fieldTest(field term) string {
	switch field.typ.kind {
	case boolKind:
		return field.text
	case nodeKind:
		return field.text + " == self"
	case setKind, seqKind:
		return "near in " + field.text
	case mapKind:
		return field.text + "[near]"
	case intKind:
		return field.text + " <= stage"
	default:
		return field.text + " != far"
	}
}
