package resolve

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// expr checks an expression. Its type may still be open.
func (c *checker) expr(e *syntax.Expr) *ir.Expr {
	c.grow(1, 0, e.Span)
	switch e.Kind {
	case syntax.Name:
		return c.name(e.Word)
	case syntax.Number:
		return literal(intType, e.Int, e.Span)
	case syntax.String:
		return c.reject(e.Span, "a text is not a value; declare an `enum`")
	case syntax.Paren:
		return c.expr(e.Args[0])
	case syntax.Unary, syntax.Binary:
		return c.operator(e)
	case syntax.IfElse:
		return c.ifElse(e)
	case syntax.LetIn:
		return c.letIn(e)
	case syntax.Slice:
		whole := c.sequence(e.Args[0])
		return operation(ir.OpSlice, plain(whole.Type), e.Span, whole, c.typed(e.Args[1], intType), c.typed(e.Args[2], intType))
	case syntax.Dot:
		return c.dot(e)
	case syntax.Index:
		base := c.operand(e.Args[0], "a map or a sequence", ir.MapType, ir.SeqType)
		index, elem := c.index(base.Type, e.Args[1])
		return operation(ir.OpIndex, elem, e.Span, base, index)
	case syntax.Call:
		return c.application(e)
	case syntax.Set:
		return c.collection(e, ir.OpSet, ir.SetType)
	case syntax.Seq:
		return c.collection(e, ir.OpSeq, ir.SeqType)
	case syntax.Fold:
		return c.fold(e)
	case syntax.SetOf, syntax.SeqOf, syntax.MapOf, syntax.GraphOf:
	}
	return c.comprehension(e)
}

func (c *checker) ifElse(e *syntax.Expr) *ir.Expr {
	condition := c.typed(e.Args[0], boolType)
	then := c.expr(e.Args[1])
	otherwise := c.expr(e.Args[2])
	if both := c.common(then, otherwise); both != nil {
		return settle(operation(ir.OpIf, both, e.Span, condition, then, otherwise))
	}
	return invalid(e.Span)
}

func literal(t *ir.Type, value int64, at ir.Span) *ir.Expr {
	return &ir.Expr{Op: ir.OpLiteral, Type: t, Span: at, Int: value}
}

// index checks an index into a map or a sequence, and gives the type of the element too.
func (c *checker) index(container *ir.Type, index *syntax.Expr) (*ir.Expr, *ir.Type) {
	switch container.Kind {
	case ir.MapType:
		return c.typed(index, container.Key), container.Elem
	case ir.SeqType:
		return c.typed(index, intType), container.Elem
	default:
		return c.expr(index), invalidType
	}
}

func (c *checker) dot(e *syntax.Expr) *ir.Expr {
	base := c.operand(e.Args[0], "a node, a record or a message before `.`", ir.NodeType, ir.RecordType, ir.MessageType)
	var fields []*ir.Field
	switch base.Type.Kind {
	case ir.NodeType:
		return c.member(base, e.Word, e.Span)
	case ir.RecordType:
		fields = base.Type.Record.Fields
	case ir.MessageType:
		if op, found := map[string]ir.Op{"from": ir.OpFrom, "to": ir.OpTo}[e.Word.Text]; found {
			return operation(op, nodeType, e.Span, base)
		}
		fields = base.Type.Message.Fields
	default:
		return invalid(e.Span)
	}
	position, t := c.field(base.Type, fields, e.Word)
	return &ir.Expr{Op: ir.OpField, Type: t, Span: e.Span, Args: []*ir.Expr{base}, Int: int64(position)}
}

func (c *checker) field(owner *ir.Type, fields []*ir.Field, name syntax.Word) (int, *ir.Type) {
	if position := slices.IndexFunc(fields, func(f *ir.Field) bool { return f.Name == name.Text }); position >= 0 {
		c.mentionField(name, fields[position])
		return position, fields[position].Type
	}
	c.offerFields(name, owner, fields)
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
	}
	c.report(name.Span, "%s has no field `%s`%s", describe(owner), name.Text, syntax.DidYouMean(name.Text, names))
	return 0, invalidType
}

// element checks what is to be put into a set, a sequence or a map.
func (c *checker) element(e *syntax.Expr) *ir.Expr {
	checked := c.expr(e)
	if !isValue(checked.Type) {
		return c.reject(e.Span, "%s cannot be an element", describe(checked.Type))
	}
	return checked
}

// container builds a set, a sequence or a map of the type t.
func (c *checker) container(op ir.Op, t *ir.Type, at ir.Span, args ...*ir.Expr) *ir.Expr {
	if isInvalid(args...) || t.Elem == invalidType {
		return invalid(at)
	}
	return settle(operation(op, c.limitType(plain(t), at), at, args...))
}

func (c *checker) collection(e *syntax.Expr, op ir.Op, kind ir.Kind) *ir.Expr {
	var elements []*ir.Expr
	soFar := &ir.Expr{Type: openType}
	for _, arg := range e.Args {
		element := c.element(arg)
		elements = append(elements, element)
		both := c.common(soFar, element)
		if both == nil {
			soFar.Type = invalidType
			continue
		}
		if !both.Same(soFar.Type) {
			soFar.Span = element.Span
		}
		soFar.Type = both
	}
	return c.container(op, &ir.Type{Kind: kind, Elem: soFar.Type}, e.Span, elements...)
}
