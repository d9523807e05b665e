package model

import (
	"errors"
	"fmt"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// Position is a place in a spec's text.
type Position struct {
	File         string // the path as it was given, or a bundled spec's name
	Line, Column int    // both count from 1, and the column counts characters
}

// String gives file:line:column.
func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

func positionOf(span ir.Span) Position {
	if span.File == nil {
		return Position{}
	}
	line, column := span.Position()
	return Position{File: span.File.Name, Line: line, Column: column}
}

// Error is one fault in a spec.
type Error struct {
	Position Position
	Message  string // what is wrong and then, after a semicolon, the likely fix
}

// Error gives the position and the message.
func (e Error) Error() string { return e.Position.String() + ": " + e.Message }

// Errors is every fault of a spec, in the order of its text. Get it from an error of [Load] or [Parse] with [errors.As].
// A file that could not be read gives none.
type Errors []Error

// Error gives one fault a line.
func (list Errors) Error() string {
	var lines []string
	for _, e := range list {
		lines = append(lines, e.Error())
	}
	return strings.Join(lines, "\n")
}

// faultySpec prints faults with their source lines, and unwraps to both of their forms.
type faultySpec struct{ faults syntax.Errors }

func (f *faultySpec) Error() string { return f.faults.Error() }

func (f *faultySpec) Unwrap() []error {
	var list Errors
	for _, fault := range f.faults {
		list = append(list, Error{Position: positionOf(fault.Span), Message: fault.Message})
	}
	return []error{list, f.faults}
}

func withPositions(err error) error {
	if faults, ok := errors.AsType[syntax.Errors](err); ok {
		return &faultySpec{faults}
	}
	return err
}
