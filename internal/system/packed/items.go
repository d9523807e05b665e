package packed

import (
	"encoding/binary"

	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Tag says what an item stands for.
type Tag uint8

// The tags. The first two are queues under fifo.
const (
	InTransit       Tag = iota // a message
	SerialInTransit            // a message that the serial execution has left in transit
	Surplus                    // a message that only the concurrent execution has sent
	Deficit                    // a message that only the serial execution has sent
	Requested                  // a node's request that is not yet granted
	Granted                    // a node's grant that was not requested
	Spent                      // one fault of the environment so far, of a kind that has a budget
	Noted                      // any value: see Tables.Note
	tagCount
)

func (tag Tag) hasMessage() bool { return tag <= Deficit }

// A vector's items are sorted by rank, which has the tag in its upper half. The messages of one queue have one rank,
// and so do those that a set does not tell apart. Only the first item of a rank can be received.
const (
	tagShift = 32
	noRank   = ^uint64(0)
)

type item struct {
	tag     Tag
	form    *value.Type
	content value.Value
	real    uint32           // the item without its ghosts
	tagged  [tagCount]uint32 // the same content under other tags, where known

	// Only a message has these.
	node    int // its receiver
	link    int // equal for the messages that share a capacity
	channel *machine.Channel
}

func (it *item) message() value.Message { return value.Message(it.content) }

// Tag returns an item's tag.
func (t *Tables) Tag(id uint32) Tag { return Tag(t.ranks[id] >> tagShift) }

// RealItem returns the item without its ghosts.
func (t *Tables) RealItem(id uint32) uint32 { return t.items[id].real }

// Token interns the item that stands for a node's request or grant. No worker may be running.
func (t *Tables) Token(tag Tag, node int) uint32 {
	return t.internItem(tag, nodeType, value.Word(node))
}

// Note interns a value as an item that is no part of the state, but that Canonical renames with it. Equal types must
// be one pointer. No worker may be running.
func (t *Tables) Note(form *value.Type, content value.Value) uint32 {
	if t.noteFamilies[form] == 0 {
		t.noteFamilies[form] = t.newFamily()
	}
	return t.internItem(Noted, form, content)
}

// NoteOf returns the value that Note was given.
func (t *Tables) NoteOf(id uint32) value.Value { return t.items[id].content }

// Retag returns the item that has a message's content under another tag.
func (w *Worker) Retag(id uint32, tag Tag) uint32 {
	if w.items[id].tagged[tag] == 0 && id != 0 && w.mayLearn() {
		tagged := w.internItem(tag, w.items[id].form, w.items[id].content)
		w.items[id].tagged[tag] = tagged
	}
	return w.items[id].tagged[tag]
}

func (t *Tables) spentItem(kind machine.MoveKind) uint32 {
	if t.spent[kind] == 0 {
		t.spent[kind] = t.internItem(Spent, numberType, value.Word(int(kind)))
	}
	return t.spent[kind]
}

func (t *Tables) timesSpent(v *Vector, kind machine.MoveKind) int {
	return occurrences(v.Items, t.spent[kind])
}

func occurrences(items []uint32, sought uint32) (count int) {
	for _, id := range items {
		count += int(flag(id == sought))
	}
	return count
}

func (t *Tables) internMessage(message value.Message) uint32 {
	return t.internItem(InTransit, t.MessageTypes[message.Kind()], value.Value(message))
}

func (t *Tables) familyOf(it *item) uint64 {
	if it.tag == Noted {
		return t.noteFamilies[it.form]
	}
	return uint64(it.tag)
}

func (t *Tables) internItem(tag Tag, form *value.Type, content value.Value) uint32 {
	it := item{tag: tag, form: form}
	t.key = value.AppendKey(binary.AppendUvarint(t.key[:0], t.familyOf(&it)), content)
	if id, known := t.itemIDs[string(t.key)]; known {
		return id
	}
	id := uint32(len(t.items))
	t.itemIDs[string(t.key)] = id
	t.chargeEntry()
	it.content = t.kept(content)
	it.real = id
	t.items = append(t.items, it)
	t.ranks = append(t.ranks, uint64(tag)<<tagShift|uint64(t.queues+int(id)))
	t.describeItem(&it)
	if tag.hasMessage() {
		t.route(id)
	}
	return id
}

// route fills in what only a message has.
func (t *Tables) route(id uint32) {
	message := t.items[id].message()
	realID := t.internItem(t.items[id].tag, t.items[id].form, value.Value(t.RealMessage(message)))
	it := &t.items[id]
	it.real = realID
	it.node = message.To()
	it.channel = t.ChannelOf(message)
	it.link = (it.channel.Index*t.nodes+message.From())*t.nodes + message.To()
	switch {
	case it.tag > SerialInTransit:
	case it.channel.IsFifo():
		t.ranks[id] = uint64(it.tag)<<tagShift | uint64(it.link)
	case it.channel.IsSet():
		t.ranks[id] = t.ranks[realID]
	}
}

// Insert adds an item behind those of its rank.
func (t *Tables) Insert(items []uint32, id uint32) []uint32 {
	items = append(items, id)
	at := len(items) - 1
	for rank := t.ranks[id]; at > 0 && t.ranks[items[at-1]] > rank; at-- {
		items[at] = items[at-1]
	}
	items[at] = id
	return items
}

// InTransit returns the number of messages in a vector's first state.
func (t *Tables) InTransit(v *Vector) (count int) {
	for _, id := range v.Items {
		count += int(flag(t.Tag(id) == InTransit))
	}
	return count
}

// SentKinds marks the kinds of message that any known case sends, or that an initial state holds.
func (t *Tables) SentKinds() []bool {
	sent := make([]bool, len(t.Spec.Messages))
	for _, it := range t.items[1:] {
		if it.tag == InTransit {
			sent[it.message().Kind()] = true
		}
	}
	return sent
}
