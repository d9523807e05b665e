package resolve

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// signatures finds, by notation and name, the operators whose types the table in package ir fixes.
var signatures = func() map[ir.Notation]map[string]ir.Op {
	found := map[ir.Notation]map[string]ir.Op{ir.Function: {}, ir.Prefix: {}, ir.Infix: {}}
	for _, op := range ir.Ops() {
		if info := op.Info(); info.Signature != nil {
			found[info.Signature.Notation][info.Name] = op
		}
	}
	return found
}()

var (
	equalities = map[string]ir.Op{"==": ir.OpEqual, "!=": ir.OpNotEqual}
	orderings  = map[string]ir.Op{"<": ir.OpLess, "<=": ir.OpLessEqual, ">": ir.OpGreater, ">=": ir.OpGreaterEqual}
	// overloads gives the operator that a symbol means, by the kind of its operands.
	overloads = map[string]map[ir.Kind]ir.Op{
		"+": {ir.IntType: ir.OpAdd, ir.SetType: ir.OpUnion, ir.SeqType: ir.OpConcat, ir.GraphType: ir.OpJoin},
		"-": {ir.IntType: ir.OpSubtract, ir.SetType: ir.OpDifference},
		"*": {ir.IntType: ir.OpMultiply, ir.SetType: ir.OpIntersection},
	}
)

func (c *checker) apply(op ir.Op, signature *ir.Signature, at ir.Span, args []*syntax.Expr) *ir.Expr {
	e := operation(op, signature.Result, at)
	for i, arg := range args {
		e.Args = append(e.Args, c.typed(arg, signature.Params[i]))
	}
	return e
}

// operator checks a prefix or an infix operator.
func (c *checker) operator(e *syntax.Expr) *ir.Expr {
	if spelling := e.Word.Span.Text(); spelling == "&" || spelling == "|" {
		// The scanner has reported it, and it may have been meant for sets or for conditions.
		c.expr(e.Args[0])
		c.expr(e.Args[1])
		return invalid(e.Span)
	}
	operator := e.Word.Text
	notation := ir.Infix
	if e.Kind == syntax.Unary {
		notation = ir.Prefix
	}
	if op, found := signatures[notation][operator]; found {
		return c.apply(op, op.Info().Signature, e.Span, e.Args)
	}
	if _, found := temporalOperators[operator]; found {
		return c.misplacedTemporal(e.Word)
	}
	if op, found := orderings[operator]; found {
		pair, _ := c.orderedPair(e.Args)
		return operation(op, boolType, e.Span, pair...)
	}
	a, b := c.expr(e.Args[0]), c.expr(e.Args[1])
	switch operator {
	case "in":
		return c.membership(a, b, e.Span)
	case "not in":
		return operation(ir.OpNot, boolType, e.Span, c.membership(a, b, e.Span))
	case "+", "-", "*":
		return c.overloaded(e.Word, a, b, e.Span)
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

// orderedPair checks two operands that are to be ordered, and gives their common type too.
func (c *checker) orderedPair(args []*syntax.Expr) ([]*ir.Expr, *ir.Type) {
	a, b := c.expr(args[0]), c.expr(args[1])
	if required(a.Type) == openType && required(b.Type).Ordered() {
		a = coerce(a, required(b.Type))
	}
	a = c.narrow(a, "an integer, a node, an enum value or a record", ir.IntType, ir.NodeType, ir.EnumType, ir.RecordType)
	if !isInvalid(a) && !a.Type.Ordered() {
		a = c.reject(a.Span, "%s has no order; each field would have to be an integer, a node, an enum value or such a record", describe(a.Type))
	}
	b = c.convert(b, withRolesOf(a.Type, nil))
	if isInvalid(a, b) {
		return []*ir.Expr{a, b}, invalidType
	}
	return []*ir.Expr{a, b}, join(a.Type, b.Type)
}

// overloaded checks an operator that applies to integers and to collections.
func (c *checker) overloaded(operator syntax.Word, a, b *ir.Expr, at ir.Span) *ir.Expr {
	if isInvalid(a, b) {
		return invalid(at)
	}
	if required(a.Type) == openType {
		a = coerce(a, fillWith(required(b.Type), intType))
	}
	op, found := overloads[operator.Text][required(a.Type).Kind]
	if !found {
		return c.reject(operator.Span, "`%s` does not apply to %s%s", operator.Text, describe(a.Type), operandHint(operator.Text, a.Type))
	}
	both := c.common(a, b)
	if both == nil {
		return invalid(at)
	}
	e := settle(operation(op, required(both), at, a, b))
	if op == ir.OpDifference || op == ir.OpIntersection {
		e.Type = withRolesOf(e.Type, a.Type)
	}
	if op == ir.OpIntersection && e.Type.Elem.Role == nil {
		e.Type = withRolesOf(e.Type, b.Type)
	}
	return e
}

func (c *checker) membership(element, collection *ir.Expr, at ir.Span) *ir.Expr {
	t := required(collection.Type)
	switch {
	case isInvalid(element, collection):
		return invalid(at)
	case t.Kind == ir.BagType:
		return operation(ir.OpIn, boolType, at, c.convert(element, t.Elem), collection)
	case t == openType:
		t = setOf(openType)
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
