package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// MaxErrors is the number of errors after which a spec is read no further.
const MaxErrors = 50

// excerptReach is how many characters of a long line are shown on each side of the caret.
const excerptReach = 100

// Error is one fault in a spec. Its message says what is wrong and then, after a semicolon, the likely fix.
type Error struct {
	Span    ir.Span
	Message string
}

// Error gives the place, the message, the source line and a caret, all safe to print on a terminal.
func (e *Error) Error() string {
	source := e.Span.File.Text
	before := source[strings.LastIndexByte(source[:e.Span.Start], '\n')+1 : e.Span.Start]
	after, _, _ := strings.Cut(source[e.Span.Start:], "\n")
	left, right := displayed(before), displayed(after)
	if len(left) > excerptReach {
		left = append([]rune("..."), left[len(left)-excerptReach:]...)
	}
	if len(right) > excerptReach {
		right = append(right[:excerptReach], []rune("...")...)
	}
	return fmt.Sprintf("%s\n    %s%s\n    %s^", text.Printable(e.Span.String()+": "+e.Message),
		string(left), string(right), strings.Repeat(" ", len(left)))
}

func displayed(source string) []rune {
	return []rune(text.Printable(strings.ReplaceAll(source, "\t", "    ")))
}

// Errors is every fault found in a spec. A nil *Errors drops them all.
type Errors []*Error

// Add records a fault, unless the list is full or has one at that place already.
func (list *Errors) Add(at ir.Span, format string, args ...any) {
	if list != nil && !list.Full() && !list.Has(at) {
		*list = append(*list, &Error{Span: at, Message: fmt.Sprintf(format, args...)})
	}
}

// Has reports whether an error starts where the span does.
func (list Errors) Has(at ir.Span) bool {
	return slices.ContainsFunc(list, func(e *Error) bool { return e.Span.File == at.File && e.Span.Start == at.Start })
}

// Full reports whether the list takes no more errors.
func (list *Errors) Full() bool { return list != nil && len(*list) >= MaxErrors }

// Error gives all the errors, one below the other.
func (list Errors) Error() string {
	var parts []string
	for _, e := range list {
		parts = append(parts, e.Error())
	}
	if list.Full() {
		parts = append(parts, fmt.Sprintf("stopped after %d errors", MaxErrors))
	}
	return strings.Join(parts, "\n")
}

// DidYouMean gives the end of a message that suggests the nearest candidate, or "" if none is near.
func DidYouMean(word string, candidates []string) string {
	if nearest := text.Nearest(word, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean `%s`?", nearest)
	}
	return ""
}
