package logfile

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Kind is what a line tells of.
type Kind uint8

// The kinds of entry.
const (
	Initial Kind = iota + 1 // the values that a node starts with
	Step                    // a node takes a rule
	Crash                   // a node goes down
	Event                   // a node shows an event, by whatever step
)

// AnyNode is the sender of a message for which a line gives none.
const AnyNode = -1

// Entry is what one line says. Whatever it leaves out is open.
type Entry struct {
	Place
	Kind Kind
	Node int

	Rule   *ir.Rule // of a Step
	From   int      // of a receive, or AnyNode
	Fields Facts    // of the message, or the parameters of an input or an action

	Vars, Globals Facts // after a Step or a Crash, or at the start

	// Emits is nil if the line does not say which events the step emits. Of an Event, it is that one.
	Emits []Emit
}

// Emit is what a line says of an event.
type Emit struct {
	Event  *ir.Event
	Fields Facts
}

// Describes reports whether an event, at whatever node, can be the one that is meant.
func (e Emit) Describes(event value.Event) bool {
	return event.Kind == e.Event.Index && e.Fields.Agree(event.Fields)
}

// Fact is the value of the variable, field or parameter with that index.
type Fact struct {
	Index int
	Value value.Value
}

// Is reports whether the fact has that value.
func (f Fact) Is(v value.Value) bool { return value.Equal(f.Value, v) }

// Facts give some of a list of values, each at most once.
type Facts []Fact

// Agree reports whether every fact is true of the list.
func (facts Facts) Agree(values []value.Value) bool {
	return !slices.ContainsFunc(facts, func(f Fact) bool { return !f.Is(values[f.Index]) })
}

// Find returns the value with that index, if it is given.
func (facts Facts) Find(index int) (value.Value, bool) {
	for _, fact := range facts {
		if fact.Index == index {
			return fact.Value, true
		}
	}
	return value.Value{}, false
}

// Receives reports whether the entry is the receipt of a message.
func (e *Entry) Receives() bool { return e.Kind == Step && e.Rule.Kind == ir.Receive }

// Concerns reports whether a receipt could be that of the message.
func (e *Entry) Concerns(message value.Message) bool {
	return e.OnLinkOf(message) && message.Kind() == e.Rule.Message.Index && e.Fields.Agree(message.Fields())
}

// OnLinkOf reports whether the message has a sender and a receiver that a receipt allows.
func (e *Entry) OnLinkOf(message value.Message) bool {
	return message.To() == e.Node && (e.From == AnyNode || e.From == message.From())
}

// PinsFields reports whether a receipt gives every field of its message that is no ghost.
func (e *Entry) PinsFields() bool {
	wanted := 0
	for _, field := range e.Rule.Message.Fields {
		if !field.Ghost {
			wanted++
		}
	}
	return len(e.Fields) == wanted
}
