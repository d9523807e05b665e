package invariants_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

var generatedProofs = flag.Uint64("proofs", 40, "on how many generated specs to compare Prove with Check")

func proving(claims, given string) invariants.ProofOptions {
	return invariants.ProofOptions{Options: invariants.Options{Properties: strings.Fields(claims)}, Given: strings.Fields(given)}
}

func proveText(t *testing.T, text string, options invariants.ProofOptions) *invariants.Report {
	t.Helper()
	spec, err := model.Parse("proof.ioa", []byte(text))
	require.NoError(t, err)
	report, err := invariants.Prove(t.Context(), spec, options)
	require.NoError(t, err)
	return report
}

const (
	arrowProofs    = `extends "arrow"`
	reversalProofs = `extends "path-reversal"`
)

func brokenCellsOf(report *invariants.Report) map[string]invariants.ProofCell {
	cells := map[string]invariants.ProofCell{}
	for _, cell := range report.Instances[len(report.Instances)-1].Properties[0].Proof.Cells {
		if cell.Verdict == invariants.Violated {
			cells[cell.String()] = cell
		}
	}
	return cells
}

func TestProveFindsTheBundledProofsInductiveUpToFourNodes(t *testing.T) {
	for text, proofs := range map[string]int{arrowProofs: 3, reversalProofs: 4} {
		var options invariants.ProofOptions
		options.MinNodes, options.MaxNodes = 2, 4
		report := proveText(t, text, options)
		assert.Equal(t, invariants.Holds, report.Verdict)
		require.Len(t, report.Specs[0].Properties, proofs)
		for _, proof := range report.Specs[0].Properties {
			assert.Empty(t, proof.Proof.Unproved, proof.Name)
		}
	}
}

func TestProveFindsTheGapsInArrowsProof(t *testing.T) {
	for _, options := range []invariants.ProofOptions{
		proving("lemma1", ""), proving("lemma1", "mutex lemma2 theorem5 on_tree"),
		proving("theorem5", "lemma1 lemma2 on_tree one_per_edge mutex"),
	} {
		report := proveText(t, arrowProofs, options)
		require.Equal(t, invariants.Violated, report.Verdict, options)
		for name, cell := range brokenCellsOf(report) {
			assert.Equal(t, new(false), cell.Reachable, name)
			assert.False(t, cell.ClaimIsFalse, name)
			assert.NotEmpty(t, cell.ExcludedBy, name)
			run, _, err := traced.Run(cell.Trace)
			require.NoError(t, err)
			assert.Len(t, run.Steps, 1)
		}
	}
	cell := brokenCellsOf(proveText(t, arrowProofs, proving("lemma1", "mutex lemma2 theorem5 on_tree")))["lemma1 under forward"]
	assert.Len(t, cell.Trace.Initial.Messages, 2)
	assert.Contains(t, cell.ExcludedBy, "phase")
}

func TestProveTellsAFalseClaimFromAWeakOne(t *testing.T) {
	const counter = `protocol counter var x: 0..9 = 0 var stuck: bool = false
		input up when x < 5 { x = x + 1 } input jump when stuck { x = 9 }
		invariant low: forall v in nodes: v.x < 4 invariant bounded: forall v in nodes: v.x < 6
		invariant free: forall v in nodes: not v.stuck invariant moved: root.x > 0`
	cells := brokenCellsOf(proveText(t, counter, proving("low", "")))
	require.Len(t, cells, 2)
	assert.Equal(t, new(true), cells["low under up"].Reachable)
	assert.Equal(t, new(false), cells["low under jump"].Reachable)
	assert.True(t, cells["low under up"].ClaimIsFalse && cells["low under jump"].ClaimIsFalse)

	weak := brokenCellsOf(proveText(t, counter, proving("bounded", "")))["bounded under jump"]
	assert.False(t, weak.ClaimIsFalse)
	assert.Equal(t, []string{"free"}, weak.ExcludedBy)

	initial := brokenCellsOf(proveText(t, counter, proving("moved", "")))["moved initially"]
	assert.True(t, initial.ClaimIsFalse)
	assert.Empty(t, initial.Trace.Steps)

	options := proving("bounded", "")
	options.MaxStates = 5
	assert.Nil(t, brokenCellsOf(proveText(t, counter, options))["bounded under jump"].Reachable)
}

