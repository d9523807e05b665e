package specgen

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

type variable struct {
	term
	reserved bool // only the style's own statements assign it, which keeps the state space small
}

type message struct {
	name   string
	fields []term
}

// definition is a def or a proc.
type definition struct {
	name   string
	params []term
	result *typ
	global bool
}

type rule struct {
	name     string
	locals   []term
	receives bool
	role     *role // or nil
}

func (g *generator) declareVar(t term, init string, reserved bool) *variable {
	g.vars = append(g.vars, &variable{t, reserved})
	if g.uses(Structure, 15) {
		t.typ = &typ{text: g.aliased(t.typ)}
	}
	g.declare("%s %s", t.declaredAs("var"), init)
	return g.vars[len(g.vars)-1]
}

// maybeVolatile starts the declaration of a variable whose value is written in the steady scope.
func (g *generator) maybeVolatile(t term) string {
	if g.crashes && g.chance(50) {
		return t.declaredAs("volatile var")
	}
	return t.declaredAs("var")
}

// reserve declares a variable of the style's own.
func (g *generator) reserve(name string, t *typ, init string) {
	g.declareVar(term{text: name, typ: t}, "= "+init, true)
}

// steadyScope is for a declared value that a crash may bring back, and that so bears on symmetry as a rule does.
func (g *generator) steadyScope() scope {
	return scope{generator: g, depth: 1, hasSelf: true, initial: true}.with(term{text: "self", typ: g.nodeType()})
}

func (g *generator) initialScope() scope {
	s := g.steadyScope()
	s.mayUseRoot = true
	return s
}

// freeVars declares variables for random statements, whose values on all nodes together number about the given most.
func (g *generator) freeVars(most float64) {
	if g.language > Core {
		most = math.Pow(most, 0.6) // the environment multiplies the states
	}
	room := math.Pow(most, 1/float64(g.Nodes))
	names := shuffled(g.Rand, []string{"next", "queue", "parent", "count", "step", "état"})
	if g.chance(35) {
		g.freeVar(term{g.fresh("note"), g.anyType(math.Sqrt(room)), true})
		room /= 2
	}
	for i := 0; i == 0 || i < 3 && room >= 2; i++ {
		room /= g.freeVar(term{text: names[i], typ: g.roomyType(room)}).typ.size
	}
}

// roomyType prefers a type that is more than a bool.
func (g *generator) roomyType(most float64) *typ {
	if t := g.anyType(most); t.size > 2 {
		return t
	}
	return g.anyType(most)
}

func (g *generator) freeVar(t term) *variable {
	s := g.initialScope()
	switch {
	case g.crashes && g.chance(60):
		g.vars = append(g.vars, &variable{term: t})
		g.declare("%s = %s", t.declaredAs("volatile var"), g.steadyScope().value(t.typ))
		return g.vars[len(g.vars)-1]
	case g.chance(8):
		return g.declareVar(t, fmt.Sprintf("in {%s, %s}", s.value(t.typ), s.value(t.typ)), false)
	case t.typ.empty() != "" && g.chance(50):
		return g.declareVar(t, "= "+t.typ.empty(), false)
	default:
		return g.declareVar(t, "= "+s.value(t.typ), false)
	}
}

// declareMessage declares a message with the given fields, and perhaps more, which have at most the given number of values.
func (g *generator) declareMessage(name string, most float64, fields ...term) *message {
	if most >= 2 && g.chance(75) {
		t := pick(g, g.vars...).typ
		if t.size > most || g.chance(30) {
			t = g.anyType(most)
		}
		fields = append(fields, term{text: "load", typ: t})
	}
	if g.chance(20) {
		fields = append(fields, term{"mark", g.anyType(3), true})
	}
	g.messages = append(g.messages, &message{name, fields})
	g.declare("message %s%s", name, g.withTint(mapped(fields, term.declaration), "ghost tint: 0..1"))
	return g.messages[len(g.messages)-1]
}

