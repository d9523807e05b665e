package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/arrowcheck/arrowcheck/invariants"
)

// levelsPerLine is how many counts of levels share a line.
const levelsPerLine = 8

// largestWithStats returns the instance of a spec that says most about its size, or nil if none has statistics.
func (d runDocument) largestWithStats(spec *invariants.SpecResult) *invariants.InstanceResult {
	var largest *invariants.InstanceResult
	for _, instance := range d.instancesOf(spec) {
		if instance.Stats != nil && (largest == nil || instance.States > largest.States) {
			largest = instance
		}
	}
	return largest
}

// stats says what an instance's states are made of. The instance may be nil.
func (p *page) stats(instance *invariants.InstanceResult) {
	if instance == nil {
		return
	}
	stats := instance.Stats
	p.line("  ", p.paint(bold, "Where the states of "+instanceName(instance)+" come from"), "\n")
	p.table(variableTable(stats))
	p.table(messageTable(stats))
	p.levels(stats.Levels)
	for _, suggestion := range stats.Suggestions {
		p.linef("  suggestion: %s", suggestion)
	}
	p.line()
}

func variableTable(stats *invariants.Stats) table {
	t := table{header: []string{"variable", "distinct values"}}
	widestFirst := func(a, b invariants.VariableStats) int { return b.Values - a.Values }
	for _, variable := range slices.SortedStableFunc(slices.Values(stats.Variables), widestFirst) {
		t.rows = append(t.rows, []string{variable.Name, humanize.Comma(int64(variable.Values))})
	}
	return t
}

func messageTable(stats *invariants.Stats) table {
	t := table{header: []string{"message", "most in transit"}}
	if stats.Sampled {
		t.header[1] = "most in transit, in a sample"
	}
	for _, message := range stats.Messages {
		t.rows = append(t.rows, []string{message.Kind, humanize.Comma(int64(message.MostInTransit))})
	}
	return t
}

// levels gives the growth of the search, several levels to a line.
func (p *page) levels(levels []invariants.LevelStats) {
	if len(levels) == 0 {
		return
	}
	t := table{header: []string{"depth", "new states at each level"}}
	if together := levels[0].Last + 1; together > 1 {
		t.header[1] = fmt.Sprintf("new states in every %s levels", humanize.Comma(int64(together)))
	}
	for line := range slices.Chunk(levels, levelsPerLine) {
		var counts []string
		for _, level := range line {
			counts = append(counts, humanize.Comma(level.States))
		}
		t.rows = append(t.rows, []string{fmt.Sprintf("%d..%d", line[0].First, line[len(line)-1].Last), strings.Join(counts, "  ")})
	}
	p.table(t)
}
