package invariants

import (
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/traces"
)

// ProofResult is what Prove adds to the verdict on a proof.
type ProofResult struct {
	Claims []string `json:"claims"`
	Given  []string `json:"given"` // every other invariant that it assumes, through other proofs too

	// Unproved lists the givens that this run did not prove. The verdict rests on them.
	Unproved []string `json:"unproved,omitempty"`

	// Needed lists givens that are enough on every instance, and of which none can be left out. It is nil
	// unless the proof holds and was minimized, and is set only in the spec's summary.
	Needed []string `json:"needed,omitzero"`

	// Cells is an instance's grid, row by row: one row for each claim, and a last one for well_formed.
	Cells []ProofCell `json:"cells,omitempty"`
}

// ProofCell says whether a claim is true initially, or whether a rule preserves it.
type ProofCell struct {
	Claim   string  `json:"claim"`
	Rule    string  `json:"rule,omitempty"` // a rule, "lose" or "duplicate"; empty for the initial states
	Verdict Verdict `json:"verdict"`

	// The rest is set if the cell is broken. A cell that is unknown for all sizes has a Reason too.
	Reason       string        `json:"reason,omitempty"`         // what the next three fields mean for the proof
	Reachable    *bool         `json:"reachable,omitempty"`      // of the trace's first state; nil if a budget ended that search
	ClaimIsFalse bool          `json:"claim_is_false,omitempty"` // some reachable state is known to violate the claim
	ExcludedBy   []string      `json:"excluded_by,omitempty"`    // the spec's other invariants that are false in the first state
	Trace        *traces.Trace `json:"trace,omitempty"`          // no other has fewer messages in its first state
}

// String names the cell, as in "safe under send" or "safe initially".
func (c ProofCell) String() string {
	if c.Rule == "" {
		return c.Claim + " initially"
	}
	return c.Claim + " under " + c.Rule
}

// proofScope says what a proof's verdict covers besides its instances.
func (r *Report) proofScope() string {
	if r.Command != commandProve || len(r.Instances) == 0 {
		return ""
	}
	var caps []int
	for _, instance := range r.Instances {
		if instance.MaxMessages > 0 { // otherwise the channels themselves limit what is in transit
			caps = union(caps, []int{instance.MaxMessages})
		}
	}
	var scope string
	switch {
	case r.Instances[0].AllSizes:
		scope = ", with any number of messages in transit"
	case len(caps) == 1:
		scope = ", with at most " + text.Count(caps[0], "message") + " in transit"
	case len(caps) > 1:
		scope = ", with at most N messages in transit on N nodes"
	}
	if unproved := r.unprovedGivens(); r.Verdict == Holds && len(unproved) > 0 {
		scope += ", assuming " + strings.Join(unproved, ", ")
	}
	return scope
}

// unprovedOnAny lists the givens of a proof that some instance left unproved.
func unprovedOnAny(summary *PropertyResult, instances []*InstanceResult) []string {
	var unproved []string
	for _, instance := range instances {
		if result := instance.Property(summary.Name); result != nil && result.Proof != nil {
			unproved = append(unproved, result.Proof.Unproved...)
		}
	}
	return slices.DeleteFunc(slices.Clone(summary.Proof.Given), func(given string) bool { return !slices.Contains(unproved, given) })
}
