package symbolic

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// FewerMessages returns when a state has fewer than n messages in transit.
func (en *Encoder) FewerMessages(s *State, n int) sat.Lit {
	return en.fewerThan(presenceOf(s.Packets), n)
}

// WithinCap returns when a state has at most so many messages of the kinds that are Capped.
func (en *Encoder) WithinCap(s *State, most int) sat.Lit {
	capped := slices.DeleteFunc(slices.Clone(s.Packets), func(p Packet) bool { return !Capped(en.machine, p.Kind) })
	return en.fewerThan(presenceOf(capped), most+1)
}

func presenceOf(packets []Packet) []sat.Lit {
	return mapped(packets, func(p Packet) sat.Lit { return p.Present })
}

// onLink returns, for each packet of a channel, when it is in transit from one node to another.
func (en *Encoder) onLink(packets []Packet, channel *machine.Channel, from, to *Term) []sat.Lit {
	var there []sat.Lit
	for _, p := range packets {
		if en.machine.ChannelOfKind(p.Kind) == channel {
			there = append(there, en.And(p.Present, en.equal(from, p.from()), en.equal(to, p.to())))
		}
	}
	return slices.DeleteFunc(there, func(l sat.Lit) bool { return l == sat.False })
}

// full returns when the link of a packet has no room among the packets.
func (en *Encoder) full(packets []Packet, p Packet) sat.Lit {
	channel := en.machine.ChannelOfKind(p.Kind)
	if !channel.Bounded() {
		return sat.False
	}
	load := en.onLink(packets, channel, p.from(), p.to())
	return en.fewerThan(load, min(channel.Capacity, len(load)+1)).Not()
}

func (en *Encoder) withinCapacities(s *State) sat.Lit {
	within := sat.True
	size := en.machine.Size
	for _, channel := range en.machine.Channels {
		for link := 0; channel.Bounded() && link < size*size; link++ {
			load := en.onLink(s.Packets, channel, number(link/size), number(link%size))
			within = en.And(within, en.fewerThan(load, min(channel.Capacity, len(load))+1))
		}
	}
	return within
}

// holdsAlike returns when one of the packets is present and differs from this one at most in its ghosts.
func (en *Encoder) holdsAlike(packets []Packet, sought Packet) (held sat.Lit) {
	for _, p := range packets {
		if p.Kind != sought.Kind {
			continue
		}
		alike := en.And(p.Present, en.equal(p.from(), sought.from()), en.equal(p.to(), sought.to()))
		for i, field := range p.Kind.Fields {
			if !field.Ghost && alike != sat.False {
				alike = en.And(alike, en.equal(p.Field(i), sought.Field(i)))
			}
		}
		held = en.Or(held, alike)
	}
	return held
}

// post adds a packet that is sent where it is Present. It returns when a full channel refuses it.
func (en *Encoder) post(s *State, p Packet) (refused sat.Lit) {
	channel := en.machine.ChannelOfKind(p.Kind)
	noRoom := en.full(s.Packets, p)
	if channel.IsSet() {
		noRoom = en.holdsAlike(s.Packets, p)
	}
	if channel.Blocks() {
		refused = en.And(p.Present, noRoom)
	}
	p.Present = en.And(p.Present, noRoom.Not())
	s.Packets = append(s.Packets, p)
	if len(s.Packets) > machine.MaxInTransit {
		en.giveUp("this can send more than %d messages, which is the limit", machine.MaxInTransit)
	}
	return refused
}

// deliverable returns when the packet at a place can be received next by a node.
func (en *Encoder) deliverable(s *State, place, node int) sat.Lit {
	p := s.Packets[place]
	next := en.And(p.Present, p.to().is(int64(node)))
	channel := en.machine.ChannelOfKind(p.Kind)
	if !channel.IsFifo() {
		return next
	}
	for _, ahead := range s.Packets[:place] {
		if en.machine.ChannelOfKind(ahead.Kind) == channel {
			next = en.And(next, en.And(ahead.Present, ahead.to().is(int64(node)), en.equal(ahead.from(), p.from())).Not())
		}
	}
	return next
}

// discard removes the pointless messages from a state that is still being built, and returns when that faults.
func (en *Encoder) discard(s *State) (faults sat.Lit) {
	for i, p := range s.Packets {
		pointless, fault := en.pointless(s, p)
		s.Packets[i].Present = en.And(p.Present, pointless.Not())
		faults = en.Or(faults, fault)
	}
	s.forget()
	return faults
}

func (en *Encoder) nothingToDiscard(s *State) sat.Lit {
	settled := sat.True
	for _, p := range s.Packets {
		pointless, faults := en.pointless(s, p)
		settled = en.And(settled, pointless.Not(), faults.Not())
	}
	return settled
}

// pointless returns when a packet is present and its receiver discards it, and when finding that out faults.
func (en *Encoder) pointless(s *State, p Packet) (pointless, faults sat.Lit) {
	outer := en.self
	for _, line := range en.machine.Spec.Discards {
		if line.Message != p.Kind {
			continue
		}
		for _, receiver := range p.to().words {
			en.self = int(receiver.n)
			if !en.machine.Plays(en.self, line.Role) {
				continue
			}
			applies := en.And(p.Present, receiver.when, s.Down[en.self].Not())
			en.bindMessage(line.Params, line.Sender, p)
			holds, fault := en.Test(line.When, s)
			pointless = en.Or(pointless, en.And(applies, holds))
			faults = en.Or(faults, en.And(applies, fault))
		}
	}
	en.self = outer
	return pointless, faults
}

// bindMessage gives a packet's fields and sender the names that a receive or a discard has for them.
func (en *Encoder) bindMessage(fields []*ir.Local, sender *ir.Local, p Packet) {
	for i, field := range fields {
		en.locals[field] = p.Field(i)
	}
	if sender != nil {
		en.locals[sender] = p.from()
	}
}
