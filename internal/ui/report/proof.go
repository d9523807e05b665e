package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/invariants"
)

// proofDocument is a run of prove. It shows a grid for each proof, and a counterexample for each broken cell.
type proofDocument struct{ runDocument }

// The words in a grid.
var (
	initialWords = map[invariants.Verdict]string{invariants.Holds: "true", invariants.Violated: "FALSE", invariants.Unknown: "unknown"}
	stepWords    = map[invariants.Verdict]string{invariants.Holds: "preserved", invariants.Violated: "BROKEN", invariants.Unknown: "unknown"}
	gridColors   = map[string]string{"true": green, "preserved": green, "FALSE": red, "BROKEN": red, "unknown": yellow}
)

// cellFinding presents a broken cell as a violation of its proof.
func cellFinding(instance *invariants.InstanceResult, proof invariants.PropertyResult, cell invariants.ProofCell) finding {
	proof.Trace = cell.Trace
	proof.Reason = cell.String() + ": " + cell.Reason
	return finding{instance, &proof}
}

func cellsOf(proof *invariants.PropertyResult) []invariants.ProofCell {
	if proof == nil || proof.Proof == nil {
		return nil
	}
	return proof.Proof.Cells
}

// brokenCells lists the broken cells of every instance, or each only on the first instance that breaks it.
func (d proofDocument) brokenCells(firstOnly bool) []finding {
	var findings []finding
	seen := map[[2]string]bool{}
	for i := range d.run.Instances {
		instance := &d.run.Instances[i]
		for _, proof := range instance.Properties {
			for _, cell := range cellsOf(&proof) {
				if key := [2]string{proof.Name, cell.String()}; cell.Trace != nil && !seen[key] {
					seen[key] = firstOnly
					findings = append(findings, cellFinding(instance, proof, cell))
				}
			}
		}
	}
	return findings
}

// grid gives each cell its worst verdict over the instances that ran.
func (d proofDocument) grid(name string) table {
	var cells []invariants.ProofCell
	for i := range d.run.Instances {
		for at, cell := range cellsOf(d.run.Instances[i].Property(name)) {
			if at == len(cells) {
				cells = append(cells, cell)
			} else if cells[at].Verdict == invariants.Holds || cell.Verdict == invariants.Violated {
				cells[at] = cell
			}
		}
	}
	t := table{header: []string{"", "initially"}}
	for _, cell := range cells {
		if cell.Rule == "" {
			t.rows = append(t.rows, []string{cell.Claim, initialWords[cell.Verdict]})
			continue
		}
		last := len(t.rows) - 1
		t.rows[last] = append(t.rows[last], stepWords[cell.Verdict])
		if last == 0 {
			t.header = append(t.header, cell.Rule)
		}
	}
	return t
}

func proofTitle(proof invariants.PropertyResult) string {
	word := map[invariants.Verdict]string{invariants.Holds: "inductive", invariants.Violated: "not inductive"}[proof.Verdict]
	return fmt.Sprintf("proof %s: %s", proof.Name, cmp.Or(word, joinNonEmpty(": ", "unknown", proof.Reason)))
}

// givenLines say what a proof assumes, and how much of that it needs.
func givenLines(proof *invariants.ProofResult) []string {
	if proof == nil || len(proof.Given) == 0 {
		return nil
	}
	list := func(names []string) string { return cmp.Or(strings.Join(names, ", "), "nothing") }
	lines := []string{"given: " + list(proof.Given)}
	if len(proof.Unproved) > 0 {
		lines = append(lines, "not proved in this run: "+list(proof.Unproved))
	}
	if proof.Needed != nil {
		spare := slices.DeleteFunc(slices.Clone(proof.Given), func(given string) bool { return slices.Contains(proof.Needed, given) })
		lines = append(lines, "needs: "+list(proof.Needed), "can do without: "+list(spare))
	}
	return lines
}

// scopeTable has the rows of a check's table, with the cap on messages in place of the counts.
func (d proofDocument) scopeTable(spec *invariants.SpecResult) table {
	caps := map[string]int{}
	for _, instance := range d.run.Instances {
		caps[instance.Sizes()] = instance.MaxMessages
	}
	t := d.instanceTable(spec)
	column := slices.Index(t.header, "verdict")
	counts := column
	if at := slices.Index(t.header, "states"); at >= 0 {
		counts = at
	}
	t.header = slices.Replace(t.header, counts, column, "in transit")
	for i, row := range t.rows {
		covered := "any number"
		if most := caps[row[0]]; most > 0 {
			covered = fmt.Sprintf("at most %d", most)
		}
		t.rows[i] = slices.Replace(row, counts, column, covered)
	}
	return t
}

func (d proofDocument) writeText(p *page) {
	spec := &d.run.Specs[0]
	p.line(p.paint(bold, joinNonEmpty(": ", spec.Name, spec.Text)), "\n")
	if spec.Inference != nil {
		p.inference(spec.Inference)
	}
	if len(d.run.Instances) == 0 {
		if spec.Inference == nil {
			p.line("  No instance was run.\n")
		}
		return
	}
	for _, proof := range spec.Properties {
		p.line(p.paint(bold, proofTitle(proof)))
		for _, line := range givenLines(proof.Proof) {
			p.line("  ", p.paint("", line))
		}
		p.line()
		if grid := d.grid(proof.Name); len(grid.rows) > 0 {
			p.grid(grid)
		}
	}
	p.table(d.scopeTable(spec))
	p.notes(d.notes(spec))
	p.counterexamples(d.brokenCells(true))
}

const inferredTitle = "Add these lines to the spec:"

func (p *page) inference(found *invariants.Inference) {
	if len(found.Declarations) == 0 {
		p.line("  No lemmas were found.\n")
		return
	}
	p.line(p.paint(bold, inferredTitle), "\n")
	for line := range strings.SplitSeq(strings.Join(found.Declarations, "\n"), "\n") {
		p.line("  ", p.paint("", line))
	}
	p.line()
}

func (p *page) grid(t table) {
	p.columns(t, func(column int, cell string) (color string, flushRight bool) {
		if column > 0 {
			color = gridColors[cell]
		}
		return color, false
	})
}

func (d proofDocument) summarySections() []string {
	spec := &d.run.Specs[0]
	if len(d.run.Instances) == 0 {
		return nil
	}
	var sections []string
	if spec.Inference != nil {
		sections = append(sections, inferredTitle+"\n", "```\n"+strings.Join(spec.Inference.Declarations, "\n")+"\n```\n")
	}
	for _, proof := range spec.Properties {
		sections = append(sections, "### "+markdown(proofTitle(proof))+"\n")
		for _, line := range givenLines(proof.Proof) {
			sections = append(sections, markdown(line)+"\n")
		}
		sections = append(sections, d.grid(proof.Name).markdown())
	}
	sections = append(sections, d.scopeTable(spec).markdown())
	for _, note := range d.notes(spec) {
		sections = append(sections, "Note: "+markdown(note)+"\n")
	}
	return append(sections, counterexampleSections(d.brokenCells(true))...)
}
