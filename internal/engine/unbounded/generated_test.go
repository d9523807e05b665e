package unbounded_test

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/engine/explicit"
	"github.com/arrowcheck/arrowcheck/internal/engine/induction"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
)

var (
	specs     = flag.Uint64("specs", 18, "how many generated specs to prove for all sizes")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first")
)

// tally counts what a comparison has met.
type tally struct{ proofs, proved, broken, undecided int }

// A longer run is: go test ./internal/engine/unbounded -run Generated -specs 1000 -timeout 0.
func TestGeneratedSpecsHaveNoProvedCellThatOneSizeBreaks(t *testing.T) {
	tooltest.Program(t, "z3")
	count := *specs
	if testing.Short() {
		count = 3
	}
	var met tally
	// Whole proofs are rare, so a short run of seeds can lack them by chance. It then goes on for a while.
	lacksProofs := func() bool { return !testing.Short() && met.proofs <= int(count/10) }
	for done := uint64(0); done < count || done < 2*count && lacksProofs(); done++ {
		seed := *firstSeed + done
		generated := specgen.Languages()[seed%3].Generate(seed)
		if seed%4 == 0 {
			generated = generated.WithGhost()
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) { met.compare(t, generated) })
	}
	t.Logf("%d whole proofs and %d cells hold for all sizes; one size breaks %d cells; %d are neither",
		met.proofs, met.proved, met.broken, met.undecided)
	assert.Greater(t, met.proved, 3*met.undecided)
	if !testing.Short() {
		assert.Greater(t, met.broken, int(count/2))
		assert.Greater(t, met.proofs, int(count/10))
	}
}

// compare gives the solver no help from counterexamples, so that it has every chance to prove a broken cell.
func (met *tally) compare(t *testing.T, generated specgen.Spec) {
	loaded, err := generated.Load(t.TempDir())
	require.NoError(t, err)
	spec := *ir.Unseal(loaded)
	spec.MinNodes = generated.Nodes
	proofs := []*ir.Property{spec.Property("induction")}
	configs, _, err := plan.Instances(generated.Scope(), &spec, proofs)
	require.NoError(t, err)
	job := jobOn(configs[0])
	job.MaxStates = 2000

	onOne, err := induction.Engine{MaxMessages: 3, Reachable: explicit.Engine{}}.Decide(t.Context(), job)
	if _, inSpec := errors.AsType[*eval.Fault](err); inSpec {
		return
	}
	require.NoError(t, err)
	onAll, err := unbounded.Engine{Solvers: []string{"z3"}, Efforts: []int{1}}.Decide(t.Context(), job)
	require.NoError(t, err, generated)

	decision := onAll.Decisions[proofs[0]]
	if decision.Verdict == engine.Holds {
		met.proofs++
	}
	isOpen := func(cell engine.Cell) bool { return cell.Verdict != engine.Holds }
	for _, cell := range onOne.Decisions[proofs[0]].Proof.Cells {
		at := slices.IndexFunc(decision.Proof.Cells, func(other engine.Cell) bool { return other.String() == cell.String() })
		switch {
		case cell.Verdict == engine.Violated:
			met.broken++
			require.True(t, at >= 0 && isOpen(decision.Proof.Cells[at]), "%s is broken, yet proved\n%s", &cell, generated)
		case at >= 0 && isOpen(decision.Proof.Cells[at]):
			met.undecided++
			t.Logf("%s: %s", &cell, decision.Proof.Cells[at].Reason)
		default:
			met.proved++
		}
	}
}
