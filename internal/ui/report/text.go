package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// Style is what a user can choose about the text.
type Style struct {
	Color       bool
	Coverage    bool
	EveryMutant bool // and not only those that were not caught
}

// Terminal codes.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "32"
	yellow = "33"
)

var verdictColors = map[string]string{
	"holds": green, "passed": green, "ok": green, "violated": red, "FAIL": red, "unknown": yellow,
	"conforms": green, "does not conform": red,
}

// page gathers the text. Whatever a user wrote reaches it through paint, which makes it printable.
type page struct {
	strings.Builder
	Style
}

// WriteText writes the form for people: tables, counterexamples, warnings, and a last line with the verdict.
func WriteText(w io.Writer, doc Document, style Style) error {
	p := &page{Style: style}
	doc.writeText(p)
	for _, warning := range doc.warnings() {
		p.line(p.paint(yellow, "warning: "), p.paint("", describeWarning(warning)))
	}
	if slices.ContainsFunc(doc.warnings(), canBeAllowed) {
		p.line(p.paint(faint, `If that is intended, say so in the spec: allow NAME "why"`), "\n")
	}
	verdict, rest, _ := strings.Cut(doc.headline(), ":")
	p.line(p.paint(verdictColors[verdict], verdict), ":", rest)
	_, err := io.WriteString(w, p.String())
	return err
}

// wholeText is the text without colour, for a format that carries it inside.
func wholeText(doc Document) string {
	var whole strings.Builder
	_ = WriteText(&whole, doc, Style{}) // a Builder cannot fail
	return strings.TrimSpace(whole.String())
}

func (p *page) paint(color, s string) string {
	s = text.Printable(s)
	if !p.Color || color == "" || s == "" {
		return s
	}
	return "\x1b[" + color + "m" + s + "\x1b[0m"
}

func (p *page) line(parts ...string) {
	p.WriteString(strings.TrimRight(strings.Join(parts, ""), " ") + "\n")
}

func (p *page) linef(format string, args ...any) { p.line(p.paint("", fmt.Sprintf(format, args...))) }

func (p *page) list(items []string) {
	for _, item := range items {
		p.linef("  %s", item)
	}
}

// notes writes a paragraph of notes, if there are any.
func (p *page) notes(notes []string) {
	for _, note := range notes {
		p.linef("  note: %s", note)
	}
	if len(notes) > 0 {
		p.line()
	}
}

func (p *page) table(t table) {
	if len(t.rows) == 0 {
		return
	}
	p.columns(t, func(column int, cell string) (color string, flushRight bool) {
		if t.header[column] == "verdict" {
			color = verdictColors[cell]
		}
		return color, slices.Contains(numericColumns, t.header[column])
	})
}

func (p *page) columns(t table, style func(column int, cell string) (color string, flushRight bool)) {
	rows := append([][]string{t.header}, t.rows...)
	widths := make([]int, len(t.header))
	for _, row := range rows {
		for column, cell := range row {
			widths[column] = max(widths[column], text.Width(cell))
		}
	}
	for i, row := range rows {
		var cells []string
		for column, cell := range row {
			color, flushRight := style(column, cell)
			if i == 0 {
				color = faint
			}
			padding := strings.Repeat(" ", widths[column]-text.Width(cell))
			if flushRight {
				cells = append(cells, "  ", padding, p.paint(color, cell))
			} else {
				cells = append(cells, "  ", p.paint(color, cell), padding)
			}
		}
		p.line(cells...)
	}
	p.line()
}

func (p *page) counterexamples(findings []finding) {
	for _, f := range findings {
		p.line(f.render("text", p.Color), "\n")
	}
}

func (d runDocument) writeText(p *page) {
	for i := range d.run.Specs {
		spec := &d.run.Specs[i]
		p.line(p.paint(bold, joinNonEmpty(": ", spec.Name, spec.Text)), "\n")
		if len(d.instancesOf(spec)) == 0 {
			p.line("  No instance was run.\n")
			continue
		}
		p.table(d.instanceTable(spec))
		p.table(propertyTable(spec))
		if p.Coverage {
			p.table(d.coverageTable(spec))
		}
		p.stats(d.largestWithStats(spec))
		p.notes(d.notes(spec))
	}
	p.counterexamples(d.counterexamples())
}

func (d suiteDocument) writeText(p *page) {
	p.table(d.table())
	for _, expectation := range d.suite.Expectations {
		heading := p.paint(bold, placeName(expectation.Place)+": "+expectation.Text)
		if expectation.Verdict != invariants.Holds {
			word := outcomeWord(expectation.Verdict)
			p.line(p.paint(verdictColors[word], word), " ", heading)
			p.line("  ", p.paint("", expectation.Message), "\n")
			p.counterexamples(surprises(expectation))
		}
		for _, run := range expectation.Runs {
			if p.Coverage && run.Command == "check" {
				p.line(heading)
				p.table(runDocument{run}.coverageTable(&run.Specs[0]))
			}
		}
	}
}
