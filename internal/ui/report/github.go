package report

import (
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// GitHub's limits.
const (
	maxAnnotationChars = 4096
	maxSummaryBytes    = 1 << 20
)

// annotation is a workflow command that marks a line of a pull request.
type annotation struct {
	level          string
	place          invariants.Place
	title, message string
}

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// WriteAnnotations writes a workflow command for each violation and warning, and one for the verdict.
func WriteAnnotations(w io.Writer, doc Document) error {
	annotations := doc.problems()
	for _, warning := range doc.warnings() {
		annotations = append(annotations, annotation{"warning", warning.Place, "unused " + warning.Kind, text.Printable(warning.Message)})
	}
	var lines strings.Builder
	for _, a := range annotations {
		lines.WriteString(a.String() + "\n")
	}
	if doc.Verdict() == invariants.Unknown {
		lines.WriteString(annotation{level: "error", title: "arrowcheck", message: doc.headline()}.String() + "\n")
	} else {
		lines.WriteString(doc.headline() + "\n")
	}
	_, err := io.WriteString(w, lines.String())
	return err
}

func (a annotation) String() string {
	properties := "title=" + escapeProperty.Replace(text.Printable(a.title))
	if a.place.File != "" && !a.place.Bundled {
		file := escapeProperty.Replace(filepath.ToSlash(filepath.Clean(a.place.File)))
		properties = fmt.Sprintf("file=%s,line=%d,%s", file, a.place.Line, properties)
	}
	return fmt.Sprintf("::%s %s::%s", a.level, properties, escapeMessage.Replace(shorten(a.message)))
}

// shorten cuts the middle out of a long message: a trace ends with what matters most.
func shorten(message string) string {
	const gap = "\n...\n"
	chars := []rune(message)
	if len(chars) <= maxAnnotationChars {
		return message
	}
	half := (maxAnnotationChars - len(gap)) / 2
	return string(chars[:half]) + gap + string(chars[len(chars)-half:])
}

func (d runDocument) problems() []annotation {
	var annotations []annotation
	counterexamples := d.counterexamples()
	for _, spec := range d.run.Specs {
		for _, property := range spec.Properties {
			if property.Verdict != invariants.Violated {
				continue
			}
			a := annotation{"error", property.Place, property.Name + " is violated", text.Printable(property.Reason)}
			if a.place.File == "" || a.place.Bundled { // the property is built in or inherited: mark the user's file
				a.place = invariants.Place{File: spec.Name, Line: 1, Bundled: spec.Bundled}
			}
			for _, f := range counterexamples {
				if f.instance.Spec == spec.Name && f.property.Name == property.Name {
					a.message = plainText(f)
				}
			}
			annotations = append(annotations, a)
		}
	}
	return annotations
}

func (d suiteDocument) problems() []annotation {
	var annotations []annotation
	for _, expectation := range d.suite.Expectations {
		if expectation.Verdict == invariants.Holds {
			continue
		}
		message := joinNonEmpty("\n\n", expectation.Message, plainText(surprises(expectation)...))
		annotations = append(annotations, annotation{"error", expectation.Place, "not met: " + expectation.Text, message})
		for _, run := range expectation.Runs {
			if expectation.Verdict == invariants.Violated {
				annotations = append(annotations, runDocument{run}.problems()...)
			}
		}
	}
	return annotations
}

// WriteSummary writes Markdown for a step's summary, of which the given bytes are already used.
func WriteSummary(w io.Writer, doc Document, used int) error {
	const cut = "Some sections are left out, to keep within the size of a step summary.\n\n"
	sections := []string{"\n## " + markdown(doc.headline()) + "\n"}
	for _, warning := range doc.warnings() {
		sections = append(sections, "- warning: "+markdown(placeName(warning.Place)+": "+warning.Message)+"\n")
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
