package explicit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/model"
)

// jobFor returns a job with all the properties of a spec, which may name the given service as "served.ioa".
func jobFor(t testing.TB, nodes int, source, served string) engine.Job {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "served.ioa"), []byte(served), 0o600))
	spec, err := model.Parse(filepath.Join(dir, "spec.ioa"), []byte(source))
	require.NoError(t, err)
	configs, _, err := plan.Instances(model.Scope{MinNodes: nodes}, ir.Unseal(spec), ir.Unseal(spec).Properties)
	require.NoError(t, err)
	return engine.Job{Config: configs[0], Symmetry: true, Workers: 2, Memory: memory.NewBudget(1 << 30), Progress: func(int64, int) {}}
}

// outcomeOf returns the job's outcome, and the decision on the property p.
func outcomeOf(t testing.TB, job engine.Job) (*engine.Outcome, engine.Decision) {
	t.Helper()
	outcome, err := Engine{}.Decide(t.Context(), job)
	require.NoError(t, err)
	require.Zero(t, job.Memory.Used(), "all memory is given back")
	return outcome, outcome.Decisions[job.Config.Spec.Property("p")]
}

// stepsOf returns the length of a decision's trace, or 0 if it has none.
func stepsOf(decision engine.Decision) int {
	if decision.Evidence == nil {
		return 0
	}
	return len(decision.Evidence.Run.Steps)
}

// Each of these would run for hours before its first look at the context, if only the search itself looked.
func TestTheEndOfTheContextReachesLongWork(t *testing.T) {
	for name, source := range map[string]string{
		"initial conditions": "var x: 0..150 in 0..150\ninitially one: count(k in 0..60000: k < root.x) == 151",
		"one wide state": `
			var s: map 1..20000 to 0..9 = {i: 0 for i in 1..20000}
			input bump(i: 1..20000) { s[i] = 1 }`,
		"a service": "event e\nimplements p: \"served.ioa\"",
	} {
		job := jobFor(t, 3, source, "event e\nvar x: 0..99999 = 0\naction a when count(k in 0..60000: k < x) >= 0 { x = x + 1 }")
		over := errors.New("the time is up")
		ctx, cancel := context.WithTimeoutCause(t.Context(), 100*time.Millisecond, over)
		outcome, err := Engine{}.Decide(ctx, job)
		cancel()
		require.NoError(t, err, name)
		var reasons string
		for _, decision := range outcome.Decisions {
			reasons += decision.Reason
		}
		assert.Contains(t, reasons, over.Error(), name)
	}
}

// To confirm all of these would take minutes.
func TestAStoppedSearchConfirmsSomeViolationsAndNotAll(t *testing.T) {
	const properties, steps = 2000, 1000
	source := fmt.Sprintf("var x: 0..%d = 0\ninput up when x < %[1]d { x = x + 1 }\ndef fine = root.x < %[1]d\n", steps)
	for i := range properties {
		source += fmt.Sprintf("invariant p%d: fine\n", i)
	}
	job := jobFor(t, 1, source, "")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	job.Progress = func(_ int64, depth int) {
		if depth == steps {
			cancel()
		}
	}
	outcome, err := Engine{}.Decide(ctx, job)
	require.NoError(t, err)
	assert.Equal(t, engine.Violated, outcome.Decisions[job.Config.Properties[0]].Verdict)
	assert.Equal(t, engine.Unknown, outcome.Decisions[job.Config.Properties[properties-1]].Verdict)
}

func TestATraceStartsFromAStateThatInitiallyKeeps(t *testing.T) {
	job := jobFor(t, 3, "var x: 0..3 in 0..3\ninitially one: sum(v in nodes: v.x) == 1\ninput up { x = x + 1 }\ninvariant p: forall v in nodes: v.x < 3", "")
	_, decision := outcomeOf(t, job)
	assert.Equal(t, engine.Violated, decision.Verdict)
	assert.Equal(t, 2, stepsOf(decision))
}
