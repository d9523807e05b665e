package packed

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
)

// take counts a move if it is enabled, and appends its successor unless that is not needed.
func (w *GridWorker) take(m *gridMove, key []uint64, out *statespace.Successors) {
	switch {
	case m.kind == unusual:
		w.giveUp(NotOnAGrid)
		return
	case w.arrival.excuses(&m.footprint) && !m.mayBlock:
		w.taken = append(w.taken, m.rule)
		return
	}
	keys := out.Keys
	for _, word := range key { //nolint:staticcheck // for a few words, copy's call costs more than the loop
		keys = append(keys, word)
	}
	next := keys[len(out.Keys):]
	for _, c := range w.changes[m.firstChange:m.firstWrite] {
		f := w.layout[c.field]
		before := f.in(next)
		after := w.changed(before, c)
		if after >= refused {
			return
		}
		f.flip(next, before^after)
	}
	w.taken = append(w.taken, m.rule)
	w.layout[m.node].flip(next, w.codes[m.node]^m.code)
	for _, write := range w.changes[m.firstWrite:m.endChange] {
		w.layout[write.field].flip(next, w.codes[write.field]^write.operand)
	}
	if w.hasDiscards {
		w.discard(m, next)
	}
	switch {
	case w.KeepEdges:
		out.Labels = fairness.AppendLabel(out.Labels, fairness.Duty(m.duty), false, nil)
	case w.arrival.excuses(&m.footprint) || slices.Equal(next, key):
		return
	default:
		out.Hints = append(out.Hints, m.hint)
	}
	out.Keys = keys
}

// takeQuickly is take for a list of quick moves, in a key of one or two words whose edges are not kept.
// It works in registers, and builds each successor before it asks whether that is needed, which costs less than a
// branch that the processor cannot foresee. It leaves out the discards, and puts the moves
// whose successors it has appended at the front of the list.
func (w *GridWorker) takeQuickly(list []uint32, key []uint64, out *statespace.Successors) (needed int) {
	width := len(key)
	keys := slices.Grow(out.Keys, (len(list)+1)*width)
	hints := slices.Grow(out.Hints, len(list))
	w.taken = slices.Grow(w.taken, len(list))
	room := keys[len(keys):cap(keys)]
	hintRoom := hints[len(hints):cap(hints)]
	taken := w.taken[:cap(w.taken)]
	enabled := len(w.taken)
	first, second := key[0], key[width-1]
moves:
	for _, number := range list {
		m := &w.moves[number]
		low, high := w.layout[m.node].spread(w.codes[m.node] ^ m.code)
		for i := m.firstChange; i < m.firstWrite; i++ {
			c := w.changes[i]
			before := w.codes[c.field]
			after := *w.links[c.field].changed.at(before, c.operand) - 1
			if after >= refused {
				w.outcome = max(w.outcome, NewBox*Outcome(flag(after == unknownBox)))
				continue moves
			}
			moreLow, moreHigh := w.layout[c.field].spread(before ^ after)
			low, high = low^moreLow, high^moreHigh
		}
		for i := m.firstWrite; i < m.endChange; i++ {
			c := w.changes[i]
			moreLow, moreHigh := w.layout[c.field].spread(w.codes[c.field] ^ c.operand)
			low, high = low^moreLow, high^moreHigh
		}
		taken[enabled] = m.rule
		enabled++
		room[needed*width+1] = second ^ high
		room[needed*width] = first ^ low
		hintRoom[needed] = m.hint
		list[needed] = number
		needed += int(flag(low|high != 0) &^ flag(w.arrival.excuses(&m.footprint)))
	}
	w.taken = taken[:enabled]
	out.Keys = keys[:len(keys)+needed*width]
	out.Hints = hints[:len(hints)+needed]
	return needed
}

// changed returns a box after a change, or refused. A worker that does not know gives up, and returns unknownBox.
func (w *GridWorker) changed(code uint32, c change) uint32 {
	after := w.known(code, c)
	switch {
	case after != unknownBox:
		return after
	case w.learns:
		return w.learnChange(code, c)
	}
	w.giveUp(NewBox)
	return unknownBox
}

// discard removes from a successor the messages that a move has made pointless.
func (w *GridWorker) discard(m *gridMove, next []uint64) {
	for _, field := range w.sifted[m.firstSifted:m.endSifted] {
		w.sift(field, next)
	}
	if m.changesLocal {
		for _, field := range w.incoming[m.node] {
			w.sift(field, next)
		}
	}
}

// sift removes from one box of a successor what its receiver discards.
func (w *GridWorker) sift(field uint32, next []uint64) {
	l := &w.links[field]
	before := w.layout[field].in(next)
	local := w.layout[l.node].in(next)
	receiver := &l.receivers[local]
	doubtful := l.boxes[before].discardable &^ receiver.keeps
	if doubtful == 0 {
		return
	}
	code := before
	if doubtful&^receiver.drops == 0 {
		for ; doubtful != 0; doubtful = l.boxes[code].discardable & receiver.drops {
			code = w.changed(code, place{field, doubtful.lowest()}.removal())
			if code == unknownBox {
				return
			}
		}
	} else {
		code = w.siftItemByItem(l, before, local)
	}
	w.layout[field].flip(next, before^code)
}

func (w *GridWorker) siftItemByItem(l *link, code, local uint32) uint32 {
	for _, id := range l.boxes[code].items {
		if !w.tables.Discardable(w.tables.items[id].message().Kind()) || !w.isDiscarded(id, local) {
			continue
		}
		code = w.changed(code, w.places[id].removal())
		if code == unknownBox {
			return 0
		}
	}
	return code
}

// isDiscarded reports whether a message's receiver discards it, when its local has some code.
func (w *GridWorker) isDiscarded(id, code uint32) bool {
	at := w.places[id]
	verdicts := &w.links[at.field].verdicts
	if *verdicts.at(code, at.slot) == unknownVerdict && w.learns {
		var v Vector
		v.Set(w.State(0))
		v.Locals[w.tables.items[id].node] = code
		w.tables.teacher.learnVerdict(&v, id)
		w.Update()
	}
	switch *verdicts.at(code, at.slot) {
	case unknownVerdict:
		w.giveUp(NewBox)
	case unusualVerdict:
		w.giveUp(NotOnAGrid)
	case drop:
		return true
	case keep:
	}
	return false
}
