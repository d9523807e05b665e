package resolve

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

func invalid(at ir.Span) *ir.Expr { return &ir.Expr{Type: invalidType, Span: at} }

func isInvalid(exprs ...*ir.Expr) bool {
	return slices.ContainsFunc(exprs, func(e *ir.Expr) bool { return e.Type == invalidType })
}

func operation(op ir.Op, t *ir.Type, at ir.Span, args ...*ir.Expr) *ir.Expr {
	return &ir.Expr{Op: op, Type: t, Span: at, Args: args}
}

func isOpen(t *ir.Type) bool { return t != nil && (t == openType || isOpen(t.Elem)) }

// join gives the least type to which both widen, or nil if they differ in more than optionals.
func join(a, b *ir.Type) *ir.Type {
	switch {
	case isValue(a) != isValue(b):
	case a == openType:
		return plain(b)
	case b == openType:
		return plain(a)
	case a.Kind == ir.OptionalType || b.Kind == ir.OptionalType:
		if both := join(required(a), required(b)); both != nil {
			return optional(both)
		}
	case a.Elem == nil || b.Elem == nil:
		if a.Same(b) && a.Role != b.Role {
			return nodeType
		}
		if a.Same(b) {
			return plain(a)
		}
	case a.Kind == b.Kind && a.Key.Same(b.Key) && (a.Key == nil || a.Key.Role == b.Key.Role):
		if elem := join(a.Elem, b.Elem); elem != nil {
			return withElem(a, elem)
		}
	}
	return nil
}

// fill replaces the open part of t by what want has in its place, or by bool if want is nil.
func fill(t, want *ir.Type) *ir.Type {
	switch {
	case !isOpen(t):
		return t
	case t == openType && want == nil:
		return boolType
	case t == openType:
		return plain(want)
	case want == nil:
		return withElem(t, fill(t.Elem, nil))
	case t.Kind == ir.OptionalType:
		return optional(fill(t.Elem, required(want)))
	}
	return withElem(t, fill(t.Elem, required(want).Elem))
}

// fillWith replaces the open part of t by leaf.
func fillWith(t, leaf *ir.Type) *ir.Type {
	switch {
	case !isOpen(t):
		return t
	case t == openType:
		return leaf
	}
	return withElem(t, fillWith(t.Elem, leaf))
}

// withRolesOf gives t with the role that source has in the place of its nodes, or with none if source is nil.
// An expression's type names a role only if its value is sure to be in it, since v.x relies on that.
func withRolesOf(t, source *ir.Type) *ir.Type {
	switch {
	case t.Kind == ir.NodeType && source == nil:
		return nodeType
	case t.Kind == ir.NodeType:
		return nodeOf(innermost(source).Role)
	case t.Elem == nil:
		return t
	}
	return withElem(t, withRolesOf(t.Elem, source))
}

func innermost(t *ir.Type) *ir.Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// coerce makes e a value of the type want, which is not open and which joins e's type.
func coerce(e *ir.Expr, want *ir.Type) *ir.Expr {
	if isOpen(e.Type) {
		e.Type = fill(e.Type, want)
		settle(e)
	}
	if e.Type.Same(want) {
		return e
	}
	return operation(ir.OpConvert, withRolesOf(plain(want), e.Type), e.Span, e)
}

// settle passes an expression's type on to the operands that make up its value. While the type is open, they wait.
func settle(e *ir.Expr) *ir.Expr {
	if isOpen(e.Type) {
		return e
	}
	operands := e.Args
	want := e.Type
	switch e.Op {
	case ir.OpIf, ir.OpLet:
		operands = operands[1:]
	case ir.OpSlice:
		operands = operands[:1]
	case ir.OpHead, ir.OpLast:
		want = seqOf(want)
	case ir.OpSet, ir.OpSeq:
		want = want.Elem
	case ir.OpSubsets:
		want = required(want.Elem)
	case ir.OpSetOf, ir.OpSeqOf, ir.OpMapOf:
		operands = operands[len(operands)-1:]
		want = want.Elem
	default: // all the operands have the type of the whole
	}
	for i, operand := range operands {
		operands[i] = coerce(operand, want)
	}
	return e
}

