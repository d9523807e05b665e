package symbolic

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// State is a state that depends on the circuit's inputs.
type State struct {
	Nodes [][]*Term

	// Packets are the messages that may be in transit. Under fifo, the earlier of two in one queue is ahead.
	Packets []Packet

	calls map[application]result
}

// Packet is a message that is in transit where Present is true.
type Packet struct {
	Kind    *ir.Message
	Present sat.Lit
	message *Term
}

// Field returns one of the message's declared fields.
func (p Packet) Field(i int) *Term { return p.message.item(value.MessageHeader + i) }

func (p Packet) from() *Term { return p.message.item(0) }

func (p Packet) to() *Term { return p.message.item(1) }

// Ghosts is a set of ghosts, each an *ir.Var or an *ir.Field of a message.
type Ghosts map[any]bool

func newState(nodes [][]*Term, packets []Packet) *State {
	return &State{Nodes: nodes, Packets: packets, calls: map[application]result{}}
}

func (s *State) bag(kind *ir.Message) *Term {
	bag := &Term{}
	for i, p := range s.Packets {
		if p.Kind == kind {
			bag.parts = append(bag.parts, part{value.Word(i), p.Present, p.message})
		}
	}
	return bag
}

func (en *Encoder) rows(variable func(node int, v *ir.Var) *Term) [][]*Term {
	rows := make([][]*Term, en.machine.Size)
	for node := range rows {
		for _, v := range en.machine.Spec.Vars {
			en.at = v.Span
			rows[node] = append(rows[node], variable(node, v))
		}
	}
	return rows
}

// InitialState returns a state that the inputs can make any of the initial ones.
func (en *Encoder) InitialState(start *machine.Start) *State {
	return newState(en.rows(func(node int, v *ir.Var) *Term {
		return en.anyOf(start.Options(node, v.Index), en.machine.VarTypes[v.Index])
	}), nil)
}

// Shape describes a set of well-typed states.
type Shape struct {
	MaxMessages int
	Undefinable Ghosts // the ghosts that may be undefined, beside those that the state does not hold

	// If Next is set, the first packet is a message of that kind for the node To, and can be delivered next.
	Next *ir.Message
	To   int
}

// AnyState returns a state that the inputs can make any of a shape, where valid is true. Of the many lists of packets
// that stand for one network, valid admits few.
func (en *Encoder) AnyState(shape Shape) (s *State, valid sat.Lit) {
	m := en.machine
	s = newState(en.rows(func(_ int, v *ir.Var) *Term {
		term, _ := en.anyPiece(m.VarTypes[v.Index], m.Ghosts.HoldsVar(v), shape.Undefinable[v])
		return term
	}), nil)
	node, room, valid := m.Type(&ir.Type{Kind: ir.NodeType}), shape.MaxMessages, sat.True
	if shape.Next != nil {
		next := en.anyPacket(shape.Next, en.free(node), number(shape.To), shape.Undefinable)
		s.Packets, room, valid = []Packet{next}, room-1, en.And(next.Present, sat.Const(room > 0))
	}
	used, lastFrom, lastTo := sat.True, number(0), number(0)
	for range room {
		used = en.And(used, en.Input())
		from, to := en.free(node), en.free(node)
		for i, ofKind := range en.pick(slices.Repeat([]sat.Lit{sat.True}, len(m.Spec.Messages))) {
			p := en.anyPacket(m.Spec.Messages[i], from, to, shape.Undefinable)
			p.Present = en.And(p.Present, used, ofKind)
			s.Packets = append(s.Packets, p)
		}
		// Sorting by channel keeps each queue's order.
		misplaced := en.Or(en.less(from, lastFrom), en.And(en.equal(from, lastFrom), en.less(to, lastTo)))
		valid, lastFrom, lastTo = en.And(valid, en.And(used, misplaced).Not()), from, to
	}
	return s, valid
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
	items, possible := []*Term{from, to}, true
	for i, field := range kind.Fields {
		en.at = field.Span
		item, ok := en.anyPiece(en.machine.Type(field.Type), en.machine.Ghosts.HoldsField(kind, i), undefinable[field])
		items, possible = append(items, item), possible && ok
	}
	return Packet{kind, sat.Const(possible), tuple(items)}
}

// FewerMessages returns when a state has fewer than n messages in transit.
func (en *Encoder) FewerMessages(s *State, n int) sat.Lit {
	return en.Or(en.tally(mapped(s.Packets, func(p Packet) sat.Lit { return p.Present }), n)[:n]...)
}

// Decode returns the state in the example that was last found.
func (en *Encoder) Decode(s *State) *value.State {
	state := &value.State{Nodes: mapped(s.Nodes, func(row []*Term) []value.Value { return en.decodeAll(row, en.machine.VarTypes) })}
	for _, p := range s.Packets {
		if en.Value(p.Present) {
			state.Messages = append(state.Messages, en.decodeMessage(p))
		}
	}
	en.machine.SortMessages(state.Messages)
	return state
}

func (en *Encoder) decodeAll(terms []*Term, types []*value.Type) []value.Value {
	values := make([]value.Value, len(terms))
	for i, term := range terms {
		values[i] = en.decode(term, types[i])
	}
	return values
}

func (en *Encoder) decodeMessage(p Packet) value.Message {
	return value.Message(en.decode(p.message, en.machine.MessageTypes[p.Kind.Index]))
}
