package explicit

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/engine"
)

// handing hands a token to any other node. Only a strong duty for each target brings it to all of them.
const handing = `
message token
var holding: bool = self == root
action pass(v: node) when holding and v != self { holding = false; send token to v }
receive take: token { holding = true }
`

func TestFairnessAndFormulasWithAndWithoutSymmetry(t *testing.T) {
	const each = "fairness pass: strong for each v\n"
	const visits = "temporal p: forall v in nodes: always eventually v.holding"
	for _, c := range []struct {
		claim string
		want  engine.Verdict
		apart bool
	}{
		{each + visits, engine.Holds, false},
		{"fairness pass: weak for each v\n" + visits, engine.Violated, false},
		{"fairness pass: strong\n" + visits, engine.Violated, false},
		{each + "fairness take: none\n" + visits, engine.Violated, false},
		{each + "temporal p: always forall u, v in nodes: u.holding implies eventually v.holding", engine.Holds, false},
		{each + "temporal p: not exists v in nodes: eventually always not v.holding", engine.Holds, false},
		{each + "temporal p: forall v in nodes: v.holding until size(token) == 1", engine.Violated, false},
		{each + "liveness p: forall s in subsets(nodes): size(s) > 0 leadsto exists v in s: v.holding", engine.Holds, false},
		{"liveness p: forall s in subsets(nodes): size(s) > 1 leadsto exists v in s: v.holding", engine.Violated, false},
		{"liveness p: forall s in subsets(nodes): size(s) > 2 leadsto exists v in s: v.holding", engine.Holds, false},
		{"liveness p: forall u in nodes: forall v in nodes - {u}: true leadsto not (u.holding and v.holding)", engine.Holds, false},
		{"liveness p: forall k in 0..2: true leadsto size(token) == k", engine.Violated, false},
		{"temporal p: exists k in 0..2: always eventually size(token) == k", engine.Holds, false},
		{"temporal p: exists v in nodes: always eventually v.holding", engine.Holds, true},
		{"temporal p: exists v in nodes: eventually always not v.holding", engine.Violated, true},
		{"temporal p: forall v in nodes - nodes: eventually false", engine.Holds, false},
	} {
		for _, symmetric := range []bool{true, false} {
			job := jobFor(t, 4, handing+c.claim, "")
			job.Symmetry = symmetric
			outcome, decision := outcomeOf(t, job)
			assert.Equal(t, c.want, decision.Verdict, "%s, symmetry %t: %s", c.claim, symmetric, decision.Reason)
			assert.Equal(t, c.apart && symmetric, len(outcome.Notes) == 1, c.claim)
		}
	}
}

func TestAFaultInAnAtomViolatesAFormulaThatIsOtherwiseTrue(t *testing.T) {
	_, decision := outcomeOf(t, jobFor(t, 2, handing+"temporal p: (eventually true) or always 1 / (1 - size(token)) == 1", ""))
	assert.Equal(t, engine.Violated, decision.Verdict)
	assert.Equal(t, 1, stepsOf(decision))
}

func TestReceiptsThatChangeNothingAreShownAsAStop(t *testing.T) {
	const idling = "network set\nmessage m\ninit { send m to self }\nreceive take: m { }\nliveness p: true leadsto false"
	_, decision := outcomeOf(t, jobFor(t, 2, idling, ""))
	require.Equal(t, engine.Violated, decision.Verdict)
	assert.Empty(t, decision.Evidence.Run.Steps)
}

func TestAFormulaPastALimitIsNotSearchedFor(t *testing.T) {
	for formula, reason := range map[string]string{
		"exists k in 1..20: always size(token) != k":             "its automaton has more than 4096 states",
		"exists k in 1..300: always eventually size(token) == k": "more than 250 temporal operators",
		"forall k in 1..5000: eventually size(token) == k":       "more than 4096 combinations",
		"forall j, k in 1..1000: eventually size(token) == k":    "more than 65536 parts",
	} {
		_, decision := outcomeOf(t, jobFor(t, 2, handing+"temporal p: "+formula, ""))
		assert.Equal(t, engine.Unknown, decision.Verdict, formula)
		assert.Contains(t, decision.Reason, reason)
	}
}

