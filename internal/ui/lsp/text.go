package lsp

import (
	"regexp"
	"slices"
	"sort"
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
	starts  []int          // of each line in decoded
	stops   map[int][]stop // by line, for those that were asked about
}

// stop is a place in a line at which a character with its accents starts or ends, by both counts.
type stop struct{ units, decodedBytes int }

var lineEnd = regexp.MustCompile(`\r\n|\r|\n`)

func newEditorText(content string) *editorText {
	t := &editorText{lines: lineEnd.Split(content, -1), stops: map[int][]stop{}}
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

func (t *editorText) stopsOf(line int) []stop {
	if known := t.stops[line]; known != nil {
		return known
	}
	var at stop
	stops := []stop{at}
	for rest := t.lines[line]; rest != ""; {
		character := rest[:norm.NFC.NextBoundaryInString(rest, true)]
		rest = rest[len(character):]
		at.decodedBytes += len(norm.NFC.String(character))
		for _, r := range character {
			at.units += utf16.RuneLen(r)
		}
		stops = append(stops, at)
	}
	t.stops[line] = stops
	return stops
}

// firstStop gives the first stop of a line that is far enough, or else its end.
func (t *editorText) firstStop(line int, farEnough func(stop) bool) stop {
	stops := t.stopsOf(line)
	return stops[sort.Search(len(stops)-1, func(i int) bool { return farEnough(stops[i]) })]
}

func (t *editorText) position(offset int) protocol.Position {
	line, atStart := slices.BinarySearch(t.starts, offset)
	if !atStart {
		line--
	}
	found := t.firstStop(line, func(s stop) bool { return t.starts[line]+s.decodedBytes >= offset })
	return protocol.Position{Line: uint32(line), Character: uint32(found.units)}
}

// offset takes a position past the end of its line, or of the file, for that end.
func (t *editorText) offset(at protocol.Position) int {
	if int(at.Line) >= len(t.lines) {
		return len(t.decoded)
	}
	found := t.firstStop(int(at.Line), func(s stop) bool { return s.units >= int(at.Character) })
	return t.starts[at.Line] + found.decodedBytes
}

func (t *editorText) rangeOf(span ir.Span) protocol.Range {
	return protocol.Range{Start: t.position(span.Start), End: t.position(span.End)}
}
