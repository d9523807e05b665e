package machine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/model"
)

// after runs a script of steps on a spec.
func after(t *testing.T, nodes int, source, script string) *execution.Execution {
	t.Helper()
	start := executiontest.Start(t, executiontest.Spec(t, source), model.Scope{MinNodes: nodes, MaxNodes: nodes})
	return executiontest.Then(t, start, script)
}

func enabled(e *execution.Execution) (lines []string) {
	for step := range e.NewRunner().Steps(e.Last()) {
		lines = append(lines, executiontest.Line(execution.Describe(e.Machine, e.Last(), step)))
	}
	return lines
}

func inTransit(e *execution.Execution) (messages []string) {
	for _, message := range e.Last().Messages {
		messages = append(messages, execution.Content(e.Machine, message))
	}
	return messages
}

const sender = `
	message m(n: 0..1)
	input put(n: 0..1) { send m(n) to self }
	receive echo: m(n) { send m(n) to self }
	`

func TestAFullChannelDisablesASendButAStepTakesItsMessageFirst(t *testing.T) {
	assert.Equal(t, []string{"0 echo m(1) from 0"}, enabled(after(t, 1, "network fifo capacity 1"+sender, "0 put(1)")))
}

func TestAFullLossyChannelLosesTheNewMessage(t *testing.T) {
	e := after(t, 1, "network fifo lossy capacity 1"+sender, "0 put(1); 0 put(0)")
	assert.Equal(t, []string{"m(1)"}, inTransit(e))
	assert.Len(t, e.Steps[1].TurnedAway, 1)
}

func TestAQueueOffersOnlyItsHead(t *testing.T) {
	e := after(t, 1, "network fifo lossy"+sender, "0 put(1); 0 put(0)")
	assert.Equal(t, []string{"0 put(0)", "0 put(1)", "0 echo m(1) from 0", "0 drop m(1) from 0"}, enabled(e))
}

func TestASetKeepsOneOfEachMessageAndCanBeQuiet(t *testing.T) {
	e := after(t, 1, "network set"+sender, "0 put(1); 0 put(1); 0 echo")
	assert.Equal(t, []string{"m(1)"}, inTransit(e))
	quiet, fault := e.NewRunner().Quiet(e.Last())
	require.Nil(t, fault)
	assert.True(t, quiet)
}

func TestAStepEndsWithItsDiscards(t *testing.T) {
	e := after(t, 1, sender+"var least: 0..1 = 0\ninput raise { least = 1 }\ndiscard m(n) when n < least", "0 put(0); 0 put(1); 0 raise")
	assert.Equal(t, []string{"m(1)"}, inTransit(e))
	assert.Len(t, e.Steps[2].Discarded, 1)
}

func TestACrashResetsWhatIsVolatileAndLeavesOnlyTheRestart(t *testing.T) {
	e := after(t, 1, `
		crashes 1
		var kept: 0..1 = 0
		volatile var lost: 0..1 = 0
		init { lost = 1 }
		input set { kept = 1 }
		restart { }`, "0 set; 0 crash")
	assert.Equal(t, []string{"kept = 1", "lost = 0"}, execution.Values(e.Machine, e.Last().Nodes[0]))
	assert.Equal(t, []string{"0 restart"}, enabled(e))
	assert.Equal(t, []string{"0 set"}, enabled(executiontest.Then(t, e, "0 restart")), "the budget is spent")
}

func TestAFalseGateSparesAllArgumentsButHidesNoFault(t *testing.T) {
	const declarations = "var x: 0..9 = 1\n"
	e := after(t, 1, declarations+"input pick(n: 0..9) when n > 0 and x == 0 { x = n }", "")
	for move, fault := range e.NewRunner().Moves(e.Last()) {
		assert.Fail(t, "a move is tried", "%s: %v", move.Name(), fault)
	}
	e = after(t, 1, declarations+"input pick(n: 0..9) when 9 / n > 0 and x == 0 { x = n }", "")
	assert.Equal(t, []string{"0 pick(0)"}, enabled(e))
	e = after(t, 1, declarations+`
		role lacks { }
		role has[0] { var y: 0..1 = 0 }
		input pick(n: 0..0) when n == self.y and x == 0 { x = n }`, "")
	assert.Len(t, enabled(e), 1, "the node has no y")
}

func TestDutiesAreForEachValueOfSomeParameters(t *testing.T) {
	e := after(t, 1, "action go(a: 0..1, b: 0..2) { }\nfairness go: strong for each b", "")
	moves, fault := e.NewRunner().Duties(e.Last())
	require.Nil(t, fault)
	duties := map[machine.Duty]bool{}
	for _, move := range moves {
		duty, _ := e.Machine.DutyOf(move)
		assert.True(t, e.Machine.Strong(duty))
		duties[duty] = true
	}
	assert.Len(t, moves, 6)
	assert.Len(t, duties, 3)
}

func TestStepsThatShareAGlobalOrACapacityAreNotIndependent(t *testing.T) {
	e := after(t, 2, `
		message m
		message k
		channel small fifo capacity 1: k
		global var g: bool = false
		var x: bool = false
		input own { x = true; send m to root }
		input read { x = g }
		input write { g = true }
		input crowd { send k to root }`, "")
	independent := func(a, b string) bool {
		return e.Machine.Independent(machine.Move{Rule: e.Machine.Spec.Rule(a)}, machine.Move{Rule: e.Machine.Spec.Rule(b), Node: 1})
	}
	assert.True(t, independent("own", "own") && independent("read", "read") && independent("own", "write"))
	assert.False(t, independent("read", "write") || independent("write", "write") || independent("crowd", "own"))
}

func TestRolesNameAndClassifyTheNodes(t *testing.T) {
	e := after(t, 3, "role home { }\nrole cache[N - 1] { }", "")
	assert.Equal(t, []string{"home", "cache1", "cache2"}, e.Machine.Graph.Names)
	classes, err := machine.RoleClasses(e.Machine.Config)
	require.NoError(t, err)
	assert.Equal(t, []int{0, 1, 1}, classes)
}

func TestEachKindOfMoveHasItsRowOfFaults(t *testing.T) {
	for i, fault := range machine.Faults {
		assert.Same(t, fault, machine.MoveKind(i+1).Env())
		assert.Same(t, fault, fault.Kind.Env())
		assert.Same(t, fault, machine.EnvFaultNamed(fault.Name))
	}
}
