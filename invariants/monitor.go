package invariants

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/eval"
	"github.com/arrowcheck/arrowcheck/internal/ir"
	"github.com/arrowcheck/arrowcheck/internal/judge"
	"github.com/arrowcheck/arrowcheck/internal/machine"
	"github.com/arrowcheck/arrowcheck/internal/value"
)

// monitor judges properties along one execution, step by step, in memory that does not grow with its length.
type monitor struct {
	runner  *machine.Runner
	ev      *eval.Evaluator
	probes  []*probe
	state   *value.State
	steps   int
	endings map[*ir.Property]ending // nil stands for well_formed
}

// ending is why a property is no longer watched.
type ending struct {
	steps   int
	unknown string // empty for a violation
	stuck   bool   // the violation is that the execution may stop there
}

// probe is a property, compiled.
type probe struct {
	*ir.Property
	test    func() (bool, *eval.Fault)
	sides   *sides
	waiting []uint64 // by the values of all foralls but the last: the nodes that await the goal
	asked   bool
	serial  *judge.Serial
	tracker *judge.Tracker
}

func newMonitor(m *machine.Machine, properties []*ir.Property) *monitor {
	mon := &monitor{runner: m.NewRunner(), ev: m.NewEvaluator()}
	for _, property := range properties {
		p := &probe{Property: property}
		switch property.Kind {
		case ir.Liveness:
			p.sides = newSides(mon.ev, property)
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
		} else if p.sides != nil {
			subjects, err := countSubjects(p.Property, m.runner.Size)
			if p.waiting = make([]uint64, subjects/p.sides.width); err != nil {
				m.endings[p.Property] = ending{unknown: err.Error()}
			}
		}
	}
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
	m.state = step.Next
	m.ev.Advance()
	m.judgeState()
}

func (m *monitor) judgeState() {
	var awaited []*ir.Property
	for _, p := range m.probes {
		switch _, ended := m.endings[p.Property]; {
		case ended:
		case p.Kind == ir.Invariant:
			holds, fault := p.test()
			m.note(p.Property, holds, fault)
		case p.sides != nil && m.stillWaits(p):
			awaited = append(awaited, p.Property)
		}
	}
	if len(awaited) == 0 || m.canReceive() {
		return
	}
	quiet, fault := m.runner.Quiet(m.state)
	for _, property := range awaited {
		if fault != nil {
			m.endings[property] = ending{unknown: fmt.Sprintf("it is not known whether a walk is stuck: %s", fault)}
		} else if quiet {
			m.endings[property] = ending{steps: m.steps, stuck: true}
		}
	}
}

// canReceive spares most states the test of every node's actions.
func (m *monitor) canReceive() bool {
	for message := range m.runner.Deliverable(m.state) {
		move := machine.Move{Node: message.To(), Message: message}
		for _, move.Rule = range m.runner.Receivers(message) {
			if enabled, _ := m.runner.Guard(m.state.Nodes[move.Node], move); enabled {
				return true
			}
		}
	}
	return false
}

func (m *monitor) stillWaits(p *probe) bool {
	var anyone uint64
	for i := range p.waiting {
		premise, goal, fault := p.sides.from(i * p.sides.width)
		if fault != nil {
			m.note(p.Property, false, fault)
			return false
		}
		p.asked, p.waiting[i] = p.asked || premise != 0, (p.waiting[i]|premise)&^goal
		anyone |= p.waiting[i]
	}
	return anyone != 0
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
		if p.asked {
			seen[p.Cond] = true
		}
	}
}
