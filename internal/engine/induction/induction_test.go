package induction

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/engine/induction/symbolic"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/model"
)

func problemsOf(t testing.TB, spec *ir.Spec, proof *ir.Property, scope model.Scope) []Problem {
	configs, _, err := plan.Instances(scope, spec, []*ir.Property{proof})
	require.NoError(t, err)
	var problems []Problem
	for _, config := range configs {
		m, err := machine.New(config)
		require.NoError(t, err)
		group, _ := engine.Job{Config: config, Symmetry: true}.Group()
		problems = append(problems, Problem{
			Machine: m, Claims: proof.Claims, Givens: claim.Givens(proof), MaxMessages: m.Size,
			Orbit: group.Orbit, Workers: 2, Memory: memory.NewBudget(1 << 32),
		})
	}
	return problems
}

// problemOf returns the proof p of a spec's text, on the first instance of a scope.
func problemOf(t testing.TB, text string, scope model.Scope) Problem {
	spec, err := resolve.Source(text)
	require.NoError(t, err)
	return problemsOf(t, spec, spec.Property("p"), scope)[0]
}

func bundled(t testing.TB, name, proof string, scope model.Scope) []Problem {
	spec, err := resolve.Load(name)
	require.NoError(t, err)
	return problemsOf(t, spec, spec.Property(proof), scope)
}

var bundledProofs = [][2]string{
	{"arrow", "edges"}, {"arrow", "phases"}, {"arrow", "safety"},
	{"path-reversal", "A"}, {"path-reversal", "B12"}, {"path-reversal", "B345"}, {"path-reversal", "C"},
}

func TestTheBundledProofsAreInductive(t *testing.T) {
	for _, proof := range bundledProofs {
		for _, network := range []string{"fifo", "unordered"} {
			for _, problem := range bundled(t, proof[0], proof[1], model.Scope{MinNodes: 2, MaxNodes: 3, Network: network}) {
				grid, err := Decide(t.Context(), problem)
				require.NoError(t, err)
				assert.True(t, grid.Inductive(), "%v on %d nodes, %s", proof, problem.Machine.Size, network)
			}
		}
	}
}

// The counts come from a separate program that lists states.
func TestTheHypothesesAdmitTheKnownNumberOfStates(t *testing.T) {
	known := map[string]int{"B345": 1116, "C": 960}
	if *specs > 1000 {
		known["B12"] = 8154
	}
	for proof, want := range known {
		p := prepared(t, bundled(t, "path-reversal", proof, model.Scope{MinNodes: 3, Network: "unordered"})[0])
		assert.Equal(t, want, countAdmitted(t, p), proof)
	}
}

// countAdmitted finds the states one by one.
func countAdmitted(t *testing.T, p *prover) (count int) {
	require.NoError(t, p.encode(func(en *symbolic.Encoder) error {
		s, assumed := p.anyState(en, moveCase{})
		for goals := []sat.Lit{assumed}; en.Possible(goals...); count++ {
			goals[0] = en.And(goals[0], en.Is(s, en.Decode(s)).Not())
		}
		return nil
	}))
	return count
}

func TestArrowAgreesWithEnumeration(t *testing.T) {
	for claims, want := range map[string]summary{
		"lemma1": {"row 0, request": 0, "row 0, forward": 1, "row 0, enqueue": 2},
		"lemma1 given mutex, lemma2, theorem5, on_tree":               nil,
		"theorem5 given lemma1, lemma2, on_tree, one_per_edge, mutex": nil,
	} {
		problem := problemOf(t, `extends "arrow" proof p: `+claims, model.Scope{MinNodes: 2})
		broken := agreesWithEnumeration(t, problem, 100_000)
		assert.NotEmpty(t, broken, claims)
		if want != nil {
			assert.Equal(t, want, broken)
		}
	}
}

