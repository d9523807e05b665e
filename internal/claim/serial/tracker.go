package serial

import (
	"encoding/binary"
	"maps"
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
	r := t.serial.runner
	property := t.serial.property
	for _, message := range step.Sent {
		t.count(r.RealMessage(message), 1)
	}
	if step.Rule == property.Request {
		t.balance[step.Node]++
	}
	if step.Rule == property.Grant && !t.grant(step.Node) {
		return t.refused
	}
	if !t.CanCompare(step.Next) {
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
	t.refused = turn.Refused
	t.Unknown = turn.Unknown
	if turn.End == nil {
		return false
	}
	t.state = turn.End
	for _, message := range turn.Sent {
		t.count(message, -1)
	}
	return true
}

// Fork returns a tracker that goes on from the same point by itself.
func (t *Tracker) Fork() *Tracker {
	fork := *t
	fork.balance = slices.Clone(t.balance)
	fork.surplus = maps.Clone(t.surplus)
	fork.grants = slices.Clone(t.grants)
	return &fork
}

// AppendKey appends bytes that are equal just when two trackers will judge all further steps alike.
func (t *Tracker) AppendKey(key []byte) []byte {
	for _, balance := range t.balance {
		key = binary.AppendVarint(key, int64(balance))
	}
	key = binary.AppendUvarint(key, uint64(len(t.surplus)))
	for _, message := range slices.Sorted(maps.Keys(t.surplus)) {
		key = binary.AppendVarint(append(key, message...), int64(t.surplus[message].count))
	}
	key = binary.AppendUvarint(key, uint64(len(t.state.Messages))) // so that more may follow the state
	return t.state.AppendKey(key)
}

// Difference counts the messages and requests by which the two executions differ.
func (t *Tracker) Difference() int {
	difference := len(t.state.Messages)
	for _, balance := range t.balance {
		difference += max(balance, -balance)
	}
	for _, s := range t.surplus {
		difference += max(s.count, -s.count)
	}
	return difference
}

// CanCompare reports whether a state of the concurrent execution, with the tracker that goes with it, is a point of
// comparison: nothing is in transit, no action is enabled, and each request is granted.
func (t *Tracker) CanCompare(s *value.State) bool {
	if len(s.Messages) > 0 || slices.ContainsFunc(t.balance, func(n int) bool { return n != 0 }) {
		return false
	}
	quiet, fault := t.serial.runner.Quiet(s)
	if fault != nil {
		t.Unknown = fault.Error()
	}
	return quiet
}

func (t *Tracker) count(message value.Message, change int) {
	key := execution.Key(message)
	if count := t.surplus[key].count + change; count != 0 {
		t.surplus[key] = surplus{message, count}
	} else {
		delete(t.surplus, key)
	}
}
