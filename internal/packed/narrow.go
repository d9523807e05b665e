package packed

import (
	"math/bits"
	"slices"
)

// Narrow expands two-word keys in place, from dense tables and with few branches. It serves searches without symmetry
// or bounds, in states where each case sends at most one message; other states take the general way.
//
// It also leaves out successors that are certain to be found anyway. Steps have a fixed order. If a state was found by
// step a, then an earlier step b at another node, which does not take a's message, commutes with it: the same state
// lies behind b and then a, no deeper. That a may be left out in its turn, but only for a still later step, so the
// chain ends. No state is lost and no depth changes, and every transition is still counted.
type Narrow struct {
	tables *Tables
	layout Layout
	usable bool

	codeBits uint
	own      []effects // by node, then code
	receipts []effects // by item, then code
	items    []narrowItem
	copied   int // how many of the tables' lessons are in the dense tables
}

// effects holds up to two cases. It is 0 if they are not known, or do not fit.
type effects uint64

// The parts of one case in effects.
const (
	knownBit    = 1
	enabledBit  = 2
	changeShift = 2 // the old code xor the new
	sentShift   = changeShift + numberBits
	ruleShift   = sentShift + numberBits

	numberBits = 12
	numberMask = 1<<numberBits - 1

	// NarrowRules is the most rules that a narrow search serves.
	NarrowRules = 1 << (32 - ruleShift)

	maxNarrowItems = 8
	maxNarrowNodes = 16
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
func (n *Narrow) Update(layout Layout) {
	t := n.tables
	codeBits := uint(bits.Len32(slices.Max(t.codeCounts)))
	n.usable = layout.Width() == 2 && t.Group.IsTrivial() && len(t.Spec.Bounds) == 0 && len(t.Spec.Rules) <= NarrowRules &&
		t.Config.Lose == 0 && t.Config.Duplicate == 0 && t.nodes <= maxNarrowNodes &&
		codeBits <= numberBits && len(t.items) <= numberMask-maxNarrowNodes && len(t.items)<<codeBits <= 1<<maxDenseBits
	if !n.usable {
		return
	}
	if n.own == nil || codeBits != n.codeBits || layout != n.layout {
		n.layout, n.codeBits, n.copied = layout, codeBits, 1
		n.own, n.receipts, n.items = make([]effects, t.nodes<<codeBits), nil, nil
	}
	for id := len(n.items); id < len(t.items); id++ {
		node := t.items[id].node
		n.items = append(n.items, narrowItem{uint16(t.ranks[id]), uint8(node), uint8(uint(node) * layout.locals.bits)})
	}
	n.receipts = append(n.receipts, make([]effects, len(t.items)<<codeBits-len(n.receipts))...)
	for _, l := range t.lessons[n.copied:] {
		if l.item == 0 {
			n.own[uint32(l.node)<<codeBits|l.code] = t.effectsOf(l)
		} else {
			n.receipts[l.item<<codeBits|l.code] = t.effectsOf(l)
		}
	}
	n.copied = len(t.lessons)
}

func (t *Tables) effectsOf(l lesson) effects {
	all, cases := effects(knownBit), t.cases[l.first:l.end]
	for i, c := range cases {
		if len(cases) > 2 || !c.Plain || len(c.Sent) > 1 {
			return 0
		}
		one := enabledBit | (l.code^c.Code)<<changeShift | c.Rule<<ruleShift
		if len(c.Sent) > 0 {
			one |= c.Sent[0] << sentShift
		}
		all |= effects(one) << (32 * i)
	}
	return all
}

// NarrowScratch is one goroutine's space for Expand.
type NarrowScratch struct {
	Fired [NarrowRules]int64
	moves [64]narrowMove
}

type narrowMove struct {
	effect uint32
	order  uint16
	taken  uint16 // the item, or 0
	node   uint8
	shift  uint8 // of the node's code
	place  uint8 // the shift of the item that is taken, or 64
	rank   uint16
}

// A hint describes the step that found a state. Hint 0 leaves nothing out.
const (
	hintOrderShift = 8
	hintSentShift  = hintOrderShift + numberBits
)

const (
	laneTops = 0x8000_8000_8000_8000
	laneOnes = 0x0001_0001_0001_0001
	noRank   = 0x7fff
)

// Expand appends the successors of a key that has fewer than mostItems items, and a hint for each. It unpacks the key
// into v and counts the transitions. If it returns false it has done nothing, and the general way must be taken.
func (n *Narrow) Expand(key []uint64, hint uint32, mostItems int, v *Vector, scratch *NarrowScratch, keys *[]uint64, hints *[]uint32) bool {
	if !n.usable || key[1]>>(uint(min(mostItems-1, maxNarrowItems))*n.layout.items.bits) != 0 || mostItems == 0 {
		return false
	}
	count, low, high, ok := n.list(key[0], key[1], v, &scratch.moves)
	if !ok {
		return false
	}
	first := len(*hints)
	*keys, *hints = slices.Grow(*keys, 2*count), slices.Grow(*hints, count)
	outKeys, outHints := (*keys)[2*first:2*(first+count)], (*hints)[first:first+count]
	locals, items, width, kept := key[0], key[1], n.layout.items.bits&63, 0
	for i := range scratch.moves[:count] {
		m := &scratch.moves[i]
		scratch.Fired[m.effect>>ruleShift]++

		below := uint64(1)<<m.place - 1
		next := items&below | items>>width&^below

		// The new message goes behind those that do not outrank it. Without one, all bits are below.
		sent := m.effect >> sentShift & numberMask
		rank := uint64(n.items[sent].rank)
		lanes := rank*laneOnes | laneTops
		place := uint(bits.OnesCount64((lanes-low)&laneTops|(lanes-high)&laneTops>>1)) - uint(flag(uint64(m.rank) <= rank))
		shift := place*width | uint(flag(sent == 0))<<6
		below = uint64(1)<<shift - 1
		next = next&below | uint64(sent)<<(shift&63) | next&^below<<width

		outKeys[2*kept], outKeys[2*kept+1] = locals^uint64(m.effect>>changeShift&numberMask)<<(m.shift&63), next
		outHints[kept] = sent<<hintSentShift | uint32(m.order)<<hintOrderShift | uint32(m.node)
		commutes := flag(m.node != uint8(hint)) & (flag(uint32(m.taken) != hint>>hintSentShift) | flag(m.taken == 0))
		kept += int(1 - commutes&flag(uint32(m.order) < hint>>hintOrderShift&numberMask))
	}
	*keys, *hints = (*keys)[:2*(first+kept)], (*hints)[:first+kept]
	return true
}

// list finds a state's moves in their order. Low and high have the rank of each item in a lane of 16 bits.
func (n *Narrow) list(locals, items uint64, v *Vector, moves *[64]narrowMove) (count int, low, high uint64, ok bool) {
	nodes, codeBits := n.tables.nodes, n.codeBits&63
	localBits, itemBits := n.layout.locals.bits&63, n.layout.items.bits&63
	localMask, itemMask := uint64(1)<<localBits-1, uint64(1)<<itemBits-1
	known := effects(knownBit)

	v.Locals = slices.Grow(v.Locals[:0], nodes)[:nodes]
	for node, rest := 0, locals; node < len(v.Locals); node, rest = node+1, rest>>localBits {
		code := rest & localMask
		v.Locals[node] = uint32(code)
		e := n.own[uint64(node)<<codeBits|code]
		known &= e
		m := &moves[count&63]
		m.effect, m.order, m.taken, m.rank = uint32(e), uint16(node), 0, noRank
		m.node, m.shift, m.place = uint8(node), uint8(uint(node)*localBits), 64
		if count += int(e >> 1 & 1); e>>32 != 0 {
			count = second(moves, count, e)
		}
	}

	v.Items = slices.Grow(v.Items[:0], maxNarrowItems)[:maxNarrowItems]
	low, high = noRank*laneOnes, noRank*laneOnes
	held, previous := 0, uint16(noRank)
	for ; items != 0; held, items = held+1, items>>itemBits {
		id := items & itemMask
		it := n.items[id]
		v.Items[held] = uint32(id)
		low, high = low<<16|uint64(it.rank), high<<16|low>>48
		// Only the first of a rank can be received.
		waits := effects(flag(it.rank == previous))
		previous = it.rank
		e := n.receipts[id<<codeBits|locals>>(it.shift&63)&localMask]&(waits-1) | waits
		known &= e
		m := &moves[count&63]
		m.effect, m.order, m.taken, m.rank = uint32(e), maxNarrowNodes+it.rank, uint16(id), it.rank
		m.node, m.shift, m.place = it.node, it.shift, uint8(uint(held)*itemBits)
		if count += int(e >> 1 & 1); e>>32 != 0 {
			count = second(moves, count, e)
		}
	}
	v.Items = v.Items[:held]
	return count, low, high, known != 0
}

func second(moves *[64]narrowMove, count int, e effects) int {
	moves[count&63] = moves[(count-1)&63]
	moves[count&63].effect = uint32(e >> 32)
	return count + 1
}

func flag(b bool) uint8 {
	var one uint8
	if b {
		one = 1
	}
	return one
}
