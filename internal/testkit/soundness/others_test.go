package soundness

import (
	"bytes"
	"context"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/testkit/reference"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/traces"
)

// replay saves a result's trace and opens it again, which runs and judges it.
func (s subject) replay(t require.TestingT, result invariants.PropertyResult) {
	assert.NotContains(t, result.Reason, "could not be confirmed", result.Name)
	if result.Trace == nil {
		assert.True(t, result.Verdict != invariants.Violated || result.Unreached, "%s has no trace", result.Name)
		return
	}
	if !s.reopens {
		return
	}
	var file bytes.Buffer
	require.NoError(t, result.Trace.Render(&file, "json", traces.RenderOptions{}))
	_, err := traces.Parse(file.Bytes())
	assert.NoError(t, err, result.Name)
}

// proofTime ends the few proofs over huge types. They are then unknown, which is never wrong.
const proofTime = 300 * time.Millisecond

// proveSoundly requires that an invariant which is inductive on its own has no counterexample.
func (s subject) proveSoundly(t require.TestingT, want *reference.Result) (facts []string) {
	for _, property := range ir.Unseal(s.spec).Properties {
		if property.Kind != ir.Invariant {
			continue
		}
		options := invariants.ProofOptions{Options: s.Options}
		options.Properties = []string{property.Name}
		ctx, cancel := context.WithTimeout(context.Background(), proofTime)
		report, err := invariants.Prove(ctx, s.spec, options)
		cancel()
		require.NoError(t, err)
		facts = append(facts, "induction "+string(report.Verdict))
		if report.Verdict == invariants.Holds {
			assert.Equal(t, reference.Holds, want.Findings[property.Name].Verdict, "%s is called inductive", property.Name)
		}
		for _, result := range report.Instances[0].Properties {
			s.replay(t, result)
		}
		break // proofs cost more than all the rest
	}
	return facts
}

// simulateSoundly requires that walks find only what is there, and never in fewer steps than the shortest trace.
func (s subject) simulateSoundly(t require.TestingT, want *reference.Result, seed uint64) (facts []string) {
	options := invariants.SimulateOptions{Options: s.Options, Seed: seed, Walks: 4, Steps: 40}
	options.KeepGoing = false
	report, err := invariants.Simulate(context.Background(), s.spec, options)
	require.NoError(t, err)
	for _, result := range report.Instances[0].Properties {
		s.replay(t, result)
		assert.NotEqual(t, invariants.Holds, result.Verdict, result.Name)
		expected := want.Findings[result.Name]
		if result.Verdict == invariants.Violated && !expected.Limited {
			assert.Equal(t, reference.Violated, expected.Verdict, "a walk violates %s", result.Name)
			assert.GreaterOrEqual(t, len(result.Trace.Steps), expected.Steps, result.Name)
			facts = append(facts, "a walk violates a property of the kind "+result.Kind)
		}
	}
	return facts
}
