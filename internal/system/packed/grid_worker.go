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
// It expands a state in passes: it lists the lessons that apply, then their moves, and then takes those. A processor
// foresees few of the tests in that, so most entries are written regardless, and the test only decides whether their
// list grows.
type GridWorker struct {
	*Grid

	// KeepEdges has every transition appended, with its label. Otherwise the successors get hints, and those are left
	// out that are sure to be found anyway.
	KeepEdges bool

	learns bool

	// The state that is being expanded.
	layout      []field
	codes       []uint32 // by field
	state       Vector   // its Locals and Cells are parts of codes
	outcome     Outcome
	arrival     footprint // of the step that found it
	offers      []span
	filled      []uint32 // the fields of its links that are not empty
	quick, slow []uint32 // its moves
	taken       []uint32 // the rule of each of its transitions

	fired []int64 // by rule, and one more for the steps without a rule
	slots []uint32
	trial []uint32

	// Only a learner has these.
	roomy  *GridLayout
	unused statespace.Successors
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
	w.unused.Keys = w.unused.Keys[:0]
	w.unused.Hints = w.unused.Hints[:0]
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
		w.trial[at.field] = w.changed(w.trial[at.field], at.addition())
		if w.trial[at.field] == unknownBox {
			return false
		}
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
	for i := 0; links != 0 && i < len(w.filled); i++ {
		if field := w.filled[i]; links>>min(field-w.firstLink, wordBits-1)&1 != 0 {
			for _, id := range w.links[field].boxes[w.codes[field]].items { //nolint:staticcheck // too short for a copy to pay
				items = append(items, id)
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
	w.arrival = w.footprints.list[footprintIn(hint)]
	w.listMoves(len(key) <= 2 && !w.KeepEdges && !w.learns)
	if len(w.quick) > 0 {
		first := len(out.Keys)
		needed := w.takeQuickly(w.quick, key, out)
		for i := 0; w.hasDiscards && i < needed; i++ {
			w.discard(&w.moves[w.quick[i]], out.Keys[first+i*len(key):])
		}
	}
	for _, move := range w.slow {
		w.take(&w.moves[move], key, out)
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
		w.offers = make([]span, 0, len(w.codes)+cachePadding)
		w.filled = make([]uint32, 0, len(w.codes)+cachePadding)
	}
	w.layout = layout.fields
	codes := w.codes[:len(layout.fields)]
	for i, f := range layout.fields[:w.firstLink] {
		codes[i] = f.in(key)
	}
	filled := w.filled[:len(codes)]
	count := 0
	for i := int(w.firstLink); i < len(codes); i++ {
		code := layout.fields[i].in(key)
		codes[i] = code
		filled[count] = uint32(i)
		count += int(flag(code != 0))
	}
	w.filled = filled[:count]
}

// giveUp notes why the state cannot be expanded. Of several reasons the weightiest counts.
func (w *GridWorker) giveUp(outcome Outcome) { w.outcome = max(w.outcome, outcome) }

func (w *GridWorker) listOwn() {
	locals := w.state.Locals
	table := w.tables.own
	offers := w.offers[:len(locals)]
	count := 0
	for node, code := range locals {
		own := table[int(code)*len(locals)+node]
		if own.first == 0 {
			w.giveUp(NewLesson)
		}
		offers[count] = own
		count += int(flag(own.first != own.end))
	}
	w.offers = offers[:count]
}

func (w *GridWorker) listReceipts() {
	codes := w.codes
	for _, field := range w.filled {
		l := &w.links[field]
		code := codes[l.node]
		wanted := l.boxes[codes[field]].deliverable &^ l.receivers[code].ignores
		for slots := wanted; slots != 0; slots = withoutLowest(slots) {
			if slot := slots.lowest(); slot < laterSlots {
				w.offer(*l.receipts.at(code, slot))
			} else {
				w.offerLaterSlots(l, codes[field], code)
			}
		}
	}
}

func (w *GridWorker) offerLaterSlots(l *link, box, code uint32) {
	w.slots = w.laterDeliverables(&l.boxes[box], w.slots[:0])
	for _, slot := range w.slots {
		w.offer(*l.receipts.at(code, slot))
	}
}

func (w *GridWorker) offer(cases span) {
	if cases.first == 0 {
		w.giveUp(NewLesson)
	}
	w.offers = append(w.offers, cases)
}

// listMoves sorts the moves of the offers into quick and slow ones, and only counts a quick one that is sure to be
// enabled and to find nothing new. What a fork stands for joins the offers.
func (w *GridWorker) listMoves(allowQuick bool) {
	list := w.quick[:0]
	taken := w.taken[:0]
	moves := w.moves
	w.slow = w.slow[:0]
	for at := 0; at < len(w.offers); at++ { //nolint:intrange // the list grows
		for i, end := w.offers[at].first, w.offers[at].end; i < end; i++ {
			switch m := &moves[i]; {
			case m.kind == quick && allowQuick:
				onlyCounted := int(flag(w.arrival.excuses(&m.footprint)) &^ flag(m.mayBlock))
				list = append(list, i)[:len(list)+1-onlyCounted]
				taken = append(taken, m.rule)[:len(taken)+onlyCounted]
			case m.kind == forked:
				w.offer(w.tables.follow(&w.state, m.code))
			default:
				w.slow = append(w.slow, i)
			}
		}
	}
	w.quick = list
	w.taken = taken
}
