package packed

import (
	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
)

// take counts a step if it is enabled, and appends its successor unless that is not needed.
func (w *GridWorker) take(step gridStep, key []uint64, out *statespace.Successors) {
	m, layout := &w.moves[step.move], w.layout
	keys := out.Keys
	for _, word := range key {
		keys = append(keys, word) //nolint:staticcheck // for a few words, copy's call costs more than the loop
	}
	next := keys[len(out.Keys):]
	if m.consumes {
		before := w.codes[step.about.field]
		after := w.without(before, step.about)
		if after == unknownBox {
			after = w.unknownWithout(before, step.about)
		}
		layout[step.about.field].flip(next, before^after)
	}
	for _, added := range w.changes[m.firstAddition:m.endChange] {
		f := layout[added.field]
		before := f.in(next)
		after := w.with(before, place(added))
		if after == unknownBox {
			after = w.unknownWith(before, place(added))
		}
		if after == refused {
			return
		}
		f.flip(next, before^after)
	}
	w.taken = append(w.taken, m.rule)
	if step.excused {
		return
	}
	localChange := w.codes[m.node] ^ m.code
	layout[m.node].flip(next, localChange)
	for _, write := range w.changes[m.firstChange:m.firstAddition] {
		layout[write.field].flip(next, w.codes[write.field]^write.slot)
	}
	if w.hasDiscards {
		w.discard(m, next)
	}
	switch {
	case w.KeepEdges:
		out.Labels = fairness.AppendLabel(out.Labels, fairness.Duty(m.duty), false, nil)
	case sameWords(next, key):
		return
	default:
		out.Hints = append(out.Hints, gridHint(m.footprint))
	}
	out.Keys = keys
}

func sameWords(a, b []uint64) bool {
	var difference uint64
	for i, word := range a {
		difference |= word ^ b[i]
	}
	return difference == 0
}

// unknownWith has a learner work out the box with one more item. Any other worker gives up, and refuses the item.
func (w *GridWorker) unknownWith(code uint32, at place) uint32 {
	if w.learns {
		return w.learnWith(code, at)
	}
	w.giveUp(NewBox)
	return refused
}

// unknownWithout has a learner work out the box with one item less. Any other worker gives up, and empties the box.
func (w *GridWorker) unknownWithout(code uint32, at place) uint32 {
	if w.learns {
		return w.learnWithout(code, at)
	}
	w.giveUp(NewBox)
	return 0
}

// discard removes from a successor the messages that a move has made pointless.
func (w *GridWorker) discard(m *gridMove, next []uint64) {
	for _, added := range w.changes[m.firstAddition:m.endChange] {
		if w.mayDiscard(added.field, next) {
			w.sift(added.field, next)
		}
	}
	for _, field := range w.incoming[m.node] {
		if w.mayDiscard(field, next) {
			w.sift(field, next)
		}
	}
}

// mayDiscard reports whether a box of a successor has a message that its receiver is not known to keep.
func (w *GridWorker) mayDiscard(field uint32, next []uint64) bool {
	l := &w.links[field]
	return l.boxes[w.layout[field].in(next)].discardable&^l.receivers[w.layout[l.node].in(next)].keeps != 0
}

// sift removes from one box of a successor what its receiver discards.
func (w *GridWorker) sift(field uint32, next []uint64) {
	l := &w.links[field]
	before, receiver := w.layout[field].in(next), w.layout[l.node].in(next)
	code := before
	for _, id := range l.boxes[before].items {
		at := w.places[id]
		if l.boxes[before].discardable&setOfSlot(at.slot) == 0 || !w.isDiscarded(id, receiver) {
			continue
		}
		after := w.without(code, at)
		if after == unknownBox {
			after = w.unknownWithout(code, at)
		}
		code = after
	}
	w.layout[field].flip(next, before^code)
}

// isDiscarded reports whether a message's receiver discards it, when its local has some code.
func (w *GridWorker) isDiscarded(id, code uint32) bool {
	at := w.places[id]
	known := w.links[at.field].verdicts.at(code, at.slot)
	if *known == unknownVerdict && w.learns {
		var v Vector
		v.Set(w.State(0))
		v.Locals[w.tables.items[id].node] = code
		w.tables.teacher.learnVerdict(&v, id)
		w.Update()
	}
	switch *known {
	case unknownVerdict:
		w.giveUp(NewBox)
	case unusualVerdict:
		w.giveUp(NotOnAGrid)
	case keep, drop:
	}
	return *known == drop
}
