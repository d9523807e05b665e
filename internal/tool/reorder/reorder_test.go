package reorder_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
	"github.com/arrowcheck/arrowcheck/internal/tool/reorder"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

// These tests keep almost nothing, so at its usual pace the collector would take half of their time.
func TestMain(m *testing.M) {
	debug.SetGCPercent(1600)
	m.Run()
}

func start(t *testing.T, name string, scope model.Scope, ghosts ...string) (*execution.Execution, *ir.Property) {
	t.Helper()
	spec, err := model.Load(name)
	require.NoError(t, err)
	properties := ir.Unseal(spec).Properties
	at := slices.IndexFunc(properties, func(p *ir.Property) bool { return p.Kind == ir.Serializable })
	return executiontest.Start(t, spec, scope, ghosts...), properties[at]
}

// lemma tests executions of one instance.
type lemma struct {
	*reorder.Reorderer
	property *ir.Property
	runner   *machine.Runner
}

func newLemma(e *execution.Execution, property *ir.Property) lemma {
	return lemma{reorder.New(e, property), property, e.NewRunner()}
}

// flaw checks a result with none of the code that made it, and returns what is wrong.
func (l lemma) flaw(r *reorder.Result) string {
	concurrent, serial, property, runner := r.Concurrent, r.Serial, l.property, l.runner
	for k, step := range serial.Steps {
		if again := execution.Retake(runner, serial.State(k), step); again == nil || !again.Next.Equal(step.Next) {
			return fmt.Sprintf("step %d of the result is not a step", k+1)
		}
	}
	same := func(a, b value.Message) bool { return a.Equal(b) || runner.RealMessage(a).Equal(runner.RealMessage(b)) }
	moved := make([]bool, len(concurrent.Steps))
	for k, step := range serial.Steps {
		old := concurrent.Steps[r.Origin[k]]
		moved[r.Origin[k]] = true
		if step.Node != old.Node || step.Rule != old.Rule || step.HasMessage() && !same(step.Message, old.Message) ||
			!slices.EqualFunc(step.Sent, old.Sent, same) {
			return fmt.Sprintf("step %d of the result is not the one that it comes from", k+1)
		}
	}
	grants := l.grants(concurrent)
	if len(serial.Steps) != len(moved) || slices.Contains(moved, false) || !slices.Equal(grants, l.grants(serial)) {
		return "the steps or the order of the grants changed"
	}
	requests, granted := 0, 0
	for k, step := range serial.Steps {
		if step.Rule == property.Request && requests <= len(grants) {
			if quiet, _ := runner.Quiet(serial.State(k)); !quiet || requests != granted {
				return fmt.Sprintf("step %d starts a request before the one before it is over", k+1)
			}
			requests++
		}
		if step.Rule == property.Grant {
			granted++
		}
	}
	inversions := 0
	for k, i := range r.Origin {
		for _, j := range r.Origin[k:] {
			if j < i {
				inversions++
			}
		}
	}
	if inversions != r.Swaps {
		return fmt.Sprintf("%d swaps for %d inversions", r.Swaps, inversions)
	}
	return ""
}

func (l lemma) grants(e *execution.Execution) (nodes []int) {
	for _, step := range e.Steps {
		if step.Rule == l.property.Grant {
			nodes = append(nodes, step.Node)
		}
	}
	return nodes
}

func (l lemma) require(t *testing.T, e *execution.Execution) *reorder.Result {
	result, err := l.Reorder(t.Context(), e)
	problem := fmt.Sprint(err)
	if err == nil {
		problem = l.flaw(result)
	}
	if problem != "" {
		for k := range e.Steps {
			t.Log(executiontest.Line(e.Describe(k + 1)))
		}
		t.Fatal(problem)
	}
	return result
}

