package invariants

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// maxSubjects is the most combinations of nodes that the leading foralls of one liveness property may have.
const maxSubjects = 4096

// countSubjects counts the subjects of a liveness property. A subject is one combination of nodes for its leading
// foralls, read as a number in base N whose lowest digit is the last forall's.
func countSubjects(property *ir.Property, nodes int) (int, error) {
	subjects := 1
	for range property.Nodes {
		if subjects *= nodes; subjects > maxSubjects {
			return 0, &limitError{fmt.Sprintf("its leading foralls have more than %d combinations, which is the limit", maxSubjects)}
		}
	}
	return subjects, nil
}

// sides evaluates the two sides of a leadsto, for all values of the last forall at once.
type sides struct {
	premise, goal func() (uint64, *eval.Fault)
	outer         []func(value.Value) // binds the other foralls, the lowest digit first
	width         int                 // subjects in one evaluation
}

func newSides(ev *eval.Evaluator, property *ir.Property) *sides {
	s := &sides{width: 1}
	last, foralls := &ir.Local{Type: &ir.Type{Kind: ir.NodeType}}, property.Nodes
	if len(foralls) > 0 {
		last, s.width = foralls[len(foralls)-1], ev.Size
	}
	for i := len(foralls) - 2; i >= 0; i-- {
		s.outer = append(s.outer, ev.Binder(foralls[i]))
	}
	s.premise, s.goal = ev.NodesWhere(property.Cond, last), ev.NodesWhere(property.Goal, last)
	return s
}

// from gives a bit for each subject from the given one, which is a multiple of width.
func (s *sides) from(subject int) (premise, goal uint64, fault *eval.Fault) {
	for _, bind := range s.outer {
		subject /= s.width
		bind(value.Word(subject % s.width))
	}
	if premise, fault = s.premise(); fault == nil {
		goal, fault = s.goal()
	}
	return premise & s.all(), goal & s.all(), fault
}

func (s *sides) all() uint64 { return ^uint64(0) >> (64 - s.width) }
