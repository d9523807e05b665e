package resolve

import (
	"maps"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// dropSpaces gives, for the word after "drop" if there is one, where the name is looked for, in order.
var dropSpaces = map[string][]namespace{
	"":         {rules, properties, values, blocks, events, channels},
	"rule":     {rules},
	"property": {properties},
}

// dropAll removes the inherited declarations that a file drops.
func (c *checker) dropAll(file *syntax.File) {
	var goneProperties []string
	each := func(d *syntax.Decl, owner string) {
		if d.Keyword != "drop" {
			return
		}
		for _, s := range c.droppedBy(d, owner) {
			c.mention(d.Name, s)
			c.remove(s, d.Span)
			if namespaceOf(s.keyword) == properties {
				goneProperties = append(goneProperties, s.name.Text)
			}
		}
	}
	for _, d := range file.Decls {
		each(d, "")
		for _, member := range d.Members {
			each(member, d.Name.Text)
		}
	}
	c.dropProofs(goneProperties)
}

// droppedBy finds what a drop means. A rule or a property goes before a value of the same name.
func (c *checker) droppedBy(d *syntax.Decl, owner string) []*symbol {
	name := d.Name.Text
	spaces := dropSpaces[d.Target.Text]
	if d.Target.Text == "" && c.names[rules][name] != nil && c.names[properties][name] != nil {
		c.report(d.Name.Span, "`%[1]s` is both a rule and a property; write `drop rule %[1]s` or `drop property %[1]s`", name)
		return nil
	}
	// All the restart blocks are one action.
	if name == ir.RestartName && owner == "" && d.Target.Text != "property" && len(c.restartBlocks()) > 0 {
		return c.restartBlocks()
	}
	for _, space := range spaces {
		if s := c.names[space][qualified(owner, name)]; s != nil {
			return []*symbol{s}
		}
		if s := c.names[space][name]; s != nil && s.owner == owner {
			return []*symbol{s}
		}
	}
	var candidates []string
	for _, space := range spaces {
		candidates = append(candidates, keys(c.names[space])...)
	}
	c.offer("declaration", d.Name, candidates)
	members := c.current(func(s *symbol) bool { return s.owner != "" && s.owner != owner && s.name.Text == name })
	switch {
	case len(members) > 0:
		c.report(d.Name.Span, "`%[1]s` belongs to the role `%[2]s`; write `role %[2]s { drop %[1]s }`", name, members[0].owner)
	case !c.skipped(name):
		c.report(d.Name.Span, "there is no inherited `%s` to drop%s", name, syntax.DidYouMean(name, candidates))
	}
	return nil
}

// current lists the declarations that are in force so far and that match, in the order of the spec.
func (c *checker) current(match func(*symbol) bool) []*symbol {
	var found []*symbol
	for _, first := range c.symbols {
		s := c.names[namespaceOf(first.keyword)][first.key()]
		if s != nil && match(s) && s.asOf(c, len(c.files)) == first {
			found = append(found, s)
		}
	}
	return found
}

// remove takes a declaration out, with those that only say more about it.
func (c *checker) remove(s *symbol, at ir.Span) {
	space := namespaceOf(s.keyword)
	name := s.name.Text
	delete(c.names[space], s.key())
	delete(c.names[allowances], name)
	c.dropped[name] = at
	switch {
	case space == rules:
		delete(c.names[fairnessLines], name)
		if cost := c.directives["cost"]; cost != nil && (cost.Target.Text == name || cost.Grant.Text == name) {
			delete(c.directives, "cost")
		}
	case s.keyword == "restart":
		if len(c.restartBlocks()) == 0 {
			delete(c.names[fairnessLines], name)
		}
	case s.keyword == "message":
		maps.DeleteFunc(c.discards, func(_ string, list []*symbol) bool { return list[0].decl.Target.Text == name })
	case s.keyword == "role":
		maps.DeleteFunc(c.discards, func(_ string, list []*symbol) bool { return list[0].owner == name })
		for _, member := range c.current(func(other *symbol) bool { return other.owner == name }) {
			c.remove(member, at)
		}
	}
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
		for _, name := range users[gone[i]] {
			if proof := c.names[properties][name]; proof != nil {
				c.remove(proof, c.dropped[gone[i]])
				gone = append(gone, name)
			}
		}
	}
}
