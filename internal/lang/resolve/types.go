package resolve

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

var (
	boolType  = &ir.Type{Kind: ir.BoolType}
	intType   = &ir.Type{Kind: ir.IntType}
	nodeType  = &ir.Type{Kind: ir.NodeType}
	graphType = &ir.Type{Kind: ir.GraphType}

	// openType is the element of none, {} and [] until their context settles it. It never leaves this package.
	openType = &ir.Type{Kind: ir.GraphType + 1}
	// invalidType is the type of what has been reported. It is never part of another type.
	invalidType = &ir.Type{Kind: ir.GraphType + 2}

	basicTypes = map[string]*ir.Type{"bool": boolType, "node": nodeType}
)

func setOf(elem *ir.Type) *ir.Type    { return &ir.Type{Kind: ir.SetType, Elem: elem} }
func seqOf(elem *ir.Type) *ir.Type    { return &ir.Type{Kind: ir.SeqType, Elem: elem} }
func enumType(enum *ir.Enum) *ir.Type { return &ir.Type{Kind: ir.EnumType, Enum: enum} }
func optional(t *ir.Type) *ir.Type    { return &ir.Type{Kind: ir.OptionalType, Elem: required(t)} }

// nodeOf gives the type of a role's nodes or, for nil, of any node.
func nodeOf(role *ir.Role) *ir.Type {
	if role == nil {
		return nodeType
	}
	return &ir.Type{Kind: ir.NodeType, Role: role}
}

func required(t *ir.Type) *ir.Type {
	if t.Kind == ir.OptionalType {
		return t.Elem
	}
	return t
}

// isKey reports whether a type can key a map, and a loop can take a set of it upwards.
func isKey(t *ir.Type) bool {
	return t.Kind == ir.IntType || t.Kind == ir.NodeType || t.Kind == ir.EnumType
}

// isValue reports whether a type can be compared, and be part of another.
func isValue(t *ir.Type) bool { return t.Kind != ir.BagType && t.Kind != ir.GraphType }

// withElem gives a type of the same form as t, without a length, over other elements.
func withElem(t, elem *ir.Type) *ir.Type {
	return &ir.Type{Kind: t.Kind, Key: plain(t.Key), Elem: elem}
}

// plain leaves out ranges and lengths, which say nothing true of a computed value.
func plain(t *ir.Type) *ir.Type {
	switch {
	case t == nil:
		return nil
	case t.Kind == ir.IntType:
		return intType
	case t.Elem == nil:
		return t
	}
	return withElem(t, plain(t.Elem))
}

// typ resolves a written type.
func (c *checker) typ(t *syntax.Type) *ir.Type {
	defer c.enter(inConstant)()
	switch t.Kind {
	case syntax.NamedType:
		return c.namedType(syntax.Word{Text: t.Name, Span: t.Span})
	case syntax.RangeType:
		lo, hi := c.typed(t.Lo, intType), c.typed(t.Hi, intType)
		if t.Lo.Kind == syntax.Number && t.Hi.Kind == syntax.Number && lo.Int > hi.Int {
			c.report(t.Span, "this range is empty; write the lower end first")
		}
		return &ir.Type{Kind: ir.IntType, Lo: lo, Hi: hi}
	default:
		return c.typeWithElements(t)
	}
}

func (c *checker) typeWithElements(t *syntax.Type) *ir.Type {
	result := &ir.Type{Kind: ir.SetType, Elem: c.typ(t.Elem)}
	switch t.Kind {
	case syntax.OptionalType:
		result = optional(result.Elem)
	case syntax.SeqType:
		result.Kind = ir.SeqType
		result.Max = c.typed(t.Hi, intType)
	case syntax.MapType:
		result.Kind = ir.MapType
		result.Key = c.typ(t.Key)
		if result.Key != invalidType && !isKey(result.Key) {
			c.report(t.Key.Span, "the key of a map is `node`, a role, an enum or a range, not %s", describe(result.Key))
			return invalidType
		}
	default: // a set
	}
	if result.Elem == invalidType || result.Key == invalidType {
		return invalidType
	}
	return c.limitType(result, t.Span)
}

func (c *checker) namedType(name syntax.Word) *ir.Type {
	if t := basicTypes[name.Text]; t != nil {
		return t
	}
	if c.names[values][name.Text] == nil {
		if instead := foreignTypes[name.Text]; instead != "" {
			c.report(name.Span, "`%s` is not a type; write %s", name.Text, instead)
		} else {
			c.unknown("type", name, append(c.declaredAs(typeKeywords...), keys(basicTypes)...))
		}
		return invalidType
	}
	switch s := c.find(values, "type", name, typeKeywords...); {
	case s == nil:
		return invalidType
	case s.alias != nil:
		return s.alias
	case s.role != nil:
		return nodeOf(s.role)
	case s.enum != nil:
		return enumType(s.enum)
	default:
		return &ir.Type{Kind: ir.RecordType, Record: s.record}
	}
}

func (c *checker) parts(t *ir.Type) int {
	parts := 0
	for ; t != nil; t = t.Elem {
		parts += 1 + c.recordParts[t.Record]
	}
	return parts
}

func (c *checker) limitType(t *ir.Type, at ir.Span) *ir.Type {
	c.limitParts(c.parts(t), at)
	return t
}

func (c *checker) limitParts(parts int, at ir.Span) {
	if parts > maxTypeParts {
		c.stop(at, "with its records written out, this has more than %d parts", maxTypeParts)
	}
}
