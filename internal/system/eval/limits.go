package eval

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// MaxWork is the most loop turns and calls that one rule or one property may take in one state.
const MaxWork = 1 << 26

const (
	turnsBetweenPolls = 1 << 16 // about a millisecond
	turnsToBegin      = 16      // so that many small evaluations lead to a poll too
)

// meter counts turns. The evaluation that is running has work+reserve of them left, and polls when work runs out.
type meter struct {
	work, reserve int
	stopped       func() bool
}

// StopWhen has the evaluator call stopped about once in each millisecond of work. While that returns true,
// evaluations end at once, with a fault whose Limit and Stopped are set. Nil turns this off.
func (ev *Evaluator) StopWhen(stopped func() bool) { ev.stopped = stopped }

// rewind gives a new evaluation all its turns.
func (ev *Evaluator) rewind() {
	ev.work -= turnsToBegin
	ev.reserve = MaxWork - ev.work
	if ev.work < 0 {
		ev.poll(&ir.Span{})
	}
}

// spend accounts for work, and reports whether to go on with it.
func (ev *Evaluator) spend(amount int, at *ir.Span) bool {
	ev.work -= amount
	return ev.work >= 0 || ev.poll(at)
}

func (ev *Evaluator) poll(at *ir.Span) bool {
	left := ev.work + ev.reserve
	if left < 0 {
		return ev.giveUp(at, "evaluating this takes more than %d turns, which is the limit", MaxWork)
	}
	if ev.stopped != nil && ev.stopped() {
		if ev.fault == nil {
			ev.fault = &Fault{Span: *at, Reason: "the search was stopped", Limit: true, Stopped: true}
		}
		return false
	}
	ev.work = min(left, turnsBetweenPolls)
	ev.reserve = left - ev.work
	return true
}

// fits reports whether a set or sequence of that size may be built.
func (ev *Evaluator) fits(size uint64, at *ir.Span) bool {
	if size > value.MaxItems {
		return ev.giveUp(at, "this has more than %d elements, which is the limit", value.MaxItems)
	}
	return ev.spend(int(size), at)
}

// kept makes a collection inside a collection costly, so that the limit on work also limits memory.
func (ev *Evaluator) kept(v value.Value, at *ir.Span) value.Value {
	const turnsPerElement = 32
	ev.spend(turnsPerElement*len(v.Items()), at)
	return v
}

func (ev *Evaluator) giveUp(at *ir.Span, format string, limit int) bool {
	if ev.fault == nil {
		ev.fault = &Fault{Span: *at, Reason: fmt.Sprintf(format, limit), Limit: true}
	}
	return false
}