func TestProveFindsAStateThatOnlyALossReaches(t *testing.T) {
	options := proving("calm", "")
	options.Lose, options.MinNodes = 1, 1
	report := proveText(t, `protocol lossy message m var phase: 0..3 = 0 invariant calm: root.phase != 3
		input ask when phase == 0 { phase = 1 send m to self } receive answer: m when phase == 1 { phase = 2 }
		input despair when phase == 1 assume size(m) == 0 { phase = 3 }`, options)
	assert.Equal(t, new(true), brokenCellsOf(report)["calm under despair"].Reachable)
}

func TestProveListsTheGivensThatItDidNotProve(t *testing.T) {
	const text = `protocol pair var a: bool = true var b: bool = true var c: bool = true
		input swap { let old = a a = b b = old } input drop_c { c = false }
		invariant A: root.a invariant B: root.b invariant C: root.c
		proof first: A given B proof second: B given A proof wrong: C proof shaky: B given first, wrong`
	for names, want := range map[string][]string{"first": {"B"}, "first second": nil, "first wrong shaky": {"B"}} {
		first := proveText(t, text, proving(names, "")).Property("first")
		assert.ElementsMatch(t, want, first.Proof.Unproved, names)
	}
	assert.Contains(t, proveText(t, text, proving("first", "")).String(), "assuming B")
}

func TestMinimizeKeepsGivensThatAreEnoughAndAllNeeded(t *testing.T) {
	report := proveText(t, reversalProofs, invariants.ProofOptions{Minimize: true})
	for _, summary := range report.Specs[0].Properties {
		claims, needed := strings.Join(summary.Proof.Claims, " "), summary.Proof.Needed
		require.NotNil(t, needed)
		assert.Equal(t, invariants.Holds, proveText(t, reversalProofs, proving(claims, strings.Join(needed, " "))).Verdict)
		for i := range needed {
			fewer := strings.Join(slices.Delete(slices.Clone(needed), i, i+1), " ")
			assert.Equal(t, invariants.Violated, proveText(t, reversalProofs, proving(claims, fewer)).Verdict, "%s given %s", claims, fewer)
		}
	}
}

func TestProveSaysUnknownOfWhatItDidNotCover(t *testing.T) {
	const token = `protocol token message m var has: bool = self == root var clock: 0..99 = 0
		input tick { clock = (clock + 1) % 100 } input give(v: node) when has { has = false send m to v } receive take: m { has = true }
		invariant one: count(v in nodes: v.has) + size(m) == 1 invariant any: true invariant never: false `
	few := func(options invariants.ProofOptions) invariants.ProofOptions {
		options.MaxStates = 500
		return options
	}
	assert.Equal(t, invariants.Holds, proveText(t, token, few(proving("one", ""))).Verdict, "the cap follows from the claim")
	for reason, report := range map[string]*invariants.Report{
		"no state satisfies":          proveText(t, token, proving("one", "never")),
		"before it was known":         proveText(t, token, few(proving("any", ""))),
		"a budget or a limit":         proveText(t, token, few(proving("any", "one"))),
		"a reachable state has more":  proveText(t, arrowProofs, invariants.ProofOptions{MaxMessages: 2}),
		"the budget of 1 state":       proveText(t, reversalProofs, invariants.ProofOptions{Options: invariants.Options{MaxStates: 1}}),
		"the memory budget":           proveText(t, arrowProofs, invariants.ProofOptions{Options: invariants.Options{MaxMemory: 10_000}}),
		"more than 65536 possible":    proveText(t, token+"var huge: 0..1000000 = 0", proving("one", "")),
		"but a reachable state has m": proveText(t, token+"input spam when clock == 3 { send m to self }", proving("any", "")),
	} {
		assert.Equal(t, invariants.Unknown, report.Verdict, reason)
		assert.Contains(t, report.Reason, reason)
	}
}

// twoEach has a false claim, whose hypothesis needs two messages for each node.
const twoEach = `message m var done: bool = false init { send m to self  send m to self } action finish { done = true }
	invariant i: size(m) == 2 * N and forall v in nodes: not v.done proof p: i`

func TestHypothesesThatNeedMoreMessagesAskForALargerCap(t *testing.T) {
	assert.Contains(t, proveText(t, twoEach, invariants.ProofOptions{}).Reason, "with at most 2 messages in transit; raise --max-messages")
	assert.Equal(t, invariants.Violated, proveText(t, twoEach, invariants.ProofOptions{MaxMessages: 6}).Verdict)
}

