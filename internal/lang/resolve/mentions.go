package resolve

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// Mention is a name in the text, with what it means. A declaration's own name is a mention of it too.
type Mention struct {
	Name syntax.Word

	// Exactly one of these is set.
	symbol *symbol
	local  *ir.Local
	field  *ir.Field
}

// mention notes that a name means s, which may be nil.
func (c *checker) mention(name syntax.Word, s *symbol) {
	if c.mentions != nil && s != nil {
		*c.mentions = append(*c.mentions, Mention{Name: name, symbol: s})
	}
}

func (c *checker) mentionLocal(name syntax.Word, local *ir.Local) {
	if c.mentions != nil {
		*c.mentions = append(*c.mentions, Mention{Name: name, local: local})
	}
}

func (c *checker) mentionField(name syntax.Word, field *ir.Field) {
	if c.mentions != nil {
		*c.mentions = append(*c.mentions, Mention{Name: name, field: field})
	}
}

// isRemark reports whether a declaration only says more about another, whose name it bears, or has no name of its own.
func (s *symbol) isRemark() bool {
	space := namespaceOf(s.keyword)
	return space == allowances || space == fairnessLines || space == blocks || s.decl != nil && s.decl.Keyword == "restart"
}

// Meaning is what a name stands for.
type Meaning struct {
	Name string
	Kind string // the word that declares it, or "enum value", "field" or "local"
	Role string // in which it is declared, if any
	Type string // of a value, if it is known

	Declaration *syntax.Decl // nil for a local, a field or an enum value

	// Places holds the name in its declaration, and then in each inherited one that this replaces.
	Places []ir.Span
}

// Meaning tells what the name stands for.
func (m Mention) Meaning() *Meaning {
	switch {
	case m.local != nil:
		return &Meaning{Name: m.local.Name, Kind: "local", Type: written(m.local.Type), Places: []ir.Span{m.local.Span}}
	case m.field != nil:
		return &Meaning{Name: m.field.Name, Kind: "field", Type: written(m.field.Type), Places: []ir.Span{m.field.Span}}
	}
	return m.symbol.meaning()
}

func (s *symbol) meaning() *Meaning {
	meaning := &Meaning{Name: s.name.Text, Kind: s.keyword, Role: s.owner, Declaration: s.decl}
	for version := s; version != nil; version = version.replaced {
		meaning.Places = append(meaning.Places, version.name.Span)
	}
	switch {
	case s.keyword == enumValue:
		meaning.Type = s.enum.Name
	case s.constant != nil:
		meaning.Type = written(s.constant.Value.Type)
	case s.variable != nil:
		meaning.Type = written(s.variable.Type)
	case s.def != nil && s.def.Body != nil:
		meaning.Type = written(s.def.Body.Type)
	}
	return meaning
}

// written names a type, with its range if it has one. It gives "" if an error left the type unknown.
func written(t *ir.Type) string {
	switch {
	case t == nil || t == invalidType:
		return ""
	case t.Lo != nil:
		return t.Lo.Span.Text() + ".." + t.Hi.Span.Text()
	}
	return typeName(t)
}
