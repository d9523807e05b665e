package syntax

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

type parser struct {
	file    *File
	errors  *Errors
	tokens  []token
	partner map[int]int // for the position of each "(" and "{", that of its closer
	at      int
	depth   int

	hidden     Hidden
	letIsName  bool // see namesLet
	inProperty bool
	inFormula  bool // inside a temporal property
}

// syntaxError unwinds the parser to the enclosing statement or declaration.
type syntaxError struct{}

// Parse reads a file and adds its faults to errors, which may be nil. The result lacks the declarations and statements that have one.
func Parse(source *ir.File, hidden Hidden, errors *Errors) *File {
	p := newParser(source, hidden, errors)
	p.declarations()
	return p.file
}

func (p *parser) declarations() {
	for p.peek(0).kind != endToken && !p.errors.Full() {
		if !p.accept(";") {
			p.declarationOrSkip()
		}
	}
}

// ParseExpr reads a file that holds one expression. It gives nil if that has a fault, which it adds to errors.
func ParseExpr(source *ir.File, errors *Errors) *Expr {
	p := newParser(source, Hidden{}, errors)
	var e *Expr
	p.attempt(func() {
		e = p.expr()
		if p.peek(0).kind != endToken {
			p.expected("the end of the expression")
		}
	})
	if len(*errors) > 0 {
		return nil
	}
	return e
}

func newParser(source *ir.File, hidden Hidden, errors *Errors) *parser {
	p := &parser{
		file:   &File{Source: source, Skipped: map[string]bool{}},
		errors: errors,
		tokens: scan(source, errors),
		hidden: hidden,
	}
	p.pairBrackets()
	p.letIsName = p.namesLet()
	return p
}

func (p *parser) pairBrackets() {
	p.partner = map[int]int{}
	for _, pair := range [][2]string{{"(", ")"}, {"{", "}"}} {
		var open []int
		for i, t := range p.tokens {
			if t.is(pair[0]) {
				open = append(open, i)
			} else if t.is(pair[1]) && len(open) > 0 {
				p.partner[open[len(open)-1]] = i
				open = open[:len(open)-1]
			}
		}
	}
}

func (p *parser) declarationOrSkip() {
	start := p.at
	if start > 0 && !p.is(declarationWords...) && p.startsDeclaration(-1) && len(p.file.Decls) > 0 {
		// The last declaration was cut short, and took this one's keyword for a name.
		p.at--
		last := len(p.file.Decls) - 1
		if cut := p.file.Decls[last]; cut.Span.End == p.peek(0).end && cut.Span.Start < p.peek(0).start {
			p.errors.Add(p.here(), "the `%s` before this declaration is not finished", cut.Keyword)
			p.file.Skipped[cut.Name.Text] = true
			p.file.Skipped[cut.Keyword] = true
			p.file.Decls = p.file.Decls[:last]
			return
		}
		p.at++
	}
	if p.attempt(func() { p.file.Decls = append(p.file.Decls, p.declaration()) }) {
		return
	}
	for p.at = start; p.peek(0).kind != endToken && (p.at == start || !p.startsDeclaration(0)); {
		p.skip()
	}
}

// startsDeclaration guesses from the layout whether a declaration starts at the token this far ahead.
func (p *parser) startsDeclaration(ahead int) bool {
	first, second := p.peek(ahead), p.peek(ahead+1)
	if first.opensLine && first.is("init", "restart") {
		return second.is("{")
	}
	return first.opensLine && first.is(declarationWords...) && !second.opensLine &&
		second.kind != symbolToken && second.kind != endToken && (!second.is(reservedWords...) || p.peek(ahead+2).is(":", "="))
}

// attempt runs parse, and reports whether it met no syntax error.
func (p *parser) attempt(parse func()) (ok bool) {
	depth := p.depth
	defer func() {
		p.depth = depth
		if cause := recover(); cause != nil && cause != (syntaxError{}) {
			panic(cause)
		}
	}()
	parse()
	return true
}

func (p *parser) skip() {
	if t := p.next(); t.kind == wordToken {
		p.file.Skipped[t.text] = true
	}
}

func (t token) is(texts ...string) bool {
	return (t.kind == wordToken || t.kind == symbolToken) && slices.Contains(texts, t.text)
}

func (t token) String() string {
	switch t.kind {
	case endToken:
		return "the end of the file"
	case stringToken:
		return "a text in quotes"
	default:
		return fmt.Sprintf("`%.40s`", t.text)
	}
}

func (p *parser) peek(ahead int) token    { return p.tokens[min(p.at+ahead, len(p.tokens)-1)] }
func (p *parser) is(texts ...string) bool { return p.peek(0).is(texts...) }

func (p *parser) next() token {
	t := p.peek(0)
	if t.kind != endToken {
		p.at++
	}
	return t
}

func (p *parser) accept(text string) bool {
	found := p.is(text)
	if found {
		p.at++
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected("`" + text + "`")
	}
}

func (p *parser) expected(what string) { p.fail("expected %s, found %s", what, p.peek(0)) }

func (p *parser) fail(format string, args ...any) {
	if p.peek(0).kind != badToken {
		p.errors.Add(p.here(), format, args...)
	}
	panic(syntaxError{})
}

func (p *parser) here() ir.Span {
	return ir.Span{File: p.file.Source, Start: p.peek(0).start, End: p.peek(0).end}
}

// since gives the span from an offset to the end of the last token read.
func (p *parser) since(start int) ir.Span {
	return ir.Span{File: p.file.Source, Start: start, End: p.peek(-1).end}
}

// nest counts one more level of nesting, until the function that it returns is called.
func (p *parser) nest() func() {
	p.depth++
	p.limitNesting(p.depth)
	return func() { p.depth-- }
}

func (p *parser) limitNesting(levels int) {
	if levels > MaxNesting {
		p.fail("this is nested or chained more than %d deep; split it with `def` or `proc`", MaxNesting)
	}
}

// word takes the next token, whatever it is.
func (p *parser) word() Word {
	span := p.here()
	return Word{Text: p.next().text, Span: span}
}

func (p *parser) wordOf(kind tokenKind, what string) Word {
	if p.peek(0).kind != kind {
		p.expected(what)
	}
	return p.word()
}

// name reads the name of something that never stands in an expression, so any word will do.
func (p *parser) name() Word { return p.wordOf(wordToken, "a name") }

func (p *parser) valueName() Word {
	if p.is(reservedWords...) {
		p.fail("%s is a reserved word; choose another name", p.peek(0))
	}
	return p.name()
}

func (p *parser) oneOf(what string, words ...string) Word {
	if p.is(Placeholder) {
		p.file.Choices = words
	}
	if !p.is(words...) {
		p.expected(what)
	}
	return p.word()
}

// list reads items with commas between them, and then the closer. A comma may follow the last item.
func list[T any](p *parser, closer string, item func() T) []T {
	var items []T
	for !p.accept(closer) {
		items = append(items, item())
		if !p.accept(",") && !p.is(closer) {
			p.expected("`,` or `" + closer + "`")
		}
	}
	return items
}

// optionalList reads a list in parentheses, if there is one.
func optionalList[T any](p *parser, item func() T) []T {
	if !p.accept("(") {
		return nil
	}
	return list(p, ")", item)
}

// series reads one or more items with commas between them.
func series[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}
