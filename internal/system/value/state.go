package value

import (
	"cmp"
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

// State is the state of a whole system. States share rows, so none may change once it is built.
type State struct {
	Nodes [][]Value // each node's variables, in the order of the spec's

	// Messages are in the order of CompareMessages or, under fifo, of CompareChannels with each queue's head first.
	Messages []Message

	Lost, Duplicated int // the network's faults so far
}

// AppendKey appends bytes that are equal just when the states are.
func (s *State) AppendKey(key []byte) []byte {
	for _, row := range s.Nodes {
		key = AppendKey(key, row...)
	}
	key = AppendKey(key, Word(s.Lost), Word(s.Duplicated))
	for _, message := range s.Messages {
		key = AppendKey(key, Value(message))
	}
	return key
}

// Equal reports whether two states are equal, ghosts included.
func (s *State) Equal(other *State) bool {
	return s.Lost == other.Lost && s.Duplicated == other.Duplicated &&
		slices.EqualFunc(s.Messages, other.Messages, Message.Equal) &&
		slices.EqualFunc(s.Nodes, other.Nodes, func(a, b []Value) bool { return slices.EqualFunc(a, b, Equal) })
}
