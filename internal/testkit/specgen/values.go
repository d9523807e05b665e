package specgen

import (
	"fmt"
	"strings"
)

// stored writes a value for a place that gives its type, where none, {} and [] may stand alone.
func (s scope) stored(t *typ) string {
	if empty := t.empty(); empty != "" && s.chance(20) {
		return empty
	}
	return s.value(t)
}

func (t *typ) empty() string {
	return map[kind]string{optionalKind: "none", setKind: "{}", seqKind: "[]"}[t.kind]
}

// value writes an expression whose value lies in t, unless the scope takes risks. It needs no parentheses.
func (s scope) value(t *typ) string {
	if s.chosen.typ != nil {
		return s.plain(t)
	}
	if s.depth <= 0 {
		return s.oneOf(when(t.kind != boolKind || s.chance(10), func() string { return s.plain(t) }),
			func() string { return s.read(t) }, when(t.kind == boolKind, s.probe))
	}
	d := s.deeper()
	if s.uses(Structure, 25) {
		return d.sugared(t)
	}
	built := func() string { return d.built(t) }
	return s.oneOf(built, built, built, built,
		func() string { return d.read(t) },
		func() string { return d.flat().value(t) },
		func() string { return d.call(t) },
		when(s.chance(50), func() string {
			return fmt.Sprintf("(if %s then %s else %s)", d.cond(), d.value(t), d.stored(t))
		}),
		when(s.step && s.chance(50), func() string { return d.after(t) }),
		when(s.global, func() string { return d.remote(t) }),
	)
}

func (s scope) after(t *typ) string {
	s.step = false
	return "after(" + s.value(t) + ")"
}

func (s scope) remote(t *typ) string {
	for _, v := range shuffled(s.Rand, s.vars) {
		if v.typ.contains(t) && (s.ghosts || !v.ghost) {
			return s.part(s.value(s.nodeType())+"."+v.text, v.typ, t)
		}
	}
	return ""
}

func (s scope) call(t *typ) string {
	for _, def := range shuffled(s.Rand, s.defs) {
		if def.result.text == t.text && !s.initial && !s.noCalls && (def.global && s.global || !def.global && s.hasSelf) {
			return def.name + s.arguments(def.params)
		}
	}
	return ""
}

func (s scope) arguments(params []term) string {
	return parenthesized(mapped(params, func(param term) string { return s.stored(param.typ) }))
}

// plain writes a simple value that cannot fault.
func (s scope) plain(t *typ) string {
	if s.chosen.typ != nil && s.chosen.typ.text == t.text {
		return s.chosen.text
	}
	switch t.kind {
	case nodeKind:
		found, _ := s.find(func(t *typ) bool { return t.kind == nodeKind })
		return found.text
	case optionalKind:
		return s.plain(t.elem)
	case recordKind:
		return fmt.Sprintf("%s(%s, %s)", t.text, s.plain(t.fields[0].typ), s.plain(t.fields[1].typ))
	case setKind:
		return "{" + s.plain(t.elem) + "}"
	case seqKind:
		return "[" + s.plain(t.elem) + "]"
	case mapKind:
		key, inner := s.bind(t.key)
		return fmt.Sprintf("{%s: %s for %s in %s}", key, inner.plain(t.elem), key, t.key.domain())
	default:
		return "(" + pick(s.generator, t.values...) + ")"
	}
}

// built writes a value with an operator of its own type.
func (s scope) built(t *typ) string {
	switch t.kind {
	case boolKind:
		return s.logic()
	case intKind:
		return s.within(t, s.integer())
	case enumKind:
		return fmt.Sprintf("%s(%s, %s)", pick(s.generator, "min", "max"), s.value(t), s.value(t))
	case nodeKind:
		return s.node()
	case optionalKind:
		if s.chance(60) {
			return s.value(t.elem)
		}
		return fmt.Sprintf("(if %s then none else %s)", s.cond(), s.value(t.elem))
	case recordKind:
		return t.text + s.arguments(t.fields)
	case setKind:
		return s.set(t)
	case seqKind:
		return s.sequence(t)
	default:
		key, inner := s.bind(t.key)
		return fmt.Sprintf("{%s: %s for %s in %s}", key, inner.value(t.elem), key, t.key.domain())
	}
}

// within brings an integer into a range.
func (s scope) within(t *typ, n string) string {
	lo, hi := t.values[0], t.values[len(t.values)-1]
	switch {
	case s.chance(s.risk):
		return n
	case s.chance(30):
		return fmt.Sprintf("max(%s, min(%s, %s))", lo, n, hi)
	default:
		return fmt.Sprintf("(%s + %s %% %d)", lo, n, len(t.values))
	}
}

