// Package expect runs the expect lines of specs.
package expect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

// Suite is the outcome of the test command. Its JSON form is described by schemas/test.schema.json.
type Suite struct {
	Format       int                  `json:"format"`
	Command      string               `json:"command"`
	Verdict      invariants.Verdict   `json:"verdict"`
	Expectations []Expectation        `json:"expectations"`
	Warnings     []invariants.Warning `json:"warnings,omitempty"`
}

// Expectation is the outcome of one expect line.
type Expectation struct {
	Spec string `json:"spec"`
	Text string `json:"text"`
	invariants.Place
	Verdict invariants.Verdict   `json:"verdict"`         // holds if it is met, and violated if it is not
	Message string               `json:"message"`         // what was found
	Notes   []string             `json:"notes,omitempty"` // what a pass leaves out
	Runs    []*invariants.Report `json:"runs"`
}

// Run decides every expect line of the specs. Of the options, it uses those that are not about scope.
func Run(ctx context.Context, specs []*model.Spec, options invariants.Options) (*Suite, error) {
	suite := &Suite{Format: 1, Command: "test"}
	strict := options.Strict
	options.Strict = false // warnings are judged over all of a spec's lines
	for _, spec := range specs {
		var runs []*invariants.Report
		for _, expect := range expectsOf(ir.Unseal(spec)) {
			expectation, err := decide(ctx, spec, expect, options)
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", expectation.File, expectation.Line, err)
			}
			suite.Expectations = append(suite.Expectations, expectation)
			runs = append(runs, expectation.Runs...)
		}
		suite.Warnings = slices.Concat(suite.Warnings, sharedWarnings(runs), unsupportedGivens(ir.Unseal(spec), runs))
	}

	switch {
	case suite.Count(invariants.Violated) > 0:
		suite.Verdict = invariants.Violated
	case suite.Count(invariants.Unknown) > 0 || len(specs) == 0 || strict && len(suite.Warnings) > 0:
		suite.Verdict = invariants.Unknown
	default:
		suite.Verdict = invariants.Holds
	}
	return suite, nil
}

// Count returns how many expectations have the verdict.
func (s *Suite) Count(verdict invariants.Verdict) int {
	count := 0
	for _, expectation := range s.Expectations {
		if expectation.Verdict == verdict {
			count++
		}
	}
	return count
}

// IsProof reports whether the spec has a proof of that name.
func IsProof(spec *ir.Spec, name string) bool {
	property := spec.Property(name)
	return property != nil && property.Kind == ir.Proof
}

// expectsOf gives a spec without expect lines one that it holds at its own sizes.
func expectsOf(spec *ir.Spec) []*ir.Expect {
	if len(spec.Expects) > 0 {
		return spec.Expects
	}
	implied := &ir.Expect{Span: ir.Span{File: spec.Files[0]}, Holds: true}
	if !spec.SizedByRoles {
		implied.MinNodes = spec.MinNodes
		implied.MaxNodes = spec.MaxNodes
	}
	return []*ir.Expect{implied}
}

func describe(expect *ir.Expect) Expectation {
	file := expect.Span.File
	line, _ := expect.Span.Position()
	source := strings.Join(strings.Fields(expect.Span.Text()), " ")
	switch {
	case source != "":
	case expect.MaxNodes == 0:
		source = "expect holds at the size that the roles give (by default)"
	default:
		source = fmt.Sprintf("expect holds at %d..%d (by default)", expect.MinNodes, expect.MaxNodes)
	}
	return Expectation{
		Spec: file.Name, Text: source, Verdict: invariants.Holds,
		Place: invariants.Place{File: file.Name, Line: line, Bundled: file.Bundled},
	}
}

func decide(ctx context.Context, spec *model.Spec, expect *ir.Expect, options invariants.Options) (Expectation, error) {
	expectation := describe(expect)
	options.Scope = plan.Expecting(options.Scope, expect)
	var findings []string
	for _, names := range groups(ir.Unseal(spec), expect) {
		options.Properties = names
		run, err := search(ctx, spec, options, expect.AllSizes)
		if errors.Is(err, smt.ErrNoSolver) { // the other lines need none
			expectation.Verdict = invariants.Unknown
			expectation.Message = err.Error()
			return expectation, nil
		}
		if err != nil {
			return expectation, err
		}
		verdict, finding := judge(expect, names, run)
		if verdict != invariants.Holds && expectation.Verdict != invariants.Violated {
			expectation.Verdict = verdict
		}
		expectation.Runs = append(expectation.Runs, run)
		findings = append(findings, finding)
		for _, note := range slices.Concat(narrowings(run), mereFault(expect, run)) {
			if !slices.Contains(expectation.Notes, note) {
				expectation.Notes = append(expectation.Notes, note)
			}
		}
	}
	expectation.Message = strings.Join(findings, "; ")
	return expectation, nil
}

// groups splits an expect line's properties into runs. Each that should be violated has its own, which can stop
// at its first counterexample.
func groups(spec *ir.Spec, expect *ir.Expect) [][]string {
	if len(expect.Properties) == 0 {
		return [][]string{nil}
	}
	if !expect.Holds {
		return slices.Collect(slices.Chunk(expect.Properties, 1))
	}
	var checked, proofs []string
	for _, name := range expect.Properties {
		if IsProof(spec, name) {
			proofs = append(proofs, name)
		} else {
			checked = append(checked, name)
		}
	}
	return slices.DeleteFunc([][]string{checked, proofs}, func(names []string) bool { return names == nil })
}

func search(ctx context.Context, spec *model.Spec, options invariants.Options, allSizes bool) (*invariants.Report, error) {
	if len(options.Properties) > 0 && IsProof(ir.Unseal(spec), options.Properties[0]) {
		return invariants.Prove(ctx, spec, invariants.ProofOptions{Options: options, AllSizes: allSizes})
	}
	return invariants.Check(ctx, spec, options)
}

// judge says whether a run meets the expect line, and what it found. What is unknown meets no expectation.
func judge(expect *ir.Expect, names []string, run *invariants.Report) (invariants.Verdict, string) {
	if expect.Holds {
		return run.Verdict, run.String()
	}
	found := run.Verdict
	if len(names) == 1 {
		found = run.Property(names[0]).Verdict
	}
	switch {
	case found == invariants.Violated:
		return invariants.Holds, run.String()
	case found == invariants.Unknown && run.Verdict == invariants.Violated:
		return invariants.Violated, text.Printable(names[0]) + " was not decided, because of another violation; " + run.String()
	case found == invariants.Unknown:
		return invariants.Unknown, run.String()
	}
	return invariants.Violated, "no violation was found; " + run.String()
}
