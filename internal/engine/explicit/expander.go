package explicit

import (
	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// safetyExpander is one goroutine's share of the safety search.
type safetyExpander struct {
	stepper
	search   *safety
	identity []uint8 // the renaming on an edge that leads nowhere

	ev             *eval.Evaluator
	watcher        watcher
	stateTests     []propertyTest
	stepTests      []propertyTest
	expanded       *packed.Vector // the current state: current, or one that the grid's worker holds
	before, after  value.State
	looking        bool // the evaluator sees the current state
	lookAtCurrent  func()
	onlySuccessors bool // steps are neither judged nor kept
	narrow         packed.NarrowWorker

	sightings map[event]*sighting
	tally     tally
	census    *censusTaker
	cuts      []cutStep // from the current state
	fairCuts  int64
}

// cutStep is a step that leads outside a bound.
type cutStep struct {
	bound int
	rule  *ir.Rule // nil for a fault of the environment
}

type propertyTest struct {
	*ir.Property
	test        func() (bool, *eval.Fault)
	existential bool
}

func (s *safety) newExpander(worker *packed.Worker) *safetyExpander {
	x := &safetyExpander{
		stepper: stepper{Worker: worker, space: s.space}, search: s, sightings: map[event]*sighting{}, tally: newTally(s.Spec),
		census: newCensusTaker(s.Tables),
	}
	if !s.Group.IsTrivial() {
		x.identity = symmetry.Identity(s.Size)
	}
	x.lookAtCurrent = x.look
	x.narrow.Narrow = s.narrow
	return x
}

// catchUp compiles the properties that are still open.
func (x *safetyExpander) catchUp() {
	x.watcher = x.search.watchlist.newWatcher(x.ev)
	x.stateTests = nil
	x.stepTests = nil
	for _, property := range x.search.open {
		kind := claim.KindOf(property)
		test := propertyTest{property, x.ev.Cond(property.Cond), kind.Existential}
		if kind.Method == claim.OnSteps {
			x.stepTests = append(x.stepTests, test)
		} else {
			x.stateTests = append(x.stateTests, test)
		}
	}
	x.ev.StopWhen(x.IsStopped)
	x.onlySuccessors = !x.search.keepEdges && len(x.stepTests) == 0
}

func (x *safetyExpander) Expand(state int, key []uint64, hint uint32, out *statespace.Successors) bool {
	if x.watcher.list != x.search.watchlist {
		x.catchUp()
	}
	x.looking = false
	x.expanded = &x.current
	if !x.addSuccessors(state, key, hint, out) {
		return false
	}
	if x.search.inCensus(state) {
		x.look()
		x.census.note(&x.before)
	}
	if !x.watcher.clears(x.expanded, x.lookAtCurrent) {
		x.judgeState(state)
	}
	return true
}

// addSuccessors takes the quickest way that serves a state.
func (x *safetyExpander) addSuccessors(state int, key []uint64, hint uint32, out *statespace.Successors) bool {
	switch {
	case x.space.gridLayout != nil:
		return x.expandOnGrid(state, key, hint, out)
	case x.space.leftGrid:
		return x.takeAll(state, key, 0, out)
	case x.onlySuccessors && x.narrow.Expand(key, hint, x.space.mostItems, &x.current, &out.Keys, &out.Hints):
		return true
	}
	return x.takeAll(state, key, hint, out)
}

func (x *safetyExpander) takeAll(state int, key []uint64, hint uint32, out *statespace.Successors) bool {
	transitions := x.transitionsOf(key)
	x.cuts = x.cuts[:0]
	x.fairCuts = 0
	for i := 0; i < len(transitions) && !x.Missed; i++ {
		if t := &transitions[i]; len(x.stepTests) > 0 || !packed.LeavesOut(hint, &x.current, t) {
			x.step(state, key, hint, t, out)
		}
	}
	if !x.Missed {
		x.count(transitions)
	}
	return !x.Missed
}

// takeTally returns the counts since it was last called.
func (x *safetyExpander) takeTally() tally {
	taken := x.tally
	taken.transitions += x.narrow.TakeFired(taken.fired)
	if x.onGrid != nil {
		taken.transitions += x.onGrid.TakeFired(taken.fired)
	}
	x.tally = newTally(x.Spec)
	return taken
}

func (x *safetyExpander) step(state int, key []uint64, hint uint32, t *packed.Transition, out *statespace.Successors) {
	cut, fault := x.take(&x.current, *t)
	if x.Missed { // next may still hold a message that is to be discarded, so nothing may be concluded from it
		return
	}
	if cut < 0 && fault == nil {
		if len(x.stepTests) > 0 {
			x.judgeStep(state, t)
		}
		if packed.LeavesOut(hint, &x.current, t) {
			return
		}
		renaming := x.emit(out)
		x.label(out, t, false, renaming)
		if x.search.usesHints() {
			out.Hints = append(out.Hints, x.Hint(t, renaming))
		}
		return
	}
	if fault != nil {
		x.noteFailure(claim.WellFormed, state, fault)
	} else {
		x.cuts = append(x.cuts, cutStep{cut, t.Move.Rule})
		if t.Duty.Forces() || t.Move.Internal() {
			x.fairCuts++
		}
	}
	// The step leads nowhere, but fairness must know that it is enabled.
	if x.search.keepEdges {
		out.Keys = append(out.Keys, key...)
		x.label(out, t, true, x.identity)
	}
}

func (x *safetyExpander) label(out *statespace.Successors, t *packed.Transition, blocked bool, renaming []uint8) {
	if x.search.keepEdges {
		out.Labels = fairness.AppendLabel(out.Labels, t.Duty, blocked, renaming)
	}
}

func (x *safetyExpander) count(transitions []packed.Transition) {
	x.tally.transitions += int64(len(transitions))
	for i := range transitions {
		if t := &transitions[i]; t.Plain || t.Move.Rule != nil {
			x.tally.fired[t.Rule]++
		}
	}
	for _, cut := range x.cuts {
		x.tally.cuts[cut.bound]++
		if cut.rule != nil {
			x.tally.cutOfRule[cut.rule.Index]++
		}
	}
	x.tally.fairCuts += x.fairCuts
}

func (x *safetyExpander) look() {
	if !x.looking {
		x.looking = true
		if x.expanded != &x.current {
			x.onGrid.State(packed.AllLinks)
		}
		x.View(x.expanded, &x.before)
		x.ev.SetState(&x.before)
	}
}

func (x *safetyExpander) judgeState(state int) {
	x.look()
	for _, property := range x.stateTests {
		holds, fault := property.test()
		if fault != nil || !holds && !property.existential {
			x.noteFailure(property.Property, state, fault)
		} else if holds && property.existential {
			x.note(event{property.Property, witness}, state, nil)
		}
	}
}

func (x *safetyExpander) judgeStep(state int, t *packed.Transition) {
	x.look()
	x.View(&x.next, &x.after)
	x.ev.SetNext(&x.after)
	bound := false
	for _, property := range x.stepTests {
		if !machine.SeesMove(property.Property, t.Move) {
			continue
		}
		if property.On != nil && !bound {
			t.Move.Bind(x.ev)
			bound = true
		}
		if holds, fault := property.test(); fault != nil || !holds {
			x.noteFailure(property.Property, state, fault)
		}
	}
}

// noteFailure records that a property is false or faults, or that the checker gave up on it.
func (x *safetyExpander) noteFailure(property *ir.Property, state int, fault *eval.Fault) {
	if fault != nil && fault.Limit {
		x.note(event{property, limit}, state, fault)
	} else {
		x.note(event{property, violation}, state, fault)
	}
}

func (x *safetyExpander) note(e event, state int, fault *eval.Fault) {
	if earlier := x.sightings[e]; earlier == nil || state < earlier.state {
		x.sightings[e] = &sighting{state: state, fault: fault}
	}
}