// TestEveryExecution takes every prefix too, so most of its executions have unfinished requests.
func TestEveryExecution(t *testing.T) {
	mostRequests := 3
	if testing.Short() {
		mostRequests = 2
	}
	for name, c := range map[string]struct {
		spec  string
		scope model.Scope
	}{
		"arrow from an end":       {"arrow", model.Scope{MinNodes: 3, Tree: "path", Root: "0"}},
		"arrow from the middle":   {"arrow", model.Scope{MinNodes: 3, Tree: "path", Root: "1"}},
		"path reversal":           {"path-reversal", model.Scope{MinNodes: 3}},
		"path reversal unordered": {"path-reversal", model.Scope{MinNodes: 3, Network: "unordered"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e, property := start(t, c.spec, c.scope)
			l, executions, reordered := newLemma(e, property), 0, 0
			var visit func(requests int)
			visit = func(requests int) {
				executions++
				reordered += min(1, l.require(t, e).Swaps)
				for _, step := range slices.Collect(l.runner.Steps(e.Last())) {
					e.Steps = append(e.Steps, step)
					if step.Rule != property.Request {
						visit(requests)
					} else if requests < mostRequests {
						visit(requests + 1)
					}
					e.Steps = e.Steps[:len(e.Steps)-1]
				}
			}
			visit(0)
			t.Logf("%d executions, of which %d needed swaps", executions, reordered)
			assert.Greater(t, reordered, executions/2)
		})
	}
}

func TestLongExecutions(t *testing.T) {
	for seed := range uint64(24) {
		nodes := 4 + int(seed%6)
		arrow, lemma7 := start(t, "arrow", model.Scope{MinNodes: nodes, Tree: []string{"path", "star", "binary"}[seed/8]}, "theorem6")
		assert.Positive(t, newLemma(arrow, lemma7).require(t, executiontest.Walk(arrow, seed, 300)).Swaps)
		reversal, serial := start(t, "path-reversal", model.Scope{MinNodes: nodes})
		assert.Positive(t, newLemma(reversal, serial).require(t, executiontest.Walk(reversal, seed, 300)).Swaps)
	}
}

func TestASeparateQueueMayBeOutOfOrderOnTheWay(t *testing.T) {
	spec := executiontest.Spec(t, "extends \"path-reversal\"\nnetwork unordered\nchannel requests fifo: req")
	e := executiontest.Start(t, spec, model.Scope{MinNodes: 4})
	l := newLemma(e, ir.Unseal(spec).Property("serial"))
	for seed := range uint64(20) {
		l.require(t, executiontest.Walk(e, seed, 60))
	}
}

// Under faults, roles and globals an execution may well resist. What comes out must still be an execution.
func TestGeneratedSpecsAreReorderedOrResist(t *testing.T) {
	reordered := 0
	for seed := range uint64(300) {
		generated := specgen.Languages()[1+seed%2].Generate(seed)
		if !strings.Contains(generated.Text(), "serializable") {
			continue
		}
		spec, err := generated.Load(t.TempDir())
		require.NoError(t, err)
		e := executiontest.Walk(executiontest.Start(t, spec, generated.Scope()), seed, 25)
		trace, err := traced.Record(e, traces.Walk)
		require.NoError(t, err)
		result, err := reorder.Trace(t.Context(), trace, "")
		if obstacle, resists := errors.AsType[*reorder.Obstacle](err); resists {
			require.NoError(t, obstacle.WriteText(io.Discard))
			result = obstacle.Result
		} else if err != nil {
			require.ErrorContains(t, err, "--serialize cannot take", generated)
			continue
		} else {
			assert.Len(t, result.Serial.Steps, len(e.Steps), generated)
			reordered += min(1, result.Swaps)
		}
		_, err = result.Serial.Rerun()
		require.NoError(t, err, generated)
	}
	assert.Positive(t, reordered)
}

func TestASetChannelIsRefusedByItsLine(t *testing.T) {
	spec := executiontest.Spec(t, "extends \"path-reversal\"\nchannel gossip set: req")
	trace, err := traced.Record(executiontest.Start(t, spec, model.Scope{MinNodes: 2}), traces.Execution)
	require.NoError(t, err)
	_, err = reorder.Trace(t.Context(), trace, "")
	assert.ErrorContains(t, err, "spec.ioa:2:")
}

