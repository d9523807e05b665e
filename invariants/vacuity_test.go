package invariants

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATemporalPremiseThatIsNeverTrueGetsAWarning(t *testing.T) {
	const counting = "sizes 2\nvar x: 0..2 = 0\naction up when x < 2 { x = x + 1 }\ntemporal p: forall v in nodes: "
	for formula, warning := range map[string]string{
		"v.x == 1 leadsto v.x == 2":                                "",
		"v.x > 2 leadsto false":                                    "the premise `v.x > 2` was never true",
		"v.x == 0 implies eventually v.x == 2":                     "",
		"v.x == 1 implies eventually false":                        "the premise `v.x == 1` was never true in a first state",
		"always (v.x == 1 implies eventually v.x == 2)":            "",
		"(always eventually v.x == 2) implies eventually v.x == 1": "",
		"(always eventually v.x == 1) implies eventually false":    "the premise `always eventually v.x == 1` was never true",
		"(always v.x == 2) leadsto v.x == 2":                       "",
		"always (v.x > 2 implies false)":                           "the premise `v.x > 2` was never true",
	} {
		spec := specFrom(t, counting+formula)
		checked, err := Check(t.Context(), spec, Options{})
		require.NoError(t, err)
		walked, err := Simulate(t.Context(), spec, SimulateOptions{Walks: 3, Steps: 20})
		require.NoError(t, err)
		for _, report := range []*Report{checked, walked} {
			assert.True(t, report.Verdict.clean(), formula)
			if warning == "" {
				assert.Empty(t, report.Warnings, "%s: %s", report.Command, formula)
			} else if assert.Len(t, report.Warnings, 1, "%s: %s", report.Command, formula) {
				assert.Contains(t, report.Warnings[0].Message, warning)
			}
		}
	}
}
