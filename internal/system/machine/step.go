package machine

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// MoveKind tells the steps of nodes from the faults of the network.
type MoveKind uint8

// The kinds of move. The network loses or duplicates only a deliverable message, and a copy follows its original.
const (
	ByRule MoveKind = iota
	Lose
	Duplicate
)

// Move is an instance of a rule, or a fault of the network.
type Move struct {
	Kind    MoveKind
	Rule    *ir.Rule      // nil for a fault of the network
	Node    int           // who takes the rule; for a message, its receiver
	Args    []value.Value // of an input or an action
	Message value.Message // what is received, lost or duplicated
}

// HasMessage reports whether the move is about a message.
func (m Move) HasMessage() bool { return m.Rule == nil || m.Rule.Kind == ir.Receive }

// Fair reports whether the move is an action or a receive, which an execution may not put off for ever.
func (m Move) Fair() bool { return m.Rule != nil && m.Rule.Kind != ir.Input }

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

// Step is one outcome of a move. A fault in the guard, the assume, the body or a bound is the Effect's Fault.
type Step struct {
	Move
	eval.Effect
	Next *value.State // nil after a fault
	Cut  *ir.Bound    // the first bound that Next is outside of, or nil
}

// Continues reports whether an execution can go on from the step.
func (s *Step) Continues() bool { return s.Fault == nil && s.Cut == nil }
