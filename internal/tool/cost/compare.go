package cost

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// Comparison sets several specs side by side, on the same networks. Only Arrow promises the bound on the ratio, so
// here a spec may break it: the verdict is "violated" only if a step faults.
type Comparison struct {
	Format  int                `json:"format"`
	Command string             `json:"command"`
	Verdict invariants.Verdict `json:"verdict"`
	Rows    []Row              `json:"comparison"`
	Notes   []string           `json:"notes,omitempty"`
	Stopped string             `json:"stopped,omitempty"` // the first budget or signal that cut a spec short
}

// Row is one instance of one spec.
type Row struct {
	Graph   string `json:"graph,omitempty"` // the weighted network's file
	Request string `json:"request"`
	Grant   string `json:"grant"`
	*Instance
}

// NewComparison returns a comparison without rows.
func NewComparison() *Comparison {
	return &Comparison{Format: reportFormat, Command: "cost", Verdict: invariants.Holds}
}

// Add adds a spec's report. The graph names its network, or is empty.
func (c *Comparison) Add(graph string, report *Report) {
	for _, instance := range report.Instances {
		c.Rows = append(c.Rows, Row{graph, report.Request, report.Grant, instance})
		if instance.faulted {
			c.Verdict = invariants.Violated
		} else if len(instance.Reasons) > 0 && c.Verdict == invariants.Holds {
			c.Verdict = invariants.Unknown
		}
	}
	for _, note := range report.Notes {
		if !slices.Contains(c.Notes, note) {
			c.Notes = append(c.Notes, note)
		}
	}
	c.Stopped = cmp.Or(c.Stopped, report.Stopped)
}

// setting names what rows must share to be compared.
func (r Row) setting() string {
	if r.Weighted != nil {
		return filepath.Base(r.Graph)
	}
	return strings.TrimPrefix(r.title(), "the ")
}

// Text renders one table, in which the rows of each network stand together.
func (c *Comparison) Text() string {
	rows := slices.Clone(c.Rows)
	if rows[0].Weighted == nil {
		slices.SortStableFunc(rows, func(a, b Row) int { return a.Nodes - b.Nodes })
	}
	table := [][]string{{"network", "spec", "states"}}
	for _, figure := range rows[0].compared() {
		table[0] = append(table[0], figure.name)
	}
	var remarks []string
	for _, row := range rows {
		cells := []string{row.setting(), row.Spec, humanize.Comma(int64(row.States))}
		for _, figure := range row.compared() {
			cells = append(cells, decimal(figure.Figure))
		}
		table = append(table, cells)
		for _, remark := range row.remarks() {
			remarks = append(remarks, fmt.Sprintf("%s on %s: %s.", row.Spec, row.setting(), remark))
		}
	}
	lines := append([]string{"Messages for one request, one request at a time", ""}, text.Columns(table)...)
	for i, remark := range append(remarks, c.Notes...) {
		if i == 0 {
			lines = append(lines, "")
		}
		lines = append(lines, text.Printable(remark))
	}
	return strings.Join(lines, "\n") + "\n"
}

// compared lists the figures of the table. The stretch is the network's, and the bound says as much.
func (r Row) compared() []namedFigure {
	return slices.DeleteFunc(r.figures(), func(figure namedFigure) bool { return figure.name == "stretch" })
}

// decimal rounds a figure to two places, since fractions are hard to compare by eye.
func decimal(figure *Figure) string {
	if figure == nil {
		return "-"
	}
	return strconv.FormatFloat(math.Round(figure.Value*100)/100, 'f', -1, 64)
}
