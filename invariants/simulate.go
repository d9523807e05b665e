package invariants

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

// The sizes of a simulation.
const (
	defaultWalks = 200
	defaultSteps = 1000
	maxSteps     = 10_000_000
)

// SimulateOptions direct a simulation. Of the Options, NoSymmetry has no effect: a walk stores no state.
type SimulateOptions struct {
	Options
	Seed     uint64
	Walks    int64 // for each size; 0 for 200
	Steps    int64 // the most in one walk; 0 for 1,000
	KeepWalk bool  // give each instance that passes its first walk as a trace
}

// Simulate judges seeded random executions, at sizes that Check cannot reach. It watches every kind of property but
// reachability. It never says Holds: a run that did its walks and found nothing has the verdict Passed.
func Simulate(ctx context.Context, spec *model.Spec, options SimulateOptions) (*Report, error) {
	s, err := newSimulation(ir.Unseal(spec), options)
	if err != nil {
		return nil, err
	}
	for index, nodes := range s.sizes {
		outcome, err := s.walkAll(ctx, index)
		if err != nil {
			return nil, err
		}
		result, err := s.resultOf(ctx, nodes, outcome)
		if err != nil {
			return nil, err
		}
		result.Index = index
		s.report.Instances = append(s.report.Instances, result)
		if s.report.Stopped != "" || outcome.hasViolation() && !s.KeepGoing {
			break
		}
	}
	s.report.settle()
	return s.report, nil
}

type simulation struct {
	SimulateOptions
	spec     *ir.Spec
	selected []*ir.Property
	sizes    []int
	sample   func(nodes int, seed uint64) machine.Config
	report   *Report
	runSteps int64
}

func newSimulation(spec *ir.Spec, options SimulateOptions) (*simulation, error) {
	s := &simulation{SimulateOptions: options, spec: spec, report: options.newReport(commandSimulate)}
	s.Walks, s.Steps = cmp.Or(s.Walks, defaultWalks), cmp.Or(s.Steps, defaultSteps)
	if s.Walks < 0 || s.Steps < 0 || s.Steps > maxSteps {
		return nil, fmt.Errorf("a simulation takes at least one walk, of 1 to %s", text.Count(maxSteps, "step"))
	}
	if err := errors.Join(s.validate(), knownProperties(s.Properties, spec)); err != nil {
		return nil, err
	}
	notes, err := s.selectWatched()
	if err != nil {
		return nil, err
	}
	if s.sizes, s.sample, err = s.Sampler(spec, s.selected); err != nil {
		return nil, err
	}
	var configs []machine.Config
	for _, nodes := range s.sizes {
		configs = append(configs, s.sample(nodes, 0))
	}
	result := newSpecResult(spec, s.selected, configs)
	result.Notes = notes
	s.report.Specs = []SpecResult{result}
	s.report.Settings.Symmetry = false
	s.report.Settings.Seed, s.report.Settings.Walks, s.report.Settings.Steps = s.Seed, s.Walks, s.Steps
	return s, nil
}

// selectWatched leaves out the reachable properties, which no number of walks could refute.
func (s *simulation) selectWatched() (notes []string, err error) {
	all, err := selectProperties(s.spec, s.Properties)
	for _, property := range all {
		switch {
		case property.Kind != ir.Reachable:
			s.selected = append(s.selected, property)
		case len(s.Properties) > 0:
			return nil, fmt.Errorf("%s is a reachable property, which walks cannot decide; use arrowcheck check", property.Name)
		default:
			notes = append(notes, fmt.Sprintf("%s is a reachable property, which only check decides", property.Name))
		}
	}
	return notes, err
}

// walkAll does the shard's walks of one size. It adds them up in their order, so the workers change nothing.
func (s *simulation) walkAll(ctx context.Context, index int) (*walkOutcome, error) {
	total, stride := newWalkOutcome(s.spec), int64(max(1, s.Shard.Count))
	for number := int64(max(1, s.Shard.Index)); number <= s.Walks; {
		var numbers []int64
		// The first batches are small, since a shallow bug shows in the first walks.
		for ; number <= s.Walks && len(numbers) < s.workers()*int(min(1+total.walks/8, 32)); number += stride {
			numbers = append(numbers, number)
		}
		outcomes, errs := make([]*walkOutcome, len(numbers)), make([]error, len(numbers))
		_ = parallel.For(s.workers(), len(numbers), func(_, i int) error { // each error is taken in its turn
			var w *seededWalk
			if w, errs[i] = s.newWalk(s.sizes[index], numbers[i]); errs[i] == nil {
				outcomes[i] = w.run(ctx, numbers[i], s.KeepGoing)
			}
			return nil
		})
		for i, outcome := range outcomes {
			switch {
			case errs[i] != nil:
				return nil, errs[i]
			case s.stopsBefore(ctx, total, outcome):
				return total, nil
			case outcome.hasViolation() && !s.KeepGoing:
				outcome.walks += total.walks // the other counts are this walk's alone, which makes shards agree
				return outcome, nil
			}
			total.add(outcome)
			s.runSteps += outcome.steps
		}
		if s.Progress != nil {
			s.Progress(Progress{
				Instance: index + 1, Instances: len(s.sizes), Spec: specName(s.spec), Nodes: s.sizes[index],
				States: total.steps, Depth: total.longest, RunStates: s.runSteps,
			})
		}
	}
	return total, nil
}

