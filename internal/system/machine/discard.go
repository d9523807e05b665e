package machine

import (
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Discardable reports whether a discard line names a kind of message.
func (m *Machine) Discardable(kind int) bool { return len(m.discards[kind]) > 0 }

// Discards reports whether a message's receiver would discard it in a state. All the lines for its kind are
// evaluated, so that their order cannot decide whether one faults.
func (r *Runner) Discards(s *value.State, message value.Message) (discarded bool, _ *eval.Fault) {
	node := message.To()
	if s.Down.Has(node) {
		return false, nil
	}
	for _, line := range r.discards[message.Kind()] {
		if !r.Plays(node, line.Role) {
			continue
		}
		r.ev.SetSelf(node)
		for i, param := range line.Params {
			r.ev.Bind(param, message.Fields()[i])
		}
		if line.Sender != nil {
			r.ev.Bind(line.Sender, value.Word(message.From()))
		}
		pointless, fault := r.Test(line.When, s)
		if fault != nil {
			return false, fault
		}
		discarded = discarded || pointless
	}
	return discarded, nil
}

// discard removes the pointless messages from a state that is still being built, and returns them.
func (r *Runner) discard(s *value.State) (discarded []value.Message, _ *eval.Fault) {
	if len(r.Spec.Discards) == 0 {
		return nil, nil
	}
	kept := make([]value.Message, 0, len(s.Messages))
	for _, message := range s.Messages {
		switch pointless, fault := r.Discards(s, message); {
		case fault != nil:
			return nil, fault
		case pointless:
			discarded = append(discarded, message)
		default:
			kept = append(kept, message)
		}
	}
	s.Messages = kept
	return discarded, nil
}
