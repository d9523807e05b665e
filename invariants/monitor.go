package invariants

import (
	"github.com/arrowcheck/arrowcheck/internal/claim/judge"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// monitor judges properties along one execution, step by step, in memory that does not grow with its length.
type monitor struct {
	runner  *machine.Runner
	ev      *eval.Evaluator
	probes  []*probe
	state   *value.State
	steps   int
	lap     lap
	endings map[*ir.Property]ending // nil stands for well_formed
}

// ending is why a property is no longer watched.
type ending struct {
	steps   int
	unknown string // empty for a violation
	forever bool   // the violation is that the execution may stop there, or repeat its last steps
	loop    int    // how many they are
}

// probe is a property, compiled.
type probe struct {
	*ir.Property
	test    func() (bool, *eval.Fault)
	wait    *wait
	serial  *judge.Serial
	tracker *judge.Tracker
}

func newMonitor(m *machine.Machine, properties []*ir.Property) *monitor {
	mon := &monitor{runner: m.NewRunner(), ev: m.NewEvaluator()}
	for _, property := range properties {
		p := &probe{Property: property}
		switch property.Kind {
		case ir.Liveness:
			p.wait = &wait{sides: newSides(mon.ev, property)}
		case ir.Serializable:
			p.serial = judge.NewSerial(m, m.Config.Roots[0], property)
		default:
			p.test = mon.ev.Cond(property.Cond)
		}
		mon.probes = append(mon.probes, p)
	}
	return mon
}

// begin starts an execution.
func (m *monitor) begin(initial *value.State) {
	m.state, m.steps, m.endings = initial, 0, map[*ir.Property]ending{}
	for _, p := range m.probes {
		if p.serial != nil {
			p.tracker = p.serial.Track(initial)
		} else if p.wait != nil {
			subjects, err := countSubjects(p.Property, m.runner.Size)
			p.wait.now, p.wait.throughout = make([]uint64, subjects/p.wait.width), make([]uint64, subjects/p.wait.width)
			if err != nil {
				m.endings[p.Property] = ending{unknown: err.Error()}
			}
		}
	}
	m.startLap()
	m.ev.SetState(initial)
	m.judgeState()
}

// observe takes the execution's next step.
func (m *monitor) observe(step *machine.Step) {
	m.steps++
	if step.Fault != nil {
		m.note(nil, false, step.Fault)
		return
	}
	m.ev.SetNext(step.Next)
	for _, p := range m.probes {
		switch _, ended := m.endings[p.Property]; {
		case ended:
		case p.Kind == ir.Step && machine.Sees(p.Property, step):
			step.Bind(m.ev)
			holds, fault := p.test()
			m.note(p.Property, holds, fault)
		case p.tracker != nil && (p.tracker.Step(step) || p.tracker.Unknown != ""):
			m.endings[p.Property] = ending{steps: m.steps, unknown: p.tracker.Unknown}
		}
	}
	m.state, m.lap.Steps = step.Next, append(m.lap.Steps, step)
	m.ev.Advance()
	m.judgeState()
}

func (m *monitor) judgeState() {
	for _, p := range m.probes {
		if _, ended := m.endings[p.Property]; !ended && p.Kind == ir.Invariant {
			holds, fault := p.test()
			m.note(p.Property, holds, fault)
		}
	}
	m.judgeWaits()
}

func (m *monitor) note(property *ir.Property, holds bool, fault *eval.Fault) {
	if fault != nil && fault.Limit {
		m.endings[property] = ending{unknown: fault.Error()}
	} else if fault != nil || !holds {
		m.endings[property] = ending{steps: m.steps}
	}
}

func (m *monitor) sawViolation() bool {
	for _, end := range m.endings {
		if end.unknown == "" {
			return true
		}
	}
	return false
}

func (m *monitor) notePremises(seen map[*ir.Expr]bool) {
	m.ev.NotePremises(seen)
	for _, p := range m.probes {
		if p.wait != nil && p.wait.asked {
			seen[p.Cond] = true
		}
	}
}
