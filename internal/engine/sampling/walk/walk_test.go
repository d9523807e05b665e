package walk

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/model"
)

func walkerOf(start *execution.Execution, seed uint64) *Walker {
	return New(start.NewRunner(), rand.New(rand.NewPCG(seed, 0)))
}

const everything = `
network fifo lossy duplicating capacity 1
channel notices set: notice
crashes 1 of client
message job
message notice
global var open: bool = false
role server {
  input toggle { open = not open }
  receive work: job from c { send notice to c }
}
role client[2] {
  volatile var told: bool = false
  input post when open { send job to server }
  action forget when told { told = false }
  receive hear: notice { told = true }
  restart { }
}
fairness forget: none
`

func TestWalksAreExecutionsAndTakeEveryKindOfMove(t *testing.T) {
	start := executiontest.Start(t, executiontest.Spec(t, everything), model.Scope{Lose: 1})
	taken := map[string]bool{}
	var full []*machine.Channel
	for seed := range uint64(40) {
		w := walkerOf(start, seed)
		steps := slices.Collect(w.Steps(start.Initial, 60))
		again, err := start.With(steps).Rerun()
		require.NoError(t, err)
		for i, step := range steps {
			require.True(t, step.Next.Equal(again.Steps[i].Next))
			taken[step.Name()] = true
			taken["twin"] = taken["twin"] || step.Kind == machine.Twin
		}
		full = append(full, w.FullChannels()...)
	}
	for _, name := range []string{"toggle", "post", "work", "hear", "forget", "restart", "crash", "drop", "lose", "twin"} {
		assert.True(t, taken[name], name)
	}
	assert.Contains(t, full, start.Machine.Channels[0])
}

func TestEqualSeedsGiveEqualWalks(t *testing.T) {
	start := executiontest.Start(t, executiontest.Spec(t, everything), model.Scope{})
	end := func(seed uint64) string {
		return string(start.With(slices.Collect(walkerOf(start, seed).Steps(start.Initial, 40))).Last().AppendKey(nil))
	}
	ends := map[string]bool{}
	for seed := range uint64(10) {
		assert.Equal(t, end(seed), end(seed))
		ends[end(seed)] = true
	}
	assert.Greater(t, len(ends), 3)
}

func TestShrinkLeavesOnlyTheStepsThatMatter(t *testing.T) {
	start := executiontest.Start(t, executiontest.Spec(t, everything), model.Scope{})
	hears := func(step *machine.Step) bool { return step.Name() == "hear" }
	long := executiontest.Then(t, start, "server toggle; server toggle; server toggle; client1 post; client2 post; "+
		"client2 crash; server work job from client1; server toggle; client1 hear")
	short := walkerOf(start, 1).Shrink(t.Context(), start.Initial, long.Steps, func() func(*machine.Step) bool { return hears })
	assert.Len(t, short, 4)
	_, err := start.With(short).Rerun()
	require.NoError(t, err)
}
