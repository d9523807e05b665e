// Package execution is a run of a machine, as searches, judges and renderers hand it to each other.
package execution

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// NoLoop is the Loop of an execution that says nothing of what follows its last step.
const NoLoop = -1

// Execution is a sequence of steps. State 0 is Initial, and state K is the one after step K, which is Steps[K-1].
// Only the last step may fault.
type Execution struct {
	Machine *machine.Machine
	Root    int
	Initial *value.State
	Steps   []*machine.Step

	// Loop is the state that the last step returns to, or len(Steps) if the execution stops, or NoLoop.
	Loop int
}

// State returns state k. A step that faults leaves the state as it was.
func (e *Execution) State(k int) *value.State {
	for ; k > 0; k-- {
		if next := e.Steps[k-1].Next; next != nil {
			return next
		}
	}
	return e.Initial
}

// Last returns the last state.
func (e *Execution) Last() *value.State { return e.State(len(e.Steps)) }

// Loops reports whether the execution ends in a cycle of at least one step.
func (e *Execution) Loops() bool { return 0 <= e.Loop && e.Loop < len(e.Steps) }

// NewRunner returns a runner with the execution's root.
func (e *Execution) NewRunner() *machine.Runner {
	r := e.Machine.NewRunner()
	r.SetRoot(e.Root)
	return r
}

// With returns the execution with other steps.
func (e *Execution) With(steps []*machine.Step) *Execution {
	changed := *e
	changed.Steps = steps
	return &changed
}

// Rerun takes each step's move and choices again with a fresh runner, and trusts nothing else in the steps.
func (e *Execution) Rerun() (*Execution, error) {
	r := e.NewRunner()
	state := e.Initial
	steps := make([]*machine.Step, len(e.Steps))
	for i, old := range e.Steps {
		if state == nil {
			return nil, fmt.Errorf("step %d follows a fault", i+1)
		}
		step := Retake(r, state, old)
		switch {
		case step == nil:
			return nil, fmt.Errorf("step %d is not enabled", i+1)
		case step.Cut != nil:
			return nil, fmt.Errorf("step %d leaves the bound %s", i+1, step.Cut.Name)
		case step.Fault != nil && step.Fault.Limit:
			return nil, fmt.Errorf("step %d: %w", i+1, step.Fault)
		}
		steps[i] = step
		state = step.Next
	}
	return e.With(steps), nil
}

// Retake takes a step's move with the same choices in another state. It returns nil if that is not possible.
func Retake(r *machine.Runner, s *value.State, old *machine.Step) *machine.Step {
	made := 0
	step := r.Take(s, old.Move, func(_ *ir.Local, options []value.Value) int {
		made++
		if made > len(old.Choices) {
			return 0
		}
		return max(0, slices.IndexFunc(options, func(v value.Value) bool { return value.Equal(v, old.Choices[made-1].Value) }))
	})
	same := func(a, b eval.Choice) bool { return value.Equal(a.Value, b.Value) }
	if step == nil || !slices.EqualFunc(step.Choices, old.Choices, same) {
		return nil
	}
	return step
}

// Causes returns, for each step that takes a message, the index in Steps of the step that sent or duplicated it.
// It is -1 for other steps, and for a message of the first state. Of equal messages the oldest is taken first.
func (e *Execution) Causes() []int {
	m := e.Machine
	senders := map[string][]int{}
	put := func(sender int, messages []value.Message) {
		for _, message := range messages {
			key := e.transitKey(message)
			if len(senders[key]) == 0 || !m.ChannelOf(message).IsSet() {
				senders[key] = append(senders[key], sender)
			}
		}
	}
	put(-1, e.Initial.Messages)
	causes := make([]int, len(e.Steps))
	for i, step := range e.Steps {
		causes[i] = -1
		if step.HasMessage() {
			key := e.transitKey(step.Message)
			causes[i] = senders[key][0]
			if m.Consumes(step.Move) {
				senders[key] = senders[key][1:]
			} else if step.Kind == machine.Duplicate {
				senders[key] = slices.Insert(senders[key], 1, i)
			}
		}
		put(i, step.Entered())
		for _, message := range step.Discarded { // equal messages are all discarded together
			delete(senders, e.transitKey(message))
		}
	}
	return causes
}

// transitKey is equal just for messages that their channel does not tell apart.
func (e *Execution) transitKey(message value.Message) string {
	if e.Machine.ChannelOf(message).IsSet() {
		return Key(e.Machine.RealMessage(message))
	}
	return Key(message)
}

// History lists the events of the execution, in order. A step that faults adds none.
func (e *Execution) History() (events []value.Event) {
	for _, step := range e.Steps {
		if step.Fault == nil {
			events = append(events, step.Emitted...)
		}
	}
	return events
}

// Key returns a string that is equal just when the messages are.
func Key(message value.Message) string { return string(value.AppendKey(nil, value.Value(message))) }
