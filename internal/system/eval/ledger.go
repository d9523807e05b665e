package eval

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// ledger carries results over from one state of an execution to the next. A step of a large system changes little, so
// of a condition on each node only a few instances need to be evaluated again.
//
// It keeps track by topics, one for each node. A node's topic covers its variables, which variables of other nodes
// have it as their value, and the messages that have it as their sender, their receiver or a field. Every read of the
// state adds to Evaluator.topics, and every step makes stale the topics that it changes.
type ledger struct {
	stamp   uint64 // of the state that the entries are about
	entries []*ledgerEntry
}

const allTopics = ^uint64(0)

// ledgerEntry is what is known of one condition on a node.
type ledgerEntry struct {
	known, passing value.NodeSet
	sweeping       value.NodeSet // their results have depended on everything, so they are not kept
	topics         []uint64      // by node: those that its result depends on
	stale          uint64        // the topics that have changed since known was last brought up to date
}

// KeepResults makes what is compiled from now on reuse its results in the states that Advance leads to. The states
// must not be changed in place. It pays from about a dozen nodes on.
func (ev *Evaluator) KeepResults() { ev.ledger = &ledger{} }

// noteStep makes stale all that may differ between the current state and the next.
func (ev *Evaluator) noteStep() {
	changed := allTopics
	if ev.ledger.stamp == ev.stamp {
		changed = ev.changedTopics(&ev.frame, &ev.other)
	}
	ev.ledger.stamp = ev.other.stamp
	for _, entry := range ev.ledger.entries {
		entry.stale |= changed
		if changed == allTopics {
			entry.known = 0 // even a result that has no topic may depend on a global variable, or on root
		}
	}
}

func (ev *Evaluator) changedTopics(before, after *frame) (changed uint64) {
	if before.down != after.down || !value.EqualLists(before.globals, after.globals) {
		return allTopics
	}
	for node, vars := range before.nodes {
		if len(vars) == 0 || &vars[0] == &after.nodes[node][0] {
			continue
		}
		for i, old := range vars {
			if held := after.nodes[node][i]; old != held {
				changed |= 1<<node | topicOf(ev.VarTypes[i], old) | topicOf(ev.VarTypes[i], held)
			}
		}
	}
	return changed | ev.changedMessages(before.messages, after.messages)
}

// changedMessages pairs off identical messages of two lists, and returns the topics of the rest.
func (ev *Evaluator) changedMessages(old, held []value.Message) (changed uint64) {
	for len(old) > 0 || len(held) > 0 {
		switch {
		case len(old) > 0 && len(held) > 0 && old[0] == held[0]:
			old = old[1:]
			held = held[1:]
		case len(old) == 0 || len(held) > 1 && old[0] == held[1]:
			changed |= ev.topicsOf(held[0])
			held = held[1:]
		default:
			changed |= ev.topicsOf(old[0])
			old = old[1:]
		}
	}
	return changed
}

func (ev *Evaluator) topicsOf(message value.Message) (topics uint64) {
	for i, item := range value.Value(message).Items() {
		topics |= topicOf(ev.MessageTypes[message.Kind()].Fields[i], item)
	}
	return topics
}

// topicOf returns the topic of a value that is a node, and otherwise none.
func topicOf(t *value.Type, v value.Value) uint64 {
	if !isNodeWord(t.Static) || v.N < 0 {
		return 0
	}
	return 1 << v.N
}

func isNodeWord(t *ir.Type) bool {
	return t.Kind == ir.NodeType || t.Kind == ir.OptionalType && t.Elem.Kind == ir.NodeType
}

// keptSieve is sieve for the outermost use of a condition on a node, whose results a ledger may keep.
func (ev *Evaluator) keptSieve(e *ir.Expr, x *ir.Local) sieve {
	inner := ev.sieve(e, x)
	if ev.ledger == nil || !standsAlone(e, x) {
		return inner
	}
	entry := &ledgerEntry{topics: make([]uint64, ev.Size)}
	ev.ledger.entries = append(ev.ledger.entries, entry)
	return func(nodes uint64) uint64 {
		if ev.stamp != ev.ledger.stamp || ev.fault != nil {
			return inner(nodes)
		}
		entry.forgetStale()
		together := nodes & uint64(entry.sweeping)
		passingTogether := inner(together)
		for node := range (value.NodeSet(nodes&^together) &^ entry.known).All() {
			ev.topics = 0
			passing := inner(1 << node)
			if ev.fault != nil {
				break
			}
			entry.topics[node] = ev.topics
			entry.passing = entry.passing.Without(node) | value.NodeSet(passing)
			entry.known = entry.known.With(node)
			if ev.topics == allTopics {
				entry.sweeping = entry.sweeping.With(node)
			}
		}
		ev.topics = allTopics
		return uint64(entry.passing)&nodes&^together | passingTogether
	}
}

func (entry *ledgerEntry) forgetStale() {
	if entry.stale == 0 {
		return
	}
	var affected value.NodeSet
	for node, topics := range entry.topics {
		affected |= value.NodeSet(bit(topics&entry.stale != 0)) << (node & 63)
	}
	entry.known &^= affected
	entry.stale = 0
}

// standsAlone reports whether the value of an expression follows from one state and one local.
func standsAlone(e *ir.Expr, x *ir.Local) bool {
	alone := true
	bound := []*ir.Local{x}
	walker := ir.Walker{Visit: func(part *ir.Expr) {
		switch {
		case part.Op == ir.OpLocal:
			alone = alone && slices.Contains(bound, part.Local)
		case part.Op == ir.OpSelf || part.Op == ir.OpAfter:
			alone = false
		case part.Op == ir.OpCall:
			bound = append(bound, part.Def.Params...)
		case part.Local != nil:
			bound = append(bound, part.Local)
		}
	}}
	walker.Expr(e)
	return alone
}

// matchingLoop is loop for a body that is false, and cannot fault, unless some node is one of a message's items:
// "m.to == v and ...". It runs only over those messages, and so depends on that node's topic alone. It returns nil
// for any other body.
func (ev *Evaluator) matchingLoop(e *ir.Expr, body func()) func() {
	first := e.Args[1]
	for first.Op == ir.OpAnd {
		first = first.Args[0]
	}
	if e.Args[0].Op != ir.OpBag || first.Op != ir.OpEqual {
		return nil
	}
	field := unwidened(first.Args[0])
	other := unwidened(first.Args[1])
	if mentions(other, e.Local) {
		field, other = other, field
	}
	isItem := field.Op == ir.OpFrom || field.Op == ir.OpTo || field.Op == ir.OpField && !isGhostField(field)
	if !isItem || !isLocal(field.Args[0], e.Local) || other.Type.Kind != ir.NodeType || mentions(other, e.Local) {
		return nil
	}
	node := ev.place(other)
	if node == nil {
		return nil
	}
	s := ev.slot(e.Local)
	kind := int64(e.Args[0].Message.Index)
	item := ItemOf(field)
	return func() {
		if !ev.spend(len(ev.messages), &e.Span) {
			return
		}
		sought := *node
		ev.topics |= 1 << (sought & 63)
		for _, message := range ev.messages {
			if message.N == kind && value.Value(message).At(item).N == sought {
				s.value = value.Value(message)
				body()
			}
		}
	}
}
