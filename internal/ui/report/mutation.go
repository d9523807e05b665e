package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/tool/mutate"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/traces"
)

// OfMutation is the document of the mutate command.
func OfMutation(result *mutate.Report) Document { return mutationDocument{result} }

type mutationDocument struct{ result *mutate.Report }

func (d mutationDocument) Verdict() invariants.Verdict    { return d.result.Verdict }
func (d mutationDocument) data() any                      { return d.result }
func (d mutationDocument) warnings() []invariants.Warning { return nil }
func (d mutationDocument) traces() []*traces.Trace        { return nil }

func (d mutationDocument) headline() string {
	r := d.result
	score := "no score"
	if r.Score != nil {
		score = fmt.Sprintf("score %s, %d of %s caught", mutate.Percent(*r.Score), r.Tally.Caught, text.Count(r.Tally.Scored(), "mutant"))
	}
	scope := r.Spec
	if r.MaxNodes > 0 {
		scope += " on " + sizeRange(r.MinNodes, r.MaxNodes)
	}
	if r.Shard.Count > 1 {
		scope += ", " + r.Shard.String() + " only"
		if r.MinScore > 0 {
			score += "; only merge holds the score to " + mutate.Percent(r.MinScore)
		}
	}
	return text.Printable(fmt.Sprintf("%s: %s (%s)", outcomeWord(r.Verdict), joinNonEmpty("; ", r.Reason, score), scope))
}

func sizeRange(least, most int) string {
	if least == most {
		return text.Count(least, "node")
	}
	return fmt.Sprintf("%d..%d nodes", least, most)
}

func (d mutationDocument) mutants(outcomes ...mutate.Outcome) []mutate.Mutant {
	return slices.DeleteFunc(slices.Clone(d.result.Mutants), func(m mutate.Mutant) bool { return !slices.Contains(outcomes, m.Outcome) })
}

func (d mutationDocument) tallyTable() table {
	tally := d.result.Tally
	t := table{header: []string{"mutants", "outcome", "meaning"}}
	add := func(count int, outcome mutate.Outcome, meaning string) {
		if count > 0 {
			t.rows = append(t.rows, []string{strconv.Itoa(count), string(outcome), meaning})
		}
	}
	add(tally.Caught, mutate.Caught, "a property is violated")
	add(tally.Survived, mutate.Survived, "every property holds")
	add(tally.Undecided, mutate.Undecided, "a budget or a limit ended the search")
	add(tally.Faults, mutate.Faults, "only well_formed is violated; not in the score")
	add(tally.Equivalent, mutate.Equivalent, "the same transitions at these sizes; not in the score")
	return t
}

func (d mutationDocument) propertyTable() table {
	t := table{header: []string{"property", "kind", "caught", "alone"}}
	for _, property := range d.result.Properties {
		t.rows = append(t.rows, []string{property.Name, property.Kind, strconv.Itoa(property.Caught), strconv.Itoa(property.Alone)})
	}
	return t
}

// mutantTable says what became of every mutant.
func (d mutationDocument) mutantTable() table {
	t := table{header: []string{"place", "in", "change", "outcome", "by"}}
	for _, m := range d.result.Mutants {
		t.rows = append(t.rows, []string{mutantPlace(m), m.Within, m.Change, string(m.Outcome), someOf(m.By)})
	}
	return t.withoutEmptyColumns()
}

func (d mutationDocument) notes() []string {
	var idle []string
	for _, property := range d.result.Idle() {
		idle = append(idle, property.Name)
	}
	if len(idle) == 0 {
		return d.result.Notes
	}
	return append([]string{"these properties caught nothing: " + strings.Join(idle, ", ")}, d.result.Notes...)
}

func mutantPlace(m mutate.Mutant) string { return fmt.Sprintf("%s:%d", placeName(m.Place), m.Column) }

func mutantTitle(m mutate.Mutant) string { return fmt.Sprintf("in %s, %s", m.Within, m.Change) }

// mutantDiff shows the change as a patch would.
func mutantDiff(m mutate.Mutant) []string {
	lines := []string{text.Printable("- " + m.Before)}
	if m.After != "" {
		lines = append(lines, text.Printable("+ "+m.After))
	}
	if m.Reason != "" {
		lines = append(lines, text.Printable(m.Reason))
	}
	return lines
}

func (d mutationDocument) writeText(p *page) {
	if p.EveryMutant {
		p.table(d.mutantTable())
	}
	for _, m := range d.mutants(mutate.Survived, mutate.Undecided) {
		p.line(p.paint(bold, mutantPlace(m)), ": ", p.paint(yellow, string(m.Outcome)), ": ", p.paint("", mutantTitle(m)))
		p.list(mutantDiff(m))
		p.line()
	}
	p.table(d.propertyTable())
	p.table(d.tallyTable())
	p.notes(d.notes())
}

func (d mutationDocument) annotations() []annotation {
	var annotations []annotation
	if d.Verdict() != invariants.Holds {
		annotations = append(annotations, annotation{level: levelError, title: "arrowcheck", message: d.headline()})
	}
	for _, m := range slices.Concat(d.mutants(mutate.Survived), d.mutants(mutate.Undecided)) {
		title := string(m.Outcome) + ": " + mutantTitle(m)
		annotations = append(annotations, annotation{levelWarning, m.Place, title, strings.Join(mutantDiff(m), "\n")})
	}
	for _, property := range d.result.Idle() {
		annotations = append(annotations, annotation{levelNotice, property.Place, property.Name + " caught nothing", "No planted bug violates it."})
	}
	return annotations
}

func (d mutationDocument) summarySections() []string {
	sections := []string{d.tallyTable().markdown(), d.propertyTable().markdown()}
	for _, note := range d.notes() {
		sections = append(sections, "Note: "+markdown(note)+"\n")
	}
	for _, m := range d.mutants(mutate.Survived, mutate.Undecided) {
		title := markdown(mutantPlace(m) + ": " + string(m.Outcome) + ": " + mutantTitle(m))
		sections = append(sections, "### "+title+"\n\n"+fenced("diff", strings.Join(mutantDiff(m), "\n")))
	}
	return sections
}

// junitSuites has a case for the gate and one for each mutant. A survivor fails only if the gate does, so that the
// file and the exit code agree.
func (d mutationDocument) junitSuites() []junitSuite {
	r := d.result
	gate := newJUnitCase("the score of "+r.Spec, r.Spec, invariants.Place{})
	gate.judge(r.Verdict, d.headline(), wholeText(d))
	suite := junitSuite{Name: r.Spec, Cases: []junitCase{gate}}
	for _, m := range r.Mutants {
		c := newJUnitCase(fmt.Sprintf("mutant %d at %s: %s", m.Number, mutantPlace(m), mutantTitle(m)), r.Spec, m.Place)
		problem := &junitProblem{string(m.Outcome), string(m.Outcome) + "\n" + strings.Join(mutantDiff(m), "\n")}
		switch {
		case m.Outcome == mutate.Caught:
			c.Output = "caught by " + strings.Join(m.By, ", ")
		case m.Outcome == mutate.Survived && r.Verdict == invariants.Violated:
			c.Failure = problem
		default:
			c.Skipped = problem
		}
		suite.Cases = append(suite.Cases, c)
	}
	return []junitSuite{suite}
}
