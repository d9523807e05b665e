package traces

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/arrowcheck/arrowcheck/internal/execution"
	"github.com/arrowcheck/arrowcheck/internal/ir"
	"github.com/arrowcheck/arrowcheck/internal/judge"
)

const builtin = "builtin"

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

func describeProperty(property *ir.Property) *Property {
	if property == nil {
		return &Property{Name: ir.WellFormed, Kind: builtin}
	}
	described := &Property{Name: property.Name, Kind: string(property.Kind), Text: property.Text}
	for _, claim := range property.Claims {
		described.Claims = append(described.Claims, claim.Name)
	}
	for _, given := range judge.Givens(property) {
		described.Given = append(described.Given, given.Name)
	}
	return described
}

// in finds the property in a spec. It is nil for well_formed. A proof that the spec lacks is put together from its
// invariants, since the command line can ask for one.
func (p *Property) in(spec *ir.Spec) (*ir.Property, error) {
	if p == nil || p.Kind == builtin {
		return nil, nil
	}
	found := spec.Property(p.Name)
	if p.Kind != string(ir.Proof) {
		if found == nil || found.Kind == ir.Proof {
			return nil, fmt.Errorf("the trace is about the property %q, which %s does not have", p.Name, spec.Files[0].Name)
		}
		return found, nil
	}
	if found != nil && found.Kind == ir.Proof {
		return found, nil
	}
	return p.proofIn(spec)
}

func (p *Property) proofIn(spec *ir.Spec) (*ir.Property, error) {
	var err error
	invariants := func(names []string) (found []*ir.Property) {
		for _, name := range names {
			invariant := spec.Property(name)
			if invariant == nil || invariant.Kind != ir.Invariant {
				err = fmt.Errorf("the trace is about the invariant %q, which %s does not have", name, spec.Files[0].Name)
			}
			found = append(found, invariant)
		}
		return found
	}
	proof := &ir.Property{Name: p.Name, Text: p.Text, Kind: ir.Proof, Claims: invariants(p.Claims), Given: invariants(p.Given)}
	return proof, err
}

// digest is the same however the JSON is laid out. It leaves out the steps' states, which are most of a trace and
// which Run confirms.
func (t *Trace) digest() string {
	bare := *t
	bare.Digest, bare.Steps = "", make([]Step, len(t.Steps))
	for i, step := range t.Steps {
		step.State = nil
		bare.Steps[i] = step
	}
	sum := sha256.Sum256(norm.NFC.Bytes(compact(mustJSON(bare))))
	return hex.EncodeToString(sum[:])
}
