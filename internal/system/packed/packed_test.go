package packed

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/lang/asymmetry"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/model"
)

// divideAll makes every node wide.
const divideAll = 0

func newPool() *memory.Pool { return memory.NewBudget(1 << 30).NewPool() }

func machineOf(t *testing.T, source string, nodes int) *machine.Machine {
	t.Helper()
	return executiontest.Start(t, executiontest.Spec(t, source), model.Scope{MinNodes: nodes, MaxNodes: nodes}).Machine
}

// eachGenerated runs a test on generated instances, with their nodes whole and with them divided into cells.
func eachGenerated(t *testing.T, test func(m *machine.Machine, wholeStates int, states []*value.State, about string)) {
	seeds := uint64(450)
	if testing.Short() {
		seeds = 60
	}
	tested := 0
	for sample := range executiontest.Generated(t, seeds, func(uint64, []*ir.Property) []*ir.Property { return nil }) {
		sample.AllGhosts = sample.Seed%2 == 0
		m, err := machine.New(sample.Config)
		if err != nil {
			continue
		}
		states := someStates(m, 60)
		tested += len(states)
		for _, wholeStates := range []int{neverDivide, divideAll} {
			test(m, wholeStates, states, fmt.Sprintf("limit %d, %s", wholeStates, sample.About))
		}
	}
	assert.Greater(t, tested, int(10*seeds))
}

// someStates lists reachable states, from a search that goes on at a random place each time.
func someStates(m *machine.Machine, most int) (states []*value.State) {
	runner, rng := m.NewRunner(), rand.New(rand.NewPCG(1, 2))
	start, err := runner.Start(m.Config.Roots[0])
	if err != nil {
		return nil
	}
	initial, err := start.Pick(rng.IntN)
	if err != nil {
		return nil
	}
	seen := map[string]bool{keyOf(initial): true}
	for open := []*value.State{initial}; len(open) > 0 && len(states) < most; {
		at := len(open) - 1 - rng.IntN(min(len(open), 8))
		state := open[at]
		open = slices.Delete(open, at, at+1)
		states = append(states, state)
		for step := range runner.Steps(state) {
			if step.Continues() && !seen[keyOf(step.Next)] {
				seen[keyOf(step.Next)] = true
				open = append(open, step.Next)
			}
		}
	}
	return states
}

func keyOf(s *value.State) string { return string(s.AppendKey(nil)) }

func describeStep(m *machine.Machine, move machine.Move, emitted []value.Event, next *value.State) string {
	text := fmt.Sprintf("%s (kind %d) at %d with %x", move.Name(), move.Kind, move.Node,
		value.AppendKey(value.AppendKey(nil, move.Args...), value.Value(move.Message)))
	if next == nil {
		return text + " faults"
	}
	for _, event := range emitted {
		text += " " + m.FormatEvent(event)
	}
	return fmt.Sprintf("%s to %x", text, keyOf(next))
}

func plainSteps(runner *machine.Runner, state *value.State) (steps []string) {
	for step := range runner.Steps(state) {
		steps = append(steps, describeStep(runner.Machine, step.Move, step.Emitted, step.Next))
	}
	slices.Sort(steps)
	return steps
}

func packedSteps(w *Worker, v *Vector) (steps []string) {
	for _, t := range w.Transitions(v) {
		var after Vector
		var next *value.State
		if t.Fault == nil && w.Apply(v, t, &after) == nil {
			if _, fault := w.Outside(&after); fault == nil {
				next = w.Decode(&after)
			}
		}
		steps = append(steps, describeStep(w.Machine, t.Move, t.Emitted, next))
	}
	slices.Sort(steps)
	return steps
}

func TestEveryStepIsThePlainMachines(t *testing.T) {
	eachGenerated(t, func(m *machine.Machine, wholeStates int, states []*value.State, about string) {
		tables := newTables(m, symmetry.Trivial(m.Size), newPool(), wholeStates)
		runner, learner, reader := m.NewRunner(), tables.NewLearner(), tables.NewWorker()
		for _, state := range states {
			v := tables.Encode(state)
			require.True(t, tables.Decode(v).Equal(state), about)
			want := plainSteps(runner, state)
			require.Equal(t, want, packedSteps(learner, v), about)
			require.Equal(t, want, packedSteps(reader, v), about)
			require.False(t, reader.Missed, about)
		}
		require.Equal(t, runner.FullChannels(), tables.FullChannels(), about)
	})
}

