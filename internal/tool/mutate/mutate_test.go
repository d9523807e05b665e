package mutate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

const counter = `sizes 2..2
var n: 0..2 = 0
var seen: bool = false
var done: bool = false
action up when n < 2 and not done {
  n = n + 1
  seen = true
}
action finish when n == 2 { done = true }
invariant late: forall v in nodes: v.done implies v.n == 2
invariant trivial: size(nodes) == N
invariant wrong: root.n == 0
liveness ends: forall v in nodes: true leadsto v.done
`

func parse(t *testing.T, source string) *model.Spec {
	t.Helper()
	spec, err := model.Parse("my.ioa", []byte(source))
	require.NoError(t, err)
	return spec
}

func grade(t *testing.T, source string, options Options) *Report {
	t.Helper()
	report, err := Run(t.Context(), parse(t, source), options)
	require.NoError(t, err)
	return report
}

// changes lists each edit as "declaration: the line after it".
func changes(t *testing.T, source string) []string {
	t.Helper()
	var lines []string
	for number, e := range findEdits(ir.Unseal(parse(t, source))) {
		mutant := e.describe(number)
		lines = append(lines, mutant.Within+": "+mutant.After)
	}
	return lines
}

func TestEachOutcome(t *testing.T) {
	report := grade(t, counter, Options{})
	found := map[string]string{}
	for _, m := range report.Mutants {
		found[fmt.Sprint(m.Line, " ", m.Change)] = fmt.Sprint(m.Outcome, m.By)
	}
	for change, want := range map[string]string{
		"5 drop `not done`":      "equivalent[]",
		"5 `<=` for `<`":         "faults[]",
		"5 `1` for `2`":          "caught[ends]",
		"7 drop the statement":   "survived[]",
		"9 drop the guard":       "caught[late]",
		"9 `false` for `true`":   "caught[ends]",
		"5 negate the condition": "caught[ends]",
	} {
		assert.Equal(t, want, found[change], change)
	}
	require.Len(t, report.Idle(), 1)
	assert.Equal(t, "trivial", report.Idle()[0].Name)
	assert.Contains(t, report.Notes[0], "wrong (violated)", "a property that the spec itself fails catches nothing")
	assert.Equal(t, report.Total, report.Tally.All())
}

func TestABudgetLeavesAMutantUndecided(t *testing.T) {
	const source = "sizes 2..2\nmessage m\nvar sent: bool = false\naction go when not sent { sent = true; send m to root }\nreceive take: m { }\ninvariant any: true"
	report := grade(t, source, Options{Check: invariants.Options{MaxStates: 50}})
	at := slices.IndexFunc(report.Mutants, func(m Mutant) bool { return m.Change == "drop the guard" })
	assert.Equal(t, Undecided, report.Mutants[at].Outcome)
	assert.Zero(t, *report.Score)
}

func TestEquivalenceIsOnlyAtTheSizesTried(t *testing.T) {
	const source = "var on: bool = false\naction flip when N < 3 { on = not on }\ninvariant any: true"
	for most, want := range map[int]Outcome{2: Equivalent, 3: Survived} {
		report := grade(t, source, Options{Check: invariants.Options{Scope: model.Scope{MinNodes: 2, MaxNodes: most}}})
		require.Equal(t, "drop the guard", report.Mutants[0].Change)
		assert.Equal(t, want, report.Mutants[0].Outcome)
	}
}

func TestOnlyTheProtocolsOwnCodeIsChanged(t *testing.T) {
	got := changes(t, `extends "arrow"
drop forward
drop enqueue
drop release
drop acquire
drop lemma7
ghost var asked: 0..1 = 0
def idle = not waiting
def mine = not owner
proc mark { asked = 1 }
proc unused { owner = false }
input request when idle and mine assume not root.waiting {
  mark
  send find(self, 1) to self
}
invariant calm: forall v in nodes: v.asked < 2 or one_if(true) == 1
step shared on request: mine`)
	assert.ElementsMatch(t, []string{
		"idle: def idle = waiting",
		"idle: def idle = not owner",
		"request: input request when not (idle and mine) assume not root.waiting {",
		"request: input request when mine assume not root.waiting {",
		"request: input request when idle assume not root.waiting {",
		"request: ",
		"request: send find(link, 1) to self",
		"request: send find(self, 1) to link",
	}, got)
}

func TestAChangeOverSeveralLinesIsShownAsOne(t *testing.T) {
	got := changes(t, "var a: bool = false\naction x when a and # why\n  N ≥ 2 { }")
	assert.Contains(t, got, "x: action x when N ≥ 2 { }")
	assert.Contains(t, got, "x: N > 2 { }")
}

