package eval_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/model"
)

var threeNodes = model.Scope{MinNodes: 3, MaxNodes: 3}

// judge evaluates a condition in the first state of a small spec.
func judge(t *testing.T, condition string) (bool, *eval.Fault) {
	t.Helper()
	spec := executiontest.Spec(t, `
		record Vote { ballot: 0..9, who: node }
		var q: seq[4] of 0..9 = [3, 1, 2]
		var peer: node? = none
		invariant p: `+condition)
	start := executiontest.Start(t, spec, threeNodes)
	return start.NewRunner().Test(ir.Unseal(spec).Property("p").Cond, start.Initial)
}

func TestTrueConditions(t *testing.T) {
	for _, condition := range []string{
		"-7 / 2 == -4 and -7 % 2 == 1 and 7 % -2 == -1",
		"{1, 2, 3} * {2, 3, 4} == {2, 3} and nodes * {root} == {root}",
		"size(subsets(nodes)) == 8 and {1} in subsets({1, 2})",
		"root.q[1..9] == [1, 2] and root.q[2..1] == [] and last(root.q) == 2",
		"[x + 1 for x in root.q if x != 1] == [4, 3] and indices(root.q) == {0, 1, 2}",
		"let x = 2: let y = x * x: y + x == 6",
		"Vote(1, node(2)) < Vote(2, node(0)) and max(Vote(1, node(2)), Vote(1, node(0))).who == node(2)",
		"count(a, b in nodes: a != b) == 6 and sum(i in 1..4: i) == 10 and sum(i in 4..1: i) == 0",
		"999999999 in 0..1000000000 and size(0..1000000000) == 1000000001",
		"root.peer == none or root.peer.q == []",
	} {
		holds, fault := judge(t, condition)
		require.Nil(t, fault, condition)
		assert.True(t, holds, condition)
	}
}

func TestFaults(t *testing.T) {
	for condition, reason := range map[string]string{
		"1 / (N - 3) == 0":                   "division by zero",
		"root.q[3] == 0":                     "the index 3 is outside 0..2",
		"root.peer.q == []":                  "root.peer is none",
		"Vote(10, root).ballot == 0":         "10 is outside the type of ballot, 0..9",
		"4611686018427387904 * (N - 1) == 0": "the result is too large for an integer",

		// A quantifier visits every element, so that their order decides nothing.
		"exists i in 0..3: root.q[i] == 3": "the index 3 is outside 0..2",
	} {
		holds, fault := judge(t, condition)
		require.NotNil(t, fault, condition)
		assert.Equal(t, reason, fault.Reason)
		assert.False(t, holds || fault.Limit, condition)
	}
}

func TestTooMuchIsALimitAndNoViolation(t *testing.T) {
	_, fault := judge(t, "forall i in 0..1000000: i >= 0")
	require.NotNil(t, fault)
	assert.True(t, fault.Limit)
}

func TestALongEvaluationCanBeStopped(t *testing.T) {
	spec := executiontest.Spec(t, "invariant p: forall a, b in 0..5000: a + b >= 0")
	start := executiontest.Start(t, spec, threeNodes)
	runner := start.NewRunner()
	polls := 0
	runner.StopWhen(func() bool {
		polls++
		return polls > 2
	})
	_, fault := runner.Test(ir.Unseal(spec).Property("p").Cond, start.Initial)
	require.NotNil(t, fault)
	assert.True(t, fault.Stopped && fault.Limit)
}

// log is a tracker of the variables but one.
type log []string

func (l *log) Tracks(v *ir.Var) bool       { return v.Name != "untracked" }
func (l *log) Read(v *ir.Var, path []int)  { *l = append(*l, fmt.Sprint("read ", v.Name, path)) }
func (l *log) Write(v *ir.Var, path []int) { *l = append(*l, fmt.Sprint("write ", v.Name, path)) }

func TestATrackerIsToldOfJustThePartsThatAreTouched(t *testing.T) {
	spec := executiontest.Spec(t, `
		record Pair { a: 0..3, b: 0..3 }
		global var pairs: map 1..3 to Pair = {k: Pair(k, 0) for k in 1..3}
		var at: 1..3 = 2
		var untracked: 0..3 = 0
		action go when untracked == 0 { pairs[pairs[at].a + 1].b = untracked }`)
	start := executiontest.Start(t, spec, threeNodes)
	runner, touched := start.NewRunner(), &log{}
	runner.Track(touched)
	require.NotNil(t, runner.Take(start.Initial, machine.Move{Rule: ir.Unseal(spec).Rule("go")}, nil))
	assert.Equal(t, &log{"read at[]", "read pairs[1 0]", "write pairs[2 1]"}, touched)
}
