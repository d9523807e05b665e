package machine

import (
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Duty is what fairness is owed to: a node's rule, or the receipt of a message whatever its ghosts. Equal duties are
// equal in Go, so one can be the key of a map.
type Duty struct {
	Rule *ir.Rule    // nil for a receipt
	Kind *ir.Message // of a receipt
	Node int         // who takes the rule, or the message

	key string // the values of the "for each" parameters, or the message
}

// Owes reports whether a move, where it is enabled, makes its duty enabled.
func (m Move) Owes() bool { return m.Kind == ByRule && m.Rule.Fairness != ir.Unfair }

// DutyOf returns the duty that taking a move meets, if any. A receipt by a rule without fairness can meet a duty,
// though it owes none.
func (m *Machine) DutyOf(move Move) (Duty, bool) {
	switch {
	case move.Kind != ByRule:
		return Duty{}, false
	case move.HasMessage():
		kind := move.Rule.Message
		key := value.AppendKey(nil, value.Value(m.RealMessage(move.Message)))
		return Duty{Kind: kind, Node: move.Node, key: string(key)}, m.FairnessOf(kind) != ir.Unfair
	}
	var key []byte
	if move.Args != nil { // a rule with too many arguments comes without any
		for _, position := range move.Rule.ForEach {
			key = value.AppendKey(key, move.Args[position])
		}
	}
	return Duty{Rule: move.Rule, Node: move.Node, key: string(key)}, move.Owes()
}

// FairnessOf returns the fairness of receiving a kind of message, which is the strongest of its rules'.
func (m *Machine) FairnessOf(kind *ir.Message) ir.Fairness {
	fairness := ir.Unfair
	for _, rule := range m.receivers[kind.Index] {
		fairness = max(fairness, rule.Fairness)
	}
	return fairness
}

// Strong reports whether a duty is strong, and not weak.
func (m *Machine) Strong(duty Duty) bool {
	if duty.Rule != nil {
		return duty.Rule.Fairness == ir.Strong
	}
	return m.FairnessOf(duty.Kind) == ir.Strong
}

// FormatDuty names the duty of a move that has one: "retry at node 1", "suspect(v = 2) at node 0" or
// "the delivery of ack from 1 to 0".
func (m *Machine) FormatDuty(move Move) string {
	if move.HasMessage() {
		return "the delivery of " + m.FormatMessage(m.RealMessage(move.Message))
	}
	name := move.Rule.Name
	var each []string
	for _, position := range move.Rule.ForEach {
		param := move.Rule.Params[position]
		each = append(each, param.Name+" = "+m.Type(param.Type).Format(move.Args[position], m.Graph.Names))
	}
	if len(each) > 0 {
		name += "(" + strings.Join(each, ", ") + ")"
	}
	return name + " at node " + m.Graph.Names[move.Node]
}

// Duties lists the enabled moves that owe a duty, in the order of Moves. One that would fault or be cut by a bound is
// enabled. Its only faults are limits.
func (r *Runner) Duties(s *value.State) (due []Move, _ *eval.Fault) {
	for move, fault := range r.Candidates(s, Move.Owes) {
		enabled := false
		if fault == nil {
			enabled, fault = r.Enabled(s, move)
		}
		if fault != nil && fault.Limit {
			return due, fault
		}
		if enabled {
			due = append(due, move)
		}
	}
	return due, nil
}

// MayStop reports whether a fair execution may end in a state: no duty is enabled there, but for receipts from a set
// that change nothing, not even a ghost. Its only faults are limits.
func (r *Runner) MayStop(s *value.State) (bool, *eval.Fault) {
	return r.still(s, Move.Owes, s.Equal)
}

// Quiet reports whether no action or receive is enabled, whatever its fairness. A receipt from a set that changes
// nothing but ghosts does not count. Its only faults are limits.
func (r *Runner) Quiet(s *value.State) (bool, *eval.Fault) {
	return r.still(s, Move.Internal, func(next *value.State) bool { return r.RealState(next).Equal(r.RealState(s)) })
}

// quietInAnyOrder is Quiet for a state whose messages may be out of order, though each queue is in its own.
func (r *Runner) quietInAnyOrder(s *value.State) (bool, *eval.Fault) {
	if slices.IsSortedFunc(s.Messages, r.order) {
		return r.Quiet(s)
	}
	sorted := *s
	sorted.Messages = slices.Clone(s.Messages)
	r.SortMessages(sorted.Messages)
	return r.Quiet(&sorted)
}

// still reports whether every enabled move that counts is a receipt from a set that leaves the state the same.
func (r *Runner) still(s *value.State, counts func(Move) bool, same func(*value.State) bool) (bool, *eval.Fault) {
	for move, fault := range r.Candidates(s, counts) {
		enabled := true
		if fault == nil {
			enabled, fault = r.Enabled(s, move)
		}
		if enabled && fault == nil && move.HasMessage() && r.ChannelOf(move.Message).IsSet() {
			enabled, fault = r.changes(s, move, same)
		}
		if fault != nil && fault.Limit {
			return false, fault
		}
		if enabled {
			return false, nil
		}
	}
	return true, nil
}

// changes reports whether some way to take a move faults or leads to another state. It looks at no bound.
func (r *Runner) changes(s *value.State, move Move, same func(*value.State) bool) (bool, *eval.Fault) {
	for effect := range r.Effects(s, move) {
		step, _ := r.advance(s, move, effect)
		if step != nil && (step.Fault != nil || !same(step.Next)) {
			return true, step.Fault
		}
	}
	return false, nil
}
