package invariants

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/arrowcheck/arrowcheck/explore"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/traces"
)

const (
	stoppedEarly  = "stopped at the first violation"
	notWellFormed = "a rule faults, so some states are missing"
)

// decision is the verdict on one property of one instance.
type decision struct {
	verdict   Verdict
	reason    string
	trace     *traces.Trace
	unreached bool
}

func unknown(reason string) decision { return decision{verdict: Unknown, reason: reason} }

// shownBy gives a verdict only if the execution, run and judged again by the plain evaluator, bears it out.
func shownBy(run *execution.Execution, err error, property *ir.Property, verdict Verdict) decision {
	var trace *traces.Trace
	if err == nil {
		trace, err = traced.Certify(run, property)
	}
	if err != nil {
		return unknown("the search found a trace that could not be confirmed: " + err.Error())
	}
	return decision{verdict: verdict, reason: trace.Reason.Text, trace: trace}
}

// reasonFor says why a search ended early. The graph may be nil.
func (s *instanceSearch) reasonFor(err error, graph *explore.Graph) string {
	reason := err.Error()
	switch {
	case errors.Is(err, memory.ErrExhausted):
		reason = fmt.Sprintf("the memory budget of %s is used up", humanize.IBytes(uint64(s.memory.Limit())))
	case errors.Is(err, explore.ErrTooManyStates) && s.maxStates > 0:
		reason = fmt.Sprintf("the budget of %s states is used up", humanize.Comma(s.maxStates))
	}
	if graph != nil && graph.Levels > 0 {
		reason += fmt.Sprintf("; the search is complete to depth %d", graph.Levels-1)
	}
	return reason
}

// decideSafety decides well_formed, the invariants, the reachables and the step properties.
func (s *instanceSearch) decideSafety(ctx context.Context) {
	search, shortest := s.safety, s.shortestViolation()
	lost := s.findPathsAgain(ctx)
	for _, property := range append([]*ir.Property{nil}, search.properties...) {
		broken, witnessed := event{property, violation}, event{property, witness}
		switch gaveUp := search.sightings[event{property, limit}]; {
		case search.sightings[broken] != nil && broken.steps(search.sightings[broken]) <= shortest:
			s.decisions[property] = s.show(broken, Violated, lost)
		case s.stopped():
		case gaveUp != nil:
			s.decisions[property] = unknown(gaveUp.fault.Error())
		case search.sightings[witnessed] != nil:
			s.decisions[property] = s.show(witnessed, Holds, lost)
		case !s.result.Complete:
		case property == nil || property.Kind != ir.Reachable:
			s.decisions[property] = decision{verdict: Holds}
		case len(s.result.Bounds) > 0:
			s.decisions[property] = unknown("no witness within the bound " + strings.Join(s.result.Bounds, ", "))
		default:
			s.decisions[property] = decision{verdict: Violated, reason: "no reachable state satisfies it", unreached: true}
		}
	}
}

// findPathsAgain searches once more, keeping paths, if something was sighted after they were given up.
func (s *instanceSearch) findPathsAgain(ctx context.Context) error {
	var properties []*ir.Property
	deepest := -1
	for _, property := range append([]*ir.Property{nil}, s.safety.properties...) {
		for _, kind := range []eventKind{violation, witness} {
			if seen := s.safety.sightings[event{property, kind}]; seen != nil && seen.path == nil {
				properties, deepest = append(properties, property), max(deepest, seen.depth)
			}
		}
	}
	if deepest < 0 {
		return nil
	}
	properties = slices.DeleteFunc(slices.Compact(properties), func(p *ir.Property) bool { return p == nil })
	again, options := newSafety(s.safety.space, properties, true), s.options()
	again.lastDepth, options.KeepPaths, options.MaxStates = deepest, math.MaxInt, 0
	graph, err := explore.Search(ctx, again, options)
	graph.Close()
	for e, seen := range s.safety.sightings {
		if found := again.sightings[e]; seen.path == nil && found != nil {
			seen.path = found.path
		}
	}
	return err
}

// show turns a sighting into a trace. Lost is why it may have no path.
func (s *instanceSearch) show(e event, verdict Verdict, lost error) decision {
	seen := s.safety.sightings[e]
	if seen.path == nil {
		return unknown(fmt.Sprintf("a trace of %d steps exists, but could not be rebuilt: %s",
			e.steps(seen), s.reasonFor(cmp.Or(lost, errLostTrack), nil)))
	}
	r, err := s.safety.retrace(seen.path, s.safety.successor)
	if err != nil {
		return shownBy(nil, err, e.property, verdict)
	}
	if e.steps(seen) > seen.depth {
		judge := r.run.NewRunner()
		err = r.extend(func(step *machine.Step) bool {
			if e.property == nil {
				return step.Fault != nil && !step.Fault.Limit
			} else if !machine.Sees(e.property, step) {
				return false
			}
			judge.Look(machine.Scene{State: r.run.Last(), Next: step.Next, Move: &step.Move})
			holds, fault := judge.Holds(e.property.Cond)
			return !holds && (fault == nil || !fault.Limit)
		})
	}
	return shownBy(r.run, err, e.property, verdict)
}

