package resolve

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// merge lays each file's declarations over those that it inherits.
func (c *checker) merge() {
	for _, file := range slices.Backward(c.files) {
		c.dropAll(file)
		c.layOver(file.Decls, "")
	}
	c.addRestartAction()
	c.symbols = c.current(func(*symbol) bool { return true })
}

// layOver enters the declarations of one file, or of the role owner in it.
func (c *checker) layOver(decls []*syntax.Decl, owner string) {
	for _, d := range decls {
		s := &symbol{keyword: d.Keyword, name: d.Name, decl: d, owner: owner}
		switch d.Keyword {
		case "drop", "expect":
		case "protocol", "extends", "sizes", "topology", "network", "cost", "crashes":
			c.addDirective(d)
		case "discard":
			c.addDiscard(s)
		default:
			c.add(s)
			c.layOver(d.Members, d.Name.Text)
		}
	}
}

func (c *checker) addDirective(d *syntax.Decl) {
	if earlier := c.directives[d.Keyword]; earlier != nil && earlier.Span.File == d.Span.File {
		c.report(d.Span, "`%s` is already given at %s", d.Keyword, earlier.Span)
		return
	}
	c.directives[d.Keyword] = d
}

// addDiscard adds to the file's own discards for that kind and role, and replaces the inherited ones.
func (c *checker) addDiscard(s *symbol) {
	key := qualified(s.owner, s.decl.Target.Text)
	if earlier := c.discards[key]; len(earlier) > 0 && earlier[0].decl.Span.File != s.decl.Span.File {
		delete(c.discards, key)
	}
	c.discards[key] = append(c.discards[key], s)
}

func (c *checker) applyDirectives() {
	own := c.spec.Files[0]
	c.spec.Name = cmp.Or(strings.TrimSuffix(filepath.Base(own.Name), extension), "spec")
	if d := c.directives["protocol"]; d != nil && d.Span.File == own {
		c.spec.Name = d.Name.Text
		c.spec.Text = d.Text
	}
	if d := c.directives["sizes"]; d != nil {
		c.spec.MinNodes, c.spec.MaxNodes = d.Lo, d.Hi
		c.spec.SizesLine = d.Span
	}
	if d := c.directives["topology"]; d != nil {
		c.spec.Topology = topologies[d.Name.Text]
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
