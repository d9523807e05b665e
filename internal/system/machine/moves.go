package machine

import (
	"iter"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Moves yields the moves that may be enabled in a state, in a fixed order: node by node its inputs, its actions and
// its crash, and then message by message its receipts and its faults. A rule with too many arguments comes once, with
// a fault and no arguments.
func (r *Runner) Moves(s *value.State) iter.Seq2[Move, *eval.Fault] {
	return r.Candidates(s, func(Move) bool { return true })
}

// Candidates yields those of Moves that are wanted, which may depend only on a move's kind, rule and node.
func (r *Runner) Candidates(s *value.State, wanted func(Move) bool) iter.Seq2[Move, *eval.Fault] {
	return r.CandidatesAt(s, r.NodesOf(nil), wanted)
}

// CandidatesAt is Candidates with the inputs, actions and crashes of only some nodes.
func (r *Runner) CandidatesAt(s *value.State, nodes value.NodeSet, wanted func(Move) bool) iter.Seq2[Move, *eval.Fault] {
	return func(yield func(Move, *eval.Fault) bool) {
		for node := range nodes.All() {
			if !r.candidatesOf(s, node, wanted, yield) {
				return
			}
		}
		for message := range r.Deliverable(s) {
			for move := range r.MessageMoves(message) {
				if r.withinBudget(s, move.Kind) && wanted(move) && !yield(move, nil) {
					return
				}
			}
		}
	}
}

// candidatesOf yields a node's wanted inputs, actions and crash. It reports whether to go on.
func (r *Runner) candidatesOf(s *value.State, node int, wanted func(Move) bool, yield func(Move, *eval.Fault) bool) bool {
	for _, rule := range r.Spec.Rules {
		move := Move{Rule: rule, Node: node}
		if rule.Kind == ir.Receive || !r.Offers(s, rule, node) || !wanted(move) {
			continue
		}
		all, fault := r.Arguments(rule)
		if fault != nil && !yield(move, fault) {
			return false
		}
		if fault != nil || !r.MayPass(s, rule, node) {
			continue
		}
		for _, move.Args = range all {
			if !yield(move, nil) {
				return false
			}
		}
	}
	crash := Move{Kind: Crash, Node: node}
	if r.mayStrike(s, Crash.Env(), crash) && wanted(crash) {
		return yield(crash, nil)
	}
	return true
}

// OwnMoves yields the inputs and actions of a node's role, whatever the state.
func (r *Runner) OwnMoves(node int) iter.Seq2[Move, *eval.Fault] {
	return func(yield func(Move, *eval.Fault) bool) {
		for _, rule := range r.Spec.Rules {
			if rule.Kind == ir.Receive || !r.Plays(node, rule.Role) {
				continue
			}
			all, fault := r.Arguments(rule)
			if fault != nil && !yield(Move{Rule: rule, Node: node}, fault) {
				return
			}
			for _, args := range all {
				if !yield(Move{Rule: rule, Node: node, Args: args}, nil) {
					return
				}
			}
		}
	}
}

// MessageMoves yields all that can happen to a deliverable message, whatever the state: its receipts, and then the
// environment's faults in the order of their table.
func (m *Machine) MessageMoves(message value.Message) iter.Seq[Move] {
	return func(yield func(Move) bool) {
		receipts := func(kind MoveKind) bool {
			for _, rule := range m.Receivers(message) {
				if m.Plays(message.To(), rule.Role) && !yield(Move{Kind: kind, Rule: rule, Node: message.To(), Message: message}) {
					return false
				}
			}
			return true
		}
		if !receipts(ByRule) {
			return
		}
		channel := m.ChannelOf(message)
		for _, fault := range Faults {
			switch {
			case !m.Strikes(fault, channel):
			case fault.Kind == Twin:
				if !receipts(Twin) {
					return
				}
			case !yield(Move{Kind: fault.Kind, Node: message.To(), Message: message}):
				return
			}
		}
	}
}

// Steps yields every transition from a state, those that fault or are cut by a bound too.
func (r *Runner) Steps(s *value.State) iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		for move, fault := range r.Moves(s) {
			if fault != nil {
				yield(&Step{Move: move, Effect: unchanged(s, move, fault)})
				return
			}
			for step := range r.Outcomes(s, move) {
				if !yield(step) || step.Fault != nil && step.Fault.Stopped {
					return
				}
			}
		}
	}
}
