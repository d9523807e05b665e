package syntax

func (p *parser) typ() *Type {
	defer p.nest()()
	p.tokens[p.at].startsOperand = true
	start := p.peek(0).start
	var t *Type
	switch {
	case p.is("set") && p.peek(1).is("of"):
		p.at += 2
		t = &Type{Kind: SetType, Elem: p.typ()}
	case p.is("seq") && p.peek(1).is("of"):
		p.fail("a sequence needs its greatest length; write `seq[MAX] of T`")
	case p.is("seq") && p.peek(1).is("["):
		p.at += 2
		t = &Type{Kind: SeqType, Hi: p.expr()}
		p.expect("]")
		p.expect("of")
		t.Elem = p.typ()
	case p.is("map") && p.startsKeyType(p.peek(1)):
		p.next()
		t = &Type{Kind: MapType, Key: p.typ()}
		p.expect("to")
		t.Elem = p.typ()
	default:
		t = p.simpleType()
	}
	t.Span = p.since(start)
	if p.accept("?") {
		t = &Type{Kind: OptionalType, Span: p.since(start), Elem: t}
	}
	return t
}

func (p *parser) startsKeyType(t token) bool {
	return t.kind == numberToken || t.kind == wordToken && !t.is("in") || t.is("(", "-")
}

func (p *parser) simpleType() *Type {
	continuesBound := func(t token) bool { return t.is("..", "+", "-", "*", "/", "%", "(") }
	first := p.peek(0)
	if closer, closed := p.partner[p.at]; p.is("(") && (!closed || !continuesBound(p.tokens[closer+1])) {
		p.next()
		t := p.typ()
		p.expect(")")
		return t
	}
	if first.kind == wordToken && !continuesBound(p.peek(1)) {
		return &Type{Kind: NamedType, Name: p.next().text}
	}
	if !p.startsKeyType(first) {
		p.expected("a type")
	}
	t := &Type{Kind: RangeType, Lo: p.sum()}
	p.expect("..")
	t.Hi = p.sum()
	return t
}
