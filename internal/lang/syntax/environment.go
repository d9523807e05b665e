package syntax

// environment reads the declarations that say what the network and the scheduler may do.
func (p *parser) environment(d *Decl) {
	switch d.Keyword {
	case "network":
		p.channelOptions(d)
	case "channel":
		d.Name = p.declared(p.name)
		p.channelOptions(d)
		if !p.accept(":") {
			p.expected("`:` and the kinds of message that the channel carries")
		}
		d.Words = series(p, p.name)
	case "discard":
		p.pattern(d)
		p.expect("when")
		d.When = p.expr()
	case "crashes":
		d.Value = p.expr()
		if p.accept("of") {
			d.Among = p.expr()
		}
	case "fairness":
		p.fairness(d)
	}
}

// channelOptions reads: ORDER { "lossy" | "duplicating" | "capacity" K }.
func (p *parser) channelOptions(d *Decl) {
	d.Order = p.oneOf("`unordered`, `fifo` or `set`", "unordered", "fifo", "set")
	given := map[string]bool{}
	for p.is("lossy", "duplicating", "capacity") {
		option := p.word()
		if given[option.Text] {
			p.errors.Add(option.Span, "`%s` is already given", option.Text)
		}
		if d.Order.Text == "set" {
			p.errors.Add(option.Span, "a `set` takes no options; its messages stay for ever, and can be received any number of times")
		}
		given[option.Text] = true
		if option.Text == "capacity" {
			d.Value = p.expr()
		}
	}
	d.Lossy = given["lossy"]
	d.Duplicating = given["duplicating"]
}

// fairness reads: RULE ":" STRENGTH ["for" "each" names].
func (p *parser) fairness(d *Decl) {
	d.Name = p.name()
	if !p.accept(":") {
		p.fail("expected `:`, found %s; write `fairness RULE: strong`, with the rule's name first", p.peek(0))
	}
	d.Target = p.oneOf("`weak`, `strong` or `none`", "weak", "strong", "none")
	if p.accept("for") {
		p.expect("each")
		d.Words = series(p, p.name)
	}
}
