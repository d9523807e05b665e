package resolve

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// signature is an operation whose operands have fixed types.
type signature struct {
	op     ir.Op
	result *ir.Type
	params []*ir.Type
}

var operators = map[string]signature{
	"and":     {ir.OpAnd, boolType, []*ir.Type{boolType, boolType}},
	"or":      {ir.OpOr, boolType, []*ir.Type{boolType, boolType}},
	"implies": {ir.OpImplies, boolType, []*ir.Type{boolType, boolType}},
	"*":       {ir.OpMultiply, intType, []*ir.Type{intType, intType}},
	"/":       {ir.OpDivide, intType, []*ir.Type{intType, intType}},
	"%":       {ir.OpModulo, intType, []*ir.Type{intType, intType}},
	"..":      {ir.OpRange, setOf(intType), []*ir.Type{intType, intType}},
}

var (
	equalities = map[string]ir.Op{"==": ir.OpEqual, "!=": ir.OpNotEqual}
	orderings  = map[string]ir.Op{"<": ir.OpLess, "<=": ir.OpLessEqual, ">": ir.OpGreater, ">=": ir.OpGreaterEqual}
	additions  = map[string]map[ir.Kind]ir.Op{
		"+": {ir.IntType: ir.OpAdd, ir.SetType: ir.OpUnion, ir.SeqType: ir.OpConcat, ir.GraphType: ir.OpJoin},
		"-": {ir.IntType: ir.OpSubtract, ir.SetType: ir.OpDifference},
	}
)

func (c *checker) apply(s signature, at ir.Span, args []*syntax.Expr) *ir.Expr {
	e := operation(s.op, s.result, at)
	for i, arg := range args {
		e.Args = append(e.Args, c.typed(arg, s.params[i]))
	}
	return e
}

func (c *checker) binary(e *syntax.Expr) *ir.Expr {
	operator := e.Word.Text
	if s, found := operators[operator]; found {
		return c.apply(s, e.Span, e.Args)
	}
	if op, found := orderings[operator]; found {
		return operation(op, boolType, e.Span, c.orderedPair(e.Args)...)
	}
	a, b := c.expr(e.Args[0]), c.expr(e.Args[1])
	switch operator {
	case "in":
		return c.membership(a, b, e.Span)
	case "not in":
		return operation(ir.OpNot, boolType, e.Span, c.membership(a, b, e.Span))
	case "+", "-":
		return c.addition(e.Word, a, b, e.Span)
	}
	both := c.common(a, b)
	if both == nil {
		return invalid(e.Span)
	}
	if !isValue(both) {
		return c.reject(e.Word.Span, "%s cannot be compared with `%s`", describe(both), operator)
	}
	both = fill(both, nil)
	return operation(equalities[operator], boolType, e.Span, coerce(a, both), coerce(b, both))
}

// orderedPair checks two operands that are to be ordered.
func (c *checker) orderedPair(args []*syntax.Expr) []*ir.Expr {
	a := c.operand(args[0], "an integer, a node or an enum value", ir.IntType, ir.NodeType, ir.EnumType)
	return []*ir.Expr{a, c.typed(args[1], a.Type)}
}

func (c *checker) addition(operator syntax.Word, a, b *ir.Expr, at ir.Span) *ir.Expr {
	if isInvalid(a, b) {
		return invalid(at)
	}
	op, found := additions[operator.Text][required(a.Type).Kind]
	if !found {
		return c.reject(operator.Span, "`%s` does not apply to %s%s", operator.Text, describe(a.Type), conversionHint(a.Type, intType))
	}
	both := c.common(a, b)
	if both == nil {
		return invalid(at)
	}
	return settle(operation(op, required(both), at, a, b))
}

func (c *checker) membership(element, collection *ir.Expr, at ir.Span) *ir.Expr {
	t := required(collection.Type)
	switch {
	case isInvalid(element, collection):
		return invalid(at)
	case t.Kind == ir.BagType:
		return operation(ir.OpIn, boolType, at, c.convert(element, t.Elem), collection)
	case t.Kind != ir.SetType && t.Kind != ir.SeqType:
		return c.narrow(collection, "a set or a sequence after `in`")
	}
	both := join(element.Type, t.Elem)
	if both == nil || !isValue(both) {
		return c.reject(element.Span, "%s is %s, so it cannot be in %s%s", quote(element.Span), describe(element.Type), describe(t),
			conversionHint(element.Type, t.Elem))
	}
	both = fill(both, nil)
	return operation(ir.OpIn, boolType, at, coerce(element, both), coerce(collection, withElem(t, both)))
}
