package packed

import (
	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
)

// Outcome says how an attempt to expand a key on a grid ended. Unless it is Expanded, nothing was counted, and what
// was appended means nothing.
type Outcome uint8

// The outcomes.
const (
	Expanded   Outcome = iota
	NewBox             // the grid's learner must expand it first
	NewLesson          // the tables' learner must list and apply its transitions first
	NotOnAGrid         // a step faults, so it must be expanded in the general way
)

// GridWorker is one goroutine's use of a grid.
type GridWorker struct {
	*Grid

	// KeepEdges has every transition appended, with its label. Otherwise the successors get hints, and those are left
	// out that are sure to be found anyway.
	KeepEdges bool

	learns bool
	forks  *Worker // it follows forks, and never learns

	// The state that is being expanded.
	layout  []field
	key     []uint64
	codes   []uint32 // by field
	state   Vector   // its Locals and Cells are parts of codes
	arrival *footprint
	out     *statespace.Successors
	outcome Outcome
	taken   []uint32 // the rule of each of its transitions

	fired []int64 // by rule, and one more for the steps without a rule
	trial []uint32
	roomy *GridLayout // a learner's
}

// NewWorker returns a worker that only reads the grid.
func (g *Grid) NewWorker() *GridWorker {
	const padding = 16 // keeps two goroutines' counts out of one cache line
	rules := len(g.tables.Spec.Rules)
	return &GridWorker{Grid: g, forks: &Worker{Tables: g.tables}, fired: make([]int64, rules+1, rules+padding)}
}

// NewLearner returns a worker that adds the boxes that it needs. No other worker may run while it does.
func (g *Grid) NewLearner() *GridWorker {
	w := g.NewWorker()
	w.learns = true
	w.out = &statespace.Successors{}
	return w
}

// Learn adds the boxes that the successors of a key need, as far as the tables know its steps.
func (w *GridWorker) Learn(layout *GridLayout, key []uint64) Outcome {
	w.Update()
	if w.roomy == nil || len(w.roomy.fields) != len(w.links) {
		w.roomy = w.roomiest()
	}
	widened := make([]uint64, w.roomy.words)
	w.roomy.Convert(layout, key, widened)
	w.out.Keys, w.out.Hints = w.out.Keys[:0], w.out.Hints[:0]
	return w.Expand(w.roomy, widened, 0, w.out)
}

// TakeFired adds the transitions since it was last called to counts by rule, and returns their number.
func (w *GridWorker) TakeFired(counts []int64) (total int64) {
	for rule, count := range w.fired {
		total += count
		if rule < len(counts) {
			counts[rule] += count
		}
	}
	clear(w.fired)
	return total
}

// State returns the state that was expanded last. Its Items are there only if they are asked for, and then only
// those of each link are in order.
func (w *GridWorker) State(withItems bool) *Vector {
	w.state.Items = w.state.Items[:0]
	for field := int(w.firstLink); withItems && field < len(w.codes); field++ {
		for _, id := range w.links[field].boxes[w.codes[field]].items {
			w.state.Items = append(w.state.Items, id) //nolint:staticcheck // boxes are too short for a copy to pay
		}
	}
	return &w.state
}

// Expand appends the successors of a key, and counts its transitions.
func (w *GridWorker) Expand(layout *GridLayout, key []uint64, hint uint32, out *statespace.Successors) Outcome {
	w.unpack(layout, key)
	w.arrival = &w.footprints.list[footprintIn(hint)]
	w.out = out
	w.outcome = Expanded
	w.taken = w.taken[:0]
	nodes := len(w.state.Locals)
	for node, code := range w.state.Locals {
		own := w.tables.own[int(code)*nodes+node]
		if own.first == 0 {
			return NewLesson
		}
		if own.first != own.end {
			w.takeAll(own, noField, nil)
		}
	}
	for field := w.firstLink; int(field) < len(w.codes); field++ {
		if w.codes[field] != 0 {
			w.receive(field)
		}
	}
	if w.outcome == Expanded {
		for _, rule := range w.taken {
			w.fired[rule]++
		}
	}
	return w.outcome
}

func (w *GridWorker) unpack(layout *GridLayout, key []uint64) {
	if len(w.codes) != len(layout.fields) {
		const padding = 16
		w.codes = make([]uint32, len(layout.fields), len(layout.fields)+padding)
		w.state.Locals = w.codes[:w.tables.nodes]
		w.state.Cells = w.codes[w.tables.nodes:w.firstLink]
	}
	w.layout, w.key = layout.fields, key
	codes := w.codes[:len(layout.fields)]
	for i, f := range layout.fields {
		codes[i] = f.in(key)
	}
}

// giveUp notes why the state cannot be expanded. Of several reasons the weightiest counts.
func (w *GridWorker) giveUp(outcome Outcome) { w.outcome = max(w.outcome, outcome) }

