package resolve

import (
	"math"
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
	default:
		p.Cond = c.typed(d.Value, boolType)
	}
}

// stepOn brings a rule's names into scope. If the rule was replaced after the property was written,
// those are the names of the earlier rule, so that no name changes its meaning unnoticed.
func (c *checker) stepOn(p *ir.Property, name syntax.Word) bool {
	s := c.find(rules, "rule", name, ruleKeywords...)
	if s == nil {
		return false
	}
	p.On, c.place = s.rule, inStepOn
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
		local := newLocal(left.Local, nodeType)
		domain := c.expr(left.Args[0])
		p.Over = append(p.Over, ir.Binding{Local: local, Domain: domain})
		if domain.Op != ir.OpAll || !domain.Type.IsNodeSet() {
			local.Type = invalidType
			c.report(left.Args[0].Span,
				"a leading `forall` covers both sides of `leadsto` and must be over `nodes`; put this one in parentheses")
		}
		p.Nodes = append(p.Nodes, local)
		c.bind(local)
	}
	p.Cond, p.Goal = c.typed(left, boolType), c.typed(d.Goal, boolType)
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
	request, grant := c.find(rules, "input", d.Target, "input"), c.find(rules, "rule", d.Grant, ruleKeywords...)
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
	value := c.names[values][name]
	if c.names[rules][name] == nil && c.names[properties][name] == nil && (value == nil || value.message == nil) {
		candidates := slices.Concat(keys(c.names[rules]), keys(c.names[properties]), c.declaredAs("message"))
		c.unknown("rule, message or property", d.Name, candidates)
	}
	c.spec.Allows = append(c.spec.Allows, &ir.Allow{Name: name, Why: d.Text, Span: d.Span})
}

func (c *checker) expectation(d *syntax.Decl) {
	expect := &ir.Expect{Span: d.Span, Holds: d.Name.Text == "holds", MinNodes: d.Lo, MaxNodes: d.Hi, Consts: map[*ir.Const]*ir.Expr{}}
	for _, name := range d.Words {
		if name.Text != ir.WellFormed {
			c.find(properties, "property", name, propertyKeywords...)
		}
		expect.Properties = append(expect.Properties, name.Text)
	}
	var names []syntax.Word
	for _, setting := range d.Settings {
		c.setting(expect, setting.Name, setting.Value)
		names = append(names, setting.Name)
	}
	c.distinct(names)
	c.spec.Expects = append(c.spec.Expects, expect)
}

func (c *checker) setting(expect *ir.Expect, name syntax.Word, value *syntax.Expr) {
	if s := c.names[values][name.Text]; s != nil && s.constant != nil {
		defer c.enter(inSetting)()
		expect.Consts[s.constant] = c.typed(value, s.constant.Value.Type)
		return
	}
	word := ""
	if value.Kind == syntax.Name || value.Kind == syntax.String {
		word = value.Word.Text
	}
	switch name.Text {
	case "tree":
		c.needTopology("tree", name)
		if expect.Tree = word; word == "" {
			c.report(value.Span, "expected a shape such as `path`, or edges in quotes such as \"0-1,1-2\"")
		}
	case "network":
		if expect.Network = word; word != "fifo" && word != "unordered" {
			c.report(value.Span, "expected `unordered` or `fifo`")
		}
	case "lose":
		expect.Lose = c.faultBudget(value)
	case "duplicate":
		expect.Duplicate = c.faultBudget(value)
	default:
		c.unknown("constant", name, append(c.declaredAs("const"), "tree", "network", "lose", "duplicate"))
	}
}

func (c *checker) faultBudget(value *syntax.Expr) int {
	if value.Kind != syntax.Number || value.Int > math.MaxInt32 {
		c.report(value.Span, "expected a small number of messages, such as 1")
	}
	return int(value.Int)
}
