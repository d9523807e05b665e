package plan

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/model"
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

func listed(t *testing.T, scope model.Scope, declarations string) []string {
	t.Helper()
	configs, _, err := Instances(scope, specOf(t, declarations), nil)
	require.NoError(t, err)
	var lines []string
	for _, config := range configs {
		lines = append(lines, fmt.Sprint(config.Graph, config.Roots))
	}
	return lines
}

func TestAllTrees(t *testing.T) {
	three := model.Scope{MinNodes: 3}
	assert.Equal(t, []string{"0-1 [0]", "0-1,1-2 [0]", "0-1,1-2,2-3 [0]", "0-1,1-2,1-3 [0]"}, listed(t, model.Scope{}, onTrees))
	assert.Equal(t, []string{"0-1,1-2 [0 1 2]"}, listed(t, three, onTrees+rootAtStart))
	assert.Equal(t, []string{"0-1,1-2 [0]", "0-1,0-2 [0]"}, listed(t, three, onTrees+rootAtStart+rootInRule))
	assert.Equal(t, []string{"0-1,0-2 [0]", "0-1,1-2 [0]", "0-2,1-2 [0]"}, listed(t, three, onTrees+numberAtStart))
	assert.Equal(t, []string{"0-1,0-2 [0 1 2]", "0-1,1-2 [0 1 2]", "0-2,1-2 [0 1 2]"},
		listed(t, three, onTrees+numberInRule+rootAtStart))
	assert.Equal(t, []string{"0-1 [0]", "0-1 [1]"}, listed(t, model.Scope{MaxNodes: 2}, onTrees+numberAtStart+rootInRule))
	assert.Equal(t, []string{"0 [0]"}, listed(t, model.Scope{MaxNodes: 1}, onTrees+rootAtStart))
}

func TestOneGraphForEachSize(t *testing.T) {
	assert.Equal(t, []string{"0-1 [1]", "0-1,0-2 [1]"}, listed(t, model.Scope{MinNodes: 2, MaxNodes: 3, Tree: "star", Root: "1"}, onTrees))
	assert.Equal(t, []string{"a-b,b-c [2]"}, listed(t, model.Scope{Tree: "c-b,a-b", Root: "c"}, onTrees))
	assert.Equal(t, []string{"0-1,0-2,1-2 [0]"}, listed(t, model.Scope{MinNodes: 3}, rootAtStart))
}

func TestANumberedRingGetsANote(t *testing.T) {
	for declarations, want := range map[string]int{rootInRule: 0, numberAtStart: 1, numberInRule: 1} {
		_, notes, err := Instances(model.Scope{}, specOf(t, "topology ring\n"+declarations), nil)
		require.NoError(t, err)
		assert.Len(t, notes, want)
	}
}

func TestOverrides(t *testing.T) {
	spec := specOf(t, withConstants+"network fifo\nexpect holds at 3 with LIMIT = N + 1, lose = 1")
	configs, _, err := Instances(model.Scope{Set: map[string]string{"LIMIT": "-5", "EAGER": "true"}, Network: "unordered"}, spec, nil)
	require.NoError(t, err)
	assert.Equal(t, ir.Unordered, configs[0].Order())
	assert.EqualValues(t, -5, configs[0].Consts[spec.Consts[0]].Int)
	assert.EqualValues(t, 1, configs[0].Consts[spec.Consts[1]].Int)

	configs, _, err = Instances(Expecting(model.Scope{}, spec.Expects[0]), spec, nil)
	require.NoError(t, err)
	require.Len(t, configs, 1)
	assert.Equal(t, ir.Fifo, configs[0].Order())
	assert.Equal(t, 1, configs[0].Budgets[machine.Lose])
	assert.Equal(t, "N + 1", configs[0].Consts[spec.Consts[0]].Span.Text())
}