// receive takes the steps that are about the messages on a link.
func (w *GridWorker) receive(field uint32) {
	l := &w.links[field]
	b := &l.boxes[w.codes[field]]
	code := w.codes[l.node]
	for i := range b.entries[:b.deliverable] {
		entry := &b.entries[i]
		byCode := w.receipts[entry.item]
		if int(code) >= len(byCode) || byCode[code].first == 0 {
			w.giveUp(NewLesson)
		} else if cases := byCode[code]; cases.first != cases.end {
			w.takeAll(cases, field, entry)
		}
	}
}

// takeAll takes some cases, which may be about an entry of the box in a field.
func (w *GridWorker) takeAll(cases span, field uint32, entry *boxEntry) {
	for i := cases.first; i < cases.end; i++ {
		switch m := &w.moves[i]; m.kind {
		case ordinary:
			excused := w.arrival.excuses(&w.footprints.list[m.footprint])
			if excused && !m.mayBlock || w.take(m, field, entry, excused) {
				w.taken = append(w.taken, m.rule)
			}
		case forked:
			end := w.forks.follow(&w.state, &w.tables.cases[i])
			if end.first == 0 {
				w.giveUp(NewLesson)
			} else if end.first != end.end {
				w.takeAll(end, field, entry)
			}
		case unusual:
			w.giveUp(NotOnAGrid)
		}
	}
}

// take reports whether a move is enabled. It appends the successor, unless that is not needed.
func (w *GridWorker) take(m *gridMove, field uint32, entry *boxEntry, excused bool) (enabled bool) {
	keys := w.out.Keys
	first := len(keys)
	for _, word := range w.key {
		keys = append(keys, word) //nolint:staticcheck // for a few words, copy's call costs more than the loop
	}
	next := keys[first:]
	if m.consumes {
		w.layout[field].flip(next, w.codes[field]^w.rest(field, w.codes[field], entry))
	}
	for _, added := range w.changes[m.firstAddition:m.endChange] {
		f := w.layout[added.field]
		before := f.in(next)
		after := w.knownAddition(before, added.operand)
		if after >= refused {
			after = w.troubledAddition(before, added.operand)
			if after >= refused {
				return false
			}
		}
		f.flip(next, before^after)
	}
	if excused {
		return true
	}
	localChange := w.codes[m.node] ^ m.code
	w.layout[m.node].flip(next, localChange)
	for _, write := range w.changes[m.firstChange:m.firstAddition] {
		w.layout[write.field].flip(next, w.codes[write.field]^write.operand)
	}
	if w.hasDiscards {
		w.discard(m, localChange != 0, next)
	}
	switch {
	case w.KeepEdges:
		w.out.Labels = fairness.AppendLabel(w.out.Labels, fairness.Duty(m.duty), false, nil)
	case sameWords(next, w.key):
		return true
	default:
		w.out.Hints = append(w.out.Hints, gridHint(m.footprint))
	}
	w.out.Keys = keys
	return true
}

func sameWords(a, b []uint64) bool {
	var difference uint64
	for i, word := range a {
		difference |= word ^ b[i]
	}
	return difference == 0
}

// troubledAddition is addition for an item that is refused, or not known to be accepted.
func (w *GridWorker) troubledAddition(code, id uint32) uint32 {
	after := w.addition(code, id)
	if after == unknownBox {
		w.giveUp(NewBox)
	}
	return after
}

// rest returns the code of a box without an entry's item. If that is not known, it gives up and returns the empty box.
func (w *GridWorker) rest(field, code uint32, entry *boxEntry) uint32 {
	if entry.rest != unknownBox {
		return entry.rest
	}
	return w.unknownRest(field, code, entry)
}

func (w *GridWorker) unknownRest(field, code uint32, entry *boxEntry) uint32 {
	if !w.learns {
		w.giveUp(NewBox)
		return 0
	}
	w.learnRest(field, code, entry)
	return entry.rest
}

// discard removes from a successor the messages that a move has made pointless.
func (w *GridWorker) discard(m *gridMove, localChanged bool, next []uint64) {
	for _, added := range w.changes[m.firstAddition:m.endChange] {
		if w.links[added.field].discards {
			w.sift(added.field, next)
		}
	}
	if localChanged {
		for _, field := range w.incoming[m.node] {
			if int(field) < len(w.codes) && w.codes[field] != 0 {
				w.sift(field, next)
			}
		}
	}
}

// sift removes from one box of a successor what its receiver discards.
func (w *GridWorker) sift(field uint32, next []uint64) {
	f := w.layout[field]
	before := f.in(next)
	receiver := w.layout[w.links[field].node].in(next)
	code := before
	for i := 0; i < len(w.links[field].boxes[code].entries); {
		entry := &w.links[field].boxes[code].entries[i]
		switch w.verdictOn(entry.item, receiver) {
		case keep:
			i++
		case drop:
			code = w.rest(field, code, entry)
			i = 0
		case unknownVerdict:
			w.giveUp(NewLesson)
			return
		case unusualVerdict:
			w.giveUp(NotOnAGrid)
			return
		}
	}
	f.flip(next, before^code)
}

func (g *Grid) verdictOn(id, code uint32) verdict {
	if byCode := g.verdicts[id]; int(code) < len(byCode) {
		return byCode[code]
	}
	return g.usualVerdicts[id]
}
