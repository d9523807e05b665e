package syntax

import (
	"slices"
	"strconv"
)

func (p *parser) declaration() *Decl {
	p.tokens[p.at].startsItem = true
	start := p.peek(0).start
	if !p.is(declarationWords...) {
		p.failDeclaration()
	}
	d := &Decl{}
	p.modifiers(d)
	keyword := p.word()
	d.Keyword = keyword.Text
	switch d.Keyword {
	case "protocol", "extends", "sizes", "topology", "drop", "allow", "cost":
		p.directive(d)
	case "const", "enum", "record", "message", "var", "def", "proc", "type":
		p.valueDeclaration(d)
	case "network", "channel", "discard", "crashes", "fairness":
		p.environment(d)
	case "init", "restart":
		d.Name = keyword
		d.Body = p.block()
	case "event":
		d.Name = p.declared(p.name)
		d.Fields = optionalList(p, p.field)
	case "role":
		p.role(d)
	case "input", "action", "receive":
		p.rule(d)
	case "expect":
		p.expectation(d)
	default:
		p.property(d)
	}
	d.Span = p.since(start)
	return d
}

// modifiers reads the words before "var", which may come in any order.
func (p *parser) modifiers(d *Decl) {
	flags := map[string]*bool{"ghost": &d.Ghost, "global": &d.Global, "volatile": &d.Volatile}
	last := ""
	for p.is("ghost", "global", "volatile") && !*flags[p.peek(0).text] {
		last = p.next().text
		*flags[last] = true
	}
	if last != "" && !p.is("var") {
		p.expected("`var` after `" + last + "`")
	}
}

// role reads: NAME ["[" COUNT "]"] "{" declarations "}".
func (p *parser) role(d *Decl) {
	defer p.nest()()
	d.Name = p.declared(p.valueName)
	if p.accept("[") {
		d.Value = p.expr()
		p.expect("]")
	}
	closer, closed := p.partner[p.at]
	opener := p.here()
	p.expect("{")
	if !closed {
		p.errors.Add(opener, "this `{` is never closed; add a `}`")
		return
	}
	for p.at < closer && !p.errors.Full() {
		if !p.accept(";") {
			p.memberOrSkip(d, closer)
		}
	}
	p.at = closer + 1
}

func (p *parser) memberOrSkip(role *Decl, closer int) {
	start := p.at
	var member *Decl
	if !p.attempt(func() { member = p.declaration() }) {
		for p.at = start; p.at < closer && (p.at == start || !p.startsDeclaration(0)); {
			p.skip()
		}
		return
	}
	if !slices.Contains(memberWords, member.Keyword) || member.Global {
		p.errors.Add(member.Span, "a role holds its nodes' variables, rules, defs and procs; move this out of `%s`", role.Name.Text)
		p.file.Skipped[member.Name.Text] = true
		return
	}
	role.Members = append(role.Members, member)
}

func (p *parser) failDeclaration() {
	if p.is("leadsto") {
		p.fail("`leadsto` stands only once, between the two sides of a `liveness` property; a `temporal` property can have more")
	}
	if p.is("until") {
		p.fail("`until` is an operator only in a `temporal` property")
	}
	hint := DidYouMean(p.peek(0).text, declarationWords)
	p.fail("expected a declaration such as `var`, `action` or `invariant`, found %s%s", p.peek(0), hint)
}

// declared reads the name that a declaration gives.
func (p *parser) declared(read func() Word) Word {
	name := read()
	if p.is("-") && p.peek(0).start == name.Span.End {
		p.fail("a name cannot contain `-`; write `_`")
	}
	return name
}

func (p *parser) optionalText(d *Decl) {
	if p.peek(0).kind == stringToken {
		d.Text = p.next().text
	}
}

func (p *parser) directive(d *Decl) {
	switch d.Keyword {
	case "protocol":
		d.Name = p.declared(p.name)
		p.optionalText(d)
	case "extends":
		d.Name = p.wordOf(stringToken, "a spec's name or path in double quotes")
	case "sizes":
		p.sizes(d)
	case "topology":
		d.Name = p.oneOf("`tree`, `ring` or `complete`", "tree", "ring", "complete")
	case "drop":
		if p.is("rule", "property") && p.peek(1).kind == wordToken && !p.startsDeclaration(1) {
			d.Target = p.word()
		}
		d.Name = p.name()
	case "allow":
		d.Name = p.name()
		d.Text = p.wordOf(stringToken, "the reason in double quotes").Text
	case "cost":
		p.requestAndGrant(d)
	}
}

func (p *parser) requestAndGrant(d *Decl) {
	d.Target = p.name()
	p.expect("->")
	d.Grant = p.name()
}

func (p *parser) sizes(d *Decl) {
	d.Lo = p.size(1)
	d.Hi = d.Lo
	if p.accept("..") {
		d.Hi = p.size(d.Lo)
	}
}

