package packed

import (
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
)

// Outcome says how an attempt to expand a key on a grid ended. Unless it is Expanded, nothing was counted, and what
// was appended means nothing.
type Outcome uint8

// The outcomes, from the lightest up.
const (
	Expanded   Outcome = iota
	NewBox             // the grid's learner must expand it first
	NewLesson          // the tables' learner must list and apply its transitions first
	NotOnAGrid         // a step faults, so it must be expanded in the general way
)

// GridWorker is one goroutine's use of a grid.
//
// It expands a state in passes: it lists the lessons that apply, sorts their moves into those that need a successor
// and those that only count, and builds the successors. A processor foresees few of the tests in that, so the first
// two passes write each entry regardless, and the test only decides whether the list grows.
type GridWorker struct {
	*Grid

	// KeepEdges has every transition appended, with its label. Otherwise the successors get hints, and those are left
	// out that are sure to be found anyway.
	KeepEdges bool

	learns bool

	// The state that is being expanded.
	layout  []field
	codes   []uint32 // by field
	state   Vector   // its Locals and Cells are parts of codes
	outcome Outcome
	offers  []offer
	steps   []gridStep
	taken   []uint32 // the rule of each of its transitions

	fired []int64 // by rule, and one more for the steps without a rule
	slots []uint32
	trial []uint32

	// Only a learner has these.
	roomy  *GridLayout
	unused statespace.Successors
}

// offer is some cases that apply to a state, with the place of the message that they are about, if any.
type offer struct {
	cases span
	about place
}

// gridStep is a move that is to be tried.
type gridStep struct {
	move    uint32
	about   place
	excused bool // it only matters whether it is enabled
}

// cachePadding is so many elements as keep the lists of two goroutines out of one cache line.
const cachePadding = 16

// NewWorker returns a worker that only reads the grid.
func (g *Grid) NewWorker() *GridWorker {
	rules := len(g.tables.Spec.Rules)
	return &GridWorker{Grid: g, fired: make([]int64, rules+1, rules+cachePadding)}
}

// NewLearner returns a worker that adds the boxes that it needs. No other worker may run while it does.
func (g *Grid) NewLearner() *GridWorker {
	w := g.NewWorker()
	w.learns = true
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
	w.unused.Keys, w.unused.Hints = w.unused.Keys[:0], w.unused.Hints[:0]
	return w.Expand(w.roomy, widened, 0, &w.unused)
}

// Admits reports whether a vector has a key on the grid. A learner sees to it that the next layout has room for it.
func (w *GridWorker) Admits(v *Vector) bool {
	if w.learns {
		w.Update()
	}
	w.trial = append(w.trial[:0], make([]uint32, len(w.links))...)
	for _, id := range v.Items {
		at := w.places[id]
		after := w.with(w.trial[at.field], at)
		if after == unknownBox && !w.learns {
			return false
		}
		if after == unknownBox {
			after = w.learnWith(w.trial[at.field], at)
		}
		w.trial[at.field] = after
	}
	return true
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

// State returns the state that was expanded last, with the items of some links alone: a bit for each link from the
// first on, of which the last stands for all later ones too. Only the items of each link are in order.
func (w *GridWorker) State(links uint64) *Vector {
	items := w.state.Items[:0]
	for i := 0; links != 0 && int(w.firstLink)+i < len(w.codes); i++ {
		if field := int(w.firstLink) + i; links>>min(i, wordBits-1)&1 != 0 {
			for _, id := range w.links[field].boxes[w.codes[field]].items {
				items = append(items, id) //nolint:staticcheck // boxes are too short for a copy to pay
			}
		}
	}
	w.state.Items = items
	return &w.state
}

// Expand appends the successors of a key, and counts its transitions.
func (w *GridWorker) Expand(layout *GridLayout, key []uint64, hint uint32, out *statespace.Successors) Outcome {
	w.outcome = Expanded
	w.unpack(layout, key)
	w.listOwn()
	w.listReceipts()
	w.sortMoves(w.footprints.list[footprintIn(hint)])
	for _, step := range w.steps {
		w.take(step, key, out)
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
		w.codes = make([]uint32, len(layout.fields), len(layout.fields)+cachePadding)
		w.state.Locals = w.codes[:w.tables.nodes]
		w.state.Cells = w.codes[w.tables.nodes:w.firstLink]
		w.offers = make([]offer, 0, w.tables.nodes+cachePadding)
	}
	w.layout = layout.fields
	codes := w.codes[:len(layout.fields)]
	for i, f := range layout.fields {
		codes[i] = f.in(key)
	}
}

// giveUp notes why the state cannot be expanded. Of several reasons the weightiest counts.
func (w *GridWorker) giveUp(outcome Outcome) { w.outcome = max(w.outcome, outcome) }

func (w *GridWorker) listOwn() {
	locals, table := w.state.Locals, w.tables.own
	offers := w.offers[:len(locals)]
	count := 0
	for node, code := range locals {
		own := table[int(code)*len(locals)+node]
		if own.first == 0 {
			w.giveUp(NewLesson)
		}
		offers[count] = offer{cases: own}
		count += int(flag(own.first != own.end))
	}
	w.offers = offers[:count]
}

func (w *GridWorker) listReceipts() {
	codes := w.codes
	for field := int(w.firstLink); field < len(codes); field++ {
		l := &w.links[field]
		b, code := &l.boxes[codes[field]], codes[l.node]
		for slots := b.deliverable &^ l.receivers[code].ignores; slots != 0; slots &= slots - 1 {
			if slot := slots.lowest(); slot < laterSlots {
				w.offerReceipt(*l.receipts.at(code, slot), place{uint32(field), slot})
				continue
			}
			w.slots = w.laterSlotsIn(b, true, w.slots[:0])
			for _, slot := range w.slots {
				w.offerReceipt(*l.receipts.at(code, slot), place{uint32(field), slot})
			}
		}
	}
}

func (w *GridWorker) offerReceipt(cases span, about place) {
	if cases.first == 0 {
		w.giveUp(NewLesson)
	}
	w.offers = append(w.offers, offer{cases, about})
}

// sortMoves fills steps with the moves that must be tried, and taken with the rules of the others. What a fork stands
// for joins the offers.
func (w *GridWorker) sortMoves(arrival footprint) {
	steps, taken := w.steps[:0], w.taken[:0]
	moves, footprints := w.moves, w.footprints.list
	for at := 0; at < len(w.offers); at++ {
		o := w.offers[at]
		for i := o.cases.first; i < o.cases.end; i++ {
			m := &moves[i]
			if m.kind != ordinary {
				w.resolve(i, o.about)
				continue
			}
			excused := arrival.excuses(&footprints[m.footprint])
			onlyCounts := int(flag(excused) & flag(!m.mayBlock))
			steps = append(steps, gridStep{i, o.about, excused})
			taken = append(taken, m.rule)
			steps = steps[:len(steps)-onlyCounts]
			taken = taken[:len(taken)-1+onlyCounts]
		}
	}
	w.steps, w.taken = steps, taken
}

// resolve deals with a move that is not ordinary.
func (w *GridWorker) resolve(move uint32, about place) {
	if w.moves[move].kind == unusual {
		w.giveUp(NotOnAGrid)
		return
	}
	w.offerReceipt(w.tables.follow(&w.state, w.moves[move].code), about)
}
