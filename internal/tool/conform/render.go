package conform

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// WriteJSON writes the form that scripts read.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

// page is text for a terminal.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) {
	p.WriteString(text.Printable(fmt.Sprintf(format, args...)) + "\n")
}

func (p *page) list(items []string) {
	for _, item := range items {
		p.line("  %s", item)
	}
}

// WriteText writes the form that people read.
func (r *Report) WriteText(w io.Writer) error {
	var p page
	if r.Instance != nil {
		p.line("%s on %s", r.Spec, r.Instance)
		p.line("")
	}
	if r.Outcome == Mismatch || r.Outcome == Violation {
		r.writeRecent(&p)
		r.writeCause(&p)
		p.line("")
	}
	for _, note := range r.Notes {
		p.line("note: %s", note)
	}
	for _, warning := range r.Warnings {
		p.line("warning: %s", warning)
	}
	p.line("%s", r.summary())
	_, err := io.WriteString(w, p.String())
	return err
}

func (in *Instance) String() string {
	parts := []string{text.Count(in.Nodes, "node")}
	if in.Tree != "" {
		parts = append(parts, "tree "+in.Tree)
	}
	parts = append(parts, "root "+in.Root, in.Network+" network")
	for _, name := range slices.Sorted(maps.Keys(in.Constants)) {
		parts = append(parts, name+" = "+in.Constants[name])
	}
	if in.Lose > 0 {
		parts = append(parts, fmt.Sprintf("may lose %d", in.Lose))
	}
	if in.Duplicate > 0 {
		parts = append(parts, fmt.Sprintf("may duplicate %d", in.Duplicate))
	}
	return strings.Join(parts, ", ")
}

func (r *Report) writeRecent(p *page) {
	if len(r.Recent) == 0 {
		return
	}
	var rows [][]string
	for _, step := range r.Recent {
		place := "(network)"
		if step.Line > 0 {
			place = step.String()
		}
		rows = append(rows, []string{text.Printable(place), text.Printable("node " + step.Node), text.Printable(step.Text)})
	}
	p.line("The last steps that match:")
	p.list(text.Columns(rows))
	p.line("")
}

func (r *Report) writeCause(p *page) {
	if r.Outcome == Violation {
		p.line("%s", r.Violation.title())
		p.list(r.Violation.Reason)
		return
	}
	first := r.Mismatches[0]
	p.line("%s: %s", first.Place, first.headline())
	if len(first.State) > 0 {
		p.line("Node %s had %s.", first.Node, strings.Join(first.State, ", "))
	}
	if len(first.Allowed) > 0 {
		p.line("The spec allowed it:")
		p.list(first.Allowed)
	} else if len(first.State) > 0 {
		p.line("The spec allowed it no step.")
	}
	var others []string
	for _, miss := range r.Mismatches[1:] {
		others = append(others, miss.String()+": "+miss.headline())
	}
	if len(others) > 0 {
		p.line("")
		p.line("The other logs cannot go on either:")
		p.list(abridged(others))
	}
}

func (m Miss) headline() string { return m.Says + ": " + m.Reason }

func (f *Failure) headline() string {
	if f.Line == 0 {
		return f.Property + " is violated in the initial state"
	}
	return fmt.Sprintf("%s is violated after %s", f.Property, f.Place)
}

func (f *Failure) title() string {
	if f.Text == "" {
		return f.headline()
	}
	return f.headline() + ": " + f.Text
}

func (r *Report) summary() string {
	steps := text.Count(r.Matched, "step")
	if len(r.Logs) > 1 {
		steps += " in " + text.Count(len(r.Logs), "log")
	}
	switch {
	case r.Outcome == Mismatch:
		return fmt.Sprintf("does not conform: %s is no step of the spec, after %s", r.Mismatches[0].Place, steps)
	case r.Outcome == Violation:
		return "does not conform: " + r.Violation.headline()
	case r.Verdict != invariants.Holds:
		return fmt.Sprintf("unknown: %s; %s matched", r.Reason, steps)
	}
	summary := fmt.Sprintf("conforms: %s, %s checked", steps, text.Count(len(r.Properties), "property"))
	if r.Skipped > 0 {
		summary += ", " + text.Count(r.Skipped, "other line") + " skipped"
	}
	return summary
}

var (
	githubData     = strings.NewReplacer("%", "%25", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// WriteGitHub writes the text as one annotation of a workflow, on the log's line if there is one.
func (r *Report) WriteGitHub(w io.Writer) error {
	level, place := "error", Place{}
	switch {
	case r.Outcome == Mismatch:
		place = r.Mismatches[0].Place
	case r.Outcome == Violation:
		place = r.Violation.Place
	case r.Verdict == invariants.Holds && len(r.Warnings) > 0:
		level = "warning"
	case r.Verdict == invariants.Holds:
		level = "notice"
	}
	properties := "title=" + githubProperty.Replace(text.Printable(r.summary()))
	if place.Line > 0 {
		properties = fmt.Sprintf("file=%s,line=%d,%s", githubProperty.Replace(text.Printable(place.File)), place.Line, properties)
	}
	var body strings.Builder
	if err := r.WriteText(&body); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "::%s %s::%s\n", level, properties, githubData.Replace(strings.TrimSpace(body.String())))
	return err
}
