package sampling

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/engine/sampling/walk"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// seededWalk is one walk of a simulation. Its seed decides its tree, its root, its initial state and its steps.
type seededWalk struct {
	*machine.Machine
	walker  *walk.Walker
	initial *value.State
	steps   int
	watched []*ir.Property
}

// WalkSeed gives the first walk the run's own seed, so that any walk can be repeated as a run of one.
func WalkSeed(seed uint64, number int64) uint64 {
	if number == 1 {
		return seed
	}
	return rand.New(rand.NewPCG(seed, uint64(number))).Uint64N(1e12)
}

// newWalk's error is a fault in the spec's constants, types or initial values, or a limit on the search for
// an initial state. Stopped is nil for a walk that is taken again, which has to end as it did.
func (s *simulation) newWalk(number int64, stopped func() bool) (*seededWalk, error) {
	nodes := s.job.Config.Graph.Size()
	rng := rand.New(rand.NewPCG(WalkSeed(s.Seed, number), uint64(nodes)))
	m, err := machine.New(s.Sample(nodes, rng.Uint64()))
	if err != nil {
		return nil, err
	}
	runner := m.NewRunner()
	runner.StopWhen(stopped)
	start, err := runner.Start(m.Config.Roots[0])
	if err != nil {
		return nil, err
	}
	initial, err := start.Pick(rng.IntN)
	watched := slices.DeleteFunc(slices.Clone(m.Config.Properties), func(p *ir.Property) bool { return s.refused[p] != "" })
	return &seededWalk{Machine: m, walker: walk.New(runner, rng), initial: initial, steps: int(s.Steps), watched: watched}, err
}

// walkOutcome is what one or more walks found.
type walkOutcome struct {
	usage        *engine.Usage
	walks, steps int64
	longest      int
	comparisons  map[*ir.Property]int64
	cut          map[*ir.Bound]bool
	full         map[string]bool                 // the channels that turned a send away
	endings      map[*ir.Property]numberedEnding // the first of each property
}

type numberedEnding struct {
	claim.Ending
	walk int64
}

func newWalkOutcome(spec *ir.Spec) *walkOutcome {
	return &walkOutcome{
		usage:       engine.NewUsage(spec),
		comparisons: map[*ir.Property]int64{},
		cut:         map[*ir.Bound]bool{},
		full:        map[string]bool{},
		endings:     map[*ir.Property]numberedEnding{},
	}
}

// run returns nil if the context ends first.
func (w *seededWalk) run(ctx context.Context, number int64, keepGoing bool) *walkOutcome {
	outcome := newWalkOutcome(w.Spec)
	monitor := claim.NewMonitor(w.Machine, w.watched)
	stopped := func() bool { return ctx.Err() != nil }
	monitor.StopWhen(stopped)
	w.walker.StopWhen(stopped)
	monitor.Begin(w.initial)
	for step := range w.walker.Steps(w.initial, w.steps) {
		if stopped() || !keepGoing && monitor.SawViolation() {
			break
		}
		outcome.usage.Count(step)
		monitor.Observe(step)
	}
	if stopped() {
		return nil
	}
	monitor.End()
	outcome.walks = 1
	outcome.steps = int64(monitor.Steps())
	outcome.longest = monitor.Steps()
	outcome.cut = w.walker.Cut
	for _, channel := range w.walker.FullChannels() {
		outcome.full[channel.Name] = true
	}
	outcome.comparisons = monitor.Comparisons()
	monitor.NotePremises(outcome.usage.Premises)
	for property, end := range monitor.Endings {
		outcome.endings[property] = numberedEnding{end, number}
	}
	return outcome
}

// add takes in a later walk.
func (o *walkOutcome) add(later *walkOutcome) {
	o.walks += later.walks
	o.steps += later.steps
	o.longest = max(o.longest, later.longest)
	o.usage.Add(later.usage)
	maps.Copy(o.cut, later.cut)
	maps.Copy(o.full, later.full)
	for property, count := range later.comparisons {
		o.comparisons[property] += count
	}
	for property, end := range later.endings {
		if first, ended := o.endings[property]; !ended || !first.Violated() && end.Violated() {
			o.endings[property] = end
		}
	}
}

func (o *walkOutcome) violates(property *ir.Property) bool {
	end, ended := o.endings[property]
	return ended && end.Violated()
}

func (o *walkOutcome) hasViolation() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(o.endings)), o.violates)
}

// keep takes the walk again and keeps its first steps, as many as are asked for, if they fit in the memory.
func (w *seededWalk) keep(steps int, memory int64) (*execution.Execution, error) {
	run := &execution.Execution{Machine: w.Machine, Root: w.Config.Roots[0], Initial: w.initial, Loop: execution.NoLoop}
	left := memory
	for step := range w.walker.Steps(w.initial, w.steps) {
		if len(run.Steps) == steps {
			break
		}
		run.Steps = append(run.Steps, step)
		left -= engine.TraceBytes(run.Last())
		if left < 0 {
			return nil, fmt.Errorf("its %d steps do not fit in the memory budget of %s", steps, humanize.IBytes(uint64(memory)))
		}
	}
	return run, nil
}

// counterexample takes the walk again, up to a property's violation, and shrinks it.
func (w *seededWalk) counterexample(ctx context.Context, property *ir.Property, end claim.Ending, memory int64) engine.Decision {
	run, err := w.keep(end.Steps, memory)
	if err != nil {
		return engine.Undecided("a walk violates it, but " + err.Error())
	}
	monitor := claim.NewMonitor(w.Machine, []*ir.Property{property})
	watch := func() func(*machine.Step) bool {
		monitor.Begin(w.initial)
		return func(step *machine.Step) bool {
			monitor.Observe(step)
			again, ended := monitor.Endings[property]
			if !ended || !again.Violated() {
				return false
			}
			end = again
			return true
		}
	}
	run.Steps = w.walker.Shrink(ctx, w.initial, run.Steps, watch)
	if end.Forever {
		run.Loop = len(run.Steps) - end.Loop
	}
	return engine.ShownBy(run, property, engine.Violated)
}
