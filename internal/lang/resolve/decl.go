package resolve

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// declare gives a declaration its place in the spec, before anything refers to it.
func (c *checker) declare(s *symbol) {
	spec := c.spec
	d := s.decl
	name := s.name.Text
	if !s.isRemark() {
		c.mention(s.name, s)
	}
	switch s.keyword {
	case "enum":
		c.declareEnum(s)
	case "record":
		s.record = &ir.Record{Name: name, Span: d.Span}
		spec.Records = append(spec.Records, s.record)
	case "message":
		s.message = &ir.Message{Name: name, Span: d.Span, Index: len(spec.Messages), Channel: spec.Channels[0]}
		spec.Messages = append(spec.Messages, s.message)
	case "event":
		s.event = &ir.Event{Name: name, Span: d.Span, Index: len(spec.Events)}
		spec.Events = append(spec.Events, s.event)
		c.use(ir.Events, d.Span)
	case "var":
		c.declareVariable(s)
	case "def":
		s.def = &ir.Def{Name: name, Span: d.Span, Index: len(spec.Defs)}
		spec.Defs = append(spec.Defs, s.def)
	case "input", "action", "receive":
		s.rule = &ir.Rule{Name: name, Span: d.Span, Index: len(spec.Rules), Kind: ruleKinds[s.keyword], Role: c.roleOf(s)}
		s.rule.Restart = d.Keyword == "restart"
		spec.Rules = append(spec.Rules, s.rule)
	}
	if slices.Contains(propertyKeywords, s.keyword) {
		s.property = &ir.Property{Name: name, Text: d.Text, Span: d.Span, Kind: ir.PropertyKind(s.keyword)}
		if !c.isService || s.property.Kind != ir.Implements {
			spec.Properties = append(spec.Properties, s.property)
		}
	}
}

func (c *checker) declareEnum(s *symbol) {
	s.enum = &ir.Enum{Name: s.name.Text, Span: s.decl.Span}
	c.spec.Enums = append(c.spec.Enums, s.enum)
	for position, name := range s.decl.Words {
		s.enum.Values = append(s.enum.Values, name.Text)
		value := &symbol{keyword: enumValue, name: name, enum: s.enum, position: position}
		c.add(value)
		c.mention(name, value)
	}
}

func (c *checker) declareVariable(s *symbol) {
	d := s.decl
	v := &ir.Var{Name: s.name.Text, Span: d.Span, Ghost: d.Ghost, InitIn: d.In, Role: c.roleOf(s), Global: d.Global, Volatile: d.Volatile}
	s.variable = v
	switch {
	case v.Volatile && v.Global:
		c.report(s.name.Span, "a global variable belongs to no node, so no crash resets it; leave out `volatile`")
	case v.Volatile && v.InitIn:
		c.report(s.name.Span, "a crash resets a `volatile` variable to one value; write `=` instead of `in`")
	case v.Global && v.Ghost:
		c.use(ir.GlobalGhost, d.Span)
	case v.Global:
		c.use(ir.GlobalVariable, d.Span)
	}
	list := &c.spec.Vars
	if v.Global {
		list = &c.spec.Globals
	}
	v.Index = len(*list)
	*list = append(*list, v)
}

// resolve builds a declaration. A variable's initial value waits, since those who use it need only its type.
func (c *checker) resolve(s *symbol) {
	defer c.within(c.roleOf(s))()
	d := s.decl
	switch s.keyword {
	case "const":
		c.constant(s)
	case "type":
		s.alias = c.typ(d.Type)
	case "role":
		c.roleCount(s)
	case "record":
		s.record.Fields = c.fields(d.Fields)
		for _, field := range s.record.Fields {
			c.recordParts[s.record] += c.parts(field.Type)
		}
	case "message":
		c.messageFields(s)
	case "event":
		s.event.Fields = c.fields(d.Fields)
	case "var":
		s.variable.Type = c.typ(d.Type)
	case "def":
		s.def.Params = c.parameters(d.Fields)
		defer c.enter(inDef, s.def.Params...)()
		s.def.Body = c.closed(d.Value)
		s.summary = c.frame
	case "proc":
		// This copy is thrown away: it finds the errors of a proc that nothing calls.
		s.params = c.parameters(d.Fields)
		defer c.enter(inRule, s.params...)()
		c.block(d.Body)
	case "init", "restart":
		c.ownBlock(s)
	case "input", "action", "receive":
		c.rule(s.rule, d)
	case "bound":
		defer c.enter(inBound)()
		c.spec.Bounds = append(c.spec.Bounds, &ir.Bound{Name: s.name.Text, Span: d.Span, Cond: c.typed(d.Value, boolType)})
	case "initially":
		defer c.enter(inInitially)()
		c.spec.Initially = append(c.spec.Initially, &ir.Initially{Name: s.name.Text, Span: d.Span, Cond: c.typed(d.Value, boolType)})
		c.use(ir.InitialCondition, d.Span)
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
	complaints := c.complaints
	value := c.expr(s.decl.Value)
	value = coerce(value, fillWith(value.Type, intType))
	constantKinds := []ir.Kind{ir.IntType, ir.BoolType, ir.SetType, ir.SeqType}
	switch {
	case isInvalid(value), slices.Contains(constantKinds, value.Type.Kind) && !value.Type.HoldsNode():
	case c.complaints > complaints: // it mentions a node, which has been reported
		value = invalid(value.Span)
	default:
		value = c.reject(value.Span, "a `const` is an integer, a bool, or a set or a sequence without nodes, but this is %s; use `def`",
			describe(value.Type))
	}
	s.constant = &ir.Const{Name: s.name.Text, Span: s.decl.Span, Index: len(c.spec.Consts), Value: value}
	c.spec.Consts = append(c.spec.Consts, s.constant)
}

func (c *checker) messageFields(s *symbol) {
	s.message.Fields = c.fields(s.decl.Fields)
	for _, field := range s.decl.Fields {
		if name := field.Name; name.Text == "from" || name.Text == "to" {
			c.report(name.Span, "every message has `.%s` already; choose another name", name.Text)
		}
	}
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
		c.mentionField(field.Name, fields[len(fields)-1])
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
	v := s.variable
	defer c.within(v.Role)()
	defer c.enter(inInitialValue)()
	if v.Global {
		c.place = inGlobalValue
	}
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

// fits reports whether a list is as long as a declaration demands.
func (c *checker) fits(name syntax.Word, got, want int, noun string, d *syntax.Decl) bool {
	if got != want {
		c.report(name.Span, "`%s` has %s, not %d; it is declared at %s", name.Text, text.Count(want, noun), got, d.Span)
	}
	return got == want
}