func (p *parser) size(least int) int {
	if p.peek(0).kind != numberToken {
		p.expected("a number of nodes")
	}
	size, err := strconv.ParseInt(p.peek(0).text, 10, 32)
	if err != nil {
		p.fail("this number of nodes is too large")
	}
	if int(size) < least {
		p.fail("this number of nodes must be at least %d", least)
	}
	p.next()
	return int(size)
}

func (p *parser) valueDeclaration(d *Decl) {
	d.Name = p.declared(p.valueName)
	switch d.Keyword {
	case "enum":
		p.expect("{")
		if p.is("}") {
			p.expected("at least one value")
		}
		d.Words = list(p, "}", p.valueName)
	case "record":
		p.expect("{")
		d.Fields = list(p, "}", p.field)
	case "message":
		d.Fields = optionalList(p, p.messageField)
	case "var":
		d.Type = p.annotation(d.Name)
		d.In = p.oneOf("`=` and an initial value, or `in` and a set of them", "=", "in").Text == "in"
		d.Value = p.expr()
	case "type":
		p.expect("=")
		d.Type = p.typ()
	case "proc":
		d.Fields = optionalList(p, p.parameter)
		d.Body = p.block()
	default:
		if d.Keyword == "def" {
			d.Fields = optionalList(p, p.parameter)
		}
		p.expect("=")
		d.Value = p.expr()
	}
}

func (p *parser) annotation(name Word) *Type {
	if !p.accept(":") {
		p.expected("`:` and the type of `" + name.Text + "`")
	}
	return p.typ()
}

func (p *parser) atGhost() bool { return p.is("ghost") && p.peek(1).kind == wordToken }

func (p *parser) messageField() *Field {
	ghost := p.atGhost() && p.accept("ghost")
	field := p.field()
	field.Ghost = ghost
	return field
}

func (p *parser) field() *Field     { return p.typedName(p.name) }
func (p *parser) parameter() *Field { return p.typedName(p.valueName) }

func (p *parser) typedName(read func() Word) *Field {
	if p.atGhost() {
		p.fail("only a `var` or a field of a message can be a ghost")
	}
	name := read()
	return &Field{Name: name, Type: p.annotation(name)}
}

func (p *parser) rule(d *Decl) {
	d.Name = p.declared(p.name)
	if d.Keyword == "receive" {
		if !p.accept(":") {
			p.fail("expected `:`, found %s; write `receive NAME: KIND`, with the rule's name first", p.peek(0))
		}
		p.pattern(d)
	} else {
		d.Fields = optionalList(p, p.parameter)
	}
	if p.accept("when") {
		d.When = p.expr()
	}
	if p.is("assume") && d.Keyword != "input" {
		p.fail("only an `input` may have `assume`; use `when`, with the node's own variables")
	}
	if p.accept("assume") {
		d.Assume = p.expr()
	}
	d.Body = p.block()
}

// pattern reads: KIND ["(" names ")"] ["from" name].
func (p *parser) pattern(d *Decl) {
	d.Target = p.name()
	d.Words = optionalList(p, p.valueName)
	if p.accept("from") {
		d.Sender = p.valueName()
	}
}

func (p *parser) property(d *Decl) {
	p.inProperty = true
	defer func() { p.inProperty = false }()
	d.Name = p.declared(p.name)
	p.optionalText(d)
	if d.Keyword == "step" && p.accept("on") {
		d.Target = p.name()
		p.optionalText(d)
	}
	if !p.accept(":") {
		p.fail("expected `:`, found %s; write `%s NAME: ...`", p.peek(0), d.Keyword)
	}
	switch d.Keyword {
	case "serializable":
		p.requestAndGrant(d)
	case "proof":
		d.Words = series(p, p.name)
		if p.accept("given") {
			d.Given = series(p, p.name)
		}
	case "implements":
		d.Target = p.wordOf(stringToken, "the service's name or path in double quotes")
	case "temporal":
		p.inFormula = true
		defer func() { p.inFormula = false }()
		d.Value = p.expr()
	case "liveness":
		d.Value = p.expr()
		if !p.accept("leadsto") {
			p.fail("expected `leadsto`, found %s; for any other claim about time, write `temporal NAME: ...`", p.peek(0))
		}
		d.Goal = p.expr()
	default:
		d.Value = p.expr()
	}
}

func (p *parser) expectation(d *Decl) {
	d.Name = p.oneOf("`holds` or `violated`", "holds", "violated")
	if !p.is("at") || p.peek(1).is("at", ",") {
		d.Words = series(p, p.name)
	}
	if !p.accept("at") {
		p.expected("`at` and the numbers of nodes")
	}
	d.AllSizes = p.accept("all")
	if !d.AllSizes {
		p.sizes(d)
	}
	if p.accept("with") {
		d.Settings = series(p, p.setting)
	}
}

func (p *parser) setting() Setting {
	name := p.name()
	p.expect("=")
	if name.Text == "tree" && p.peek(0).kind == numberToken && p.peek(1).is("-") {
		p.fail("the edges of a tree need quotes; write them as \"0-1,1-2\"")
	}
	return Setting{Name: name, Value: p.expr()}
}
