package explicit

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/engine"
)

const (
	callEvents       = "event call(peer: node)\nevent done(n: 0..3)\n"
	implementsServed = callEvents + "implements p: \"served.ioa\"\n"

	// callOnce lets each node call another, and then finish.
	callOnce = `
		var phase: 0..2 = 0
		input begin(v: node) when phase == 0 and v != self { phase = 1; emit call(v) }
		action finish when phase == 1 { phase = 2; emit done(0) }
	`
)

var inclusionCases = []struct {
	name, spec, served string
	verdict            engine.Verdict
	steps              int
}{
	{name: "a spec implements itself", spec: callOnce, served: callOnce, verdict: engine.Holds},
	{
		name: "the service remembers a node that the spec forgets", spec: callOnce, verdict: engine.Violated, steps: 2,
		served: `
			global var called: set of node = {}
			input begin(v: node) when v not in called { called = called + {v}; emit call(v) }
			input finish { emit done(0) }`,
	},
	{
		name: "the service tells nodes apart by their numbers", spec: callOnce, verdict: engine.Violated, steps: 1,
		served: "input begin(v: node) when id(v) < 2 { emit call(v) }\ninput finish { emit done(0) }",
	},
	{
		name: "only the service's first state knows the root", spec: callOnce, verdict: engine.Violated, steps: 2,
		served: `
			var mute: bool = self == root
			input begin(v: node) { emit call(v) }
			input finish when not mute { emit done(0) }`,
	},
	{
		name: "two ways to choose differ only in their events", verdict: engine.Violated, steps: 3,
		spec: "action tell { choose n in 0..2; emit done(n) }",
		served: `
			global var twos: 0..2 = 0
			action tell(n: 0..1) { emit done(n) }
			action two when twos < 2 { twos = twos + 1; emit done(2) }`,
	},
	{
		name: "the service's bound leaves it open", spec: "action tell { emit done(0) }", verdict: engine.Unknown,
		served: "global var n: 0..9 = 0\naction tell { n = n + 1; emit done(0) }\nbound few: n < 3",
	},
	{
		name: "a violation counts though another history is open", verdict: engine.Violated, steps: 2,
		spec:   "var x: bool = false\naction tell { emit done(0) }\naction wind { x = true }\naction odd when x { emit done(1) }",
		served: "global var n: 0..9 = 0\naction tell { n = n + 1; emit done(0) }\nbound few: n < 1",
	},
	{
		name: "the spec's own bound is no gap", verdict: engine.Holds,
		spec:   "var n: 0..9 = 0\naction tell { n = n + 1; emit done(n) }\nbound few: forall v in nodes: v.n < 2",
		served: "action tell { emit done(1) }",
	},
	{
		name: "a crash shows in the history", verdict: engine.Violated, steps: 4,
		spec:   "crashes 1\nvolatile var told: bool = false\naction tell when not told { told = true; emit done(0) }\nrestart { }",
		served: "var told: bool = false\naction tell when not told { told = true; emit done(0) }",
	},
}

func TestImplementsWhateverTheSymmetryAndTheWorkers(t *testing.T) {
	for _, c := range inclusionCases {
		t.Run(c.name, func(t *testing.T) {
			job := jobFor(t, 4, implementsServed+c.spec, callEvents+c.served)
			for _, job.Symmetry = range []bool{false, true} {
				var pairs []int64
				for _, job.Workers = range []int{1, 3} {
					outcome, decision := outcomeOf(t, job)
					assert.Equal(t, c.verdict, decision.Verdict, decision.Reason)
					assert.Equal(t, c.steps, stepsOf(decision))
					pairs = append(pairs, outcome.ServiceStates)
				}
				assert.Equal(t, pairs[0], pairs[1])
			}
		})
	}
}

func TestAServiceThatEmitsTwiceIsAnError(t *testing.T) {
	job := jobFor(t, 2, implementsServed+callOnce, callEvents+"input both(v: node) { emit call(v); emit done(0) }")
	_, err := Engine{}.Decide(t.Context(), job)
	require.ErrorContains(t, err, "only one event")
}

func TestAnEndlessServiceMeetsTheBudget(t *testing.T) {
	job := jobFor(t, 1, implementsServed+callOnce, callEvents+"var n: 0..100000000 = 0\naction spin { n = n + 1 }")
	job.Memory = memory.NewBudget(4 << 20)
	_, decision := outcomeOf(t, job)
	assert.Equal(t, engine.Unknown, decision.Verdict)
	assert.Contains(t, decision.Reason, "memory budget")
}

func TestAnUnfinishedSearchFindsAShallowViolation(t *testing.T) {
	counter := implementsServed + "var n: 0..100000000 = 0\naction count_up { n = n + 1; if n == 3 { emit done(1) } }"
	job := jobFor(t, 3, counter, callEvents+"action tell { emit done(0) }")
	for _, job.MaxStates = range []int64{100, 0} {
		outcome, decision := outcomeOf(t, job)
		assert.Equal(t, 3, stepsOf(decision))
		assert.Less(t, outcome.States, int64(2*firstGlance))
		assert.Contains(t, outcome.Usage.Emitted, true, "a glance notes the events that it sees")
	}
}
