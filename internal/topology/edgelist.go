package topology

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/arrowcheck/arrowcheck/internal/ir"
	"github.com/arrowcheck/arrowcheck/internal/text"
)

// The limits leave room for a complete graph on MaxNodes nodes, with each edge given in both directions.
const (
	maxFileBytes = 1 << 20
	maxLineBytes = 1000
)

// row is one edge as the user wrote it.
type row struct {
	place  string // what an error about it starts with
	labels [2]string
	weight string
}

func (r row) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", r.place, fmt.Errorf(format, args...))
}

func (r row) String() string { return quote(r.labels[0]) + "-" + quote(r.labels[1]) }

// readRows reads one edge from each line, and leaves out comments and a header.
func readRows(name, source string, weighted bool) ([]row, error) {
	name = text.Printable(name)
	var rows []row
	for i, line := range strings.Split(source, "\n") {
		r := row{place: fmt.Sprintf("%s:%d", name, i+1)}
		if len(line) > maxLineBytes && line[0] != '#' {
			return nil, r.errorf("the line is longer than the limit of %d bytes; write one edge a line", maxLineBytes)
		}
		if line = content(line); line == "" {
			continue
		}
		ok, form := false, `two labels, such as "a b"`
		if weighted {
			form = `two labels and a weight, such as "a b 2.5"`
			r.labels, r.weight, ok = splitWeighted(line)
		} else {
			r.labels, ok = splitPair(line)
		}
		if !ok {
			return nil, r.errorf("expected one edge a line, as %s, but found %.60q (a comment starts with #)", form, line)
		}
		rows = append(rows, r)
	}
	rows, err := withoutHeader(rows)
	if err == nil && len(rows) == 0 {
		err = fmt.Errorf("%s: the file has no edges", name)
	}
	return rows, err
}

var headings = []string{
	"from to", "source target", "source destination", "src dst", "src dest", "start end", "parent child", "child parent",
	"node1 node2", "nodea nodeb", "node neighbor", "node neighbour", "fromnode tonode", "head tail", "tail head", "u v",
}

// withoutHeader drops a first row that names columns. Leaving out an edge by mistake would check another graph,
// so a row counts as a header only if its labels are no nodes and something else about it says so.
func withoutHeader(rows []row) ([]row, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	first, rest := rows[0], rows[1:]
	fold := strings.NewReplacer(" ", "", "_", "")
	heading := strings.ToLower(fold.Replace(first.labels[0]) + " " + fold.Replace(first.labels[1]))
	known := slices.Contains(headings, heading)
	usedAgain, restAreNumbers := false, len(rest) > 0
	for _, r := range rest {
		for _, label := range r.labels {
			usedAgain = usedAgain || slices.Contains(first.labels[:], label)
			restAreNumbers = restAreNumbers && digits.MatchString(label)
		}
	}
	_, weightErr := parseWeight(first.weight)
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

// identity is the same for labels that a user probably means as one node, such as 7 and 07, or Oslo and oslo.
func identity(label string) string {
	if digits.MatchString(label) {
		return cmp.Or(strings.TrimLeft(label, "0"), "0")
	}
	return strings.ToLower(label)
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

// Edge is an edge with its exact weight.
type Edge struct {
	U, V   int
	Weight *big.Rat
}

// Network is a connected graph with positive weights.
type Network struct {
	Names []string
	Edges []Edge // in the order of the file
}

// connectedEdges resolves the labels of a list of edges, and checks that they hang together.
func connectedEdges(rows []row) (*Network, error) {
	names, err := nodeNames(rows)
	if err != nil {
		return nil, err
	}
	network, graph := &Network{Names: names}, New(ir.Tree, len(names), nil)
	for _, r := range rows {
		edge := Edge{U: slices.Index(names, r.labels[0]), V: slices.Index(names, r.labels[1])}
		network.Edges = append(network.Edges, edge)
		graph.connect(edge.U, edge.V)
	}
	reached := graph.component(network.Edges[0].U)
	for i, edge := range network.Edges {
		if reached>>edge.U&1 == 0 {
			return nil, rows[i].errorf("the graph is not connected: no path joins the edge %s to the first edge, %s",
				rows[i], rows[0])
		}
	}
	return network, nil
}

// ReadNetwork reads a file with "u v weight" on each line.
func ReadNetwork(path string) (*Network, error) {
	source, err := text.ReadFile(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return parseNetwork(path, source)
}

func parseNetwork(name, source string) (*Network, error) {
	rows, err := readRows(name, source, true)
	if err != nil {
		return nil, err
	}
	weights := make([]*big.Rat, len(rows))
	for i, r := range rows {
		if weights[i], err = parseWeight(r.weight); err != nil {
			return nil, r.errorf("%w", err)
		}
	}
	network, err := connectedEdges(rows)
	if err != nil {
		return nil, err
	}
	var edges []Edge
	firstRow := map[[2]int]int{}
	for i, edge := range network.Edges {
		ends := [2]int{min(edge.U, edge.V), max(edge.U, edge.V)}
		if earlier, repeated := firstRow[ends]; !repeated {
			firstRow[ends] = i
			edges = append(edges, Edge{edge.U, edge.V, weights[i]})
		} else if weights[earlier].Cmp(weights[i]) != 0 {
			return nil, rows[i].errorf("the edge %s has the weight %s here, but %s at %s",
				rows[i], rows[i].weight, rows[earlier].weight, rows[earlier].place)
		}
	}
	network.Edges = edges
	return network, nil
}

// SpanningTree returns the minimum spanning tree. Among edges of equal weight it takes the earlier.
func (n *Network) SpanningTree() *Graph {
	edges := slices.Clone(n.Edges)
	slices.SortStableFunc(edges, func(a, b Edge) int { return a.Weight.Cmp(b.Weight) })
	tree := n.withoutEdges()
	for _, edge := range edges {
		if !tree.joins(edge) {
			tree.connect(edge.U, edge.V)
		}
	}
	return tree
}

func (n *Network) withoutEdges() *Graph {
	return &Graph{Kind: ir.Tree, Neighbors: make([]uint64, len(n.Names)), Names: n.Names}
}