func (s *instanceSearch) decideLiveness(ctx context.Context, graph *explore.Graph, property *ir.Property) decision {
	sp := s.safety.space
	question := &leadsTo{space: sp, graph: graph, property: property, workers: s.workers, premiseSeen: s.premiseSeen}
	lasso, faulting, err := question.decide(ctx, s.instanceJob)
	var start int
	switch {
	case err != nil:
		return unknown(s.reasonFor(err, nil))
	case faulting != nil && faulting.fault.Limit:
		return unknown(faulting.fault.Error())
	case faulting != nil:
		start = faulting.state
	case lasso != nil:
		start = lasso.Start
	case s.safety.tally.fairCuts > 0:
		return unknown("no violation within the bound " + strings.Join(s.result.Bounds, ", ") + ", which cut an action or a receive")
	default:
		return decision{verdict: Holds}
	}
	r, err := sp.retrace(sp.path(graph, start), s.safety.successor)
	if err != nil {
		return shownBy(nil, err, property, Violated)
	}
	if lasso != nil {
		err = r.close(lasso, func(state int) *packed.Vector { return sp.vector(graph, state) })
	}
	return shownBy(r.run, err, property, Violated)
}

func (s *instanceSearch) decideSerial(ctx context.Context, property *ir.Property) decision {
	config, pool := s.config, s.memory.NewPool()
	defer pool.Close()
	config.Properties, config.AllGhosts = []*ir.Property{property}, false
	sp, err := newSpace(ctx, config, s.group, 2, pool)
	if err != nil {
		return unknown(s.reasonFor(err, nil))
	}
	search, options := newSerial(sp, property, s.shortestViolation()), s.options()
	options.KeepEdges = true
	graph, err := explore.Search(ctx, search, options)
	defer graph.Close() //nolint:staticcheck // there is a graph even after an error
	s.result.SerialStates += int64(graph.States())
	switch {
	case search.violation != nil:
		run, err := search.counterexample()
		return shownBy(run, err, property, Violated)
	case err != nil:
		return unknown(s.reasonFor(err, graph))
	case search.doubt.reason != "":
		return unknown(search.doubt.reason)
	case !graph.Complete:
		return unknown(stoppedEarly)
	}
	isComparable := func(state int) bool {
		return search.learning.isComparable(&search.learning.current, search.learning.transitionsOf(graph.Key(state)))
	}
	if always, err := graph.AlwaysReaches(ctx, isComparable); err != nil {
		return unknown(s.reasonFor(err, nil))
	} else if !always {
		return unknown("some execution cannot be continued to a point of comparison")
	}
	return decision{verdict: Holds}
}

func (s *serial) counterexample() (*execution.Execution, error) {
	path := s.violation.path
	r, err := s.retrace(path, s.successor)
	if err != nil {
		return nil, err
	}
	if !s.refused {
		return r.run, nil
	}
	last := path[len(path)-1]
	for _, t := range slices.Clone(s.learner.Transitions(last)) {
		s.learning.refusal = -1
		if s.learning.advance(0, last, t); s.learning.refusal >= 0 {
			return r.run, r.extend(func(step *machine.Step) bool {
				return step.Continues() && step.Rule == t.Move.Rule && r.naming[step.Node] == t.Node
			})
		}
	}
	return nil, errLostTrack
}

// writeResults applies the rules that hold across properties, and fills in the report.
func (s *instanceSearch) writeResults() {
	shortest := math.MaxInt
	for property, d := range s.decisions {
		if d.verdict == Violated && d.trace != nil && !s.keepGoing && (property == nil || property.Kind != ir.Liveness) {
			shortest = min(shortest, len(d.trace.Steps))
		}
	}
	faults := s.safety != nil && s.safety.sightings[event{nil, violation}] != nil
	for i, property := range append([]*ir.Property{nil}, s.config.Properties...) {
		d, decided := s.decisions[property]
		switch counterexample := d.verdict == Violated && d.trace != nil; {
		case counterexample && len(d.trace.Steps) <= shortest:
		case shortest < math.MaxInt:
			d = unknown(stoppedEarly)
		case !decided:
			d = unknown(cmp.Or(s.undecided, stoppedEarly))
		case faults && d.verdict != Unknown:
			d = unknown(notWellFormed)
		}
		result := &s.result.Properties[i]
		result.Verdict, result.Reason, result.Trace, result.Unreached = d.verdict, d.reason, d.trace, d.unreached
	}
}
