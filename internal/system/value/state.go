package value

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// Message is a message in transit.
type Message Value

// MessageHeader is the number of a message's items that come before its fields.
const MessageHeader = 2

// NewMessage builds a message of the kind with that index.
func NewMessage(kind, from, to int, fields ...Value) Message {
	return Message(Compound(int64(kind), append([]Value{Word(from), Word(to)}, fields...)))
}

// Kind returns the index of the message's kind.
func (m Message) Kind() int { return int(m.N) }

// From returns the sender.
func (m Message) From() int { return int((*m.items)[0].N) }

// To returns the receiver.
func (m Message) To() int { return int((*m.items)[1].N) }

// Fields returns the declared fields, which the caller must not change.
func (m Message) Fields() []Value { return (*m.items)[MessageHeader:] }

// Equal reports whether two messages are equal, ghosts included.
func (m Message) Equal(other Message) bool { return Equal(Value(m), Value(other)) }

// CompareMessages orders messages by kind, sender, receiver and fields.
func CompareMessages(a, b Message) int { return Compare(Value(a), Value(b)) }

// CompareChannels orders messages by sender and receiver alone.
func CompareChannels(a, b Message) int {
	return cmp.Or(cmp.Compare(a.From(), b.From()), cmp.Compare(a.To(), b.To()))
}

// Event is something that a node shows to the outside.
type Event struct {
	Kind   int // the index of its declaration
	Node   int
	Fields []Value // a field that depends on a ghost may be Undefined
}

// Equal reports whether two events are equal.
func (e Event) Equal(other Event) bool {
	return e.Kind == other.Kind && e.Node == other.Node && EqualLists(e.Fields, other.Fields)
}

// State is the state of a whole system. States share their slices, so none may change once it is built.
type State struct {
	// Nodes holds each node's variables, in the order of the spec's. Those of another role are Undefined.
	Nodes [][]Value

	// Globals holds the global variables, in the order of the spec's.
	Globals []Value

	// Messages are sorted by channel. Within one they are in the order of CompareMessages or, under fifo, of
	// CompareChannels with each queue's head first.
	Messages []Message

	Down NodeSet

	// The environment's faults so far. Reach them through the table machine.Faults.
	Lost, Duplicated, Crashed int
}

// AppendKey appends bytes that are equal just when the states are.
func (s *State) AppendKey(key []byte) []byte {
	for _, row := range s.Nodes {
		key = AppendKey(key, row...)
	}
	key = AppendKey(key, s.Globals...)
	key = binary.AppendUvarint(key, uint64(s.Down))
	for _, count := range s.faultCounts() {
		key = binary.AppendUvarint(key, uint64(count))
	}
	for _, message := range s.Messages {
		key = AppendKey(key, Value(message))
	}
	return key
}

// Equal reports whether two states are equal, ghosts included.
func (s *State) Equal(other *State) bool {
	return s.Down == other.Down && s.faultCounts() == other.faultCounts() &&
		slices.EqualFunc(s.Messages, other.Messages, Message.Equal) &&
		slices.EqualFunc(s.Nodes, other.Nodes, EqualLists) &&
		EqualLists(s.Globals, other.Globals)
}

func (s *State) faultCounts() [3]int { return [...]int{s.Lost, s.Duplicated, s.Crashed} }
