package specgen

import "fmt"

// cond writes a condition. Most are simple tests, since those tend to be true in some states and false in others.
func (s scope) cond() string {
	if s.depth <= 0 || s.chance(45) {
		return s.probe()
	}
	return s.value(boolType)
}

// probe tests one of the terms in sight, and prefers the later ones, which are bound nearest.
func (s scope) probe() string {
	near := s
	if s.chance(70) {
		near.terms = s.terms[max(0, len(s.terms)-len(s.vars)-len(s.globals)-1):]
	}
	subject, ok := near.find(func(t *typ) bool { return t.kind != nodeKind || s.chance(35) })
	if !ok {
		subject, _ = s.find(func(*typ) bool { return true })
	}
	return "(" + pick(s.generator, "", "", "not ") + s.flat().without(subject.text).test(subject, s) + ")"
}

// test compares the subject with values from this scope, or from the wider one if this has no node left.
func (s scope) test(subject term, wider scope) string {
	if _, ok := s.find(func(t *typ) bool { return t.kind == nodeKind }); !ok {
		s = wider.flat()
	}
	text := subject.text
	t := subject.typ
	if t.kind == boolKind {
		return text
	}
	ordered := t.kind == intKind || t.kind == enumKind || t.kind == nodeKind && s.asymmetry == usesNumbers
	isCollection := t.kind == setKind || t.kind == seqKind
	return s.oneOf(
		func() string { return text + pick(s.generator, " == ", " != ") + s.value(t) },
		when(t.empty() != "", func() string { return text + " == " + t.empty() }),
		when(ordered, func() string { return text + s.ordering() + s.value(t) }),
		when(isCollection, func() string { return s.value(t.elem) + pick(s.generator, " in ", " not in ") + text }),
		when(isCollection, fixed("size("+text+") > 1")),
		when(t.kind == mapKind, func() string { return s.test(term{text: text + "[" + s.value(t.key) + "]", typ: t.elem}, wider) }),
		when(t.kind == recordKind, func() string {
			field := pick(s.generator, t.fields...)
			return s.test(term{text: text + "." + field.text, typ: field.typ}, wider)
		}),
	)
}

func (s scope) ordering() string { return pick(s.generator, " < ", " <= ", " > ", " >= ") }

// logic writes a condition with an operator.
func (s scope) logic() string {
	connective := func() string { return s.cond() + pick(s.generator, " and ", " or ", " implies ", " == ") + s.cond() }
	return "(" + s.oneOf(connective, connective,
		when(s.chance(30), func() string {
			return fmt.Sprintf("one_of(%s, %s, %s)", s.cond(), s.cond(), pick(s.generator, "YES", "not YES", s.cond()))
		}),
		func() string { return s.integer() + pick(s.generator, s.ordering(), " == ") + s.integer() },
		func() string {
			binder, inner := s.binder()
			return pick(s.generator, "forall ", "exists ") + binder + ": " + inner.cond()
		},
		func() string {
			found, _ := s.find(func(*typ) bool { return true })
			return s.value(found.typ) + " == " + s.stored(found.typ)
		},
		func() string {
			source := s.collection()
			if source.typ.kind == setKind && s.chance(40) {
				return fmt.Sprintf("subset(%s, %s)", source.text, s.value(source.typ))
			}
			return s.value(source.typ.elem) + " in " + source.text
		},
		when(s.global, func() string { return pick(s.generator, "acyclic", "in_tree", "spanning_tree") + "(" + s.graph() + ")" }),
		when(s.global, func() string {
			return fmt.Sprintf("reaches(%s, %s, %s)", s.graph(), s.value(s.nodeType()), s.value(s.nodeType()))
		}),
	) + ")"
}

// claim writes a condition on the whole state, in a scope that need not have a node.
func (s scope) claim() string {
	overNodes := func() string {
		name, inner := s.bind(s.nodeType())
		if s.chance(30) {
			return fmt.Sprintf("count(%s in nodes: %s)%s%s", name, inner.cond(), s.ordering(), pick(s.generator, "1", "2", "N"))
		}
		return fmt.Sprintf("%s %s in nodes: %s", pick(s.generator, "forall", "exists"), name, inner.cond())
	}
	forms := []form{overNodes, overNodes, overNodes, overNodes, when(s.chance(50), fixed(pick(s.generator, "quiet", "not quiet")))}
	if len(s.roles) > 0 {
		forms = append(forms, s.roleClaim, s.roleClaim)
	}
	if s.crashes {
		forms = append(forms, fixed(pick(s.generator, "down == {}", "size(down) < 2", "size(down) == 1")), func() string {
			name, inner := s.bind(s.nodeType())
			return fmt.Sprintf("forall %s in %s: %s", name, pick(s.generator, "down", "nodes - down"), inner.cond())
		})
	}
	if len(s.messages) > 0 {
		m := pick(s.generator, s.messages...)
		forms = append(forms, fixed("size("+m.name+")"+pick(s.generator, " == 0", " > 0", " < 2")), func() string {
			name, inner := s.bindMessage(m)
			return fmt.Sprintf("%s %s in %s: %s", pick(s.generator, "forall", "exists"), name, m.name, inner.cond())
		}, when(s.wholeMessages, fixed(fmt.Sprintf(pick(s.generator,
			"size({m for m in %s}) == size(%[1]s)", "forall m in %s: forall n in %[1]s: m == n", "exists m in %s: m in %[1]s"), m.name))))
	}
	return "(" + s.oneOf(forms...) + ")"
}
