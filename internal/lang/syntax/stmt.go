package syntax

import "github.com/arrowcheck/arrowcheck/internal/lang/ir"

func (p *parser) block() []*Stmt {
	defer p.nest()()
	_, closed := p.partner[p.at]
	opener := p.here()
	p.expect("{")
	var block []*Stmt
	for !p.accept("}") {
		if p.errors.Full() || p.peek(0).kind == endToken || !closed && p.startsDeclaration(0) {
			p.errors.Add(opener, "this `{` is never closed; add a `}`")
			return block
		}
		start := p.at
		if !p.accept(";") && !p.attempt(func() { block = append(block, p.statement()) }) {
			p.skipStatement(start, closed)
		}
	}
	return block
}

// skipStatement moves past a faulty statement, with any blocks that it has.
func (p *parser) skipStatement(start int, inClosedBlock bool) {
	failed := max(p.at, start+1)
	for p.at = start; p.peek(0).kind != endToken; {
		if p.at >= failed && (p.is("}", ";") || p.startsStatement() || !inClosedBlock && p.startsDeclaration(0)) {
			return
		}
		last := p.at
		if p.is("{") {
			last = max(last, p.partner[p.at])
		}
		for p.at <= last {
			p.skip()
		}
	}
}

// startsStatement guesses from the layout whether a statement starts here.
func (p *parser) startsStatement() bool {
	assigns := p.peek(0).kind == wordToken && p.peek(1).is("=", "[")
	return p.peek(0).opensLine && (assigns || p.is(statementWords...) || p.is(hideableStatements...))
}

func (p *parser) statement() *Stmt {
	p.tokens[p.at].startsItem = true
	start := p.peek(0).start
	var s *Stmt
	switch {
	case p.is("if"):
		s = p.ifStatement()
	case p.is(statementWords...) && p.peek(1).kind == wordToken:
		s = p.keywordStatement()
	case p.atHideableStatement():
		s = p.hideableStatement()
	case p.peek(0).kind != wordToken || p.is(reservedWords...) && !p.is("self"):
		p.expected("a statement")
	case p.peek(1).is("=", "[", ".", "==", "+", "-", "*"):
		s = p.assignment()
	default:
		s = p.procCall()
	}
	s.Span = p.since(start)
	return s
}

func (p *parser) ifStatement() *Stmt {
	defer p.nest()()
	p.expect("if")
	s := &Stmt{Kind: ir.If, Value: p.expr()}
	if p.is("then") {
		p.fail("an `if` statement has no `then`; write `if condition { ... }`")
	}
	s.Body = p.block()
	if p.accept("else") {
		if p.is("if") {
			s.Else = []*Stmt{p.statement()}
		} else {
			s.Else = p.block()
		}
	}
	return s
}

func (p *parser) keywordStatement() *Stmt {
	keyword := p.next().text
	s := &Stmt{Name: p.valueName()}
	switch keyword {
	case "let":
		s.Kind = ir.Let
		p.expect("=")
	case "send":
		s.Kind = ir.Send
		s.Args = optionalList(p, p.expr)
		p.expect("to")
	default:
		s.Kind = ir.Choose
		p.expect("in")
	}
	s.Value = p.expr()
	if keyword == "for" {
		s.Kind = ir.For
		s.Body = p.block()
	}
	return s
}

// atHideableStatement tells assert, emit and return from a proc or a variable of that name.
func (p *parser) atHideableStatement() bool {
	word := p.peek(0).text
	if !p.is(hideableStatements...) || p.hidden.procs[word] || p.peek(1).is("=", ".") {
		return false
	}
	return !p.peek(1).is("[") || !p.hidden.values[word]
}

func (p *parser) hideableStatement() *Stmt {
	switch p.next().text {
	case "assert":
		s := &Stmt{Kind: ir.Assert, Value: p.expr()}
		if p.peek(0).kind == stringToken {
			s.Text = p.next().text
		}
		return s
	case "emit":
		return &Stmt{Kind: ir.Emit, Name: p.name(), Args: optionalList(p, p.expr)}
	}
	return &Stmt{Kind: ir.Return}
}

func (p *parser) assignment() *Stmt {
	s := &Stmt{Kind: ir.Assign, Target: p.postfix()}
	if p.is("+", "-", "*") {
		p.fail("a variable changes only by `=`; write `%[1]s = %[1]s %s ...`", s.Target.Span.Text(), p.peek(0).text)
	}
	p.expect("=")
	s.Value = p.expr()
	return s
}

func (p *parser) procCall() *Stmt {
	// A word before "KIND to" or "x in" is a misspelt keyword: no statement that follows a call starts so.
	if p.peek(1).kind == wordToken && p.peek(2).is("in", "to") && !p.peek(1).is(statementWords...) && !p.peek(3).is("=", "[", ".") {
		p.fail("expected a statement, found %s%s", p.peek(0), DidYouMean(p.peek(0).text, statementWords))
	}
	return &Stmt{Kind: ir.Call, Name: p.word(), Args: optionalList(p, p.expr)}
}
