// Package format lays out the text of a spec. It sets the blanks within and before each line, and keeps the author's
// tokens, comments and line breaks, so it cannot change what the parser reads.
package format

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

const (
	indentUnit = "  "

	// The blanks between the longest of some lines and their comments. An author who has aligned them may have a few
	// more or fewer, so that a small change to one line does not move its neighbours.
	commentGap, leastCommentGap, mostCommentGap = 3, 2, 12

	// A line that is this much longer than its neighbour does not push that one's comment along.
	alignmentReach = 40
)

// line is one line of the source. It is blank if it has neither tokens nor a comment.
type line struct {
	tokens  []syntax.Token
	comment string
	gap     int // the author's blanks before the comment
	column  int // how far the author indented it

	inHead bool // a block of its declaration or statement is still to come
	depth  int  // of indentation, once that is worked out
	code   string
}

func (l *line) isBlank() bool { return len(l.tokens) == 0 && l.comment == "" }

// Source returns the formatted text of a file. It fails on a fault in the syntax or if the result is too large for a
// spec, and looks at no name or type.
func Source(file *ir.File, hidden syntax.Hidden) (string, error) {
	tokens, err := syntax.Tokens(file, hidden)
	if err != nil {
		return "", err
	}
	lines := split(file.Text, tokens)
	if !layOut(lines) {
		return "", tooLarge(file)
	}
	alignComments(lines)
	var out strings.Builder
	blankOwed := false
	for _, l := range lines {
		if l.isBlank() {
			blankOwed = out.Len() > 0
			continue
		}
		if blankOwed {
			out.WriteByte('\n')
		}
		blankOwed = false
		out.WriteString(l.code + l.comment + "\n")
	}
	if out.Len() > syntax.MaxFileSize {
		return "", tooLarge(file)
	}
	return out.String(), nil
}

// tooLarge refuses a result that no command would read again.
func tooLarge(file *ir.File) error {
	return fmt.Errorf("once formatted, %w", text.TooLarge(file.Name, syntax.MaxFileSize))
}

// split deals tokens and comments out to their lines.
func split(source string, tokens []syntax.Token) []*line {
	current := &line{}
	lines := []*line{current}
	readGap := func(gap string) {
		for gap != "" {
			end := strings.IndexFunc(gap, syntax.IsLineBreak)
			if end < 0 {
				end = len(gap)
			}
			blanks, _, hasComment := strings.Cut(gap[:end], "#")
			if hasComment {
				current.gap = len(blanks)
				current.comment = strings.TrimRightFunc(gap[len(blanks):end], unicode.IsSpace)
			}
			if len(current.tokens) == 0 {
				current.column = columnAfter(blanks)
			}
			if end < len(gap) {
				current = &line{}
				lines = append(lines, current)
				_, width := utf8.DecodeRuneInString(gap[end:])
				end += width
			}
			gap = gap[end:]
		}
	}
	read := 0
	for _, token := range tokens {
		readGap(source[read:token.Start])
		current.tokens = append(current.tokens, token)
		read = token.End
	}
	readGap(source[read:])
	return lines
}

func columnAfter(blanks string) int {
	const tabWidth = 4
	return utf8.RuneCountInString(blanks) + strings.Count(blanks, "\t")*(tabWidth-1)
}

// alignComments pads the code of each run of lines that end in a comment to one width.
func alignComments(lines []*line) {
	for start := 0; start < len(lines); {
		end := start
		widest := 0
		for ; end < len(lines) && len(lines[end].tokens) > 0 && lines[end].comment != ""; end++ {
			width := text.Width(lines[end].code)
			if end > start && max(width-widest, widest-width) > alignmentReach {
				break
			}
			widest = max(widest, width)
		}
		padForComments(lines[start:end], widest)
		start = max(end, start+1)
	}
}

func padForComments(lines []*line, widest int) {
	if len(lines) == 0 {
		return
	}
	authorsColumn := func(l *line) int { return text.Width(l.code) + l.gap }
	column := authorsColumn(lines[0])
	ragged := slices.ContainsFunc(lines, func(l *line) bool { return authorsColumn(l) != column })
	if ragged || column < widest+leastCommentGap || column > widest+mostCommentGap {
		column = widest + commentGap
	}
	for _, l := range lines {
		l.code += strings.Repeat(" ", column-text.Width(l.code))
	}
}
