package packed

import (
	"math/bits"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// Narrow expands two-word keys in place, from dense tables and with few branches, and follows their hints. It serves
// searches without symmetry or bounds, in states where each node and each message has at most one case, which sends
// at most one message. Other states take the general way.
type Narrow struct {
	tables *Tables
	layout ListLayout
	usable bool

	codeBits uint
	own      []effect // by node, then code
	receipts []effect // by item, then code
	items    []narrowItem
	copied   int // how many of the tables' lessons are in the dense tables
}

// effect is the one case of a lesson, or says that it has none. It is 0 if the lesson is not known or does not fit.
type effect uint32

// The parts of an effect.
const (
	enabledBit  = 1
	knownBit    = 2
	changeShift = 2 // the old code xor the new
	sentShift   = changeShift + numberBits
	ruleShift   = sentShift + numberBits

	noRule = 1<<(32-ruleShift) - 1

	maxNarrowItems = 8
	maxNarrowNodes = firstReceipt
	maxDenseBits   = 20
)

type narrowItem struct {
	rank  uint16
	node  uint8
	shift uint8 // of its receiver's code
}

// NewNarrow returns dense tables that are not usable until they are updated.
func (t *Tables) NewNarrow() *Narrow { return &Narrow{tables: t} }

// Update takes in what the tables have learnt. No worker may be running.
func (n *Narrow) Update(layout *ListLayout) {
	t := n.tables
	codeBits := uint(bits.Len32(slices.Max(t.codeCounts)))
	n.usable = layout.Width() == 2 && t.Group.IsTrivial() && len(t.Spec.Bounds) == 0 && len(t.Spec.Rules) <= noRule &&
		len(t.cells) == 0 && t.Budget(machine.Lose)+t.Budget(machine.Duplicate)+t.Budget(machine.Crash) == 0 && len(t.Spec.Discards) == 0 &&
 len(t.Channels) == 1 && !t.Channels[0].IsSet() && !t.Channels[0].Bounded() && len(t.noteFamilies) == 0 && t.nodes <= maxNarrowNodes &&
		codeBits <= numberBits && len(t.items) <= numberMask-maxNarrowNodes && len(t.items)<<codeBits <= 1<<maxDenseBits
	if !n.usable {
		return
	}
	if n.own == nil || codeBits != n.codeBits || *layout != n.layout {
		n.layout, n.codeBits, n.copied = *layout, codeBits, 1
		n.own, n.receipts, n.items = make([]effect, t.nodes<<codeBits), nil, nil
	}
	for id := len(n.items); id < len(t.items); id++ {
		node := t.items[id].node
		n.items = append(n.items, narrowItem{uint16(t.ranks[id]), uint8(node), uint8(uint(node) * layout.locals.bits)})
	}
	n.receipts = append(n.receipts, make([]effect, len(t.items)<<codeBits-len(n.receipts))...)
	for _, l := range t.lessons[n.copied:] {
		if l.item == 0 {
			n.own[uint32(l.node)<<codeBits|l.code] = t.effectOf(l)
		} else {
			n.receipts[l.item<<codeBits|l.code] = t.effectOf(l)
		}
	}
	n.copied = len(t.lessons)
}

const disabled = knownBit | noRule<<ruleShift

func (t *Tables) effectOf(l lesson) effect {
	if l.first == l.end {
		return disabled
	}
	c := &t.cases[l.first]
	if l.end-l.first > 1 || !c.commutes || len(c.Sent) > 1 {
		return 0
	}
	e := knownBit | enabledBit | (l.code^c.Code)<<changeShift | c.Rule<<ruleShift
	if len(c.Sent) > 0 {
		e |= c.Sent[0] << sentShift
	}
	return effect(e)
}

// NarrowWorker is one goroutine's use of the dense tables.
type NarrowWorker struct {
	*Narrow
	fired   [noRule + 1]int64
	effects [32]effect // of each node, and from maxNarrowNodes on of each item
}

// TakeFired adds the transitions since it was last called to counts by rule, and returns their number.
func (w *NarrowWorker) TakeFired(counts []int64) (total int64) {
	for rule, count := range w.fired[:min(len(counts), noRule)] {
		counts[rule] += count
		total += count
	}
	clear(w.fired[:])
	return total
}

// Expand appends the successors of a key that has fewer than mostItems items, and a hint for each. It unpacks the key
// into v and counts the transitions. If it returns false it has done neither, and the general way must be taken.
func (w *NarrowWorker) Expand(key []uint64, hint uint32, mostItems int, v *Vector, keys *[]uint64, hints *[]uint32) bool {
	locals, items, width := key[0], key[1], w.layout.items.bits&63
	if !w.usable || mostItems == 0 || items>>(uint(min(mostItems-1, maxNarrowItems))*width) != 0 {
		return false
	}
	own, ownKnown := w.listOwn(locals, v)
	receipts, receiptsKnown := w.listReceipts(locals, items, hint, v)
	if ownKnown&receiptsKnown&knownBit == 0 {
		w.uncount(v)
		return false
	}
	order := min(hintOrder(hint), firstReceipt)
	for own &= ^uint32(0)<<(order&31) | 1<<(hint&31); own != 0; own &= own - 1 {
		node := uint32(bits.TrailingZeros32(own))
		e := uint32(w.effects[node&31])
		sent := e >> sentShift & numberMask
		change := uint64(e>>changeShift&numberMask) << (uint(node) * w.layout.locals.bits & 63)
		*keys = append(*keys, locals^change, w.insert(items, sent))
		*hints = append(*hints, newHint(uint8(node), node, sent))
	}
	for ; receipts != 0; receipts &= receipts - 1 {
		place := uint(bits.TrailingZeros32(receipts))
		e, it := uint32(w.effects[(maxNarrowNodes+place)&31]), w.items[v.Items[place]]
		sent, below := e>>sentShift&numberMask, uint64(1)<<(place*width&63)-1
		change := uint64(e>>changeShift&numberMask) << (it.shift & 63)
		*keys = append(*keys, locals^change, w.insert(items&below|items>>width&^below, sent))
		*hints = append(*hints, newHint(it.node, firstReceipt+uint32(it.rank), sent))
	}
	return true
}

// insert puts an item, unless it is 0, behind those that do not outrank it.
func (n *Narrow) insert(items uint64, id uint32) uint64 {
	if id == 0 {
		return items
	}
	table, width := n.items, n.layout.items.bits&63
	mask, rank, shift := uint64(1)<<width-1, table[id].rank, uint(0)
	for rest := items; rest != 0; rest >>= width {
		shift += width & -uint(flag(table[rest&mask].rank <= rank))
	}
	below := uint64(1)<<(shift&63) - 1
	return items&below | uint64(id)<<(shift&63) | items&^below<<width
}

// listOwn returns a bit for each node that has a step of its own, and what all their effects have in common.
func (w *NarrowWorker) listOwn(locals uint64, v *Vector) (enabled uint32, common effect) {
	nodes, width, stride := w.tables.nodes, w.layout.locals.bits&63, uint64(1)<<(w.codeBits&63)
	if len(v.Locals) != nodes {
		v.Locals = make([]uint32, nodes, 2*maxNarrowNodes)
	}
	codes, table, mask, row := v.Locals, w.own, uint64(1)<<width-1, uint64(0)
	common = knownBit
	for node := range codes {
		e := table[row+locals&mask]
		codes[node], w.effects[node&31] = uint32(locals&mask), e
		w.fired[e>>ruleShift]++
		enabled, common = bits.RotateLeft32(enabled|uint32(e&enabledBit), -1), common&e
		locals, row = locals>>width, row+stride
	}
	return bits.RotateLeft32(enabled, nodes), common
}

// listReceipts is listOwn for the items, without those that the hint leaves out.
func (w *NarrowWorker) listReceipts(locals, items uint64, hint uint32, v *Vector) (awake uint32, common effect) {
	if cap(v.Items) < maxNarrowItems {
		v.Items = make([]uint32, 4*maxNarrowItems)
	}
	ids := (*[maxNarrowItems]uint32)(v.Items[:maxNarrowItems])
	width, localMask := w.layout.items.bits&63, uint64(1)<<(w.layout.locals.bits&63)-1
	mask, held, previous := uint64(1)<<width-1, 0, ^uint16(0)
	common = knownBit
	for ; items != 0; held, items = held+1, items>>width {
		id := items & mask
		it := w.items[id]
		e := w.receipts[id<<(w.codeBits&63)|locals>>(it.shift&63)&localMask]
		if it.rank == previous { // only the first of a rank can be received
			e = disabled
		}
		ids[held%maxNarrowItems], w.effects[(maxNarrowNodes+held)&31], previous = uint32(id), e, it.rank
		w.fired[e>>ruleShift]++
		wakes := flag(firstReceipt+uint32(it.rank) >= hintOrder(hint)) |
			flag(it.node == uint8(hint)) | flag(uint32(id) == hint>>hintSentShift)
		awake, common = bits.RotateLeft32(awake|uint32(uint8(e)&wakes), -1), common&e
	}
	v.Items = ids[:held]
	return bits.RotateLeft32(awake, held), common
}

func (w *NarrowWorker) uncount(v *Vector) {
	for _, e := range w.effects[:len(v.Locals)] {
		w.fired[e>>ruleShift]--
	}
	for _, e := range w.effects[maxNarrowNodes:][:len(v.Items)] {
		w.fired[e>>ruleShift]--
	}
}

func flag(b bool) (one uint8) {
	if b {
		one = 1
	}
	return one
}

// Suits reports whether nearly all that is learnt so far fits the dense tables, and whether the links are so many that
// a Grid would do worse.
func (n *Narrow) Suits() bool {
	if !n.usable {
		return false
	}
	t := n.tables
	misfits := 0
	for _, l := range t.lessons[1:] {
		misfits += int(flag(t.effectOf(l) == 0))
	}
	links := map[int]bool{}
	for _, it := range t.items[1:] {
		links[it.link] = true
	}
	const rarely, manyLinks = 32, 16
	return misfits <= len(t.lessons)/rarely && len(links) >= manyLinks
}
