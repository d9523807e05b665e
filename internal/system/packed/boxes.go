package packed

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// link is the field of a grid that holds the messages on one channel from one node to one node. One more link holds the
// items that count faults against their budgets. A link numbers its own items, as slots.
type link struct {
	boxes     []box      // by code; box 0 is empty
	receivers []receiver // by the code of the receiver's local
	node      uint8      // the receiver
	discards  bool       // some kind of message on it has a discard line

	with, without matrix[uint32]  // by box and slot: the box with one more such item or one less, plus 1; 0 if not known
	receipts      matrix[span]    // by the receiver's code and slot
	verdicts      matrix[verdict] // likewise

	items   []uint32 // by slot
	longest int      // of its boxes
	codes   map[string]uint32
}

// box is all that is on a link.
type box struct {
	deliverable, discardable slotSet
	items                    []uint32
}

// receiver is what is known of how a local treats the messages on a link.
type receiver struct {
	ignores slotSet // no step is about these
	keeps   slotSet // it does not discard these
}

// slotSet has a bit for each of a link's first slots. The last bit says that later ones may be in it too.
type slotSet uint64

const laterSlots = wordBits - 1

func setOfSlot(slot uint32) slotSet { return 1 << min(slot, laterSlots) }

// surelyWith adds a slot to a set that is to hold only what is certain.
func (s slotSet) surelyWith(slot uint32) slotSet { return (s | setOfSlot(slot)) &^ (1 << laterSlots) }

func (s slotSet) lowest() uint32 { return uint32(bits.TrailingZeros64(uint64(s))) }

// matrix is a table that can grow both ways. Its rows have a power of two of entries.
type matrix[T any] struct {
	entries []T
	shift   uint8
}

func (m *matrix[T]) at(row, column uint32) *T { return &m.entries[row<<(m.shift&31)|column] }

// grow makes room for so many rows and columns, and returns how many entries that adds.
func (m *matrix[T]) grow(rows, columns int) int {
	before := len(m.entries)
	if shift := uint8(bitsFor(columns)); shift > m.shift {
		wider := make([]T, before<<(shift-m.shift))
		for row := range before >> m.shift {
			copy(wider[row<<shift:], m.entries[row<<m.shift:(row+1)<<m.shift])
		}
		m.entries, m.shift = wider, shift
	}
	m.entries = append(m.entries, make([]T, max(0, rows<<m.shift-len(m.entries)))...)
	return len(m.entries) - before
}

const (
	unknownBox = math.MaxUint32     // what 0 in a matrix of boxes stands for
	refused    = math.MaxUint32 - 1 // in place of the box after an addition that disables its step

	spentLink = -1
	noField   = math.MaxUint32 // of an item that no state holds
)

// place is where an item goes on a grid.
type place struct{ field, slot uint32 }

// addItem gives an item a slot on its link, which it adds if that is new.
func (g *Grid) addItem(id uint32) place {
	it := &g.tables.items[id]
	number := it.link
	if it.tag == Spent {
		number = spentLink
	} else if it.tag != InTransit {
		return place{field: noField}
	}
	field, known := g.linkField[number]
	if !known {
		field = uint32(len(g.links))
		g.linkField[number] = field
		g.links = append(g.links, link{boxes: make([]box, 1), node: uint8(it.node), codes: map[string]uint32{"": 0}})
		l := &g.links[field]
		l.discards = it.tag == InTransit && g.tables.discardsOn(it.channel)
		if l.discards {
			g.incoming[it.node] = append(g.incoming[it.node], field)
		}
	}
	l := &g.links[field]
	l.items = append(l.items, id)
	return place{field, uint32(len(l.items) - 1)}
}

func (t *Tables) discardsOn(channel *machine.Channel) bool {
	for _, line := range t.Spec.Discards {
		if t.ChannelOfKind(line.Message) == channel {
			return true
		}
	}
	return false
}

