package machine

import (
	"iter"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// order is the order of a state's messages. Under fifo the messages of one queue are equal in it.
func (m *Machine) order(a, b value.Message) int {
	if m.Config.Fifo {
		return value.CompareChannels(a, b)
	}
	return value.CompareMessages(a, b)
}

// SortMessages puts messages in the order of a state's. Under fifo each queue keeps its order.
func (m *Machine) SortMessages(messages []value.Message) { slices.SortStableFunc(messages, m.order) }

// Deliverable yields each distinct message that can be received next.
func (m *Machine) Deliverable(s *value.State) iter.Seq[value.Message] {
	return func(yield func(value.Message) bool) {
		for i, message := range s.Messages {
			if (i == 0 || m.order(s.Messages[i-1], message) != 0) && !yield(message) {
				return
			}
		}
	}
}

// find returns where a deliverable message is, or -1.
func (m *Machine) find(s *value.State, message value.Message) int {
	at, found := slices.BinarySearchFunc(s.Messages, message, m.order)
	if !found || !s.Messages[at].Equal(message) {
		return -1
	}
	return at
}

// exchange returns the network without the message at one place (-1 for none) and with those that were sent.
func (m *Machine) exchange(s *value.State, taken int, sent []value.Message) []value.Message {
	if taken < 0 && len(sent) == 0 {
		return s.Messages
	}
	messages := append(make([]value.Message, 0, len(s.Messages)+len(sent)), s.Messages...)
	if taken >= 0 {
		messages = slices.Delete(messages, taken, taken+1)
	}
	for _, message := range sent {
		behind, _ := slices.BinarySearchFunc(messages, message, func(a, b value.Message) int { return m.order(a, b)*2 - 1 })
		messages = slices.Insert(messages, behind, message)
	}
	return messages
}
