package claim

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Monitor judges properties along one execution, step by step, in memory that does not grow with its length.
// Each goroutine needs its own.
type Monitor struct {
	// Endings holds the properties that are no longer watched.
	Endings map[*ir.Property]Ending

	runner  *machine.Runner
	ev      *eval.Evaluator
	watched []watched
	state   *value.State // the latest
	steps   int
	lap     lap
	stopped func() bool // may be nil
}

// Ending is why a property is no longer watched: it is violated, or the monitor cannot tell.
type Ending struct {
	Steps   int    // how many were taken by then
	Unknown string // empty for a violation
	Forever bool   // the violation is that the execution may stop there, or repeat its last steps
	Loop    int    // how many steps it repeats

	// TooLarge says that it is unknown because the automaton of its formula passed a limit.
	TooLarge bool

	// Mistake, if set, is an error in a spec that only this execution brought to light.
	Mistake error
}

// Violated reports whether the ending is a violation.
func (e Ending) Violated() bool { return e.Unknown == "" }

// probe is a property that is compiled for a monitor. A method returns nil for as long as the watch goes on.
type probe interface {
	begin(m *Monitor) *Ending                    // forgets any earlier execution; m.state is the first state
	step(m *Monitor, step *machine.Step) *Ending // m.ev sees the states before and after the step
	state(m *Monitor) *Ending                    // m.ev sees m.state

	notePremises(seen map[*ir.Expr]bool) // marks those that were true, if m.ev does not know of them
	comparisons() int
}

// idleProbe is embedded for the methods that a probe has no use for.
type idleProbe struct{}

func (idleProbe) begin(*Monitor) *Ending               { return nil }
func (idleProbe) step(*Monitor, *machine.Step) *Ending { return nil }
func (idleProbe) state(*Monitor) *Ending               { return nil }
func (idleProbe) notePremises(map[*ir.Expr]bool)       {}
func (idleProbe) comparisons() int                     { return 0 }

type watched struct {
	*ir.Property
	probe probe
}

// manyNodes is the size from which it pays to evaluate again only what a step may have changed.
const manyNodes = 12

// NewMonitor compiles properties whose kinds are Watchable. WellFormed is watched whether or not it is among them.
func NewMonitor(m *machine.Machine, properties []*ir.Property) *Monitor {
	monitor := &Monitor{runner: m.NewRunner(), ev: m.NewEvaluator()}
	if m.Size >= manyNodes {
		monitor.ev.KeepResults()
	}
	for _, property := range properties {
		monitor.watched = append(monitor.watched, watched{property, KindOf(property).watch(monitor, property)})
	}
	return monitor
}

// StopWhen makes evaluation give up once stopped returns true. What the monitor says from then on means nothing.
func (m *Monitor) StopWhen(stopped func() bool) {
	m.stopped = stopped
	m.runner.StopWhen(stopped)
	m.ev.StopWhen(stopped)
}

// Begin starts an execution.
func (m *Monitor) Begin(initial *value.State) {
	m.state = initial
	m.steps = 0
	m.Endings = map[*ir.Property]Ending{}
	m.ask(func(p probe) *Ending { return p.begin(m) })
	m.startLap()
	m.ev.SetState(initial)
	m.judgeState()
}

// Observe takes the execution's next step.
func (m *Monitor) Observe(step *machine.Step) {
	m.steps++
	if step.Fault != nil {
		m.Endings[WellFormed] = *m.endingOf(false, step.Fault)
		return
	}
	m.ev.SetNext(step.Next)
	m.ask(func(p probe) *Ending { return p.step(m, step) })
	m.state = step.Next
	m.lap.Steps = append(m.lap.Steps, step)
	m.ev.Advance()
	m.judgeState()
}

func (m *Monitor) judgeState() {
	m.ask(func(p probe) *Ending { return p.state(m) })
	m.judgeWaits()
}

// ask puts a question to each property that is still watched, and records those that end.
func (m *Monitor) ask(question func(probe) *Ending) {
	for _, w := range m.watched {
		if m.ended(w.Property) {
			continue
		}
		if ending := question(w.probe); ending != nil {
			m.Endings[w.Property] = *ending
		}
	}
}

func (m *Monitor) ended(property *ir.Property) bool {
	_, ended := m.Endings[property]
	return ended
}

// endingOf returns what follows from the value of a condition that has to hold.
func (m *Monitor) endingOf(holds bool, fault *eval.Fault) *Ending {
	switch {
	case fault != nil && fault.Limit:
		return &Ending{Unknown: fault.Error()}
	case fault != nil || !holds:
		return &Ending{Steps: m.steps}
	}
	return nil
}

// Steps returns the length of the execution so far.
func (m *Monitor) Steps() int { return m.steps }

// SawViolation reports whether the execution has violated any property.
func (m *Monitor) SawViolation() bool {
	for _, ending := range m.Endings {
		if ending.Violated() {
			return true
		}
	}
	return false
}

// NotePremises marks the Key of each Premise that has been true.
func (m *Monitor) NotePremises(seen map[*ir.Expr]bool) {
	m.ev.NotePremises(seen)
	for _, w := range m.watched {
		w.probe.notePremises(seen)
	}
}

// Comparisons counts, for each property, how often the execution was compared with its serial one.
func (m *Monitor) Comparisons() map[*ir.Property]int64 {
	counts := map[*ir.Property]int64{}
	for _, w := range m.watched {
		counts[w.Property] = int64(w.probe.comparisons())
	}
	return counts
}
