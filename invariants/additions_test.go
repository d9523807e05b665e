package invariants_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/invariants"
)

func checkText(t *testing.T, source string, options invariants.Options) *invariants.Report {
	t.Helper()
	report, err := invariants.Check(t.Context(), executiontest.Spec(t, source), options)
	require.NoError(t, err)
	return report
}

const pinging = `
sizes 2..3
channel narrow fifo capacity 1: ping
channel wide fifo capacity 9: pong
crashes 1
message ping
message pong
var pongs: 0..1 = 0
input post { send ping to root }
receive answer: ping from v when pongs == 0 { pongs = 1; send pong to v }
receive hear: pong { }
invariant few: size(pong) <= 1
`

func TestTheVerdictNamesTheChannelsThatWereFull(t *testing.T) {
	report := checkText(t, pinging, invariants.Options{})
	assert.Equal(t, invariants.Holds, report.Verdict)
	assert.Equal(t, []string{"narrow"}, report.Instances[0].FullChannels)
	assert.Equal(t, 1, report.Instances[0].Crash)
	assert.True(t, strings.HasSuffix(report.String(), "within the capacity of narrow"), report.String())
}

func TestShardsOfDifferentCrashesDoNotMerge(t *testing.T) {
	shard := func(index, crashes int) *invariants.Report {
		options := invariants.Options{Shard: invariants.Shard{Index: index, Count: 2}}
		options.Crash = &crashes
		return checkText(t, pinging, options)
	}
	merged, err := invariants.Merge(shard(1, 1), shard(2, 1))
	require.NoError(t, err)
	assert.Equal(t, asJSON(t, checkText(t, pinging, invariants.Options{})), asJSON(t, merged))

	_, err = invariants.Merge(shard(1, 1), shard(2, 0))
	require.ErrorContains(t, err, "not of one run")
}

// forgetful takes the lock, and never says that it releases it.
const forgetful = `
sizes 2
event requested
event acquired
event released
event hidden
var phase: 0..2 = 0
input ask when phase == 0 and self == root { phase = 1; emit requested }
action enter when phase == 1 { phase = 2; emit acquired }
implements lock: "services/lock"
`

func TestAnEventThatIsNeverEmittedIsWorthAWarning(t *testing.T) {
	walked, err := invariants.Simulate(t.Context(), executiontest.Spec(t, forgetful), invariants.SimulateOptions{Walks: 5})
	require.NoError(t, err)
	for _, report := range []*invariants.Report{walked, checkText(t, forgetful, invariants.Options{})} {
		require.Len(t, report.Warnings, 1)
		assert.Equal(t, "event released was never emitted, so lock says nothing about it", report.Warnings[0].Message)
	}
	strict := invariants.Options{Strict: true}
	assert.Equal(t, invariants.Unknown, checkText(t, forgetful, strict).Verdict)
	assert.Equal(t, invariants.Holds, checkText(t, forgetful+`allow released "it keeps the lock"`, strict).Verdict)
}

func TestAWalkIsRepeatedWithItsCrashes(t *testing.T) {
	options := invariants.SimulateOptions{}
	options.Crash = new(2)
	report, err := invariants.Simulate(t.Context(), executiontest.Spec(t, "sizes 3\ninvariant up: size(down) < 2\ninput idle { }"), options)
	require.NoError(t, err)
	assert.Contains(t, report.Instances[0].Property("up").Reproduce, "--crash 2")
}

func TestTheLastLineNamesTheRealCause(t *testing.T) {
	spec := executiontest.Spec(t, "sizes 1\nvar x: 0..900 = 0\naction inc when x < 900 { x = x + 1 }\ninvariant p: root.x < 900")
	options := invariants.SimulateOptions{Walks: 1}
	options.MaxMemory = 1 << 20
	report, err := invariants.Simulate(t.Context(), spec, options)
	require.NoError(t, err)
	assert.Contains(t, report.String(), "unknown: a walk violates it, but its 900 steps do not fit in the memory budget")
}

func TestAViolationStandsWithoutATraceThatDoesNotFit(t *testing.T) {
	source := "sizes 1\nvar x: 0..3000 = 0\naction inc when x < 3000 { x = x + 1 }\ninvariant p: root.x < 3000"
	result := checkText(t, source, invariants.Options{MaxMemory: 12 << 20}).Instances[0].Property("p")
	assert.Equal(t, invariants.Violated, result.Verdict)
	assert.Nil(t, result.Trace)
	assert.Contains(t, result.Reason, "3,000 steps is left out")
}

func TestManyViolationsKeepFewTraces(t *testing.T) {
	const failing = 400
	var source strings.Builder
	source.WriteString("sizes 1\nvar x: 0..1 = 0\ninput inc { x = 1 }\n")
	for i := range failing {
		fmt.Fprintf(&source, "invariant p%d: root.x + %[1]d == %[1]d\n", i)
	}
	report := checkText(t, source.String(), invariants.Options{})
	traces := 0
	for _, property := range report.Instances[0].Properties[1:] {
		assert.Equal(t, invariants.Violated, property.Verdict)
		if property.Trace != nil {
			traces++
		}
	}
	assert.Equal(t, (1<<20)/(source.Len()+1), traces)
	assert.NotNil(t, checkText(t, source.String(), invariants.Options{Properties: []string{"p399"}}).Instances[0].Property("p399").Trace)
}

func TestStatsAreTheSameWhateverTheWorkers(t *testing.T) {
	arrow := instance{"arrow", "path", 5, "mutex"}
	alone := arrow.check(t, invariants.Options{Stats: true, NoSymmetry: true, Workers: 1})
	assert.Equal(t, asJSON(t, alone), asJSON(t, arrow.check(t, invariants.Options{Stats: true, NoSymmetry: true, Workers: 4})))
	var states int64
	for _, level := range alone.Instances[0].Stats.Levels {
		states += level.States
	}
	assert.EqualValues(t, 27_740, states)
	assert.Equal(t, []invariants.MessageStats{{Kind: "find", MostInTransit: 4}, {Kind: "move", MostInTransit: 1}}, alone.Instances[0].Stats.Messages)
}
