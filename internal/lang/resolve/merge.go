package resolve

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

type namespace uint8

const (
	values namespace = iota
	rules
	properties
	allowances
	namespaces
)

const enumValue = "enum value"

var (
	ruleKeywords     = []string{"input", "action", "receive"}
	propertyKeywords = []string{"invariant", "reachable", "step", "liveness", "serializable", "proof"}
)

// symbol is a named declaration, and what has been built from it.
type symbol struct {
	keyword  string
	name     syntax.Word
	decl     *syntax.Decl
	replaced *symbol // the inherited declaration whose place this one took

	resolved bool
	chain    int    // the longest chain of declarations that this one rests on
	summary  *frame // of a def

	constant *ir.Const
	enum     *ir.Enum // also of an enum value
	position int      // of an enum value
	record   *ir.Record
	message  *ir.Message
	variable *ir.Var
	def      *ir.Def
	params   []*ir.Local // of a proc, to be copied for each call
	rule     *ir.Rule
	property *ir.Property
}

func namespaceOf(keyword string) namespace {
	switch {
	case slices.Contains(ruleKeywords, keyword):
		return rules
	case slices.Contains(propertyKeywords, keyword), keyword == "bound":
		return properties
	case keyword == "allow":
		return allowances
	}
	return values
}

// merge lays each file's declarations over those that it inherits.
func (c *checker) merge() {
	for _, file := range slices.Backward(c.files) {
		c.dropAll(file)
		for _, d := range file.Decls {
			switch d.Keyword {
			case "drop", "expect":
			case "protocol", "extends", "sizes", "topology", "network", "cost":
				if earlier := c.directives[d.Keyword]; earlier != nil && earlier.Span.File == d.Span.File {
					c.report(d.Span, "`%s` is already given at %s", d.Keyword, earlier.Span)
					continue
				}
				c.directives[d.Keyword] = d
			default:
				c.add(&symbol{keyword: d.Keyword, name: d.Name, decl: d})
			}
		}
	}
	var current []*symbol
	for _, first := range c.symbols {
		if s := c.names[namespaceOf(first.keyword)][first.name.Text]; s != nil && s.asOf(c, len(c.files)) == first {
			current = append(current, s)
		}
	}
	c.symbols = current
}

// asOf gives the declaration that s replaced, as a file of the given level saw it, or else the oldest one.
func (s *symbol) asOf(c *checker, level int) *symbol {
	for s.replaced != nil && c.level(s.name.Span) < level {
		s = s.replaced
	}
	return s
}

func (c *checker) add(s *symbol) {
	space := namespaceOf(s.keyword)
	earlier := c.names[space][s.name.Text]
	switch {
	case space == properties && s.name.Text == ir.WellFormed:
		c.report(s.name.Span, "`%s` is built in and always checked; choose another name", ir.WellFormed)
	case space == values && (s.name.Text == "N" || s.name.Text == "nodes"):
		c.report(s.name.Span, "`%s` is built in; choose another name, or set the number of nodes with `sizes`", s.name.Text)
	case (s.keyword == "enum" || s.keyword == "record") && basicTypes[s.name.Text] != nil:
		c.report(s.name.Span, "`%s` is a built-in type; choose another name", s.name.Text)
	case earlier == nil:
		c.names[space][s.name.Text] = s
		c.symbols = append(c.symbols, s)
	case earlier.name.Span.File == s.name.Span.File || s.keyword == enumValue:
		c.report(s.name.Span, "`%s` is already %s, declared at %s", s.name.Text, article(earlier.keyword), earlier.name.Span)
	default:
		c.names[space][s.name.Text], s.replaced = s, earlier
	}
}

func (c *checker) dropAll(file *syntax.File) {
	var gone []string
	for _, d := range file.Decls {
		if d.Keyword != "drop" {
			continue
		}
		if space, found := c.dropSpace(d); found {
			delete(c.names[space], d.Name.Text)
			delete(c.names[allowances], d.Name.Text)
			c.dropped[d.Name.Text] = d.Span
			if cost := c.directives["cost"]; space == rules && cost != nil &&
				(cost.Target.Text == d.Name.Text || cost.Grant.Text == d.Name.Text) {
				delete(c.directives, "cost")
			}
			if space == properties {
				gone = append(gone, d.Name.Text)
			}
		}
	}
	c.dropProofs(gone)
}

// dropSpace finds what a drop means. A rule or a property goes before a value of the same name.
func (c *checker) dropSpace(d *syntax.Decl) (namespace, bool) {
	spaces := map[string][]namespace{"": {rules, properties, values}, "rule": {rules}, "property": {properties}}[d.Target.Text]
	name := d.Name.Text
	if d.Target.Text == "" && c.names[rules][name] != nil && c.names[properties][name] != nil {
		c.report(d.Name.Span, "`%[1]s` is both a rule and a property; write `drop rule %[1]s` or `drop property %[1]s`", name)
		return 0, false
	}
	var candidates []string
	for _, space := range spaces {
		if c.names[space][name] != nil {
			return space, true
		}
	}
	for _, space := range spaces {
		candidates = append(candidates, keys(c.names[space])...)
	}
	if !c.skipped(name) {
		c.report(d.Name.Span, "there is no inherited `%s` to drop%s", name, syntax.DidYouMean(name, candidates))
	}
	return 0, false
}

// dropProofs removes the proofs that rest on the properties that are gone, directly or through other proofs.
func (c *checker) dropProofs(gone []string) {
	users := map[string][]string{}
	for name, s := range c.names[properties] {
		for _, used := range slices.Concat(s.decl.Words, s.decl.Given) {
			users[used.Text] = append(users[used.Text], name)
		}
	}
	for i := 0; i < len(gone); i++ {
		for _, proof := range users[gone[i]] {
			if c.names[properties][proof] != nil {
				delete(c.names[properties], proof)
				delete(c.names[allowances], proof)
				c.dropped[proof] = c.dropped[gone[i]]
				gone = append(gone, proof)
			}
		}
	}
}

func (c *checker) applyDirectives() {
	own := c.spec.Files[0]
	c.spec.Name = cmp.Or(strings.TrimSuffix(filepath.Base(own.Name), extension), "spec")
	if d := c.directives["protocol"]; d != nil && d.Span.File == own {
		c.spec.Name, c.spec.Text = d.Name.Text, d.Text
	}
	if d := c.directives["sizes"]; d != nil {
		c.spec.MinNodes, c.spec.MaxNodes = d.Lo, d.Hi
	}
	if d := c.directives["topology"]; d != nil {
		c.spec.Topology = topologies[d.Name.Text]
	}
	if d := c.directives["network"]; d != nil {
		c.spec.Fifo = d.Name.Text == "fifo"
		c.spec.Channels[0].Order, _ = ir.ParseOrder(d.Name.Text)
	}
	if len(c.files[0].Decls) == 0 && len(c.errors) == 0 {
		c.report(ir.Span{File: own}, "the spec is empty; start it with `protocol NAME`")
	}
}

var topologies = map[string]ir.Topology{"complete": ir.Complete, "tree": ir.Tree, "ring": ir.Ring}

func (c *checker) needTopology(topology string, user syntax.Word) {
	if c.spec.Topology != topologies[topology] && !c.skipped(topology) && !c.skipped("topology") {
		c.report(user.Span, "`%s` has a meaning only on a %s; declare `topology %[2]s`", user.Text, topology)
	}
}
