package claim

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// A monitor looks for a loop only among the latest steps, and judges only the first few that close.
const (
	longestLoop = 256
	loopsJudged = 4
)

// wait follows the subjects of a liveness property. Each word is for one value of all foralls but the last.
type wait struct {
	idleProbe
	*Sides
	property   *ir.Property
	now        []uint64 // the nodes that await the goal
	throughout []uint64 // those that have done so since the lap began
	asked      bool
}

// lap is the latest steps of an execution, which may turn out to be a loop.
type lap struct {
	execution.Execution
	closings int
}

func watchLiveness(m *Monitor, property *ir.Property) probe {
	return &wait{Sides: NewSides(m.ev, property), property: property}
}

func (w *wait) begin(m *Monitor) *Ending {
	subjects, err := CountSubjects(w.property, m.runner.Size)
	if err != nil {
		return &Ending{Unknown: err.Error()}
	}
	w.now = make([]uint64, subjects/w.Width)
	w.throughout = make([]uint64, subjects/w.Width)
	return nil
}

func (w *wait) state(m *Monitor) *Ending { return m.endingOf(true, w.update()) }

func (w *wait) notePremises(seen map[*ir.Expr]bool) {
	if w.asked {
		seen[w.property.Cond] = true
	}
}

func (w *wait) update() *eval.Fault {
	for i := range w.now {
		premise, goal, fault := w.From(i * w.Width)
		if fault != nil {
			return fault
		}
		w.asked, w.now[i] = w.asked || premise != 0, (w.now[i]|premise)&^goal
		w.throughout[i] &= w.now[i]
	}
	return nil
}

func anyone(nodes []uint64) bool {
	return slices.ContainsFunc(nodes, func(set uint64) bool { return set != 0 })
}

// judgeWaits ends the properties whose goal is awaited where the execution may stop, or all round a fair loop.
func (m *Monitor) judgeWaits() {
	var awaited, awaitedThroughout []*ir.Property
	for _, p := range m.watched {
		w, waits := p.probe.(*wait)
		if !waits || m.ended(p.Property) || !anyone(w.now) {
			continue
		}
		awaited = append(awaited, p.Property)
		if anyone(w.throughout) {
			awaitedThroughout = append(awaitedThroughout, p.Property)
		}
	}
	end := func(properties []*ir.Property, how Ending) {
		for _, property := range properties {
			m.Endings[property] = how
		}
	}
	if len(awaitedThroughout) > 0 && m.closesFairLoop() {
		end(awaitedThroughout, Ending{Steps: m.steps, Forever: true, Loop: len(m.lap.Steps)})
	} else if len(awaited) > 0 && !m.canReceive() {
		if quiet, fault := m.runner.Quiet(m.state); fault != nil {
			end(awaited, Ending{Unknown: fmt.Sprintf("it is not known whether a walk is stuck: %s", fault)})
		} else if quiet {
			end(awaited, Ending{Steps: m.steps, Forever: true})
		}
	}
	// Laps double in length, so that a short execution can have a short loop.
	if len(m.lap.Steps) >= min(longestLoop, (m.steps+1)/2) {
		m.startLap()
	}
}

func (m *Monitor) startLap() {
	m.lap = lap{Execution: execution.Execution{
		Machine: m.runner.Machine, Root: m.runner.Config.Roots[0], Initial: m.state, Steps: m.lap.Steps[:0],
	}}
	for _, p := range m.watched {
		if w, waits := p.probe.(*wait); waits {
			copy(w.throughout, w.now)
		}
	}
}

func (m *Monitor) closesFairLoop() bool {
	if m.lap.closings >= loopsJudged || !m.state.Equal(m.lap.Initial) {
		return false
	}
	m.lap.closings++
	flaw, err := Flaw(&m.lap.Execution)
	return flaw == "" && err == nil
}

// canReceive spares most states the test of every node's actions.
func (m *Monitor) canReceive() bool {
	for message := range m.runner.Deliverable(m.state) {
		move := machine.Move{Node: message.To(), Message: message}
		for _, move.Rule = range m.runner.Receivers(message) {
			if enabled, _ := m.runner.Guard(m.state, move); enabled {
				return true
			}
		}
	}
	return false
}
