package reorder

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// WriteText shows both orders side by side. It is safe for a terminal.
func (r *Result) WriteText(w io.Writer) error {
	_, err := io.WriteString(w, r.text())
	return err
}

// WriteText shows the concurrent steps beside the serial execution, with a mark on the first difference.
func (o *Obstacle) WriteText(w io.Writer) error {
	rows := [][]string{{"", "step", "concurrent", "|", "", "was", "serial"}}
	for k := 1; k <= max(len(o.Concurrent.Steps), len(o.Serial.Steps)); k++ {
		left := make([]string, 3)
		if k <= len(o.Concurrent.Steps) {
			left = []string{markIf(k == o.Difference.Concurrent), strconv.Itoa(k), withSends(o.Concurrent, k)}
		}
		right := make([]string, 3)
		if k <= len(o.Serial.Steps) {
			right = []string{markIf(k == o.Difference.Serial), "-", withSends(o.Serial, k)}
			if origin := o.Origin[k-1]; origin != Unmatched {
				right[1] = strconv.Itoa(origin + 1)
			}
		}
		rows = append(rows, slices.Concat(left, []string{"|"}, right))
	}
	_, err := io.WriteString(w, strings.Join(text.Columns(rows), "\n")+"\n\n")
	return err
}

func markIf(differs bool) string {
	if differs {
		return "!"
	}
	return ""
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
			strconv.Itoa(k + 1), r.label(r.Request[k]), brief(r.Concurrent, k+1), "|", strconv.Itoa(i + 1), r.label(r.Request[i]), brief(r.Concurrent, i+1),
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
	if slices.ContainsFunc(r.Concurrent.Machine.Channels, (*machine.Channel).IsFifo) {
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

// brief describes step k of an execution, from 1.
func brief(e *execution.Execution, k int) string {
	step := e.Steps[k-1]
	d := e.Describe(k)
	if !step.HasMessage() {
		return d.Who + ": " + d.Rule
	}
	m := e.Machine
	return fmt.Sprintf("%s: %s %s from %s", d.Who, d.Rule, execution.Content(m, m.RealMessage(step.Message)), m.Graph.Names[step.Message.From()])
}

func withSends(e *execution.Execution, k int) string {
	m := e.Machine
	var sends []string
	for _, message := range e.Steps[k-1].Sent {
		sends = append(sends, execution.Content(m, m.RealMessage(message))+" to "+m.Graph.Names[message.To()])
	}
	if len(sends) == 0 {
		return brief(e, k)
	}
	return brief(e, k) + ", sends " + strings.Join(sends, ", ")
}
