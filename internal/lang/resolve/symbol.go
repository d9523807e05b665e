package resolve

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// namespace is a set of names that must differ from each other.
type namespace uint8

const (
	values namespace = iota
	rules
	properties
	allowances
	blocks // init and restart
	events
	channels
	fairnessLines
	namespaces
)

const enumValue = "enum value"

var (
	ruleKinds        = map[string]ir.RuleKind{"input": ir.Input, "action": ir.Action, "receive": ir.Receive}
	ruleKeywords     = keys(ruleKinds)
	propertyKeywords = keywordsOf(ir.PropertyKinds())
	typeKeywords     = []string{"enum", "record", "role", "type"}

	otherNamespaces = map[string]namespace{
		"bound": properties, "initially": properties, "allow": allowances, "init": blocks, "restart": blocks,
		"event": events, "channel": channels, "fairness": fairnessLines,
	}
)

func keywordsOf(kinds []ir.PropertyKind) []string {
	var keywords []string
	for _, kind := range kinds {
		keywords = append(keywords, string(kind))
	}
	return keywords
}

func namespaceOf(keyword string) namespace {
	switch {
	case slices.Contains(ruleKeywords, keyword):
		return rules
	case slices.Contains(propertyKeywords, keyword):
		return properties
	}
	return otherNamespaces[keyword]
}

// symbol is a named declaration, and what has been built from it.
type symbol struct {
	keyword  string
	name     syntax.Word
	decl     *syntax.Decl
	owner    string  // the role in which it is declared, or ""
	replaced *symbol // the inherited declaration whose place this one took

	resolved bool
	chain    int    // the longest chain of declarations that this one rests on
	summary  *frame // of a def

	constant *ir.Const
	enum     *ir.Enum // also of an enum value
	position int      // of an enum value
	record   *ir.Record
	alias    *ir.Type
	role     *ir.Role
	message  *ir.Message
	event    *ir.Event
	variable *ir.Var
	def      *ir.Def
	params   []*ir.Local // of a proc, to be copied for each call
	block    *ir.Stmt    // of init and restart: a Call
	rule     *ir.Rule
	property *ir.Property
}

// key is the symbol's name in its namespace. Two roles may each have a value or a block of one name.
func (s *symbol) key() string {
	if space := namespaceOf(s.keyword); space == values || space == blocks {
		return qualified(s.owner, s.name.Text)
	}
	return s.name.Text
}

func qualified(role, name string) string {
	if role == "" {
		return name
	}
	return role + "." + name
}

// asOf gives the declaration that s replaced, as a file of the given level saw it, or else the oldest one.
func (s *symbol) asOf(c *checker, level int) *symbol {
	for s.replaced != nil && c.level(s.name.Span) < level {
		s = s.replaced
	}
	return s
}

// add enters a declaration, in the place of an inherited one of its name if there is one.
func (c *checker) add(s *symbol) {
	space := namespaceOf(s.keyword)
	name := s.name.Text
	earlier := c.names[space][s.key()]
	switch {
	case space == properties && name == ir.WellFormed:
		c.report(s.name.Span, "`%s` is built in and always checked; choose another name", ir.WellFormed)
	case space == values && (name == "N" || name == "nodes"):
		c.report(s.name.Span, "`%s` is built in; choose another name, or set the number of nodes with `sizes`", name)
	case slices.Contains(typeKeywords, s.keyword) && basicTypes[name] != nil:
		c.report(s.name.Span, "`%s` is a built-in type; choose another name", name)
	case space == channels && name == ir.NetworkName:
		c.report(s.name.Span, "`network` is the channel of all other messages; choose another name, or write `network ORDER`")
	case earlier == nil:
		c.names[space][s.key()] = s
		c.symbols = append(c.symbols, s)
	case earlier.name.Span.File != s.name.Span.File && s.keyword != enumValue:
		s.replaced = earlier
		c.names[space][s.key()] = s
	case space == blocks:
		c.report(s.name.Span, "`%s` is already given at %s", name, earlier.name.Span)
	case space == fairnessLines:
		c.report(s.name.Span, "the fairness of `%s` is already given at %s", name, earlier.name.Span)
	default:
		c.report(s.name.Span, "`%s` is already %s, declared at %s", name, article(earlier.keyword), earlier.name.Span)
	}
}
