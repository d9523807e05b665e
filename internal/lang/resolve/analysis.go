package resolve

import (
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// Analysis is what an editor needs to know of a spec, which may be half written.
type Analysis struct {
	Spec     *ir.Spec // nil if there are errors
	Errors   syntax.Errors
	Files    []*syntax.File // its own, and then those that it extends
	Sources  []*ir.File     // the texts of those, and then of its services
	Mentions []Mention      // in no order; one name may be mentioned more than once

	checker *checker
}

// Overlay gives the decoded text of a file that has unsaved changes, if it does.
type Overlay func(path string) (text string, found bool)

// Analyze checks a spec as far as its errors allow.
func Analyze(source *ir.File, overlay Overlay) *Analysis {
	c := newChecker(func(from *ir.File, target string) (*ir.File, error) {
		file, err := openBase(from, target)
		if err == nil && !file.Bundled {
			if text, found := overlay(file.Name); found {
				file.Text = text
			}
		}
		return file, err
	})
	a := &Analysis{checker: c}
	c.mentions = &a.Mentions
	c.load(source)
	a.Files = c.files
	a.Sources = c.spec.Files
	a.Errors = c.sortedErrors()
	if len(a.Errors) == 0 {
		c.spec.Names = c
		a.Spec = c.spec
	}
	return a
}

// Hidden gives the words that a file and those that it extends keep from the parser. A missing file hides none.
func Hidden(source *ir.File) syntax.Hidden {
	skimmed, _ := newChecker(openBase).skimChain(source)
	return syntax.Hiding(skimmed)
}

// Candidate is a name that could stand at some place.
type Candidate struct {
	Name    string
	Meaning *Meaning // nil for what is built in
	Keyword bool
}

// Candidates lists what could stand in the place of syntax.Placeholder. It is false if the checker never came to that word.
func (a *Analysis) Candidates() ([]Candidate, bool) {
	if choices := a.Files[0].Choices; choices != nil {
		return Keywords(choices), true
	}
	if slices.ContainsFunc(a.Mentions, func(m Mention) bool { return m.Name.Text == syntax.Placeholder }) {
		return nil, true // a new name is being declared there
	}
	return a.checker.candidates, a.checker.candidates != nil
}

// Keywords makes candidates of words of the grammar.
func Keywords(words []string) []Candidate {
	candidates := []Candidate{}
	for _, word := range words {
		candidates = append(candidates, Candidate{Name: word, Keyword: true})
	}
	return candidates
}

// Everything lists all that the spec declares, and the names that are built in.
func (a *Analysis) Everything() []Candidate {
	var all []Candidate
	for _, s := range a.checker.symbols {
		if !s.isRemark() {
			all = append(all, Candidate{Name: s.name.Text, Meaning: s.meaning()})
		}
	}
	for _, name := range builtinNames() {
		all = append(all, Candidate{Name: name})
	}
	return all
}

func builtinNames() []string {
	return slices.Concat(builtinValues, keys(signatures[ir.Function]), keys(genericFunctions))
}

// offer notes the names that could have stood in the place of an unknown one, if that is the placeholder.
func (c *checker) offer(what string, unknown syntax.Word, names []string) {
	if c.mentions == nil || unknown.Text != syntax.Placeholder {
		return
	}
	var keywords []string
	switch what {
	case "type":
		keywords = []string{"map", "seq", "set"}
		names = slices.Concat(names, c.declaredAs("const")) // which may start a range
	case "name":
		keywords = syntax.BodyWords()
		names = slices.Concat(names, builtinNames())
	case "proc": // any statement starts so
		keywords = syntax.BodyWords()
		names = slices.Concat(names, c.declaredAs("var"))
	}
	c.candidates = Keywords(keywords)
	for _, name := range names {
		role, member, isQualified := strings.Cut(name, ".")
		if !isQualified {
			c.candidates = append(c.candidates, Candidate{Name: name, Meaning: c.meaningOf(what, name)})
		} else if c.role != nil && c.role.Name == role {
			c.candidates = append(c.candidates, Candidate{Name: member, Meaning: c.meaningOf(what, member)})
		}
	}
}

func (c *checker) meaningOf(what, name string) *Meaning {
	if local := c.locals[name]; local != nil && what == "name" {
		return Mention{local: local}.Meaning()
	}
	for space := range namespaces {
		if s := c.lookUp(space, name); s != nil {
			return s.meaning()
		}
	}
	if members := c.members(name); len(members) > 0 {
		return members[0].meaning()
	}
	return nil
}

// offerFields is offer for what follows a record or a message.
func (c *checker) offerFields(unknown syntax.Word, owner *ir.Type, fields []*ir.Field) {
	if c.mentions == nil || unknown.Text != syntax.Placeholder {
		return
	}
	c.candidates = []Candidate{}
	for _, field := range fields {
		c.candidates = append(c.candidates, Candidate{Name: field.Name, Meaning: Mention{field: field}.Meaning()})
	}
	if owner.Kind == ir.MessageType {
		c.candidates = append(c.candidates, Candidate{Name: "from"}, Candidate{Name: "to"})
	}
}
