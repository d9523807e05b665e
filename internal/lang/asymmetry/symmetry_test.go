package asymmetry_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/asymmetry"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
)

const prelude = `protocol p
enum Colour { red, green }
record Cell { a: bool, b: bool }
message ping(n: node, ghost tag: 0..3)
var pick: node? = none
var line: seq[3] of node = []
var peers: set of node = {}
var seen: map node to bool = {v: false for v in nodes}
var other: map node to bool = {v: false for v in nodes}
var cells: map node to Cell = {v: Cell(false, false) for v in nodes}
var grid: map node to map node to bool = {u: {v: false for v in nodes} for u in nodes}
ghost var tally: map node to 0..3 = {v: 0 for v in nodes}
ghost var copy: map node to 0..3 = {v: 0 for v in nodes}
def was(v: node) = seen[v]
def anyone = exists v in nodes: was(v)
proc greet(u: node) { send ping(u, 0) to u; seen[u] = true }
`

func compile(t *testing.T, declarations string) *ir.Spec {
	t.Helper()
	spec, err := resolve.Source(prelude + declarations)
	require.NoError(t, err, declarations)
	return spec
}

func TestWhatCutsTheSymmetry(t *testing.T) {
	for declarations, want := range map[string]struct {
		none, root bool
		cause      string
	}{
		"invariant i: forall v in nodes: size(v.peers) < N and min(1, 2) < max({3}) and red < green": {},
		"var first: bool = id(self) == 0 or self == root\ndef unused = self < root":                  {},

		"input go when self == root { }":                             {root: true, cause: "root"},
		"input go assume root.pick == none { }":                      {root: true, cause: "root"},
		"def r = root\nproc set { pick = r }\ninput go { set() }":    {root: true, cause: "root"},
		"bound b: root.pick == none":                                 {root: true, cause: "root"},
		"liveness l: true leadsto root.pick == none":                 {root: true, cause: "root"},
		"receive r: ping from u when u < self { }":                   {none: true, cause: "u < self"},
		"input go when pick >= self { }":                             {none: true, cause: "pick >= self"},
		"input go { pick = min(peers) }":                             {none: true, cause: "min(peers)"},
		"input go(v: node) { seen[max(v, self)] = true }":            {none: true, cause: "max(v, self)"},
		"input go { send ping(node(0), 0) to self }":                 {none: true, cause: "node(0)"},
		"step s: forall v in nodes: after(id(v) > 0)":                {none: true, cause: "id(v)"},
		"input a { pick = root }\ninput b when id(self) == 0 { }":    {none: true, root: true, cause: "id(self)"},
		"input a when id(self) == 0 { }\ninput b { pick = root }":    {none: true, root: true, cause: "id(self)"},
		"input go { if true { } else { for v in peers {pick = v} }}": {none: true, cause: "for v in peers {pick = v}"},
	} {
		spec := compile(t, declarations)
		cut := asymmetry.Symmetry(spec, spec.Properties)
		assert.Equal(t, want.none, cut.None, declarations)
		assert.Equal(t, want.root, cut.FixesRoot, declarations)
		assert.Equal(t, want.cause, cut.Span.Text(), declarations)
	}
}

func TestOnlySelectedPropertiesCount(t *testing.T) {
	spec := compile(t, "invariant a: true\ninvariant b: id(root) == 0\nproof pa: a given b")
	assert.Zero(t, asymmetry.Symmetry(spec, spec.Properties[:1]))
	assert.True(t, asymmetry.Symmetry(spec, []*ir.Property{spec.Property("pa")}).None)
}

