package reference

import (
	"cmp"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// state is never changed once it is built. A variable that a node does not have is undefined there.
type state struct {
	vars    []value // for each node, the list of its variables
	globals value   // a list
	transit []value // in the order that arranged gives
	down    value   // a set of nodes
	spent   mishaps
}

func (s *state) key() string {
	spent := list(integer(s.spent.losses), integer(s.spent.duplicates), integer(s.spent.crashes))
	return list(list(s.vars...), s.globals, list(s.transit...), s.down, spent).key()
}

func (s *state) isDown(v int) bool { return s.down.has(node(v)) }

// get reads a global variable, or one of the node v.
func (s *state) get(v int, variable *ir.Var) value {
	if variable.Global {
		return s.globals.items[variable.Index]
	}
	return s.vars[v].items[variable.Index]
}

// withVar returns the state with another value for what get reads.
func (s *state) withVar(v int, variable *ir.Var, content value) *state {
	changed := *s
	if variable.Global {
		changed.globals = s.globals.with(variable.Index, content)
		return &changed
	}
	changed.vars = slices.Clone(s.vars)
	changed.vars[v] = s.vars[v].with(variable.Index, content)
	return &changed
}

func (s *state) withTransit(messages []value) *state {
	changed := *s
	changed.transit = messages
	return &changed
}

func (s *state) withDown(nodes value) *state {
	changed := *s
	changed.down = nodes
	return &changed
}

func (in *instance) channel(m value) *ir.Channel { return in.spec.Messages[m.n].Channel }
func (in *instance) order(m value) ir.Order      { return in.orders[in.channel(m).Index] }

// compareLinks orders messages by their link: a channel, a sender and a receiver.
func (in *instance) compareLinks(a, b value) int {
	return cmp.Or(cmp.Compare(in.channel(a).Index, in.channel(b).Index), cmp.Compare(a.from(), b.from()), cmp.Compare(a.to(), b.to()))
}

// arranged gives equal networks one form: link after link, each sorted unless it is a queue.
func (in *instance) arranged(messages []value) []value {
	messages = slices.Clone(messages)
	slices.SortStableFunc(messages, func(a, b value) int {
		byLink := in.compareLinks(a, b)
		if byLink != 0 || in.order(a) == ir.Fifo {
			return byLink
		}
		return compare(a, b)
	})
	return messages
}

// deliverable lists the positions of the distinct messages that can arrive next.
func (in *instance) deliverable(s *state) []int {
	var positions []int
	for i, m := range s.transit {
		firstOfLink := i == 0 || in.compareLinks(s.transit[i-1], m) != 0
		if firstOfLink || in.order(m) != ir.Fifo && !equal(s.transit[i-1], m) {
			positions = append(positions, i)
		}
	}
	return positions
}

// hasRoom reports whether the link of m can take one more message.
func (in *instance) hasRoom(s *state, m value) bool {
	capacity := in.channel(m).Capacity
	if capacity == nil {
		return true
	}
	onLink := filtered(s.transit, func(other value) bool { return in.compareLinks(m, other) == 0 })
	return int64(len(onLink)) < in.constant(capacity)
}

// isRepeat reports whether m is bound for a set that has it already, ghosts aside.
func (in *instance) isRepeat(s *state, m value) bool {
	return in.order(m) == ir.Set && slices.ContainsFunc(s.transit, func(other value) bool {
		return other.n == m.n && equal(in.plainMessage(other), in.plainMessage(m))
	})
}

// swept removes the messages that their receivers discard. It faults if any condition does.
func (in *instance) swept(s *state) *state {
	if len(in.spec.Discards) == 0 {
		return s
	}
	return s.withTransit(filtered(s.transit, func(m value) bool {
		stays := true
		for _, discard := range in.spec.Discards {
			applies := discard.Message.Index == int(m.n) && in.plays(m.to(), discard.Role) && !s.isDown(m.to())
			if applies && in.at(s).receiving(m, discard.Params, discard.Sender).test(discard.When) {
				stays = false
			}
		}
		return stays
	}))
}

// receiving is the scope at the receiver of m, with names for its fields and its sender.
func (s scope) receiving(m value, fields []*ir.Local, sender *ir.Local) scope {
	s.self = m.to()
	return s.bindAll(fields, m.fields()).bind(sender, node(m.from()))
}
