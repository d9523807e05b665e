package conform

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform/logfile"
)

// historian searches for an execution whose events are those of a log. A step that emits nothing is silent.
//
// It always works on the furthest stage that has work left, and takes a silent step only when no trail there can show
// the next event. So a history that fits is explained with little search. For one that does not, every stage is worked
// out in full, which is the subset construction.
type historian struct {
	*matcher
	events   []*entry
	emitters []emitter // by the rule's index
	stages   []*stage  // by the number of events that are explained; nil where there is none, or no more use for it
	furthest int       // the last stage that any trail has reached
	earliest int       // the stages before this one are finished, and no trail can enter them
}

// stage holds the trails that explain the same events, one for each state, in the order in which they were found.
type stage struct {
	trails   []*trail
	seen     map[string]bool
	offered  int // so many have tried to show the next event
	expanded int // so many have had their silent steps added
}

func (s *stage) finished() bool { return s == nil || s.expanded == len(s.trails) }

func newHistorian(m *matcher, events []*entry) *historian {
	h := &historian{matcher: m, events: events, stages: make([]*stage, len(events)+1)}
	for _, rule := range m.Spec.Rules {
		h.emitters = append(h.emitters, emitterOf(rule))
	}
	return h
}

func (h *historian) decide() (*finding, error) {
	err := h.search()
	last := h.stages[h.furthest]
	found := &finding{}
	if last != nil {
		found.trail = last.trails[0]
	}
	switch {
	case err != nil:
	case h.furthest == len(h.events):
		found.outcome = Conforms
	default:
		found.outcome = Mismatch
		found.stuck = []*entry{h.events[h.furthest]}
		found.others = last.trails[1:]
	}
	return found, err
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
			if err := h.add(t); err != nil {
				return err
			}
			at = max(at, t.matched)
		}
		h.forgetFinished()
	}
	return nil
}

func (h *historian) add(t *trail) error {
	if h.stages[t.matched] == nil {
		h.stages[t.matched] = &stage{seen: map[string]bool{}}
	}
	s := h.stages[t.matched]
	key := h.keyOf(t, nil)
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
	var next []*trail
	maybeSilent := func(move machine.Move) bool { return move.Rule == nil || !h.emitters[move.Rule.Index].always }
	for move, fault := range h.Candidates(t.state, maybeSilent) {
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
	var next []*trail
	due := h.events[t.matched:]
	for _, move := range h.showing(t.state, due[0]) {
		for step := range h.Outcomes(t.state, move) {
			// The log may end in the middle of a step.
			count := min(len(step.Emitted), len(due))
			if slices.EqualFunc(due[:count], step.Emitted[:count], describes) && h.isWhole(step) && count > 0 {
				shown := t.then(step, due[count-1])
				shown.matched = t.matched + count
				next = append(next, shown)
			}
		}
	}
	return next
}

func describes(e *entry, event value.Event) bool {
	return e.Node == event.Node && e.Emits[0].Describes(event)
}

// showing lists the moves that may begin by emitting an entry's event.
func (h *historian) showing(s *value.State, e *entry) []machine.Move {
	var moves []machine.Move
	wanted := e.Emits[0]
	for _, rule := range h.Spec.Rules {
		emitter := &h.emitters[rule.Index]
		if rule.Kind != ir.Receive && emitter.mayBeginWith(wanted.Event) && h.Offers(s, rule, e.Node) {
			moves = append(moves, h.instances(rule, emitter.parameters(wanted), e)...)
		}
	}
	receipts := func(move machine.Move) bool {
		return move.Node == e.Node && move.Rule != nil && move.HasMessage() && h.emitters[move.Rule.Index].mayBeginWith(wanted.Event)
	}
	for move := range h.Candidates(s, receipts) {
		moves = append(moves, move)
	}
	return moves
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

// emitter is what the text of a rule tells of its events. It spares the search from trying every value of a parameter,
// so that a service can have a large range of values.
type emitter struct {
	events []*ir.Event // all that it may emit
	always bool        // every step that does not fault emits something
	first  *ir.Stmt    // the emit that every such step reaches before any other, or nil
	params []*ir.Local
}

func emitterOf(rule *ir.Rule) emitter {
	e := emitter{params: rule.Params}
	mayHaveReturned := false
	for _, stmt := range rule.Body {
		if stmt.Kind == ir.Emit && !mayHaveReturned {
			e.always = true
			if len(e.events) == 0 {
				e.first = stmt
			}
		}
		ir.EachStmt([]*ir.Stmt{stmt}, func(inner *ir.Stmt) {
			mayHaveReturned = mayHaveReturned || inner.Kind == ir.Return
			if inner.Kind == ir.Emit {
				e.events = append(e.events, inner.Event)
			}
		})
	}
	return e
}

func (e *emitter) mayBeginWith(event *ir.Event) bool {
	if e.first != nil {
		return e.first.Event == event
	}
	return slices.Contains(e.events, event)
}

// parameters returns those that the rule's first event gives away, by having them as its fields.
func (e *emitter) parameters(shown logfile.Emit) logfile.Facts {
	if e.first == nil {
		return nil
	}
	var given logfile.Facts
	for _, field := range shown.Fields {
		arg := e.first.Args[field.Index]
		if arg.Op == ir.OpConvert && arg.Type.Kind == ir.OptionalType && arg.Type.Elem.Same(arg.Args[0].Type) && !field.Value.IsNone() {
			arg = arg.Args[0]
		}
		if param := slices.Index(e.params, arg.Local); arg.Op == ir.OpLocal && param >= 0 {
			given = append(given, logfile.Fact{Index: param, Value: field.Value})
		}
	}
	return given
}