func TestUnfinishedRequestsGoLast(t *testing.T) {
	e, property := start(t, "path-reversal", model.Scope{MinNodes: 3})
	e = executiontest.Then(t, e, "2 request; 1 request; 0 reverse req(1); 0 release; 0 reverse req(2); 1 eat")
	result := newLemma(e, property).require(t, e)
	assert.Equal(t, []int{1}, result.Requesters)
	assert.Equal(t, []int{1, 0, 0, 0, 1, 0}, result.Request)
	assert.Equal(t, []int{1, 2, 3, 5, 0, 4}, result.Origin)
	assert.Equal(t, 5, result.Swaps)
}

func TestObstacles(t *testing.T) {
	const lock = `
		var waiting: bool = false
		var trail: seq[4] of bool = []
		serializable serial: request -> grant
		input request when not waiting { waiting = true }
		action grant when waiting { waiting = false }
	`
	for name, c := range map[string]struct{ spec, script, why string }{
		"steps that do not commute": {
			lock + "input poke { trail = trail + [waiting] }", "0 request; 0 poke; 0 grant",
			"step 2 (poke at node 0) and step 3 (grant at node 0) must change places, but do not commute",
		},
		"a bound on the serial order": {
			lock + "input poke { trail = [true] }\nbound b: size(node(1).trail) == 1 or not root.waiting", "1 poke; 0 request; 0 grant",
			"in its turn, node 0 cannot take request as it does here",
		},
		"a send that only the serial execution makes": {
			strings.Replace(lock, "{ waiting = true }", "{ waiting = true; if trail == [] { send hi to root } }", 1) +
				"message hi\nreceive hear: hi {}\ninput poke { trail = [true] }",
			"0 poke; 0 request; 0 grant",
			"step 2 (request at node 0) does not send hi to node 0, as it does in the serial execution",
		},
		"a step that only the serial execution takes": {
			lock + "action rest when not waiting and self == root and trail == [] { trail = [true] }",
			"0 request; 0 grant; 1 request; 1 grant",
			"to serve node 0, the serial execution needs a step that this one lacks: rest at node 0",
		},
	} {
		t.Run(name, func(t *testing.T) {
			spec := executiontest.Spec(t, c.spec)
			e := executiontest.Then(t, executiontest.Start(t, spec, model.Scope{MinNodes: 2}), c.script)
			_, err := reorder.New(e, ir.Unseal(spec).Property("serial")).Reorder(t.Context(), e)
			var obstacle *reorder.Obstacle
			require.ErrorAs(t, err, &obstacle)
			assert.Equal(t, c.why, obstacle.Difference.Text)
			assert.Len(t, obstacle.Origin, len(obstacle.Serial.Steps))
			_, err = obstacle.Serial.Rerun()
			assert.NoError(t, err)
		})
	}
}

func TestAnExtraSendIsTheDifference(t *testing.T) {
	e, property := start(t, "bugs/reversal-jump-queue", model.Scope{MinNodes: 3})
	e = executiontest.Then(t, e, "1 request; 0 reverse; 2 request; 0 reverse; 0 release; 2 reverse; 2 eat; 2 release; 1 eat")
	_, err := reorder.New(e, property).Reorder(t.Context(), e)
	var obstacle *reorder.Obstacle
	require.ErrorAs(t, err, &obstacle)
	assert.Equal(t, &reorder.Difference{
		Text:       "step 4 (reverse at node 0) also sends req(1) to node 2, which it does not in the serial execution",
		Concurrent: 4, Serial: 2, Extra: e.Steps[3].Sent,
	}, obstacle.Difference)
	last := obstacle.Serial.Describe(len(obstacle.Serial.Steps))
	assert.Equal(t, "1 eat", last.Who+" "+last.Rule, "the serial execution goes on past the difference")
}

func TestStopsWithItsContext(t *testing.T) {
	e, property := start(t, "path-reversal", model.Scope{MinNodes: 3})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := reorder.New(e, property).Reorder(ctx, executiontest.Walk(e, 1, 50))
	assert.ErrorIs(t, err, context.Canceled)
}
