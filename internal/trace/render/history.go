package render

import (
	"slices"
	"strconv"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/trace/history"
)

// The parts of an operation's bar, which runs down its node's lane.
const (
	barStart  = ".- "
	barMiddle = "|"
	barEnd    = "'- "
	noBar     = "-- "
)

// history draws the events of a counterexample to an implements property. Each node that has any gets a lane.
func (r *renderer) history() {
	if r.refusal == nil {
		return
	}
	events := r.refusal.History
	var nodes value.NodeSet
	for _, event := range events {
		nodes = nodes.With(event.Node)
	}
	lanes := slices.Collect(nodes.All())
	header := []string{"step"}
	for _, node := range lanes {
		header = append(header, "node "+r.codec.Name(node))
	}
	rows := make([][]string, len(events))
	for i, event := range events {
		rows[i] = make([]string, len(header))
		rows[i][0] = strconv.Itoa(event.Step)
	}
	for _, operation := range history.Of(r.run, r.refusal) {
		drawBar(rows, 1+slices.Index(lanes, operation.Start.Node), operation)
	}

	lines := text.Columns(append([][]string{header}, rows...))
	last := len(lines) - 1
	r.line("")
	r.styled("", "  The history, with a lane for each node and a bar from each call to its answer:")
	r.styled(dim, "  "+lines[0])
	for _, line := range lines[1:last] {
		r.styled("", "  "+line)
	}
	r.styled(red, "! "+lines[last])
}

// drawBar draws an operation into a column. There is a row for each event.
func drawBar(rows [][]string, column int, operation history.Operation) {
	start := operation.Start
	if operation.End == nil && !operation.Pending {
		rows[start.Order][column] = noBar + start.Text
		return
	}
	rows[start.Order][column] = barStart + start.Text
	end := len(rows)
	if operation.End != nil {
		end = operation.End.Order
		rows[end][column] = barEnd + operation.End.Text
	}
	for _, row := range rows[start.Order+1 : end] {
		row[column] = barMiddle
	}
}
