package reorder

import (
	"context"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/claim/judge"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// matcher runs the serial execution, and finds for each of its steps the earliest equal one in the concurrent execution.
type matcher struct {
	*Result
	property *ir.Property
	runner   *machine.Runner
	state    *value.State // of the serial execution
	left     []int        // the concurrent steps that are not matched yet
}

// match sets Requesters, Request and Origin.
func (r *Result) match(ctx context.Context, runner *machine.Runner, property *ir.Property) error {
	e := r.Concurrent
	m := &matcher{Result: r, property: property, runner: runner, state: e.Initial}
	for i, step := range e.Steps {
		if m.left = append(m.left, i); step.Rule == property.Grant {
			r.Requesters = append(r.Requesters, step.Node)
		}
	}
	r.Request = slices.Repeat([]int{len(r.Requesters)}, len(e.Steps))
	for request := range r.Requesters {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := m.turn(request); err != nil {
			return err
		}
	}
	r.Origin = append(r.Origin, m.left...)
	return nil
}

// turn matches one request and all that follows from it.
func (m *matcher) turn(request int) error {
	node, start := m.Requesters[request], len(m.Origin)
	name := m.runner.Graph.Names[node]
	asks := func(step *machine.Step) bool { return step.Rule == m.property.Request && step.Node == node }
	if !m.advance(request, asks) {
		return obstacle("in its turn, node %s cannot take %s as it does here", name, m.property.Request.Name)
	}
	due := judge.FairSteps(m.runner, m.state)
	enabled := func(step *machine.Step) bool {
		return slices.ContainsFunc(due, func(next *machine.Step) bool { return next.Rule == step.Rule && next.Node == step.Node })
	}
	for len(due) > 0 && m.advance(request, enabled) {
		due = judge.FairSteps(m.runner, m.state)
	}
	granted := slices.ContainsFunc(m.Origin[start:], func(i int) bool {
		return m.Concurrent.Steps[i].Rule == m.property.Grant && m.Concurrent.Steps[i].Node == node
	})
	// An execution may end before all that follows its last grant.
	if len(due) > 0 && (len(m.left) > 0 || !granted || request < len(m.Requesters)-1) {
		return obstacle("to serve node %s, the serial execution needs a step that this one lacks: %s", name, m.needed(due[0]))
	}
	if !granted {
		return obstacle("served alone, node %s does not take %s", name, m.property.Grant.Name)
	}
	return nil
}

// advance takes the earliest of the wanted steps that does the same in the serial execution.
func (m *matcher) advance(request int, wanted func(*machine.Step) bool) bool {
	for at, i := range m.left {
		if !wanted(m.Concurrent.Steps[i]) {
			continue
		}
		if step := repeat(m.runner, m.state, m.Concurrent.Steps[i]); step != nil {
			m.state, m.Request[i], m.Origin = step.Next, request, append(m.Origin, i)
			copy(m.left[1:], m.left[:at]) // the match is near the front
			m.left = m.left[1:]
			return true
		}
	}
	return false
}

func (m *matcher) needed(step *machine.Step) string {
	if step.Fault != nil {
		return step.Rule.Name + ", which faults: " + step.Fault.Error()
	}
	d := execution.Describe(m.runner.Machine, m.state, step)
	clauses := []string{d.Rule + " at node " + d.Who}
	if d.In != "" {
		clauses = append(clauses, "which receives "+d.In)
	}
	if len(d.Out) > 0 {
		clauses = append(clauses, "sending "+strings.Join(d.Out, " and "))
	}
	return strings.Join(clauses, ", ")
}
