package lemmas

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/model"
)

func mined(t *testing.T, spec *ir.Spec, upTo stage) ([]*candidate, []instanceSamples) {
	t.Helper()
	proof := &ir.Property{Kind: ir.Proof}
	configs, _, err := plan.Instances(model.Scope{MinNodes: 3}, spec, nil)
	require.NoError(t, err)
	samples, err := sample(t.Context(), configs, proof)
	require.NoError(t, err)
	candidates, err := newMiner(spec, proof, samples).candidates(t.Context(), upTo)
	require.NoError(t, err)
	return candidates, samples
}

func TestEachCandidateCanBeReadAndIsTrueOfTheSamples(t *testing.T) {
	for _, name := range []string{"arrow", "central", "token-ring"} {
		spec, err := resolve.Load(name)
		require.NoError(t, err)
		candidates, samples := mined(t, spec, stages[0])
		assert.Greater(t, len(candidates), 10, name)
		s := &search{spec: spec}
		for _, c := range candidates {
			for _, state := range interleaved(samples[0].states)[:20] {
				require.True(t, s.holds(samples[0].runner, c, state), "%s: %s", name, c.text)
			}
		}
	}
}

func TestCandidatesAreTheStrongestOfTheirForm(t *testing.T) {
	spec, err := resolve.Source(`message ping
		var asked: bool = false
		var done: bool = false
		input ask when not asked { asked = true; send ping to self }
		receive take: ping { done = true }`)
	require.NoError(t, err)
	candidates, _ := mined(t, spec, stages[len(stages)-1])
	texts := mapped(candidates, func(c *candidate) string { return c.text })
	assert.Subset(t, texts, []string{
		"forall v in nodes: v.done implies v.asked",
		"forall m in ping: m.from == m.to",
		"size(ping) + count(v in nodes: v.done) == count(v in nodes: v.asked)",
	})
	assert.NotContains(t, texts, "forall v in nodes: v.asked implies v.done")
	assert.NotContains(t, texts, "forall u, v in nodes: v.done implies u.asked or v.asked")
}

func TestZeroSumsHaveNoZeroPart(t *testing.T) {
	var quantities []summand
	for place, values := range [][]int64{{1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}, {0, 0, 1, 1}} {
		quantities = append(quantities, summand{measured: measure(quantity(0, "%c", 'a'+place), values), place: place})
	}
	written := mapped(zeroSums(quantities), func(sum []summand) string { return equation(nil, sum).text })
	assert.Equal(t, []string{"a + b == c", "d + e == f"}, written)
}
