package syntax

import "github.com/arrowcheck/arrowcheck/internal/lang/ir"

// Hidden holds the names that a spec declares. No word of a later addition to the language is reserved, so the parser
// must know whether "assert" starts a statement or calls the spec's own proc. The zero value hides nothing.
type Hidden struct {
	procs, values map[string]bool
}

// Skim parses a file as if it hid every word that can be hidden, and keeps quiet about its faults. That is enough to
// find its declarations, from which Hiding works out how to parse it properly.
func Skim(source *ir.File) *File {
	everything := map[string]bool{"always": true, "eventually": true}
	for _, word := range hideableStatements {
		everything[word] = true
	}
	return Parse(source, Hidden{procs: everything, values: everything}, nil)
}

// Hiding collects the names that the files declare.
func Hiding(files []*File) Hidden {
	hidden := Hidden{procs: map[string]bool{}, values: map[string]bool{}}
	for _, file := range files {
		hidden.add(file.Decls)
	}
	return hidden
}

func (h Hidden) add(decls []*Decl) {
	for _, d := range decls {
		switch d.Keyword {
		case "proc":
			h.procs[d.Name.Text] = true
		case "const", "def", "enum", "message", "record", "role", "type", "var":
			h.values[d.Name.Text] = true
			for _, value := range d.Words {
				h.values[value.Text] = true
			}
			h.add(d.Members)
		}
	}
}

// namesLet reports whether something may be called "let": the spec declares it, or the word stands somewhere
// without "NAME =" after it.
func (p *parser) namesLet() bool {
	last := len(p.tokens) - 1
	for i, t := range p.tokens {
		if t.is("let") && (p.tokens[i+1].kind != wordToken || !p.tokens[min(i+2, last)].is("=")) {
			return true
		}
	}
	return p.hidden.values["let"]
}
