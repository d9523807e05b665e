package claim

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// wait follows the subjects of a liveness property. Each word is for one evaluation of its sides.
type wait struct {
	idleProbe
	property *ir.Property
	sides    *Sides
	err      error // why there are no sides

	now        []uint64 // the subjects that await the goal
	throughout []uint64 // those that have done so since the lap began
	asked      bool
}

func watchLiveness(m *Monitor, property *ir.Property) probe {
	sides, err := NewSides(m.ev, property)
	return &wait{property: property, sides: sides, err: err}
}

func (w *wait) begin(*Monitor) *Ending {
	if w.err != nil {
		return &Ending{Unknown: w.err.Error()}
	}
	w.now = make([]uint64, w.sides.Evaluations())
	w.throughout = make([]uint64, w.sides.Evaluations())
	return nil
}

func (w *wait) state(m *Monitor) *Ending {
	for i := range w.now {
		premise, goal, fault := w.sides.Evaluate(i)
		if fault != nil {
			return m.endingOf(false, fault)
		}
		w.asked = w.asked || premise != 0
		w.now[i] = (w.now[i] | premise) &^ goal
		w.throughout[i] &= w.now[i]
	}
	return nil
}

func (w *wait) notePremises(seen map[*ir.Expr]bool) {
	if w.asked {
		seen[w.property.Cond] = true
	}
}

func (w *wait) startLap() { copy(w.throughout, w.now) }

func (w *wait) wouldShow(how future) bool { return w.conclude(how) }

func (w *wait) conclude(how future) (violated bool) {
	waiting := w.now
	if how == repeatsLap {
		waiting = w.throughout
	}
	return slices.ContainsFunc(waiting, func(subjects uint64) bool { return subjects != 0 })
}
