package traces_test

import (
	"flag"
	"fmt"
	"slices"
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
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

var generatedSpecs = flag.Uint64("specs", 24, "how many specs of each language to generate, without -short")

func specsOfEachLanguage() uint64 {
	if testing.Short() {
		return 3
	}
	return *generatedSpecs
}

func eachGenerated(t *testing.T, test func(t *testing.T, spec *model.Spec, scope model.Scope, seed uint64)) {
	for _, language := range specgen.Languages() {
		for seed := range specsOfEachLanguage() {
			generated := language.Generate(seed)
			passed := t.Run(fmt.Sprint(language, seed), func(t *testing.T) {
				spec, err := generated.Load(t.TempDir())
				require.NoError(t, err)
				test(t, spec, generated.Scope(), seed)
			})
			if !passed {
				t.Log(generated)
			}
		}
	}
}

// A walk of any spec can be saved, opened, drawn and followed again, and replay finds in it just what the judge does.
func TestWalksOfGeneratedSpecsSurviveBeingSaved(t *testing.T) {
	walked := 0
	eachGenerated(t, func(t *testing.T, spec *model.Spec, scope model.Scope, seed uint64) {
		if e := anyStart(t, spec, scope, int(seed)); e != nil {
			survives(t, spec, executiontest.Walk(e, seed, 15))
			walked++
		}
	})
	assert.Greater(t, walked, 2*int(specsOfEachLanguage()))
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
		replaysAlike(t, spec, found)
	}
}

// Only a search gives loops, and only a proof gives a first state that is not reachable.
func TestWhatTheEnginesFindSurvivesBeingSaved(t *testing.T) {
	kinds := map[string]int{}
	eachGenerated(t, func(t *testing.T, spec *model.Spec, scope model.Scope, _ uint64) {
		options := invariants.Options{Scope: scope, KeepGoing: true, Workers: 1, MaxStates: 500}
		checked, _ := invariants.Check(t.Context(), spec, options) // a few generated specs are in error
		var proof invariants.ProofOptions
		proof.Scope = scope
		proof.Workers = 1
		proof.Properties = claim.Names(slices.DeleteFunc(slices.Clone(ir.Unseal(spec).Properties), isNoInvariant))
		proved, _ := invariants.Prove(t.Context(), spec, proof)
		for _, trace := range slices.Concat(tracesOf(checked), tracesOf(proved)) {
			kinds[trace.Property.Kind]++
			opens(t, trace)
			replaysAlike(t, spec, trace)
		}
	})
	t.Log(kinds)
	assert.Positive(t, kinds["liveness"]+kinds["temporal"])
	assert.Positive(t, kinds["proof"])
}

func isNoInvariant(p *ir.Property) bool { return p.Kind != ir.Invariant }

func tracesOf(report *invariants.Report) (found []*traces.Trace) {
	if report == nil {
		return nil
	}
	for _, instance := range report.Instances {
		for _, property := range instance.Properties {
			if property.Trace != nil {
				found = append(found, property.Trace)
			}
		}
	}
	return found
}

func replaysAlike(t *testing.T, spec *model.Spec, trace *traces.Trace) {
	want := traces.Violated
	if trace.Kind == traces.Witness {
		want = traces.Holds
	}
	replayed, err := traces.Replay(t.Context(), spec, trace)
	require.NoError(t, err, trace.Property.Name)
	assert.Equal(t, want, replayed.Outcome, "%s: %s", trace.Property.Name, replayed.Reason)
}

func opens(t *testing.T, trace *traces.Trace) {
	saved := tracetest.Render(t, trace, "json")
	assert.NoError(t, validate(t, saved))
	opened, err := traces.Parse([]byte(saved))
	require.NoError(t, err)
	assert.Equal(t, saved, tracetest.Render(t, opened, "json"))
	assert.True(t, gjson.Valid(tracetest.Render(t, opened, "itf")))
	assert.Contains(t, tracetest.Render(t, opened, "text"), fmt.Sprintf(", %d step", len(trace.Steps)))
	for _, format := range []string{"mermaid", "dot"} {
		assert.Contains(t, tracetest.Render(t, opened, format), "node "+trace.Instance.Root, format)
	}
}
