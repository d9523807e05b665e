package render

import (
	"cmp"
	"strconv"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// shownEvent is an event that a service can see, with its step.
type shownEvent struct {
	value.Event
	step int
}

// history draws the events of a counterexample to an implements property. Each node that has any gets a lane, and time
// runs down. The trace ends in the step of the event that the service cannot follow.
func (r *renderer) history() {
	if r.property == nil || r.property.Kind != ir.Implements {
		return
	}
	var events []shownEvent
	var lanes value.NodeSet
	for i, step := range r.run.Steps {
		for _, event := range step.Emitted {
			if step.Fault == nil && r.property.Service.Events[event.Kind] != nil {
				events = append(events, shownEvent{event, i + 1})
				lanes = lanes.With(event.Node)
			}
		}
	}
	if len(events) == 0 {
		return
	}
	rows := [][]string{{"step"}}
	for node := range lanes.All() {
		rows[0] = append(rows[0], "node "+r.codec.Name(node))
	}
	for _, event := range events {
		row := []string{strconv.Itoa(event.step)}
		for node := range lanes.All() {
			row = append(row, cmp.Or(when(node == event.Node, r.codec.FormatEvent(event.Event)), "|"))
		}
		rows = append(rows, row)
	}
	lines := text.Columns(rows)
	r.line("")
	r.styled("", "  The history, with a lane for each node:")
	r.styled(dim, "  "+lines[0])
	for i, line := range lines[1:] {
		if i == len(events)-1 {
			r.styled(red, "! "+line)
		} else {
			r.styled("", "  "+line)
		}
	}
}
