package invariants

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/dustin/go-humanize"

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
}

// walkSeed gives the first walk the run's own seed, so that any walk can be repeated as a run of one.
func walkSeed(seed uint64, number int64) uint64 {
	if number == 1 {
		return seed
	}
	return rand.New(rand.NewPCG(seed, uint64(number))).Uint64N(1e12)
}

// newWalk's error is a fault in the spec's constants, types or initial values.
func (s *simulation) newWalk(nodes int, number int64) (*seededWalk, error) {
	rng := rand.New(rand.NewPCG(walkSeed(s.Seed, number), uint64(nodes)))
	m, err := machine.New(s.sample(nodes, rng.Uint64()))
	if err != nil {
		return nil, err
	}
	runner := m.NewRunner()
	start, err := runner.Start(m.Config.Roots[0])
	if err != nil {
		return nil, err
	}
	initial, err := start.Pick(rng.IntN)
	return &seededWalk{Machine: m, walker: walk.New(runner, rng), initial: initial, steps: int(s.Steps)}, err
}

// walkOutcome is what one or more walks found.
type walkOutcome struct {
	usage
	walks, steps int64
	longest      int
	comparisons  map[*ir.Property]int64
	cut          map[*ir.Bound]bool
	endings      map[*ir.Property]numberedEnding // the first of each property
}

type numberedEnding struct {
	ending
	walk int64
}

func newWalkOutcome(spec *ir.Spec) *walkOutcome {
	return &walkOutcome{
		usage: usage{
			fired: make([]int64, len(spec.Rules)), sent: make([]bool, len(spec.Messages)), received: make([]bool, len(spec.Messages)),
			premiseSeen: map[*ir.Expr]bool{},
		},
		comparisons: map[*ir.Property]int64{}, cut: map[*ir.Bound]bool{}, endings: map[*ir.Property]numberedEnding{},
	}
}

// run returns nil if the context ends first.
func (w *seededWalk) run(ctx context.Context, number int64, keepGoing bool) *walkOutcome {
	outcome, mon := newWalkOutcome(w.Spec), newMonitor(w.Machine, w.Config.Properties)
	mon.begin(w.initial)
	stopped := func() bool { return ctx.Err() != nil }
	w.walker.Stopped = stopped
	for step := range w.walker.Steps(w.initial, w.steps) {
		if stopped() || !keepGoing && mon.sawViolation() {
			break
		}
		outcome.count(step)
		mon.observe(step)
	}
	if stopped() {
		return nil
	}
	outcome.walks, outcome.steps, outcome.longest, outcome.cut = 1, int64(mon.steps), mon.steps, w.walker.Cut
	mon.notePremises(outcome.premiseSeen)
	for property, end := range mon.endings {
		outcome.endings[property] = numberedEnding{end, number}
	}
	for _, p := range mon.probes {
		if p.tracker != nil {
			outcome.comparisons[p.Property] = int64(p.tracker.Comparisons)
		}
	}
	return outcome
}

func (u *usage) count(step *machine.Step) {
	if step.Rule == nil {
		return
	}
	u.fired[step.Rule.Index]++
	if step.HasMessage() {
		u.received[step.Message.Kind()] = true
	}
	for _, message := range step.Sent {
		u.sent[message.Kind()] = true
	}
}

// add takes in a later walk.
func (o *walkOutcome) add(later *walkOutcome) {
	o.walks, o.steps, o.longest = o.walks+later.walks, o.steps+later.steps, max(o.longest, later.longest)
	for i, count := range later.fired {
		o.fired[i] += count
	}
	for i := range o.sent {
		o.sent[i], o.received[i] = o.sent[i] || later.sent[i], o.received[i] || later.received[i]
	}
	maps.Copy(o.premiseSeen, later.premiseSeen)
	maps.Copy(o.cut, later.cut)
	for property, count := range later.comparisons {
		o.comparisons[property] += count
	}
	for property, end := range later.endings {
		if first, ended := o.endings[property]; !ended || first.unknown != "" && end.unknown == "" {
			o.endings[property] = end
		}
	}
}

func (o *walkOutcome) violates(property *ir.Property) bool {
	end, ended := o.endings[property]
	return ended && end.unknown == ""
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
		if left -= traceBytes(run.Last()); left < 0 {
			return nil, fmt.Errorf("its %d steps do not fit in the memory budget of %s", steps, humanize.IBytes(uint64(memory)))
		}
	}
	return run, nil
}

// traceBytes estimates what one state costs a trace, in all the forms that it passes through.
func traceBytes(s *value.State) int64 {
	return int64(4096 + len(s.Nodes)*(128+64*len(s.Nodes[0])) + 1024*len(s.Messages))
}

// counterexample takes the walk again, up to a property's violation, and shrinks it.
func (w *seededWalk) counterexample(ctx context.Context, property *ir.Property, end ending, memory int64) decision {
	run, err := w.keep(end.steps, memory)
	if err != nil {
		return unknown("a walk violates it, but " + err.Error())
	}
	mon := newMonitor(w.Machine, slices.DeleteFunc([]*ir.Property{property}, func(p *ir.Property) bool { return p == nil }))
	watch := func() func(*machine.Step) bool {
		mon.begin(w.initial)
		return func(step *machine.Step) bool {
			mon.observe(step)
			again, ended := mon.endings[property]
			if ended = ended && again.unknown == ""; ended {
				end = again
			}
			return ended
		}
	}
	if run.Steps = w.walker.Shrink(ctx, w.initial, run.Steps, watch); end.forever {
		run.Loop = len(run.Steps) - end.loop
	}
	return shownBy(run, nil, property, Violated)
}
