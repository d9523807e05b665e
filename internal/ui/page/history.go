package page

import (
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// operation is a bar of the history: a call with its answer, or an event on its own.
type operation struct {
	Node    int        `json:"node"`
	Start   *happening `json:"start"`
	End     *happening `json:"end,omitempty"`
	Pending bool       `json:"pending,omitempty"`
}

type happening struct {
	Label   string `json:"label"`
	Step    int    `json:"step"`
	Order   int    `json:"order"`
	Refused bool   `json:"refused,omitempty"`
}

// historyOf pairs an execution's events into operations. The language does not say which events are calls, so the
// first event of an input counts as one, and the node's next event as its answer unless that is a call too.
//
// The history of a counterexample to implements has only the events that the service knows, up to the one it refuses.
func historyOf(e *execution.Execution, ending *Ending) (history []operation) {
	hidden := func(value.Event) bool { return false }
	refuses := ending != nil && ending.property.Kind == ir.Implements
	if refuses {
		hidden = func(event value.Event) bool { return ending.property.Service.Events[event.Kind] == nil }
	}
	unanswered := map[int]int{} // for a node, the place in the history of its latest call
	var events []*happening
	for k, step := range e.Steps {
		if step.Fault != nil || refuses && k >= ending.finding.Steps {
			break
		}
		isCall := step.Rule != nil && step.Rule.Kind == ir.Input
		for _, event := range step.Emitted {
			if hidden(event) {
				continue
			}
			next := &happening{Label: text.Printable(e.Machine.FormatEvent(event)), Step: k + 1, Order: len(events)}
			events = append(events, next)
			call, waiting := unanswered[event.Node]
			delete(unanswered, event.Node)
			if waiting {
				history[call].Pending = false
			}
			switch {
			case isCall:
				unanswered[event.Node] = len(history)
				history = append(history, operation{Node: event.Node, Start: next, Pending: true})
			case waiting:
				history[call].End = next
			default:
				history = append(history, operation{Node: event.Node, Start: next})
			}
			isCall = false
		}
	}
	if refuses && len(events) > 0 {
		events[len(events)-1].Refused = true
	}
	return history
}