// stopsBefore reports whether a budget or a signal ends the run before a walk counts.
func (s *simulation) stopsBefore(ctx context.Context, total, next *walkOutcome) bool {
	if next == nil || ctx.Err() != nil && !next.hasViolation() {
		s.report.Stopped = context.Cause(ctx).Error()
	} else if s.MaxStates > 0 && total.steps+total.walks+next.steps+1 > s.MaxStates {
		s.report.Stopped = fmt.Sprintf("the budget of %s is used up", text.Count(s.MaxStates, "state"))
	}
	return s.report.Stopped != ""
}

func (s *simulation) resultOf(ctx context.Context, nodes int, outcome *walkOutcome) (InstanceResult, error) {
	result := newInstanceResult(s.sample(nodes, 0))
	if s.spec.Topology == ir.Tree && slices.Contains([]string{"", "all", "random"}, s.Tree) {
		result.Tree, result.Roots = "random", nil
	}
	result.Walks, result.States, result.Transitions = outcome.walks, outcome.steps+outcome.walks, outcome.steps
	result.Depth, result.Coverage = outcome.longest, outcome.coverage(s.spec, s.selected)
	for bound := range outcome.cut {
		result.Bounds = union(result.Bounds, []string{bound.Name})
	}
	for i, property := range append([]*ir.Property{nil}, s.selected...) {
		judged, end := &result.Properties[i], outcome.endings[property]
		d := s.unviolated(outcome, property)
		if outcome.violates(property) {
			w, err := s.newWalk(nodes, end.walk)
			if err != nil {
				return result, err
			}
			d = w.counterexample(ctx, property, end.ending, s.budget().Limit())
			judged.Reproduce = s.commandFor(nodes, end.walk)
		}
		judged.Verdict, judged.Reason, judged.Trace = d.verdict, d.reason, d.trace
		judged.Walk, judged.Comparisons = end.walk, outcome.comparisons[property]
	}
	if s.KeepWalk && result.Verdict() == Passed && outcome.walks > 0 {
		return result, s.keepWalk(&result)
	}
	return result, nil
}

// unviolated is the verdict on a property that no walk violated.
func (s *simulation) unviolated(outcome *walkOutcome, property *ir.Property) decision {
	switch {
	case outcome.hasViolation() && !s.KeepGoing:
		return unknown(stoppedEarly)
	case outcome.violates(nil):
		return unknown(notWellFormed)
	}
	if reason := cmp.Or(outcome.endings[property].unknown, outcome.endings[nil].unknown, s.report.Stopped); reason != "" {
		return unknown(reason)
	}
	return decision{verdict: Passed}
}

func (s *simulation) keepWalk(result *InstanceResult) error {
	w, err := s.newWalk(result.Nodes, int64(max(1, s.Shard.Index)))
	if err != nil {
		return err
	}
	run, err := w.keep(w.steps, min(s.budget().Limit(), maxKeptBytes))
	if err != nil {
		return fmt.Errorf("cannot keep a walk: %w; use fewer steps", err)
	}
	result.Sample, err = traced.Record(run, traces.Walk)
	return err
}

// maxKeptBytes keeps the file of a clean walk within what can be read again.
const maxKeptBytes = 1 << 30

// commandFor returns the command that takes one walk alone.
func (s *simulation) commandFor(nodes int, walk int64) string {
	words := []string{"arrowcheck", "simulate", specName(s.spec), "--nodes", strconv.Itoa(nodes)}
	add := func(flag string, value any) {
		if word := fmt.Sprint(value); word != "" && value != 0 {
			words = append(words, "--"+flag, word)
		}
	}
	add("tree", s.Tree)
	add("root", s.Root)
	for _, name := range slices.Sorted(maps.Keys(s.Set)) {
		add("set", name+"="+s.Set[name])
	}
	add("network", s.Network)
	add("lose", s.Lose)
	add("duplicate", s.Duplicate)
	add("property", strings.Join(s.Properties, ","))
	add("seed", walkSeed(s.Seed, walk))
	add("walks", 1)
	add("steps", s.Steps)
	if s.KeepGoing {
		words = append(words, "--keep-going")
	}
	return shellquote.Join(words...)
}
