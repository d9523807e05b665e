package engine

import (
	"maps"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// Usage is the parts of a spec that a search put to use. What no search uses is worth a warning.
type Usage struct {
	Fired          []int64           // by the rule's index
	Cut            []int64           // how many of those a bound cut; nil if Fired leaves them out
	Sent, Received []bool            // by the message's index
	Emitted        []bool            // by the event's index; a search may leave out those that no implements property sees
	Premises       map[*ir.Expr]bool // those that were true, by the Key of each claim.Premise
}

// NewUsage returns that of a search that has not begun.
func NewUsage(spec *ir.Spec) *Usage {
	return &Usage{
		Fired:    make([]int64, len(spec.Rules)),
		Sent:     make([]bool, len(spec.Messages)),
		Received: make([]bool, len(spec.Messages)),
		Emitted:  make([]bool, len(spec.Events)),
		Premises: map[*ir.Expr]bool{},
	}
}

// Count takes in a step.
func (u *Usage) Count(step *machine.Step) {
	if step.Rule == nil {
		return
	}
	u.Fired[step.Rule.Index]++
	if step.HasMessage() {
		u.Received[step.Message.Kind()] = true
	}
	for _, message := range step.Sent {
		u.Sent[message.Kind()] = true
	}
	for _, event := range step.Emitted {
		u.Emitted[event.Kind] = true
	}
}

// Add takes in another search of the same spec.
func (u *Usage) Add(other *Usage) {
	for rule, count := range other.Fired {
		u.Fired[rule] += count
	}
	for kind := range u.Sent {
		u.Sent[kind] = u.Sent[kind] || other.Sent[kind]
		u.Received[kind] = u.Received[kind] || other.Received[kind]
	}
	for event := range u.Emitted {
		u.Emitted[event] = u.Emitted[event] || other.Emitted[event]
	}
	maps.Copy(u.Premises, other.Premises)
}
