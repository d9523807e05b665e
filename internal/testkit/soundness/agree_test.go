package soundness

import (
	"context"
	"encoding/json"
	"flag"
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/testkit/reference"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

var maxStates = flag.Int("states", 2000, "the most states that the reference checker searches")

// subject is one instance of a spec, with the properties to decide.
type subject struct {
	spec *model.Spec
	invariants.Options
	reopens bool // the engine replays each trace before it gives it; this also saves each and opens it again
}

func (s subject) withoutSymmetry() subject {
	s.NoSymmetry = true
	return s
}

func (s subject) report(t require.TestingT) *invariants.Report {
	report, err := invariants.Check(context.Background(), s.spec, s.Options)
	require.NoError(t, err)
	require.Len(t, report.Instances, 1)
	return report
}

// check runs the engine, and replays each trace that it gives.
func (s subject) check(t require.TestingT) *invariants.InstanceResult {
	instance := &s.report(t).Instances[0]
	for _, result := range instance.Properties {
		s.replay(t, result)
	}
	return instance
}

func (s subject) json(t require.TestingT, workers int) string {
	s.Workers = workers
	text, err := json.Marshal(s.report(t))
	require.NoError(t, err)
	return string(text)
}

func (s subject) reference(t require.TestingT, maxStates int) *reference.Result {
	result, err := reference.Check(s.config(t), maxStates)
	require.NoError(t, err)
	return result
}

func (s subject) config(t require.TestingT) machine.Config {
	program := ir.Unseal(s.spec)
	selected := program.Properties
	if len(s.Properties) > 0 {
		selected = nil
		for _, name := range s.Properties {
			if name != ir.WellFormed {
				selected = append(selected, program.Property(name))
			}
		}
	}
	configs, _, err := plan.Instances(s.Scope, program, selected)
	require.NoError(t, err)
	require.Len(t, configs, 1)
	return configs[0]
}

// finding puts a result of the engine in the reference's terms.
func finding(result invariants.PropertyResult) reference.Finding {
	found := reference.Finding{Verdict: string(result.Verdict), Steps: reference.NoTrace}
	if result.Unreached {
		found.Verdict = reference.Violated
	}
	if result.Trace != nil && result.Verdict != invariants.Unknown {
		found.Steps = len(result.Trace.Steps)
	}
	return found
}

// isTooLargeAFormula reports that the engine refused a formula at its stated limit.
func isTooLargeAFormula(result invariants.PropertyResult) bool {
	return result.Verdict == invariants.Unknown && strings.HasPrefix(result.Reason, "its automaton has more than")
}

// sameFindings compares the properties that both checkers were given.
func sameFindings(t require.TestingT, want *reference.Result, got *invariants.InstanceResult, what string) {
	for _, result := range got.Properties {
		expected, known := want.Findings[result.Name]
		switch {
		case !known || isTooLargeAFormula(result):
		case expected.Limited: // the two checkers give up at different points
			assert.False(t, result.Kind == string(ir.Serializable) && result.Verdict == invariants.Holds, "%s: %s", what, result.Name)
		case expected.Steps == reference.NoTrace: // a loop need not be the shortest
			assert.Equal(t, expected.Verdict, finding(result).Verdict, "%s: %s %s", what, result.Name, result.Reason)
		default:
			assert.Equal(t, expected, finding(result), "%s: %s %s", what, result.Name, result.Reason)
		}
	}
}

// searchedAll reports whether the counts are final. Once well_formed fails, the engine may have nothing left to decide.
func searchedAll(t require.TestingT, want *reference.Result, got *invariants.InstanceResult, what string) bool {
	assert.True(t, got.Complete || want.Findings[ir.WellFormed].Verdict == reference.Violated, "%s: the search is complete", what)
	return got.Complete
}

func sameCounts(t require.TestingT, want *reference.Result, got *invariants.InstanceResult, what string) {
	if searchedAll(t, want, got, what) {
		assert.EqualValues(t, want.States, got.States, "%s: states", what)
		assert.EqualValues(t, want.Transitions, got.Transitions, "%s: transitions", what)
	}
}

// agree holds the engine, with and without symmetry, against a complete search of the reference.
// It returns the result with symmetry.
func (s subject) agree(t require.TestingT, want *reference.Result) *invariants.InstanceResult {
	s.KeepGoing = true
	full := s.withoutSymmetry().check(t)
	assert.Len(t, full.Properties, len(want.Findings))
	sameFindings(t, want, full, "symmetry off")
	sameCounts(t, want, full, "symmetry off")

	reduced := s.check(t)
	sameFindings(t, want, reduced, "symmetry on")
	if searchedAll(t, want, reduced, "symmetry on") {
		assert.Contains(t, orbitCounts(want, int(reduced.Symmetry.Int64())), int(reduced.States), "orbits")
	}
	return reduced
}

// orbitCounts gives the number of orbits under each group of a size, which is all that a report says of its group.
func orbitCounts(want *reference.Result, size int) []int {
	if size == 1 {
		return []int{want.States}
	}
	var counts []int
	var tried []reference.Group
	for _, group := range want.Groups() {
		isSame := func(other reference.Group) bool { return slices.EqualFunc(group, other, slices.Equal) }
		if len(group) == size && !slices.ContainsFunc(tried, isSame) {
			tried = append(tried, group)
			counts = append(counts, want.Orbits(group))
		}
	}
	return counts
}
