// Package serial gives a serializable property its plain meaning. An execution's serial execution lets the nodes
// take the request one at a time, in the order in which they were granted, and the two must end alike.
package serial

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// The limits on one request of a serial execution.
const (
	maxTurnStates = 1 << 16 // over all orders
	maxTurnLength = 1 << 11 // the steps, and the messages, of one order
	shortTurn     = 1 << 7  // the steps before it is asked whether a turn goes round in a circle
)

// Serial runs the serial execution of a serializable property. Each goroutine needs its own.
type Serial struct {
	property *ir.Property
	runner   *machine.Runner

	// resting has, for each node, variables with which it is known to have no action enabled. It is nil if more than a
	// node's own variables decide that.
	resting [][]value.Value
}

// Turn is one request of a serial execution, with all that follows from it until nothing is enabled.
type Turn struct {
	End     *value.State    // nil if Refused or Unknown is set; its ghosts are those of one of the orders
	Sent    []value.Message // without ghosts, in the order of CompareMessages
	Refused bool            // the request is disabled, which violates the property
	Unknown string          // why there is not exactly one outcome
	Limit   bool            // Unknown names a limit of the checker, not a fact about the spec
}

// New prepares the serial execution, which knows no bounds and no faults of the network.
func New(m *machine.Machine, root int, property *ir.Property) *Serial {
	runner := m.Loosened(m.Config.Order(), nil).NewRunner()
	runner.SetRoot(root)
	s := &Serial{property: property, runner: runner}
	if len(m.Spec.Globals) == 0 && len(m.Spec.Vars) > 0 && !m.Coupled() {
		s.resting = make([][]value.Value, m.Size)
	}
	return s
}

// StopWhen makes each turn unknown once stopped returns true.
func (s *Serial) StopWhen(stopped func() bool) { s.runner.StopWhen(stopped) }

// Turn lets a node take the request, then takes the actions and receives in every order.
func (s *Serial) Turn(from *value.State, node int) Turn {
	requests := slices.Collect(s.runner.Outcomes(from, machine.Move{Rule: s.property.Request, Node: node}))
	if len(requests) == 0 {
		return Turn{Refused: true}
	}
	turn := (&orders{Runner: s.runner, serial: s, known: map[string]*Turn{}}).settle(requests, 0)
	if turn.Unknown != "" {
		turn.Unknown = fmt.Sprintf("after %s at node %s, the serial execution %s",
			s.property.Request.Name, s.runner.Graph.Names[node], turn.Unknown)
	}
	return turn
}

// FairSteps lists the outcomes of the actions and receives that are enabled in a state.
func FairSteps(r *machine.Runner, s *value.State) []*machine.Step {
	return fairSteps(r, s, r.NodesOf(nil))
}

// stepsOf is FairSteps, without trying the actions of the nodes that are resting.
func (s *Serial) stepsOf(state *value.State) []*machine.Step {
	if s.resting == nil || state.Down != 0 {
		return FairSteps(s.runner, state)
	}
	var changed value.NodeSet
	for node, vars := range state.Nodes {
		if s.resting[node] == nil || &s.resting[node][0] != &vars[0] {
			changed = changed.With(node)
			s.resting[node] = vars
		}
	}
	steps := fairSteps(s.runner, state, changed)
	for _, step := range steps {
		if !step.HasMessage() {
			s.resting[step.Node] = nil
		}
	}
	return steps
}

func fairSteps(r *machine.Runner, s *value.State, acting value.NodeSet) []*machine.Step {
	var steps []*machine.Step
	for move, fault := range r.CandidatesAt(s, acting, machine.Move.Internal) {
		switch {
		case fault != nil:
			step := &machine.Step{Move: move}
			step.Fault = fault
			steps = append(steps, step)
		default:
			steps = slices.AppendSeq(steps, r.Outcomes(s, move))
		}
	}
	return steps
}

// orders is a depth-first search of the ways to finish one request.
type orders struct {
	*machine.Runner
	serial *Serial
	known  map[string]*Turn // nil while the state is on the search's path
}

// settle returns the one outcome that all of the steps lead to.
func (o *orders) settle(steps []*machine.Step, depth int) Turn {
	var first Turn
	for i, step := range steps {
		if step.Fault != nil {
			return Turn{Unknown: "cannot go on: " + step.Fault.Error(), Limit: step.Fault.Limit}
		}
		rest := o.finish(step.Next, depth+1)
		if rest.End == nil {
			return rest
		}
		rest.Sent = slices.Clone(rest.Sent)
		for _, message := range step.Sent {
			rest.Sent = append(rest.Sent, o.RealMessage(message))
		}
		slices.SortFunc(rest.Sent, value.CompareMessages)
		switch {
		case i == 0:
			first = rest
		case !slices.EqualFunc(first.Sent, rest.Sent, value.Message.Equal):
			return Turn{Unknown: "has two outcomes, which differ in the messages sent"}
		case first.End != rest.End && !sameReal(o.Machine, first.End, rest.End):
			return Turn{Unknown: "has two outcomes, which end in different states"}
		}
	}
	return first
}

func (o *orders) finish(s *value.State, depth int) Turn {
	if len(o.known) == 0 && depth < shortTurn && len(s.Messages) <= maxTurnLength {
		// Most turns never have a choice, and need no record of their states.
		switch steps := o.serial.stepsOf(s); len(steps) {
		case 0:
			return Turn{End: s}
		case 1:
			return o.settle(steps, depth)
		}
	}
	key := string(s.AppendKey(nil))
	switch known, seen := o.known[key]; {
	case known != nil:
		return *known
	case seen:
		return Turn{Unknown: "does not stop"}
	case depth > maxTurnLength || len(s.Messages) > maxTurnLength:
		return Turn{Limit: true, Unknown: fmt.Sprintf("does not stop within the limit of %d steps or messages", maxTurnLength)}
	case len(o.known) >= maxTurnStates:
		return Turn{Limit: true, Unknown: fmt.Sprintf("has more than %d states over all its orders, which is the limit", maxTurnStates)}
	}
	o.known[key] = nil
	turn := Turn{End: s}
	if steps := o.serial.stepsOf(s); len(steps) > 0 {
		turn = o.settle(steps, depth)
	}
	o.known[key] = &turn
	return turn
}

// sameReal compares variables and messages, without ghosts and without what the environment keeps: the counts
// of its faults, and the nodes that are down.
func sameReal(m *machine.Machine, a, b *value.State) bool {
	a = m.RealState(a)
	b = m.RealState(b)
	for _, fault := range machine.Budgeted() {
		fault.SetSpent(a, fault.Spent(b))
	}
	a.Down = b.Down
	return a.Equal(b)
}
