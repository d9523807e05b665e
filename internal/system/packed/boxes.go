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

	changed  matrix[uint32]  // by box and the operand of a change: the box afterwards, plus 1; 0 if that is not known
	receipts matrix[span]    // by the receiver's code and slot
	verdicts matrix[verdict] // likewise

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
	drops   slotSet // it discards these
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
		m.entries = wider
		m.shift = shift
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

// change is something that a move does to a field. For a cell, the operand is the new code. For a link it is twice a
// slot to add such an item, and one more to remove the first such item.
type change struct{ field, operand uint32 }

func (p place) addition() change { return change{p.field, 2 * p.slot} }
func (p place) removal() change  { return change{p.field, 2*p.slot + 1} }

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
	codes := int(g.tables.codeCounts[l.node]) + 1
	slots := len(l.items)
	added := l.changed.grow(len(l.boxes), 2*slots) + l.receipts.grow(codes, slots)
	if l.discards {
		l.verdicts.grow(codes, slots)
	}
	l.receivers = append(l.receivers, make([]receiver, codes-len(l.receivers))...)
	g.entries += added
	g.tables.owed += bytesPerEntry * int64(added)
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
	b := box{items: slices.Clone(items)}
	for i, id := range items {
		it := &t.items[id]
		slot := setOfSlot(g.places[id].slot)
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

// known returns a box after a change, or refused, or unknownBox.
func (g *Grid) known(code uint32, c change) uint32 {
	return *g.links[c.field].changed.at(code, c.operand) - 1
}

func (g *Grid) learnChange(code uint32, c change) (after uint32) {
	l := &g.links[c.field]
	at := place{c.field, c.operand / 2}
	id := l.items[at.slot]
	g.scratch = append(g.scratch[:0], l.boxes[code].items...)
	switch {
	case c == at.removal():
		first := slices.Index(g.scratch, id)
		after = g.internBox(c.field, slices.Delete(g.scratch, first, first+1))
	case g.refuses(g.scratch, id):
		after = refused
	case g.tables.Tag(id) == Spent:
		after = g.internBox(c.field, g.tables.Insert(g.scratch, id))
	default:
		after = g.internBox(c.field, g.tables.post(g.scratch, id))
	}
	*l.changed.at(code, c.operand) = after + 1
	return after
}

// refuses reports whether a link's items leave no room for one more, so that the step that adds it is disabled.
func (g *Grid) refuses(items []uint32, id uint32) bool {
	t := g.tables
	it := &t.items[id]
	if it.tag == Spent {
		return occurrences(items, id) >= t.Budget(machine.MoveKind(it.content.N))
	}
	if !t.isFull(items, id, 0) {
		return false
	}
	t.NoteFull(it.channel)
	return !it.channel.Lossy
}

// laterDeliverables lists the slots of a box's deliverable items that a slotSet has no bits of their own for.
func (g *Grid) laterDeliverables(b *box, slots []uint32) []uint32 {
	for _, id := range b.items {
		if slot := g.places[id].slot; slot >= laterSlots && !slices.Contains(slots, slot) {
			slots = append(slots, slot)
		}
		if g.tables.items[id].channel.IsFifo() {
			break
		}
	}
	return slots
}
