// Package report writes the outcome of a command as text, JSON, JUnit or for GitHub. Each kind of outcome is a
// [Document], and each format has a file.
package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/tool/expect"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/traces"
)

// Document is what can be reported.
type Document interface {
	// Verdict decides every format and the exit code.
	Verdict() invariants.Verdict

	data() any        // for JSON
	headline() string // the verdict and its scope, in one line
	warnings() []invariants.Warning
	traces() []*traces.Trace // those that are worth saving

	writeText(*page) // all that comes before the warnings and the headline
	junitSuites() []junitSuite
	annotations() []annotation // all but those of the warnings, the gravest first
	summarySections() []string
}

// OfRun is the document of a check, a simulation or a proof.
func OfRun(run *invariants.Report) Document {
	if run.Command == "prove" && len(run.Specs) == 1 {
		return proofDocument{runDocument{run}}
	}
	return runDocument{run}
}

// OfSuite is the document of the test command.
func OfSuite(suite *expect.Suite) Document { return suiteDocument{suite} }

type runDocument struct{ run *invariants.Report }

func (d runDocument) Verdict() invariants.Verdict    { return d.run.Verdict }
func (d runDocument) data() any                      { return d.run }
func (d runDocument) headline() string               { return d.run.String() }
func (d runDocument) warnings() []invariants.Warning { return d.run.Warnings }

func (d runDocument) findings() []finding {
	var findings []finding
	for i := range d.run.Instances {
		instance := &d.run.Instances[i]
		for j := range instance.Properties {
			property := &instance.Properties[j]
			if property.Trace != nil {
				findings = append(findings, finding{instance, property})
			}
		}
	}
	return findings
}

// counterexamples gives the first for each property, which is on the smallest instance.
func (d runDocument) counterexamples() []finding {
	var first []finding
	seen := map[[2]string]bool{}
	for _, f := range d.findings() {
		key := [2]string{f.instance.Spec, f.property.Name}
		if f.property.Verdict == invariants.Violated && !seen[key] {
			seen[key] = true
			first = append(first, f)
		}
	}
	return first
}

func (d runDocument) instancesOf(spec *invariants.SpecResult) []*invariants.InstanceResult {
	var instances []*invariants.InstanceResult
	for i := range d.run.Instances {
		if d.run.Instances[i].Spec == spec.Name {
			instances = append(instances, &d.run.Instances[i])
		}
	}
	return instances
}

type suiteDocument struct{ suite *expect.Suite }

func (d suiteDocument) Verdict() invariants.Verdict    { return d.suite.Verdict }
func (d suiteDocument) data() any                      { return d.suite }
func (d suiteDocument) warnings() []invariants.Warning { return d.suite.Warnings }

func (d suiteDocument) headline() string {
	line := fmt.Sprintf("%s: %d of %s met", outcomeWord(d.suite.Verdict), d.suite.Count(invariants.Holds),
		text.Count(len(d.suite.Expectations), "expectation"))
	if unknown := d.suite.Count(invariants.Unknown); unknown > 0 {
		line += fmt.Sprintf(", %d not decided", unknown)
	}
	if len(d.suite.Warnings) > 0 {
		line += ", " + text.Count(len(d.suite.Warnings), "warning")
	}
	return line
}

// outcomeWord keeps "holds" and "violated" for properties, since a violation can be what is expected.
func outcomeWord(verdict invariants.Verdict) string {
	switch verdict {
	case invariants.Holds:
		return "ok"
	case invariants.Violated:
		return "FAIL"
	default:
		return "unknown"
	}
}

// surprises lists the counterexamples that explain why an expectation was not met.
func surprises(expectation expect.Expectation) []finding {
	var findings []finding
	for _, run := range expectation.Runs {
		if expectation.Verdict == invariants.Violated {
			findings = append(findings, runDocument{run}.counterexamples()...)
		}
	}
	return findings
}

// explanation says what was found for an expect line, with any counterexample that it did not expect.
func explanation(expectation expect.Expectation) string {
	return joinNonEmpty("\n\n", expectation.Message, plainText(surprises(expectation)...))
}

// finding is a property's trace on an instance.
type finding struct {
	instance *invariants.InstanceResult
	property *invariants.PropertyResult
}

func (f finding) title() string {
	return fmt.Sprintf("%s is violated in %s", f.property.Name, instanceName(f.instance))
}

// instanceName tells an instance from the others of its run.
func instanceName(instance *invariants.InstanceResult) string {
	name := instance.Spec + " on " + text.Count(instance.Nodes, "node")
	if instance.AllSizes {
		name = instance.Spec + " on " + instance.Sizes() + " nodes"
	}
	if instance.Tree != "" {
		name += ", tree " + instance.Tree
	}
	if len(instance.Roots) == 1 && instance.Roots[0] != "0" {
		name += ", root " + instance.Roots[0]
	}
	return name
}

func placeName(place invariants.Place) string {
	if place.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", place.File, place.Line)
}

// canBeAllowed reports whether a warning is about an unused part of a spec, which an allow line can name.
func canBeAllowed(warning invariants.Warning) bool {
	return slices.Contains([]string{"rule", "message", "premise", "event"}, warning.Kind)
}

func describeWarning(warning invariants.Warning) string {
	return joinNonEmpty(": ", placeName(warning.Place), warning.Message)
}

func joinNonEmpty(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