func TestSmallProofs(t *testing.T) {
	const queue = `message a message b var x: bool = false
		input put { send a to self } receive take: a { } invariant i: size(a) > 0 implies not quiet proof p: i`
	for name, test := range map[string]struct {
		text  string
		scope model.Scope
		want  summary
	}{
		"a claim is false at the start": {text: `var x: 0..2 in 0..1 invariant i: forall v in nodes: v.x == 0 proof p: i`,
			want: summary{"row 0, initially": 0}},
		"a given does not excuse the start": {text: `var x: bool = true invariant i: not root.x invariant g: not root.x proof p: i given g`,
			want: summary{"row 0, initially": 0}},
		"a step faults": {text: `var x: 0..2 = 0 input up { x = x + 1 } invariant i: true proof p: i`,
			want: summary{"row 1, up": 0}},
		"a guard faults": {text: `var x: 0..2 = 1 input up when 2 / x == 2 { } invariant i: true proof p: i`,
			want: summary{"row 1, up": 0}},
		"a faulting hypothesis is false": {text: `var x: 0..2 = 1 input up { x = 2 / x }
			invariant i: forall v in nodes: 2 / v.x > 0 proof p: i`, want: summary{}},
		"a bound is a hypothesis and cuts steps": {text: `var x: 0..3 = 0 input up { x = x + 1 }
			bound b: forall v in nodes: v.x < 3 invariant i: forall v in nodes: v.x != 3 proof p: i`, want: summary{}},
		"an assume sees the whole state": {text: `var x: bool = false input on assume forall v in nodes: not v.x { x = true }
			invariant i: count(v in nodes: v.x) <= 1 proof p: i`, want: summary{}},
		"every choice counts": {text: `var x: 0..3 = 0 input jump(a: 0..1) { choose b in {0, 2} x = a + b }
			invariant i: forall v in nodes: v.x != 3 proof p: i`, want: summary{"row 0, jump": 0}},
		"nothing blocks an unordered message": {text: queue, want: summary{}},
		"the head of a queue blocks the rest": {text: queue, scope: model.Scope{Network: "fifo"},
			want: summary{"row 0, put": 1, "row 0, take": 3}},
		"the network loses and duplicates": {text: `message m var held: bool = self == root
			action give when held { held = false send m to root } receive get: m { held = true }
			invariant i: count(v in nodes: v.held) + size(m) == 1 proof p: i`,
			scope: model.Scope{Lose: 1, Duplicate: 1}, want: summary{"row 0, lose": 1, "row 0, duplicate": 1}},
		"a ghost that can fault may be undefined": {text: `var seen: bool = false ghost var g: 0..1 = 0 ghost var h: 0..1 = 0
			input copy when not seen { h = g } input spoil { g = g + 1 } input look { seen = true }
			invariant i: forall v in nodes: v.seen implies v.h >= 0 proof p: i`, want: summary{"row 0, look": 0}},
		"a ghost that cannot fault is defined": {text: `ghost var g: bool = false ghost var h: bool = false
			input flip { g = not g } input copy { h = g } invariant i: forall v in nodes: v.h or not v.h proof p: i`, want: summary{}},
		"far more crashes are allowed than there are nodes": {text: `crashes 9223372036854775806
			invariant i: size(down) < 2 proof p: i`, want: summary{"row 0, crash": 0}},
		"a large range is measured without being listed": {text: `var x: 0..2 = 0 input up { x = (x + 1) % 3 }
			invariant i: forall v in nodes: size(v.x..1000000000) > 999999999 and max(v.x..1000000000) > min(v.x..1000000000)
			proof p: i`, want: summary{"row 0, up": 0}},
		"a type has no values": {text: `message m(n: N..1) var x: (N..1)? = none var y: bool = false
			input i(n: N..1) { y = true } receive r: m { y = true }
			invariant never: forall v in nodes: not v.y and v.x == none proof p: never`, want: summary{}},
	} {
		t.Run(name, func(t *testing.T) {
			test.scope.MinNodes = 2
			problem := problemOf(t, "protocol small "+test.text, test.scope)
			problem.MaxMessages = 3
			assert.Equal(t, test.want, agreesWithEnumeration(t, problem, 100_000))
		})
	}
}

func TestWorkersAndSymmetryChangeNoCell(t *testing.T) {
	problem := problemOf(t, `extends "arrow" proof p: lemma1, lemma2, theorem5`, model.Scope{MinNodes: 3})
	describe := func(grid *Grid) (all []string) {
		for _, row := range grid.Cells {
			for _, cell := range row {
				if e := cell.Counterexample; e != nil {
					all = append(all, fmt.Sprint(string(e.Initial.AppendKey(nil)), e.Describe(1)))
				}
			}
		}
		return all
	}
	var grids []*Grid
	for _, problem.Workers = range []int{1, 8} {
		grid, err := Decide(t.Context(), problem)
		require.NoError(t, err)
		grids = append(grids, grid)
	}
	assert.NotEmpty(t, describe(grids[0]))
	assert.Equal(t, describe(grids[0]), describe(grids[1]))

	problem.Orbit = symmetry.Trivial(3).Orbit
	plain, err := Decide(t.Context(), problem)
	require.NoError(t, err)
	assert.Equal(t, summarize(t, plain), summarize(t, grids[0]))
}

func TestWhatIsLeftOpenIsNotInductive(t *testing.T) {
	stopped := func(ctx context.Context, problem Problem) error {
		grid, err := Decide(ctx, problem)
		require.NoError(t, err)
		assert.False(t, grid.Inductive())
		assert.Zero(t, problem.Memory.Used())
		return grid.Stopped
	}
	problem := bundled(t, "path-reversal", "C", model.Scope{MinNodes: 3})[0]
	ctx, cancel := context.WithCancelCause(t.Context())
	signal := errors.New("signal")
	cancel(signal)
	assert.ErrorIs(t, stopped(ctx, problem), signal)

	problem.Memory = memory.NewBudget(10_000)
	assert.ErrorIs(t, stopped(t.Context(), problem), memory.ErrExhausted)

	huge := problemOf(t, `protocol huge var x: 0..1000000000 = 0 invariant i: true proof p: i`, model.Scope{MinNodes: 2})
	assert.ErrorContains(t, stopped(t.Context(), huge), "which is the limit")
}

func TestAnInitialStateOutsideABoundIsAnError(t *testing.T) {
	text := `protocol out var x: 0..3 in 0..3 bound low: root.x != 2 invariant i: true proof p: i`
	_, err := Decide(t.Context(), problemOf(t, text, model.Scope{MinNodes: 2}))
	assert.ErrorContains(t, err, "an initial state is outside the bound low")
}

func BenchmarkBundledProofs(b *testing.B) {
	for _, proof := range bundledProofs {
		for nodes := 3; nodes <= 4; nodes++ {
			b.Run(fmt.Sprintf("%s/%d", strings.Join(proof[:], "/"), nodes), func(b *testing.B) {
				problems := bundled(b, proof[0], proof[1], model.Scope{MinNodes: nodes})
				for b.Loop() {
					for _, problem := range problems {
						grid, err := Decide(b.Context(), problem)
						require.NoError(b, err)
						require.True(b, grid.Inductive())
					}
				}
			})
		}
	}
}
