package syntax

import (
	"strconv"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// build completes an expression that began at the offset start and has just ended.
func (p *parser) build(start int, e Expr, args ...*Expr) *Expr {
	e.Span, e.Args = p.since(start), args
	for _, arg := range args {
		if arg != nil {
			e.height = max(e.height, arg.height+1)
		}
	}
	p.limitNesting(e.height)
	return &e
}

func (p *parser) binary(left *Expr, operator Word, right *Expr) *Expr {
	return p.build(left.Span.Start, Expr{Kind: Binary, Word: operator}, left, right)
}

func (p *parser) chain(operand func() *Expr, operators ...string) *Expr {
	left := operand()
	for p.is(operators...) {
		left = p.binary(left, p.word(), operand())
	}
	return left
}

func (p *parser) expr() *Expr {
	defer p.nest()()
	left := p.chain(p.conjunction, "or")
	if p.is("implies") {
		return p.binary(left, p.word(), p.expr())
	}
	return left
}

func (p *parser) conjunction() *Expr { return p.chain(p.comparison, "and") }
func (p *parser) interval() *Expr    { return p.chain(p.sum, "..") }
func (p *parser) sum() *Expr         { return p.chain(p.product, "+", "-") }
func (p *parser) product() *Expr     { return p.chain(p.unary, "*", "/", "%") }

func (p *parser) atComparison() bool {
	return p.is("==", "!=", "<", "<=", ">", ">=", "in", "=") || p.is("not") && p.peek(1).is("in")
}

func (p *parser) comparison() *Expr {
	left := p.interval()
	if !p.atComparison() {
		return left
	}
	operator := p.word()
	switch operator.Text {
	case "=":
		p.errors.Add(operator.Span, "`=` assigns; to compare, write `==`")
		operator.Text = "=="
	case "not":
		p.next()
		operator.Text = "not in"
	}
	compared := p.binary(left, operator, p.interval())
	if p.atComparison() {
		p.fail("comparisons do not chain; join them with `and`, or add parentheses")
	}
	return compared
}

func (p *parser) unary() *Expr {
	if !p.is("-", "not") {
		return p.postfix()
	}
	defer p.nest()()
	operator, operand := p.word(), p.unary
	if operator.Text == "not" {
		operand = p.comparison
	}
	return p.build(operator.Span.Start, Expr{Kind: Unary, Word: operator}, operand())
}

func (p *parser) postfix() *Expr {
	start := p.peek(0).start
	for e := p.primary(); ; {
		switch {
		case p.accept("."):
			e = p.build(start, Expr{Kind: Dot, Word: p.name()}, e)
		case p.accept("["):
			index := p.expr()
			p.expect("]")
			e = p.build(start, Expr{Kind: Index}, e, index)
		case p.accept("("):
			e = p.call(e)
		default:
			return e
		}
	}
}

func (p *parser) call(callee *Expr) *Expr {
	var args []*Expr
	if !p.is(")") {
		first := p.expr()
		ranges := first.Kind == Binary && first.Word.Text == "in" && first.Args[0].Kind == Name
		if callee.Kind == Name && ranges && p.accept(":") {
			body := p.expr()
			p.expect(")")
			return p.build(callee.Span.Start, Expr{Kind: Fold, Word: callee.Word, Local: first.Args[0].Word}, first.Args[1], body)
		}
		args = p.listAfter(first, ")")
	} else {
		p.next()
	}
	return p.build(callee.Span.Start, Expr{Kind: Call}, append([]*Expr{callee}, args...)...)
}

// listAfter reads the rest of a list whose first item has been read.
func (p *parser) listAfter(first *Expr, closer string) []*Expr {
	if !p.accept(",") && !p.is(closer) {
		p.expected("`,` or `" + closer + "`")
	}
	return append([]*Expr{first}, list(p, closer, p.expr)...)
}

func (p *parser) primary() *Expr {
	first := p.peek(0)
	switch {
	case first.kind == numberToken:
		value, err := strconv.ParseInt(first.text, 10, 64)
		if err != nil || value > ir.MaxInt {
			p.fail("this number is too large; the greatest integer is %d", int64(ir.MaxInt))
		}
		return p.build(first.start, Expr{Kind: Number, Word: p.word(), Int: value})
	case first.kind == stringToken:
		return p.build(first.start, Expr{Kind: String, Word: p.word()})
	case p.accept("("):
		inner := p.expr()
		p.expect(")")
		return p.build(first.start, Expr{Kind: Paren}, inner)
	case p.accept("{"):
		return p.braces(first.start)
	case p.accept("["):
		return p.brackets(first.start)
	case p.is("forall", "exists"):
		e := Expr{Kind: Fold, Word: p.word()}
		domain := p.binding(&e)
		p.expect(":")
		return p.build(first.start, e, domain, p.expr())
	case p.accept("if"):
		condition := p.expr()
		p.expect("then")
		then := p.expr()
		p.expect("else")
		return p.build(first.start, Expr{Kind: IfElse}, condition, then, p.expr())
	case first.kind != wordToken || p.is(reservedWords...) && !p.is(literalWords...):
		p.expected("an expression")
	}
	return p.build(first.start, Expr{Kind: Name, Word: p.word()})
}

// binding reads "x in S", notes x in e, and returns S.
func (p *parser) binding(e *Expr) *Expr {
	e.Local = p.valueName()
	if p.is(",") {
		p.fail("one name is bound at a time; write `forall x in S: forall y in S: ...`")
	}
	p.expect("in")
	return p.expr()
}

// comprehension reads "for x in S [if p]" and the closer.
func (p *parser) comprehension(start int, kind ExprKind, closer string, results ...*Expr) *Expr {
	e := Expr{Kind: kind}
	p.expect("for")
	args := []*Expr{p.binding(&e), nil}
	if p.accept("if") {
		args[1] = p.expr()
	}
	p.expect(closer)
	return p.build(start, e, append(args, results...)...)
}

func (p *parser) braces(start int) *Expr {
	if p.accept("}") {
		return p.build(start, Expr{Kind: Set})
	}
	first := p.expr()
	switch {
	case p.is("for"):
		return p.comprehension(start, SetOf, "}", first)
	case p.accept(":"):
		value := p.expr()
		e := p.comprehension(start, MapOf, "}", value)
		if first.Kind != Name || first.Word.Text != e.Local.Text || e.Args[1] != nil {
			p.errors.Add(first.Span, "a map has a value for every key; write `{%[1]s: value for %[1]s in keys}`, with no `if`", e.Local.Text)
		}
		e.Args = []*Expr{e.Args[0], value}
		return e
	}
	return p.build(start, Expr{Kind: Set}, p.listAfter(first, "}")...)
}

func (p *parser) brackets(start int) *Expr {
	if p.accept("]") {
		return p.build(start, Expr{Kind: Seq})
	}
	first := p.expr()
	if p.accept("->") {
		return p.comprehension(start, GraphOf, "]", first, p.expr())
	}
	if p.is("for") {
		p.fail("`for` in brackets builds a graph, `[a -> b for x in S]`; for a set, write `{e for x in S}`")
	}
	return p.build(start, Expr{Kind: Seq}, p.listAfter(first, "]")...)
}
