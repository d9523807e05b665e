package resolve

import (
	"cmp"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

func (c *checker) property(p *ir.Property, d *syntax.Decl) {
	defer c.enter(inProperty)()
	switch p.Kind {
	case ir.Step:
		c.place = inStep
		if d.Target.Text == "" || c.stepOn(p, d.Target) {
			p.Cond = c.typed(d.Value, boolType)
		}
	case ir.Liveness:
		c.liveness(p, d)
	case ir.Serializable:
		c.serializable(p, d)
	case ir.Proof:
		p.Claims = c.propertiesNamed(d.Words, "invariant", "invariant")
		p.Given = c.propertiesNamed(d.Given, "invariant or proof", "invariant", "proof")
	case ir.Temporal:
		c.place = inTemporal
		p.Formula = c.formula(d.Value)
	case ir.Invariant, ir.Reachable:
		p.Cond = c.typed(d.Value, boolType)
	case ir.Implements: // loadServices does it, once the events and the constants are known
	}
}

// stepOn brings a rule's names into scope. If the rule was replaced after the property was written,
// those are the names of the earlier rule, so that no name changes its meaning unnoticed.
func (c *checker) stepOn(p *ir.Property, name syntax.Word) bool {
	s := c.find(rules, "rule", name, ruleKeywords...)
	if s == nil {
		return false
	}
	p.On = s.rule
	c.place = inStepOn
	c.role = s.rule.Role
	current := map[string]*ir.Local{}
	for _, local := range boundBy(s.rule) {
		current[local.Name] = local
	}
	c.renamed = map[string]ir.Span{}
	for _, known := range namesGivenBy(s.asOf(c, c.level(name.Span)).decl) {
		if local := current[known.Text]; local != nil {
			c.bind(local)
		} else {
			c.renamed[known.Text] = s.decl.Span
		}
	}
	return true
}

func (c *checker) liveness(p *ir.Property, d *syntax.Decl) {
	left := d.Value
	for ; left.Kind == syntax.Fold && left.Word.Text == "forall"; left = left.Args[1] {
		p.Over = append(p.Over, c.constantBindings(left, inLivenessSet)...)
	}
	p.Cond = c.typed(left, boolType)
	p.Goal = c.typed(d.Goal, boolType)
}

func (c *checker) serializable(p *ir.Property, d *syntax.Decl) {
	if s := c.find(rules, "input", d.Target, "input"); s != nil {
		p.Request = s.rule
		if len(s.rule.Params) > 0 {
			c.report(d.Target.Span, "the request of `serializable` takes no parameters, but `%s` does at %s", s.name.Text, s.decl.Span)
		}
	}
	if s := c.find(rules, "rule", d.Grant, ruleKeywords...); s != nil {
		p.Grant = s.rule
	}
}

func (c *checker) cost(d *syntax.Decl) {
	request := c.find(rules, "input", d.Target, "input")
	grant := c.find(rules, "rule", d.Grant, ruleKeywords...)
	if request != nil && grant != nil {
		c.spec.Request, c.spec.Grant = request.rule, grant.rule
	}
}

func (c *checker) propertiesNamed(names []syntax.Word, what string, keywords ...string) []*ir.Property {
	c.distinct(names)
	var found []*ir.Property
	for _, name := range names {
		if s := c.find(properties, what, name, keywords...); s != nil {
			found = append(found, s.property)
		}
	}
	return found
}

func (c *checker) allowance(d *syntax.Decl) {
	name := d.Name.Text
	messageOrRole := c.names[values][name]
	if messageOrRole != nil && messageOrRole.message == nil && messageOrRole.keyword != "role" {
		messageOrRole = nil
	}
	allowed := cmp.Or(c.names[rules][name], c.names[properties][name], messageOrRole, c.names[events][name])
	c.mention(d.Name, allowed)
	if allowed == nil {
		candidates := slices.Concat(keys(c.names[rules]), keys(c.names[properties]), c.declaredAs("message", "event", "role"))
		c.unknown("rule, message or property", d.Name, candidates)
	}
	c.spec.Allows = append(c.spec.Allows, &ir.Allow{Name: name, Why: d.Text, Span: d.Span})
}
