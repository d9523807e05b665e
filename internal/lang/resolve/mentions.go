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
