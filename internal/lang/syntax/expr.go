package syntax

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// build completes an expression that began at the offset start and has just ended.
func (p *parser) build(start int, e Expr, args ...*Expr) *Expr {
	e.Span = p.since(start)
	e.Args = args
	for _, arg := range args {
		if arg != nil {
			e.height = max(e.height, arg.height+1)
		}
	}
	e.height += len(e.More) // each further name becomes a fold of its own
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
	left := p.untilOrLeadsTo()
	if p.is("implies") {
		return p.binary(left, p.word(), p.expr())
	}
	return left
}

// untilOrLeadsTo reads the level between "implies" and "or", which only a formula has.
func (p *parser) untilOrLeadsTo() *Expr {
	left := p.disjunction()
	if !p.inFormula || !p.is("until", "leadsto") {
		return left
	}
	e := p.binary(left, p.word(), p.disjunction())
	if p.is("until", "leadsto") {
		p.fail("`until` and `leadsto` do not chain; add parentheses")
	}
	return e
}

func (p *parser) disjunction() *Expr { return p.chain(p.conjunction, "or") }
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
	p.tokens[p.at].startsOperand = true
	temporal := p.temporalPrefix()
	if temporal == "" && !p.is("-", "not") {
		return p.postfix()
	}
	defer p.nest()()
	operator := p.word()
	operator.Text = cmp.Or(temporal, operator.Text)
	operand := p.comparison
	if operator.Text == "-" {
		operand = p.unary
	}
	return p.build(operator.Span.Start, Expr{Kind: Unary, Word: operator}, operand())
}

// temporalPrefix gives "always" or "eventually" if that operator stands here, in either spelling. Outside a formula
// it is read only so that the type checker can say where it belongs.
func (p *parser) temporalPrefix() string {
	word, next := p.peek(0), p.peek(1)
	switch {
	case p.is("□"):
		return "always"
	case p.is("◇"):
		return "eventually"
	case !p.is("always", "eventually") || p.hidden.values[word.text]:
		return ""
	case p.inFormula && startsOperand(next):
		return word.text
	case p.inProperty && next.is("always", "eventually", "forall", "exists"):
		return word.text
	case p.inProperty && next.kind == wordToken && startsOperand(next) && p.peek(2).is(".", "=="):
		return word.text
	}
	return ""
}

// startsOperand reports whether an expression can start with the token.
func startsOperand(t token) bool {
	if t.kind == wordToken {
		return !t.is("and", "else", "implies", "in", "leadsto", "or", "then")
	}
	return t.kind == numberToken || t.is("(", "{", "[", "-", "□", "◇")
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
			if index.Kind == Binary && index.Word.Text == ".." {
				e = p.build(start, Expr{Kind: Slice}, e, index.Args[0], index.Args[1])
			} else {
				e = p.build(start, Expr{Kind: Index}, e, index)
			}
		case p.accept("("):
			e = p.call(e)
		default:
			return e
		}
	}
}

// call reads what follows "callee(": arguments, or the "x, y in S: e" of a fold.
func (p *parser) call(callee *Expr) *Expr {
	args := []*Expr{callee}
	for !p.accept(")") {
		args = append(args, p.expr())
		if p.is(":") && bindsNames(args) {
			return p.fold(args)
		}
		if !p.accept(",") && !p.is(")") {
			p.expected("`,` or `)`")
		}
	}
	return p.build(callee.Span.Start, Expr{Kind: Call}, args...)
}

// bindsNames reports whether a callee and its arguments so far have the form "f(x, y in S".
func bindsNames(parts []*Expr) bool {
	last := parts[len(parts)-1]
	if last.Kind != Binary || last.Word.Text != "in" || last.Args[0].Kind != Name {
		return false
	}
	return !slices.ContainsFunc(parts[:len(parts)-1], func(part *Expr) bool { return part.Kind != Name })
}

// fold reads the rest of a fold whose start bindsNames.
func (p *parser) fold(parts []*Expr) *Expr {
	callee := parts[0]
	membership := parts[len(parts)-1]
	var names []Word
	for _, part := range parts[1 : len(parts)-1] {
		names = append(names, part.Word)
	}
	names = append(names, membership.Args[0].Word)
	p.expect(":")
	body := p.expr()
	p.expect(")")
	e := Expr{Kind: Fold, Word: callee.Word, Local: names[0], More: names[1:]}
	return p.build(callee.Span.Start, e, membership.Args[1], body)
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
	case p.atLet():
		p.next()
		e := Expr{Kind: LetIn, Local: p.valueName()}
		p.expect("=")
		value := p.expr()
		p.expect(":")
		return p.build(first.start, e, value, p.expr())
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

// atLet reports whether "let x =" starts an expression here. If the spec has a value or a local called let, this may
// instead be that name at the end of one statement and then an assignment, so the ":" must be there too.
func (p *parser) atLet() bool {
	if !p.is("let") || p.peek(1).kind != wordToken || !p.peek(2).is("=") {
		return false
	}
	if !p.letIsName {
		return true
	}
	const bodyStart = 3
	for i := p.at + bodyStart; i < min(len(p.tokens), p.at+MaxNesting); i++ {
		switch t := p.tokens[i]; {
		case t.is(":"):
			return true
		case t.is("}", "=", ";", "forall", "exists", "let"):
			return false
		case t.is("(", "{"):
			i = max(i, p.partner[i])
		}
	}
	return false
}

// binding reads "x in S", or "x, y in S" for a fold. It notes the names in e, and returns S.
func (p *parser) binding(e *Expr) *Expr {
	e.Local = p.valueName()
	if p.is(",") && e.Kind != Fold {
		p.fail("a comprehension binds one name")
	}
	if p.accept(",") {
		e.More = series(p, p.valueName)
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
		e.Word = first.Word
		e.Args = []*Expr{e.Args[0], value}
		return e
	}
	return p.build(start, Expr{Kind: Set}, p.listAfter(first, "}")...)
}

func (p *parser) brackets(start int) *Expr {
	if p.inFormula && p.is("]") && p.peek(1).is("(") {
		p.fail("`[]` is not an operator; write `always`")
	}
	if p.accept("]") {
		return p.build(start, Expr{Kind: Seq})
	}
	first := p.expr()
	if p.accept("->") {
		return p.comprehension(start, GraphOf, "]", first, p.expr())
	}
	if p.is("for") {
		return p.comprehension(start, SeqOf, "]", first)
	}
	return p.build(start, Expr{Kind: Seq}, p.listAfter(first, "]")...)
}
