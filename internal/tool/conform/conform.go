// Package conform decides whether the log of an implementation is an execution of a spec.
//
// An explanation of a log is an execution whose steps agree with all that the log's lines say. There are three searches
// for one:
//
//   - One log of steps is followed line by line, with every state that it can have led to (ordered.go).
//   - Several logs have no common clock. A depth-first search interleaves them, and tries only one order of steps
//     that commute (interleave.go).
//   - A log of events alone, a history, leaves out the steps. They are filled in as the events need them (history.go).
//
// An explanation is a true execution of the plain machine, so "conforms" rests on no shortcut. The opposite verdict is
// given only after a search that left out nothing that matters. Package logfile reads the lines.
package conform

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform/logfile"
	"github.com/arrowcheck/arrowcheck/model"
)

// Options direct a run. What the scope leaves open is worked out from the logs, or searched.
type Options struct {
	model.Scope
	Names      []string // of the nodes, in the order of their numbers
	Properties []string // none means all that a finite execution can violate
	Events     bool     // read the log as a history, even if it has steps too
	Strict     bool     // a warning makes the verdict unknown

	MaxStates int64 // for the whole run; 0 for no limit
	MaxMemory int64 // in bytes; 0 for most of what the machine allows

	Progress func(nodes, matched int, states int64) // if set, it is called now and then
}

// entry is what one line of a log says.
type entry = logfile.Entry

// run is one call of Check.
type run struct {
	Options
	spec       *ir.Spec
	logs       []logfile.Log
	properties []*ir.Property
	budget     *budget
	survey     *logfile.Survey
	history    bool // the log is read for its events
	instances  int  // how many there are to try
}

// attempt is what came of one instance.
type attempt struct {
	*finding
	matcher *matcher // nil if the run ended before any instance
	reading *reading // nil if it ended before the logs were read
	err     error    // a fault in the logs, or a stopped
	doubt   string   // if it conforms: a warning of another instance, which fits the logs with a violation
}

// Check decides whether the logs, of which there is at least one, are an execution of the spec. An error is a fault
// in the input: a search that a budget or the context ends gives a report.
func Check(ctx context.Context, spec *ir.Spec, logs []logfile.Log, options Options) (*Report, error) {
	r := &run{Options: options, spec: spec, logs: logs, budget: newBudget(ctx, options)}
	best := r.search()
	if best.err != nil && !isStopped(best.err) {
		return nil, best.err
	}
	return r.report(best)
}

// search returns the first attempt that conforms or is stopped or, failing that, the one that came furthest.
func (r *run) search() attempt {
	bySize, err := r.plan()
	if err != nil {
		return attempt{finding: &finding{}, err: err}
	}
	var best, limited attempt
	var rivals []rival
	for _, configs := range bySize {
		var shared *reading
		for _, config := range configs {
			a := r.try(config, shared)
			switch {
			case isStopped(a.err):
				return a
			case a.outcome == Conforms:
				a.doubt = r.doubtFrom(rivals)
				return a
			case a.err == nil && a.outcome == Violation:
				rivals = append(rivals, r.rivalOf(a, config))
			}
			shared = a.reading
			if a.err == nil && a.matcher.gap != "" {
				limited = a
				limited.err = stopped(a.matcher.gap)
			}
			if best.finding == nil || a.reach() > best.reach() {
				best = a
			}
			if a.err != nil && a.trail == nil {
				break // no instance of this size can read the logs
			}
		}
	}
	if limited.finding != nil && best.err == nil {
		return limited
	}
	return best
}

// reach orders failed attempts. A line that one size of instance cannot read may be fine for another.
func (a attempt) reach() int {
	if a.err != nil {
		return 2*a.matched() - 1
	}
	return 2 * a.matched()
}

