package soundness

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/testkit/reference"
)

// A property that no bug violates might be unable to fail.
func TestEveryPropertyCatchesAPlantedBug(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testdata, "planted", "*.ioa"))
	require.NoError(t, err)
	caught := map[string][]string{}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			base, violated := checkPlantedBug(t, path)
			caught[base] = append(caught[base], violated...)
		})
	}
	for _, base := range []string{"arrow", "path-reversal"} {
		assert.Contains(t, caught[base], ir.WellFormed, base)
		for _, property := range ir.Unseal(load(t, base)).Properties {
			if property.Kind != ir.Proof {
				assert.Contains(t, caught[base], property.Name, base)
			}
		}
	}
}

// checkPlantedBug returns the spec that a bug is planted in, and the properties of that spec which it violates.
func checkPlantedBug(t *testing.T, path string) (base string, violated []string) {
	s := subject{spec: load(t, path)}
	program := ir.Unseal(s.spec)
	require.Len(t, program.Files, 2)
	require.Len(t, program.Expects, 1)
	expect := program.Expects[0]
	s.Scope = plan.Expecting(s.Scope, expect)
	s.Properties = expect.Properties
	if program.Topology == ir.Tree {
		s.Tree = "path"
	}
	result := s.reference(t, *maxStates)
	require.True(t, result.Complete)
	s.agree(t, result)
	for _, name := range expect.Properties {
		require.Equal(t, reference.Violated, result.Findings[name].Verdict, name)
		if name != ir.WellFormed {
			require.Same(t, program.Files[1], program.Property(name).Span.File, "%s must be inherited as it is", name)
		}
	}
	return program.Files[1].Name, expect.Properties
}
