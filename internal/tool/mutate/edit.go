package mutate

import (
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// edit plants one bug, by replacing a stretch of a spec's text.
type edit struct {
	span        ir.Span
	replacement string
	within      string // the name of the declaration
	change      string // in words
}

// apply returns the mutant. An error says that the edited text is no spec.
func (e edit) apply(spec *ir.Spec) (*ir.Spec, error) {
	edited := *e.span.File
	edited.Text = edited.Text[:e.span.Start] + e.replacement + edited.Text[e.span.End:]
	files := slices.Clone(spec.Files)
	files[slices.Index(files, e.span.File)] = &edited
	return resolve.FromFiles(files)
}

// describe gives the mutant's place and its change, without an outcome.
func (e edit) describe(number int) Mutant {
	file := e.span.File
	line, column := e.span.Position()
	lineStart := strings.LastIndexByte(file.Text[:e.span.Start], '\n') + 1
	left := file.Text[lineStart:e.span.Start]
	right, _, _ := strings.Cut(file.Text[e.span.End:], "\n")
	return Mutant{
		Number: number,
		Place:  invariants.Place{File: file.Name, Line: line, Bundled: file.Bundled},
		Column: column,
		Within: e.within,
		Change: e.change,
		Before: oneLine(left + e.span.Text() + right),
		After:  oneLine(left + e.replacement + right),
	}
}

// oneLine joins lines of a spec, without their comments.
func oneLine(source string) string {
	var words []string
	for line := range strings.Lines(source) {
		code, _, _ := strings.Cut(line, "#")
		words = append(words, strings.Fields(code)...)
	}
	return strings.Join(words, " ")
}
