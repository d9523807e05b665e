package traces

import (
	"errors"
	"fmt"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/claim/judge"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
)

// Certify runs an execution again, judges it, orders its steps as a story and explains it. A nil property is
// well_formed. It fails if the execution neither violates the property nor is a witness of it.
//
// It is for this module's own packages, as are [Record] and [Trace.Run]: their types may change in any release.
func Certify(e *execution.Execution, property *ir.Property) (*Trace, error) {
	e, err := e.Rerun()
	if err != nil {
		return nil, fmt.Errorf("the trace does not replay: %w", err)
	}
	finding, err := decide(e, property)
	if err != nil {
		return nil, err
	}
	if !finding.Lasso {
		e.Steps, e.Loop = e.Steps[:finding.Steps], execution.NoLoop
	}
	e, finding = judge.Story(e, property, finding)
	return explained(e, property, finding), nil
}

// Record keeps an execution as it is, as a [Walk] or an [Execution].
func Record(e *execution.Execution, kind Kind) (*Trace, error) {
	if kind != Walk && kind != Execution {
		return nil, fmt.Errorf("a trace of the kind %q needs a property", kind)
	}
	e, err := e.Rerun()
	if err == nil {
		err = judge.CheckStart(e)
	}
	if err != nil {
		return nil, fmt.Errorf("the trace does not replay: %w", err)
	}
	t := encode(e, kind)
	t.Digest = t.digest()
	return t, nil
}

// decide is judge.Decide for an execution that is claimed to show something.
func decide(e *execution.Execution, property *ir.Property) (*judge.Finding, error) {
	finding, err := judge.Decide(e, property)
	if err != nil {
		return nil, fmt.Errorf("the trace cannot be judged: %w", err)
	}
	if finding == nil {
		return nil, errors.New("the trace shows nothing about " + describeProperty(property).Name + flawOf(e, property))
	}
	if finding.Induction {
		return finding, nil
	}
	return finding, judge.CheckStart(e)
}

// flawOf says, as the end of a sentence, why an execution cannot violate a liveness property.
func flawOf(e *execution.Execution, property *ir.Property) string {
	if property != nil && property.Kind == ir.Liveness {
		if flaw, _ := judge.Flaw(e); flaw != "" {
			return ", because " + flaw
		}
	}
	return ""
}

func kindOf(finding *judge.Finding) Kind {
	switch {
	case finding.Witness:
		return Witness
	case finding.Induction:
		return Induction
	}
	return Counterexample
}

// explained builds the trace of an execution that ends at its finding.
func explained(e *execution.Execution, property *ir.Property, finding *judge.Finding) *Trace {
	t, c := encode(e, kindOf(finding)), codec{e.Machine}
	reason := judge.Explain(e, property, finding)
	t.Property = describeProperty(property)
	t.Reason = &Reason{Text: strings.Join(reason.Lines, "\n"), State: reason.State, Messages: c.messages(reason.Messages)}
	if reason.Span.File != nil {
		t.Reason.Place = reason.Span.String()
	}
	for _, node := range reason.Nodes {
		t.Reason.Nodes = append(t.Reason.Nodes, c.name(node))
	}
	if finding.Lasso {
		t.Loop = new(e.Loop)
	}
	t.Digest = t.digest()
	return t
}

func encode(e *execution.Execution, kind Kind) *Trace {
	c := codec{e.Machine}
	t := &Trace{Format: formatVersion, Kind: kind, Instance: c.instance(e.Root), Initial: c.state(e.Initial), Steps: []Step{}}
	state := &t.Initial
	for i, step := range e.Steps {
		t.Steps = append(t.Steps, c.step(step, state))
		state = t.Steps[i].State
	}
	for _, file := range c.Spec.Files {
		t.Files = append(t.Files, File{Name: file.Name, Bundled: file.Bundled, Text: file.Text})
	}
	return t
}
