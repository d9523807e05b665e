package specgen

import (
	"fmt"
	"slices"
	"strings"
)

// statements writes some statements that send nothing. It returns the scope after them too.
func (s scope) statements(count int) ([]string, scope) {
	var lines []string
	for range count {
		if s.chance(22) {
			var line string
			line, s = pick(s.generator, s.let, s.choice)()
			lines = append(lines, line)
		}
		lines = append(lines, s.statement())
	}
	return lines, s
}

func (s scope) introduce(format, value string, t *typ) (string, scope) {
	name, after := s.bind(t)
	return fmt.Sprintf(format, name, value), after
}

func (s scope) let() (string, scope) {
	t := s.usedType()
	return s.introduce("let %s = %s", s.value(t), t)
}

// usedType is the type of some term in sight, so that a new value of it may find a use.
func (s scope) usedType() *typ {
	found, _ := s.find(func(*typ) bool { return true })
	return found.typ
}

func (s scope) choice() (string, scope) {
	t := s.usedType()
	options := "{" + s.value(t) + ", " + s.value(t) + "}"
	source := s.collection()
	if source.typ.kind == setKind && s.chance(50) {
		t = source.typ.elem
		options = source.text
		if !s.chance(s.risk) {
			options += " + " + s.plain(source.typ)
		}
	}
	return s.introduce("choose %s in %s", options, t)
}

func (s scope) statement() string {
	d := s.deeper()
	if !s.noAsserts && s.uses(Faults, 2+s.risk/5) {
		return fmt.Sprintf("assert %s or %s or %s%s", d.cond(), d.cond(), d.cond(), pick(s.generator, "", ` "as planned"`))
	}
	if s.uses(Structure, 6) {
		return "if " + d.cond() + " { return }"
	}
	nested := s.depth > 0
	assignment := func() string { return s.assignment(false) }
	return s.oneOf(assignment, assignment, assignment, assignment, s.ghostStatement, s.ghostStatement, s.mapLoop,
		when(nested, func() string {
			return "if " + d.cond() + " " + d.block() + s.oneOf(fixed(" "),
				func() string { return " else " + d.block() },
				func() string { return " else if " + d.cond() + " " + d.block() + " else " + d.block() })
		}),
		when(nested, d.loop),
		when(nested && s.asymmetry == loopsFreely, d.loop),
		when(len(s.procs) > 0 && !s.noCalls, func() string {
			proc := pick(s.generator, s.procs...)
			return proc.name + "(" + strings.Join(mapped(proc.params, func(param term) string { return d.stored(param.typ) }), ", ") + ")"
		}),
	)
}

func (s scope) block() string {
	lines, _ := s.statements(pick(s.generator, 1, 1, 2))
	return "{ " + strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "; ") + " }"
}

// target picks a variable that random statements may assign.
func (s scope) target(suits func(*variable) bool) *variable {
	candidates := slices.Concat(s.vars, s.globals)
	for _, r := range s.roles {
		candidates = append(candidates, r.vars...)
	}
	for _, v := range shuffled(s.Rand, candidates) {
		if !v.reserved && suits(v) && slices.Contains(s.terms, v.term) {
			return v
		}
	}
	return nil
}

func (s scope) assignment(ghost bool) string {
	v := s.target(func(v *variable) bool { return v.ghost == ghost })
	if v == nil {
		return ""
	}
	return s.assign(v.text, v.typ)
}

// stir stores a freely chosen value, which keeps a state space from being trivial.
func (s scope) stir() string {
	v := s.target(func(v *variable) bool { return !v.ghost })
	key := v.typ
	for len(key.values) == 0 && key.kind != nodeKind {
		if key.kind == recordKind {
			key = pick(s.generator, key.fields...).typ
		} else {
			key = key.elem
		}
	}
	s.terms = nil
	choose, inner := s.with(term{text: "self", typ: s.nodeType()}).flat().introduce("choose %s in %s", key.domain(), key)
	inner.chosen = inner.terms[1]
	return choose + "; " + inner.assign(v.text, v.typ)
}

