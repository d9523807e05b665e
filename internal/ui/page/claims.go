package page

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/claim/service"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// condition is a property that one state, one step or the history so far decides.
type condition struct {
	source
	Kind      ir.PropertyKind `json:"kind"`
	Untracked bool            `json:"untracked,omitempty"`

	property  *ir.Property
	follower  follower // of an implements property
	tooCostly bool     // it met the evaluator's limit once, and is not tried again
}

// failure is a condition that is not known to be true. Only the state in which it turns false has a reason.
type failure struct {
	Claim   int     `json:"claim"`
	Since   int     `json:"since"`
	Unknown bool    `json:"unknown,omitempty"`
	Reason  *reason `json:"reason,omitempty"`

	refusal *service.Refusal
}

type reason struct {
	Lines   []string `json:"lines"`
	State   int      `json:"state"`
	Nodes   []int    `json:"nodes"`
	Flights []int    `json:"flights"`
}

func conditionsOf(e *execution.Execution) []condition {
	m := e.Machine
	conditions := []condition{}
	for _, p := range m.Spec.Properties {
		c := condition{source: sourceOf(p.Name, p.Span), Kind: p.Kind, property: p}
		switch {
		case p.Kind == ir.Invariant || p.Kind == ir.Step:
			c.Untracked = !HoldsGhostsOf(m, p.Cond)
		case p.Kind == ir.Implements && claim.CheckStart(e) == nil: // from another state, there is no history to judge
			c.Untracked = !keepsEventsOf(m, p)
		default:
			continue
		}
		conditions = append(conditions, c)
	}
	return conditions
}

// failures judges the invariants in state k, the step properties on the step that leads to it, and its history.
func (f *Film) failures(k int) []failure {
	var failures []failure
	f.runner.Look(machine.Scene{State: f.shown.State(k)})
	for _, kind := range []ir.PropertyKind{ir.Invariant, ir.Step, ir.Implements} { // so that the invariants share a scene
		for i := range f.document.Claims {
			switch c := &f.document.Claims[i]; {
			case c.Kind != kind || c.Untracked:
			case kind == ir.Implements:
				if failed, fails := f.historyFailure(i, k); fails {
					failures = append(failures, failed)
				}
			case !f.holds(c, k):
				failures = append(failures, f.failure(i, k))
			}
		}
	}
	return failures
}

// failureBefore returns, without its reason, the failure that a claim had in the state before k.
func (f *Film) failureBefore(index, k int) (failure, bool) {
	if k > 0 {
		for _, earlier := range f.document.States[k-1].Broken {
			if earlier.Claim == index {
				return failure{Claim: index, Since: earlier.Since, Unknown: earlier.Unknown}, true
			}
		}
	}
	return failure{}, false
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
	} else if earlier, found := f.failureBefore(index, k); found {
		return earlier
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
