package symbolic

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Shape describes a set of well-typed states. Each is also one that the environment allows: no more nodes are down than
// may crash, no link is over its capacity, a set holds no message twice, and nothing in transit would be discarded.
type Shape struct {
	MaxMessages int    // in transit on the channels that are Capped
	Undefinable Ghosts // the ghosts that may be undefined, beside those that the state does not hold

	// If Next is set, the first packet is a message of that kind for the node To, and can be delivered next.
	Next *ir.Message
	To   int
}

// The most packets for which a channel is written out in full.
const (
	maxSetMessages = 2048
	maxLinkPlaces  = 128
)

// Capped reports whether a shape covers only so many messages of a kind. Otherwise it has a packet for all that the
// kind's channel can ever hold, which is finite for a set and for a channel with a capacity.
func Capped(m *machine.Machine, kind *ir.Message) bool {
	channel := m.ChannelOfKind(kind)
	if channel.IsSet() {
		return value.CountTuples(realItemTypes(m, kind), maxSetMessages) > maxSetMessages
	}
	return channel.Capacity > maxLinkPlaces/(m.Size*m.Size)
}

// realItemTypes lists the types of a message's sender, its receiver, and its fields that are no ghosts.
func realItemTypes(m *machine.Machine, kind *ir.Message) []*value.Type {
	all := m.MessageTypes[kind.Index].Fields
	types := slices.Clone(all[:value.MessageHeader])
	for i, field := range kind.Fields {
		if !field.Ghost {
			types = append(types, all[value.MessageHeader+i])
		}
	}
	return types
}

// AnyState returns a state that the inputs can make any of a shape, where valid is true. Of the many lists of packets
// that stand for one network, valid admits few.
func (en *Encoder) AnyState(shape Shape) (s *State, valid sat.Lit) {
	m := en.machine
	s = en.newState(func(node int, v *ir.Var) *Term {
		held := m.Ghosts.HoldsVar(v) && m.Plays(node, v.Role)
		term, _ := en.anyPiece(m.TypeOf(v), held, shape.Undefinable[v])
		return term
	})
	room := shape.MaxMessages
	valid = sat.True
	if shape.Next != nil {
		next := en.anyPacket(shape.Next, en.anyNode(), number(shape.To), shape.Undefinable)
		s.Packets = []Packet{next}
		if Capped(m, shape.Next) {
			room--
		}
		valid = en.And(next.Present, sat.Const(room >= 0))
	}
	valid = en.addCapped(s, room, shape.Undefinable, valid)
	valid = en.And(valid, en.addSets(s, shape.Undefinable))
	en.addBounded(s, shape.Undefinable)
	valid = en.And(valid, en.withinCapacities(s))
	valid = en.And(valid, en.addCrashes(s))
	return s, en.And(valid, en.nothingToDiscard(s))
}

func (en *Encoder) anyNode() *Term { return en.free(en.machine.Type(&ir.Type{Kind: ir.NodeType})) }

func (en *Encoder) kindsWhere(test func(*ir.Message) bool) []*ir.Message {
	return slices.DeleteFunc(slices.Clone(en.machine.Spec.Messages), func(kind *ir.Message) bool { return !test(kind) })
}

// addCapped adds so many places for a message of any capped kind between any two nodes. It returns valid, narrowed to
// the states in which they are sorted by sender and receiver, which keeps each queue's order.
func (en *Encoder) addCapped(s *State, room int, undefinable Ghosts, valid sat.Lit) sat.Lit {
	kinds := en.kindsWhere(func(kind *ir.Message) bool { return Capped(en.machine, kind) })
	if len(kinds) == 0 && len(en.machine.Spec.Messages) > 0 {
		return valid
	}
	used := sat.True
	lastFrom, lastTo := number(0), number(0)
	for range room {
		used = en.And(used, en.Input())
		from, to := en.anyNode(), en.anyNode()
		en.addPlace(s, kinds, used, from, to, undefinable)
		misplaced := en.Or(en.less(from, lastFrom), en.And(en.equal(from, lastFrom), en.less(to, lastTo)))
		valid = en.And(valid, en.And(used, misplaced).Not())
		lastFrom, lastTo = from, to
	}
	return valid
}