func (s scope) integer() string {
	d := s.deeper()
	term := func() string {
		found, _ := s.find(func(t *typ) bool { return t.kind == intKind })
		return found.text
	}
	nested := s.depth >= 0
	return s.oneOf(term, term, term,
		func() string { return pick(s.generator, "0", "1", "1", "2", "N", "ONE") },
		func() string { return "size(" + s.flat().collection().text + ")" },
		when(s.global && len(s.messages) > 0, func() string { return "size(" + pick(s.generator, s.messages...).name + ")" }),
		when(s.asymmetry == usesNumbers, func() string { return "id(" + s.plain(s.nodeType()) + ")" }),
		when(nested, func() string {
			return fmt.Sprintf("(%s %s %s)", d.integer(), pick(s.generator, "+", "+", "-", "*"), d.integer())
		}),
		when(nested, func() string {
			divisor := pick(s.generator, "2", "3", "-2", "N")
			if s.chance(s.risk) {
				divisor = d.integer()
			}
			return fmt.Sprintf("(%s%s %s %s)", pick(s.generator, "", "-"), d.integer(), pick(s.generator, "/", "%"), divisor)
		}),
		when(nested, func() string {
			binder, inner := s.binder()
			if s.chance(30) {
				return fmt.Sprintf("sum(%s: %s)", binder, inner.integer())
			}
			return fmt.Sprintf("count(%s: %s)", binder, inner.cond())
		}),
		when(nested && s.uses(Faults, s.risk/2), func() string {
			return fmt.Sprintf("((%s %s 9223372036854775805) %% 3)", d.integer(), pick(s.generator, "+", "*"))
		}),
		when(nested && s.chance(40), func() string {
			numbers := fmt.Sprintf("{k + 0 for k in %s..%s}", d.integer(), d.integer())
			return s.guarded(numbers+" != {}", pick(s.generator, "min", "max")+"("+numbers+")", rangeType("0", "1"))
		}),
	)
}

func (s scope) node() string {
	t := s.nodeType()
	numbered := s.asymmetry == usesNumbers
	return s.oneOf(
		func() string { return s.value(t) },
		when(s.asymmetry == usesRoot || s.mayUseRoot, fixed("root")),
		when(s.topology == "ring" && s.hasSelf, fixed("succ")),
		when(s.topology == "ring", func() string { return s.value(t) + ".succ" }),
		when(s.topology == "tree" && s.hasSelf, func() string { return "toward(" + s.value(t) + ")" }),
		when(numbered, func() string { return "node(" + s.integer() + " % N)" }),
		when(numbered, func() string {
			return fmt.Sprintf("%s(%s, %s)", pick(s.generator, "min", "max"), s.value(t), s.value(t))
		}),
		when(numbered, func() string { return pick(s.generator, "min", "max") + "(nodes)" }),
		when(s.global, func() string {
			graph := s.graph()
			return s.guarded("in_tree("+graph+")", fmt.Sprintf("sink(%s, %s)", graph, s.value(t)), t)
		}),
	)
}

func (s scope) set(t *typ) string {
	ofNodes := t.elem.kind == nodeKind
	if ofNodes && s.global && s.crashes && s.chance(30) {
		return "down"
	}
	return s.oneOf(
		func() string { return "{" + s.value(t.elem) + ", " + s.value(t.elem) + "}" },
		func() string { return fmt.Sprintf("(%s %s %s)", s.value(t), pick(s.generator, "+", "-"), s.value(t)) },
		func() string {
			return fmt.Sprintf("(%s %s {%s})", s.value(t), pick(s.generator, "+", "-"), s.value(t.elem))
		},
		func() string {
			binder, inner := s.binder()
			return fmt.Sprintf("{%s for %s%s}", inner.value(t.elem), binder, inner.filter())
		},
		when(t.elem.kind == intKind, func() string { return "(" + s.value(t.elem) + ".." + s.value(t.elem) + ")" }),
		when(ofNodes && s.hasSelf, fixed("neighbors")),
		when(ofNodes && s.global, func() string { return s.value(t.elem) + ".neighbors" }),
		when(ofNodes && s.global, func() string { return fmt.Sprintf("reaching(%s, %s)", s.graph(), s.value(t.elem)) }),
		when(ofNodes && s.global, func() string {
			graph := s.graph()
			return s.guarded("spanning_tree("+graph+")", fmt.Sprintf("between(%s, %s, %s)", graph, s.value(t.elem), s.value(t.elem)), t)
		}),
	)
}

func (s scope) filter() string {
	if s.chance(30) {
		return ""
	}
	return " if " + s.cond()
}

func (s scope) sequence(t *typ) string {
	q := s.flat().value(t)
	return s.oneOf(
		func() string {
			return "[" + strings.Join(mapped(make([]int, 1+s.IntN(t.max)), func(int) string { return s.value(t.elem) }), ", ") + "]"
		},
		func() string { return s.guarded("size("+q+") > 0", "tail("+q+")", t) },
		func() string { return s.appended(q, t) },
	)
}

func (s scope) appended(q string, t *typ) string {
	return s.guarded(fmt.Sprintf("size(%s) < %d", q, t.max), fmt.Sprintf("(%s + [%s])", q, s.value(t.elem)), t)
}

func (s scope) graph() string {
	edges := func() string {
		t := s.nodeType()
		name, inner := s.flat().bind(t)
		link, ok := inner.find(func(t *typ) bool { return t.text == "node" || t.text == "node?" })
		if ok && s.chance(60) {
			return fmt.Sprintf("[%s -> %s for %[1]s in nodes if %[2]s not in {%[1]s, none}]", name, link.text)
		}
		binder, inner := s.flat().binder()
		return fmt.Sprintf("[%s -> %s for %s%s]", inner.value(t), inner.value(t), binder, inner.filter())
	}
	return s.oneOf(edges, edges, edges, when(s.chance(30), fixed("T")), func() string { return "(" + edges() + " + " + edges() + ")" })
}
