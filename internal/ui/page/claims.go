package page

import (
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim/judge"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/traces"
)

// claim is a property that one state or one step decides.
type claim struct {
	source
	Kind      ir.PropertyKind `json:"kind"`
	Untracked bool            `json:"untracked,omitempty"`

	property  *ir.Property
	tooCostly bool // it met the evaluator's limit once, and is not tried again
}

// failure is a claim that is not known to be true. Only the state in which it turns false has a reason.
type failure struct {
	Claim   int     `json:"claim"`
	Since   int     `json:"since"`
	Unknown bool    `json:"unknown,omitempty"`
	Reason  *reason `json:"reason,omitempty"`
}

type reason struct {
	Lines   []string `json:"lines"`
	State   int      `json:"state"`
	Nodes   []int    `json:"nodes"`
	Flights []int    `json:"flights"`
}

// Ending is what a trace shows about its property.
type Ending struct {
	Kind     traces.Kind `json:"kind"`
	Property *source     `json:"property"`
	Says     string      `json:"says"`
	Reason   *reason     `json:"reason"`

	title string
	why   judge.Reason
}

// EndingOf explains a trace, given what its Run returned.
func EndingOf(t *traces.Trace, e *execution.Execution, property *ir.Property) (*Ending, error) {
	ending := &Ending{Kind: t.Kind, title: map[traces.Kind]string{
		traces.Counterexample: "Counterexample to ", traces.Witness: "Witness of ", traces.Induction: "Counterexample to the induction of ",
		traces.Walk: "Random walk of ", traces.Execution: "Execution of ",
	}[t.Kind]}
	if t.Property == nil {
		ending.title += text.Printable(e.Machine.Spec.Name)
		return ending, nil
	}
	finding, err := judge.Decide(e, property)
	if err != nil {
		return nil, err
	}
	if finding == nil {
		return nil, errors.New("the trace shows nothing about its property")
	}
	var span ir.Span
	if property != nil {
		span = property.Span
	}
	ending.Property, ending.Says = new(sourceOf(t.Property.Name, span)), text.Printable(t.Property.Text)
	ending.title += ending.Property.Name
	ending.why = judge.Explain(e, property, finding)
	return ending, nil
}

func claimsOf(m *machine.Machine) []claim {
	claims := []claim{}
	for _, p := range m.Spec.Properties {
		if p.Kind == ir.Invariant || p.Kind == ir.Step {
			claims = append(claims, claim{source: sourceOf(p.Name, p.Span), Kind: p.Kind, Untracked: !holdsGhostsOf(m, p.Cond), property: p})
		}
	}
	return claims
}

// failures judges the invariants in state k, and the step properties on the step that leads to it.
func (f *Film) failures(k int) []failure {
	var failures []failure
	f.runner.Look(machine.Scene{State: f.shown.State(k)})
	for _, kind := range []ir.PropertyKind{ir.Invariant, ir.Step} { // in this order, so that the invariants share a scene
		for i := range f.document.Claims {
			if c := &f.document.Claims[i]; c.Kind == kind && !c.Untracked && !f.holds(c, k) {
				failures = append(failures, f.failure(i, k))
			}
		}
	}
	return failures
}

func (f *Film) holds(c *claim, k int) bool {
	if c.Kind == ir.Step {
		if k == 0 || !machine.Sees(c.property, f.shown.Steps[k-1]) {
			return true
		}
		step := f.shown.Steps[k-1]
		f.runner.Look(machine.Scene{State: f.shown.State(k - 1), Next: step.Next, Move: &step.Move, Self: step.Node})
	}
	if c.tooCostly {
		return false
	}
	holds, fault := f.runner.Holds(c.property.Cond)
	c.tooCostly = fault != nil && fault.Limit
	return holds
}

func (f *Film) failure(index, k int) failure {
	c, failed := &f.document.Claims[index], failure{Claim: index, Since: k}
	if failed.Unknown = c.tooCostly; failed.Unknown {
		return failed
	}
	moment := &execution.Execution{Machine: f.shown.Machine, Root: f.shown.Root, Initial: f.shown.State(k), Loop: execution.NoLoop}
	if c.Kind == ir.Step {
		moment.Initial, moment.Steps = f.shown.State(k-1), f.shown.Steps[k-1:k]
	} else if k > 0 {
		before := f.document.States[k-1].Broken
		if at := slices.IndexFunc(before, func(old failure) bool { return old.Claim == index }); at >= 0 {
			failed.Since = before[at].Since
			return failed
		}
	}
	if finding, err := judge.Decide(moment, c.property); err == nil && finding != nil {
		failed.Reason = f.reason(judge.Explain(moment, c.property, finding), k)
	}
	return failed
}

// reason finds a reason's messages among those in state k, and the one that step k took.
func (f *Film) reason(why judge.Reason, k int) *reason {
	r := &reason{Lines: printable(why.Lines), State: k, Nodes: append([]int{}, why.Nodes...), Flights: []int{}}
	s := f.document.States[k]
	named := func(id int) bool { return slices.ContainsFunc(why.Messages, f.document.Flights[id].message.Equal) }
	for _, id := range s.Flights {
		if named(id) {
			r.Flights = append(r.Flights, id)
		}
	}
	if s.Step != nil && s.Step.Took != nil && named(*s.Step.Took) {
		r.Flights = append(r.Flights, *s.Step.Took)
	}
	return r
}
