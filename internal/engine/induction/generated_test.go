package induction

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
)

var (
	specs      = flag.Uint64("specs", 100, "how many generated specs to prove; above 1000, slow tests run too")
	mostStates = flag.Int("states", 3000, "the most well-typed states to list for one")
)

func requireFaultyStart(t *testing.T, m *machine.Machine) {
	start, err := m.NewRunner().Start(m.Config.Roots[0])
	if err != nil {
		return
	}
	for _, err := range start.States() {
		if err != nil {
			return
		}
	}
	t.Fatal("only the prover finds an error in the initial states")
}

// A longer run is: go test ./internal/engine/induction -specs 5000 -states 50000.
func TestGeneratedSpecsAgreeWithEnumeration(t *testing.T) {
	var compared, inductive int
	for seed := range *specs {
		generated := specgen.Languages()[seed/12%3].Generate(seed)
		if seed%4 == 0 {
			generated = generated.WithGhost()
		}
		loaded, err := generated.Load(t.TempDir())
		require.NoError(t, err)
		spec := ir.Unseal(loaded)
		proof := *spec.Property("induction")
		for _, other := range spec.Properties {
			if other.Kind == ir.Invariant && seed%2 == 0 {
				proof.Given = append(proof.Given, other)
			}
		}
		scope := generated.Scope()
		if seed%3 != 0 && generated.Nodes > 2 && !strings.Contains(generated.Text(), "node(") && len(spec.Roles) == 0 {
			scope.MinNodes, scope.Root, scope.Tree = 2, "", ""
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Log(generated)
			problem := problemsOf(t, spec, &proof, scope)[0]
			if isSpecFault(newProver(t.Context(), problem).prepare(&Grid{})) {
				requireFaultyStart(t, problem.Machine)
				return
			}
			for problem.MaxMessages = 3; problem.MaxMessages >= 0; problem.MaxMessages-- {
				if broken := agreesWithEnumeration(t, problem, *mostStates); broken != nil {
					if compared++; len(broken) == 0 {
						inductive++
					}
					return
				}
			}
		})
	}
	t.Logf("%d grids were compared, of which %d have no broken cell", compared, inductive)
	assert.Greater(t, compared, int(*specs/4))
	assert.Greater(t, min(inductive, compared-inductive), compared/20)
}
