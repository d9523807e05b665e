package ir

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// File is the decoded text of one spec file.
type File struct {
	Name    string // the path as the user gave it, or a bundled spec's name
	Bundled bool
	Text    string
}

// Span is a stretch of a file, in byte offsets.
type Span struct {
	File       *File
	Start, End int
}

// Text returns the source that the span covers.
func (s Span) Text() string {
	if s.File == nil {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// Position returns the line and the column, in characters, of the span's start. Both count from 1.
func (s Span) Position() (line, column int) {
	if s.File == nil {
		return 0, 0
	}
	before := s.File.Text[:s.Start]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[lineStart:]) + 1
}

// String gives file:line:column.
func (s Span) String() string {
	if s.File == nil {
		return "command line"
	}
	line, column := s.Position()
	return fmt.Sprintf("%s:%d:%d", s.File.Name, line, column)
}
