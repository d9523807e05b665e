package resolve

import (
	"cmp"
	"maps"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// environment checks what the network and the scheduler may do. It comes after the messages and the rules.
func (c *checker) environment() {
	if d := c.directives["network"]; d != nil {
		c.channelOptions(c.spec.Channels[0], d)
	}
	for _, s := range c.symbols {
		if s.keyword == "channel" {
			c.channel(s.decl)
		}
	}
	c.allDiscards()
	if d := c.directives["crashes"]; d != nil {
		c.crashes(d)
	}
	for _, rule := range c.spec.Rules {
		rule.Fairness = defaultFairness(rule)
	}
	for _, s := range c.symbols {
		if s.keyword == "fairness" {
			c.fairness(s.decl)
		}
	}
}

func (c *checker) channel(d *syntax.Decl) {
	channel := &ir.Channel{Name: d.Name.Text, Index: len(c.spec.Channels)}
	c.spec.Channels = append(c.spec.Channels, channel)
	c.use(ir.SeparateChannel, d.Span)
	c.channelOptions(channel, d)
	for _, kind := range d.Words {
		s := c.find(values, "message", kind, "message")
		if s == nil {
			continue
		}
		if earlier := s.message.Channel; earlier.Index > 0 {
			c.report(kind.Span, "`%s` already travels in the channel `%s`, at %s; a kind has one channel", kind.Text, earlier.Name, earlier.Span)
		}
		s.message.Channel = channel
	}
}

func (c *checker) channelOptions(channel *ir.Channel, d *syntax.Decl) {
	channel.Span = d.Span
	channel.Order, _ = ir.ParseOrder(d.Order.Text)
	channel.Lossy = d.Lossy
	channel.Duplicating = d.Duplicating
	if d.Value != nil {
		defer c.enter(inConstant)()
		channel.Capacity = c.typed(d.Value, intType)
	}
	for feature, used := range map[ir.Feature]bool{
		ir.SetChannel:         channel.Order == ir.Set,
		ir.LossyChannel:       channel.Lossy,
		ir.DuplicatingChannel: channel.Duplicating,
		ir.BoundedChannel:     channel.Capacity != nil,
	} {
		if used {
			c.use(feature, d.Span)
		}
	}
}

// allDiscards checks the discards in the order in which they are written, inherited ones first.
func (c *checker) allDiscards() {
	all := slices.Concat(slices.Collect(maps.Values(c.discards))...)
	slices.SortFunc(all, func(a, b *symbol) int {
		return cmp.Or(c.level(b.decl.Span)-c.level(a.decl.Span), a.decl.Span.Start-b.decl.Span.Start)
	})
	for _, s := range all {
		c.discard(s.decl, c.roleOf(s))
	}
}

func (c *checker) discard(d *syntax.Decl, role *ir.Role) {
	defer c.within(role)()
	var pattern ir.Rule
	c.pattern(&pattern, d)
	discard := &ir.Discard{Span: d.Span, Role: role, Message: pattern.Message, Params: pattern.Params, Sender: pattern.Sender}
	defer c.enter(inDiscard, boundBy(&pattern)...)()
	c.withoutGhosts("decide `when` a message is discarded", func() { discard.When = c.typed(d.When, boolType) })
	c.spec.Discards = append(c.spec.Discards, discard)
	c.use(ir.Discarding, d.Span)
}

func (c *checker) crashes(d *syntax.Decl) {
	defer c.enter(inConstant)()
	c.spec.Crashes = &ir.Crashes{Span: d.Span, Count: c.typed(d.Value, intType)}
	c.use(ir.Crashing, d.Span)
	if d.Among != nil {
		c.place = inCrashes
		c.spec.Crashes.Among = c.typed(d.Among, setOf(nodeType))
	}
}

func defaultFairness(rule *ir.Rule) ir.Fairness {
	switch {
	case rule.Kind == ir.Input:
		return ir.Unfair
	case rule.Message != nil && rule.Message.Channel.Lossy:
		return ir.Strong
	}
	return ir.Weak
}

var strengths = map[string]ir.Fairness{"none": ir.Unfair, "weak": ir.Weak, "strong": ir.Strong}

func (c *checker) fairness(d *syntax.Decl) {
	c.use(ir.DeclaredFairness, d.Span)
	s := c.find(rules, "rule", d.Name, ruleKeywords...)
	if s == nil {
		return
	}
	rule := s.rule
	rule.Fairness = strengths[d.Target.Text]
	rule.FairnessLine = d.Span
	if len(d.Words) > 0 && rule.Kind == ir.Receive {
		c.report(d.Words[0].Span, "a `receive` has a duty for each distinct message already; leave out `for each`")
		return
	}
	c.distinct(d.Words)
	var params []string
	for _, param := range rule.Params {
		params = append(params, param.Name)
	}
	for _, name := range d.Words {
		position := slices.Index(params, name.Text)
		if position < 0 {
			c.report(name.Span, "`%s` has no parameter `%s`%s", rule.Name, name.Text, syntax.DidYouMean(name.Text, params))
			continue
		}
		c.mentionLocal(name, rule.Params[position])
		rule.ForEach = append(rule.ForEach, position)
	}
}
