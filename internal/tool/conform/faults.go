package conform

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// faultMode says where a search lets the environment do what no line shows: lose or duplicate a message, or crash a
// node. The modes are tried in this order, since each has more states than the one before.
type faultMode uint8

const (
	noFaults faultMode = iota

	// lateFaults has a fault only just before the step that needs it: a loss before the receipt of a later message or
	// a send to a full link, a duplicate before its receipt, and a crash before its restart.
	lateFaults

	allFaults
)

func (m *matcher) modes() []faultMode {
	faulty := m.Budget(machine.Crash) > 0
	for _, channel := range m.Channels {
		faulty = faulty || slices.ContainsFunc(machine.Faults, func(fault *machine.EnvFault) bool { return m.Strikes(fault, channel) })
	}
	if !faulty {
		return []faultMode{noFaults}
	}
	return []faultMode{noFaults, lateFaults, allFaults}
}

// lateIsEnough reports whether every log that faults can explain, with steps of these rules, is explained by late
// ones, properties aside. A fault can be put off unless something notices in between: an assume, which sees the whole
// system; a discard, which a node that is down does not do; or a link that fills up and leaves no room for a duplicate.
func (m *matcher) lateIsEnough(rules []*ir.Rule) bool {
	assumes := slices.ContainsFunc(rules, func(rule *ir.Rule) bool { return rule.Assume != nil })
	mayLackRoom := m.Budget(machine.Duplicate) > 0 && slices.ContainsFunc(m.Channels, (*machine.Channel).Bounded)
	return !assumes && len(m.Spec.Discards) == 0 && !mayLackRoom
}

// appendReceipts appends the moves by which the entry's rule can take a message: its receipt, and the twin of that.
func (m *matcher) appendReceipts(moves []machine.Move, s *value.State, e *entry, message value.Message) []machine.Move {
	receipt := machine.Move{Rule: e.Rule, Node: e.Node, Message: message}
	twin := receipt
	twin.Kind = machine.Twin
	channel := m.ChannelOf(message)
	switch {
	case m.mode == noFaults || !channel.Duplicating:
		return append(moves, receipt)
	case m.mode == allFaults || channel.IsFifo() || channel.Bounded():
		return append(moves, receipt, twin)
	}
	// Here a message is in no other's way, and one copy is as good as many. So the last is kept, and no other.
	first := slices.IndexFunc(s.Messages, message.Equal)
	if slices.ContainsFunc(s.Messages[first+1:], message.Equal) {
		return append(moves, receipt)
	}
	return append(moves, twin)
}

// followAfterFaults appends the ways to take an entry's step just after the faults that it may need.
func (m *matcher) followAfterFaults(found []*trail, t *trail, e *entry, possibleWithout bool) []*trail {
	if e.Receives() {
		for head := range m.Deliverable(t.state) {
			if e.OnLinkOf(head) && m.ChannelOf(head) == m.ChannelOfKind(e.Rule.Message) {
				found = m.receiveAfterFaults(found, t, e, head)
			}
		}
		return found
	}
	for node := range m.Size {
		// An assume that fails is most often a failure detector's. If this guess is wrong, allFaults is still to come.
		wanted := e.Rule.Restart && node == e.Node || e.Rule.Assume != nil && !possibleWithout
		if !wanted {
			continue
		}
		if crashed := m.strike(t, machine.Move{Kind: machine.Crash, Node: node}); crashed != nil {
			found = m.takeEach(found, crashed, m.moves(crashed.state, e), e)
		}
	}
	return found
}

// receiveAfterFaults receives a duplicate of a message or, under fifo, one behind it after those in front are lost.
func (m *matcher) receiveAfterFaults(found []*trail, t *trail, e *entry, head value.Message) []*trail {
	for lost := false; ; lost = true {
		if e.Concerns(head) {
			if lost {
				found = m.takeEach(found, t, m.appendReceipts(nil, t.state, e, head), e)
			}
			if doubled := m.strike(t, faultOn(machine.Duplicate, head)); doubled != nil {
				found = m.takeEach(found, doubled, m.appendReceipts(nil, doubled.state, e, head), e)
			}
		}
		if !m.ChannelOf(head).IsFifo() {
			return found
		}
		t = m.lose(t, head)
		if t == nil {
			return found
		}
		next := m.firstOnLink(t.state, head)
		if next < 0 {
			return found
		}
		head = t.state.Messages[next]
	}
}

// firstOnLink finds the first message that travels on the same link as another, or returns -1.
func (m *matcher) firstOnLink(s *value.State, message value.Message) int {
	return slices.IndexFunc(s.Messages, func(other value.Message) bool { return m.SameLink(other, message) })
}

// takeWithRoom takes a move after the loss of a message on a link that had no room for one of its sends. Links lose
// in the order of their ranks, so that each set of losses is tried in few orders.
func (m *matcher) takeWithRoom(found []*trail, t *trail, move machine.Move, e *entry, crowdedOut []value.Message, leastRank int) []*trail {
	if len(crowdedOut) == 0 {
		return found
	}
	for victim := range m.Deliverable(t.state) {
		rank := victim.To()*len(m.Channels) + m.ChannelOf(victim).Index
		inTheWay := slices.ContainsFunc(crowdedOut, func(sent value.Message) bool { return m.SameLink(sent, victim) })
		if !inTheWay {
			continue
		}
		// A refusal ends a step at its first full link, whatever the rank of that, and so hides the later ones.
		if rank < leastRank && m.ChannelOf(victim).Lossy && !m.mayRefuse() {
			continue
		}
		if err := m.budget.tick(); err != nil {
			m.noteGap(err.Error())
			return found
		}
		if roomier := m.lose(t, victim); roomier != nil {
			found = m.take(found, roomier, move, e, rank)
		}
	}
	return found
}

func (m *matcher) mayRefuse() bool {
	return slices.ContainsFunc(m.Channels, func(channel *machine.Channel) bool { return channel.Blocks() })
}

func faultOn(kind machine.MoveKind, message value.Message) machine.Move {
	return machine.Move{Kind: kind, Node: message.To(), Message: message}
}

// lose loses a message, at no cost to the budget if its channel is lossy. It returns nil if the network may not.
func (m *matcher) lose(t *trail, message value.Message) *trail {
	if m.ChannelOf(message).Lossy {
		return m.strike(t, faultOn(machine.Drop, message))
	}
	return m.strike(t, faultOn(machine.Lose, message))
}

// mayLose reports whether this search can lose a message of a channel in a state.
func (m *matcher) mayLose(s *value.State, channel *machine.Channel) bool {
	return m.mode != noFaults && (channel.Lossy || s.Lost < m.Budget(machine.Lose))
}

// strike takes a fault of the environment, or returns nil if it cannot happen.
func (m *matcher) strike(t *trail, fault machine.Move) *trail {
	if fault.Kind.Env().Budgeted && m.Budget(fault.Kind) == 0 {
		return nil
	}
	step := m.Take(t.state, fault, nil)
	if step == nil || m.note(step.Fault) || step.Fault != nil {
		return nil
	}
	return t.then(step, nil)
}

// earlyFaults appends each fault that can happen next, if the search has them at any time.
func (m *matcher) earlyFaults(found []*trail, t *trail) []*trail {
	if m.mode != allFaults {
		return found
	}
	for fault, limit := range m.Candidates(t.state, func(move machine.Move) bool { return move.Rule == nil }) {
		if m.note(limit) {
			continue
		}
		if next := m.strike(t, fault); next != nil {
			found = append(found, next)
		}
	}
	return found
}
