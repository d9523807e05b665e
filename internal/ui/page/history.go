package page

import (
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim/service"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/trace/history"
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

// allowedEvent is one that the service could have shown in place of the one that it refuses.
type allowedEvent struct {
	Node  int    `json:"node"`
	Label string `json:"label"`
}

// allowedBy keeps to the node whose event is refused, since what the others might have done is beside the point.
func allowedBy(refusal *service.Refusal) (allowed []allowedEvent) {
	if refusal == nil {
		return nil
	}
	for _, event := range refusal.Allowed {
		if event.Node == refusal.Last().Node {
			allowed = append(allowed, allowedEvent{Node: event.Node, Label: text.Printable(event.Text)})
		}
	}
	return allowed
}

// historyOf pairs an execution's events into operations. With a refusal it has only the events that the service knows,
// up to the one that it refuses.
func historyOf(e *execution.Execution, refusal *service.Refusal) (bars []operation) {
	for _, paired := range history.Of(e, refusal) {
		bars = append(bars, operation{
			Node: paired.Start.Node, Start: happeningOf(&paired.Start), End: happeningOf(paired.End), Pending: paired.Pending,
		})
	}
	return bars
}

func happeningOf(entry *history.Entry) *happening {
	if entry == nil {
		return nil
	}
	return &happening{Label: text.Printable(entry.Text), Step: entry.Step, Order: entry.Order, Refused: entry.Refused}
}
