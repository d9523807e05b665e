package invariants_test

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/traces"
)

// grabbing lets each node take a lock without a look at the other, and keep it.
const grabbing = `
sizes 2
event requested
event acquired
event released
message grab
var phase: 0..2 = 0
var first: node? = none
input ask when phase == 0 { phase = 1; send grab to root; emit requested }
receive hear: grab from v { if first == none { first = v } }
action enter when phase == 1 { phase = 2; emit acquired }
invariant mutex: count(v in nodes: v.phase == 2) <= 1
`

// shownByATrace has, for each kind of property, one that an execution of grabbing decides.
var shownByATrace = map[ir.PropertyKind]string{
	ir.Invariant:    "invariant p: root.phase < 2",
	ir.Reachable:    "reachable p: root.phase == 2",
	ir.Step:         "step p: after(root.phase) == root.phase",
	ir.Liveness:     "liveness p: root.phase == 2 leadsto root.phase == 0",
	ir.Temporal:     "temporal p: always eventually root.phase == 0",
	ir.Serializable: "serializable p: ask -> enter",
	ir.Implements:   `implements p: "services/lock"`,
	ir.Proof:        "proof p: mutex",
}

// A kind that is added to the language fails here until some engine decides it and its trace can be shown.
func TestEveryKindIsDecidedAndShown(t *testing.T) {
	for _, kind := range ir.PropertyKinds() {
		t.Run(string(kind), func(t *testing.T) {
			require.Contains(t, shownByATrace, kind)
			spec := executiontest.Spec(t, grabbing+shownByATrace[kind])
			options := invariants.Options{Properties: []string{"p"}}
			row := claim.KindNamed(string(kind))
			want := invariants.Violated
			if row.Existential {
				want = invariants.Holds
			}
			shows := func(report *invariants.Report, err error) {
				require.NoError(t, err)
				result := report.Instances[0].Property("p")
				assert.Equal(t, want, result.Verdict, report.Command)
				require.NotNil(t, result.Trace, report.Command)
				require.NoError(t, result.Trace.Render(io.Discard, "text", traces.RenderOptions{}))
			}
			if row.Method == claim.ByInduction {
				shows(invariants.Prove(t.Context(), spec, invariants.ProofOptions{Options: options}))
				return
			}
			shows(invariants.Check(t.Context(), spec, options))
			if row.Watchable() {
				shows(invariants.Simulate(t.Context(), spec, invariants.SimulateOptions{Options: options}))
			}
		})
	}
}
