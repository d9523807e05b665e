package page

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// condition is a property that one state or one step decides.
type condition struct {
	source
	Kind      ir.PropertyKind `json:"kind"`
	Untracked bool            `json:"untracked,omitempty"`

	property  *ir.Property
	tooCostly bool // it met the evaluator's limit once, and is not tried again
}

// failure is a condition that is not known to be true. Only the state in which it turns false has a reason.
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

func conditionsOf(m *machine.Machine) []condition {
	conditions := []condition{}
	for _, p := range m.Spec.Properties {
		if p.Kind == ir.Invariant || p.Kind == ir.Step {
			conditions = append(conditions, condition{
				source:    sourceOf(p.Name, p.Span),
				Kind:      p.Kind,
				Untracked: !HoldsGhostsOf(m, p.Cond),
				property:  p,
			})
		}
	}
	return conditions
}

// failures judges the invariants in state k, and the step properties on the step that leads to it.
func (f *Film) failures(k int) []failure {
	var failures []failure
	f.runner.Look(machine.Scene{State: f.shown.State(k)})
	for _, kind := range []ir.PropertyKind{ir.Invariant, ir.Step} { // in this order, so that the invariants share a scene
		for i := range f.document.Claims {
			c := &f.document.Claims[i]
			if c.Kind == kind && !c.Untracked && !f.holds(c, k) {
				failures = append(failures, f.failure(i, k))
			}
		}
	}
	return failures
}

func (f *Film) holds(c *condition, k int) bool {
	if c.Kind == ir.Step {
		if k == 0 || !machine.Sees(c.property, f.shown.Steps[k-1]) {
			return true
		}
		step := f.shown.Steps[k-1]
		scene := machine.Scene{State: f.shown.State(k - 1), Next: step.Next}
		if c.property.On != nil {
			scene.Move = &step.Move
			scene.Self = step.Node
		}
		f.runner.Look(scene)
	}
	if c.tooCostly {
		return false
	}
	holds, fault := f.runner.Holds(c.property.Cond)
	c.tooCostly = fault != nil && fault.Limit
	return holds
}

func (f *Film) failure(index, k int) failure {
	c := &f.document.Claims[index]
	if c.tooCostly {
		return failure{Claim: index, Since: k, Unknown: true}
	}
	moment := &execution.Execution{Machine: f.shown.Machine, Root: f.shown.Root, Initial: f.shown.State(k), Loop: execution.NoLoop}
	if c.Kind == ir.Step {
		moment.Initial = f.shown.State(k - 1)
		moment.Steps = f.shown.Steps[k-1 : k]
	} else if k > 0 {
		for _, earlier := range f.document.States[k-1].Broken {
			if earlier.Claim == index {
				return failure{Claim: index, Since: earlier.Since}
			}
		}
	}
	failed := failure{Claim: index, Since: k}
	if finding, err := claim.Decide(moment, c.property); err == nil && finding != nil {
		failed.Reason = f.reason(claim.Explain(moment, c.property, finding), k)
	}
	return failed
}

// reason finds a reason's messages among those in state k, and the one that step k took.
func (f *Film) reason(why claim.Reason, k int) *reason {
	r := &reason{Lines: printable(why.Lines), State: k, Nodes: append([]int{}, why.Nodes...), Flights: []int{}}
	s := f.document.States[k]
	candidates := s.Flights
	if s.Step != nil && s.Step.Took != nil {
		candidates = append(slices.Clip(candidates), *s.Step.Took)
	}
	for _, id := range candidates {
		if slices.ContainsFunc(why.Messages, f.document.Flights[id].message.Equal) {
			r.Flights = append(r.Flights, id)
		}
	}
	return r
}