func TestShardsAndWorkersChangeNothing(t *testing.T) {
	whole := grade(t, counter, Options{MinScore: 99, Check: invariants.Options{Workers: 1}})
	require.Equal(t, invariants.Violated, whole.Verdict)
	var shards []*Report
	for index := 3; index >= 1; index-- {
		check := invariants.Options{Workers: 3, Shard: invariants.Shard{Index: index, Count: 3}}
		shards = append(shards, grade(t, counter, Options{MinScore: 99, Check: check}))
	}
	merged, err := Merge(shards...)
	require.NoError(t, err)
	assert.Equal(t, whole, merged)

	partial, err := Merge(shards[:2]...)
	require.NoError(t, err)
	assert.Equal(t, invariants.Unknown, partial.Verdict)
	assert.Empty(t, partial.Idle())

	_, err = Merge(shards[0], shards[0])
	assert.ErrorContains(t, err, "given twice")
	other := grade(t, counter+"# edited", Options{MinScore: 99, Check: invariants.Options{Shard: shards[1].Shard}})
	_, err = Merge(shards[0], other)
	assert.ErrorContains(t, err, "not of one run")
	shards[0].Mutants = shards[0].Mutants[1:]
	_, err = Merge(shards...)
	assert.ErrorContains(t, err, "lacks the outcomes")
}

func TestTheGate(t *testing.T) {
	for _, c := range []struct {
		tally Tally
		want  invariants.Verdict
	}{
		{Tally{Caught: 8, Survived: 2, Equivalent: 50, Faults: 50}, invariants.Holds},
		{Tally{Caught: 799, Survived: 201}, invariants.Violated},
		{Tally{Caught: 7, Survived: 2, Undecided: 1}, invariants.Unknown},
		{Tally{Caught: 6, Survived: 3, Undecided: 1}, invariants.Violated},
		{Tally{Faults: 5}, invariants.Unknown},
	} {
		verdict, _ := (&Report{MinScore: 80, Tally: c.tally}).gate()
		assert.Equal(t, c.want, verdict, "%+v", c.tally)
	}
}

func TestAStoppedRunIsUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	options := Options{Check: invariants.Options{Workers: 1}, Progress: func(Tally, int) { cancel() }}
	for _, mutants := range []int{1, 0} {
		report, err := Run(ctx, parse(t, counter), options)
		require.NoError(t, err)
		assert.Equal(t, invariants.Unknown, report.Verdict)
		assert.Len(t, report.Mutants, mutants)
	}
}

func TestASpecThatFaultsIsRefused(t *testing.T) {
	_, err := Run(t.Context(), parse(t, "var n: 0..1 = 0\naction up { n = n + 1 }"), Options{})
	assert.ErrorContains(t, err, "before any bug is planted")
}

func TestBugsArePlantedInRolesAndInRecovery(t *testing.T) {
	got := changes(t, `crashes 1
message ask(term: 0..1)
event seen(term: 0..1)
global var turn: bool = false
role boss {
  var term: 0..1 = 0
  volatile var last: hand? = none
  receive hear: ask(t) from u { last = u; emit seen(t) }
  discard ask(t) when t < term
  restart { turn = true }
}
role hand[N - 1] {
  init { send ask(0) to boss }
  input go when forall v in {self} * hand: turn { return }
}`)
	for _, want := range []string{
		"term: volatile var term: 0..1 = 0",
		"hear: receive hear: ask(t) from u { ; emit seen(t) }",
		"hear: receive hear: ask(t) from u { last = u; emit seen(term) }",
		"discard: discard ask(t) when t <= term",
		"discard: discard ask(t) when t < t",
		"restart: restart { turn = false }",
		"init: init { send ask(1) to boss }",
		"init: init { send ask(0) to self }",
		"go: input go when exists v in {self} * hand: turn { return }",
		"go: input go when forall v in {self} + hand: turn { return }",
	} {
		assert.Contains(t, got, want)
	}
	assert.NotContains(t, strings.Join(got, "\n"), "volatile volatile")
}

func TestNoBugIsPlantedInAService(t *testing.T) {
	spec := ir.Unseal(parse(t, `extends "services/lock"`+"\n"+`implements same: "services/lock"`))
	edits := findEdits(spec)
	require.NotEmpty(t, edits)
	for _, e := range edits {
		mutant, err := e.apply(spec)
		require.NoError(t, err)
		assert.NotEqual(t, mutant.Files[1].Text, mutant.Property("same").Service.Spec.Files[0].Text, e.change)
	}
}
