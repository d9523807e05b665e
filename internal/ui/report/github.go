package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// GitHub's limits. It drops, without a word, the annotations of a step that come after the tenth.
const (
	maxAnnotations     = 10
	maxAnnotationChars = 4096
)

// The levels of an annotation.
const (
	levelError   = "error"
	levelWarning = "warning"
	levelNotice  = "notice"
)

// annotation is a workflow command that marks a line of a pull request.
type annotation struct {
	level          string
	place          invariants.Place
	title, message string
}

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// WriteAnnotations writes workflow commands for the failures and then for the warnings, and a line with the verdict.
func WriteAnnotations(w io.Writer, doc Document) error {
	annotations := doc.annotations()
	for _, warning := range doc.warnings() {
		annotations = append(annotations, annotation{levelWarning, warning.Place, warningTitle(warning), text.Printable(warning.Message)})
	}
	var lines strings.Builder
	for _, a := range withinLimit(annotations) {
		lines.WriteString(a.String() + "\n")
	}
	lines.WriteString(doc.headline() + "\n")
	_, err := io.WriteString(w, lines.String())
	return err
}

func warningTitle(warning invariants.Warning) string {
	if canBeAllowed(warning) {
		return "unused " + warning.Kind
	}
	return "a pass that says little"
}

// withinLimit keeps the first annotations, and folds those that GitHub would drop into one that counts and lists them.
func withinLimit(annotations []annotation) []annotation {
	if len(annotations) <= maxAnnotations {
		return annotations
	}
	const kept = maxAnnotations - 1
	rest := annotations[kept:]
	var lines []string
	for _, a := range rest {
		firstLine, _, _ := strings.Cut(a.message, "\n")
		lines = append(lines, text.Printable(joinNonEmpty(": ", placeName(a.place), a.title, firstLine)))
	}
	folded := annotation{level: rest[0].level, title: fmt.Sprintf("and %d more", len(rest)), message: strings.Join(lines, "\n")}
	return append(annotations[:kept:kept], folded)
}

// undecided gives an annotation for an unknown verdict, which fails a step although no line may be to blame.
func undecided(doc Document) []annotation {
	if doc.Verdict() != invariants.Unknown {
		return nil
	}
	return []annotation{{level: levelError, title: "arrowcheck", message: doc.headline()}}
}

func (a annotation) String() string {
	properties := "title=" + escapeProperty.Replace(text.Printable(a.title))
	if a.place.File != "" && !a.place.Bundled {
		file := text.Printable(escapeProperty.Replace(filepath.ToSlash(filepath.Clean(a.place.File))))
		properties = fmt.Sprintf("file=%s,line=%d,%s", file, a.place.Line, properties)
	}
	return fmt.Sprintf("::%s %s::%s", a.level, properties, escapeMessage.Replace(shorten(a.message)))
}

// shorten cuts the middle out of a long message: a trace ends with what matters most.
func shorten(message string) string {
	const gap = "\n...\n"
	chars := []rune(message)
	if len(chars) <= maxAnnotationChars {
		return message
	}
	half := (maxAnnotationChars - len(gap)) / 2
	return string(chars[:half]) + gap + string(chars[len(chars)-half:])
}

func (d runDocument) annotations() []annotation { return append(undecided(d), d.violations()...) }

func (d runDocument) violations() []annotation {
	var annotations []annotation
	counterexamples := d.counterexamples()
	for _, spec := range d.run.Specs {
		for _, property := range spec.Properties {
			if property.Verdict != invariants.Violated {
				continue
			}
			a := annotation{levelError, property.Place, property.Name + " is violated", text.Printable(property.Reason)}
			if a.place.File == "" || a.place.Bundled { // the property is built in or inherited: mark the user's file
				a.place = invariants.Place{File: spec.Name, Line: 1, Bundled: spec.Bundled}
			}
			for _, f := range counterexamples {
				if f.instance.Spec == spec.Name && f.property.Name == property.Name {
					a.message = plainText(f)
				}
			}
			annotations = append(annotations, a)
		}
	}
	return annotations
}

// annotations marks the expect lines that are not met, then the properties to blame, then the lines left undecided.
func (d suiteDocument) annotations() []annotation {
	var unmet, blamed, open []annotation
	for _, expectation := range d.suite.Expectations {
		if expectation.Verdict == invariants.Holds {
			continue
		}
		a := annotation{levelError, expectation.Place, "not met: " + expectation.Text, explanation(expectation)}
		if expectation.Verdict != invariants.Violated {
			open = append(open, a)
			continue
		}
		unmet = append(unmet, a)
		for _, run := range expectation.Runs {
			blamed = append(blamed, runDocument{run}.violations()...)
		}
	}
	return slices.Concat(undecided(d), unmet, blamed, open)
}
