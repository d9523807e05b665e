package specgen

import (
	"fmt"
	"math"
	"strings"
)

type kind int

const (
	boolKind kind = iota
	intKind
	enumKind
	nodeKind
	optionalKind
	recordKind
	setKind
	seqKind
	mapKind
)

// typ is a declared type. Two types are the same if their texts are.
type typ struct {
	kind      kind
	text      string
	size      float64  // how many values it has
	values    []string // of a bool, a range or an enum
	elem, key *typ
	max       int
	fields    []term
}

// term is a name, or an expression, with its type.
type term struct {
	text  string
	typ   *typ
	ghost bool
}

func (t term) declaration() string {
	if t.ghost {
		return "ghost " + t.text + ": " + t.typ.text
	}
	return t.text + ": " + t.typ.text
}

// declaredAs starts the declaration of a variable with the given keywords.
func (t term) declaredAs(keywords string) string {
	if t.ghost {
		keywords = "ghost " + keywords
	}
	return keywords + " " + t.text + ": " + t.typ.text
}

var boolType = &typ{kind: boolKind, text: "bool", size: 2, values: []string{"false", "true"}}

func (g *generator) nodeType() *typ {
	return &typ{kind: nodeKind, text: "node", size: float64(g.Nodes)}
}

// rangeType has the given values, which must be consecutive.
func rangeType(values ...string) *typ {
	return &typ{kind: intKind, text: values[0] + ".." + values[len(values)-1], size: float64(len(values)), values: values}
}

func (t *typ) operand() string {
	if strings.ContainsAny(t.text, " .") {
		return "(" + t.text + ")"
	}
	return t.text
}

func optionalOf(elem *typ) *typ {
	if elem.kind == optionalKind {
		return elem
	}
	return &typ{kind: optionalKind, text: elem.operand() + "?", size: elem.size + 1, elem: elem}
}

func setOf(elem *typ) *typ {
	return &typ{kind: setKind, text: "set of " + elem.operand(), size: math.Pow(2, elem.size), elem: elem}
}

func seqOf(longest int, elem *typ) *typ {
	t := &typ{kind: seqKind, text: fmt.Sprintf("seq[%d] of %s", longest, elem.operand()), elem: elem, max: longest}
	for length := range longest + 1 {
		t.size += math.Pow(elem.size, float64(length))
	}
	return t
}

func mapOf(key, elem *typ) *typ {
	return &typ{kind: mapKind, text: "map " + key.text + " to " + elem.operand(), size: math.Pow(elem.size, key.size), elem: elem, key: key}
}

// anyType makes up a type with at most the given number of values, or else bool.
func (g *generator) anyType(most float64) *typ {
	for range 20 {
		kept := len(g.declarations)
		if t := g.nestedType(pick(g, 0, 1, 1, 2, 2, 3)); t.size <= most {
			return t
		}
		g.declarations = g.declarations[:kept]
	}
	return boolType
}

func (g *generator) nestedType(depth int) *typ {
	if depth == 0 {
		return pick(g, boolType, g.keyType(), g.keyType())
	}
	elem := g.nestedType(depth - 1)
	switch g.IntN(5) {
	case 0:
		return optionalOf(elem)
	case 1:
		return setOf(elem)
	case 2:
		return seqOf(pick(g, 1, 2, 2, 3), elem)
	case 3:
		return mapOf(g.keyType(), elem)
	default:
		other := g.nestedType(g.IntN(depth))
		t := &typ{kind: recordKind, text: g.fresh("Record"), size: elem.size * other.size, fields: []term{{text: "left", typ: elem}, {text: "right", typ: other}}}
		g.declare("record %s { %s }", t.text, strings.Join(mapped(t.fields, term.declaration), ", "))
		return t
	}
}

func (g *generator) keyType() *typ {
	switch g.IntN(6) {
	case 0:
		return pick(g, g.enums...)
	case 1:
		return pick(g, rangeType("0", "1"), rangeType("0", "ONE", "2"), rangeType("-1", "0", "ONE"), rangeType("1", "2", "3", "4"))
	default:
		return g.nodeType()
	}
}

func (g *generator) declareEnum(name string, values ...string) {
	g.enums = append(g.enums, &typ{kind: enumKind, text: name, size: float64(len(values)), values: values})
	g.declare("enum %s { %s }", name, strings.Join(values, ", "))
}

// domain is the set of all values of a type that has no parts.
func (t *typ) domain() string {
	if t.kind == nodeKind {
		return "nodes"
	}
	if t.kind == boolKind {
		return "{false, true}"
	}
	return t.text
}

// contains reports whether a value of t can have a part of the type part, or is one.
func (t *typ) contains(part *typ) bool {
	if t.text == part.text || t.elem != nil && t.elem.contains(part) && t.kind != setKind {
		return true
	}
	return t.kind == recordKind && (t.fields[0].typ.contains(part) || t.fields[1].typ.contains(part))
}
