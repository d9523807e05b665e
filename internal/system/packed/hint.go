package packed

// A hint describes the step that found a state, so that successors which are certain to be found anyway can be left
// out. It is for searches that have no bounds and keep no edges.
//
// Cases have a fixed order, which renaming does not change. If a state was found by step a, then an earlier step b at
// another node, which does not take a's message, commutes with it: the same state lies behind b and then a, no deeper.
// That a may be left out in its turn, but only for a still later step, so the chain ends. No state is lost and no
// depth changes.
//
// A hint holds the step's node, its place in the order, and what it sent. Hint 0 leaves nothing out.
const (
	numberBits = 12
	numberMask = 1<<numberBits - 1

	hintOrderShift = 8
	hintSentShift  = hintOrderShift + numberBits

	// Without symmetry, the nodes' own steps come first, by node, and then the receipts, by rank.
	firstReceipt = 16
)

// A hint on a Grid is the number of a footprint instead, above a bit that no node's number has.
const gridHintBit = 1 << (hintOrderShift - 1)

func gridHint(footprint uint32) uint32 { return footprint<<hintOrderShift | gridHintBit }

// footprintIn returns the footprint of a hint, or 0 if the hint is from before the search went over to its grid.
func footprintIn(hint uint32) uint32 {
	if hint&gridHintBit == 0 {
		return 0
	}
	return hint >> hintOrderShift
}

func newHint(node uint8, order, sent uint32) uint32 {
	return sent<<hintSentShift | order<<hintOrderShift | uint32(node)
}

func hintNode(hint uint32) uint8   { return uint8(hint) }
func hintSent(hint uint32) uint32  { return hint >> hintSentShift }
func hintOrder(hint uint32) uint32 { return hint >> hintOrderShift & numberMask }

// orderOf returns the place in the order of a lesson's cases.
func (t *Tables) orderOf(l lesson) uint16 {
	switch {
	case t.Group.IsTrivial() && l.item == 0:
		return uint16(min(l.node, firstReceipt-1))
	case t.Group.IsTrivial():
		return uint16(min(firstReceipt+uint32(t.ranks[l.item]), numberMask))
	}
	hash := uint16(mix(t.shapes.locals[t.index(l.node, l.code)].hash+t.shapes.items[l.item].hash) & (numberMask >> 1))
	return hash | uint16(flag(l.item != 0))<<(numberBits-1)
}

// LeavesOut reports whether a transition's successor is found by another way.
func LeavesOut(hint uint32, v *Vector, t *Transition) bool {
	return uint32(t.order) < hintOrder(hint) && t.commutes && t.Node != hintNode(hint) &&
		(t.Taken < 0 || v.Items[t.Taken] != hintSent(hint))
}

// Hint returns the hint for a transition's successor, whose nodes are renamed unless the renaming is nil.
func (w *Worker) Hint(t *Transition, renaming []uint8) uint32 {
	if !t.commutes || len(t.Sent) > 1 {
		return 0
	}
	node := t.Node
	var sent uint32
	if len(t.Sent) == 1 {
		sent = t.Sent[0]
	}
	if renaming != nil {
		node = renaming[node]
	}
	if renaming != nil && sent != 0 {
		sent = w.renameItem(sent, renaming)
	}
	if sent > numberMask {
		return 0
	}
	return newHint(node, uint32(t.order), sent)
}
