package invariants

import (
	"cmp"
	"context"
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

func (s *sweep) resultOf(ctx context.Context, t task, outcome *engine.Outcome) (InstanceResult, error) {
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
	result.Coverage = coverageOf(outcome.Usage, t.config)

	certified := newCertifier(ctx, t.config.Spec, s.memory.Limit())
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

func (c *certifier) resultOf(property *ir.Property, decision engine.Decision) (PropertyResult, error) {
	result := newPropertyResult(property)
	result.Verdict = verdicts[decision.Verdict]
	result.Reason = decision.Reason
	result.Unreached = decision.Unreached
	result.Walk = decision.Walk
	result.Comparisons = decision.Comparisons
	if decision.Evidence != nil && decision.Proof == nil {
		if excuse := c.admit(decision.Evidence); excuse != "" {
			result.TraceLeftOut = true
			result.Reason = excuse // the verdict stands, since the engine has had it confirmed
			return result, nil
		}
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

func (c *certifier) cellsOf(cells []engine.Cell) ([]ProofCell, error) {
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