// assign changes a place, or some part of it.
func (s scope) assign(place string, t *typ) string {
	update := s.oneOf(
		when(t.kind == mapKind, func() string { return s.assign(place+"["+s.flat().value(t.key)+"]", t.elem) }),
		when(t.kind == recordKind, func() string {
			field := pick(s.generator, t.fields...)
			return s.assign(place+"."+field.text, field.typ)
		}),
		when(t.kind == seqKind, func() string {
			i := s.IntN(t.max)
			return fmt.Sprintf("if size(%s) > %d { %s }", place, i, s.assign(fmt.Sprintf("%s[%d]", place, i), t.elem))
		}),
		when(t.kind == seqKind, func() string { return place + " = " + s.deeper().appended(place, t) }),
		when(t.kind == setKind, func() string {
			return fmt.Sprintf("%s = %[1]s %s {%s}", place, pick(s.generator, "+", "+", "-"), s.deeper().value(t.elem))
		}),
		when(t.kind == intKind, func() string { return place + " = " + s.within(t, "("+place+" + 1 - "+t.values[0]+")") }),
		when(t.kind == enumKind, func() string {
			return fmt.Sprintf("%s = if %[1]s == %s then %s else %s", place, t.values[0], t.values[1], s.flat().value(t))
		}),
		when(t.kind == boolKind, fixed(place+" = not "+place)),
	)
	if update != "" && s.chance(65) {
		return update
	}
	return place + " = " + s.without(place).stored(t)
}

func (s scope) ghostStatement() string {
	s = s.forGhost().deeper()
	assignment := s.assignment(true)
	if assignment == "" {
		return ""
	}
	return s.oneOf(fixed(assignment), fixed(assignment),
		func() string {
			return fmt.Sprintf("if %s { %s } else { %s }", s.cond(), assignment, s.assignment(true))
		},
		func() string {
			let, inner := s.let()
			return fmt.Sprintf("if %s { %s; %s }", s.cond(), let, inner.assignment(true))
		},
	)
}

// loop runs over anything whose order the spec may depend on.
func (s scope) loop() string {
	source, ok := s.find(func(t *typ) bool { return t.kind == seqKind })
	key := s.keyType()
	switch {
	case key.kind == nodeKind && s.asymmetry == loopsFreely:
		source = term{text: pick(s.generator, "nodes", "neighbors"), typ: setOf(key)}
	case key.kind != nodeKind && !ok:
		source = term{text: key.domain(), typ: setOf(key)}
	case !ok:
		source = term{text: "[" + s.value(key) + ", " + s.value(key) + "]", typ: seqOf(2, key)}
	}
	name, inner := s.bind(source.typ.elem)
	return fmt.Sprintf("for %s in %s { %s }", name, source.text, inner.deeper().statement())
}

// mapLoop assigns at the index of each node in turn. Unless the spec loops freely, no turn reads what another writes.
func (s scope) mapLoop() string {
	v := s.target(func(v *variable) bool { return v.typ.kind == mapKind && v.typ.key.kind == nodeKind && !v.ghost })
	if v == nil {
		return ""
	}
	name, inner := s.deeper().bind(v.typ.key)
	if s.asymmetry != loopsFreely {
		inner = inner.without(v.text)
		inner.hasSelf = false // so that no def is called, which could read the map
	}
	return fmt.Sprintf("for %s in %s { %s[%[1]s] = %[4]s }", name, pick(s.generator, "nodes", "neighbors"), v.text, inner.stored(v.typ.elem))
}

// send fills the fields that are not given with random values.
func (s scope) send(m *message, to string, given ...string) string {
	args := slices.Concat(given, mapped(m.fields[len(given):], func(field term) string {
		if field.ghost {
			return s.forGhost().deeper().stored(field.typ)
		}
		return s.deeper().stored(field.typ)
	}))
	return "send " + m.name + s.withTint(args, "shade") + " to " + to
}

// withTint writes one item for each field of a message, and one for the field of the added ghost.
func (g *generator) withTint(items []string, tint string) string {
	switch {
	case g.wholeMessages:
		return parenthesized(items)
	case len(items) == 0:
		return "«(" + tint + ")»"
	default:
		return "(" + strings.Join(items, ", ") + "«, " + tint + "»)"
	}
}

// sendOne sends one message to some node.
func (s scope) sendOne(m *message) string {
	t := s.nodeType()
	if s.chance(60) {
		choose, inner := s.introduce("choose %s in %s", pick(s.generator, "nodes", "(if N > 1 then neighbors else nodes)"), t)
		return choose + "; " + inner.send(m, inner.terms[len(inner.terms)-1].text)
	}
	return s.send(m, s.deeper().node())
}

// broadcast sends in a loop over nodes. If the spec loops freely, perhaps all to one node.
func (s scope) broadcast(m *message) string {
	name, inner := s.bind(s.nodeType())
	to := name
	if s.asymmetry == loopsFreely && s.chance(50) {
		to = "self"
	}
	body := inner.send(m, to)
	if s.chance(30) {
		body = "if " + inner.deeper().cond() + " { " + body + " }"
	}
	return fmt.Sprintf("for %s in neighbors { %s }", name, body)
}
