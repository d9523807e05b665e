package explore_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/explore"
)

// counter starts at a key of one word, 0.
type counter struct {
	explore.Basic
	next explore.ExpanderFunc
}

func (counter) Width() int                          { return 1 }
func (counter) Initial(add func(key []uint64) bool) { add([]uint64{0}) }
func (c counter) NewExpander() explore.Expander     { return c.next }

func modulo(n uint64) counter {
	return counter{next: func(key, out []uint64) []uint64 { return append(out, (key[0]+1)%n, key[0]*2%n) }}
}

func search(t *testing.T, system explore.System, options explore.Options) (*explore.Graph, error) {
	graph, err := explore.Search(t.Context(), system, options)
	t.Cleanup(graph.Close)
	return graph, err
}

func TestEdgesWithoutLabels(t *testing.T) {
	graph, err := search(t, modulo(1000), explore.Options{KeepEdges: true})
	require.NoError(t, err)
	assert.True(t, graph.Complete)
	assert.Equal(t, 1000, graph.States())
	for state := range graph.States() {
		edges := graph.Edges(state)
		require.Len(t, edges, 2)
		require.Equal(t, graph.Key(state)[0]*2%1000, graph.Key(edges[1].Target)[0])
	}
	always, err := graph.AlwaysReaches(t.Context(), func(state int) bool { return state == 0 })
	require.NoError(t, err)
	assert.True(t, always)
}

func TestWhatWasNotKeptIsNotMadeUp(t *testing.T) {
	graph, err := search(t, modulo(1000), explore.Options{KeepPaths: 10})
	require.NoError(t, err)
	assert.Nil(t, graph.Key(0))
	assert.Nil(t, graph.Path(999))
	assert.Nil(t, graph.Edges(0))
	_, err = graph.AlwaysReaches(t.Context(), func(int) bool { return true })
	assert.ErrorContains(t, err, "KeepEdges")
}

func TestLimits(t *testing.T) {
	graph, err := search(t, modulo(1<<40), explore.Options{MaxStates: 100})
	require.ErrorIs(t, err, explore.ErrTooManyStates)
	assert.False(t, graph.Complete)

	graph, err = search(t, modulo(1<<40), explore.Options{Memory: explore.NewBudget(4 << 20)})
	require.ErrorIs(t, err, explore.ErrOutOfMemory)
	assert.False(t, graph.Complete)
}

type ragged struct{ jugs }

func (ragged) NewExpander() explore.Expander {
	return explore.ExpanderFunc(func(_, out []uint64) []uint64 { return append(out, 1, 2, 3) })
}

func TestASystemThatBreaksItsContractGetsAnError(t *testing.T) {
	graph, err := search(t, ragged{}, explore.Options{})
	require.ErrorContains(t, err, "have 3 words, but the system's width is 2")
	assert.False(t, graph.Complete)

	_, err = search(t, jugs{}, explore.Options{KeepEdges: true, LabelBytes: 1})
	require.ErrorContains(t, err, "LabelBytes is 1")
}

// The example runs in a module of its own, which cannot import what is internal.
func TestAnotherModuleRunsTheExample(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a module")
	}
	repo, err := filepath.Abs("..")
	require.NoError(t, err)
	example, err := os.ReadFile("example_test.go")
	require.NoError(t, err)
	goVersion, err := exec.Command("go", "list", "-m", "-f", "{{.GoVersion}}").Output()
	require.NoError(t, err)
	dir := t.TempDir()
	for name, content := range map[string]string{
		"example_test.go": string(example),
		"go.mod":          "module example.org/jugs\n\ngo " + string(goVersion),
		"go.work":         "go " + string(goVersion) + "use .\nuse " + strconv.Quote(repo) + "\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	command := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-v", ".")
	command.Dir = dir
	command.Env = append(os.Environ(), "GOFLAGS=")
	out, err := command.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Contains(t, string(out), "--- PASS: ExampleSearch")
}
