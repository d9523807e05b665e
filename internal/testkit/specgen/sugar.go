package specgen

import (
	"fmt"
	"slices"
)

// The expressions here came with roles and services. Each form keeps its value inside the type that is asked for.

func (g *generator) declareConstantCollections() {
	g.declare("const SOME = {0, ONE, N + 1}")
	g.declare("const LIST = [2, 0, ONE]")
	if g.chance(10) {
		g.Set = map[string]string{"SOME": "{2, 0}", "LIST": "[1, 1]"}
	}
}

// sugared writes a value with one of these forms.
func (s scope) sugared(t *typ) string {
	let := func() string {
		bound := s.usedType()
		name, inner := s.bind(bound)
		return fmt.Sprintf("(let %s = %s: %s)", name, s.value(bound), inner.value(t))
	}
	last := func() string {
		sequence := s.flat().value(seqOf(2, t))
		return s.guarded("size("+sequence+") > 0", "last("+sequence+")", t)
	}
	own := func() string { return s.sugaredByKind(t) }
	return s.oneOf(let, when(t.kind != optionalKind, last), own, own, own)
}

func (s scope) sugaredByKind(t *typ) string {
	switch t.kind {
	case boolKind:
		return "(" + s.sugaredCondition() + ")"
	case intKind:
		return s.within(t, pick(s.generator, "size(SOME)", "last(LIST)", "max(SOME)", "sum(i, j in indices(LIST): LIST[i] * j)"))
	case recordKind:
		if s.mayOrder(t) {
			return fmt.Sprintf(pick(s.generator, "min(%s, %s)", "max(%s, %s)", "min({%s, %s})", "max({%s, %s})"), s.value(t), s.value(t))
		}
	case setKind:
		return s.oneOf(
			func() string { return "(" + s.value(t) + pick(s.generator, " * ", " ∩ ", " ∪ ") + s.value(t) + ")" },
			when(t.elem.kind == setKind && t.elem.size <= 16, func() string { return "subsets(" + s.value(t.elem) + ")" }),
			when(t.elem.kind == nodeKind && len(s.roles) > 0, func() string { return pick(s.generator, s.roles...).set() }))
	case seqKind:
		return s.oneOf(
			func() string { return fmt.Sprintf("%s[%s..%s]", s.value(t), s.integer(), s.integer()) },
			func() string { return s.listed(t) })
	case nodeKind:
		if slices.ContainsFunc(s.roles, func(r *role) bool { return r.count == "" }) {
			return "boss"
		}
	case enumKind, optionalKind, mapKind:
	}
	return ""
}

func (s scope) sugaredCondition() string {
	source := s.collection()
	return s.oneOf(
		func() string {
			first, inner := s.bind(source.typ.elem)
			second, inner := inner.bind(source.typ.elem)
			return fmt.Sprintf("%s %s, %s in %s: %s", pick(s.generator, "forall", "exists"), first, second, source.text, inner.cond())
		},
		func() string { return s.integer() + pick(s.generator, " in SOME", " in LIST", " in 1..1000000000") },
		when(source.typ.kind == seqKind, func() string { return s.integer() + " in indices(" + source.text + ")" }),
		when(source.typ.kind == setKind && source.typ.size <= 16, func() string {
			name, inner := s.bind(source.typ)
			return fmt.Sprintf("exists %s in subsets(%s): %s", name, source.text, inner.cond())
		}),
		func() string {
			found, ok := s.find(func(t *typ) bool { return t.kind == recordKind && s.mayOrder(t) })
			if !ok {
				return ""
			}
			return found.text + s.ordering() + s.value(found.typ)
		})
}

// listed writes a comprehension, and cuts it to the length that the type allows.
func (s scope) listed(t *typ) string {
	source := s.collection()
	elem := source.typ.elem
	if source.typ.kind == setKind && (elem.kind == recordKind || !s.mayOrder(elem)) {
		source = term{text: "LIST", typ: seqOf(3, rangeType("0", "ONE", "2"))}
	}
	name, inner := s.bind(source.typ.elem)
	return fmt.Sprintf("[%s for %s in %s%s][0..%d]", inner.value(t.elem), name, source.text, inner.filter(), t.max-1)
}

// mayOrder reports whether the type has an order that this spec may depend on.
func (g *generator) mayOrder(t *typ) bool {
	switch t.kind {
	case intKind, enumKind:
		return true
	case nodeKind:
		return g.asymmetry == usesNumbers
	case recordKind:
		return g.mayOrder(t.fields[0].typ) && g.mayOrder(t.fields[1].typ)
	default:
		return false
	}
}

// aliased declares another name for a type.
func (g *generator) aliased(t *typ) string {
	name := g.fresh("Alias")
	g.declare("type %s = %s", name, t.text)
	return name
}
