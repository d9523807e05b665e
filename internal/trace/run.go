package trace

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/trace/codec"
	"github.com/arrowcheck/arrowcheck/internal/trace/follow"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// Run takes the trace's steps on the spec that it holds, and fails unless each gives what the trace says.
// The property is nil for well_formed, and for a trace that has none.
func Run(t *tracefile.Trace) (*execution.Execution, *ir.Property, error) {
	if err := CheckShape(t); err != nil {
		return nil, nil, err
	}
	spec, err := codec.Spec(t)
	if err != nil {
		return nil, nil, err
	}
	property, err := asRecordedIn(t.Property, spec)
	if err != nil {
		return nil, nil, err
	}
	config, err := codec.Config(&t.Instance, spec)
	if err != nil {
		return nil, nil, err
	}
	config.Properties = []*ir.Property{codec.GhostReader(&t.Instance, spec)}
	m, err := machine.New(config)
	if err != nil {
		return nil, nil, err
	}
	e, err := confirm(t, follow.New(m))
	return e, property, err
}

// CheckShape checks what the code that follows a trace takes for granted.
func CheckShape(t *tracefile.Trace) error {
	judged := slices.Contains([]tracefile.Kind{tracefile.Counterexample, tracefile.Witness, tracefile.Induction}, t.Kind)
	switch {
	case t.Format != tracefile.Format:
		return wrongFormat(t.Format)
	case !judged && t.Kind != tracefile.Walk && t.Kind != tracefile.Execution:
		return fmt.Errorf("%.40q is not a kind of trace", t.Kind)
	case judged != (t.Property != nil) || judged != (t.Reason != nil):
		return fmt.Errorf("the property or the reason does not fit a trace of the kind %s", t.Kind)
	case judged && (t.Reason.State < 0 || t.Reason.State > len(t.Steps)):
		return fmt.Errorf("the reason speaks of state %d, but the last state is %d", t.Reason.State, len(t.Steps))
	case t.Kind == tracefile.Induction && (t.Property.Kind != string(ir.Proof) || len(t.Steps) != 1):
		return errors.New("a counterexample to induction needs a proof and one step")
	case t.Loop != nil && (!judged || !claim.KindNamed(t.Property.Kind).NeedsLasso()):
		return errors.New("only a counterexample to a liveness or temporal property has a loop")
	case t.Loop != nil && (*t.Loop < 0 || *t.Loop > len(t.Steps)):
		return fmt.Errorf("the loop starts at state %d, but the last state is %d", *t.Loop, len(t.Steps))
	}
	if len(t.Initial.Nodes) != len(t.Instance.Nodes) {
		return fmt.Errorf("the first state has %d nodes, not %d", len(t.Initial.Nodes), len(t.Instance.Nodes))
	}
	if t.Initial.Lost < 0 || t.Initial.Duplicated < 0 || t.Initial.Crashed < 0 {
		return errors.New("the first state counts less than no faults of the environment")
	}
	for i, step := range t.Steps {
		if step.State == nil && (step.Fault == "" || i < len(t.Steps)-1) {
			return fmt.Errorf("step %d has no state", i+1)
		}
		if step.State != nil && len(step.State.Nodes) != len(t.Instance.Nodes) {
			return fmt.Errorf("the state after step %d has %d nodes, not %d", i+1, len(step.State.Nodes), len(t.Instance.Nodes))
		}
	}
	return nil
}

func loopOf(t *tracefile.Trace) int {
	if t.Loop == nil {
		return execution.NoLoop
	}
	return *t.Loop
}

