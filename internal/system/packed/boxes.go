package packed

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// link is the field of a grid that holds the messages on one channel from one node to one node. One more link holds the
// items that count faults against their budgets.
type link struct {
	boxes    []box // by code; box 0 is empty
	node     uint8 // the receiver
	discards bool  // some kind of message on its channel has a discard line
	longest  int
	codes    map[string]uint32
}

// box is all that is on a link.
type box struct {
	entries     []boxEntry // its distinct items, in order
	deliverable int        // how many of those, from the first on, can be received
	items       []uint32
}

type boxEntry struct {
	item uint32
	rest uint32 // the code of the box without the first such item, or unknownBox
}

const (
	unknownBox = math.MaxUint32
	refused    = math.MaxUint32 - 1 // in place of the box after an addition that disables its step

	spentLink = -1
	noField   = math.MaxUint32 // of an item that no state holds
)

// linkOf returns the field of an item's link, which it adds if that is new.
func (g *Grid) linkOf(it *item) uint32 {
	number := it.link
	if it.tag == Spent {
		number = spentLink
	} else if it.tag != InTransit {
		return noField
	}
	if field, known := g.linkField[number]; known {
		return field
	}
	field := uint32(len(g.links))
	g.linkField[number] = field
	t := g.tables
	discards := slices.ContainsFunc(t.Spec.Messages, func(kind *ir.Message) bool {
		return t.ChannelOfKind(kind) == it.channel && t.Discardable(kind.Index)
	})
	g.links = append(g.links, link{boxes: make([]box, 1), node: uint8(it.node), discards: discards, codes: map[string]uint32{"": 0}})
	if discards {
		g.incoming[it.node] = append(g.incoming[it.node], field)
	}
	return field
}

// noteEntry accounts for one more thing that is known about boxes.
func (g *Grid) noteEntry(items int) {
	const bytesPerItem = 24
	g.entries++
	g.tables.owed += wordMapBytes + bytesPerItem*int64(items)
}

func (g *Grid) internBox(field uint32, items []uint32) uint32 {
	l := &g.links[field]
	t := g.tables
	t.key = t.key[:0]
	for _, id := range items {
		t.key = binary.AppendUvarint(t.key, uint64(id))
	}
	if code, known := l.codes[string(t.key)]; known {
		return code
	}
	first := &t.items[items[0]]
	b := box{items: slices.Clone(items), entries: make([]boxEntry, 0, len(items))}
	for i, id := range items {
		isBehindHead := i > 0 && first.tag == InTransit && first.channel.IsFifo()
		if !slices.Contains(items[:i], id) && (l.discards || !isBehindHead) {
			b.entries = append(b.entries, boxEntry{id, unknownBox})
			b.deliverable += int(flag(first.tag == InTransit && !isBehindHead))
		}
	}
	code := uint32(len(l.boxes))
	l.codes[string(t.key)] = code
	l.boxes = append(l.boxes, b)
	l.longest = max(l.longest, len(items))
	g.noteEntry(len(items))
	return code
}

// knownAddition returns the box after an item is sent to one, or refused, or unknownBox.
func (g *Grid) knownAddition(code, id uint32) uint32 {
	return g.additive.get(pairOf(code, id)) - 1 // the map has 0 for what it does not know
}

func (g *Grid) learnAddition(code, id uint32) uint32 {
	t, field := g.tables, g.fieldOf[id]
	items := append(g.scratch[:0], g.links[field].boxes[code].items...)
	after := uint32(refused)
	switch it := &t.items[id]; {
	case it.tag == Spent:
		if occurrences(items, id) < t.Budget(machine.MoveKind(it.content.N)) {
			items = t.Insert(items, id)
			after = g.internBox(field, items)
		}
	case t.isFull(items, id, 0):
		t.NoteFull(it.channel)
		if it.channel.Lossy {
			after = code
		}
	default:
		items = t.post(items, id)
		after = g.internBox(field, items)
	}
	g.scratch = items
	g.additive.put(pairOf(code, id), after+1)
	g.noteEntry(0)
	return after
}

// learnRest works out the box that is left when an entry's item is taken from one.
func (g *Grid) learnRest(field, code uint32, entry *boxEntry) {
	items := g.links[field].boxes[code].items
	at := slices.Index(items, entry.item)
	g.scratch = append(append(g.scratch[:0], items[:at]...), items[at+1:]...)
	entry.rest = g.internBox(field, g.scratch)
}

// Admits reports whether a vector has a key on the grid. A learner sees to it that it will have, after Update.
func (w *GridWorker) Admits(v *Vector) bool {
	if w.learns {
		w.Update()
	}
	w.trial = append(w.trial[:0], make([]uint32, len(w.links))...)
	for _, id := range v.Items {
		field := w.fieldOf[id]
		w.trial[field] = w.addition(w.trial[field], id)
		if w.trial[field] == unknownBox {
			return false
		}
	}
	return true
}

func (w *GridWorker) addition(code, id uint32) uint32 {
	after := w.knownAddition(code, id)
	if after == unknownBox && w.learns {
		return w.learnAddition(code, id)
	}
	return after
}
