package mutate

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// Command is the "command" of a Report.
const Command = "mutate"

// reportFormat is the version of the JSON report.
const reportFormat = 1

// Outcome is what became of a mutant.
type Outcome string

// The outcomes.
const (
	Caught     Outcome = "caught"     // it violates a property of the spec
	Faults     Outcome = "faults"     // it violates well_formed and nothing else
	Survived   Outcome = "survived"   // every property holds, and it is not known to be equivalent
	Equivalent Outcome = "equivalent" // at these sizes it has the spec's own reachable transitions
	Undecided  Outcome = "undecided"  // a budget or a limit ended its search
)

// Report is the result of a run. Its JSON form is described by schemas/mutate.schema.json.
type Report struct {
	Format  int                `json:"format"`
	Command string             `json:"command"`
	Verdict invariants.Verdict `json:"verdict"`          // of the gate: violated if the score is below MinScore
	Reason  string             `json:"reason,omitempty"` // why the verdict is not "holds"

	Spec     string           `json:"spec"`
	Bundled  bool             `json:"bundled,omitempty"`
	Digest   string           `json:"digest"` // of the spec's text and of the options that decide an outcome
	Shard    invariants.Shard `json:"shard,omitzero"`
	MinNodes int              `json:"min_nodes"`
	MaxNodes int              `json:"max_nodes"`
	MinScore float64          `json:"min_score,omitempty"`

	Total      int        `json:"total"` // how many mutants the whole run has
	Tally      Tally      `json:"tally"`
	Score      *float64   `json:"score,omitempty"` // in percent, rounded down to a tenth; nil if no mutant counts
	Properties []Property `json:"properties"`
	Mutants    []Mutant   `json:"mutants"`
	Notes      []string   `json:"notes,omitempty"`

	// Stopped says why the run left work undone, such as a signal or a missing shard.
	Stopped string `json:"stopped,omitempty"`
}

// Property is one that holds of the spec, and so can catch a mutant.
type Property struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	invariants.Place
	Caught int `json:"caught"`
	Alone  int `json:"alone"` // how many of those no other property caught
}

// Mutant is the spec with one planted bug.
type Mutant struct {
	Number int `json:"number"` // its place in the whole run, from 0
	invariants.Place
	Column int    `json:"column"`
	Within string `json:"within"` // the name of the rule, proc, def or block
	Change string `json:"change"` // in words
	Before string `json:"before"` // the lines that change, joined into one
	After  string `json:"after"`

	Outcome Outcome  `json:"outcome"`
	By      []string `json:"by,omitempty"`    // the properties that caught it
	Nodes   int      `json:"nodes,omitempty"` // the smallest size at which it has a violation
	Reason  string   `json:"reason,omitempty"`
}

// Tally counts mutants by their outcome.
type Tally struct {
	Caught     int `json:"caught"`
	Faults     int `json:"faults"`
	Survived   int `json:"survived"`
	Equivalent int `json:"equivalent"`
	Undecided  int `json:"undecided"`
}

func (t *Tally) add(outcome Outcome) {
	switch outcome {
	case Caught:
		t.Caught++
	case Faults:
		t.Faults++
	case Survived:
		t.Survived++
	case Equivalent:
		t.Equivalent++
	case Undecided:
		t.Undecided++
	}
}

// Scored is how many mutants the score is a share of. Those that fault or are equivalent say nothing of the properties.
func (t Tally) Scored() int { return t.Caught + t.Survived + t.Undecided }

// All is how many mutants have an outcome.
func (t Tally) All() int { return t.Scored() + t.Faults + t.Equivalent }

// Partial reports whether some of the run's mutants are not in the report.
func (r *Report) Partial() bool { return r.Stopped != "" || r.Shard.Count > 1 }

// Idle lists the properties that caught nothing. A part of a run cannot tell, and lists none.
func (r *Report) Idle() []Property {
	return slices.DeleteFunc(slices.Clone(r.Properties), func(p Property) bool { return p.Caught > 0 || r.Partial() })
}

// Percent writes a score.
func Percent(score float64) string { return strconv.FormatFloat(score, 'f', -1, 64) + "%" }

// settle works out all that follows from the mutants.
func (r *Report) settle() {
	r.Tally = Tally{}
	for _, mutant := range r.Mutants {
		r.Tally.add(mutant.Outcome)
	}
	for i := range r.Properties {
		r.Properties[i].count(r.Mutants)
	}
	r.Score = nil
	if scored := r.Tally.Scored(); scored > 0 {
		r.Score = new(math.Floor(1000*float64(r.Tally.Caught)/float64(scored)) / 10)
	}
	r.Verdict, r.Reason = r.gate()
}

func (p *Property) count(mutants []Mutant) {
	p.Caught = 0
	p.Alone = 0
	for _, mutant := range mutants {
		if slices.Contains(mutant.By, p.Name) {
			p.Caught++
		}
		if slices.Equal(mutant.By, []string{p.Name}) {
			p.Alone++
		}
	}
}

// gate compares the score with the least that was asked for. It is unknown if the undecided mutants could tip it.
func (r *Report) gate() (invariants.Verdict, string) {
	reaches := func(caught int) bool { return 100*float64(caught) >= r.MinScore*float64(r.Tally.Scored()) }
	switch {
	case r.Stopped != "":
		return invariants.Unknown, r.Stopped
	case r.MinScore == 0 || r.Shard.Count > 1: // only merge can judge a shard's score
		return invariants.Holds, ""
	case r.Tally.Scored() == 0:
		return invariants.Unknown, "no mutant counts for a score"
	case reaches(r.Tally.Caught):
		return invariants.Holds, ""
	case reaches(r.Tally.Caught + r.Tally.Undecided):
		return invariants.Unknown, fmt.Sprintf("whether the score reaches %s depends on %s",
			Percent(r.MinScore), text.Count(r.Tally.Undecided, "undecided mutant"))
	}
	return invariants.Violated, "the score is below " + Percent(r.MinScore)
}
