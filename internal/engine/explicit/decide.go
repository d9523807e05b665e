package explicit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// reasonFor says why a search ended early. The graph may be nil.
func (s *instanceSearch) reasonFor(err error, graph *statespace.Graph) string {
	reason := err.Error()
	switch {
	case errors.Is(err, memory.ErrExhausted):
		reason = memory.UsedUp(s.Memory.Limit())
	case errors.Is(err, statespace.ErrTooManyStates) && s.MaxStates > 0:
		reason = fmt.Sprintf("the budget of %s states is used up", humanize.Comma(s.MaxStates))
	}
	if graph != nil && graph.Levels > 0 {
		reason += fmt.Sprintf("; the search is complete to depth %d", graph.Levels-1)
	}
	return reason
}

// decideSafety decides well_formed, the invariants, the reachables and the step properties.
func (s *instanceSearch) decideSafety(ctx context.Context) {
	search := s.safety
	shortest := s.shortestViolation()
	lost := s.findPathsAgain(ctx)
	overtime := overtime{ctx: ctx}
	show := func(e event, verdict engine.Verdict) engine.Decision {
		if overtime.isOver() {
			return s.unshown(e, context.Cause(ctx))
		}
		return s.show(e, verdict, lost)
	}
	for _, property := range claim.WithWellFormed(search.properties) {
		broken := event{property, violation}
		witnessed := event{property, witness}
		switch gaveUp := search.sightings[event{property, limit}]; {
		case search.sightings[broken] != nil && broken.steps(search.sightings[broken]) <= shortest:
			s.decisions[property] = show(broken, engine.Violated)
		case s.stopped():
		case gaveUp != nil:
			s.decisions[property] = engine.Undecided(gaveUp.fault.Error())
		case search.sightings[witnessed] != nil:
			s.decisions[property] = s.doubtIfUnfinished(property, show(witnessed, engine.Holds))
		case !s.outcome.Complete:
		case !claim.KindOf(property).Existential:
			s.decisions[property] = engine.Decision{Verdict: engine.Holds}
		case len(s.outcome.Bounds) > 0:
			s.decisions[property] = engine.Undecided("no witness within the bound " + strings.Join(s.outcome.Bounds, ", "))
		default:
			s.decisions[property] = engine.Decision{Verdict: engine.Violated, Reason: "no reachable state satisfies it", Unreached: true}
		}
	}
}

// doubtIfUnfinished keeps a witness but takes back its "holds", if a state that the search did not reach could still
// violate the property by a fault.
func (s *instanceSearch) doubtIfUnfinished(property *ir.Property, witnessed engine.Decision) engine.Decision {
	if witnessed.Verdict == engine.Holds && !s.outcome.Complete && property.Cond.MayFaultInProperty() {
		witnessed.Verdict = engine.Unknown
		witnessed.Reason = "it has a witness, but could fault in a state that the search did not reach"
	}
	return witnessed
}

// findPathsAgain searches once more, keeping paths, if something was sighted after they were given up.
func (s *instanceSearch) findPathsAgain(ctx context.Context) error {
	var properties []*ir.Property
	deepest := -1
	for _, property := range claim.WithWellFormed(s.safety.properties) {
		for _, kind := range []eventKind{violation, witness} {
			if seen := s.safety.sightings[event{property, kind}]; seen != nil && seen.path == nil {
				properties = append(properties, property)
				deepest = max(deepest, seen.depth)
			}
		}
	}
	if deepest < 0 {
		return nil
	}
	properties = slices.DeleteFunc(slices.Compact(properties), func(p *ir.Property) bool { return p == claim.WellFormed })
	again := newSafety(s.safety.space, properties, true)
	again.lastDepth = deepest
	again.triedGrid = true // the first search has had that choice, even if it then was resumed and has forgotten
	options := searchOptions(s.Job)
	options.KeepPaths = math.MaxInt
	options.MaxStates = 0
	if s.undecided == "" { // so the tables, which this search begins with, are the same in every run
		options.Folder = s.Folder.Part("paths")
	}
	graph, err := statespace.Search(ctx, again, options)
	graph.Close()
	for e, seen := range s.safety.sightings {
		if found := again.sightings[e]; seen.path == nil && found != nil {
			seen.path = found.path
		}
	}
	return err
}

// overtimeLength is how long a search that was told to stop may still confirm what it has sighted.
const overtimeLength = 200 * time.Millisecond

// overtime begins when it is first asked after the end of its context, so that one more piece of work is always done.
type overtime struct {
	ctx context.Context
	end time.Time
}

func (o *overtime) isOver() bool {
	if o.ctx.Err() == nil {
		return false
	}
	if o.end.IsZero() {
		o.end = time.Now().Add(overtimeLength)
		return false
	}
	return time.Now().After(o.end)
}

// unshown is the decision on a sighting that got no trace.
func (s *instanceSearch) unshown(e event, why error) engine.Decision {
	return engine.Undecided(fmt.Sprintf("a trace of %d steps exists, but could not be rebuilt: %s",
		e.steps(s.safety.sightings[e]), s.reasonFor(why, nil)))
}

// show turns a sighting into a trace. Lost is why it may have no path.
func (s *instanceSearch) show(e event, verdict engine.Verdict, lost error) engine.Decision {
	seen := s.safety.sightings[e]
	if seen.path == nil {
		return s.unshown(e, cmp.Or(lost, errLostTrack))
	}
	r, err := s.safety.retrace(seen.path, s.safety.successor)
	if err != nil {
		return engine.Unconfirmed(err)
	}
	if e.steps(seen) > seen.depth {
		judge := r.run.NewRunner()
		err = r.extend(func(step *machine.Step) bool {
			if e.property == claim.WellFormed {
				return step.Fault != nil && !step.Fault.Limit
			}
			if !machine.Sees(e.property, step) {
				return false
			}
			judge.Look(machine.Scene{State: r.run.Last(), Next: step.Next, Move: &step.Move})
			holds, fault := judge.Holds(e.property.Cond)
			return !holds && (fault == nil || !fault.Limit)
		})
	}
	if err != nil {
		return engine.Unconfirmed(err)
	}
	return engine.ShownBy(r.run, e.property, verdict)
}

// reconcile applies the rules that hold across properties, and leaves none without a decision.
func (s *instanceSearch) reconcile() map[*ir.Property]engine.Decision {
	shortest := math.MaxInt
	for property, d := range s.decisions {
		if d.HasCounterexample() && !s.KeepGoing && !claim.KindOf(property).NeedsLasso() {
			shortest = min(shortest, len(d.Evidence.Run.Steps))
		}
	}
	faults := s.safety != nil && s.safety.sightings[event{claim.WellFormed, violation}] != nil
	final := map[*ir.Property]engine.Decision{}
	for _, property := range claim.WithWellFormed(s.Config.Properties) {
		d, decided := s.decisions[property]
		switch {
		case d.HasCounterexample() && len(d.Evidence.Run.Steps) <= shortest:
		case shortest < math.MaxInt:
			d = engine.Undecided(engine.StoppedEarly)
		case !decided:
			d = engine.Undecided(cmp.Or(s.undecided, engine.StoppedEarly))
		case faults && d.Verdict != engine.Unknown:
			d = engine.Undecided(engine.NotWellFormed)
		}
		final[property] = d
	}
	return final
}
