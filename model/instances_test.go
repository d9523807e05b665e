package model

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
)

const (
	onTrees       = "topology tree\n"
	rootAtStart   = "var first: bool = self == root\n"
	rootInRule    = "input ask when self == root { }\n"
	numberAtStart = "var zero: bool = id(self) == 0\n"
	numberInRule  = "input low when id(self) == 0 { }\n"
	withConstants = "const LIMIT = 2\nconst EAGER = false\n"
)

func specOf(t *testing.T, declarations string) *ir.Spec {
	t.Helper()
	spec, err := resolve.Source("protocol p\n" + declarations)
	require.NoError(t, err)
	return spec
}

func listed(t *testing.T, scope Scope, declarations string) []string {
	t.Helper()
	configs, _, err := scope.Instances(specOf(t, declarations), nil)
	require.NoError(t, err)
	var lines []string
	for _, config := range configs {
		lines = append(lines, fmt.Sprint(config.Graph, config.Roots))
	}
	return lines
}

func TestAllTrees(t *testing.T) {
	three := Scope{MinNodes: 3}
	assert.Equal(t, []string{"0-1 [0]", "0-1,1-2 [0]", "0-1,1-2,2-3 [0]", "0-1,1-2,1-3 [0]"}, listed(t, Scope{}, onTrees))
	assert.Equal(t, []string{"0-1,1-2 [0 1 2]"}, listed(t, three, onTrees+rootAtStart))
	assert.Equal(t, []string{"0-1,1-2 [0]", "0-1,0-2 [0]"}, listed(t, three, onTrees+rootAtStart+rootInRule))
	assert.Equal(t, []string{"0-1,0-2 [0]", "0-1,1-2 [0]", "0-2,1-2 [0]"}, listed(t, three, onTrees+numberAtStart))
	assert.Equal(t, []string{"0-1,0-2 [0 1 2]", "0-1,1-2 [0 1 2]", "0-2,1-2 [0 1 2]"},
		listed(t, three, onTrees+numberInRule+rootAtStart))
	assert.Equal(t, []string{"0-1 [0]", "0-1 [1]"}, listed(t, Scope{MaxNodes: 2}, onTrees+numberAtStart+rootInRule))
	assert.Equal(t, []string{"0 [0]"}, listed(t, Scope{MaxNodes: 1}, onTrees+rootAtStart))
}

func TestOneGraphForEachSize(t *testing.T) {
	assert.Equal(t, []string{"0-1 [1]", "0-1,0-2 [1]"}, listed(t, Scope{MinNodes: 2, MaxNodes: 3, Tree: "star", Root: "1"}, onTrees))
	assert.Equal(t, []string{"a-b,b-c [2]"}, listed(t, Scope{Tree: "c-b,a-b", Root: "c"}, onTrees))
	assert.Equal(t, []string{"0-1,0-2,1-2 [0]"}, listed(t, Scope{MinNodes: 3}, rootAtStart))
}

func TestANumberedRingGetsANote(t *testing.T) {
	for declarations, want := range map[string]int{rootInRule: 0, numberAtStart: 1, numberInRule: 1} {
		_, notes, err := Scope{}.Instances(specOf(t, "topology ring\n"+declarations), nil)
		require.NoError(t, err)
		assert.Len(t, notes, want)
	}
}

func TestOverrides(t *testing.T) {
	spec := specOf(t, withConstants+"network fifo\nexpect holds at 3 with LIMIT = N + 1, lose = 1")
	configs, _, err := Scope{Set: map[string]string{"LIMIT": "-5", "EAGER": "true"}, Network: "unordered"}.Instances(spec, nil)
	require.NoError(t, err)
	assert.False(t, configs[0].Fifo)
	assert.EqualValues(t, -5, configs[0].Consts[spec.Consts[0]].Int)
	assert.EqualValues(t, 1, configs[0].Consts[spec.Consts[1]].Int)

	configs, _, err = Scope{}.Expecting(spec.Expects[0]).Instances(spec, nil)
	require.NoError(t, err)
	require.Len(t, configs, 1)
	assert.True(t, configs[0].Fifo)
	assert.Equal(t, 1, configs[0].Lose)
	assert.Equal(t, "N + 1", configs[0].Consts[spec.Consts[0]].Span.Text())
}

func TestBadScopes(t *testing.T) {
	set := func(name, value string) Scope { return Scope{Set: map[string]string{name: value}} }
	spec := specOf(t, onTrees+withConstants)
	for want, scope := range map[string]Scope{
		"did you mean LIMIT?":               set("LIMT", "1"),
		"it has LIMIT, EAGER":               set("other", "1"),
		"--nodes sets":                      set("N", "1"),
		"LIMIT takes an integer, not":       set("LIMIT", "true"),
		"LIMIT takes an integer from":       set("LIMIT", "-9223372036854775808"),
		"EAGER takes true or false":         set("EAGER", "1"),
		"from 1 to 64 nodes":                {MinNodes: 1000},
		"5..3 is empty":                     {MinNodes: 5, MaxNodes: 3},
		"more than 20,000 trees on 40":      {MinNodes: 2, MaxNodes: 40},
		"which has 3 nodes":                 {MinNodes: 4, Tree: "0-1,1-2"},
		"--root needs one tree":             {Root: "1"},
		`no node "2"; the nodes are 0, 1`:   {Tree: "path", Root: "2"},
		"only for simulate":                 {Tree: "random"},
		"neither fifo nor unordered":        {Network: "lossy"},
		"--lose and --duplicate take a num": {Lose: -1},
	} {
		_, _, err := scope.Instances(spec, nil)
		assert.ErrorContains(t, err, want)
	}
	_, _, err := Scope{Tree: "path"}.Instances(specOf(t, ""), nil)
	assert.ErrorContains(t, err, `needs a spec with "topology tree"`)
}

func TestSampler(t *testing.T) {
	spec := specOf(t, onTrees)
	sizes, sample, err := Scope{MinNodes: 63, MaxNodes: 64}.Sampler(spec, nil)
	require.NoError(t, err)
	assert.Equal(t, []int{63, 64}, sizes)
	assert.Len(t, sample(64, 1).Graph.Edges(), 63)
	assert.Equal(t, sample(64, 1), sample(64, 1))
	assert.NotEqual(t, sample(64, 1).Graph, sample(64, 2).Graph)
	assert.NotEqual(t, sample(64, 1).Roots, sample(64, 2).Roots)

	_, sample, err = Scope{Tree: "path", Root: "1"}.Sampler(spec, nil)
	require.NoError(t, err)
	assert.Equal(t, "0-1,1-2 [1]", fmt.Sprint(sample(3, 7).Graph, sample(3, 7).Roots))
}
