package topology

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
)

func saved(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my edges.txt")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

var treeFiles = map[string]string{
	"0 1\n1 2\n":                               "0-1,1-2",
	"\ufeff0\t1\r\n\r\n 2   1 # last":          "0-1,1-2",
	"from,to\n0,1,\n,,\n1, 2\n":                "0-1,1-2",
	"sep=;\nVon;Nach\n0;1\n1;2\n":              "0-1,1-2",
	"0-1\n1 - 2\n2 -> 3\n3\u20134\n4--5":       "0-1,1-2,2-3,3-4,4-5",
	"\"Source\",\"Target\"\n\"0\",\"1\"\n":     "0-1",
	"id,to,from,note\n,0,1,\n7,2,1,slow\n":     "0-1,1-2",
	"Office links,\n,\nfrom,to\na,b\n":         "a-b",
	"Our sites as of May\nid;to;from\n1;a;b\n": "a-b",
	"to,from\na,b\n":                           "a-b",
	"10 2\n2 1\n":                              "1-2,2-10",
	"u v\nv w\n":                               "u-v,v-w",
	"Node 1,Node 2\nZu\u0308rich,Bern\n":       "Bern-Zürich",
	"us-east us-west\nus-west eu\n":            `eu-"us-west","us-east"-"us-west"`,
	"New York, Boston\nBoston - \"A, #1\"\n":   `"A, #1"-Boston,Boston-"New York"`,
	"// racks\n10.0.0.1 10.0.0.2\n% the end\n": `"10.0.0.1"-"10.0.0.2"`,
}

func TestTreeFilesAsPeopleSaveThem(t *testing.T) {
	for content, want := range treeFiles {
		tree, err := Explicit(saved(t, content))
		require.NoError(t, err, content)
		assert.Equal(t, want, tree.String())
		again, err := ParseTree(want)
		require.NoError(t, err, want)
		assert.Equal(t, tree, again)
	}
}

func TestLabelsFromZeroAreTheNumbers(t *testing.T) {
	for _, edges := range []string{"2-1,0-1", "1 - 2; 1 - 0", "1-2 0-1"} {
		tree, err := Explicit(edges)
		require.NoError(t, err, edges)
		assert.Equal(t, Named("path", 3), tree)
	}
	tree, err := ParseTree(Named("binary", MaxNodes).String())
	require.NoError(t, err)
	assert.Equal(t, Named("binary", MaxNodes), tree)
}

func TestBadTreeFiles(t *testing.T) {
	var tooMany strings.Builder
	for v := range MaxNodes {
		fmt.Fprintln(&tooMany, v, v+1)
	}
	for content, want := range map[string]string{
		"# nothing\n":                    "has no edges",
		"a,b\nfrom,to\nb,c\n":            "connect",
		"from,to\n":                      "has no edges",
		"0 1\n1 2\n\n2 0\n":              ":4: the edge 2-0 closes a cycle",
		"0 1\n2 3\n":                     ":2: the graph is not connected",
		"a b\nc d\nd e\n":                ":2: the graph is not connected",
		"0 1\n1 0\n":                     ":2: the edge 1-0 is given twice",
		"0 1\n1 1\n":                     ":2: the edge 1-1 joins a node to itself",
		"0 1 5\n":                        ":1: expected one edge a line",
		"0 1\n2\n":                       ":2: expected one edge a line",
		"0 -1\n":                         ":1: expected one edge a line",
		"0-1,1-2\n":                      ":1: expected one edge a line",
		"a-b-c\n":                        ":1: expected one edge a line",
		"a-b,b-c\n":                      ":1: this may be one edge or two",
		"0 1\n01 2\n":                    ":2: 1 and 01 may be one node or two",
		"Oslo Bern\noslo Rome\n":         ":2: Oslo and oslo may be one node or two",
		"source target\nsource relay\n":  ":1: source-target may be a header or an edge",
		"a\x1b[2J b\n":                   "control character",
		strings.Repeat("a", 200) + " b":  "longer than the limit of 100",
		strings.Repeat("a", 2000) + " b": "longer than the limit of 1000",
		strings.Repeat("\n", 1<<20+1):    "larger than the limit",
		tooMany.String():                 ":64: there are more nodes than the limit of 64",
	} {
		_, err := Explicit(saved(t, content))
		assert.ErrorContains(t, err, want)
	}
}

func TestAMissingFileIsNeverReadAsAnEdge(t *testing.T) {
	for _, name := range []string{"my-tree", "my-tree.txt", "trees/a-b", "paht", "5"} {
		_, err := Explicit(name)
		assert.ErrorContains(t, err, "and no file", name)
	}
	_, err := Explicit("0-1,1-2,2-0")
	assert.ErrorContains(t, err, "edge 3: the edge 2-0 closes a cycle")
	_, err = Explicit("0-1,2")
	assert.ErrorContains(t, err, "edge 2: expected two labels")
}

var networkFiles = []string{
	"a b 1.5\nb c 2\nc a 2\n",
	"from,to,weight\r\na,b,1.50\r\nb,c,2\r\nc,a,2e0\r\nb,a,1.5",
	"Start;Ziel;Länge (km)\na;b;1,5\nb;c;2\nc;a;2\n",
	"Weight;Source;Target;Note\n1,5;a;b;x\n2;b;c;\n2;c;a\n",
	"a-b 1.5\nb - c\t2\n\"c\",\"a\",\"2\" # slow\n",
}

func TestNetworkFilesAsPeopleSaveThem(t *testing.T) {
	for _, content := range networkFiles {
		network, err := ReadNetwork(saved(t, content))
		require.NoError(t, err, content)
		assert.Equal(t, "[a b c] [{0 1 3/2} {1 2 2/1} {2 0 2/1}]", fmt.Sprint(network.Names, network.Edges))
		assert.Equal(t, "a-b,b-c", network.SpanningTree().String(), "a tie goes to the earlier line")
	}
}

func TestBadNetworks(t *testing.T) {
	for content, want := range map[string]string{
		"a b 1\nc d 1\n":            ":2: the graph is not connected",
		"a b 0\n":                   ":1: the weight 0 must be greater than zero",
		"a b 1\nb c -2\n":           ":2: the weight -2 must be greater than zero",
		"a b far\nb c 1\n":          `:1: the weight "far" is not a number`,
		"0 1 x\n2 3 1\n":            `:1: the weight "x" is not a number`,
		"weight,from,to\n1,5,a,b\n": ":2: expected the header's 3 columns",
		"a b NaN\n":                 "is not a number",
		"a b 1e999999999\n":         "is not a number",
		"a;b;1,500\n":               "ambiguous; write 1.5000 or 1500",
		"a;b;950\nb;c;1.200\n":      ":2: the weight 1.200 is ambiguous",
		"a b 1.200\nb c 2,5\n":      ":1: the weight 1.200 is ambiguous",
		"a b 1\nb a 2\n":            ":2: the edge b-a has the weight 2 here, but 1 at",
		"a b 1\nb c\n":              ":2: expected one edge a line, as two labels and a weight",
		"0,1,1,5\n":                 ":1: expected one edge a line",
	} {
		_, err := ReadNetwork(saved(t, content))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzTree(f *testing.F) {
	for content, edges := range treeFiles {
		f.Add(content)
		f.Add(edges)
	}
	f.Fuzz(func(t *testing.T, source string) {
		source, _ = text.Decode([]byte(source))
		tree, err := ParseTree(source)
		if err != nil {
			tree, err = parseTreeFile("fuzz", source)
		}
		if err != nil {
			return
		}
		requireTree(t, tree)
		again, err := ParseTree(tree.String())
		require.NoError(t, err)
		assert.Equal(t, tree, again)
	})
}

func FuzzNetwork(f *testing.F) {
	for _, content := range networkFiles {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if network, err := parseNetwork("fuzz", source); err == nil {
			requireTree(t, network.SpanningTree())
			for _, edge := range network.Edges {
				assert.Positive(t, edge.Weight.Sign())
			}
		}
	})
}
