package packed

import (
	"math/bits"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// Narrow expands two-word keys of a ListLayout in place, from dense tables and with few branches, and follows their
// hints. It suits a protocol with few messages in transit on many links, for which a Grid's keys would be wide.
//
// It serves searches without symmetry or bounds, on one reliable network, in states where each node and each message
// has at most one case, which sends at most one message. Other states take the general way.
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
	changeShift = 2
	sentShift   = changeShift + numberBits
	ruleShift   = sentShift + numberBits

	noRule   = 1<<(32-ruleShift) - 1
	disabled = knownBit | noRule<<ruleShift
)

// change returns the old code of the local, xor the new one.
func (e effect) change() uint64 { return uint64(e >> changeShift & numberMask) }

// sent returns the item that is sent, or 0.
func (e effect) sent() uint32 { return uint32(e >> sentShift & numberMask) }

func (e effect) rule() uint32 { return uint32(e >> ruleShift) }

const (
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

// isNarrow reports whether an instance has nothing that a Narrow cannot do.
func (t *Tables) isNarrow() bool {
	network := t.Channels[0]
	isReliable := len(t.Channels) == 1 && !network.IsSet() && !network.HasOptions() && len(t.Spec.Discards) == 0
	hasBudget := func(fault *machine.EnvFault) bool { return t.Budget(fault.Kind) > 0 }
	return isReliable && !slices.ContainsFunc(machine.Budgeted(), hasBudget) &&
		t.Group.IsTrivial() && len(t.Spec.Bounds) == 0 && len(t.cells) == 0 && len(t.noteFamilies) == 0 &&
		len(t.Spec.Rules) <= noRule && t.nodes <= maxNarrowNodes
}

// Update takes in what the tables have learnt. No worker may be running.
func (n *Narrow) Update(layout *ListLayout) {
	t := n.tables
	codeBits := uint(bits.Len32(slices.Max(t.codeCounts)))
	numbersFit := codeBits <= numberBits && len(t.items) <= numberMask-maxNarrowNodes && len(t.items)<<codeBits <= 1<<maxDenseBits
	n.usable = layout.Width() == 2 && numbersFit && t.isNarrow()
	if !n.usable {
		return
	}
	if n.own == nil || codeBits != n.codeBits || *layout != n.layout {
		*n = Narrow{tables: t, layout: *layout, usable: true, codeBits: codeBits, own: make([]effect, t.nodes<<codeBits), copied: 1}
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
