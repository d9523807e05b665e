package machine

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// NoCapacity is the Capacity of a channel that is never full.
const NoCapacity = math.MaxInt

// Channel is a channel of one instance. Its Order and Capacity hide those of the declaration.
type Channel struct {
	*ir.Channel
	Order    ir.Order
	Capacity int // for each ordered pair of nodes
}

// IsSet reports whether messages stay in the channel when they are received.
func (c *Channel) IsSet() bool { return c.Order == ir.Set }

// IsFifo reports whether the channel has a queue for each ordered pair of nodes.
func (c *Channel) IsFifo() bool { return c.Order == ir.Fifo }

// Bounded reports whether the channel has a capacity.
func (c *Channel) Bounded() bool { return c.Capacity != NoCapacity }

func (m *Machine) openChannels() (err error) {
	for _, declared := range m.Spec.Channels {
		channel := &Channel{Channel: declared, Order: declared.Order, Capacity: NoCapacity}
		if declared.Index == 0 {
			channel.Order = m.Config.Order()
		}
		if channel.IsSet() && declared.HasOptions() {
			return &eval.Fault{Span: declared.Span, Reason: "a set takes no options, so this network cannot be made one"}
		}
		if declared.Capacity != nil {
			if channel.Capacity, err = m.count(declared.Capacity, "a capacity"); err != nil {
				return err
			}
		}
		m.Channels = append(m.Channels, channel)
	}
	return nil
}

// ChannelOf returns the channel that carries a message.
func (m *Machine) ChannelOf(message value.Message) *Channel {
	return m.ChannelOfKind(m.Spec.Messages[message.Kind()])
}

// ChannelOfKind returns the channel that carries a kind of message.
func (m *Machine) ChannelOfKind(kind *ir.Message) *Channel { return m.Channels[kind.Channel.Index] }

// SameLink reports whether two messages travel on one channel from one node to one node. Such messages share a
// capacity and, under fifo, a queue.
func (m *Machine) SameLink(a, b value.Message) bool {
	return value.CompareChannels(a, b) == 0 && m.ChannelOf(a) == m.ChannelOf(b)
}

// Full reports whether a message's link has no room among the messages.
func (m *Machine) Full(messages []value.Message, message value.Message) bool {
	channel := m.ChannelOf(message)
	if !channel.Bounded() {
		return false
	}
	load := 0
	for _, other := range messages {
		if m.SameLink(other, message) {
			load++
		}
	}
	return load >= channel.Capacity
}

// Consumes reports whether a move takes its message out of its channel.
func (m *Machine) Consumes(move Move) bool {
	if move.Kind != ByRule {
		return move.Kind.Env().Consumes
	}
	return move.HasMessage() && !m.ChannelOf(move.Message).IsSet()
}

// order is the order of a state's messages. Under fifo the messages of one queue are equal in it.
func (m *Machine) order(a, b value.Message) int {
	channel := m.Channels[0]
	if len(m.Channels) > 1 {
		channel = m.ChannelOf(a)
		if other := m.ChannelOf(b); other != channel {
			return cmp.Compare(channel.Index, other.Index)
		}
	}
	if channel.IsFifo() {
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

// post adds what was sent to a list of messages that the caller owns. It stops at the first send that is refused,
// because its channel is full and not lossy, and returns that message too.
func (m *Machine) post(messages, sent []value.Message) (after, turnedAway []value.Message, refused *value.Message) {
	for i, message := range sent {
		channel := m.ChannelOf(message)
		switch {
		case channel.IsSet() && m.holdsAlike(messages, message):
		case !m.Full(messages, message):
			behind, _ := slices.BinarySearchFunc(messages, message, m.orderTiesFirst)
			messages = slices.Insert(messages, behind, message)
		case channel.Lossy:
			turnedAway = append(turnedAway, message)
		default:
			return messages, turnedAway, &sent[i]
		}
	}
	return messages, turnedAway, nil
}

// orderTiesFirst makes a binary search end behind the messages that are equal in the order.
func (m *Machine) orderTiesFirst(held, sought value.Message) int {
	return cmp.Or(m.order(held, sought), -1)
}

// holdsAlike reports whether one of the messages differs from this one at most in its ghosts.
func (m *Machine) holdsAlike(messages []value.Message, message value.Message) bool {
	sought := m.RealMessage(message)
	return slices.ContainsFunc(messages, func(held value.Message) bool {
		return held.Kind() == message.Kind() && value.CompareChannels(held, message) == 0 && m.RealMessage(held).Equal(sought)
	})
}
