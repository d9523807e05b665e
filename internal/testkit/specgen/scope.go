package specgen

import (
	"fmt"
	"slices"
)

// scope is the place where an expression is written. It always has some node to speak of.
type scope struct {
	*generator
	terms   []term
	chosen  term // if set, it stands wherever a simple value of its type is needed
	depth   int  // how much deeper expressions may nest
	risk    int  // the percentage of checks that are left out
	hasSelf bool
	global  bool // other nodes and the network are in sight
	ghosts  bool
	initial bool // an initial value: no variable and no def is in sight
	step    bool // after is allowed

	mayUseRoot bool // even in a symmetric spec
	noCalls    bool
	noAsserts  bool
}

// ruleScope sees one node's variables.
func (g *generator) ruleScope(locals ...term) scope {
	s := scope{generator: g, depth: 2, risk: g.ruleRisk, hasSelf: true}.with(term{text: "self", typ: g.nodeType()})
	for _, v := range slices.Concat(g.vars, g.globals) {
		s = s.with(v.term)
	}
	return s.with(locals...)
}

// claimScope sees the whole state, but has no node yet.
func (g *generator) claimScope() scope {
	s := scope{generator: g, depth: 2, risk: g.claimRisk, global: true, ghosts: true}
	for _, v := range g.globals {
		s = s.with(v.term)
	}
	return s
}

// hasNode reports whether some term in sight is a node, as most forms need.
func (s scope) hasNode() bool {
	return slices.ContainsFunc(s.terms, func(t term) bool { return t.typ.kind == nodeKind && (s.ghosts || !t.ghost) })
}

func (s scope) with(terms ...term) scope {
	s.terms = slices.Concat(s.terms, terms)
	return s
}

func (s scope) without(name string) scope {
	s.terms = slices.DeleteFunc(slices.Clone(s.terms), func(t term) bool { return t.text == name })
	return s
}

func (s scope) deeper() scope {
	s.depth--
	return s
}

func (s scope) flat() scope {
	s.depth = 0
	return s
}

func (s scope) forGhost() scope {
	s.ghosts = true
	s.risk = s.claimRisk
	return s
}

// bind introduces a local. A node brings its variables into sight, where they may be read.
func (s scope) bind(t *typ) (string, scope) {
	name := s.fresh("x")
	s = s.with(term{text: name, typ: t})
	if t.kind == nodeKind && s.global {
		s = s.seeing(name)
	}
	return name, s
}

func (s scope) seeing(node string) scope {
	for _, v := range s.vars {
		s = s.with(term{node + "." + v.text, v.typ, v.ghost})
	}
	return s
}

func (s scope) bindMessage(m *message) (string, scope) {
	name := s.fresh("m")
	s = s.with(term{text: name + ".from", typ: s.nodeType()}, term{text: name + ".to", typ: s.nodeType()})
	for _, field := range m.fields {
		s = s.with(term{name + "." + field.text, field.typ, field.ghost})
	}
	return name, s.seeing(name + pick(s.generator, ".to", ".from"))
}

// find picks a term in sight whose type suits.
func (s scope) find(suits func(*typ) bool) (term, bool) {
	for _, t := range shuffled(s.Rand, s.terms) {
		if (s.ghosts || !t.ghost) && suits(t.typ) {
			return t, true
		}
	}
	return term{}, false
}

// read writes a term in sight, or a part of one, that has the type t.
func (s scope) read(t *typ) string {
	whole, ok := s.find(func(candidate *typ) bool { return candidate.contains(t) })
	if !ok {
		return ""
	}
	return s.part(whole.text, whole.typ, t)
}

func (s scope) part(text string, t, want *typ) string {
	if t.text == want.text {
		return text
	}
	switch t.kind {
	case optionalKind:
		return s.guarded(text+" != none", s.part(text, t.elem, want), want)
	case seqKind:
		i := s.IntN(t.max)
		if s.chance(50) {
			return s.guarded(text+" != []", s.part("head("+text+")", t.elem, want), want)
		}
		return s.guarded(fmt.Sprintf("size(%s) > %d", text, i), s.part(fmt.Sprintf("%s[%d]", text, i), t.elem, want), want)
	case mapKind:
		return s.part(text+"["+s.plain(t.key)+"]", t.elem, want)
	default:
		field := t.fields[s.IntN(2)]
		for !field.typ.contains(want) {
			field = t.fields[s.IntN(2)]
		}
		return s.part(text+"."+field.text, field.typ, want)
	}
}

// guarded writes an expression that faults unless cond holds, as a rule behind a check.
func (s scope) guarded(cond, text string, t *typ) string {
	if s.chance(s.risk) {
		return text
	}
	return fmt.Sprintf("(if %s then %s else %s)", cond, text, s.plain(t))
}

// binder picks something to run over. It returns "x in S" and the scope inside.
func (s scope) binder() (string, scope) {
	s = s.deeper()
	if s.global && len(s.messages) > 0 && s.chance(35) {
		m := pick(s.generator, s.messages...)
		name, inner := s.bindMessage(m)
		return name + " in " + m.name, inner
	}
	source := s.collection()
	name, inner := s.bind(source.typ.elem)
	return name + " in " + source.text, inner
}

// collection writes a set or a sequence.
func (s scope) collection() term {
	found, ok := s.find(func(t *typ) bool { return t.kind == setKind || t.kind == seqKind })
	if ok && s.chance(60) {
		return found
	}
	key := s.keyType()
	if s.chance(50) {
		return term{text: "(" + key.domain() + ")", typ: setOf(key)}
	}
	return term{text: s.value(setOf(key)), typ: setOf(key)}
}
