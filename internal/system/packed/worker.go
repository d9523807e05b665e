package packed

import (
	"cmp"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Worker is one goroutine's access to the tables.
type Worker struct {
	*Tables

	// Missed says that something was not in the tables, so that results since it was last cleared mean nothing.
	Missed bool

	learns      bool
	runner      *machine.Runner
	view        value.State
	viewed      bool // view holds the state whose transitions are being listed
	transitions []Transition
	kept        []uint32
	canon       canonicalizer
}

// NewWorker returns a worker that only reads the tables.
func (t *Tables) NewWorker() *Worker { return &Worker{Tables: t, runner: t.newRunner()} }

// NewLearner returns a worker that never misses. No other worker may run while it does.
func (t *Tables) NewLearner() *Worker {
	w := t.NewWorker()
	w.learns = true
	return w
}

// mayLearn is called on a miss.
func (w *Worker) mayLearn() bool {
	w.Missed = !w.learns
	return w.learns
}

// noPlace is the Taken of a transition that is about no message.
const noPlace = -1

// Transitions lists the enabled transitions of a vector's first state. The list is good until the next call.
func (w *Worker) Transitions(v *Vector) []Transition {
	list := w.transitions[:0]
	w.viewed = false
	for node, code := range v.Locals[:w.nodes] {
		own := w.own[w.index(node, code)]
		if own.first == 0 && w.mayLearn() {
			own = w.teacher.learnOwn(v, node)
		}
		if own.first != own.end {
			list = w.appendEnabled(list, v, own, noPlace)
		}
	}
	previous := noRank
	for place, id := range v.Items {
		rank := w.ranks[id]
		if rank == previous || Tag(rank>>tagShift) != InTransit {
			continue
		}
		previous = rank
		receipt := w.receipts.get(pairOf(id, v.Locals[w.items[id].node]))
		if receipt == 0 && w.mayLearn() {
			receipt = w.teacher.learnReceipt(v, id)
		}
		if cases := w.lessons[receipt].span; cases.first != cases.end {
			list = w.appendEnabled(list, v, cases, place)
		}
	}
	w.transitions = list
	return list
}

func (w *Worker) appendEnabled(list []Transition, v *Vector, cases span, place int) []Transition {
	for i := cases.first; i < cases.end; i++ {
		switch c := &w.cases[i]; {
		case c.Plain:
			list = append(list, Transition{Case: c, Taken: place})
		case c.fork != 0:
			list = w.appendEnabled(list, v, w.casesOf(v, c), place)
		default:
			if enabled, fault := w.enabled(v, c, place); enabled {
				list = append(list, Transition{c, place, fault})
			}
		}
	}
	return list
}

// casesOf returns the cases that a fork has for a state.
func (w *Worker) casesOf(v *Vector, fork *Case) span {
	cases := w.follow(v, fork.fork)
	if cases.first == 0 && w.mayLearn() {
		return w.teacher.learnFork(v, fork)
	}
	return cases
}

// enabled tests what a case cannot know: the budgets, an assume, and the room in channels.
func (w *Worker) enabled(v *Vector, c *Case, place int) (bool, *eval.Fault) {
	switch {
	case c.guardFaults:
		return true, c.Fault
	case c.spends != 0 && occurrences(v.Items, c.spends) >= w.Budget(c.Move.Kind):
		return false, nil
	case c.copies && w.isFull(v.Items, v.Items[place], 0):
		w.NoteFull(w.items[v.Items[place]].channel)
		return false, nil
	}
	if c.Move.Rule != nil && c.Move.Rule.Assume != nil {
		if !w.viewed {
			w.View(v, &w.view)
			w.viewed = true
		}
		// A faulting assume is one transition, whatever the rule would choose.
		if assumed, fault := w.runner.Assumed(&w.view, c.Move); !assumed || fault != nil {
			return assumed && !c.laterChoice, fault
		}
	}
	return !c.bounded || w.hasRoom(v, c, place), c.Fault
}

// Apply sets next to the vector after a transition that does not fault. It returns the fault of a discard, if any.
func (w *Worker) Apply(v *Vector, t Transition, next *Vector) *eval.Fault {
	next.Locals = append(next.Locals[:0], v.Locals...)
	next.Locals[t.Node] = t.Code
	if len(v.Cells) > 0 {
		next.Cells = append(next.Cells[:0], v.Cells...)
	}
	if t.consumes {
		next.Items = append(append(next.Items[:0], v.Items[:t.Taken]...), v.Items[t.Taken+1:]...)
	} else {
		next.Items = append(next.Items[:0], v.Items...)
	}
	if !t.simple {
		return w.applyRest(t, next)
	}
	for _, id := range t.Sent {
		next.Items = w.Insert(next.Items, id)
	}
	return nil
}

func (w *Worker) applyRest(t Transition, next *Vector) *eval.Fault {
	for _, write := range t.writes {
		next.Cells[write.cell] = write.code
	}
	if t.copies {
		next.Items = slices.Insert(next.Items, t.Taken, next.Items[t.Taken])
	}
	if t.spends != 0 {
		next.Items = w.Insert(next.Items, t.spends)
	}
	for _, id := range t.Sent {
		next.Items = w.post(next.Items, id)
	}
	if len(w.Spec.Discards) == 0 {
		return nil
	}
	return w.discard(t, next)
}

// discard removes the messages that a transition has made pointless. None was before it.
func (w *Worker) discard(t Transition, next *Vector) (fault *eval.Fault) {
	kept := w.kept[:0]
	for _, id := range next.Items {
		it := &w.items[id]
		affected := len(t.writes) > 0 || t.changesLocal && it.node == int(t.Node) || slices.Contains(t.Sent, id)
		if affected && it.tag == InTransit && w.Discardable(it.message().Kind()) {
			if verdict := w.verdictOn(next, id); verdict.first != verdict.end {
				fault = cmp.Or(fault, w.cases[verdict.first].Fault)
				continue
			}
		}
		kept = append(kept, id)
	}
	w.kept = next.Items
	next.Items = kept
	return fault
}

// verdictOn returns one case if a message is discarded or its discard faults, and otherwise none.
func (w *Worker) verdictOn(v *Vector, id uint32) span {
	verdict := w.verdicts.get(pairOf(id, v.Locals[w.items[id].node]))
	if verdict == 0 && w.mayLearn() {
		verdict = w.teacher.learnVerdict(v, id)
	}
	cases := w.lessons[verdict].span
	if cases.first != cases.end && w.cases[cases.first].fork != 0 {
		return w.casesOf(v, &w.cases[cases.first])
	}
	return cases
}

// Outside returns the first bound that a vector's first state is outside of, or nil.
func (w *Worker) Outside(v *Vector) (*ir.Bound, *eval.Fault) {
	if len(w.Spec.Bounds) == 0 {
		return nil, nil
	}
	w.View(v, &w.view)
	return w.runner.Outside(&w.view)
}