// plan looks through the logs, and lists the instances to try.
func (r *run) plan() (bySize [][]machine.Config, err error) {
	if r.properties, err = selectProperties(r.spec, r.Properties); err != nil {
		return nil, err
	}
	if r.Events && len(r.spec.Events) == 0 {
		return nil, errors.New("--events needs a spec that declares events, such as services/register")
	}
	if r.survey, err = logfile.Scan(r.spec, r.logs, r.openSize(r.spec), r.budget.tick); err != nil {
		return nil, err
	}
	if err := r.chooseReading(); err != nil {
		return nil, err
	}
	bySize, err = r.Options.instances(r.spec, r.survey.Nodes)
	for _, configs := range bySize {
		r.instances += len(configs)
	}
	return bySize, err
}

// chooseReading decides whether the logs are read for their steps or for their events.
func (r *run) chooseReading() error {
	r.history = r.Events || r.survey.HasEvent && !r.survey.HasStep
	subject := r.logs[0].Name + " has"
	if len(r.logs) > 1 {
		subject = "the logs have"
	}
	lines := text.Count(r.survey.Lines, "line")
	switch {
	case r.history && !r.survey.HasEvent || len(r.spec.Events) > 0 && !r.history && !r.survey.HasStep:
		return fmt.Errorf(`%s no event in %s; an event is a line such as {"node": 0, "event": %q}`, subject, lines, r.spec.Events[0].Name)
	case !r.history && !r.survey.HasStep:
		return fmt.Errorf(`%s no step in %s; a step is a line such as {"node": 0, "rule": "NAME"}`, subject, lines)
	case !r.history:
		return nil
	case len(r.logs) > 1:
		return errors.New("the logs have only events, whose order is what is checked; join them into one, in the order of their times")
	case len(r.Properties) > 0:
		return errors.New("--property does not apply to a log of events, which does not tell the states")
	}
	r.properties = nil
	return nil
}

// try searches one instance. It reads the logs, unless another instance of the same size has.
func (r *run) try(config machine.Config, read *reading) attempt {
	a := attempt{finding: &finding{}}
	if a.matcher, a.err = r.newMatcher(config); a.err != nil {
		return a
	}
	if read == nil {
		if read, a.err = r.read(a.matcher.Machine); a.err != nil {
			return a
		}
	}
	a.reading = read
	var contradicted *entry
	contradicted, a.err = a.matcher.begin(read.initials)
	switch {
	case a.err != nil:
	case contradicted != nil:
		a.finding = &finding{outcome: Mismatch, stuck: []*entry{contradicted}}
	case r.history:
		a.finding, a.err = a.matcher.decideHistory(read.logs[0])
	case len(r.logs) > 1:
		a.finding, a.err = newInterleaver(a.matcher, read.logs).decide()
	default:
		a.finding, a.err = a.matcher.decideOrdered(r.stream(read.decoder))
	}
	return a
}

// newMatcher leaves the bounds out of the machine: they keep a search finite, and a real system owes them nothing.
// The search for a history keeps them, because its log does not limit the steps.
func (r *run) newMatcher(config machine.Config) (*matcher, error) {
	config.Properties = slices.Clone(r.properties)
	if len(r.spec.Events) > 0 { // to keep the ghosts that flow into events
		itself := &ir.Service{Spec: r.spec, Events: r.spec.Events}
		config.Properties = append(config.Properties, &ir.Property{Kind: ir.Implements, Service: itself})
	}
	var lifted []*ir.Bound
	if !r.history {
		lifted = r.spec.Bounds
		unbounded := *r.spec
		unbounded.Bounds = nil
		config.Spec = &unbounded
	}
	for _, bound := range lifted { // to keep their ghosts
		config.Properties = append(config.Properties, &ir.Property{Kind: ir.Invariant, Cond: bound.Cond})
	}
	m, err := machine.New(config)
	if err != nil {
		return nil, err
	}
	runner := m.NewRunner()
	runner.StopWhen(r.budget.expired)
	found := &matcher{Runner: runner, budget: r.budget, properties: r.properties, bounds: lifted}
	return found, found.followServices()
}

// stream reads the one log of steps anew each time that it is ranged over.
func (r *run) stream(decoder *logfile.Decoder) iter.Seq2[*entry, error] {
	return func(yield func(*entry, error) bool) {
		decoder.Skipped = 0
		decoder.Entries(r.logs[0], r.budget.tick)(yield)
	}
}