// convert is coerce for an expression that may have the wrong type.
func (c *checker) convert(e *ir.Expr, want *ir.Type) *ir.Expr {
	if key := required(want).Key; e.Op == ir.OpMapOf && key != nil && key.Role != nil && e.Type.Key.Kind == ir.NodeType && e.Type.Key.Role == nil {
		// Building the map checks that its keys are the whole role.
		e.Type = &ir.Type{Kind: ir.MapType, Key: key, Elem: e.Type.Elem}
	}
	switch {
	case isInvalid(e) || want == invalidType:
		return invalid(e.Span)
	case e.Op == ir.OpNone && want.Kind != ir.OptionalType:
		return c.reject(e.Span, "expected %s, found `none`; only a type with `?` has `none`", describe(want))
	case join(e.Type, want) == nil || rolesClash(e.Type, want):
		return c.reject(e.Span, "expected %s, but %s is %s%s", describe(want), quote(e.Span), describe(e.Type), conversionHint(e.Type, want))
	}
	return coerce(e, want)
}

// rolesClash reports whether the nodes in one type can never be those of the other.
func rolesClash(a, b *ir.Type) bool {
	first, second := innermost(a).Role, innermost(b).Role
	return first != nil && second != nil && first != second
}

// typed checks an expression that must have the given type.
func (c *checker) typed(e *syntax.Expr, want *ir.Type) *ir.Expr { return c.convert(c.expr(e), want) }

// closed checks an expression whose context asks for no type.
func (c *checker) closed(e *syntax.Expr) *ir.Expr {
	checked := c.expr(e)
	return coerce(checked, fill(checked.Type, nil))
}

// operand checks an expression that must be of one of the given kinds, which what names. An optional is narrowed.
func (c *checker) operand(e *syntax.Expr, what string, kinds ...ir.Kind) *ir.Expr {
	return c.narrow(c.expr(e), what, kinds...)
}

func (c *checker) narrow(e *ir.Expr, what string, kinds ...ir.Kind) *ir.Expr {
	switch {
	case isInvalid(e):
		return e
	case required(e.Type) == openType && len(kinds) > 0:
		return coerce(e, someType(kinds))
	case !slices.Contains(kinds, required(e.Type).Kind):
		return c.reject(e.Span, "expected %s, but %s is %s%s", what, quote(e.Span), describe(e.Type), singleRoleHint(e))
	}
	return coerce(e, required(fill(e.Type, nil)))
}

// someType picks a type of one of the kinds, for an operand that would fit any.
func someType(kinds []ir.Kind) *ir.Type {
	for _, t := range []*ir.Type{intType, nodeType, setOf(intType)} {
		if slices.Contains(kinds, t.Kind) {
			return t
		}
	}
	return seqOf(intType)
}

// comparableSet is orderedSet, but takes a set of ordered records too.
func (c *checker) comparableSet(e *ir.Expr) *ir.Expr {
	if t := required(e.Type); t.Kind == ir.SetType && required(t.Elem).Ordered() {
		return coerce(e, setOf(required(t.Elem)))
	}
	return c.orderedSet(e, "a set")
}

// orderedSet narrows e to a set of integers, nodes or enum values. An empty literal is one of integers.
func (c *checker) orderedSet(e *ir.Expr, what string) *ir.Expr {
	if isInvalid(e) {
		return e
	}
	if required(e.Type) == openType {
		return coerce(e, setOf(intType))
	}
	if t := required(e.Type); t.Kind == ir.SetType {
		if elem := required(fill(t.Elem, intType)); isKey(elem) {
			return coerce(e, setOf(elem))
		}
	}
	return c.reject(e.Span, "expected %s of integers, nodes or enum values, but %s is %s%s",
		what, quote(e.Span), describe(e.Type), singleRoleHint(e))
}

// common joins the types of two operands. If they do not fit, it reports that and gives nil.
func (c *checker) common(a, b *ir.Expr) *ir.Type {
	if isInvalid(a, b) {
		return nil
	}
	both := join(a.Type, b.Type)
	if both == nil {
		c.report(b.Span, "%s is %s, but %s is %s%s", quote(a.Span), describe(a.Type), quote(b.Span), describe(b.Type),
			conversionHint(b.Type, a.Type))
	}
	return both
}