func TestBadScopes(t *testing.T) {
	set := func(name, value string) model.Scope { return model.Scope{Set: map[string]string{name: value}} }
	spec := specOf(t, onTrees+withConstants)
	for want, scope := range map[string]model.Scope{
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
		"--crash takes a number":            {Crash: new(101)},
		`takes an integer, not "1,2"`:       set("LIMIT", "1,2"),
	} {
		_, _, err := Instances(scope, spec, nil)
		assert.ErrorContains(t, err, want)
	}
	_, _, err := Instances(model.Scope{Tree: "path"}, specOf(t, ""), nil)
	assert.ErrorContains(t, err, `needs a spec with "topology tree"`)
}

func TestSampler(t *testing.T) {
	spec := specOf(t, onTrees)
	sizes, sample, err := Sampler(model.Scope{MinNodes: 63, MaxNodes: 64}, spec, nil)
	require.NoError(t, err)
	assert.Equal(t, []int{63, 64}, sizes)
	assert.Len(t, sample(64, 1).Graph.Edges(), 63)
	assert.Equal(t, sample(64, 1), sample(64, 1))
	assert.NotEqual(t, sample(64, 1).Graph, sample(64, 2).Graph)
	assert.NotEqual(t, sample(64, 1).Roots, sample(64, 2).Roots)

	_, sample, err = Sampler(model.Scope{Tree: "path", Root: "1"}, spec, nil)
	require.NoError(t, err)
	assert.Equal(t, "0-1,1-2 [1]", fmt.Sprint(sample(3, 7).Graph, sample(3, 7).Roots))
}

func TestRolesDecideTheSizes(t *testing.T) {
	const fixed = "const CACHES = 2\nrole home { }\nrole cache[CACHES] { }\n"
	assert.Equal(t, []string{"home-cache1,home-cache2,cache1-cache2 [0]"}, listed(t, model.Scope{}, fixed))
	assert.Equal(t, []string{"home-cache1 [1]"}, listed(t, model.Scope{Set: map[string]string{"CACHES": "1"}, Root: "cache1"}, fixed))
	_, _, err := Instances(model.Scope{MinNodes: 4}, specOf(t, fixed), nil)
	assert.ErrorContains(t, err, "add up to 3 nodes")

	assert.Len(t, listed(t, model.Scope{MinNodes: 2, MaxNodes: 4}, "role home { }\nrole cache[N - 1] { }\n"), 3)
	_, _, err = Instances(model.Scope{MinNodes: 3}, specOf(t, "role left[N / 2] { }\nrole right[N / 2] { }\n"), nil)
	assert.ErrorContains(t, err, "the roles add up to 2 nodes, but N is 3")
}

func TestANewValueCanMakeACountUseN(t *testing.T) {
	scope := model.Scope{MinNodes: 2, MaxNodes: 5, Set: map[string]string{"CACHES": "N - 1"}}
	assert.Len(t, listed(t, scope, "const CACHES = 2\nrole home { }\nrole cache[CACHES] { }\n"), 4)
}

func TestARootAmongRolesGetsANote(t *testing.T) {
	_, notes, err := Instances(model.Scope{}, specOf(t, "role home { }\nrole cache[2] { }\n"+rootInRule), nil)
	require.NoError(t, err)
	require.Len(t, notes, 1)
	assert.Contains(t, notes[0], "--root chooses another")
}

func TestNewValuesAreWrittenAsInASpec(t *testing.T) {
	spec := specOf(t, "const VALUES = {1, 2}\nnetwork fifo lossy capacity 1\n")
	configs, _, err := Instances(model.Scope{Set: map[string]string{"VALUES": "{3, N}"}}, spec, nil)
	require.NoError(t, err)
	assert.Equal(t, "{3, N}", configs[0].Consts[spec.Consts[0]].Span.Text())
	_, _, err = Instances(model.Scope{Set: map[string]string{"VALUES": "[1]"}}, spec, nil)
	assert.ErrorContains(t, err, "--set VALUES:1:1")
	_, _, err = Instances(model.Scope{Network: "set"}, spec, nil)
	assert.ErrorContains(t, err, "a set takes no options")
}
