package traces_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/internal/trace/replay"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

var generatedSpecs = flag.Uint64("specs", 12, "how many specs of each language to generate")

// A walk of any spec can be saved, opened, drawn and followed again, and replay finds in it just what the judge does.
func TestWalksOfGeneratedSpecsSurviveBeingSaved(t *testing.T) {
	walked := 0
	for _, language := range specgen.Languages() {
		for seed := range *generatedSpecs {
			generated := language.Generate(seed)
			t.Run(fmt.Sprint(language, seed), func(t *testing.T) {
				spec, err := generated.Load(t.TempDir())
				require.NoError(t, err)
				if e := anyStart(t, spec, generated.Scope(), int(seed)); e != nil {
					survives(t, spec, executiontest.Walk(e, seed, 15))
					walked++
				}
				if t.Failed() {
					t.Log(generated)
				}
			})
		}
	}
	assert.Greater(t, walked, 2*int(*generatedSpecs))
}

// anyStart returns nil for a spec that is in error, as a few generated ones are.
func anyStart(t *testing.T, spec *model.Spec, scope model.Scope, pick int) *execution.Execution {
	properties := ir.Unseal(spec).Properties
	configs, _, err := plan.Instances(scope, ir.Unseal(spec), properties)
	require.NoError(t, err)
	m, err := machine.New(configs[0])
	if err != nil {
		return nil
	}
	root := m.Config.Roots[0]
	start, err := m.NewRunner().Start(root)
	if err != nil {
		return nil
	}
	initial, err := start.Pick(func(options int) int { return pick % options })
	if err != nil {
		return nil
	}
	e := &execution.Execution{Machine: m, Root: root, Initial: initial, Loop: execution.NoLoop}
	if claim.CheckStart(e) != nil {
		return nil
	}
	return e
}

func survives(t *testing.T, spec *model.Spec, e *execution.Execution) {
	walk, err := traced.Record(e, traces.Walk)
	require.NoError(t, err)
	opens(t, walk)

	followed, err := replay.Follow(t.Context(), ir.Unseal(spec), traced.File(walk))
	require.NoError(t, err)
	require.Empty(t, followed.Stopped)
	assert.True(t, e.Machine.RealState(e.Last()).Equal(e.Machine.RealState(followed.Execution.Last())))

	for _, property := range claim.DecidedBy(e.Machine.Config.Properties, claim.InStates, claim.OnSteps, claim.InProduct) {
		if finding, err := claim.Decide(e, property); err != nil || finding == nil {
			continue
		}
		found, err := traced.Certify(e, property)
		require.NoError(t, err, property.Name)
		opens(t, found)
		want := traces.Violated
		if found.Kind == traces.Witness {
			want = traces.Holds
		}
		replayed, err := traces.Replay(t.Context(), spec, found)
		require.NoError(t, err, property.Name)
		assert.Equal(t, want, replayed.Outcome, "%s: %s", property.Name, replayed.Reason)
	}
}

func opens(t *testing.T, trace *traces.Trace) {
	saved := tracetest.Render(t, trace, "json")
	assert.NoError(t, validate(t, saved))
	opened, err := traces.Parse([]byte(saved))
	require.NoError(t, err)
	assert.Equal(t, saved, tracetest.Render(t, opened, "json"))
	assert.True(t, gjson.Valid(tracetest.Render(t, opened, "itf")))
	for _, format := range []string{"text", "mermaid", "dot"} {
		assert.Contains(t, tracetest.Render(t, opened, format), fmt.Sprintf(", %d step", len(trace.Steps)), format)
	}
}
