package reorder

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
)

// WriteText shows both orders side by side. It is safe for a terminal.
func (r *Result) WriteText(w io.Writer) error {
	_, err := io.WriteString(w, r.text())
	return err
}

func (r *Result) text() string {
	var requesters []string
	for request, node := range r.Requesters {
		requesters = append(requesters, fmt.Sprintf("%s by node %s", r.label(request), r.Concurrent.Machine.Graph.Names[node]))
	}
	lines := []string{"No request is granted, so there is nothing to reorder."}
	if len(requesters) > 0 {
		lines[0] = text.Printable("Requests, in the order of their grants: " + strings.Join(requesters, ", ") + ".")
	}
	if len(r.Origin) == 0 {
		return lines[0] + "\n"
	}
	rows := [][]string{{"step", "request", "concurrent", "|", "was", "request", "serial"}}
	for k, i := range r.Origin {
		rows = append(rows, []string{
			strconv.Itoa(k + 1), r.label(r.Request[k]), r.brief(k), "|", strconv.Itoa(i + 1), r.label(r.Request[i]), r.brief(i),
		})
	}
	lines = append(lines, "")
	for _, line := range text.Columns(rows) {
		lines = append(lines, "  "+line)
	}
	lines = append(lines, "")
	if r.Request[r.Origin[len(r.Origin)-1]] == len(r.Requesters) {
		lines = append(lines, "A step marked - is part of no granted request, and goes last.")
	}
	return strings.Join(append(lines, r.conclusion()...), "\n") + "\n"
}

func (r *Result) conclusion() []string {
	if r.Swaps == 0 {
		return []string{"No swap is needed: the steps are in the serial order already."}
	}
	lines := []string{
		"The serial order takes " + text.Count(r.Swaps, "swap") + " of neighbouring steps.",
		"Each swap keeps the messages sent and received, and the result is an execution.",
	}
	if r.Concurrent.Machine.Config.Fifo {
		lines = append(lines, "The result keeps every queue in order. The orders on the way there need not.")
	}
	return lines
}

func (r *Result) label(request int) string {
	if request == len(r.Requesters) {
		return "-"
	}
	return "#" + strconv.Itoa(request+1)
}

func (r *Result) brief(i int) string {
	step, d := r.Concurrent.Steps[i], r.Concurrent.Describe(i+1)
	if !step.HasMessage() {
		return d.Who + ": " + d.Rule
	}
	m := r.Concurrent.Machine
	return fmt.Sprintf("%s: %s %s from %s", d.Who, d.Rule, execution.Content(m, m.RealMessage(step.Message)), m.Graph.Names[step.Message.From()])
}
