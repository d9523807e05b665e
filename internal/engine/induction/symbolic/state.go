package symbolic

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// State is a state that depends on the circuit's inputs. It does not count the environment's faults so far.
type State struct {
	Nodes   [][]*Term // a variable of another role is undefined
	Globals []*Term
	Down    []sat.Lit // by node

	// Packets are the messages that may be in transit. Under fifo, the earlier of two in one queue is ahead.
	Packets []Packet

	// What has been worked out about the state. Whoever changes it calls forget.
	calls map[application]result
	quiet *sat.Lit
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

// copyFor returns a copy that a step of one node may change.
func (s *State) copyFor(node int) *State {
	next := &State{
		Nodes: slices.Clone(s.Nodes), Globals: slices.Clone(s.Globals),
		Down: slices.Clone(s.Down), Packets: slices.Clone(s.Packets),
	}
	next.Nodes[node] = slices.Clone(s.Nodes[node])
	return next
}

func (s *State) forget() {
	s.calls = nil
	s.quiet = nil
}

// Variable returns a node's variable, or a global one.
func (s *State) Variable(node int, v *ir.Var) *Term { return *s.place(node, v) }

func (s *State) place(node int, v *ir.Var) **Term {
	if v.Global {
		return &s.Globals[v.Index]
	}
	return &s.Nodes[node][v.Index]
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

// newState returns a state with every node up and nothing in transit. A global variable is asked for at node 0.
func (en *Encoder) newState(variable func(node int, v *ir.Var) *Term) *State {
	m := en.machine
	s := &State{Nodes: make([][]*Term, m.Size), Down: slices.Repeat([]sat.Lit{sat.False}, m.Size)}
	for node := range s.Nodes {
		for _, v := range m.Spec.Vars {
			en.at = v.Span
			s.Nodes[node] = append(s.Nodes[node], variable(node, v))
		}
	}
	for _, v := range m.Spec.Globals {
		en.at = v.Span
		s.Globals = append(s.Globals, variable(0, v))
	}
	return s
}

// Decode returns the state in the example that was last found. It has used as little of each budget as it can have.
func (en *Encoder) Decode(s *State) *value.State {
	state := &value.State{}
	for node, row := range s.Nodes {
		state.Nodes = append(state.Nodes, en.decodeAll(row, en.machine.VarTypes))
		if en.Value(s.Down[node]) {
			state.Down = state.Down.With(node)
			state.Crashed++
		}
	}
	if len(s.Globals) > 0 {
		state.Globals = en.decodeAll(s.Globals, en.machine.GlobalTypes)
	}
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
