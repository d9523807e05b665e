package topology

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
)

// The limits leave room for a complete graph on MaxNodes nodes, with each edge given in both directions.
const (
	maxFileBytes = 1 << 20
	maxLineBytes = 1000
)

// row is one edge as the user wrote it.
type row struct {
	place      string // what an error about it starts with
	labels     [2]string
	weight     string
	semicolons bool // they separate its cells
}

func (r row) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", r.place, fmt.Errorf(format, args...))
}

func (r row) String() string { return quote(r.labels[0]) + "-" + quote(r.labels[1]) }

func (r *row) parse(line string, table *columns, weighted bool) error {
	r.semicolons = len(gaps(content(line), betweenCells[0])) > 0
	fields := line
	var ok bool
	if table != nil {
		fields, ok = table.pick(line)
		if !ok {
			return r.errorf("expected the header's %d columns, but found %.60q", table.count, line)
		}
	}
	form := `two labels, such as "a b"`
	if weighted {
		form = `two labels and a weight, such as "a b 2.5"`
		r.labels, r.weight, ok = splitWeighted(content(fields))
	} else {
		r.labels, ok = splitPair(content(fields))
	}
	if !ok {
		return r.errorf("expected one edge a line, as %s, but found %.60q (a comment starts with #)", form, line)
	}
	return nil
}

// readRows reads one edge from each line, and leaves out comments and a header.
func readRows(name, source string, weighted bool) ([]row, error) {
	name = text.Printable(name)
	var rows []row
	var table *columns
	for i, line := range withoutTitle(strings.Split(source, "\n"), weighted) {
		r := row{place: fmt.Sprintf("%s:%d", name, i+1)}
		if len(line) > maxLineBytes && line[0] != '#' {
			return nil, r.errorf("the line is longer than the limit of %d bytes; write one edge a line", maxLineBytes)
		}
		line = withoutComment(line)
		if content(line) == "" {
			continue
		}
		if len(rows) == 0 {
			table = namedColumns(line, weighted)
		}
		if err := r.parse(line, table, weighted); err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	rows, err := withoutHeader(rows)
	if err == nil && len(rows) == 0 {
		err = fmt.Errorf("%s: the file has no edges", name)
	}
	return rows, err
}

// identity is the same for labels that a user probably means as one node, such as 7 and 07, or Oslo and oslo.
func identity(label string) string {
	if digits.MatchString(label) {
		return cmp.Or(strings.TrimLeft(label, "0"), "0")
	}
	return strings.ToLower(strings.TrimSuffix(norm.NFKC.String(label), "."))
}

// compareLabels puts numbers first, by value, and then words.
func compareLabels(a, b string) int {
	rank := func(label string) int {
		if digits.MatchString(label) {
			return len(identity(label))
		}
		return maxLabelBytes + 1
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(identity(a), identity(b)))
}

// nodeNames lists the labels in ascending order, so that the order of the lines does not change a node's number.
func nodeNames(rows []row) ([]string, error) {
	var names []string
	spelling := map[string]string{}
	for _, r := range rows {
		for _, label := range r.labels {
			if err := checkLabel(label); err != nil {
				return nil, r.errorf("%w", err)
			}
			switch earlier, seen := spelling[identity(label)]; {
			case seen && earlier != label:
				return nil, r.errorf("%s and %s may be one node or two; spell them alike, or rename one", earlier, label)
			case !seen && len(names) == MaxNodes:
				return nil, r.errorf("there are more nodes than the limit of %d", MaxNodes)
			case !seen:
				spelling[identity(label)] = label
				names = append(names, label)
			}
		}
		if r.labels[0] == r.labels[1] {
			return nil, r.errorf("the edge %s joins a node to itself", r)
		}
	}
	slices.SortFunc(names, compareLabels)
	return names, nil
}
