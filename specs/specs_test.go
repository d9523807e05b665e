package specs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/specs"
)

func load(t *testing.T, name string) *model.Spec {
	t.Helper()
	spec, err := model.Load(name)
	require.NoError(t, err)
	return spec
}

func isBug(name string) bool { return strings.HasPrefix(name, "bugs/") }

func TestProtocolsShowThatTheirHardCaseHappens(t *testing.T) {
	// These two state their papers' lemmas and nothing else.
	transcribed := []string{"arrow", "path-reversal"}
	for _, name := range slices.DeleteFunc(specs.Names(), isBug) {
		spec := ir.Unseal(load(t, name))
		shown := slices.Contains(transcribed, name)
		wanted := 3
		if spec.SizedByRoles || spec.MaxNodes < wanted {
			wanted = 2 // it may be a protocol for two parties
		}
		largeEnough := false
		for _, expect := range spec.Expects {
			if !expect.Holds || expect.MaxNodes < wanted {
				continue
			}
			largeEnough = true
			shown = shown || slices.ContainsFunc(spec.Properties, func(p *ir.Property) bool {
				return p.Kind == ir.Reachable && (len(expect.Properties) == 0 || slices.Contains(expect.Properties, p.Name))
			})
		}
		assert.True(t, largeEnough, "%s is not expected to hold on %d nodes or more", name, wanted)
		assert.True(t, shown, "%s expects no reachable property to hold", name)
	}
}

func TestEachKindOfPropertyCatchesABugInAMainSpec(t *testing.T) {
	caught := map[string]bool{}
	for _, name := range specs.Names() {
		spec := ir.Unseal(load(t, name))
		if !isBug(name) || !slices.Contains([]string{"arrow", "path-reversal"}, spec.Files[1].Name) {
			continue
		}
		for _, expect := range spec.Expects {
			for _, kind := range expect.Properties {
				if property := spec.Property(kind); property != nil {
					kind = string(property.Kind)
				}
				caught[kind] = caught[kind] || !expect.Holds
			}
		}
	}
	for _, kind := range []ir.PropertyKind{ir.WellFormed, ir.Invariant, ir.Reachable, ir.Step, ir.Liveness, ir.Serializable, ir.Proof} {
		assert.True(t, caught[string(kind)], kind)
	}
}

// The test command warns only about runs that hold, so it says nothing of these.
func TestBugsFailWithoutWarnings(t *testing.T) {
	if testing.Short() {
		t.Skip("it checks every bundled bug")
	}
	for _, name := range specs.Names() {
		if !isBug(name) {
			continue
		}
		spec := load(t, name)
		options := invariants.Options{KeepGoing: true, MaxStates: 20_000}
		if program := ir.Unseal(spec); !program.SizedByRoles {
			options.MinNodes = program.MinNodes
			options.MaxNodes = max(program.MinNodes, min(4, program.MaxNodes))
		}
		report, err := invariants.Check(t.Context(), spec, options)
		require.NoError(t, err)
		assert.Empty(t, report.Warnings, name)
		// A deep bug lies beyond this budget. Its expect lines find it.
		assert.Equal(t, name == "bugs/arrow-lemma1-alone", report.Verdict == invariants.Holds, name)
	}
}
