package report

import (
	"fmt"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/traces"
)

// Traces lists the counterexamples, witnesses and kept walks of a document.
func Traces(doc Document) []*traces.Trace {
	var all []*traces.Trace
	for _, f := range doc.findings() {
		all = append(all, f.property.Trace)
	}
	if d, isRun := doc.(runDocument); isRun && d.run.Verdict == invariants.Passed {
		for _, instance := range d.run.Instances {
			if instance.Sample != nil {
				all = append(all, instance.Sample)
			}
		}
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
