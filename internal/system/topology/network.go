package topology

import (
	"math/big"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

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
	network := &Network{Names: names}
	graph := New(ir.Tree, len(names), nil)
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
	decimalCommas := slices.ContainsFunc(rows, func(r row) bool { return r.semicolons || strings.Contains(r.weight, ",") })
	for i, r := range rows {
		if weights[i], err = parseWeight(r.weight, decimalCommas); err != nil {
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
