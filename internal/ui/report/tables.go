package report

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// mostRows is how many instances of a spec get a row each. Beyond it, those of one size that agree share a row.
const mostRows = 50

// table is shown both as text and as Markdown.
type table struct {
	header []string
	rows   [][]string
}

var numericColumns = []string{"nodes", "symmetry", "states", "transitions", "serial states", "service states", "distinct values", "most in transit", "walks", "fired", "mutants", "caught", "alone", "line"}

// withoutEmptyColumns drops the columns that do not apply to this run.
func (t table) withoutEmptyColumns() table {
	kept := table{rows: make([][]string, len(t.rows))}
	for column, name := range t.header {
		if slices.ContainsFunc(t.rows, func(row []string) bool { return row[column] != "" }) {
			kept.header = append(kept.header, name)
			for i, row := range t.rows {
				kept.rows[i] = append(kept.rows[i], row[column])
			}
		}
	}
	return kept
}

func (d runDocument) instanceTable(spec *invariants.SpecResult) table {
	t := table{header: []string{"nodes", "tree", "root", "symmetry", "walks", "states", "transitions", "serial states", "service states", "verdict", "detail"}}
	instances := d.instancesOf(spec)
	crowded := len(instances) > mostRows
	rooted := rootsMatter(spec, instances)
	for len(instances) > 0 {
		alike := 1
		for crowded && alike < len(instances) && canShareRow(instances[0], instances[alike]) {
			alike++
		}
		t.rows = append(t.rows, d.instanceRow(instances[:alike], rooted))
		instances = instances[alike:]
	}
	return t.withoutEmptyColumns()
}

// rootsMatter reports whether some instance has a root other than the usual one. That is node 0 or, where the nodes
// are named after their roles, the root of the first instance.
func rootsMatter(spec *invariants.SpecResult, instances []*invariants.InstanceResult) bool {
	usual := []string{"0"}
	if len(instances) > 0 && slices.ContainsFunc(spec.Parts, func(part invariants.Part) bool { return part.Kind == "role" }) {
		usual = instances[0].Roots
	}
	return slices.ContainsFunc(instances, func(i *invariants.InstanceResult) bool {
		return len(i.Roots) == 1 && !slices.Equal(i.Roots, usual)
	})
}

func canShareRow(a, b *invariants.InstanceResult) bool {
	return a.Nodes == b.Nodes && a.Verdict() == b.Verdict()
}

func (d runDocument) instanceRow(alike []*invariants.InstanceResult, rooted bool) []string {
	first := alike[0]
	var walks, states, transitions, serialStates, serviceStates int64
	for _, instance := range alike {
		walks += instance.Walks
		states += instance.States
		transitions += instance.Transitions
		serialStates += instance.SerialStates
		serviceStates += instance.ServiceStates
	}
	tree := text.Count(len(alike), "instance")
	var root, symmetry, detail string
	if len(alike) == 1 {
		tree = first.Tree
		detail = d.instanceDetail(first)
		if rooted {
			root = strings.Join(first.Roots, ",")
		}
		if d.run.Command == "check" {
			symmetry = humanize.BigComma(new(big.Int).Set(first.Symmetry))
		}
	}
	return []string{first.Sizes(), tree, root, symmetry, amount(walks), amount(states), amount(transitions),
		amount(serialStates), amount(serviceStates), string(first.Verdict()), detail}
}

func amount(n int64) string {
	if n == 0 {
		return ""
	}
	return humanize.Comma(n)
}

func (d runDocument) instanceDetail(instance *invariants.InstanceResult) string {
	verdict := instance.Verdict()
	if verdict == invariants.Unknown && d.run.Command == "check" && !instance.Complete {
		return fmt.Sprintf("complete to depth %d", instance.Depth)
	}
	var names []string
	for _, property := range instance.Properties {
		if property.Verdict == verdict && !isClean(verdict) {
			names = append(names, property.Name)
		}
	}
	return someOf(names)
}

func someOf(names []string) string {
	const mostNamed = 4
	if len(names) > mostNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNamed-1], ", "), len(names)-mostNamed+1)
	}
	return strings.Join(names, ", ")
}

func isClean(verdict invariants.Verdict) bool {
	return verdict == invariants.Holds || verdict == invariants.Passed
}

func propertyTable(spec *invariants.SpecResult) table {
	t := table{header: []string{"property", "kind", "verdict", "meaning"}}
	for _, property := range spec.Properties {
		t.rows = append(t.rows, []string{property.Name, property.Kind, string(property.Verdict), property.Text})
	}
	return t.withoutEmptyColumns()
}

func (d runDocument) coverageTable(spec *invariants.SpecResult) table {
	t := table{header: []string{"rule", "fired", "allowed"}}
	instances := d.instancesOf(spec)
	for _, part := range spec.Parts {
		if part.Kind != "rule" {
			continue
		}
		var fired int64
		for _, instance := range instances {
			fired += cmp.Or(instance.Coverage, &invariants.Coverage{}).Fired[part.Name]
		}
		t.rows = append(t.rows, []string{part.Name, humanize.Comma(fired), part.Allowed})
	}
	return t.withoutEmptyColumns()
}

func (d suiteDocument) table() table {
	t := table{header: []string{"verdict", "place", "expectation", "note"}}
	for _, e := range d.suite.Expectations {
		t.rows = append(t.rows, []string{outcomeWord(e.Verdict), placeName(e.Place), e.Text, strings.Join(e.Notes, "; ")})
	}
	return t.withoutEmptyColumns()
}
