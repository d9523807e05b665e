package report

import (
	"fmt"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/traces"
)

// Traces lists the counterexamples, witnesses and kept walks of a document.
func Traces(doc Document) []*traces.Trace { return doc.traces() }

func (d runDocument) traces() []*traces.Trace {
	all := tracesOf(d.findings())
	for _, instance := range d.run.Instances {
		if instance.Sample != nil && d.run.Verdict == invariants.Passed {
			all = append(all, instance.Sample)
		}
	}
	return all
}

func (d proofDocument) traces() []*traces.Trace { return tracesOf(d.brokenCells(false)) }

func (d suiteDocument) traces() []*traces.Trace {
	var all []*traces.Trace
	for _, expectation := range d.suite.Expectations {
		for _, run := range expectation.Runs {
			all = append(all, runDocument{run}.traces()...)
		}
	}
	return all
}

func tracesOf(findings []finding) []*traces.Trace {
	var all []*traces.Trace
	for _, f := range findings {
		all = append(all, f.property.Trace)
	}
	return all
}

// render gives the trace in a format. One that cannot be run, as in a report that was edited, gives the cause.
func (f finding) render(format string, color bool) string {
	if f.property.Trace == nil {
		return text.Printable(f.title() + ": " + f.property.Reason)
	}
	var out strings.Builder
	if err := f.property.Trace.Render(&out, format, traces.RenderOptions{Color: color}); err != nil {
		return text.Printable(f.title() + ", but its trace cannot be shown: " + err.Error())
	}
	if f.property.Proof != nil && format == "text" {
		out.WriteString("\n" + text.Printable(f.property.Reason))
	}
	if f.property.Reproduce != "" && format == "text" {
		fmt.Fprintf(&out, "\nShrunk from walk %d. To find it again:\n  %s", f.property.Walk, text.Printable(f.property.Reproduce))
	}
	return strings.TrimRight(out.String(), "\n")
}

func plainText(findings ...finding) string {
	var texts []string
	for _, f := range findings {
		texts = append(texts, f.render("text", false))
	}
	return strings.Join(texts, "\n\n")
}
