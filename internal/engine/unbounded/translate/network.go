package translate

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// No invariant can see the order of a queue, and any message of a state can be its head. So the order is left out.

func (s System) order(kind *ir.Message) ir.Order {
	if kind.Channel.Index == 0 {
		return s.Config.Order()
	}
	return kind.Channel.Order
}

// alike says that two messages differ at most in their ghosts.
func (t *translator) alike(kind *ir.Message, a, b *value) term {
	all := t.True
	for i := range a.fields {
		if i < firstField || !kind.Fields[i-firstField].Ghost {
			all = t.And(all, t.equal(a.fields[i], b.fields[i]))
		}
	}
	return all
}

// load returns how many messages a channel holds from one node to another.
func (t *translator) load(channel *ir.Channel, from, to term) *value {
	var held []member
	for _, kind := range t.spec.Messages {
		if kind.Channel == channel {
			held = append(held, t.bag(t.state, kind)...)
		}
	}
	return t.howMany(t.filtered(held, func(message *value) term {
		return t.And(t.Eq(message.fields[senderItem].word, from), t.Eq(message.fields[receiverItem].word, to))
	}))
}

// full says that a channel has no room for a message.
func (t *translator) full(channel *ir.Channel, message *value) term {
	if channel.Capacity == nil {
		return t.False
	}
	return t.atMost(t.constant(channel.Capacity), t.load(channel, message.fields[senderItem].word, message.fields[receiverItem].word))
}

// withinCapacities says that no channel holds more than it can.
func (t *translator) withinCapacities() term {
	all := t.True
	for _, channel := range t.spec.Channels {
		if channel.Capacity != nil {
			link := t.Vars(t.Node, t.Node)
			all = t.And(all, t.Forall(link, t.atMost(t.load(channel, link[0], link[1]), t.constant(channel.Capacity))))
		}
	}
	return all
}

// post puts a message in transit where the statement at hand is reached.
func (t *translator) post(kind *ir.Message, message *value) {
	isSet := t.order(kind) == ir.Set
	bag := t.bag(t.state, kind)
	enters := t.reached()
	if isSet {
		enters = t.And(enters, t.Not(t.some(bag, func(held *value) term { return t.alike(kind, held, message) })))
	}
	full := t.full(kind.Channel, message)
	if kind.Channel.Lossy {
		enters = t.And(enters, t.Not(full))
	} else {
		t.refuseIf(t.And(enters, full))
	}
	t.state.bags[kind] = append(slices.Clip(bag), t.single(enters, message))
}

func (t *translator) refuseIf(condition term) {
	t.refused = t.Or(t.refused, condition)
	t.refusedFirst = t.Or(t.refusedFirst, t.And(condition, t.Not(t.faults)))
}

// discard removes the pointless messages from the state at hand.
func (t *translator) discard() {
	self := t.self
	for _, kind := range t.spec.Messages {
		if !slices.ContainsFunc(t.spec.Discards, func(line *ir.Discard) bool { return line.Message == kind }) {
			continue
		}
		var kept []member
		t.each(nil, t.bag(t.state, kind), func(m member) {
			m.Guard = t.And(m.Guard, t.Not(t.pointless(kind, m.element)))
			kept = append(kept, m)
		})
		t.state.bags[kind] = kept
	}
	t.self = self
}

// nothingToDiscard says what is true of every state that a step has left.
func (t *translator) nothingToDiscard() term {
	self := t.self
	all := t.True
	for _, line := range t.spec.Discards {
		all = t.And(all, t.every(t.bag(t.state, line.Message), func(message *value) (kept term) {
			faults := t.faultsOf(func() { kept = t.Not(t.pointless(line.Message, message)) })
			return t.And(t.Not(faults), kept)
		}))
	}
	t.self = self
	return all
}

// pointless says that the receiver of a message discards it.
func (t *translator) pointless(kind *ir.Message, message *value) term {
	t.self = message.fields[receiverItem].word
	pointless := t.False
	for _, line := range t.spec.Discards {
		if line.Message != kind {
			continue
		}
		t.bindMessage(line.Params, line.Sender, message)
		applies := t.And(t.Not(t.state.down(t.self)), t.plays(t.self, line.Role))
		t.under(applies, func() { pointless = t.Or(pointless, t.And(applies, t.cond(line.When))) })
	}
	return pointless
}