func confirm(t *tracefile.Trace, f follow.Follower) (*execution.Execution, error) {
	initial, err := f.Start(&t.Initial, t.Kind == tracefile.Induction)
	if err != nil {
		return nil, fmt.Errorf("in the first state, %w", err)
	}
	state := new(f.State(initial))
	if err := compareStates(&t.Initial, state, f.Graph.Names); err != nil {
		return nil, fmt.Errorf("in the first state, %w", err)
	}
	e := &execution.Execution{Machine: f.Machine, Root: f.Config.Roots[0], Initial: initial, Loop: loopOf(t)}
	for i := range t.Steps {
		step, err := f.Take(e.Last(), &t.Steps[i])
		if err != nil {
			return nil, fmt.Errorf("step %d is not possible: %w", i+1, err)
		}
		if step.Fault != nil && step.Fault.Limit {
			return nil, fmt.Errorf("at step %d, %w", i+1, step.Fault)
		}
		actual := f.Step(step, state)
		if err := compareSteps(&t.Steps[i], &actual, f.Graph.Names); err != nil {
			return nil, fmt.Errorf("at step %d, %w", i+1, err)
		}
		e.Steps = append(e.Steps, step)
		state = actual.State
	}
	return e, nil
}

// compareSteps says how a recorded step differs from what the spec gives.
func compareSteps(s, actual *tracefile.Step, names []string) error {
	switch {
	case s.State != nil && actual.State == nil:
		return fmt.Errorf("the spec faults: %s", actual.Fault)
	case s.State == nil && actual.State != nil:
		return errors.New("the trace has a fault, but the spec has none")
	case s.Kind != actual.Kind || s.Rule != actual.Rule || s.Kept != actual.Kept || s.Message != nil && !SameMessage(*s.Message, *actual.Message),
		!slices.EqualFunc(s.Args, actual.Args, sameBinding), !slices.EqualFunc(s.Choices, actual.Choices, sameBinding):
		return errors.New("the spec takes the step in another way than the trace says")
	case !slices.EqualFunc(s.Sent, actual.Sent, SameMessage):
		return errors.New("the spec sends other messages than the trace says")
	case !slices.EqualFunc(s.TurnedAway, actual.TurnedAway, SameMessage), !slices.EqualFunc(s.Discarded, actual.Discarded, SameMessage):
		return errors.New("the spec turns away or discards other messages than the trace says")
	case !slices.EqualFunc(s.Events, actual.Events, sameEvent):
		return errors.New("the spec emits other events than the trace says")
	case s.State == nil:
		return nil
	}
	return compareStates(s.State, actual.State, names)
}

func compareStates(s, actual *tracefile.State, names []string) error {
	for node, row := range actual.Nodes {
		if err := compareVariables(s.Nodes[node], row, "node "+names[node]+"'s"); err != nil {
			return err
		}
	}
	if err := compareVariables(s.Globals, actual.Globals, "the global"); err != nil {
		return err
	}
	if !slices.EqualFunc(s.Messages, actual.Messages, SameMessage) || s.Lost != actual.Lost || s.Duplicated != actual.Duplicated {
		return errors.New("the spec gives another network than the trace says")
	}
	if !slices.Equal(s.Down, actual.Down) || s.Crashed != actual.Crashed {
		return errors.New("the spec gives other crashes than the trace says")
	}
	return nil
}

func compareVariables(recorded, actual map[string]json.RawMessage, whose string) error {
	if maps.EqualFunc(recorded, actual, jsonvalue.Same) {
		return nil
	}
	both := map[string]json.RawMessage{}
	maps.Copy(both, actual)
	maps.Copy(both, recorded)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if !jsonvalue.Same(recorded[name], actual[name]) {
			return fmt.Errorf("the trace has %.60s for %s %s, but the spec gives %.60s",
				jsonvalue.Compact(recorded[name]), whose, name, jsonvalue.Compact(actual[name]))
		}
	}
	return nil
}

func sameEvent(e, other tracefile.Event) bool {
	return e.Name == other.Name && e.Node == other.Node && slices.EqualFunc(e.Fields, other.Fields, sameBinding)
}

func sameBinding(b, other tracefile.Binding) bool {
	return b.Name == other.Name && jsonvalue.Same(b.Value, other.Value)
}

// SameMessage reports whether two recorded messages are equal, however their fields are laid out.
func SameMessage(m, other tracefile.Message) bool {
	return m.Kind == other.Kind && m.From == other.From && m.To == other.To && maps.EqualFunc(m.Fields, other.Fields, jsonvalue.Same)
}
