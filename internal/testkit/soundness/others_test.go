package soundness

import (
	"bytes"
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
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

// splicedStates is how many states the reference tries against a proof.
const splicedStates = 30

// proveSoundly requires that an invariant which is inductive on its own has no counterexample, nor a step that breaks it.
func (s subject) proveSoundly(t require.TestingT, want *reference.Result, random *rand.Rand) []string {
	property := s.worthProving(want, random)
	if property == nil {
		return nil
	}
	options := invariants.ProofOptions{Options: s.Options}
	options.Properties = []string{property.Name}
	ctx, cancel := context.WithTimeout(context.Background(), proofTime)
	defer cancel()
	report, err := invariants.Prove(ctx, s.spec, options)
	require.NoError(t, err)
	if report.Verdict == invariants.Holds {
		assert.Equal(t, reference.Holds, want.Findings[property.Name].Verdict, "%s is called inductive", property.Name)
		assert.False(t, want.RefutesInduction(property, random, splicedStates), "a step breaks %s, which is called inductive", property.Name)
	}
	for _, instance := range report.Instances {
		for _, result := range instance.Properties {
			s.replay(t, result)
		}
	}
	return []string{"induction " + string(report.Verdict)}
}

// worthProving mostly picks an invariant that is true at first, so that its proof turns on the steps. It may return nil.
func (s subject) worthProving(want *reference.Result, random *rand.Rand) *ir.Property {
	trueAtFirst := random.IntN(4) > 0
	candidates := slices.DeleteFunc(slices.Clone(ir.Unseal(s.spec).Properties), func(p *ir.Property) bool {
		return p.Kind != ir.Invariant || trueAtFirst && want.Findings[p.Name].Steps == 0
	})
	if len(candidates) == 0 {
		return nil
	}
	return candidates[random.IntN(len(candidates))]
}

// takeEveryRoot checks and proves the instance that a user gets who names no tree, if that is one with several roots.
func (s subject) takeEveryRoot(t require.TestingT, nodes, maxStates int, random *rand.Rand) []string {
	s.Tree = "all"
	s.Root = ""
	s.MinNodes = min(nodes, 3) // so few have one shape
	program := ir.Unseal(s.spec)
	configs, _, err := plan.Instances(s.Scope, program, program.Properties)
	if err != nil || len(configs) > 1 || len(configs[0].Roots) == 1 {
		return nil
	}
	want, err := reference.CheckSmall(configs[0], maxStates)
	if err != nil || want.Findings["serial"].Limited {
		return nil
	}
	sameFindings(t, want, s.check(t), "every root")
	return append(s.proveSoundly(t, want, random), "every root")
}

// stopSoundly requires that a search which a budget or a violation ends early says nothing false.
func (s subject) stopSoundly(t require.TestingT, want *reference.Result, random *rand.Rand) []string {
	s.MaxStates = 1 + random.Int64N(int64(want.States))
	s.KeepGoing = random.IntN(2) == 0
	for _, result := range s.check(t).Properties {
		expected := want.Findings[result.Name]
		found := finding(result)
		if found.Verdict != reference.Unknown && expected.Verdict != reference.Unknown {
			assert.Equal(t, expected.Verdict, found.Verdict, "%s within %d states", result.Name, s.MaxStates)
		}
	}
	return []string{"stopped early"}
}

// resumeSoundly requires that a run which is interrupted, and goes on from its checkpoint, reports what an unbroken one does.
func (s subject) resumeSoundly(t require.TestingT, folder string, random *rand.Rand) []string {
	unbroken := s.json(t, 1)
	s.WorkDir = filepath.Join(folder, "work")
	require.NoError(t, os.RemoveAll(s.WorkDir))

	ctx, interrupt := context.WithCancel(context.Background())
	defer interrupt()
	interrupted := s.Options
	reportsLeft := 1 + random.IntN(8)
	interrupted.Progress = func(invariants.Progress) {
		reportsLeft--
		if reportsLeft == 0 {
			interrupt()
		}
	}
	_, err := invariants.Check(ctx, s.spec, interrupted)
	require.NoError(t, err)
	assert.Equal(t, unbroken, s.json(t, 1), "resumed")
	if ctx.Err() == nil {
		return []string{"repeated from a checkpoint"}
	}
	return []string{"interrupted and resumed"}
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
			// A walk may find a fair loop that is shorter than the way to a fault in the formula.
			if result.Kind != string(ir.Liveness) && result.Kind != string(ir.Temporal) {
				assert.GreaterOrEqual(t, len(result.Trace.Steps), expected.Steps, result.Name)
			}
			facts = append(facts, "a walk violates a property of the kind "+result.Kind)
		}
	}
	return facts
}
