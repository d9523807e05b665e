package resolve

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// declare gives a declaration its place in the spec, before anything refers to it.
func (c *checker) declare(s *symbol) {
	spec, d, name := c.spec, s.decl, s.name.Text
	switch s.keyword {
	case "enum":
		s.enum = &ir.Enum{Name: name, Span: d.Span}
		spec.Enums = append(spec.Enums, s.enum)
		for position, value := range d.Words {
			s.enum.Values = append(s.enum.Values, value.Text)
			c.add(&symbol{keyword: enumValue, name: value, enum: s.enum, position: position})
		}
	case "record":
		s.record = &ir.Record{Name: name, Span: d.Span}
		spec.Records = append(spec.Records, s.record)
	case "message":
		s.message = &ir.Message{Name: name, Span: d.Span, Index: len(spec.Messages), Channel: spec.Channels[0]}
		spec.Messages = append(spec.Messages, s.message)
	case "var":
		s.variable = &ir.Var{Name: name, Span: d.Span, Index: len(spec.Vars), Ghost: d.Ghost, InitIn: d.In}
		spec.Vars = append(spec.Vars, s.variable)
	case "def":
		s.def = &ir.Def{Name: name, Span: d.Span, Index: len(spec.Defs)}
		spec.Defs = append(spec.Defs, s.def)
	}
	if kind := slices.Index(ruleKeywords, s.keyword); kind >= 0 {
		s.rule = &ir.Rule{Name: name, Span: d.Span, Index: len(spec.Rules), Kind: []ir.RuleKind{ir.Input, ir.Action, ir.Receive}[kind]}
		if s.rule.Kind != ir.Input {
			s.rule.Fairness = ir.Weak
		}
		spec.Rules = append(spec.Rules, s.rule)
	}
	if slices.Contains(propertyKeywords, s.keyword) {
		s.property = &ir.Property{Name: name, Text: d.Text, Span: d.Span, Kind: ir.PropertyKind(s.keyword)}
		spec.Properties = append(spec.Properties, s.property)
	}
}

// resolve builds a declaration. A variable's initial value waits, since those who use it need only its type.
func (c *checker) resolve(s *symbol) {
	d := s.decl
	switch s.keyword {
	case "const":
		c.constant(s)
	case "record":
		s.record.Fields = c.fields(d.Fields)
		for _, field := range s.record.Fields {
			c.recordParts[s.record] += c.parts(field.Type)
		}
	case "message":
		s.message.Fields = c.fields(d.Fields)
		for _, field := range d.Fields {
			if name := field.Name; name.Text == "from" || name.Text == "to" {
				c.report(name.Span, "every message has `.%s` already; choose another name", name.Text)
			}
		}
	case "var":
		s.variable.Type = c.typ(d.Type)
	case "def":
		s.def.Params = c.parameters(d.Fields)
		defer c.enter(inDef, s.def.Params...)()
		s.def.Body, s.summary = c.closed(d.Value), c.frame
	case "proc":
		// This copy is thrown away: it finds the errors of a proc that nothing calls.
		s.params = c.parameters(d.Fields)
		defer c.enter(inRule, s.params...)()
		c.block(d.Body)
	case "input", "action", "receive":
		c.rule(s.rule, d)
	case "bound":
		defer c.enter(inBound)()
		c.spec.Bounds = append(c.spec.Bounds, &ir.Bound{Name: s.name.Text, Span: d.Span, Cond: c.typed(d.Value, boolType)})
	case "allow":
		c.allowance(d)
	default:
		if s.property != nil {
			c.property(s.property, d)
		}
	}
}

func (c *checker) constant(s *symbol) {
	defer c.enter(inConstant)()
	value := c.closed(s.decl.Value)
	if !isInvalid(value) && value.Type.Kind != ir.IntType && value.Type.Kind != ir.BoolType {
		value = c.reject(value.Span, "a `const` is an integer or a bool, but this is %s; use `def`", describe(value.Type))
	}
	s.constant = &ir.Const{Name: s.name.Text, Span: s.decl.Span, Index: len(c.spec.Consts), Value: value}
	c.spec.Consts = append(c.spec.Consts, s.constant)
}

