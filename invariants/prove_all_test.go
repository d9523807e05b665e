package invariants_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/specs"
	"github.com/arrowcheck/arrowcheck/traces"
)

func proveSourceForAllSizes(t *testing.T, source string, options invariants.ProofOptions) (*invariants.Report, error) {
	t.Helper()
	spec, err := model.Parse("spec.ioa", []byte(source))
	require.NoError(t, err)
	options.AllSizes = true
	return invariants.Prove(t.Context(), spec, options)
}

// onlyZ3 leaves no other solver on the PATH.
func onlyZ3(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.Symlink(tooltest.Program(t, "z3"), filepath.Join(dir, "z3")))
	t.Setenv("PATH", dir)
}

func TestClaimsThatAreFalseOnlyOnManyNodesAreViolatedForAllSizes(t *testing.T) {
	tooltest.Program(t, "z3")
	for source, want := range map[string]string{
		"var here: bool = false action arrive { here = true } invariant i: count(v in nodes: v.here) <= 12": "on 13 nodes",
		"topology tree invariant i: forall v in nodes: size(between(T, v, root)) <= 9":                      "on 10 nodes",
		"invariant i: N <= 20": "on 21 nodes",
		"var seen: 0..20 = 0 action note { seen = id(self) } invariant i: true": "on 22 nodes",
		"invariant i: id(root) == 0": "root 1",
	} {
		report, err := proveSourceForAllSizes(t, source+" proof p: i", invariants.ProofOptions{})
		require.NoError(t, err)
		require.Equal(t, invariants.Violated, report.Verdict, source)
		var shown strings.Builder
		require.NoError(t, report.Instances[0].Property("p").Trace.Render(&shown, "text", traces.RenderOptions{}))
		assert.Contains(t, shown.String(), want)
	}
}

func TestACounterexampleForAllSizesMayNeedMoreMessagesThanNodes(t *testing.T) {
	tooltest.Program(t, "z3")
	report, err := proveSourceForAllSizes(t, twoEach, invariants.ProofOptions{})
	require.NoError(t, err)
	assert.Contains(t, report.String(), "violated: p; on 2 nodes, in a proof for all sizes")
}

func TestWhatNoSizeRefutesAndNoSolverProvesIsUnknown(t *testing.T) {
	onlyZ3(t)
	for source, want := range map[string]string{
		"invariant i: N <= 100":                      "no solver proved i initially, and no counterexample was found; installing cvc5 as a second solver may help",
		"const K = 100 / (30 - N) invariant i: true": "the spec has an error on 30 nodes: spec.ioa:1:11: division by zero",
	} {
		report, err := proveSourceForAllSizes(t, source+" proof p: i", invariants.ProofOptions{})
		require.NoError(t, err)
		assert.Equal(t, invariants.Unknown, report.Verdict)
		assert.Equal(t, want, report.Reason)
	}
}

func TestAnInstalledSolverIsNotSuggested(t *testing.T) {
	tooltest.Program(t, "z3")
	tooltest.Program(t, "cvc5")
	report, err := proveSourceForAllSizes(t, "invariant i: N <= 100 proof p: i", invariants.ProofOptions{})
	require.NoError(t, err)
	assert.Equal(t, "no solver proved i initially, and no counterexample was found", report.Reason)
}

func TestQueriesAreSaved(t *testing.T) {
	tooltest.Program(t, "z3")
	dir := filepath.Join(t.TempDir(), "new")
	report, err := proveSourceForAllSizes(t, "sizes 3..4 invariant i: N > 2 proof p: i", invariants.ProofOptions{SMTDir: dir})
	require.NoError(t, err)
	assert.Equal(t, "holds: 1 proof; all sizes (spec.ioa on 3 or more nodes), with any number of messages in transit", report.String())
	script, err := os.ReadFile(filepath.Join(dir, "003-p-i-initially.smt2"))
	require.NoError(t, err)
	assert.Contains(t, string(script), "; Goal: i is false\n")
}

func TestOptionsThatDoNotGoWithAllSizes(t *testing.T) {
	const source = "topology tree invariant i: true proof p: i"
	inScope := func(scope model.Scope) invariants.ProofOptions {
		return invariants.ProofOptions{Options: invariants.Options{Scope: scope}}
	}
	t.Setenv("PATH", t.TempDir())
	for want, options := range map[string]invariants.ProofOptions{
		"leave out --tree":         inScope(model.Scope{Tree: "path"}),
		"not both":                 inScope(model.Scope{MinNodes: 3}),
		"leave out --max-messages": {MaxMessages: 2},
		"--minimize needs":         {Minimize: true},
		"apt-get install z3":       {},
	} {
		_, err := proveSourceForAllSizes(t, source, options)
		assert.ErrorContains(t, err, want)
	}
	_, err := proveSourceForAllSizes(t, "role a[2] { } invariant i: true proof p: i", invariants.ProofOptions{})
	assert.ErrorContains(t, err, "has only one size")
}

// The cheaper proofs have an "at all" line, and are left to the test command.
func TestThePapersProofsHoldForAllSizesWithZ3Alone(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes Z3 half a minute")
	}
	onlyZ3(t)
	for _, name := range []string{"arrow", "arrow-proved", "path-reversal", "paxos-proved"} {
		spec, err := model.Load(name)
		require.NoError(t, err)
		report, err := invariants.Prove(t.Context(), spec, invariants.ProofOptions{AllSizes: true, Options: invariants.Options{Strict: true}})
		require.NoError(t, err)
		assert.Equal(t, invariants.Holds, report.Verdict, report.String())
	}
}

func TestNoBrokenProofOfABundledBugHoldsForAllSizes(t *testing.T) {
	tooltest.Program(t, "z3")
	tried := 0
	for _, name := range specs.Names() {
		spec, err := model.Load(name)
		require.NoError(t, err)
		for _, expect := range ir.Unseal(spec).Expects {
			for _, proof := range expect.Properties {
				property := ir.Unseal(spec).Property(proof)
				if expect.Holds || property == nil || property.Kind != ir.Proof || testing.Short() && tried > 0 {
					continue
				}
				tried++
				options := invariants.ProofOptions{AllSizes: true, Options: invariants.Options{Properties: []string{proof}}}
				report, err := invariants.Prove(t.Context(), spec, options)
				require.NoError(t, err)
				assert.Equal(t, invariants.Violated, report.Verdict, "%s of %s", proof, name)
			}
		}
	}
	assert.Positive(t, tried)
}
