package explicit

import (
	"os"
	"path/filepath"
	"testing"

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
