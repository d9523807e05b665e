package invariants

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/traces"
)

// This file puts what an engine found into the form of the report.

var verdicts = map[engine.Verdict]Verdict{
	engine.Unknown:  Unknown,
	engine.Holds:    Holds,
	engine.Violated: Violated,
	engine.Passed:   Passed,
}

func (s *sweep) resultOf(t task, outcome *engine.Outcome) (InstanceResult, error) {
	result := *t.blank
	result.Symmetry = cmp.Or(outcome.Symmetry, result.Symmetry)
	result.SymmetryCut = symmetryCutOf(outcome.SymmetryCut)
	result.States = outcome.States
	result.Transitions = outcome.Transitions
	result.SerialStates = outcome.SerialStates
	result.ServiceStates = outcome.ServiceStates
	result.Walks = outcome.Walks
	result.Complete = outcome.Complete
	result.Depth = outcome.Depth
	result.Bounds = outcome.Bounds
	result.Notes = slices.Concat(result.Notes, outcome.Notes)
	result.FullChannels = outcome.FullChannels
	result.MaxMessages = outcome.MaxMessages
	result.Stats = statsOf(outcome.Stats, t.config.Spec)
	result.Coverage = coverageOf(outcome.Usage, t.config.Spec, t.config.Properties)

	certified := newCertifier(t.config.Spec)
	for _, property := range s.report.reported(t.config.Properties) {
		decided, err := certified.resultOf(property, outcome.Decisions[property])
		if err != nil {
			return result, fmt.Errorf("internal error in the trace for %s: %w", property.Name, err)
		}
		result.Properties = append(result.Properties, decided)
	}
	if s.annotate != nil {
		s.annotate(&result, outcome)
	}
	var err error
	if outcome.Sample != nil {
		result.Sample, err = traced.Record(outcome.Sample, traces.Walk)
	}
	return result, err
}

func symmetryCutOf(cut *engine.SymmetryCut) *SymmetryCut {
	if cut == nil {
		return nil
	}
	return &SymmetryCut{placeOf(cut.Span), cut.Reason}
}

// Each trace holds the text of its spec, so the traces of all properties would grow with the square of their number.
// An instance keeps as many as make for mostQuotedBytes, but never fewer than leastTraces.
const (
	mostQuotedBytes = 1 << 20
	leastTraces     = 8
	traceLeftOut    = "its trace is left out, because there are so many; --property with its name gives it"
)

// certifier makes one trace of each piece of evidence, which a proof shares with one of its cells.
type certifier struct {
	made       map[*engine.Evidence]*traces.Trace
	mostTraces int
}

func newCertifier(spec *ir.Spec) certifier {
	quoted := 1
	for _, file := range spec.Files {
		quoted += len(file.Text)
	}
	return certifier{made: map[*engine.Evidence]*traces.Trace{}, mostTraces: max(leastTraces, mostQuotedBytes/quoted)}
}

func (c certifier) traceOf(evidence *engine.Evidence) (*traces.Trace, error) {
	if evidence == nil || c.made[evidence] != nil {
		return c.made[evidence], nil
	}
	var err error
	c.made[evidence], err = traced.Certify(evidence.Run, evidence.Property)
	return c.made[evidence], err
}

func (c certifier) resultOf(property *ir.Property, decision engine.Decision) (PropertyResult, error) {
	result := newPropertyResult(property)
	result.Verdict = verdicts[decision.Verdict]
	result.Reason = decision.Reason
	result.Unreached = decision.Unreached
	result.Walk = decision.Walk
	result.Comparisons = decision.Comparisons
	if decision.Evidence != nil && decision.Proof == nil && len(c.made) >= c.mostTraces {
		result.Reason = traceLeftOut // the engine has had it confirmed
		return result, nil
	}
	var err error
	result.Trace, err = c.traceOf(decision.Evidence)
	if err != nil {
		return result, err
	}
	if result.Trace != nil && result.Reason == "" {
		result.Reason = result.Trace.Reason.Text
	}
	if decision.Proof != nil {
		result.Proof.Unproved = claim.Names(decision.Proof.Unproved)
		result.Proof.Cells, err = c.cellsOf(decision.Proof.Cells)
	}
	return result, err
}

func (c certifier) cellsOf(cells []engine.Cell) ([]ProofCell, error) {
	var results []ProofCell
	for _, cell := range cells {
		shown, err := c.traceOf(cell.Evidence)
		if err != nil {
			return nil, err
		}
		result := ProofCell{
			Claim: cell.Claim, Rule: cell.Rule, Verdict: verdicts[cell.Verdict],
			Reason: cell.Reason, Reachable: cell.Reachable, ClaimIsFalse: cell.ClaimIsFalse, Trace: shown,
		}
		if len(cell.ExcludedBy) > 0 {
			result.ExcludedBy = claim.Names(cell.ExcludedBy)
		}
		results = append(results, result)
	}
	return results, nil
}