// helpers declares defs and procs for the rules and the properties.
func (g *generator) helpers() {
	for range g.IntN(3) {
		def := definition{name: g.fresh("local"), params: g.params(50, 1e6)}
		s := g.ruleScope(def.params...)
		def.result = pick(g, boolType, s.usedType())
		g.declareDef(def, s)
	}
	for range g.IntN(3) {
		name, s := g.claimScope().bind(g.nodeType())
		s.ghosts = false // so that a bound or an assume may call it without changing the state
		def := definition{name: g.fresh("global"), params: []term{{text: name, typ: g.nodeType()}}, global: true}
		def.result = pick(g, boolType, s.usedType())
		g.declareDef(def, s)
	}
	for range pick(g, 0, 0, 1, 2) {
		proc := definition{name: g.fresh("update"), params: g.params(70, 1e6)}
		g.declare("proc %s%s %s", proc.name, parenthesized(mapped(proc.params, term.declaration)), g.ruleScope(proc.params...).deeper().block())
		g.procs = append(g.procs, proc)
	}
}

func (g *generator) declareDef(def definition, s scope) {
	g.declare("def %s%s = %s", def.name, parenthesized(mapped(def.params, term.declaration)), s.value(def.result))
	g.defs = append(g.defs, def)
}

// params makes up parameters, with the given chance, that have at most the given number of values together.
func (g *generator) params(percent int, most float64) []term {
	var params []term
	for len(params) < 2 && most >= 2 && g.chance(percent) {
		t := pick(g, g.vars...).typ
		if t.size > most || g.chance(40) {
			t = g.anyType(min(most, 8))
		}
		params = append(params, term{text: g.fresh("p"), typ: t})
		most /= t.size
		percent /= 3
	}
	return params
}

// draft is a rule in the making.
type draft struct {
	scope
	home   *role // or nil
	head   string
	guards []string
	assume string
	lines  []string
}

// own starts an input or an action.
func (g *generator) own(kind, name string, params ...term) *draft {
	return g.draft(rule{name: name, locals: params}, kind+" "+name+parenthesized(mapped(params, term.declaration)))
}

func (g *generator) draft(r rule, head string) *draft { return g.draftIn(g.someRole(), r, head) }

func (g *generator) draftIn(home *role, r rule, head string) *draft {
	r.role = home
	g.rules = append(g.rules, r)
	return &draft{scope: g.ruleScope().in(r.role).with(r.locals...), home: r.role, head: head}
}

// receive starts a rule that calls the message's fields by their own names, and its sender "sender".
func (g *generator) receive(name string, m *message) *draft {
	locals := append(slices.Clone(m.fields), term{text: "sender", typ: g.nodeType()})
	names := g.withTint(mapped(m.fields, func(field term) string { return field.text }), "tint")
	d := g.draft(rule{name: name, locals: locals, receives: true}, fmt.Sprintf("receive %s: %s%s from sender", name, m.name, names))
	if !g.wholeMessages && g.chance(50) {
		d.do("«if tint == 1 { shade = 1 - shade }»")
	}
	return d
}

func (d *draft) when(guards ...string) *draft {
	d.guards = append(d.guards, guards...)
	return d
}

// maybeGuarded adds a random guard with the given chance.
func (d *draft) maybeGuarded(percent int) *draft {
	if d.chance(percent) {
		d.when(pick(d.generator, d.cond(), "("+d.cond()+" or "+d.cond()+")"))
	}
	if strings.HasPrefix(d.head, "input") && d.chance(percent/3) {
		s := d.scope
		s.global = true
		s.ghosts = d.chance(30)
		d.assume = " assume " + s.deeper().claim() + " or " + s.deeper().cond()
	}
	return d
}

func (d *draft) do(lines ...string) *draft {
	d.lines = append(d.lines, lines...)
	return d
}

// improvise adds one of the given numbers of random statements.
func (d *draft) improvise(counts ...int) *draft {
	var lines []string
	lines, d.scope = d.statements(pick(d.generator, counts...))
	return d.do(lines...)
}

func (d *draft) maybeStirred(percent int) *draft {
	if d.chance(percent) {
		d.do(d.stir())
	}
	return d
}

func (d *draft) finish() {
	if d.home != nil && len(d.home.vars) > 0 || len(d.globals) > 0 {
		d.improvise(0, 0, 1) // the styles' own statements know neither sort of variable
	}
	if len(d.events) > 0 && d.chance(60) {
		d.do(d.emission())
	}
	if d.chance(30) {
		d.do(pick(d.generator, "«shade = 1 - shade»", "«shade = 1»", "«shade = shade + 1»"))
	}
	text := d.head
	if len(d.guards) > 0 {
		text += " when " + strings.Join(d.guards, " and ")
	}
	d.declareIn(d.home, "%s%s {\n  %s\n}", text, d.assume, strings.Join(d.lines, "\n  "))
}