// addPlace adds a packet of each kind, of which one is present if the place is used.
func (en *Encoder) addPlace(s *State, kinds []*ir.Message, used sat.Lit, from, to *Term, undefinable Ghosts) {
	for i, ofKind := range en.pickOneOf(len(kinds)) {
		p := en.anyPacket(kinds[i], from, to, undefinable)
		p.Present = en.And(p.Present, used, ofKind)
		s.Packets = append(s.Packets, p)
	}
}

// addBounded adds every place on every link of the channels that have a small capacity.
func (en *Encoder) addBounded(s *State, undefinable Ghosts) {
	m := en.machine
	for _, channel := range m.Channels {
		kinds := en.kindsWhere(func(kind *ir.Message) bool {
			return m.ChannelOfKind(kind) == channel && channel.Bounded() && !Capped(m, kind)
		})
		if len(kinds) == 0 {
			continue
		}
		for link := range m.Size * m.Size {
			used := sat.True
			for range channel.Capacity {
				used = en.And(used, en.Input())
				en.addPlace(s, kinds, used, number(link/m.Size), number(link%m.Size), undefinable)
			}
		}
	}
}

// addSets adds every message that the sets can hold, and returns when no set holds one twice.
func (en *Encoder) addSets(s *State, undefinable Ghosts) (distinct sat.Lit) {
	m := en.machine
	open := s.Packets // those whose content is left open, and so may be equal to any other
	for _, kind := range en.kindsWhere(func(kind *ir.Message) bool { return m.ChannelOfKind(kind).IsSet() && !Capped(m, kind) }) {
		for items := range value.Tuples(realItemTypes(m, kind)) {
			s.Packets = append(s.Packets, en.listedPacket(kind, items, undefinable))
		}
	}
	distinct = sat.True
	for i, p := range open {
		if m.ChannelOfKind(p.Kind).IsSet() {
			distinct = en.And(distinct, en.And(p.Present, en.holdsAlike(s.Packets[i+1:], p)).Not())
		}
	}
	return distinct
}

// listedPacket returns a packet that may be present, with those real items and any ghosts.
func (en *Encoder) listedPacket(kind *ir.Message, realItems []value.Value, undefinable Ghosts) Packet {
	items := []*Term{number(realItems[0].N), number(realItems[1].N)}
	realItems = realItems[value.MessageHeader:]
	present := en.Input()
	for i, field := range kind.Fields {
		t := en.machine.Type(field.Type)
		if !field.Ghost {
			items = append(items, en.constant(realItems[0], t))
			realItems = realItems[1:]
			continue
		}
		item, possible := en.anyPiece(t, en.machine.Ghosts.HoldsField(kind, i), undefinable[field])
		items = append(items, item)
		present = en.And(present, sat.Const(possible))
	}
	return Packet{kind, present, tuple(items)}
}

// addCrashes lets each node that may crash be down, and returns when no more are than the budget allows.
func (en *Encoder) addCrashes(s *State) (withinBudget sat.Lit) {
	budget := en.machine.Budget(machine.Crash)
	if budget == 0 {
		return sat.True
	}
	runner := en.machine.NewRunner()
	for node := range s.Down {
		if runner.MayCrash(node) {
			s.Down[node] = en.Input()
		}
	}
	return en.fewerThan(s.Down, budget+1)
}

// anyPiece returns any value that a variable or a field can have, and whether there is one.
func (en *Encoder) anyPiece(t *value.Type, held, undefinable bool) (*Term, bool) {
	if !held || undefinable && !inhabited(t) {
		return en.constant(value.Undefined, t), true
	}
	term := en.free(t)
	if undefinable {
		term = term.withFlags(term.none, en.Input())
	}
	return term, inhabited(t)
}

// anyPacket returns a packet that is present unless its kind has no values.
func (en *Encoder) anyPacket(kind *ir.Message, from, to *Term, undefinable Ghosts) Packet {
	items := []*Term{from, to}
	possible := true
	for i, field := range kind.Fields {
		en.at = field.Span
		item, inhabited := en.anyPiece(en.machine.Type(field.Type), en.machine.Ghosts.HoldsField(kind, i), undefinable[field])
		items = append(items, item)
		possible = possible && inhabited
	}
	return Packet{kind, sat.Const(possible), tuple(items)}
}
