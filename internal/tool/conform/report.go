package conform

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/tool/conform/logfile"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/traces"
)

// reportFormat is the version of the JSON report.
const reportFormat = 1

// Outcome is what the search found out about the logs.
type Outcome string

// The outcomes.
const (
	Conforms  Outcome = "conforms"  // an explanation was found, and no property fails along it
	Mismatch  Outcome = "mismatch"  // there is no explanation
	Violation Outcome = "violation" // each explanation of the log, or of a first part of it, violates a property
	Undecided Outcome = "undecided" // a budget, a limit or a signal ended the search
)

// Report is the result of a run. It holds users' text, which each format must escape.
type Report struct {
	Format  int                `json:"format"`
	Command string             `json:"command"`
	Verdict invariants.Verdict `json:"verdict"`
	Outcome Outcome            `json:"outcome"`
	Reason  string             `json:"reason,omitempty"` // why the verdict is unknown

	Spec       string    `json:"spec"`
	Logs       []string  `json:"logs"`
	History    bool      `json:"history,omitempty"`  // the log was read for its events, which Matched, Recent and Allowed are then about
	Instance   *Instance `json:"instance,omitempty"` // the one that explains most; nil if the run ended before any
	Properties []string  `json:"properties"`         // those that were checked

	Matched int   `json:"matched"` // how many steps of the logs are explained
	Skipped int   `json:"skipped"` // how many of the lines that were read are no step
	States  int64 `json:"states"`

	Mismatches []Miss   `json:"mismatches,omitempty"` // the line at which each log is stuck, the likeliest cause first
	Violation  *Failure `json:"violation,omitempty"`  // unless the outcome is Violation, of some explanation only
	Recent     []Step   `json:"recent,omitempty"`     // the last steps before the mismatch, or up to the violation; in a history, the events up to the mismatch

	Notes    []string `json:"notes,omitempty"`
	Warnings []string `json:"warnings,omitempty"`

	// Trace is the violation's or else, for a mismatch, the longest prefix that matches.
	Trace *traces.Trace `json:"trace,omitempty"`
}

// Instance is the system that the logs were matched with.
type Instance struct {
	Nodes     int               `json:"nodes"`
	Tree      string            `json:"tree,omitempty"`
	Root      string            `json:"root"`
	Network   string            `json:"network"`
	Channels  []string          `json:"channels,omitempty"`  // each in words, if there is more to say than Network does
	Constants map[string]string `json:"constants,omitempty"` // those that the run overrides
	Lose      int               `json:"lose,omitempty"`
	Duplicate int               `json:"duplicate,omitempty"`
	Crash     int               `json:"crash,omitempty"`
}

// Miss is a line that is no step of the spec.
type Miss struct {
	logfile.Place
	Node    string   `json:"node"`
	Says    string   `json:"says"`
	Reason  string   `json:"reason"`
	State   []string `json:"state,omitempty"` // the node's variables before the line
	Allowed []string `json:"allowed"`         // the steps that the node could take
}

// Failure is a violated property. Its place is the last line before it fails, and zero for an initial state.
type Failure struct {
	logfile.Place
	Property string   `json:"property"`
	Text     string   `json:"text,omitempty"`
	Reason   []string `json:"reason"`
}

// Headline says which property fails, and where.
func (f *Failure) Headline() string {
	if f.Line == 0 {
		return f.Property + " is violated in the initial state"
	}
	return fmt.Sprintf("%s is violated after %s", f.Property, f.Place)
}

// Step is a step of an explanation. Its place is zero for a fault of the environment.
type Step struct {
	logfile.Place
	Node string `json:"node"`
	Text string `json:"text"`
}
