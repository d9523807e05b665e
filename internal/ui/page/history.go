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

// historyOf pairs an execution's events into operations. That of a counterexample to implements has only the events
// that the service knows, up to the one it refuses.
func historyOf(e *execution.Execution, ending *Ending) (bars []operation) {
	var refusal *service.Refusal
	if ending != nil && ending.finding != nil {
		refusal = ending.finding.Refusal
	}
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
