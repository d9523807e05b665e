package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/invariants"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

// junitCase has a name that is unique in its file, because GitLab drops a case whose name it has seen.
type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"` // what a pass leaves out
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Body    string `xml:",chardata"`
}

// WriteJUnit writes one test case for each instance and property, or for each expect line. A violation is
// a failure. What is unknown is an error, or is skipped if a violation elsewhere already fails the run.
func WriteJUnit(w io.Writer, doc Document) error {
	file := junitFile{Name: "arrowcheck", Suites: doc.junitSuites()}
	file.count()
	if !isClean(doc.Verdict()) && file.Failures+file.Errors == 0 {
		// No case shows an instance that never ran, or a warning in a strict run.
		lines := []string{doc.headline()}
		for _, warning := range doc.warnings() {
			lines = append(lines, placeName(warning.Place)+": "+warning.Message)
		}
		whole := junitCase{Name: "the whole run", Class: file.Name}
		whole.Error = &junitProblem{doc.headline(), strings.Join(lines, "\n")}
		file.Suites = append(file.Suites, junitSuite{Name: file.Name, Cases: []junitCase{whole}})
		file.count()
	}
	content, err := xml.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, content)
	return err
}

func (f *junitFile) count() {
	f.junitCounts = junitCounts{}
	for i := range f.Suites {
		suite := &f.Suites[i]
		suite.junitCounts = junitCounts{}
		for _, c := range suite.Cases {
			suite.add(c)
			f.add(c)
		}
	}
}

func (counts *junitCounts) add(c junitCase) {
	counts.Tests++
	switch {
	case c.Failure != nil:
		counts.Failures++
	case c.Error != nil:
		counts.Errors++
	case c.Skipped != nil:
		counts.Skipped++
	}
}

func newJUnitCase(name, class string, place invariants.Place) junitCase {
	c := junitCase{Name: name, Class: class}
	if !place.Bundled {
		c.File, c.Line = place.File, place.Line
	}
	return c
}

func (d runDocument) junitSuites() []junitSuite {
	var suites []junitSuite
	for i := range d.run.Instances {
		instance := &d.run.Instances[i]
		suite := junitSuite{Name: instanceName(instance)}
		for j := range instance.Properties {
			property := &instance.Properties[j]
			c := newJUnitCase(property.Name+" in "+suite.Name, instance.Spec, property.Place)
			switch f := (finding{instance, property}); {
			case isClean(property.Verdict):
				c.Output = provisos(instance, property)
			case property.Verdict == invariants.Violated:
				c.Failure = &junitProblem{f.title(), plainText(f)}
			case d.run.Verdict == invariants.Violated:
				c.Skipped = &junitProblem{Message: "unknown: " + property.Reason}
			default:
				c.Error = &junitProblem{Message: "unknown: " + property.Reason}
			}
			suite.Cases = append(suite.Cases, c)
		}
		suites = append(suites, suite)
	}
	return suites
}

func provisos(instance *invariants.InstanceResult, property *invariants.PropertyResult) string {
	var lines []string
	for _, bound := range instance.Bounds {
		lines = append(lines, "within the bound "+bound)
	}
	if proof := property.Proof; proof != nil && len(proof.Unproved) > 0 {
		lines = append(lines, "assuming "+strings.Join(proof.Unproved, ", "))
	}
	return strings.Join(lines, "\n")
}

func (d suiteDocument) junitSuites() []junitSuite {
	var suites []junitSuite
	for _, expectation := range d.suite.Expectations {
		if len(suites) == 0 || suites[len(suites)-1].Name != expectation.Spec {
			suites = append(suites, junitSuite{Name: expectation.Spec})
		}
		suite := &suites[len(suites)-1]
		c := newJUnitCase(expectation.Spec+": "+expectation.Text, expectation.Spec, expectation.Place)
		if slices.ContainsFunc(suite.Cases, func(other junitCase) bool { return other.Name == c.Name }) {
			c.Name += fmt.Sprintf(" (%d)", len(suite.Cases)+1)
		}
		c.Output = strings.Join(expectation.Notes, "\n")
		problem := &junitProblem{expectation.Message, joinNonEmpty("\n\n", expectation.Message, plainText(surprises(expectation)...))}
		if expectation.Verdict == invariants.Violated {
			c.Failure = problem
		} else if !isClean(expectation.Verdict) {
			c.Error = problem
		}
		suite.Cases = append(suite.Cases, c)
	}
	return suites
}
