package machine

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Move is an instance of a rule, or a fault of the environment.
type Move struct {
	Kind    MoveKind
	Rule    *ir.Rule      // nil for a fault of the environment, but for a twin, which has its receive
	Node    int           // who takes the rule or crashes; for a message, its receiver
	Args    []value.Value // of an input or an action
	Message value.Message // what is received, lost or duplicated
}

// HasMessage reports whether the move is about a message.
func (m Move) HasMessage() bool {
	if m.Rule != nil {
		return m.Rule.Kind == ir.Receive
	}
	return m.Kind != ByRule && m.Kind.Env().OnMessage
}

// Name returns the name of the move's rule, or else of the environment's fault.
func (m Move) Name() string {
	if m.Rule != nil {
		return m.Rule.Name
	}
	return m.Kind.Env().Name
}

// Internal reports whether the move is an action or a receive, and no twin. Whether it is forced is for Owes to say.
func (m Move) Internal() bool { return m.Kind == ByRule && m.Rule != nil && m.Rule.Kind != ir.Input }

// Bind sets self and the names that the move's rule gives its parameters, fields and sender.
func (m Move) Bind(ev *eval.Evaluator) {
	ev.SetSelf(m.Node)
	args := m.Args
	if m.HasMessage() {
		args = m.Message.Fields()
	}
	for i, param := range m.Rule.Params {
		ev.Bind(param, args[i])
	}
	if m.Rule.Sender != nil {
		ev.Bind(m.Rule.Sender, value.Word(m.Message.From()))
	}
}

// Step is one outcome of a move. A fault in the guard, the assume, the body, a discard or a bound is the Effect's Fault.
type Step struct {
	Move
	eval.Effect
	Next *value.State // nil after a fault
	Cut  *ir.Bound    // the first bound that Next is outside of, or nil

	// TurnedAway lists those of Sent that a full lossy channel lost.
	TurnedAway []value.Message
	// Discarded lists what the discard lines removed at the end of the step, which may include some of Sent.
	Discarded []value.Message
}

// Entered returns Sent without those that were turned away. One that a set held already is still listed.
func (s *Step) Entered() []value.Message {
	entered := s.Sent
	if len(s.TurnedAway) > 0 {
		entered = slices.Clone(entered)
	}
	for _, lost := range s.TurnedAway { // a channel only fills up during a step, so of equal messages it loses the last
		at := len(entered) - 1
		for !entered[at].Equal(lost) {
			at--
		}
		entered = slices.Delete(entered, at, at+1)
	}
	return entered
}

// Continues reports whether an execution can go on from the step.
func (s *Step) Continues() bool { return s.Fault == nil && s.Cut == nil }
