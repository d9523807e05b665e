package eval_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/model"
)

// requireSameWithALedger evaluates the invariants of a spec along a walk, afresh and with kept results. It returns how
// often one of them changed its value.
func requireSameWithALedger(t *testing.T, walk *execution.Execution, about string) (changes int) {
	t.Helper()
	m := walk.Machine
	fresh, keeping := m.NewEvaluator(), m.NewEvaluator()
	keeping.KeepResults()
	var plain, kept []func() (value.Value, *eval.Fault)
	for _, property := range m.Spec.Properties {
		if property.Kind == ir.Invariant || property.Kind == ir.Reachable {
			plain = append(plain, fresh.Value(property.Cond))
			kept = append(kept, keeping.Value(property.Cond))
		}
	}
	latest := make([]int64, len(plain))
	keeping.SetState(walk.Initial)
	for k := 1; k <= len(walk.Steps); k++ {
		fresh.SetState(walk.State(k))
		keeping.SetNext(walk.State(k))
		keeping.Advance()
		for i := range plain {
			want, wantFault := plain[i]()
			got, gotFault := kept[i]()
			require.Equal(t, wantFault == nil, gotFault == nil, "claim %d in state %d of %s", i, k, about)
			require.True(t, wantFault != nil || want == got, "claim %d in state %d of %s", i, k, about)
			if k > 1 && want.N != latest[i] {
				changes++
			}
			latest[i] = want.N
		}
	}
	return changes
}

func TestKeptResultsFollowEachWayToReadAState(t *testing.T) {
	spec := executiontest.Spec(t, `
		network unordered lossy capacity 1
		crashes 3
		message m(about: node?, n: 0..1)
		global var flag: bool = false
		var next: node? = none
		var on: bool = false
		restart { }
		input flip when self == root { flag = not flag }
		input toggle { on = not on }
		input tell(v: node, w: node?) when on { send m(w, 1) to v }
		receive take: m(w, n) { next = w }
		def G = [v -> v.next for v in nodes if v.next != none]
		def told(v: node) = count(x in m: x.to == v and x.n == 1)
		reachable own: count(v in nodes: v.on) % 2 == 0
		reachable others: count(v in nodes: v.next != none and v.next.on) % 2 == 0
		reachable pointed_at: count(v in nodes: exists u in nodes: u.next == v) % 2 == 0
		reachable at_nobody: count(v in nodes: count(u in nodes - {v}: u.next == none) == 1) % 2 == 0
		reachable self_loops: count(v in nodes: exists u in nodes - {v}: u.next == u) % 2 == 0
		reachable by_field: count(v in nodes: exists x in m: x.about == v) % 2 == 0
		reachable by_def: count(v in nodes: told(v) == 1) % 2 == 0
		reachable by_sender: count(v in nodes: exists x in m: v == x.from and x.to.on) % 2 == 0
		reachable by_scan: count(v in nodes: forall x in m: x.about != v) % 2 == 0
		reachable by_size: count(v in nodes: v.on and size(m) % 2 == 0) % 2 == 0
		reachable by_graph: count(v in nodes: reaches(G, v, root)) % 2 == 0
		reachable by_global: count(v in nodes: v == root and flag) == 0
		reachable by_down: count(v in nodes: v in down) % 2 == 0
		reachable by_quiet: count(v in nodes: v == root and quiet) == 0
		reachable faults: count(v in nodes: v.next.on) == 0`)
	for seed := range uint64(6) {
		start := executiontest.Start(t, spec, model.Scope{MinNodes: 4, MaxNodes: 4})
		assert.Greater(t, requireSameWithALedger(t, executiontest.Walk(start, seed, 200), "the spec"), 100)
	}
}

func TestKeptResultsOnGeneratedSpecs(t *testing.T) {
	seeds := uint64(600)
	if testing.Short() {
		seeds = 60
	}
	changes := 0
	for sample := range executiontest.Generated(t, seeds, func(_ uint64, all []*ir.Property) []*ir.Property { return all }) {
		if start := firstState(sample.Config); start != nil {
			changes += requireSameWithALedger(t, executiontest.Walk(start, sample.Seed, 30), sample.About)
		}
	}
	assert.Greater(t, changes, int(seeds/4))
}

// firstState returns nil for an instance that is in error.
func firstState(config machine.Config) *execution.Execution {
	m, err := machine.New(config)
	if err != nil {
		return nil
	}
	start, err := m.NewRunner().Start(m.Config.Roots[0])
	if err != nil {
		return nil
	}
	initial, err := start.Pick(func(int) int { return 0 })
	if err != nil {
		return nil
	}
	return &execution.Execution{Machine: m, Root: m.Config.Roots[0], Initial: initial, Loop: execution.NoLoop}
}
