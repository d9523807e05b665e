package resolve

import (
	"math"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

func (c *checker) expectation(d *syntax.Decl) {
	expect := &ir.Expect{
		Span: d.Span, Holds: d.Name.Text == "holds", MinNodes: d.Lo, MaxNodes: d.Hi, AllSizes: d.AllSizes,
		Consts: map[*ir.Const]*ir.Expr{},
	}
	if d.AllSizes && len(d.Words) == 0 {
		c.report(d.Span, "only a proof is decided for every size; name it, as in `expect holds PROOF at all`")
	}
	for _, name := range d.Words {
		if d.AllSizes {
			c.find(properties, "proof", name, "proof")
		} else if name.Text != ir.WellFormed {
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
		c.mention(name, s)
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
		expect.Tree = word
		if word == "" {
			c.report(value.Span, "expected a shape such as `path`, or edges in quotes such as \"0-1,1-2\"")
		}
	case "network":
		expect.Network = word
		c.checkOrder(word, value.Span)
	case "lose":
		expect.Lose = c.faultBudget(value, "messages")
	case "duplicate":
		expect.Duplicate = c.faultBudget(value, "messages")
	case "crash":
		expect.Crash = new(c.faultBudget(value, "crashes"))
	default:
		c.unknown("constant", name, append(c.declaredAs("const"), "tree", "network", "lose", "duplicate", "crash"))
	}
}

func (c *checker) checkOrder(word string, at ir.Span) {
	order, known := ir.ParseOrder(word)
	if !known {
		c.report(at, "expected `unordered`, `fifo` or `set`")
	} else if network := c.spec.Channels[0]; order == ir.Set && network.HasOptions() {
		c.report(at, "a `set` takes no options, and the network at %s has some", network.Span)
	}
}

func (c *checker) faultBudget(value *syntax.Expr, of string) int {
	if value.Kind != syntax.Number || value.Int > math.MaxInt32 {
		c.report(value.Span, "expected a small number of %s, such as 1", of)
	}
	return int(value.Int)
}
