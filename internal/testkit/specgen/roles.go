package specgen

import (
	"fmt"
	"strings"
)

// role collects what is declared inside it, since a file can open a role only once.
type role struct {
	name    string
	count   string // empty for a role of one node
	vars    []*variable
	members []string
}

// set writes the role's nodes.
func (r *role) set() string {
	if r.count == "" {
		return "{" + r.name + "}"
	}
	return r.name
}

// castRoles splits the nodes into two or three roles, and gives each a variable. They may share its name.
func (g *generator) castRoles() {
	g.topology = "complete"
	g.Anonymous = false
	boss := &role{name: "boss", count: pick(g, "", "", "1", "N / 2", "N - N")}
	if g.hasDirectory {
		boss.count = ""
	}
	crew := &role{name: "crew", count: "N - 1"}
	if boss.count != "" {
		crew.count = "N - (" + boss.count + ")"
	}
	g.roles = []*role{boss, crew}
	if g.Nodes > 2 && boss.count == "" && g.chance(25) {
		crew.count = "N - 2"
		g.roles = append(g.roles, &role{name: "guest", count: "ONE"})
	}
	g.roles = shuffled(g.Rand, g.roles)
	for _, r := range g.roles {
		if g.chance(70) {
			own := term{text: pick(g, "own", "own_"+r.name), typ: pick(g, boolType, g.anyType(3)), ghost: g.chance(10)}
			r.vars = append(r.vars, &variable{term: own})
			g.declareIn(r, "%s = %s", g.maybeVolatile(own), g.steadyScope().value(own.typ))
		}
	}
	if g.chance(45) {
		g.roster(boss)
	}
}

// roster has the boss keep track of the crew, in a variable whose type names that role.
func (g *generator) roster(boss *role) {
	node := g.nodeType()
	kind := pick(g, "crew?", "set of crew", "map crew to bool")
	var start, update string
	var readAs *typ // how random expressions may read it, if at all
	switch kind {
	case "crew?":
		start = "none"
		update = "roster = member"
		readAs = optionalOf(node)
	case "set of crew":
		start = "{}"
		update = "roster = roster + {member}"
		readAs = setOf(node)
	default:
		start = "{c: false for c in crew}"
		update = "roster[member] = true"
	}
	g.declareIn(boss, "var roster: %s = %s", kind, start)
	if readAs != nil {
		boss.vars = append(boss.vars, &variable{term: term{text: "roster", typ: readAs}, reserved: true})
	}
	head := pick(g, "enrol(member: crew)", "enrol(member: node) when member in crew")
	if g.chance(g.ruleRisk) {
		head = "enrol(member: node)"
	}
	g.declareIn(boss, "%s %s { %s }", g.anyKind(), head, update)
	g.declare("reachable enrolled: exists b in %s: b.roster != %s", boss.set(), start)
	if boss.count == "" && g.chance(50) {
		g.declare("temporal enrols: %s eventually boss.roster != %s", pick(g, "", "always"), start)
	}
}

func (g *generator) declareRoles() {
	for _, r := range g.roles {
		head := r.name
		if r.count != "" {
			head += "[" + r.count + "]"
		}
		g.declare("role %s {\n  %s\n}", head, strings.Join(r.members, "\n  "))
	}
}

// declareIn declares something in a role, on one line, or outside any if the role is nil.
func (g *generator) declareIn(home *role, format string, args ...any) {
	if home == nil {
		g.declare(format, args...)
		return
	}
	home.members = append(home.members, strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", " "))
}

// homes lists the places for a declaration: outside any role, and in each.
func (g *generator) homes() []*role { return append([]*role{nil}, g.roles...) }

// someRole picks the place for a declaration, which is mostly outside any role.
func (g *generator) someRole() *role {
	if len(g.roles) == 0 || g.chance(60) {
		return nil
	}
	return pick(g, g.roles...)
}

// in brings the variables of a role, which may be nil, into sight.
func (s scope) in(home *role) scope {
	if home != nil {
		for _, v := range home.vars {
			s = s.with(v.term)
		}
	}
	return s
}

// seeingRole brings into sight the variables that a node has through its role.
func (s scope) seeingRole(node string, home *role) scope {
	if home != nil {
		for _, v := range home.vars {
			s = s.with(term{node + "." + v.text, v.typ, v.ghost})
		}
	}
	return s
}

// roleClaim is a condition on the nodes of one role.
func (s scope) roleClaim() string {
	home := pick(s.generator, s.roles...)
	name, inner := s.bind(s.nodeType())
	quantifier := pick(s.generator, "forall", "exists")
	if len(home.vars) == 0 || home.vars[0].text == "own" || s.chance(60) {
		return fmt.Sprintf("%s %s in %s: %s", quantifier, name, home.set(), inner.seeingRole(name, home).cond())
	}
	// On a plain node, the variable is picked when the spec runs.
	own := home.vars[0]
	test := inner.flat().test(term{text: name + "." + own.text, typ: own.typ}, inner)
	if own.ghost && !s.ghosts {
		test = inner.cond()
	}
	if !s.chance(s.risk) {
		test = fmt.Sprintf("%s in %s and (%s)", name, home.set(), test)
	}
	return fmt.Sprintf("%s %s in nodes: %s", quantifier, name, test)
}

// declareGlobals declares a variable of the whole system, a ghost, or both.
func (g *generator) declareGlobals() {
	s := scope{generator: g, depth: 1, initial: true, mayUseRoot: true}.with(term{text: "root", typ: g.nodeType()})
	for _, ghost := range []bool{false, true} {
		if !g.chance(60) || !ghost && g.comparesSerially {
			continue
		}
		shared := term{text: g.fresh("shared"), typ: g.roomyType(5), ghost: ghost}
		start := "= " + s.value(shared.typ)
		if g.chance(15) {
			start = fmt.Sprintf("in {%s, %s}", s.value(shared.typ), s.value(shared.typ))
		}
		g.globals = append(g.globals, &variable{term: shared})
		g.declare("%s %s", shared.declaredAs("global var"), start)
	}
}
