// Package executiontest builds executions for tests.
package executiontest

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/model"
)

// Spec compiles a spec's text.
func Spec(t testing.TB, source string) *model.Spec {
	t.Helper()
	spec, err := model.Parse("spec.ioa", []byte(source))
	require.NoError(t, err)
	return spec
}

// Start returns an execution without steps, in the first initial state of the scope's first instance. Its states hold
// the ghosts of the named properties.
func Start(t testing.TB, spec *model.Spec, scope model.Scope, properties ...string) *execution.Execution {
	t.Helper()
	configs, _, err := plan.Instances(scope, ir.Unseal(spec), nil)
	require.NoError(t, err)
	config := configs[0]
	for _, name := range properties {
		config.Properties = append(config.Properties, ir.Unseal(spec).Property(name))
	}
	m, err := machine.New(config)
	require.NoError(t, err)
	start, err := m.NewRunner().Start(m.Config.Roots[0])
	require.NoError(t, err)
	initial, err := start.Pick(func(int) int { return 0 })
	require.NoError(t, err)
	return &execution.Execution{Machine: m, Root: m.Config.Roots[0], Initial: initial, Loop: execution.NoLoop}
}

// Then returns the execution with more steps. The script has semicolons or line breaks between them, and each is the
// start of the [Line] of exactly one enabled step. One that ends in " (stays)" is the twin of a receipt.
func Then(t testing.TB, e *execution.Execution, script string) *execution.Execution {
	t.Helper()
	e = e.With(slices.Clone(e.Steps))
	runner := e.NewRunner()
	for _, wanted := range strings.FieldsFunc(script, func(r rune) bool { return r == ';' || r == '\n' }) {
		wanted = strings.TrimSpace(wanted)
		if wanted == "" {
			continue
		}
		wanted, kept := strings.CutSuffix(wanted, " (stays)")
		var matches []*machine.Step
		var enabled []string
		for step := range runner.Steps(e.Last()) {
			line := Line(execution.Describe(e.Machine, e.Last(), step))
			enabled = append(enabled, line)
			if strings.HasPrefix(line, wanted) && kept == (step.Kind == machine.Twin) {
				matches = append(matches, step)
			}
		}
		require.Equal(t, 1, len(matches), "steps that match %q among %q", wanted, enabled)
		e.Steps = append(e.Steps, matches[0])
	}
	return e
}

// Line gives a step's node, rule, message and choices, as in "0 forward find(2) from 1".
func Line(d execution.Description) string {
	return strings.Join(strings.Fields(strings.Join(append([]string{d.Who, d.Rule, d.In}, d.Choices...), " ")), " ")
}

// Walk returns the execution with up to n more steps, chosen at random. None of them faults or leaves a bound.
func Walk(e *execution.Execution, seed uint64, n int) *execution.Execution {
	e = e.With(slices.Clone(e.Steps))
	runner := e.NewRunner()
	rng := rand.New(rand.NewPCG(seed, 0))
	for range n {
		steps := slices.DeleteFunc(slices.Collect(runner.Steps(e.Last())), func(step *machine.Step) bool { return !step.Continues() })
		if len(steps) == 0 {
			break
		}
		e.Steps = append(e.Steps, steps[rng.IntN(len(steps))])
	}
	return e
}
