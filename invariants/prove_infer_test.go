package invariants_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

const (
	bareToken = `message token
var holding: bool = self == root
input pass(v: node) when holding { holding = false; send token to v }
receive take: token { holding = true }
invariant goal: count(v in nodes: v.holding) <= 1
`
	lockServer = `role server { var free: bool = true
  receive serve: lock from c when free { free = false; send grant to c }
  receive back: unlock { free = true } }
role client[N - 1] { var asked: bool = false
  var holds: bool = false
  input ask when not asked { asked = true; send lock to server }
  receive enter: grant { holds = true }
  action leave when holds { holds = false; asked = false; send unlock to server } }
message lock
message grant
message unlock
invariant goal: forall u, v in client: u.holds and v.holds implies u == v
`
)

// bundledWithOnly returns a variant of a bundled spec whose one property is the goal.
func bundledWithOnly(t *testing.T, name, goal string) string {
	t.Helper()
	spec, err := model.Load(name)
	require.NoError(t, err)
	source := "extends \"" + name + "\"\ninvariant goal: " + goal + "\n"
	for _, property := range spec.Properties() {
		if property.Kind != "proof" {
			source += "drop property " + property.Name + "\n"
		}
	}
	return source
}

func inferFor(ctx context.Context, t *testing.T, source string, options invariants.ProofOptions) *invariants.Report {
	t.Helper()
	spec, err := model.Parse("spec.ioa", []byte(source))
	require.NoError(t, err)
	options.Infer = true
	options.Properties = []string{"goal"}
	report, err := invariants.Prove(ctx, spec, options)
	require.NoError(t, err)
	return report
}

func TestInferredLinesCanBePasted(t *testing.T) {
	for name, source := range map[string]string{
		"token":         bareToken,
		"lock server":   lockServer,
		"path reversal": bundledWithOnly(t, "path-reversal", "count(j in nodes: j.status == eating) <= 1"),
		"arrow":         bundledWithOnly(t, "arrow", "forall m in find: m.from.link != m.to and m.to.link != m.from"),
	} {
		if testing.Short() && strings.HasPrefix(source, "extends") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			report := inferFor(t.Context(), t, source, invariants.ProofOptions{})
			require.Equal(t, invariants.Holds, report.Verdict, report.String())
			lines := report.Specs[0].Inference.Declarations
			assert.Contains(t, []int{2, 3, 4, 5, 6}, len(lines), lines)

			pasted, err := model.Parse("spec.ioa", []byte(source+strings.Join(lines, "\n")))
			require.NoError(t, err)
			onFour := invariants.Options{Scope: model.Scope{MinNodes: 4}, Strict: true}
			again, err := invariants.Prove(t.Context(), pasted, invariants.ProofOptions{Options: onFour, MaxMessages: 5})
			require.NoError(t, err)
			assert.Equal(t, invariants.Holds, again.Verdict, "%s\n%s", again, lines)
		})
	}
}

func TestInferenceAvoidsTheSpecsNames(t *testing.T) {
	source := strings.ReplaceAll(bareToken, "token", "m") + "invariant goal_1: true\nenum E { v }"
	report := inferFor(t.Context(), t, source, invariants.ProofOptions{})
	assert.Equal(t, []string{"invariant goal_1_: size(m) + count(v_ in nodes: v_.holding) == 1", "proof goal_proof: goal_1_, goal"},
		report.Specs[0].Inference.Declarations)
}

func TestAnInductiveClaimNeedsNoLemma(t *testing.T) {
	report := inferFor(t.Context(), t, "var on: bool = true invariant goal: root.on", invariants.ProofOptions{})
	assert.Equal(t, []string{"proof goal_proof: goal"}, report.Specs[0].Inference.Declarations)
}

func TestInferenceGivesAFalseClaimsCounterexample(t *testing.T) {
	report := inferFor(t.Context(), t, strings.Replace(bareToken, "holding = false; ", "", 1), invariants.ProofOptions{})
	require.Equal(t, invariants.Violated, report.Verdict)
	assert.Len(t, report.Instances[0].Property("goal").Trace.Steps, 2)
}

func TestGivingUpIsUnknown(t *testing.T) {
	// No candidate can say that n is even.
	const evenOnly = "global var n: 0..40 = 0 action up { n = (n + 2) % 40 } invariant goal: n != 21"
	report := inferFor(t.Context(), t, evenOnly, invariants.ProofOptions{})
	assert.Equal(t, invariants.Unknown, report.Verdict)
	assert.Equal(t, "no set of the candidate lemmas makes it inductive", report.Reason)
	assert.Empty(t, report.Specs[0].Inference.Declarations)

	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errors.New("enough"))
	assert.Equal(t, "enough", inferFor(ctx, t, bareToken, invariants.ProofOptions{}).Reason)
}

func TestInferenceForAllSizes(t *testing.T) {
	tooltest.Program(t, "z3")
	report := inferFor(t.Context(), t, bareToken, invariants.ProofOptions{AllSizes: true})
	assert.Equal(t, invariants.Holds, report.Verdict)
	assert.True(t, report.Instances[0].AllSizes)

	for _, topology := range []string{"complete", "ring", "tree"} {
		report = inferFor(t.Context(), t, "topology "+topology+" invariant goal: N < 7", invariants.ProofOptions{AllSizes: true})
		assert.Equal(t, invariants.Violated, report.Verdict, topology)
		assert.Equal(t, 7, report.Instances[0].Nodes, topology)
	}

	report = inferFor(t.Context(), t, "invariant goal: N <= 100", invariants.ProofOptions{AllSizes: true})
	assert.Equal(t, invariants.Unknown, report.Verdict)
	assert.Contains(t, report.Reason, "not proved for all sizes")
	assert.False(t, slices.ContainsFunc(report.Instances, func(i invariants.InstanceResult) bool { return i.AllSizes }))
}
