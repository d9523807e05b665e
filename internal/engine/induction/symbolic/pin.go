package symbolic

import (
	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Is returns when a state is the given one, whatever the network's faults so far.
func (en *Encoder) Is(s *State, given *value.State) sat.Lit {
	same := en.FewerMessages(s, len(given.Messages)+1)
	for node, row := range given.Nodes {
		for i, v := range row {
			same = en.And(same, en.equal(en.constant(v, en.machine.VarTypes[i]), s.Nodes[node][i]))
		}
	}
	rival := value.CompareMessages
	if en.machine.Config.Fifo {
		rival = value.CompareChannels
	}
	place := 0
	for i, message := range given.Messages {
		if place++; i == 0 || rival(given.Messages[i-1], message) != 0 {
			place = 0
		}
		same = en.And(same, en.holdsAt(s, message, place))
	}
	return same
}

// holdsAt returns when a message has that place in its queue or, in an unordered network, among its copies.
func (en *Encoder) holdsAt(s *State, message value.Message, place int) (holds sat.Lit) {
	sought := en.constant(value.Value(message), en.machine.MessageTypes[message.Kind()])
	var ahead []sat.Lit
	for _, p := range s.Packets {
		matches := sat.False
		if p.Kind.Index == message.Kind() {
			matches = en.And(p.Present, en.equal(sought, p.message))
		}
		holds = en.Or(holds, en.And(matches, en.tally(ahead, place)[place]))
		if en.machine.Config.Fifo {
			matches = en.And(p.Present, p.from().is(int64(message.From())), p.to().is(int64(message.To())))
		}
		ahead = append(ahead, matches)
	}
	return holds
}
