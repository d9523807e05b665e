package invariants_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

// specOf loads a spec from its text.
func specOf(t testing.TB, source string) *model.Spec {
	t.Helper()
	path := filepath.Join(t.TempDir(), "spec.ioa")
	require.NoError(t, os.WriteFile(path, []byte(source), 0o600))
	spec, err := model.Load(path)
	require.NoError(t, err)
	return spec
}

const (
	blinker = "sizes 2\nvar on: bool = false\naction flip { on = not on }\n"
	claimed = "invariant few: size(nodes) < 9\n"
)

// sweeps are the commands that can be split into shards.
var sweeps = map[string]func(*testing.T, *model.Spec, invariants.Options) *invariants.Report{
	"check": func(t *testing.T, spec *model.Spec, options invariants.Options) *invariants.Report {
		report, err := invariants.Check(t.Context(), spec, options)
		require.NoError(t, err)
		return report
	},
	"simulate": func(t *testing.T, spec *model.Spec, options invariants.Options) *invariants.Report {
		report, err := invariants.Simulate(t.Context(), spec, invariants.SimulateOptions{Options: options, Walks: 1, Steps: 9})
		require.NoError(t, err)
		return report
	},
}

func TestNothingThatCheckedNothingIsStrictlyClean(t *testing.T) {
	clean := []invariants.Verdict{invariants.Holds, invariants.Passed}
	for command, run := range sweeps {
		for name, test := range map[string]struct {
			source  string
			options invariants.Options
			passes  bool
		}{
			"a claim":            {source: blinker + claimed, passes: true},
			"no claim":           {source: blinker},
			"no claim, in shard": {source: blinker, options: invariants.Options{Shard: invariants.Shard{Index: 1, Count: 2}}},
			"well_formed alone":  {source: blinker, options: invariants.Options{Properties: []string{"well_formed"}}, passes: true},
			"empty shard":        {source: blinker + claimed, options: invariants.Options{Shard: invariants.Shard{Index: 2, Count: 2}}},
			"all is cut":         {source: blinker + claimed + "bound dark: forall v in nodes: not v.on"},
		} {
			spec := specOf(t, test.source)
			assert.Contains(t, clean, run(t, spec, test.options).Verdict, "%s: %s", command, name)
			test.options.Strict = true
			assert.Equal(t, test.passes, run(t, spec, test.options).Verdict != invariants.Unknown, "%s: %s", command, name)
		}
	}
}

func TestAStrictMergeJudgesTheWholeRun(t *testing.T) {
	for command, run := range sweeps {
		merge := func(source string, edit func(*invariants.Report)) invariants.Verdict {
			spec := specOf(t, source)
			first := run(t, spec, invariants.Options{Strict: true, Shard: invariants.Shard{Index: 1, Count: 2}})
			empty := run(t, spec, invariants.Options{Strict: true, Shard: invariants.Shard{Index: 2, Count: 2}})
			edit(first)
			merged, err := invariants.Merge(first, empty)
			require.NoError(t, err)
			return merged.Verdict
		}
		untouched := func(*invariants.Report) {}
		assert.NotEqual(t, invariants.Unknown, merge(blinker+claimed, untouched), command)
		assert.Equal(t, invariants.Unknown, merge(blinker, untouched), command)
		assert.Equal(t, invariants.Unknown, merge(blinker+claimed, func(r *invariants.Report) { r.Instances[0].Coverage = nil }), command)
	}
}

func TestWhatAProofRestsOn(t *testing.T) {
	const counter = `var n: 0..3 = 0
input up when on and n < 3 { n = n + 1 }
invariant off: forall v in nodes: not v.on
invariant low: forall v in nodes: v.n == 0
proof leaning: low given off
`
	prove := func(source string, strict bool) *invariants.Report {
		options := invariants.ProofOptions{Options: invariants.Options{Strict: strict}}
		report, err := invariants.Prove(t.Context(), specOf(t, source), options)
		require.NoError(t, err)
		return report
	}
	assumed := "var on: bool = false\n" + counter
	assert.Equal(t, invariants.Holds, prove(assumed, false).Verdict)
	assert.Contains(t, prove(assumed, true).Reason, "may not assume off")
	assert.Equal(t, invariants.Holds, prove(assumed+"proof basis: off", true).Verdict)
	assert.Equal(t, "its given off is false in an initial state", prove("var on: bool in {false, true}\n"+counter, false).Reason)

	for sizes, want := range map[string][]int{"1": {1}, "2": {2}, "1..2": {1, 2}, "2..9": {2, 3}, "4..6": {4}} {
		var nodes []int
		for _, instance := range prove("sizes "+sizes+"\n"+assumed, false).Instances {
			nodes = append(nodes, instance.Nodes)
		}
		assert.Equal(t, want, nodes, sizes)
	}
}