func TestDutiesAreNumberedAsThePlainMachineTellsThemApart(t *testing.T) {
	eachGenerated(t, func(m *machine.Machine, wholeStates int, states []*value.State, about string) {
		learner := newTables(m, symmetry.Trivial(m.Size), newPool(), wholeStates).NewLearner()
		numbers, duties := map[machine.Duty]uint32{}, map[uint32]machine.Duty{}
		for _, state := range states {
			for _, step := range learner.Transitions(learner.Encode(state)) {
				duty, meets := m.DutyOf(step.Move)
				require.Equal(t, meets, step.Duty != fairness.None, about)
				require.Equal(t, step.Move.Owes(), step.Duty.Forces(), about)
				if meets && numbers[duty] == 0 && duties[step.Duty.Number()] == (machine.Duty{}) {
					numbers[duty] = step.Duty.Number()
					duties[step.Duty.Number()] = duty
				}
				if meets {
					require.Equal(t, numbers[duty], step.Duty.Number(), about)
					require.Equal(t, m.Strong(duty), step.Duty.Strong(), about)
				}
			}
		}
	})
}

// randomElement returns some element of a group.
func randomElement(group *symmetry.Group, rng *rand.Rand) []uint8 {
	if group.Listed != nil {
		return group.Listed[rng.IntN(len(group.Listed))]
	}
	colours := make([]uint64, len(group.Orbit))
	for node := range colours {
		colours[node] = rng.Uint64()
	}
	to := make([]uint8, len(colours))
	group.Arrange(colours, to, nil)
	return to
}

func groupOf(t *testing.T, m *machine.Machine) *symmetry.Group {
	if len(m.Roles) == 0 {
		return symmetry.Of(m.Graph, symmetry.NoRoot)
	}
	roles, err := machine.RoleClasses(m.Config)
	require.NoError(t, err)
	return symmetry.OfRoles(roles, symmetry.NoRoot)
}

func TestRenamedStatesHaveOneCanonicalVector(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	eachGenerated(t, func(m *machine.Machine, wholeStates int, states []*value.State, about string) {
		group := groupOf(t, m)
		if group.IsTrivial() || asymmetry.Symmetry(m.Spec, nil).None {
			return
		}
		learner := newTables(m, group, newPool(), wholeStates).NewLearner()
		for _, state := range states {
			var first Vector
			canonical, renaming := learner.Canonical(learner.Encode(state))
			first.Set(canonical)
			require.True(t, learner.Decode(&first).Equal(m.PermuteState(state, renaming)), about)

			to := randomElement(group, rng)
			again, _ := learner.Canonical(learner.Encode(m.PermuteState(state, to)))
			require.Zero(t, first.Compare(again), about)
			for _, step := range learner.Transitions(&first) {
				require.Equal(t, learner.DutyOf(m.PermuteMove(step.Move, to)), learner.NewDutyRenamer().Rename(step.Duty, to), about)
			}
		}
	})
}

func TestAWideNodeLearnsEachRuleForTheCellsThatItReads(t *testing.T) {
	m := machineOf(t, "var c: map 0..3 to 0..23 = {k: 0 for k in 0..3}\naction tick(k: 0..3) { c[k] = (c[k] + 1) % 24 }", 1)
	tables := NewTables(m, symmetry.Trivial(1), newPool())
	learner := tables.NewLearner()
	for _, state := range someStates(m, 2000) {
		require.Len(t, learner.Transitions(tables.Encode(state)), 4)
	}
	assert.EqualValues(t, 1, tables.Codes(0))
	assert.LessOrEqual(t, len(tables.cases), 1+4+4*24)
}

func TestAReaderMissesWhatIsNotLearnt(t *testing.T) {
	m := machineOf(t, "var x: 0..3 = 0\naction inc when x < 3 { x = x + 1 }", 2)
	tables := NewTables(m, symmetry.Trivial(2), newPool())
	reader := tables.NewWorker()
	reader.Transitions(tables.Encode(someStates(m, 1)[0]))
	assert.True(t, reader.Missed)
	assert.Len(t, tables.cases, 1, "a reader adds nothing")
}