const endless = `
var n: 0..100000000 = 0
var stuck: bool = false
input jam when n == JAM and not stuck { stuck = true }
input more when not stuck and n < 100000000 { n = n + 1 }
`

func TestAPartialSearchFindsAFairCycle(t *testing.T) {
	for _, claim := range []string{"liveness p: root.stuck leadsto not root.stuck", "temporal p: always eventually not root.stuck"} {
		source := strings.Replace(endless, "JAM", "500", 1) + claim
		job := jobFor(t, 1, source, "")
		job.MaxStates = 600
		_, decision := outcomeOf(t, job)
		assert.Equal(t, 501, stepsOf(decision), "at the end of a budget")

		job.MaxStates = 400
		_, decision = outcomeOf(t, job)
		assert.Equal(t, engine.Unknown, decision.Verdict, "a state that is not expanded is no dead end")

		ctx, cancel := context.WithCancel(t.Context())
		job.MaxStates = 0
		job.Progress = func(states int64, _ int) {
			if states > 600 {
				cancel()
			}
		}
		outcome, err := Engine{}.Decide(ctx, job)
		require.NoError(t, err)
		assert.Equal(t, engine.Violated, outcome.Decisions[job.Config.Spec.Property("p")].Verdict, "when it is interrupted")
	}
}

func TestALookForCyclesComesAtAFixedCount(t *testing.T) {
	const grid = `
var x: 0..100000 = 0
var y: 0..100000 = 0
input right { x = x + 1 }
input up { y = y + 1 }
liveness p: root.x == 1 leadsto root.x == 2`
	var counts []int64
	for _, workers := range []int{1, 3} {
		job := jobFor(t, 1, grid, "")
		job.Workers = workers
		outcome, decision := outcomeOf(t, job)
		assert.Equal(t, 1, stepsOf(decision))
		counts = append(counts, outcome.States)
	}
	assert.Equal(t, counts[0], counts[1])
	assert.InEpsilon(t, firstLook, counts[0], 0.05)
}

// lights has K + 2 duties for each node. Its claims hold under either kind of fairness, so both searches go through
// all of one graph.
const lights = `
const K = 4
var at: 0..K - 1 = 0
var done: bool = false
action turn(k: 0..K - 1) when not done and at == k { at = (at + 1) % K }
action finish when not done { done = true }
action again when done { done = false }
fairness turn: KIND for each k
fairness finish: KIND
fairness again: KIND
liveness p: forall v in nodes: true leadsto v.done
temporal q: forall v in nodes: always eventually v.done
`

// doors can be left only now and then. Under weak fairness its claims fail in the first component of each node.
// Under strong fairness they hold, which takes splitting every one of those. That is the worse comparison.
const doors = `
const K = 4
var at: 0..K - 1 = 0
var done: bool = false
action turn(k: 0..K - 1) when not done and at == k { at = (at + 1) % K }
action finish when not done and at == 0 { done = true }
action again when done { done = false }
fairness turn: KIND for each k
fairness finish: KIND
fairness again: KIND
liveness p: forall v in nodes: true leadsto v.done
`

// BenchmarkFairness times a whole check under weak and under strong duties, and reports the ratio.
func BenchmarkFairness(b *testing.B) {
	for _, c := range []struct {
		name, source string
		nodes        int
		symmetric    bool
		ifWeak       engine.Verdict
	}{
		{"lights", lights, 5, false, engine.Holds},
		{"lights under symmetry", lights, 8, true, engine.Holds},
		{"doors", doors, 6, false, engine.Violated},
	} {
		b.Run(c.name, func(b *testing.B) {
			check := func(kind string, want engine.Verdict) float64 {
				job := jobFor(b, c.nodes, strings.ReplaceAll(c.source, "KIND", kind), "")
				job.Symmetry = c.symmetric
				before := b.Elapsed()
				_, decision := outcomeOf(b, job)
				require.Equal(b, want, decision.Verdict)
				return (b.Elapsed() - before).Seconds()
			}
			var weak, strong float64
			for b.Loop() {
				weak += check("weak", c.ifWeak)
				strong += check("strong", engine.Holds)
			}
			b.ReportMetric(strong/weak, "strong/weak")
		})
	}
}
