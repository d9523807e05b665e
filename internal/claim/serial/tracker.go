package serial

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim/explain"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Tracker follows a concurrent execution step by step, and carries its serial execution along.
type Tracker struct {
	Unknown     string // why the serial execution was lost; from then on Step finds nothing
	Comparisons int    // how many points of comparison were passed

	serial  *Serial
	state   *value.State       // of the serial execution
	balance []int              // for each node, its requests less its grants
	surplus map[string]surplus // the messages that one execution has sent more often than the other
	grants  []int              // the last few nodes that took the grant
	refused bool
}

// surplus is how much more often the concurrent execution has sent a message than the serial one.
type surplus struct {
	message value.Message
	count   int
}

// Track starts to follow an execution from its initial state.
func (s *Serial) Track(initial *value.State) *Tracker {
	return &Tracker{serial: s, state: initial, balance: make([]int, len(initial.Nodes)), surplus: map[string]surplus{}}
}

// Step takes note of the execution's next step, and reports whether the property is violated there.
func (t *Tracker) Step(step *machine.Step) (violated bool) {
	if t.Unknown != "" || t.refused || !step.Continues() {
		return t.refused
	}
	r, property := t.serial.runner, t.serial.property
	for _, message := range step.Sent {
		t.count(r.RealMessage(message), 1)
	}
	if step.Rule == property.Request {
		t.balance[step.Node]++
	}
	if step.Rule == property.Grant && !t.grant(step.Node) {
		return t.refused
	}
	if len(step.Next.Messages) > 0 || slices.ContainsFunc(t.balance, func(n int) bool { return n != 0 }) {
		return false
	}
	quiet, fault := r.Quiet(step.Next)
	if fault != nil {
		t.Unknown = fault.Error()
	}
	if !quiet {
		return false
	}
	t.Comparisons++
	return len(t.surplus) > 0 || !sameReal(r.Machine, step.Next, t.state)
}

// grant gives a node its turn in the serial execution, and reports whether that execution goes on.
func (t *Tracker) grant(node int) bool {
	t.balance[node]--
	t.grants = append(t.grants[max(0, len(t.grants)-explain.MaxListed):], node)
	turn := t.serial.Turn(t.state, node)
	if t.refused, t.Unknown = turn.Refused, turn.Unknown; turn.End == nil {
		return false
	}
	t.state = turn.End
	for _, message := range turn.Sent {
		t.count(message, -1)
	}
	return true
}

func (t *Tracker) count(message value.Message, change int) {
	key := execution.Key(message)
	if count := t.surplus[key].count + change; count != 0 {
		t.surplus[key] = surplus{message, count}
	} else {
		delete(t.surplus, key)
	}
}