// On 2 nodes the links hold so little that no cap is needed.
func TestTheVerdictNamesTheCapWhereOnlySomeSizesHaveOne(t *testing.T) {
	const source = `network fifo capacity 20 message m var has: bool = self == root
		action pass when has { has = false  send m to self } invariant i: true proof p: i`
	report := proveText(t, source, invariants.ProofOptions{MaxMessages: 1})
	assert.Equal(t, "holds: 1 proof; 2 instances (proof.ioa on 2..3 nodes), with at most 1 message in transit", report.String())
}

func TestTheCapOnMessagesCountsWhatInitSends(t *testing.T) {
	const crowded = `protocol crowded message m message note channel board set: note
		var flooded: bool = false
		init { send m to self; send m to self }
		receive take: m { }
		input notice assume size(m) > N { flooded = true }
		invariant calm: forall v in nodes: not v.flooded`
	report := proveText(t, crowded, proving("calm", ""))
	assert.Equal(t, invariants.Unknown, report.Verdict)
	assert.Contains(t, report.Reason, "a reachable state has more")
}

func TestTheCapOnMessagesDoesNotCountCrashes(t *testing.T) {
	const once = `protocol once crashes 1 message m
		var sent: bool = false
		action go when not sent { sent = true; send m to self }
		invariant own: forall v in nodes: count(x in m: x.from == v) == (if v.sent then 1 else 0)`
	assert.Equal(t, invariants.Holds, proveText(t, once, proving("own", "")).Verdict)
}

func TestProveStopsWithItsContext(t *testing.T) {
	spec, err := model.Load("path-reversal")
	require.NoError(t, err)
	for calls := range 16 {
		ctx, cancel := context.WithCancelCause(t.Context())
		options := proving("B12", "")
		options.Minimize = true
		options.Progress = func(p invariants.Progress) {
			if p.States == 0 {
				if calls--; calls < 0 {
					cancel(errors.New("signal"))
				}
			}
		}
		report, err := invariants.Prove(ctx, spec, options)
		require.NoError(t, err)
		if ctx.Err() != nil && report.Property("B12").Proof.Needed == nil {
			assert.Equal(t, invariants.Unknown, report.Verdict)
			assert.Contains(t, report.Reason, "signal")
		} else {
			assert.Equal(t, []string{"A3"}, report.Property("B12").Proof.Needed)
		}
		cancel(nil)
	}
}

func TestProveGivesOneReportWhateverTheWorkers(t *testing.T) {
	var reports []string
	options := proving("lemma1 lemma2 theorem5", "")
	options.KeepGoing = true
	for _, options.Workers = range []int{1, 7} {
		report, err := json.Marshal(proveText(t, arrowProofs, options))
		require.NoError(t, err)
		reports = append(reports, string(report))
	}
	assert.Equal(t, reports[0], reports[1])
}

// A longer run is: go test ./invariants -run ProveAgrees -proofs 5000.
func TestProveAgreesWithCheck(t *testing.T) {
	seen := map[string]int{}
	if testing.Short() {
		t.Skip("it proves many generated specs")
	}
	for seed := range *generatedProofs {
		generated := specgen.Generate(seed)
		if seed%3 == 0 {
			generated = generated.WithGhost()
		}
		spec, err := model.Parse("generated.ioa", []byte(generated.Text()))
		require.NoError(t, err)
		for _, claim := range ir.Unseal(spec).Properties {
			if claim.Kind != ir.Invariant {
				continue
			}
			where := fmt.Sprintf("%s of seed %d", claim.Name, seed)
			options := invariants.Options{Scope: generated.Scope(), Properties: []string{claim.Name}, MaxStates: 5000, KeepGoing: true, Workers: 1}
			checked, err := invariants.Check(t.Context(), spec, options)
			require.NoError(t, err, where)
			proved, err := invariants.Prove(t.Context(), spec, invariants.ProofOptions{Options: options})
			require.NoError(t, err, where)
			seen[fmt.Sprint("prove ", proved.Verdict, ", check ", checked.Verdict)]++
			if proved.Verdict == invariants.Holds {
				require.NotEqual(t, invariants.Violated, checked.Verdict, where)
			}
			for name, cell := range brokenCellsOf(proved) {
				found := checked.Property(cell.Claim).Verdict
				if found != invariants.Unknown && cell.Reachable != nil {
					require.Equal(t, found == invariants.Violated, cell.ClaimIsFalse, "%s: %s", where, name)
				}
			}
		}
	}
	t.Log(seen)
	for _, outcome := range []string{"prove holds, check holds", "prove violated, check holds", "prove violated, check violated"} {
		assert.Greater(t, seen[outcome], int(*generatedProofs/10), outcome)
	}
}
