package unbounded_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/model"
)

// On one size these ghosts count as undefinable, which breaks the cell. The two provers must agree on that.
func TestAGhostThatIsUndefinedForAMomentIsUndefinable(t *testing.T) {
	const flag = "var asked: bool = false\ninput ask { asked = true }\nproof p: i\n"
	const readsField = "\ninvariant i: root.asked implies forall m in note: m.g >= 0"
	for name, source := range map[string]string{
		"init replaces it": "ghost var g: 0..1 = 5\ninit { g = 0 }\ninvariant i: root.asked implies root.g >= 0",
		"it is discarded": `message note(stale: bool, ghost g: 0..1)
			discard note(stale, _) when stale
			input tell { for v in nodes { send note(true, 5) to v } }` + readsField,
	} {
		decisions := decide(t, quickEngine(t), flag+source, model.Scope{})
		assert.Equal(t, []string{"i under ask"}, openCells(decisions["p"]), name)
	}
}

func TestACounterInNestedLoopsIsProved(t *testing.T) {
	decisions := decide(t, quickEngine(t), `var on: set of 0..5 = {}
		var pairs: 0..36 = 0
		input recount { pairs = 0; for j in 0..5 { for k in 0..5 { if j in on and k in on { pairs = pairs + 1 } } } }
		invariant i: root.pairs != 2
		proof p: i`, model.Scope{})
	assert.Equal(t, engine.Holds, decisions["p"].Verdict, decisions["p"].Reason)
}

func TestAValueThatKeepsDoublingEndsTheTranslation(t *testing.T) {
	doubling := func(first, twice string) engine.Decision {
		body := "let a0 = " + first
		for i := range 70 {
			body += fmt.Sprintf("; let a%d = %s", i+1, strings.ReplaceAll(twice, "a", fmt.Sprint("a", i)))
		}
		return decide(t, quickEngine(t), "topology tree\ninput double { "+body+" }\ninvariant i: true\nproof p: i", model.Scope{})["p"]
	}
	for _, first := range []string{"nodes", "[v -> v for v in nodes]", "T"} {
		assert.Contains(t, doubling(first, "a + a").Reason, "its formula is too large", first)
	}
	assert.Contains(t, doubling("true", "[a, a]").Reason, "its formula is too large")
	assert.Equal(t, []string{"well_formed under double"}, openCells(doubling("3", "a + a")), "it overflows")
}

func TestASizeWithoutAnInitialStateIsAnError(t *testing.T) {
	for condition, reason := range map[string]string{
		"N < 3":  "the spec has an error on 3 nodes: spec.ioa:1:1: no initial state is left: none satisfies few",
		"N < 20": "the spec has an error on 20 nodes: spec.ioa:1:1: no initial state is left: none satisfies few",
		"N > 1":  "",
	} {
		source := "initially few: " + condition + "\ninvariant i: true\nproof p: i"
		spec, err := resolve.Source(source)
		require.NoError(t, err)
		e := quickEngine(t)
		e.Instances = func(nodes int) ([]machine.Config, error) {
			configs, _, err := plan.Instances(model.Scope{MinNodes: nodes}, spec, nil)
			return configs, err
		}
		outcome, err := e.Decide(t.Context(), jobOf(t, spec, model.Scope{}))
		require.NoError(t, err)
		decision := outcome.Decisions[spec.Property("p")]
		assert.Equal(t, reason, decision.Reason)
		assert.Equal(t, reason == "", decision.Verdict == engine.Holds)
	}
}

func TestABrokenSolverProvesNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the solver here is a shell script")
	}
	spec, err := resolve.Source(token + "proof p: conserved")
	require.NoError(t, err)
	for script, want := range map[string]string{
		`echo '(error "no such sort")'; echo unsat`:  "z3 rejected a query",
		`echo '(error "out of memory")'; echo unsat`: "no solver proved",
		`echo unsat; exit 1`:                         "no solver proved",
		`true`:                                       "z3 ended without an answer (exit status 0)",
		`kill -KILL $$`:                              "z3 ended without an answer (signal: killed)",
		`echo 'no libz3' >&2; exit 127`:              "z3 ended without an answer (exit status 127: no libz3)",
	} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "z3"), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
		t.Setenv("PATH", dir)
		outcome, err := unbounded.Engine{Solvers: []string{"z3"}, Efforts: []int{1}}.Decide(t.Context(), jobOf(t, spec, model.Scope{}))
		if err != nil {
			assert.ErrorContains(t, err, want)
			continue
		}
		decision := outcome.Decisions[spec.Property("p")]
		assert.Equal(t, engine.Unknown, decision.Verdict, script)
		assert.Contains(t, decision.Reason, want)
	}
}
