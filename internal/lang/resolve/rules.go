package resolve

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

func (c *checker) rule(rule *ir.Rule, d *syntax.Decl) {
	if rule.Restart {
		rule.Body, rule.When = c.joinBlocks("restart")
		return
	}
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
			local.Type = fields[i].Type
			local.Ghost = fields[i].Ghost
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
