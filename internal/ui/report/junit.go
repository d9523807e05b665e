package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"path/filepath"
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

// junitProblem gives its reason twice: Jenkins shows the message, and GitLab only the body.
type junitProblem struct {
	Message string `xml:"message,attr"`
	Body    string `xml:",chardata"`
}

// WriteJUnit writes one test case for each instance and property, or for each expect line. A violation is
// a failure. What is unknown is an error, or is skipped if a violation elsewhere already fails the run.
func WriteJUnit(w io.Writer, doc Document) error {
	file := junitFile{Name: "arrowcheck", Suites: doc.junitSuites()}
	file.count()
	// No case shows an instance that never ran, a warning in a strict run, or a shard that had nothing to do.
	unexplained := !isClean(doc.Verdict()) && file.Failures+file.Errors == 0
	if unexplained || file.Tests == 0 {
		file.Suites = append(file.Suites, junitSuite{Name: file.Name, Cases: []junitCase{wholeRun(doc)}})
		file.count()
	}
	content, err := xml.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, content)
	return err
}

// wholeRun is the case for a verdict that no other case explains.
func wholeRun(doc Document) junitCase {
	whole := junitCase{Name: "the whole run", Class: "arrowcheck"}
	if isClean(doc.Verdict()) {
		reason := "nothing was checked, because this shard has no part of the run; " + doc.headline()
		whole.Skipped = &junitProblem{reason, reason}
		return whole
	}
	lines := []string{doc.headline()}
	for _, warning := range doc.warnings() {
		lines = append(lines, describeWarning(warning))
	}
	whole.judge(doc.Verdict(), doc.headline(), strings.Join(lines, "\n"))
	return whole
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

func newJUnitCase(name, spec string, place invariants.Place) junitCase {
	c := junitCase{Name: name, Class: className(spec)}
	if !place.Bundled {
		c.File = place.File
		c.Line = place.Line
	}
	return c
}

// className is a spec's name without a dot, since Jenkins takes what comes before the last dot for a package.
func className(spec string) string {
	name := filepath.ToSlash(filepath.Clean(spec))
	if strings.EqualFold(path.Ext(name), ".ioa") {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.ReplaceAll(name, ".", "_")
}

// judge makes the case a failure or an error, unless the verdict is a pass.
func (c *junitCase) judge(verdict invariants.Verdict, message, body string) {
	if verdict == invariants.Violated {
		c.Failure = &junitProblem{message, body}
	} else if !isClean(verdict) {
		c.Error = &junitProblem{message, body}
	}
}

func (d runDocument) junitSuites() []junitSuite {
	var suites []junitSuite
	for i := range d.run.Instances {
		instance := &d.run.Instances[i]
		suite := junitSuite{Name: instanceName(instance)}
		for j := range instance.Properties {
			property := &instance.Properties[j]
			c := newJUnitCase(property.Name+" in "+suite.Name, instance.Spec, property.Place)
			f := finding{instance, property}
			unknown := "unknown: " + property.Reason
			switch {
			case isClean(property.Verdict):
				c.Output = provisos(instance, property)
			case property.Verdict == invariants.Violated:
				c.Failure = &junitProblem{f.title(), plainText(f)}
			case d.run.Verdict == invariants.Violated:
				c.Skipped = &junitProblem{unknown, unknown}
			default:
				c.Error = &junitProblem{unknown, unknown}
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
	for _, channel := range instance.FullChannels {
		lines = append(lines, "within the capacity of "+channelName(channel))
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
		c.judge(expectation.Verdict, expectation.Message, explanation(expectation))
		suite.Cases = append(suite.Cases, c)
	}
	return suites
}
