// Package history pairs the events of an execution into operations, which is how people draw them: a bar from a call
// to its answer.
package history

import (
	"github.com/arrowcheck/arrowcheck/internal/claim/service"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
)

// Entry is one event of a history.
type Entry struct {
	service.Shown
	Order   int  // its place in the history, from 0
	Refused bool // the service cannot follow it; only the last entry can be
}

// Operation is a call with its answer, or an event on its own. Those of one node never overlap.
type Operation struct {
	Start   Entry
	End     *Entry // the answer, or nil
	Pending bool   // it is a call, and its node has shown nothing since
}

// Of returns the operations of an execution, in the order in which they start. With a refusal it has only the events
// that the service knows, up to the one that is refused.
//
// The language does not say which events are calls. So the first event of an input counts as one, and the node's next
// event as its answer, unless that is a call too.
func Of(e *execution.Execution, refusal *service.Refusal) (operations []Operation) {
	events := shown(e, refusal)
	pendingAt := map[int]int{} // for a node, the place of its unanswered call among the operations
	for order, event := range events {
		entry := Entry{Shown: event, Order: order, Refused: refusal != nil && order == len(events)-1}
		rule := e.Steps[event.Step-1].Rule
		opensStep := order == 0 || events[order-1].Step != event.Step
		isCall := opensStep && rule.Kind == ir.Input

		call, waiting := pendingAt[event.Node]
		if waiting {
			operations[call].Pending = false
			delete(pendingAt, event.Node)
		}
		if waiting && !isCall {
			operations[call].End = &entry
			continue
		}
		if isCall {
			pendingAt[event.Node] = len(operations)
		}
		operations = append(operations, Operation{Start: entry, Pending: isCall})
	}
	return operations
}

func shown(e *execution.Execution, refusal *service.Refusal) (events []service.Shown) {
	if refusal != nil {
		return refusal.History
	}
	for i, step := range e.Steps {
		if step.Fault != nil {
			break
		}
		for _, event := range step.Emitted {
			events = append(events, service.Shown{Event: event, Text: e.Machine.FormatEvent(event), Step: i + 1})
		}
	}
	return events
}
