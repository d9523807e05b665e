package claim

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// maxSubjects is the most combinations of nodes that the leading foralls of one liveness property may have.
const maxSubjects = 4096

// CountSubjects counts the subjects of a liveness property. A subject is one combination of nodes for its leading
// foralls, read as a number in base N whose lowest digit is the last forall's.
func CountSubjects(property *ir.Property, nodes int) (int, error) {
	subjects := 1
	for range property.Nodes {
		if subjects *= nodes; subjects > maxSubjects {
			return 0, fmt.Errorf("its leading foralls have more than %d combinations, which is the limit", maxSubjects)
		}
	}
	return subjects, nil
}

// Sides evaluates the two sides of a leadsto, for all values of the last forall at once.
type Sides struct {
	premise, goal func() (uint64, *eval.Fault)
	outer         []func(value.Value) // binds the other foralls, the lowest digit first
	Width         int                 // subjects in one evaluation
}

// NewSides compiles the two sides of a liveness property.
func NewSides(ev *eval.Evaluator, property *ir.Property) *Sides {
	s := &Sides{Width: 1}
	last, foralls := &ir.Local{Type: &ir.Type{Kind: ir.NodeType}}, property.Nodes
	if len(foralls) > 0 {
		last, s.Width = foralls[len(foralls)-1], ev.Size
	}
	for i := len(foralls) - 2; i >= 0; i-- {
		s.outer = append(s.outer, ev.Binder(foralls[i]))
	}
	s.premise, s.goal = ev.NodesWhere(property.Cond, last), ev.NodesWhere(property.Goal, last)
	return s
}

// From gives a bit for each subject from the given one, which is a multiple of Width.
func (s *Sides) From(subject int) (premise, goal uint64, fault *eval.Fault) {
	for _, bind := range s.outer {
		subject /= s.Width
		bind(value.Word(subject % s.Width))
	}
	if premise, fault = s.premise(); fault == nil {
		goal, fault = s.goal()
	}
	return premise & s.All(), goal & s.All(), fault
}

// All has a bit for each subject of one evaluation.
func (s *Sides) All() uint64 { return ^uint64(0) >> (64 - s.Width) }
