package invariants

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim/judge"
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
	*sides
	now        []uint64 // the nodes that await the goal
	throughout []uint64 // those that have done so since the lap began
	asked      bool
}

// lap is the latest steps of an execution, which may turn out to be a loop.
type lap struct {
	execution.Execution
	closings int
}

func (w *wait) update() *eval.Fault {
	for i := range w.now {
		premise, goal, fault := w.from(i * w.width)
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
func (m *monitor) judgeWaits() {
	var awaited, awaitedThroughout []*ir.Property
	for _, p := range m.probes {
		if _, ended := m.endings[p.Property]; ended || p.wait == nil {
			continue
		} else if fault := p.wait.update(); fault != nil {
			m.note(p.Property, false, fault)
		} else if anyone(p.wait.now) {
			if awaited = append(awaited, p.Property); anyone(p.wait.throughout) {
				awaitedThroughout = append(awaitedThroughout, p.Property)
			}
		}
	}
	end := func(properties []*ir.Property, how ending) {
		for _, property := range properties {
			m.endings[property] = how
		}
	}
	if len(awaitedThroughout) > 0 && m.closesFairLoop() {
		end(awaitedThroughout, ending{steps: m.steps, forever: true, loop: len(m.lap.Steps)})
	} else if len(awaited) > 0 && !m.canReceive() {
		if quiet, fault := m.runner.Quiet(m.state); fault != nil {
			end(awaited, ending{unknown: fmt.Sprintf("it is not known whether a walk is stuck: %s", fault)})
		} else if quiet {
			end(awaited, ending{steps: m.steps, forever: true})
		}
	}
	// Laps double in length, so that a short execution can have a short loop.
	if len(m.lap.Steps) >= min(longestLoop, (m.steps+1)/2) {
		m.startLap()
	}
}

func (m *monitor) startLap() {
	m.lap = lap{Execution: execution.Execution{
		Machine: m.runner.Machine, Root: m.runner.Config.Roots[0], Initial: m.state, Steps: m.lap.Steps[:0],
	}}
	for _, p := range m.probes {
		if p.wait != nil {
			copy(p.wait.throughout, p.wait.now)
		}
	}
}

func (m *monitor) closesFairLoop() bool {
	if m.lap.closings >= loopsJudged || !m.state.Equal(m.lap.Initial) {
		return false
	}
	m.lap.closings++
	flaw, err := judge.Flaw(&m.lap.Execution)
	return flaw == "" && err == nil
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
