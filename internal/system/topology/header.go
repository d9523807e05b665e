package topology

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var headings = []string{
	"from to", "source target", "source destination", "src dst", "src dest", "start end", "parent child",
	"node1 node2", "nodea nodeb", "node neighbor", "node neighbour", "fromnode tonode", "tail head", "u v",
}

var weightHeadings = []string{"weight", "w", "cost", "length", "distance", "delay", "latency"}

var headingNoise = strings.NewReplacer(" ", "", "_", "", `"`, "")

func heading(cell string) string { return strings.ToLower(headingNoise.Replace(cell)) }

func namesEnds(from, to string) bool { return slices.Contains(headings, heading(from)+" "+heading(to)) }

// columns says where a table's header puts the ends and the weight, when it has other columns or another order.
type columns struct {
	separator *regexp.Regexp
	count     int
	picked    []int
}

// namedColumns returns nil unless the line is such a header.
func namedColumns(line string, weighted bool) *columns {
	for _, separator := range betweenCells {
		header := cells(line, separator)
		c := &columns{separator: separator, count: len(header)}
		for i, from := range header {
			if j := slices.IndexFunc(header, func(to string) bool { return namesEnds(from, to) }); j >= 0 && c.picked == nil {
				c.picked = []int{i, j}
			}
		}
		if c.picked == nil {
			continue
		}
		for k, cell := range header {
			if weighted && slices.Contains(weightHeadings, heading(cell)) {
				c.picked = append(c.picked, k)
			}
		}
		usual := len(c.picked) == c.count && slices.Max(c.picked[:2]) == 1
		if usual || weighted && len(c.picked) != 3 {
			return nil
		}
		return c
	}
	return nil
}

// pick rewrites a line in the usual order. It reports whether the line has the columns.
func (c *columns) pick(line string) (string, bool) {
	all := cells(line, c.separator)
	if len(all) > c.count || len(all) <= slices.Max(c.picked) {
		return "", false
	}
	var picked []string
	for _, column := range c.picked {
		picked = append(picked, all[column])
	}
	return strings.Join(picked, ";"), true
}

// maxTitleLines is how far down a file a header is looked for.
const maxTitleLines = 20

// withoutTitle blanks the lines above a header, where people put a table's title. It leaves them if one could be an
// edge of the graph below, so that no edge is lost in silence.
func withoutTitle(lines []string, weighted bool) []string {
	header := slices.IndexFunc(lines[:min(len(lines), maxTitleLines)], isPlainHeader)
	if header <= 0 {
		return lines
	}
	below := strings.Join(lines[header+1:], "\n")
	for _, line := range lines[:header] {
		var r row
		if len(line) > maxLineBytes || r.parse(withoutComment(line), nil, weighted) != nil {
			continue
		}
		if mentions(below, r.labels[0]) || mentions(below, r.labels[1]) {
			return lines
		}
	}
	return append(make([]string, header), lines[header:]...)
}

// isPlainHeader reports whether two cells of a line name an edge's ends, in words that no one gives to nodes.
func isPlainHeader(line string) bool {
	if len(line) > maxLineBytes {
		return false
	}
	for _, separator := range betweenCells {
		header := split(withoutComment(line), separator)
		for _, from := range header {
			if len(from) > 1 && slices.ContainsFunc(header, func(to string) bool { return namesEnds(from, to) }) {
				return true
			}
		}
	}
	return false
}

// mentions reports whether the label stands in the text as a whole word.
func mentions(lines, label string) bool {
	return regexp.MustCompile(`(?i)(^|[^\pL\pN])` + regexp.QuoteMeta(label) + `($|[^\pL\pN])`).MatchString(lines)
}

// withoutHeader drops a first row that names columns. Leaving out an edge by mistake would check another graph,
// so a row counts as a header only if its labels are no nodes and something else about it says so.
func withoutHeader(rows []row) ([]row, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	first := rows[0]
	rest := rows[1:]
	known := namesEnds(first.labels[0], first.labels[1]) || namesEnds(first.labels[1], first.labels[0])
	usedAgain := false
	restAreNumbers := len(rest) > 0
	for _, r := range rest {
		for _, label := range r.labels {
			usedAgain = usedAgain || slices.Contains(first.labels[:], label)
			restAreNumbers = restAreNumbers && digits.MatchString(label)
		}
	}
	_, weightErr := parseWeight(first.weight, false)
	switch {
	case digits.MatchString(first.labels[0]) || digits.MatchString(first.labels[1]):
	case first.weight != "":
		if !usedAgain && errors.Is(weightErr, errNoNumber) && (known || len(rest) > 0) {
			return rest, nil
		}
	case !usedAgain && (known || restAreNumbers):
		return rest, nil
	case known && utf8.RuneCountInString(first.labels[0]) > 1:
		return nil, first.errorf("%s may be a header or an edge; start a header with #, or put another edge first", first)
	}
	return rows, nil
}