// makeRoom extends a link's tables to all of its boxes and slots, and to all codes of its receiver.
func (g *Grid) makeRoom(l *link) {
	const bytesPerEntry = 12 // with the slack of a growing slice
	codes, slots := int(g.tables.codeCounts[l.node])+1, len(l.items)
	added := l.with.grow(len(l.boxes), slots) + l.without.grow(len(l.boxes), slots) + l.receipts.grow(codes, slots)
	if l.discards {
		l.verdicts.grow(codes, slots)
	}
	l.receivers = append(l.receivers, make([]receiver, codes-len(l.receivers))...)
	g.entries += added
	g.tables.owed += bytesPerEntry * int64(added)
}

func (g *Grid) internBox(field uint32, items []uint32) uint32 {
	l, t := &g.links[field], g.tables
	t.key = t.key[:0]
	for _, id := range items {
		t.key = binary.AppendUvarint(t.key, uint64(id))
	}
	if code, known := l.codes[string(t.key)]; known {
		return code
	}
	b := box{items: slices.Clone(items)}
	for i, id := range items {
		it, slot := &t.items[id], setOfSlot(g.places[id].slot)
		if it.tag == InTransit && (i == 0 || !it.channel.IsFifo()) {
			b.deliverable |= slot
		}
		if it.tag == InTransit && t.Discardable(it.message().Kind()) {
			b.discardable |= slot
		}
	}
	code := uint32(len(l.boxes))
	l.codes[string(t.key)] = code
	l.boxes = append(l.boxes, b)
	l.longest = max(l.longest, len(items))
	g.boxes++
	t.owed += wordMapBytes + 8*int64(len(items))
	g.makeRoom(l)
	return code
}

// with returns the box after an item is sent to one, or refused, or unknownBox.
func (g *Grid) with(code uint32, at place) uint32 { return *g.links[at.field].with.at(code, at.slot) - 1 }

// without returns a box less the first such item, or unknownBox.
func (g *Grid) without(code uint32, at place) uint32 { return *g.links[at.field].without.at(code, at.slot) - 1 }

func (g *Grid) learnWith(code uint32, at place) uint32 {
	t, l := g.tables, &g.links[at.field]
	id := l.items[at.slot]
	g.scratch = append(g.scratch[:0], l.boxes[code].items...)
	after := uint32(refused)
	switch it := &t.items[id]; {
	case it.tag == Spent:
		if occurrences(g.scratch, id) < t.Budget(machine.MoveKind(it.content.N)) {
			g.scratch = t.Insert(g.scratch, id)
			after = g.internBox(at.field, g.scratch)
		}
	case t.isFull(g.scratch, id, 0):
		t.NoteFull(it.channel)
		if it.channel.Lossy {
			after = code
		}
	default:
		g.scratch = t.post(g.scratch, id)
		after = g.internBox(at.field, g.scratch)
	}
	*l.with.at(code, at.slot) = after + 1
	return after
}

func (g *Grid) learnWithout(code uint32, at place) uint32 {
	l := &g.links[at.field]
	items := l.boxes[code].items
	first := slices.Index(items, l.items[at.slot])
	g.scratch = append(append(g.scratch[:0], items[:first]...), items[first+1:]...)
	after := g.internBox(at.field, g.scratch)
	*l.without.at(code, at.slot) = after + 1
	return after
}

// laterSlotsIn lists the slots of a box's items that a slotSet has no bits of their own for, each once. If only the
// deliverable ones are wanted, a queue has just its head.
func (g *Grid) laterSlotsIn(b *box, onlyDeliverable bool, slots []uint32) []uint32 {
	for _, id := range b.items {
		if slot := g.places[id].slot; slot >= laterSlots && !slices.Contains(slots, slot) {
			slots = append(slots, slot)
		}
		if onlyDeliverable && g.tables.items[id].channel.IsFifo() {
			break
		}
	}
	return slots
}