func (c *checker) fields(written []*syntax.Field) []*ir.Field {
	var fields []*ir.Field
	var names []syntax.Word
	parts := 0
	for _, field := range written {
		t := c.typ(field.Type)
		parts += c.parts(t)
		c.limitParts(parts, field.Name.Span)
		fields = append(fields, &ir.Field{Name: field.Name.Text, Span: field.Name.Span, Type: t, Ghost: field.Ghost})
		names = append(names, field.Name)
	}
	c.distinct(names)
	return fields
}

func (c *checker) parameters(written []*syntax.Field) []*ir.Local {
	var params []*ir.Local
	for _, field := range c.fields(written) {
		params = append(params, &ir.Local{Name: field.Name, Span: field.Span, Type: field.Type})
	}
	return params
}

func (c *checker) initialValue(s *symbol) {
	defer c.enter(inInitialValue)()
	v := s.variable
	if !v.InitIn {
		v.Init = c.typed(s.decl.Value, v.Type)
		return
	}
	v.Init = c.expr(s.decl.Value)
	if v.Type != invalidType {
		want := setOf(v.Type)
		if required(v.Init.Type).Kind == ir.SeqType {
			want.Kind = ir.SeqType
		}
		v.Init = c.convert(v.Init, want)
	}
}

func (c *checker) rule(rule *ir.Rule, d *syntax.Decl) {
	if rule.Kind == ir.Receive {
		c.pattern(rule, d)
	} else {
		rule.Params = c.parameters(d.Fields)
	}
	if d.Assume != nil {
		leave := c.enter(inAssume, boundBy(rule)...)
		rule.Assume = c.typed(d.Assume, boolType)
		leave()
	}
	defer c.enter(inRule, boundBy(rule)...)()
	if d.When != nil {
		c.withoutGhosts("decide `when` a rule is taken", func() { rule.When = c.typed(d.When, boolType) })
	}
	rule.Body = c.block(d.Body)
}

// pattern binds the fields and the sender of the message that a rule receives.
func (c *checker) pattern(rule *ir.Rule, d *syntax.Decl) {
	c.limitParts(len(d.Words), d.Target.Span)
	var fields []*ir.Field
	if s := c.find(values, "message", d.Target, "message"); s != nil {
		rule.Message = s.message
		if len(d.Words) > 0 && c.fits(d.Target, len(d.Words), len(s.message.Fields), "field", s.decl) {
			fields = s.message.Fields
		}
	}
	for i, name := range d.Words {
		local := newLocal(name, invalidType)
		if fields != nil {
			local.Type, local.Ghost = fields[i].Type, fields[i].Ghost
		}
		rule.Params = append(rule.Params, local)
	}
	if d.Sender.Text != "" {
		rule.Sender = newLocal(d.Sender, nodeType)
	}
	c.distinct(namesGivenBy(d))
}

func boundBy(rule *ir.Rule) []*ir.Local {
	if rule.Sender == nil {
		return rule.Params
	}
	return append(slices.Clip(rule.Params), rule.Sender)
}

// namesGivenBy lists the names that a rule gives its parameters, fields and sender.
func namesGivenBy(rule *syntax.Decl) []syntax.Word {
	names := slices.Clone(rule.Words)
	for _, field := range rule.Fields {
		names = append(names, field.Name)
	}
	if rule.Sender.Text != "" {
		names = append(names, rule.Sender)
	}
	return names
}

// fits reports whether a list is as long as a declaration demands.
func (c *checker) fits(name syntax.Word, got, want int, noun string, d *syntax.Decl) bool {
	if got != want {
		c.report(name.Span, "`%s` has %s, not %d; it is declared at %s", name.Text, text.Count(want, noun), got, d.Span)
	}
	return got == want
}
