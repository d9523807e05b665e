package ir

// Order says which of a channel's messages can be received.
type Order uint8

// The orders.
const (
	Unordered Order = iota // any; messages form a multiset
	Fifo                   // the head of the queue of each ordered pair of nodes
	Set                    // any, and it stays in transit for ever
)

var orderWords = [...]string{Unordered: "unordered", Fifo: "fifo", Set: "set"}

// String gives the word that declares the order.
func (o Order) String() string { return orderWords[o] }

// ParseOrder is the inverse of String.
func ParseOrder(word string) (Order, bool) {
	for order, known := range orderWords {
		if word == known {
			return Order(order), true
		}
	}
	return Unordered, false
}

// NetworkName is the name of the channel that carries each kind of message that no other channel names.
const NetworkName = "network"

// Channel carries some kinds of message, apart from the rest. A Set has none of the options.
type Channel struct {
	Name        string
	Span        Span // its File is nil for a network that is not declared
	Index       int
	Order       Order // an instance may override that of the network
	Lossy       bool
	Duplicating bool
	Capacity    *Expr // a constant expression for each ordered pair of nodes, or nil for no limit
}

// HasOptions reports whether the channel is lossy, duplicating or bounded.
func (c *Channel) HasOptions() bool { return c.Lossy || c.Duplicating || c.Capacity != nil }

// Blocks reports whether a step that sends to the channel when it is full is disabled.
func (c *Channel) Blocks() bool { return c.Capacity != nil && !c.Lossy }

// Discard removes each message of a kind for which When is true at its receiver. When may read what a receive's may.
type Discard struct {
	Span    Span
	Role    *Role // only its nodes discard; nil for all
	Message *Message
	Params  []*Local // none, or one for each field
	Sender  *Local   // or nil
	When    *Expr
}

// Crashes lets nodes crash.
type Crashes struct {
	Span  Span
	Count *Expr // a constant expression: how many crashes an execution may have
	Among *Expr // a constant set of nodes, or nil for all
}
