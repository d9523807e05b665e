package resolve

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

const anyCollection = "a set, a sequence or a kind of message"

var collectionKinds = []ir.Kind{ir.SetType, ir.SeqType, ir.BagType}

// folds gives the operator of each fold, and the one that gathers its results over a further name:
// count(a, b in S: p) is sum(a in S: count(b in S: p)).
var folds = map[string]struct {
	op, outer    ir.Op
	body, result *ir.Type
}{
	"forall": {ir.OpForall, ir.OpForall, boolType, boolType},
	"exists": {ir.OpExists, ir.OpExists, boolType, boolType},
	"count":  {ir.OpCount, ir.OpSum, boolType, intType},
	"sum":    {ir.OpSum, ir.OpSum, intType, intType},
}

func (c *checker) fold(e *syntax.Expr) *ir.Expr {
	defer c.scope()()
	bindings := c.bindAll(e, anyCollection, collectionKinds...)
	fold, found := folds[e.Word.Text]
	if !found {
		return c.reject(e.Word.Span, "only `count` and `sum` take `x in S: ...`; pass a set, as in `max({e for x in S})`")
	}
	result := c.typed(e.Args[1], fold.body)
	op := fold.op
	for _, binding := range slices.Backward(bindings) {
		result = operation(op, fold.result, e.Span, binding.Domain, result)
		result.Local = binding.Local
		op = fold.outer
	}
	return result
}

// bindAll binds each name of e to an element of its first operand, which sees none of them.
func (c *checker) bindAll(e *syntax.Expr, what string, kinds ...ir.Kind) []ir.Binding {
	names := append([]syntax.Word{e.Local}, e.More...)
	c.distinct(names)
	bindings := make([]ir.Binding, len(names))
	for i, name := range names {
		bindings[i] = c.binding(name, c.expr(e.Args[0]), what, kinds...)
	}
	for _, binding := range bindings {
		c.bind(binding.Local)
	}
	return bindings
}

// binding makes the local that runs over a collection, without bringing it into scope.
func (c *checker) binding(name syntax.Word, domain *ir.Expr, what string, kinds ...ir.Kind) ir.Binding {
	empty := hasOpenElements(domain)
	return c.elementOf(name, c.narrow(domain, what, kinds...), empty)
}

// orderedBinding is binding for a sequence, or a set whose elements are taken upwards.
func (c *checker) orderedBinding(name syntax.Word, domain *ir.Expr) ir.Binding {
	if required(domain.Type).Kind == ir.SeqType {
		return c.binding(name, domain, "a sequence", ir.SeqType)
	}
	empty := hasOpenElements(domain)
	return c.elementOf(name, c.orderedSet(domain, "a sequence, or a set"), empty)
}

func hasOpenElements(domain *ir.Expr) bool {
	t := required(domain.Type)
	return t == openType || t.Elem == openType
}

// elementOf makes the local for the elements of a domain. If that is {} or [], nothing says what its elements are, and
// none is ever looked at. Each use of the local then becomes head([]), which fits anywhere.
func (c *checker) elementOf(name syntax.Word, domain *ir.Expr, empty bool) ir.Binding {
	local := newLocal(name, invalidType)
	if !isInvalid(domain) {
		local.Type = plain(domain.Type.Elem)
	}
	if empty {
		c.untyped[local] = func(at ir.Span) *ir.Expr {
			return operation(ir.OpHead, openType, at, operation(ir.OpSeq, seqOf(openType), at))
		}
	}
	return ir.Binding{Local: local, Domain: domain}
}

// comprehension checks an expression that builds a set, a sequence, a map or a graph from a collection.
func (c *checker) comprehension(e *syntax.Expr) *ir.Expr {
	defer c.scope()()
	var binding ir.Binding
	switch domain := c.expr(e.Args[0]); e.Kind {
	case syntax.MapOf:
		binding = c.elementOf(e.Local, c.orderedSet(domain, "a set"), false)
	case syntax.SeqOf:
		binding = c.orderedBinding(e.Local, domain)
	default:
		binding = c.binding(e.Local, domain, anyCollection, collectionKinds...)
	}
	c.bind(binding.Local)
	if e.Kind == syntax.MapOf {
		c.mentionLocal(e.Word, binding.Local)
	}
	result := c.comprehensionBody(e, binding.Domain)
	result.Local = binding.Local
	return result
}

func (c *checker) comprehensionBody(e *syntax.Expr, domain *ir.Expr) *ir.Expr {
	if e.Kind == syntax.MapOf {
		value := c.element(e.Args[1])
		return c.container(ir.OpMapOf, &ir.Type{Kind: ir.MapType, Key: domain.Type.Elem, Elem: value.Type}, e.Span, domain, value)
	}
	filter := literal(boolType, 1, e.Span)
	if e.Args[1] != nil {
		filter = c.typed(e.Args[1], boolType)
	}
	if e.Kind == syntax.GraphOf {
		return operation(ir.OpGraphOf, graphType, e.Span, domain, filter, c.typed(e.Args[2], nodeType), c.typed(e.Args[3], nodeType))
	}
	element := c.element(e.Args[2])
	if e.Kind == syntax.SeqOf {
		return c.container(ir.OpSeqOf, seqOf(element.Type), e.Span, domain, filter, element)
	}
	return c.container(ir.OpSetOf, setOf(element.Type), e.Span, domain, filter, element)
}

// letIn checks "let x = a: b".
func (c *checker) letIn(e *syntax.Expr) *ir.Expr {
	defer c.scope()()
	local, value := c.letBinding(e.Local, e.Args[0])
	c.bind(local)
	body := c.expr(e.Args[1])
	if value.Type.Kind == ir.BagType || body.Type.Kind == ir.BagType {
		return c.reject(e.Span, "`let` cannot hold or give the messages in transit; use the name of their kind, or a `def`")
	}
	return &ir.Expr{Op: ir.OpLet, Type: body.Type, Span: e.Span, Local: local, Args: []*ir.Expr{value, body}}
}

// letBinding makes the local of a let, without bringing it into scope.
func (c *checker) letBinding(name syntax.Word, written *syntax.Expr) (*ir.Local, *ir.Expr) {
	value := c.closed(written)
	local := newLocal(name, plain(value.Type))
	if isEmptyLiteral(written) {
		c.untyped[local] = func(at ir.Span) *ir.Expr { return c.emptyLike(written, at) }
	}
	return local, value
}

// isEmptyLiteral is true of {} and []. A name for one takes its type from each use, as the literal would.
func isEmptyLiteral(e *syntax.Expr) bool {
	return (e.Kind == syntax.Set || e.Kind == syntax.Seq) && len(e.Args) == 0
}

func (c *checker) emptyLike(written *syntax.Expr, at ir.Span) *ir.Expr {
	return c.expr(&syntax.Expr{Kind: written.Kind, Span: at})
}
