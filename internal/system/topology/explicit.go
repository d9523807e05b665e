package topology

import (
	"fmt"
	"math/bits"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// String lists the edges by the nodes' names, as in "0-1,1-2". ParseTree reads a tree back with the same numbers.
func (g *Graph) String() string {
	if g.Size() == 1 {
		return quote(g.Names[0])
	}
	var edges []string
	for _, edge := range g.Edges() {
		edges = append(edges, row{labels: [2]string{g.Names[edge[0]], g.Names[edge[1]]}}.String())
	}
	return strings.Join(edges, ",")
}

// Node finds a node by its name.
func (g *Graph) Node(name string) (int, error) {
	name, err := text.Decode([]byte(name))
	if err != nil {
		return 0, err
	}
	if v := slices.Index(g.Names, name); v >= 0 {
		return v, nil
	}
	return 0, fmt.Errorf("there is no node %q; the nodes are %s", name, strings.Join(g.Names, ", "))
}

// component returns the set of the nodes that v is connected to.
func (g *Graph) component(v int) uint64 {
	reached := uint64(1) << v
	for done := uint64(0); done != reached; {
		u := bits.TrailingZeros64(reached &^ done)
		done |= 1 << u
		reached |= g.Neighbors[u]
	}
	return reached
}

func (g *Graph) joins(edge Edge) bool { return g.component(edge.U)>>edge.V&1 != 0 }

// writtenOut tells edges from the name of a missing file, such as my-tree or my-tree.txt.
var writtenOut = regexp.MustCompile(`^0$|^\s*(?:\pL|\pN+) *- *(?:\pL|\pN+)\s*$|^".*"$|^[^/\\]*-[^/\\]*[,;]|^[\pN\s-]+-\pN+$`)

// Explicit returns the tree in the file of that name or, if there is none, the tree that the text lists.
func Explicit(fileOrEdges string) (*Graph, error) {
	if _, err := os.Stat(fileOrEdges); err != nil {
		if writtenOut.MatchString(fileOrEdges) {
			return ParseTree(fileOrEdges)
		}
		return nil, fmt.Errorf("%.200q is no shape (all, path, star, binary), no list of edges (0-1,1-2, with a comma) and no file",
			fileOrEdges)
	}
	source, err := text.ReadFile(fileOrEdges, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return parseTreeFile(fileOrEdges, source)
}

// ParseTree reads a list of edges such as "0-1,1-2". It opens no file. The tree of one node is "0".
func ParseTree(edges string) (*Graph, error) {
	if edges == "0" {
		return New(ir.Tree, 1, nil), nil
	}
	if len(edges) > maxFileBytes {
		return nil, fmt.Errorf("the list of edges is longer than the limit of %d bytes", maxFileBytes)
	}
	edges, err := text.Decode([]byte(edges))
	if err != nil {
		return nil, err
	}
	var rows []row
	for _, item := range split(edges, strong) {
		parts := []string{item}
		if len(gaps(item, tightDash)) > 1 {
			parts = split(item, anySeparator)
		}
		for _, part := range parts {
			r := row{place: fmt.Sprintf("edge %d", len(rows)+1)}
			ok := false
			r.labels, ok = labelPair(split(part, tightDash))
			if !ok {
				return nil, r.errorf("expected two labels with a dash between them, such as 0-1, but found %.60q", part)
			}
			rows = append(rows, r)
		}
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%.60q lists no edges", edges)
	}
	return treeOf(rows)
}

func parseTreeFile(name, source string) (*Graph, error) {
	rows, err := readRows(name, source, false)
	if err != nil {
		return nil, err
	}
	if only := rows[0]; len(rows) == 1 && strings.Contains(only.labels[0], "-") && strings.Contains(only.labels[1], "-") {
		return nil, only.errorf("this may be one edge or two; write one edge a line, with labels that have no dash")
	}
	return treeOf(rows)
}

func treeOf(rows []row) (*Graph, error) {
	network, err := connectedEdges(rows)
	if err != nil {
		return nil, err
	}
	tree := network.withoutEdges()
	for i, edge := range network.Edges {
		if tree.Neighbors[edge.U]>>edge.V&1 != 0 {
			return nil, rows[i].errorf("the edge %s is given twice", rows[i])
		}
		if tree.joins(edge) {
			return nil, rows[i].errorf("the edge %s closes a cycle, and a tree has none", rows[i])
		}
		tree.connect(edge.U, edge.V)
	}
	return tree, nil
}
