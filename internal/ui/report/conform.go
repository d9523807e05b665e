package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform/logfile"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/traces"
)

// OfConformance is the document of the conform command.
func OfConformance(result *conform.Report) Document { return conformDocument{result} }

type conformDocument struct{ result *conform.Report }

func (d conformDocument) Verdict() invariants.Verdict { return d.result.Verdict }
func (d conformDocument) data() any                   { return d.result }

// warnings is empty, because those of a log have no place in a spec and are part of the text.
func (d conformDocument) warnings() []invariants.Warning { return nil }

func (d conformDocument) traces() []*traces.Trace {
	if d.result.Trace == nil {
		return nil
	}
	return []*traces.Trace{d.result.Trace}
}

func (d conformDocument) headline() string { return text.Printable(d.outcome()) }

func (d conformDocument) outcome() string {
	r := d.result
	matched := text.Count(r.Matched, "step")
	if r.History {
		matched = text.Count(r.Matched, "event")
	}
	if len(r.Logs) > 1 {
		matched += " in " + text.Count(len(r.Logs), "log")
	}
	switch {
	case r.Outcome == conform.Mismatch && r.History:
		return fmt.Sprintf("does not conform: the spec does not allow %s, after %s", r.Mismatches[0].Place, matched)
	case r.Outcome == conform.Mismatch:
		return fmt.Sprintf("does not conform: %s is no step of the spec, after %s", r.Mismatches[0].Place, matched)
	case r.Outcome == conform.Violation:
		return "does not conform: " + r.Violation.Headline()
	case r.Verdict != invariants.Holds:
		return fmt.Sprintf("unknown: %s; %s matched", r.Reason, matched)
	}
	outcome := "conforms: " + matched
	if !r.History {
		outcome += ", " + text.Count(len(r.Properties), "property") + " checked"
	}
	if r.Skipped > 0 {
		outcome += ", " + text.Count(r.Skipped, "other line") + " skipped"
	}
	return outcome
}

// culprit is the line of a log that the verdict blames, or the zero place.
func (d conformDocument) culprit() invariants.Place {
	var place logfile.Place
	switch d.result.Outcome {
	case conform.Mismatch:
		place = d.result.Mismatches[0].Place
	case conform.Violation:
		place = d.result.Violation.Place
	case conform.Conforms, conform.Undecided:
	}
	return invariants.Place{File: place.File, Line: place.Line}
}

func (d conformDocument) writeText(p *page) {
	r := d.result
	if r.Instance != nil {
		p.linef("%s on %s", r.Spec, describeConformed(r.Instance))
		p.line()
	}
	switch r.Outcome {
	case conform.Mismatch:
		d.writeRecent(p)
		d.writeMismatches(p)
		p.line()
	case conform.Violation:
		d.writeRecent(p)
		p.linef("%s", joinNonEmpty(": ", r.Violation.Headline(), r.Violation.Text))
		p.list(r.Violation.Reason)
		p.line()
	case conform.Conforms, conform.Undecided:
	}
	for _, note := range r.Notes {
		p.linef("note: %s", note)
	}
	for _, warning := range r.Warnings {
		p.line(p.paint(yellow, "warning: "), p.paint("", warning))
	}
}

func describeConformed(in *conform.Instance) string {
	parts := []string{text.Count(in.Nodes, "node")}
	if in.Tree != "" {
		parts = append(parts, "tree "+in.Tree)
	}
	parts = append(parts, "root "+in.Root)
	if len(in.Channels) == 0 {
		parts = append(parts, in.Network+" network")
	}
	parts = append(parts, in.Channels...)
	for _, name := range slices.Sorted(maps.Keys(in.Constants)) {
		parts = append(parts, name+" = "+in.Constants[name])
	}
	parts = append(parts, execution.DescribeBudgets(in.Lose, in.Duplicate, in.Crash)...)
	return strings.Join(parts, ", ")
}

func (d conformDocument) writeRecent(p *page) {
	if len(d.result.Recent) == 0 {
		return
	}
	if d.result.History {
		d.writeLanes(p)
		return
	}
	rows := [][]string{{"", "", ""}} // a header, which is not shown
	for _, step := range d.result.Recent {
		place := "(network)"
		if strings.HasPrefix(step.Text, "crash") {
			place = "(no line)"
		}
		if step.Line > 0 {
			place = step.String()
		}
		rows = append(rows, []string{place, "node " + step.Node, step.Text})
	}
	p.line("The last steps that match:")
	p.list(text.Columns(rows)[1:])
	p.line()
}

// writeLanes shows the end of a history with a column for each node.
func (d conformDocument) writeLanes(p *page) {
	var nodes []string
	for _, event := range d.result.Recent {
		nodes = append(nodes, event.Node)
	}
	slices.SortFunc(nodes, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	nodes = slices.Compact(nodes)
	lanes := table{header: []string{"line"}}
	for _, node := range nodes {
		lanes.header = append(lanes.header, "node "+node)
	}
	for _, event := range d.result.Recent {
		row := make([]string, len(lanes.header))
		row[0] = strconv.Itoa(event.Line)
		row[1+slices.Index(nodes, event.Node)] = event.Text
		lanes.rows = append(lanes.rows, row)
	}
	p.line("The history, up to the event that does not fit:")
	p.table(lanes)
}

func (d conformDocument) writeMismatches(p *page) {
	first := d.result.Mismatches[0]
	p.linef("%s", describeMiss(first))
	if len(first.State) > 0 {
		p.linef("Node %s had %s.", first.Node, strings.Join(first.State, ", "))
	}
	switch {
	case len(first.Allowed) > 0:
		p.line("The spec allowed it:")
		p.list(first.Allowed)
	case len(d.result.Recent) > 0 && d.result.History:
		p.line("The spec allowed it no event.")
	case len(first.State) > 0:
		p.line("The spec allowed it no step.")
	}
	var others []string
	for _, miss := range d.result.Mismatches[1:] {
		others = append(others, describeMiss(miss))
	}
	if len(others) > 0 {
		p.line()
		p.line("The other logs cannot go on either:")
		p.list(text.Abridged(others))
	}
}

func describeMiss(miss conform.Miss) string {
	return fmt.Sprintf("%s: %s: %s", miss.Place, miss.Says, miss.Reason)
}

// annotations gives the whole text as one, which stands on the log's line if there is one to blame.
func (d conformDocument) annotations() []annotation {
	level := levelError
	if d.Verdict() == invariants.Holds {
		level = levelNotice
		if len(d.result.Warnings) > 0 {
			level = levelWarning
		}
	}
	return []annotation{{level, d.culprit(), d.headline(), wholeText(d)}}
}

func (d conformDocument) summarySections() []string { return []string{fenced("text", wholeText(d))} }

func (d conformDocument) junitSuites() []junitSuite {
	r := d.result
	c := newJUnitCase(strings.Join(text.Abridged(r.Logs), ", ")+" conforms to "+r.Spec, r.Spec, d.culprit())
	c.judge(d.Verdict(), d.headline(), wholeText(d))
	return []junitSuite{{Name: r.Spec, Cases: []junitCase{c}}}
}
