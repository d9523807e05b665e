package reorder

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim/serial"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// maxOwnSteps ends a serial execution that has parted from the concurrent one and does not stop.
const maxOwnSteps = 2048

// matcher runs the serial execution, and finds for each of its steps the earliest equal one in the concurrent execution.
// Where there is none it notes the difference and goes on, so that the two can be shown side by side.
type matcher struct {
	*Result
	property *ir.Property
	runner   *machine.Runner
	left     []int // the concurrent steps that are not matched yet
	ownSteps int   // serial steps that are equal to no concurrent one
}

// match sets Requesters, Request, Origin and Difference, and Serial as far as the granted requests go.
func (r *Result) match(ctx context.Context, runner *machine.Runner, property *ir.Property) error {
	e := r.Concurrent
	r.Serial = e.With(nil)
	r.Serial.Loop = execution.NoLoop
	m := &matcher{Result: r, property: property, runner: runner}
	for i, step := range e.Steps {
		m.left = append(m.left, i)
		if step.Rule == property.Grant {
			r.Requesters = append(r.Requesters, step.Node)
		}
	}
	r.Request = slices.Repeat([]int{len(r.Requesters)}, len(e.Steps))
	for request := range r.Requesters {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if !m.turn(request) {
			break
		}
	}
	if r.Difference == nil {
		r.Origin = append(r.Origin, m.left...)
	}
	return nil
}

// turn matches one request and all that follows from it. It reports whether the serial execution can go on.
func (m *matcher) turn(request int) bool {
	node := m.Requesters[request]
	start := len(m.Serial.Steps)
	if !m.ask(request) {
		return false
	}
	granted := func() bool {
		return slices.ContainsFunc(m.Serial.Steps[start:], func(step *machine.Step) bool {
			return step.Rule == m.property.Grant && step.Node == node
		})
	}
	for {
		due := serial.FairSteps(m.runner, m.Serial.Last())
		if len(due) == 0 {
			break
		}
		if m.advance(request, due) {
			continue
		}
		// An execution may end before all that follows its last grant.
		if len(m.left) == 0 && request == len(m.Requesters)-1 && granted() {
			return true
		}
		if !m.part(request, due) {
			return false
		}
	}
	if !granted() {
		m.note(&Difference{Text: fmt.Sprintf("served alone, node %s does not take %s", m.name(node), m.property.Grant.Name)})
	}
	return true
}

// ask takes the request that starts a turn, and reports whether that is possible.
func (m *matcher) ask(request int) bool {
	move := machine.Move{Rule: m.property.Request, Node: m.Requesters[request]}
	ways := slices.Collect(m.runner.Outcomes(m.Serial.Last(), move))
	ways = slices.DeleteFunc(ways, func(step *machine.Step) bool { return step.Cut != nil })
	if len(ways) > 0 {
		return m.advance(request, ways) || m.part(request, ways)
	}
	difference := &Difference{Text: fmt.Sprintf("in its turn, node %s cannot take %s as it does here", m.name(move.Node), move.Rule.Name)}
	if at := slices.IndexFunc(m.left, func(i int) bool { return sameRule(m.Concurrent.Steps[i].Move, move) }); at >= 0 {
		difference.Concurrent = m.left[at] + 1
	}
	m.note(difference)
	return false
}

func sameRule(a, b machine.Move) bool { return a.Rule == b.Rule && a.Node == b.Node }

// advance takes the earliest concurrent step that is due, and that does the same in the serial execution.
func (m *matcher) advance(request int, due []*machine.Step) bool {
	for at, i := range m.left {
		old := m.Concurrent.Steps[i]
		if !slices.ContainsFunc(due, func(step *machine.Step) bool { return sameRule(step.Move, old.Move) }) {
			continue
		}
		if step := repeat(m.runner, m.Serial.Last(), old); step != nil {
			m.take(request, step, at)
			return true
		}
	}
	return false
}

// part takes a due step that no concurrent step equals, and reports whether the serial execution can go on.
func (m *matcher) part(request int, due []*machine.Step) bool {
	step, at := m.closest(due)
	if m.Difference == nil {
		m.Difference = m.differenceOf(request, step, at)
	}
	m.ownSteps++
	if !step.Continues() || m.ownSteps > maxOwnSteps {
		return false
	}
	m.take(request, step, at)
	return true
}

// take adds a step to the serial execution, for the concurrent step at a place in left or for Unmatched.
func (m *matcher) take(request int, step *machine.Step, at int) {
	m.Serial.Steps = append(m.Serial.Steps, step)
	if at == Unmatched {
		m.Origin = append(m.Origin, Unmatched)
		return
	}
	m.Request[m.left[at]] = request
	m.Origin = append(m.Origin, m.left[at])
	copy(m.left[1:], m.left[:at]) // the match is near the front
	m.left = m.left[1:]
}

// note keeps the first difference.
func (m *matcher) note(difference *Difference) { m.Difference = cmp.Or(m.Difference, difference) }

func (m *matcher) name(node int) string { return m.runner.Graph.Names[node] }
