package sampling

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/model"
)

// simulate takes 30 walks of a spec on 3 nodes, and returns the outcome with the decision on its property p.
func simulate(t *testing.T, source string, steps, bytes int64) (*engine.Outcome, engine.Decision) {
	t.Helper()
	spec := executiontest.Spec(t, source)
	config := executiontest.Start(t, spec, model.Scope{MinNodes: 3}, "p").Machine.Config
	walks := Engine{Seed: 1, Walks: 30, Steps: steps, First: 1, Stride: 1, Sample: func(int, uint64) machine.Config { return config }}
	job := engine.Job{Config: config, Workers: 2, Memory: memory.NewBudget(bytes), Progress: func(int64, int) {}}
	outcome, err := walks.Decide(t.Context(), job)
	require.NoError(t, err)
	return outcome, outcome.Decisions[ir.Unseal(spec).Property("p")]
}

const lock = `
event requested
event acquired
event released
global var taken: bool = false
var phase: 0..2 = 0
input ask when phase == 0 { phase = 1; emit requested }
action leave when phase == 2 { phase = 0; taken = false; emit released }
implements p: "services/lock"
`

func TestWalksHoldASpecToItsService(t *testing.T) {
	outcome, decision := simulate(t, lock+"action enter when phase == 1 and not taken { phase = 2; taken = true; emit acquired }", 50, 1<<30)
	assert.Equal(t, engine.Passed, decision.Verdict)
	assert.EqualValues(t, 30, outcome.Walks)

	_, decision = simulate(t, lock+"action enter when phase == 1 { phase = 2; taken = true; emit acquired }", 50, 1<<30)
	require.Equal(t, engine.Violated, decision.Verdict)
	assert.Len(t, decision.Evidence.Run.Steps, 4)
}

func TestWalksFindWhatOnlyACrashBreaks(t *testing.T) {
	_, decision := simulate(t, `
		crashes 1
		volatile var voted: bool = false
		var votes: 0..2 = 0
		action vote when not voted { voted = true; votes = votes + 1 }
		restart { }
		invariant p: forall v in nodes: v.votes < 2`, 50, 1<<30)
	require.Equal(t, engine.Violated, decision.Verdict)
	assert.Len(t, decision.Evidence.Run.Steps, 4)
}

func TestWalksNameTheChannelsThatWereFull(t *testing.T) {
	outcome, _ := simulate(t, `
		channel narrow fifo capacity 1: a
		channel wide fifo capacity 99: b
		message a
		message b
		input post { send b to root; send a to root }
		invariant p: true`, 50, 1<<30)
	assert.Equal(t, []string{"narrow"}, outcome.FullChannels)
}

func TestAViolationThatDoesNotFitIsUnknown(t *testing.T) {
	_, decision := simulate(t, `
		global var x: 0..500 = 0
		action inc when x < 500 { x = x + 1 }
		invariant p: x < 500`, 2000, 1<<20)
	assert.Equal(t, engine.Unknown, decision.Verdict)
	assert.True(t, decision.WalkViolates)
	assert.Contains(t, decision.Reason, "memory budget")
}

func TestNoWalkWatchesAFormulaThatIsPastItsLimit(t *testing.T) {
	spec := executiontest.Spec(t, `
		var x: 0..20 = 0
		action count { x = (x + 1) % 21 }
		temporal p: exists k in 0..19: (always eventually root.x == k) and (eventually always root.x != k + 1)`)
	config := executiontest.Start(t, spec, model.Scope{MinNodes: 1}, "p").Machine.Config
	s := &simulation{
		Engine:  Engine{Seed: 1, Steps: 50, Sample: func(int, uint64) machine.Config { return config }},
		job:     engine.Job{Config: config},
		refused: map[*ir.Property]string{},
	}
	s.refuseLargeFormulas(t.Context())
	later, err := s.newWalk(2, nil)
	require.NoError(t, err)
	assert.Empty(t, later.watched)
	decision := s.unviolated(newWalkOutcome(config.Spec), config.Properties[0])
	assert.Equal(t, engine.Unknown, decision.Verdict)
	assert.Contains(t, decision.Reason, "which is the limit")
}
