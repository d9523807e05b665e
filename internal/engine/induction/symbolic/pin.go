package symbolic

import (
	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Is returns when a state is the given one, whatever the environment's faults so far.
func (en *Encoder) Is(s *State, given *value.State) sat.Lit {
	m := en.machine
	same := en.FewerMessages(s, len(given.Messages)+1)
	for node, row := range given.Nodes {
		for i, v := range row {
			same = en.And(same, en.equal(en.constant(v, m.VarTypes[i]), s.Nodes[node][i]))
		}
		same = en.And(same, en.If(sat.Const(given.Down.Has(node)), s.Down[node], s.Down[node].Not()))
	}
	for i, v := range given.Globals {
		same = en.And(same, en.equal(en.constant(v, m.GlobalTypes[i]), s.Globals[i]))
	}
	for i, message := range given.Messages {
		place := 0
		for _, earlier := range given.Messages[:i] {
			if earlier.Equal(message) || m.ChannelOf(message).IsFifo() && m.SameLink(earlier, message) {
				place++
			}
		}
		same = en.And(same, en.holdsAt(s, message, place))
	}
	return same
}

// holdsAt returns when a message has that place in its queue or, if its channel has none, among its copies.
func (en *Encoder) holdsAt(s *State, message value.Message, place int) (holds sat.Lit) {
	sought := en.packetOf(message, sat.True)
	channel := en.machine.ChannelOf(message)
	var ahead []sat.Lit
	for i, p := range s.Packets {
		matches := sat.False
		if p.Kind == sought.Kind {
			matches = en.And(p.Present, en.equal(sought.message, p.message))
		}
		if matches != sat.False {
			holds = en.Or(holds, en.And(matches, en.tally(ahead, place)[place]))
		}
		if channel.IsFifo() {
			ahead = append(ahead, en.onLink(s.Packets[i:i+1], channel, sought.from(), sought.to())...)
		} else {
			ahead = append(ahead, matches)
		}
	}
	return holds
}
