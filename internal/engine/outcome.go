package engine

import (
	"math/big"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Outcome is what an engine found out about one instance.
type Outcome struct {
	// Decisions has the job's properties and, except under induction, claim.WellFormed. One that is missing is Unknown.
	Decisions map[*ir.Property]Decision

	Symmetry    *big.Int // the size of the group that was used, or nil for none
	SymmetryCut *SymmetryCut

	States, Transitions int64
	SerialStates        int64 // of the searches for serializability
	ServiceStates       int64 // of the searches for implements properties
	Walks               int64
	Depth               int
	Complete            bool     // nothing was left out
	Bounds              []string // those that cut a step, or that a proof assumes
	FullChannels        []string // those that turned a send away
	MaxMessages         int      // in transit in the states that a proof covers
	Stats               *Stats   // nil unless they were asked for, or a budget or a limit ended the search
	Usage               *Usage   // nil if the engine takes no steps of its own

	Notes []string // what a reader of the report should know about how it was decided

	// GaveUp says that a budget or a limit ended the work, and that larger instances would only take longer to meet it.
	GaveUp bool

	// CutShort says that a budget ended the search of all states, even if that had found a violation by then.
	CutShort bool

	// Stopped, if set, says why the whole run has to end here.
	Stopped string

	Sample *execution.Execution // a walk that shows nothing, if one was asked for
}

// ChannelNames names channels, as FullChannels does.
func ChannelNames(channels []*machine.Channel) (names []string) {
	for _, channel := range channels {
		names = append(names, channel.Name)
	}
	slices.Sort(names)
	return names
}

// Verdict is what is known about a property. The zero value claims nothing.
type Verdict uint8

// The verdicts.
const (
	Unknown Verdict = iota
	Holds
	Violated
	Passed // random walks found nothing
)

// The reasons for not knowing that several engines have.
const (
	StoppedEarly  = "stopped at the first violation"
	NotWellFormed = "a rule faults, so some states are missing"
)

// Decision is the verdict on one property of one instance.
type Decision struct {
	Verdict  Verdict
	Reason   string    // if empty, the evidence gives it
	Evidence *Evidence // a counterexample or a witness

	// Unreached marks the violation of a reachable property: no state of the instance is a witness.
	Unreached bool

	Proof *Proof // under induction

	// Under sampling: the walk that settled the verdict, whether it saw a violation, even one that could not be kept,
	// and how often an execution was compared with its serial one.
	Walk         int64
	WalkViolates bool
	Comparisons  int64
}

// Evidence is an execution that the plain evaluator has run again, and that shows something about a property.
type Evidence struct {
	Run      *execution.Execution
	Property *ir.Property
}

// TraceBytes estimates what one state costs a trace, in all the forms that it passes through.
func TraceBytes(s *value.State) int64 {
	const perState, perNode, perVariable, perMessage, perKeyByte = 4096, 128, 64, 1024, 16
	return int64(perState + len(s.Nodes)*(perNode+perVariable*len(s.Nodes[0])) + perMessage*len(s.Messages) + perKeyByte*len(s.AppendKey(nil)))
}

// Undecided is the verdict Unknown.
func Undecided(reason string) Decision { return Decision{Reason: reason} }

// Unconfirmed is the verdict on a property whose trace could not be rebuilt or did not stand up.
func Unconfirmed(err error) Decision {
	return Undecided("the search found a trace that could not be confirmed: " + err.Error())
}

// ShownBy gives a verdict only if the execution, run and judged again by the plain evaluator, bears it out.
func ShownBy(run *execution.Execution, property *ir.Property, verdict Verdict) Decision {
	run, _, err := claim.Confirm(run, property)
	if err != nil {
		return Unconfirmed(err)
	}
	return Decision{Verdict: verdict, Evidence: &Evidence{run, property}}
}

// HasCounterexample reports whether an execution shows a violation.
func (d Decision) HasCounterexample() bool { return d.Verdict == Violated && d.Evidence != nil }

// Proof is what induction adds to a decision.
type Proof struct {
	Cells    []Cell         // row by row: one row for each claim, and a last one for well_formed
	Unproved []*ir.Property // the givens that no proof of the job establishes
}

// Cell says whether a claim is true initially, or whether a rule preserves it.
type Cell struct {
	Claim   string
	Rule    string // empty for the initial states
	Verdict Verdict

	// The rest is set if the cell is broken.
	Evidence     *Evidence
	Reason       string
	Reachable    *bool // of the first state; nil if that is not known
	ClaimIsFalse bool
	ExcludedBy   []*ir.Property
}

// String names the cell, as in "safe under send" or "safe initially".
func (c *Cell) String() string {
	if c.Rule == "" {
		return c.Claim + " initially"
	}
	return c.Claim + " under " + c.Rule
}
