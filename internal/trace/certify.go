// Package trace makes traces from executions, and executions from traces.
//
// No search is trusted: before a counterexample becomes a trace, it is run from its first state by the plain evaluator
// and judged by the plain meaning of its property. A trace that is read goes through the same again.
package trace

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/claim/service"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/trace/codec"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// Certify runs an execution again, judges it, orders its steps as a story and explains it. A nil property is
// well_formed. It fails if the execution neither violates the property nor is a witness of it.
func Certify(e *execution.Execution, property *ir.Property) (*tracefile.Trace, error) {
	property = cmp.Or(property, claim.WellFormed)
	e, finding, err := claim.Confirm(e, property)
	if err != nil {
		return nil, err
	}
	e, finding = claim.Story(e, property, finding)
	return Explained(e, property, finding), nil
}

// Record keeps an execution as it is, as a [Walk] or an [Execution].
func Record(e *execution.Execution, kind tracefile.Kind) (*tracefile.Trace, error) {
	if kind != tracefile.Walk && kind != tracefile.Execution {
		return nil, fmt.Errorf("a trace of the kind %q needs a property", kind)
	}
	e, err := e.Rerun()
	if err == nil {
		err = claim.CheckStart(e)
	}
	if err != nil {
		return nil, fmt.Errorf("the trace does not replay: %w", err)
	}
	t := Encode(e, kind)
	t.Digest = digest(t)
	return t, nil
}

// KindOf returns the kind of trace that shows a finding.
func KindOf(finding *claim.Finding) tracefile.Kind {
	switch {
	case finding.Witness:
		return tracefile.Witness
	case finding.Induction:
		return tracefile.Induction
	}
	return tracefile.Counterexample
}

// Explained builds the trace of an execution that ends at its finding.
func Explained(e *execution.Execution, property *ir.Property, finding *claim.Finding) *tracefile.Trace {
	t := Encode(e, KindOf(finding))
	t.Property = describeProperty(property)
	t.Reason = encodeReason(codec.Codec{Machine: e.Machine}, claim.Explain(e, property, finding), finding.Refusal)
	if finding.Lasso {
		t.Loop = new(e.Loop)
	}
	t.Digest = digest(t)
	return t
}

func encodeReason(c codec.Codec, reason claim.Reason, refusal *service.Refusal) *tracefile.Reason {
	encoded := &tracefile.Reason{Text: strings.Join(reason.Lines, "\n"), State: reason.State, Messages: c.Messages(reason.Messages)}
	if reason.Span.File != nil {
		encoded.Place = reason.Span.String()
	}
	for _, node := range reason.Nodes {
		encoded.Nodes = append(encoded.Nodes, c.Name(node))
	}
	// Readers refuse a field that they do not know, so a spec that the first of them can run gets no later field.
	if len(c.Spec.Uses) > 0 {
		for _, starved := range reason.Starved {
			move := c.Move(starved.Move)
			encoded.Starved = append(encoded.Starved, tracefile.Starved{
				Node: move.Node, Rule: move.Rule, Args: move.Args, Message: move.Message, Why: starved.Why,
			})
		}
	}
	if refusal != nil {
		for _, allowed := range refusal.Allowed {
			event := codec.Codec{Machine: refusal.Service}.Event(allowed.Event)
			event.Node = c.Name(allowed.Node) // the service's roles may name it otherwise
			encoded.Allowed = append(encoded.Allowed, event)
		}
	}
	return encoded
}

// Encode writes an execution as it stands. It checks nothing, and leaves the property, the reason and the digest empty.
func Encode(e *execution.Execution, kind tracefile.Kind) *tracefile.Trace {
	c := codec.Codec{Machine: e.Machine}
	t := &tracefile.Trace{Format: tracefile.Format, Kind: kind, Instance: c.Instance(e.Root), Initial: c.State(e.Initial), Steps: []tracefile.Step{}}
	state := &t.Initial
	for i, step := range e.Steps {
		t.Steps = append(t.Steps, c.Step(step, state))
		state = t.Steps[i].State
	}
	for _, file := range c.Spec.Files {
		t.Files = append(t.Files, tracefile.File{Name: file.Name, Bundled: file.Bundled, Text: file.Text})
	}
	return t
}
