package translate

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
)

// What the formulas mean is tested with a solver, in the package above. These tests need none.

func TestConstantClaimsSimplifyToTheirTruth(t *testing.T) {
	for claim, want := range map[string]bool{
		"100 / -3 == -34 and 100 % -3 == -2 and -7 / 2 == -4 and -7 % 2 == 1": true,
		"1 / 0 == 0 or true":                             false,
		"true or 1 / 0 == 0":                             true,
		"exists i in 0..1: 1 / i == 1":                   false,
		"9223372036854775806 + 1 > 0":                    false,
		"size({1, 2} + {2, 3}) == 3":                     true,
		"sum(x in [2, 2, 5]: x) == 9":                    true,
		"[x * 2 for x in {3, 1} if x > 0] == [2, 6]":     true,
		"([1, 2] + [3])[-4..1] == [1, 2]":                true,
		"head(tail([1])) == 1":                           false,
		"min({4, 2, 9}) == 2 and max({4, 2, 9}) == 9":    true,
		"{k: k + 1 for k in 0..2}[3] == 4":               false,
		"one_of(true, false) and not one_of(true, true)": true,
	} {
		spec, err := resolve.Source("invariant i: " + claim)
		require.NoError(t, err)
		step, err := System{Config: machine.Config{Spec: spec}}.Start(t.Context())
		require.NoError(t, err)
		holds, err := step.After(spec.Property("i"))
		require.NoError(t, err)
		assert.Same(t, step.World().Truth(want), holds, claim)
	}
}

// A variable that escapes its quantifier would be taken for any value that suits the solver.
func TestGeneratedSpecsGiveClosedFormulasOrNameALine(t *testing.T) {
	seeds := uint64(240)
	if testing.Short() {
		seeds = 30
	}
	var translated, refused int
	for seed := range seeds {
		generated := specgen.Languages()[seed%3].Generate(seed).WithGhost()
		loaded, err := generated.Load(t.TempDir())
		require.NoError(t, err)
		spec := ir.Unseal(loaded)
		check := func(err error, formulas ...*smt.Term) bool {
			if why, ok := errors.AsType[*Untranslatable](err); ok {
				refused++
				require.NotNil(t, why.Span.File, "%v\n%s", err, generated)
				return false
			}
			require.NoError(t, err)
			translated++
			for _, formula := range formulas {
				require.True(t, formula.Closed(), generated)
			}
			return true
		}
		checkStep := func(step *Step, err error) {
			if !check(err, append(append(smt.Formulas(step.Facts), step.Faults...), step.Continues)...) {
				return
			}
			for _, property := range spec.Properties {
				if property.Kind == ir.Invariant {
					holds, err := step.After(property)
					check(err, holds)
				}
			}
		}
		system := System{Config: machine.Config{Spec: spec, Budgets: map[machine.MoveKind]int{machine.Lose: 1, machine.Duplicate: 1}}}
		checkStep(system.Start(t.Context()))
		for _, move := range system.Moves() {
			checkStep(system.Take(t.Context(), move))
		}
	}
	assert.Greater(t, translated, 4*refused)
}
