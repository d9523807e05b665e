package invariants_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

// instance names one instance of a bundled spec, and some of its properties.
type instance struct {
	spec, tree string
	nodes      int
	properties string
}

func (i instance) check(t testing.TB, options invariants.Options) *invariants.Report {
	t.Helper()
	spec, err := model.Load(i.spec)
	require.NoError(t, err)
	options.MinNodes, options.Tree, options.Properties = i.nodes, i.tree, strings.Fields(i.properties)
	report, err := invariants.Check(t.Context(), spec, options)
	require.NoError(t, err)
	return report
}

func asJSON(t *testing.T, report *invariants.Report) string {
	text, err := json.Marshal(report)
	require.NoError(t, err)
	return string(text)
}

// Other programs computed these counts.
func TestKnownCounts(t *testing.T) {
	for _, known := range []struct {
		instance
		states, transitions, orbits int64
	}{
		{instance{"arrow", "path", 6, "mutex"}, 371_472, 1_484_424, 185_736},
		{instance{"arrow", "star", 6, "mutex"}, 385_128, 1_525_830, 3_882},
		{instance{"arrow", "star", 8, "mutex"}, 0, 0, 28_675},
		{instance{"path-reversal", "", 5, "A1"}, 369_040, 1_117_800, 3_198},
		{instance{"path-reversal", "", 7, "A1"}, 0, 0, 376_827},
	} {
		assert.Equal(t, known.orbits, known.check(t, invariants.Options{}).Instances[0].States, known.instance)
		if known.states > 0 {
			full := known.check(t, invariants.Options{NoSymmetry: true}).Instances[0]
			assert.Equal(t, []int64{known.states, known.transitions}, []int64{full.States, full.Transitions}, known.instance)
		}
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	for _, i := range []instance{
		{"arrow", "all", 5, "mutex lemma1"}, {"arrow", "binary", 4, ""}, {"path-reversal", "", 4, ""},
		{"bugs/arrow-polite", "all", 4, "served"}, {"bugs/reversal-jump-queue", "", 4, ""}, {"ricart-agrawala", "", 2, ""},
	} {
		for _, noSymmetry := range []bool{false, true} {
			options := invariants.Options{NoSymmetry: noSymmetry, KeepGoing: true, Workers: 1}
			alone := asJSON(t, i.check(t, options))
			options.Workers = 5
			assert.Equal(t, alone, asJSON(t, i.check(t, options)), i)
		}
	}
}

func TestWorkersTakeTheSameWalksAndProofs(t *testing.T) {
	spec, err := model.Load("bugs/reversal-jump-queue")
	require.NoError(t, err)
	run := func(workers int) string {
		options := invariants.Options{Workers: workers, KeepGoing: true, Scope: model.Scope{MinNodes: 3}}
		walks, err := invariants.Simulate(t.Context(), spec, invariants.SimulateOptions{Options: options, Walks: 10, Steps: 60})
		require.NoError(t, err)
		proofs, err := invariants.Prove(t.Context(), spec, invariants.ProofOptions{Options: options})
		require.NoError(t, err)
		return asJSON(t, walks) + asJSON(t, proofs)
	}
	assert.Equal(t, run(1), run(4))
}

// A budget may end a run in any phase. It may cost a verdict, but never change one.
func TestABudgetOnlyEverGivesUnknown(t *testing.T) {
	for _, i := range []instance{{"bugs/arrow-polite", "path", 4, ""}, {"bugs/reversal-jump-queue", "", 3, ""}} {
		whole := i.check(t, invariants.Options{KeepGoing: true}).Specs[0].Properties
		seen := map[invariants.Verdict]bool{}
		for scale := int64(1); scale < 1<<16; scale += scale/2 + 1 {
			for _, options := range []invariants.Options{{MaxStates: scale}, {MaxMemory: scale << 10}} {
				options.KeepGoing = true
				report := i.check(t, options)
				seen[report.Verdict] = true
				for at, property := range report.Specs[0].Properties {
					assert.Contains(t, []invariants.Verdict{invariants.Unknown, whole[at].Verdict}, property.Verdict, "%s %+v", property.Name, options)
				}
			}
		}
		assert.Equal(t, map[invariants.Verdict]bool{invariants.Unknown: true, invariants.Violated: true}, seen)
	}
}

func TestAnEndedContextGivesUnknown(t *testing.T) {
	spec, err := model.Load("arrow")
	require.NoError(t, err)
	for calls := range 40 {
		ctx, cancel := context.WithCancel(t.Context())
		options := invariants.Options{Scope: model.Scope{MinNodes: 2, MaxNodes: 4}, Workers: 1}
		options.Progress = func(invariants.Progress) {
			if calls--; calls < 0 {
				cancel()
			}
		}
		report, err := invariants.Check(ctx, spec, options)
		cancel()
		require.NoError(t, err)
		assert.Equal(t, invariants.Unknown, report.Verdict)
	}
}

func BenchmarkCheck(b *testing.B) {
	for _, work := range []struct {
		name string
		instance
		noSymmetry bool
	}{
		{"narrow keys", instance{"arrow", "path", 7, "mutex lemma1 lemma2 theorem5"}, true},
		{"fifo", instance{"path-reversal", "", 6, "A1 A2 A3 B2"}, true},
		{"canonical forms", instance{"path-reversal", "", 7, "A1"}, false},
		{"graph invariants", instance{"path-reversal", "", 6, "C1 C2 C3"}, false},
		{"step properties", instance{"path-reversal", "", 6, "D2 X2 D5"}, false},
		{"liveness", instance{"arrow", "path", 6, "served"}, true},
		{"serializability", instance{"path-reversal", "", 6, "serial"}, false},
	} {
		b.Run(work.name, func(b *testing.B) {
			var transitions int64
			for b.Loop() {
				transitions += work.check(b, invariants.Options{NoSymmetry: work.noSymmetry, Workers: 1}).Instances[0].Transitions
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(transitions), "ns/transition")
		})
	}
}
