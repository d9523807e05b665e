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

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/engine/sampling"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/model"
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
	s, err := planSimulation(ir.Unseal(spec), options)
	if err != nil {
		return nil, err
	}
	return s.run(ctx)
}

func planSimulation(spec *ir.Spec, options SimulateOptions) (*sweep, error) {
	options.Walks = cmp.Or(options.Walks, defaultWalks)
	options.Steps = cmp.Or(options.Steps, defaultSteps)
	if options.Walks < 0 || options.Steps < 0 || options.Steps > maxSteps {
		return nil, fmt.Errorf("a simulation takes at least one walk, of 1 to %s", text.Count(maxSteps, "step"))
	}
	if err := errors.Join(options.validate(), knownProperties(options.Properties, spec)); err != nil {
		return nil, err
	}
	selected, notes, err := selectWatched(spec, options.Properties)
	if err != nil {
		return nil, err
	}
	sizes, sample, err := plan.Sampler(options.Scope, spec, selected)
	if err != nil {
		return nil, err
	}
	walks := sampling.Engine{
		Seed: options.Seed, Walks: options.Walks, Steps: options.Steps, Sample: sample, KeepWalk: options.KeepWalk,
		First: int64(max(1, options.Shard.Index)), Stride: int64(max(1, options.Shard.Count)),
	}
	s := newSweep(commandSimulate, walks, options.Options)
	s.annotate = options.addCommands
	var configs []machine.Config
	for index, nodes := range sizes {
		configs = append(configs, sample(nodes, 0))
		instance := s.add(configs[index], index)
		if spec.Topology == ir.Tree && slices.Contains([]string{"", "all", "random"}, options.Tree) {
			instance.Tree = "random"
			instance.Roots = nil
		}
	}
	result := s.report.newSpecResult(spec, selected, configs)
	result.Notes = notes
	result.noteLackOfClaims(spec, options.Properties)
	s.report.Specs = []SpecResult{result}
	settings := &s.report.Settings
	settings.Symmetry = false
	settings.Seed = options.Seed
	settings.Walks = options.Walks
	settings.Steps = options.Steps
	return s, nil
}

// selectWatched leaves out the properties that no number of walks could refute, with a note on each.
func selectWatched(spec *ir.Spec, names []string) (selected []*ir.Property, notes []string, err error) {
	all, err := selectProperties(spec, names)
	for _, property := range all {
		switch {
		case claim.KindOf(property).Watchable():
			selected = append(selected, property)
		case len(names) > 0:
			return nil, nil, fmt.Errorf("%s is a %s property, which walks cannot decide; use arrowcheck check", property.Name, property.Kind)
		default:
			notes = append(notes, fmt.Sprintf("%s is a %s property, which only check decides", property.Name, property.Kind))
		}
	}
	return selected, notes, err
}

// addCommands says how to repeat each violation.
func (o *SimulateOptions) addCommands(result *InstanceResult, outcome *engine.Outcome) {
	for property, decision := range outcome.Decisions {
		if decision.WalkViolates {
			result.Property(property.Name).Reproduce = o.commandFor(result, decision.Walk)
		}
	}
}

// commandFor returns the command that takes one walk alone.
func (o *SimulateOptions) commandFor(instance *InstanceResult, walk int64) string {
	words := []string{"arrowcheck", "simulate", instance.Spec, "--nodes", strconv.Itoa(instance.Nodes)}
	add := func(flag string, value any) {
		if word := fmt.Sprint(value); word != "" && value != 0 {
			words = append(words, "--"+flag, word)
		}
	}
	add("tree", o.Tree)
	add("root", o.Root)
	for _, name := range slices.Sorted(maps.Keys(o.Set)) {
		add("set", name+"="+o.Set[name])
	}
	add("network", o.Network)
	add("lose", o.Lose)
	add("duplicate", o.Duplicate)
	if o.Crash != nil {
		add("crash", strconv.Itoa(*o.Crash))
	}
	add("property", strings.Join(o.Properties, ","))
	add("seed", sampling.WalkSeed(o.Seed, walk))
	add("walks", 1)
	add("steps", o.Steps)
	if o.KeepGoing {
		words = append(words, "--keep-going")
	}
	return shellquote.Join(words...)
}
