package conform

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim/service"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// historian searches for an execution whose events are those of a log. A step that emits nothing is silent.
//
// It always works on the furthest stage that has work left, and takes a silent step only when no trail there can show
// the next event. So a history that fits is explained with little search. For one that does not, every stage is worked
// out in full, which is the subset construction.
type historian struct {
	*lookahead
	events  []*entry
	byNode  [][]int // for each node, the positions of its events
	horizon int     // the search looks ahead only at the events before this position

	stages   []*stage // by the number of events that are explained; nil where there is none, or no more use for it
	furthest int      // the last stage that any trail has reached
	earliest int      // the stages before this one are finished, and no trail can enter them
	forgone  int      // the last stage that a dead end could have reached, had it been followed
}

// stage holds the trails that explain the same events, one for each state, in the order in which they were found.
type stage struct {
	trails   []*trail
	seen     map[string]bool
	offered  int // so many have tried to show the next event
	expanded int // so many have had their silent steps added
}

func (s *stage) finished() bool { return s == nil || s.expanded == len(s.trails) }

// decideHistory explains all the events, or finds the first that no execution goes on with.
func (m *matcher) decideHistory(events []*entry) (*finding, error) {
	ahead := newLookahead(m, emittersOf(m.Spec))
	h := newHistorian(ahead, events, len(events))
	if err := h.search(); err != nil {
		return &finding{trail: h.best()}, err
	}
	if h.furthest == len(events) {
		return &finding{outcome: Conforms, trail: h.best()}, nil
	}
	// A dead end may explain more events than any trail that was followed. So the longest prefix that fits has from
	// least to most events, and is found by halving. Most often it ends where the furthest dead end would have.
	least := h.furthest
	most := max(h.furthest, h.forgone)
	for guess := most; ; guess = (least + most) / 2 {
		h = newHistorian(ahead, events[:guess+1], guess)
		if err := h.search(); err != nil {
			return &finding{trail: h.best()}, err
		}
		switch {
		case h.furthest == guess:
			return &finding{outcome: Mismatch, trail: h.best(), stuck: events[guess : guess+1], others: h.stages[guess].trails[1:]}, nil
		case h.furthest > guess:
			least = guess + 1
		default:
			most = guess - 1
		}
		if least > most { // the searches disagree, so a limit has hidden some steps from one of them
			return &finding{trail: h.best()}, stopped(cmp.Or(m.gap, "the first event that does not fit was not found"))
		}
	}
}

func newHistorian(ahead *lookahead, events []*entry, horizon int) *historian {
	h := &historian{
		lookahead: ahead, events: events, horizon: horizon,
		byNode: make([][]int, ahead.Size), stages: make([]*stage, len(events)+1),
	}
	for position, e := range events[:horizon] {
		h.byNode[e.Node] = append(h.byNode[e.Node], position)
	}
	return h
}

// best returns a trail that explains the most events, or nil if there is no initial state yet.
func (h *historian) best() *trail {
	if h.stages[h.furthest] == nil {
		return nil
	}
	return h.stages[h.furthest].trails[0]
}

func (h *historian) search() error {
	for t, err := range h.initials() {
		if err == nil {
			err = h.add(t)
		}
		if err != nil {
			return err
		}
	}
	for at := 0; at >= h.earliest && h.furthest < len(h.events); {
		s := h.stages[at]
		var next []*trail
		switch {
		case s.finished():
			at--
			continue
		case s.offered < len(s.trails):
			next = h.show(s.trails[s.offered])
			s.offered++
		default:
			next = h.silentSteps(s.trails[s.expanded])
			s.expanded++
		}
		for _, t := range next {
			if h.isDeadEnd(t) {
				continue
			}
			if err := h.add(t); err != nil {
				return err
			}
			at = max(at, t.matched)
		}
		h.forgetFinished()
	}
	return nil
}

// isDeadEnd looks at the next event of the node that took a trail's last step.
func (h *historian) isDeadEnd(t *trail) bool {
	positions := h.byNode[t.step.Node]
	next, _ := slices.BinarySearch(positions, t.matched)
	if len(t.unshown) > 0 || next == len(positions) || h.outlookFor(t.state, h.events[positions[next]]) != impossible {
		return false
	}
	h.forgone = max(h.forgone, positions[next])
	return true
}

func (h *historian) add(t *trail) error {
	if h.stages[t.matched] == nil {
		h.stages[t.matched] = &stage{seen: map[string]bool{}}
	}
	s := h.stages[t.matched]
	key := h.keyOf(t, nil)
	for _, event := range t.unshown {
		key = service.AppendKey(key, event)
	}
	if s.seen[string(key)] {
		return h.budget.tick()
	}
	s.seen[string(key)] = true
	s.trails = append(s.trails, t)
	h.furthest = max(h.furthest, t.matched)
	return h.budget.visit(t)
}

func (h *historian) forgetFinished() {
	for h.earliest < h.furthest && h.stages[h.earliest].finished() {
		h.stages[h.earliest] = nil
		h.earliest++
	}
}

// silentSteps lists the ways to go on from a trail without an event.
func (h *historian) silentSteps(t *trail) []*trail {
	if len(t.unshown) > 0 || t.matched < h.horizon && h.outlookFor(t.state, h.events[t.matched]) != unsealed {
		return nil
	}
	var next []*trail
	for move, fault := range h.Candidates(t.state, h.emitters.maybeSilent) {
		if h.note(fault) {
			continue
		}
		for step := range h.Outcomes(t.state, move) {
			if len(step.Emitted) == 0 && h.isWhole(step) {
				next = append(next, t.then(step, nil))
			}
		}
	}
	return next
}

// show lists the ways to go on from a trail with a step that emits the next events of the log.
func (h *historian) show(t *trail) []*trail {
	if len(t.unshown) > 0 {
		return nil
	}
	var next []*trail
	due := h.events[t.matched:]
	for _, move := range h.showing(h.emitters, t.state, due[0]) {
		for step := range h.Outcomes(t.state, move) {
			count := 0
			for count < min(len(step.Emitted), len(due)) && describes(due[count], step.Emitted[count]) {
				count++
			}
			if count == 0 && len(step.Emitted) > 0 {
				continue
			}
			// A step that faults has no events, and may have been the one.
			if h.isWhole(step) && count > 0 {
				shown := t.then(step, due[count-1])
				shown.matched = t.matched + count
				shown.unshown = step.Emitted[count:]
				next = append(next, shown)
			}
		}
	}
	return next
}

// isWhole reports whether an execution can go on from a step. If not, the spec might have allowed more than is found.
func (h *historian) isWhole(step *machine.Step) bool {
	switch {
	case h.note(step.Fault):
	case step.Fault != nil:
		h.noteGap("no execution explains the log, but one that explains a part of it faults: " + step.Fault.Error())
	case step.Cut != nil:
		h.noteGap(fmt.Sprintf("no execution within the bound %s explains the log", step.Cut.Name))
	}
	return step.Continues()
}