func TestLoops(t *testing.T) {
	const (
		sends   = "sends to a node other than the loop's"
		assigns = "two turns may assign"
		reads   = "one turn may read"
	)
	for body, want := range map[string]string{
		"for v in line { pick = v }":                                             "",
		"for i in 0..2 { pick = self }":                                          "",
		"for v in peers { send ping(self, 0) to v }":                             "",
		"for v in nodes { if not was(v) and other[self] { let u = v greet(u) }}": "",
		"for v in nodes { cells[v].a = cells[v].b }":                             "",
		"for u in nodes { for v in nodes { grid[u][v] = not grid[u][v] } }":      "",
		"for v in nodes { grid[self][v] = true }":                                "",
		"for v in nodes { for w in line { send ping(w, 0) to v } }":              "",
		"for v in nodes { tally[v] = tally[v] + 1 }":                             "",

		"for v in nodes { send ping(v, 0) to self }":                     sends,
		"for v in nodes { greet(self) }":                                 sends,
		"for v in nodes { let u = self greet(u) }":                       sends,
		"for u in nodes { for v in nodes { send ping(u, 0) to v } }":     sends,
		"for v in nodes { line = line + [v] }":                           assigns,
		"for v in nodes { seen[v] = true seen[self] = false }":           assigns,
		"for v in nodes { grid[v][self] = true grid[self][v] = false }":  assigns,
		"for v in nodes { choose b in {true, false} seen[v] = b }":       "makes a choice",
		"for v in nodes { seen[v] = not seen[self] }":                    reads,
		"for v in nodes { if not anyone { seen[v] = true } }":            reads,
		"for v in nodes { seen[v] = was(v) or was(self) }":               reads,
		"for v in nodes { other[v] = seen == other }":                    reads,
		"for v in nodes { let all = seen seen[v] = not all[self] }":      reads,
		"for u in nodes { for v in nodes { grid[u][v] = grid[v][u] } }":  reads,
		"for v in nodes { seen[v] = other[if anyone then v else self] }": reads,
		"for v in nodes { copy[v] = tally[v] tally[v] = 4 }":             reads,
	} {
		cut := asymmetry.Symmetry(compile(t, "input go { "+body+" }"), nil)
		assert.Equal(t, want != "", cut.None, body)
		assert.Contains(t, cut.Reason, want, body)
	}
}

func TestInitialValues(t *testing.T) {
	assert.Zero(t, asymmetry.InitialValues(compile(t, "input go { pick = min(root, self) }")))
	cut := asymmetry.InitialValues(compile(t, "def first = self == root\nvar x: bool = first"))
	assert.True(t, cut.FixesRoot && !cut.None)
	cut = asymmetry.InitialValues(compile(t, "var x: node in {min(nodes)}"))
	assert.True(t, cut.None && !cut.FixesRoot)
}

func TestWhatTheEnvironmentAndNewerFormsCut(t *testing.T) {
	const (
		all = iota
		fixesRoot
		none
	)
	const blocking = "message m(n: 0..1) channel c fifo capacity 1: m var x: 0..2 = 0\n"
	for declarations, want := range map[string]int{
		"init { pick = min(nodes) } initially i: id(root) == 0": all,
		"volatile var first: bool = self == root":               fixesRoot,
		"volatile var low: node = min(nodes)":                   none,
		"restart { pick = root }":                               fixesRoot,
		"discard ping from u when u < self":                     none,
		"crashes 1 of nodes - {root}":                           fixesRoot,
		"temporal t: forall v in nodes - {root}: always true":   fixesRoot,
		"temporal t: eventually exists v in nodes: id(v) == 0":  none,

		"input go { line = [v for v in peers] }":                                           none,
		"input go { line = [v for v in line if v in peers] + line[0..1] }":                 all,
		"record S { n: 0..1, v: node } input go when S(0, self) < S(0, pick) { }":          none,
		"record S { n: 0..1, v: node } input go { pick = max({S(0, self)}).v }":            none,
		"record S { n: 0..1 } input go when S(0) < S(1) { }":                               all,
		"input go { choose some in subsets(peers) peers = some * nodes }":                  all,
		"input go { for v in nodes { if seen[v] { return } other[v] = true } }":            none,
		"event e(v: node) input go { for v in nodes { emit e(v) } }":                       none,
		"global var g: node? = none input go { for v in nodes { g = v } }":                 none,
		blocking + "input go { for v in nodes { send m(x) to v } }":                        all,
		blocking + "input go { for v in nodes { assert seen[v] send m(0) to v } }":         none,
		blocking + "input go { for v in nodes { send m(if seen[v] then 0 else 2) to v } }": none,
	} {
		spec := compile(t, declarations)
		cut := asymmetry.Symmetry(spec, spec.Properties)
		assert.Equal(t, want == none, cut.None, declarations)
		assert.Equal(t, want == fixesRoot, cut.FixesRoot, declarations)
	}
}
