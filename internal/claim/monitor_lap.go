package claim

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// A monitor looks for a loop only among the latest steps, and judges only the first few that close.
const (
	longestLoop = 256
	loopsJudged = 4
)

// lap is the latest steps of an execution, which may turn out to be a loop.
type lap struct {
	execution.Execution
	closings int
}

// future is a way for the steps so far to become a whole execution.
type future uint8

const (
	stops future = iota
	repeatsLap
)

// endlessProbe is a probe whose property only a whole execution can violate.
type endlessProbe interface {
	startLap()

	// wouldShow reports whether a future is worth testing for fairness, and conclude takes in one that is fair.
	wouldShow(how future) bool
	conclude(how future) (violated bool)
}

// judgeWaits ends the properties that are violated if the execution stops here or repeats its lap, where that is fair.
func (m *Monitor) judgeWaits() {
	if m.closesFairLoop() {
		m.conclude(repeatsLap, Ending{Steps: m.steps, Forever: true, Loop: len(m.lap.Steps)})
	} else if m.wouldShow(stops) && !m.mustReceive() {
		m.judgeStopping()
	}
	// Laps double in length, so that a short execution can have a short loop.
	if len(m.lap.Steps) >= min(longestLoop, (m.steps+1)/2) {
		m.startLap()
	}
}

func (m *Monitor) wouldShow(how future) bool {
	for _, w := range m.watched {
		if p, endless := w.probe.(endlessProbe); endless && !m.ended(w.Property) && p.wouldShow(how) {
			return true
		}
	}
	return false
}

// conclude gives the ending to each property that a future violates.
func (m *Monitor) conclude(how future, ending Ending) {
	for _, w := range m.watched {
		if p, endless := w.probe.(endlessProbe); endless && !m.ended(w.Property) && p.conclude(how) {
			m.Endings[w.Property] = ending
		}
	}
}

func (m *Monitor) judgeStopping() {
	mayStop, fault := m.runner.MayStop(m.state)
	if fault != nil {
		m.conclude(stops, Ending{Unknown: fmt.Sprintf("it is not known whether a walk is stuck: %s", fault)})
	} else if mayStop {
		m.conclude(stops, Ending{Steps: m.steps, Forever: true})
	}
}

func (m *Monitor) startLap() {
	m.lap = lap{Execution: execution.Execution{
		Machine: m.runner.Machine, Root: m.runner.Config.Roots[0], Initial: m.state, Steps: m.lap.Steps[:0],
	}}
	for _, w := range m.watched {
		if p, endless := w.probe.(endlessProbe); endless {
			p.startLap()
		}
	}
}

func (m *Monitor) closesFairLoop() bool {
	if len(m.lap.Steps) == 0 || m.lap.closings >= loopsJudged || !m.state.Equal(m.lap.Initial) || !m.wouldShow(repeatsLap) {
		return false
	}
	m.lap.closings++
	flaw, err := Flaw(&m.lap.Execution)
	return flaw == "" && err == nil
}

// mustReceive spares most states the test of every node's actions.
func (m *Monitor) mustReceive() bool {
	for message := range m.runner.Deliverable(m.state) {
		if m.runner.ChannelOf(message).IsSet() {
			continue // its receipts may change nothing
		}
		for _, rule := range m.runner.Receivers(message) {
			move := machine.Move{Rule: rule, Node: message.To(), Message: message}
			if enabled, _ := m.runner.Enabled(m.state, move); enabled && move.Owes() {
				return true
			}
		}
	}
	return false
}
