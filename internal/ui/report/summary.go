package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// maxSummaryBytes is GitHub's limit on the summary of a step.
const maxSummaryBytes = 1 << 20

// WriteSummary writes Markdown for a step's summary, of which the given bytes are already used.
func WriteSummary(w io.Writer, doc Document, used int) error {
	const cut = "Some sections are left out, to keep within the size of a step summary.\n\n"
	sections := []string{"\n## " + markdown(doc.headline()) + "\n"}
	for _, warning := range doc.warnings() {
		sections = append(sections, "- warning: "+markdown(describeWarning(warning))+"\n")
	}
	var summary strings.Builder
	var ending string
	for _, section := range append(sections, doc.summarySections()...) {
		if used+summary.Len()+len(section)+1+len(cut) > maxSummaryBytes {
			ending = cut
		} else {
			summary.WriteString(section + "\n")
		}
	}
	_, err := io.WriteString(w, summary.String()+ending)
	return err
}

var markdownSigns = regexp.MustCompile("[\\\\`*\\[\\]<>|&#~$!@]|\\b_|_\\b")

// markdown makes a user's words plain text.
func markdown(s string) string { return markdownSigns.ReplaceAllString(text.Printable(s), `\$0`) }

func (t table) markdown() string {
	var lines strings.Builder
	for i, row := range append([][]string{t.header}, t.rows...) {
		for _, cell := range row {
			lines.WriteString("| " + markdown(cell) + " ")
		}
		lines.WriteString("|\n")
		if i > 0 {
			continue
		}
		for _, name := range t.header {
			if slices.Contains(numericColumns, name) {
				lines.WriteString("|--:")
			} else {
				lines.WriteString("|---")
			}
		}
		lines.WriteString("|\n")
	}
	return lines.String()
}

// fenced returns a block of code whose fence is longer than any run of backticks in it.
func fenced(language, code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimRight(code, "\n") + "\n" + fence + "\n"
}

func counterexampleSections(findings []finding) []string {
	var sections []string
	for _, f := range findings {
		sections = append(sections, fmt.Sprintf("### %s\n\n%s\n%s", markdown(f.title()), fenced("mermaid", f.render("mermaid", false)), fenced("text", plainText(f))))
	}
	return sections
}

func (d runDocument) summarySections() []string {
	var sections []string
	for i := range d.run.Specs {
		spec := &d.run.Specs[i]
		if len(d.instancesOf(spec)) == 0 {
			continue
		}
		sections = append(sections, "### "+markdown(spec.Name)+"\n", d.instanceTable(spec).markdown(), propertyTable(spec).markdown())
		for _, note := range d.notes(spec) {
			sections = append(sections, "Note: "+markdown(note)+"\n")
		}
	}
	return append(sections, counterexampleSections(d.counterexamples())...)
}

func (d suiteDocument) summarySections() []string {
	sections := []string{d.table().markdown()}
	for _, expectation := range d.suite.Expectations {
		if expectation.Verdict != invariants.Holds {
			sections = append(sections, fmt.Sprintf("### %s\n\n%s\n", markdown(placeName(expectation.Place)), markdown(expectation.Message)))
			sections = append(sections, counterexampleSections(surprises(expectation))...)
		}
	}
	return sections
}
