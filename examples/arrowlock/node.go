package main

import (
	"context"
	"log/slog"
	"sync"
)

// nobody stands where a variable holds no node.
const nobody = -1

// message is what nodes send to each other.
type message struct {
	Kind   string // "find" or "move"
	From   int
	Waiter int // of a find
}

// Node is one member of an Arrow lock. One goroutine at a time may call Lock, and then Unlock.
type Node struct {
	id      int
	send    func(to int, m message)
	log     *slog.Logger
	granted chan struct{}

	// mu makes each step atomic together with its line in the log.
	mu      sync.Mutex
	link    int // the neighbour toward the end of the queue, or the node itself
	queue   int // who is next
	owner   bool
	waiting bool
	locked  bool // the spec does not model this: to the spec, a node that keeps the lock is only slow to release it
}

// newNode returns a node whose link points to its parent. The root is its own parent, and starts as the owner.
func newNode(id, parent int, send func(int, message), log *slog.Logger) *Node {
	return &Node{
		id: id, send: send, log: log.With("node", id), granted: make(chan struct{}, 1),
		link: parent, queue: nobody, owner: parent == id,
	}
}

// Lock waits until the node has the lock. After an error the node is of no more use.
func (n *Node) Lock(ctx context.Context) error {
	n.mu.Lock()
	if n.owner {
		n.locked = true
		n.mu.Unlock()
		return nil
	}
	n.waiting = true
	n.step("request")
	n.send(n.id, message{Kind: "find", From: n.id, Waiter: n.id})
	n.mu.Unlock()

	select {
	case <-n.granted:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Unlock passes the lock on, now or as soon as another node asks for it.
func (n *Node) Unlock() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.locked = false
	n.releaseIfWanted()
}

func (n *Node) receive(m message) {
	n.mu.Lock()
	defer n.mu.Unlock()
	switch {
	case m.Kind == "move":
		n.owner = true
		n.waiting = false
		n.locked = true
		n.step("acquire", "from", m.From)
		n.granted <- struct{}{}
	case n.link == n.id:
		n.queue = m.Waiter
		n.link = m.From
		n.step("enqueue", "from", m.From, slog.Group("fields", "w", m.Waiter))
		n.releaseIfWanted()
	default:
		next := n.link
		n.link = m.From
		n.step("forward", "from", m.From, slog.Group("fields", "w", m.Waiter))
		n.send(next, message{Kind: "find", From: n.id, Waiter: m.Waiter})
	}
}

func (n *Node) releaseIfWanted() {
	if !n.owner || n.locked || n.queue == nobody {
		return
	}
	next := n.queue
	n.owner = false
	n.queue = nobody
	n.step("release")
	n.send(next, message{Kind: "move", From: n.id})
}

// step logs a step with the variables after it. It must come before the step's sends: in a log that all nodes share,
// the receiver's line could otherwise be the earlier one.
func (n *Node) step(rule string, details ...any) {
	var queue any // nil is written as null, which is the spec's none
	if n.queue != nobody {
		queue = n.queue
	}
	vars := slog.Group("vars", "link", n.link, "queue", queue, "owner", n.owner, "waiting", n.waiting)
	n.log.Info("step", append(append([]any{"rule", rule}, details...), vars)...)
}
