package lsp

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"golang.org/x/text/unicode/norm"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// editorText is a file as an editor has it. The parser sees it with composed accents and plain line ends, and counts
// bytes, while the editor counts lines and UTF-16 units. Both have the same lines.
type editorText struct {
	lines   []string // the editor's, without their ends
	decoded string
	starts  []int // of each line in decoded
}

var lineEnd = regexp.MustCompile(`\r\n|\r|\n`)

func newEditorText(content string) *editorText {
	t := &editorText{lines: lineEnd.Split(content, -1)}
	var decoded strings.Builder
	for number, line := range t.lines {
		if number > 0 {
			decoded.WriteByte('\n')
		}
		t.starts = append(t.starts, decoded.Len())
		decoded.WriteString(norm.NFC.String(line))
	}
	t.decoded = decoded.String()
	return t
}

// walk goes along a line, a character with its accents at a time, until it has come far enough by either count.
func walk(line string, farEnough func(units, decodedBytes int) bool) (units, decodedBytes int) {
	for line != "" && !farEnough(units, decodedBytes) {
		character := line[:norm.NFC.NextBoundaryInString(line, true)]
		line = line[len(character):]
		decodedBytes += len(norm.NFC.String(character))
		for _, r := range character {
			units += utf16.RuneLen(r)
		}
	}
	return units, decodedBytes
}

func (t *editorText) position(offset int) protocol.Position {
	line, atStart := slices.BinarySearch(t.starts, offset)
	if !atStart {
		line--
	}
	units, _ := walk(t.lines[line], func(_, decodedBytes int) bool { return t.starts[line]+decodedBytes >= offset })
	return protocol.Position{Line: uint32(line), Character: uint32(units)}
}

// offset takes a position past the end of its line, or of the file, for that end.
func (t *editorText) offset(at protocol.Position) int {
	if int(at.Line) >= len(t.lines) {
		return len(t.decoded)
	}
	_, decodedBytes := walk(t.lines[at.Line], func(units, _ int) bool { return units >= int(at.Character) })
	return t.starts[at.Line] + decodedBytes
}

func (t *editorText) rangeOf(span ir.Span) protocol.Range {
	return protocol.Range{Start: t.position(span.Start), End: t.position(span.End)}
}
