package reorder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Difference is the first place, in the serial order, where the two executions part.
type Difference struct {
	Text string // a sentence without its capital and its full stop

	// The steps that differ, from 1. Either is 0 if its execution has no such step.
	Concurrent, Serial int

	// What only the concurrent step sends, and what only the serial one does. They have no ghosts.
	Extra, Missing []value.Message
}

// closest returns the due step that is most like a concurrent one, and that one's place in left or Unmatched.
// Two steps are alike if they take the same message, or are the same input or action at the same node.
func (m *matcher) closest(due []*machine.Step) (step *machine.Step, at int) {
	for at, i := range m.left {
		old := m.Concurrent.Steps[i]
		for _, step := range due {
			if step.HasMessage() && old.HasMessage() && sameMessage(m.runner, step.Message, old.Message) {
				return step, at
			}
			if !step.HasMessage() && sameRule(step.Move, old.Move) {
				return step, at
			}
		}
	}
	return due[0], Unmatched
}

// differenceOf compares the next serial step with the concurrent step that [matcher.closest] found for it.
func (m *matcher) differenceOf(request int, step *machine.Step, at int) *Difference {
	d := &Difference{}
	if step.Continues() {
		d.Serial = len(m.Serial.Steps) + 1
	}
	if at == Unmatched {
		d.Text = fmt.Sprintf("to serve node %s, the serial execution needs a step that this one lacks: %s",
			m.name(m.Requesters[request]), m.needed(step))
		return d
	}
	old := m.Concurrent.Steps[m.left[at]]
	d.Concurrent = m.left[at] + 1
	d.Extra = m.without(old.Sent, step.Sent)
	d.Missing = m.without(step.Sent, old.Sent)
	d.Text = m.describe(m.left[at]) + " " + m.contrast(d, old, step)
	return d
}

// contrast says what a concurrent step does that its serial counterpart does not.
func (m *matcher) contrast(d *Difference, old, step *machine.Step) string {
	switch {
	case step.Fault != nil:
		return "faults in the serial execution: " + step.Fault.Error()
	case step.Cut != nil:
		return "leaves the bound " + step.Cut.Name + " in the serial execution"
	case old.Rule != step.Rule:
		return "takes a message that the serial execution gives to " + m.needed(step)
	case len(d.Extra) > 0 && len(d.Missing) > 0:
		return fmt.Sprintf("sends %s, but in the serial execution it sends %s", m.sends(d.Extra), m.sends(d.Missing))
	case len(d.Extra) > 0:
		return fmt.Sprintf("also sends %s, which it does not in the serial execution", m.sends(d.Extra))
	case len(d.Missing) > 0:
		return fmt.Sprintf("does not send %s, as it does in the serial execution", m.sends(d.Missing))
	}
	return "has other arguments, choices or order of sends than in the serial execution: " + m.needed(step)
}

// without returns the messages of one list that the other lacks. Each copy counts.
func (m *matcher) without(messages, others []value.Message) (rest []value.Message) {
	others = slices.Clone(others)
	for _, message := range messages {
		at := slices.IndexFunc(others, func(other value.Message) bool { return sameMessage(m.runner, message, other) })
		if at < 0 {
			rest = append(rest, m.runner.RealMessage(message))
		} else {
			others = slices.Delete(others, at, at+1)
		}
	}
	return rest
}

func (m *matcher) sends(messages []value.Message) string {
	var words []string
	for _, message := range messages {
		words = append(words, execution.Content(m.runner.Machine, message)+" to node "+m.name(message.To()))
	}
	return strings.Join(words, " and ")
}

// needed describes a step that is due in the serial execution.
func (m *matcher) needed(step *machine.Step) string {
	if step.Fault != nil {
		return step.Rule.Name + ", which faults: " + step.Fault.Error()
	}
	if step.Cut != nil {
		return step.Rule.Name + ", which leaves the bound " + step.Cut.Name
	}
	d := execution.Describe(m.runner.Machine, m.Serial.Last(), step)
	clauses := []string{d.Rule + " at node " + d.Who}
	if d.In != "" {
		clauses = append(clauses, "which receives "+d.In)
	}
	if len(d.Out) > 0 {
		clauses = append(clauses, "sending "+strings.Join(d.Out, " and "))
	}
	return strings.Join(clauses, ", ")
}
