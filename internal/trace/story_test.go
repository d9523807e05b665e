package trace_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

// In this spec each node's errand goes to the next node and comes back.
const errands = `topology ring
	message there  message back
	var stage: 0..2 = 0
	input ask when stage == 0 { stage = 1; send there to succ }
	receive answer: there from u { send back to u }
	receive finish: back { stage = 2 }
	invariant one_done: count(v in nodes: v.stage == 2) < 2
`

func script(trace *traces.Trace) string {
	var steps []string
	for _, step := range trace.Steps {
		steps = append(steps, step.Node+" "+step.Rule)
	}
	return strings.Join(steps, "; ")
}

func TestATraceFollowsOneRequestAtATime(t *testing.T) {
	const mixed = "0 ask; 2 ask; 3 answer; 1 answer; 0 finish; 2 finish"
	for name, c := range map[string]struct{ more, steps, want string }{
		"independent requests": {"", mixed, "0 ask; 1 answer; 0 finish; 2 ask; 3 answer; 2 finish"},
		"a node's own steps keep their order": {
			"", "0 ask; 1 ask; 2 answer; 1 answer; 1 finish; 0 finish", "0 ask; 1 ask; 2 answer; 1 answer; 1 finish; 0 finish",
		},
		"a bound forbids the story": {"bound late: node(0).stage < 2 or node(2).stage > 0", mixed, mixed},
	} {
		trace := tracetest.Scripted(t, executiontest.Spec(t, errands+c.more), model.Scope{MinNodes: 4}, "one_done", c.steps)
		assert.Equal(t, c.want, script(trace), name)
	}
}

func TestASearchGivesItsTraceAsAStory(t *testing.T) {
	spec := executiontest.Spec(t, errands+"invariant evens: node(0).stage + node(2).stage + node(4).stage < 6")
	trace := tracetest.Found(t, spec, model.Scope{MinNodes: 6}, "evens")
	assert.Regexp(t, `^(\d ask; \d answer; \d finish(; |$)){3}$`, script(trace))
}

func TestAStoryHasTheSameStepsAndTheSameEnd(t *testing.T) {
	spec := executiontest.Spec(t, errands+"invariant busy: exists v in nodes: v.stage < 2")
	start, reordered := executiontest.Start(t, spec, model.Scope{MinNodes: 5}), 0
	for seed := range uint64(40) {
		e := executiontest.Walk(start, seed, 15)
		plain, err := traced.Record(e, traces.Walk)
		require.NoError(t, err)
		told, err := traced.Certify(e, ir.Unseal(spec).Property("busy"))
		require.NoError(t, err)
		assert.ElementsMatch(t, strings.Split(script(plain), "; "), strings.Split(script(told), "; "))
		assert.Equal(t, plain.Steps[14], told.Steps[14])
		if script(plain) != script(told) {
			reordered++
		}
	}
	assert.Greater(t, reordered, 30)
}
