package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// The terminal's styles.
const (
	bold   = "1"
	dim    = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
)

// styled writes one line of users' text.
func (r *renderer) styled(style, line string) {
	line = text.Printable(line)
	if r.Color && style != "" {
		line = "\x1b[" + style + "m" + line + "\x1b[0m"
	}
	r.line("%s", line)
}

func (r *renderer) text() {
	title := r.title()
	if r.Property != nil && r.Property.Text != "" {
		title += ": " + r.Property.Text
	}
	r.styled(bold, title)
	r.styled(dim, r.setting())
	r.legend()
	r.eventLegend()
	r.line("")
	r.firstState()
	r.stepTable()
	if len(r.Steps) > 0 {
		for _, line := range r.hindrances(r.run.Last()) {
			r.styled(yellow, "  at the end, "+line)
		}
	}
	r.history()
	if r.Reason == nil {
		return
	}
	r.line("")
	verdict := " is violated"
	style := red
	switch r.Kind {
	case tracefile.Witness:
		verdict = " is reached"
		style = green
	case tracefile.Induction:
		verdict = " is not inductive"
	case tracefile.Counterexample, tracefile.Walk, tracefile.Execution:
	}
	if r.Reason.Place != "" {
		verdict += " (" + r.Reason.Place + ")"
	}
	r.styled(style, r.Property.Name+verdict+":")
	for _, line := range r.reasonLines() {
		r.styled("", "  "+line)
	}
}

// legend names the fields of the messages that the trace shows, since its steps give only their values.
func (r *renderer) legend() {
	shown := map[int]bool{}
	for _, message := range r.run.Initial.Messages {
		shown[message.Kind()] = true
	}
	for _, step := range r.run.Steps {
		for _, message := range step.Sent {
			shown[message.Kind()] = true
		}
	}
	var forms []string
	for _, kind := range r.codec.Spec.Messages {
		var fields []string
		for i, field := range kind.Fields {
			if r.codec.Ghosts.HoldsField(kind, i) {
				fields = append(fields, when(field.Ghost, "ghost ")+field.Name)
			}
		}
		if shown[kind.Index] && len(fields) > 0 {
			forms = append(forms, kind.Name+"("+strings.Join(fields, ", ")+")")
		}
	}
	if len(forms) > 0 {
		r.styled(dim, "messages are written "+strings.Join(forms, ", "))
	}
}

// eventLegend is legend for the events that the trace shows.
func (r *renderer) eventLegend() {
	shown := map[int]bool{}
	for _, event := range r.run.History() {
		shown[event.Kind] = true
	}
	var forms []string
	for index, kind := range r.codec.Spec.Events {
		var fields []string
		for _, field := range kind.Fields {
			fields = append(fields, field.Name)
		}
		if shown[index] && len(fields) > 0 {
			forms = append(forms, kind.Name+"("+strings.Join(fields, ", ")+")")
		}
	}
	if len(forms) > 0 {
		r.styled(dim, "events are written "+strings.Join(forms, ", "))
	}
}

// firstState lists the nodes, those with equal variables together, and the network.
func (r *renderer) firstState() {
	var rows []string
	nodes := map[string][]string{}
	for node, vars := range r.run.Initial.Nodes {
		row := strings.Join(execution.Values(r.run.Machine, vars), ", ")
		nodes[row] = append(nodes[row], r.codec.Name(node))
		if len(nodes[row]) == 1 && row != "" {
			rows = append(rows, row)
		}
	}
	for _, row := range rows {
		noun := "node" + when(len(nodes[row]) > 1, "s")
		r.styled("", fmt.Sprintf("  at first, %s %s: %s", noun, strings.Join(nodes[row], ", "), row))
	}
	if globals := execution.Globals(r.run.Machine, r.run.Initial); len(globals) > 0 {
		r.styled("", "  at first, global: "+strings.Join(globals, ", "))
	}
	for _, message := range r.run.Initial.Messages {
		r.styled("", "  at first, in transit: "+r.codec.FormatMessage(message))
	}
	for _, line := range r.hindrances(r.run.Initial) {
		r.styled("", "  at first, "+line)
	}
}

func (r *renderer) stepTable() {
	if len(r.Steps) == 0 {
		return
	}
	rows := [][]string{{"step", "node", "rule", "receives", "changes", "sends", "emits", "discards"}}
	for k := 1; k <= len(r.Steps); k++ {
		rows = append(rows, r.stepRow(k))
	}
	lines := text.Columns(rows)
	r.line("")
	r.styled(dim, "  "+lines[0])
	for i, line := range slices.Delete(lines, 0, 1) {
		if i == r.run.Loop {
			r.styled(yellow, "  -- the loop starts here --")
		}
		r.styled("", "  "+line)
	}
	if r.run.Loops() {
		r.styled(yellow, fmt.Sprintf("  -- back to step %d, for ever --", r.run.Loop+1))
	} else if r.Loop != nil {
		r.styled(yellow, "  -- the execution stops --")
	}
}

func (r *renderer) stepRow(k int) []string {
	d := r.describe(k)
	if len(d.Choices) > 0 {
		d.Rule += " choosing " + strings.Join(d.Choices, ", ")
	}
	if d.Fault != "" {
		d.Changes = []string{"(faults)"}
	}
	// Of equal sends, a full channel loses the last.
	for _, lost := range d.TurnedAway {
		for i, sent := range slices.Backward(d.Out) {
			if sent == lost {
				d.Out[i] += " (lost: channel full)"
				break
			}
		}
	}
	return []string{
		strconv.Itoa(k), d.Who, d.Rule, d.In + when(d.Kept, " (stays)"),
		strings.Join(d.Changes, ", "), strings.Join(d.Out, ", "), strings.Join(d.Emits, ", "), strings.Join(d.Discarded, ", "),
	}
}
