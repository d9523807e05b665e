package claim

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim/temporal"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
)

// Sides evaluates the two sides of a liveness property for each subject, which is one choice of values for its
// leading foralls. If the last of those ranges over all nodes, it takes that many subjects at once.
type Sides struct {
	Subjects []temporal.Names
	Width    int // subjects in one evaluation

	binders       []func() // for each evaluation
	premise, goal func() (uint64, *eval.Fault)
}

// NewSides compiles the two sides of a liveness property. The error is that of temporal.Subjects.
func NewSides(ev *eval.Evaluator, property *ir.Property) (*Sides, error) {
	subjects, err := temporal.Subjects(ev, property.Over)
	if err != nil {
		return nil, err
	}
	s := &Sides{Subjects: subjects, Width: 1}
	compile := func(side *ir.Expr) func() (uint64, *eval.Fault) { return asBit(ev.Cond(side)) }
	if last := len(property.Over) - 1; last >= 0 && isAllNodes(property.Over[last].Domain) {
		s.Width = ev.Size
		compile = func(side *ir.Expr) func() (uint64, *eval.Fault) {
			return ev.NodesWhere(side, property.Over[last].Local)
		}
	}
	s.premise = compile(property.Cond)
	s.goal = compile(property.Goal)
	for together := range slices.Chunk(subjects, s.Width) {
		s.binders = append(s.binders, together[0].Binder(ev))
	}
	return s, nil
}

func isAllNodes(set *ir.Expr) bool {
	return set.Op == ir.OpAll && set.Type.IsNodeSet() && set.Type.Elem.Role == nil
}

func asBit(test func() (bool, *eval.Fault)) func() (uint64, *eval.Fault) {
	return func() (uint64, *eval.Fault) {
		holds, fault := test()
		if holds {
			return 1, fault
		}
		return 0, fault
	}
}

// Evaluations returns how many it takes to cover all subjects.
func (s *Sides) Evaluations() int { return len(s.binders) }

// Evaluate gives a bit for each subject from evaluation*Width on.
func (s *Sides) Evaluate(evaluation int) (premise, goal uint64, fault *eval.Fault) {
	s.binders[evaluation]()
	premise, fault = s.premise()
	if fault == nil {
		goal, fault = s.goal()
	}
	return premise & s.All(), goal & s.All(), fault
}

// All has a bit for each subject of one evaluation.
func (s *Sides) All() uint64 { return ^uint64(0) >> (64 - s.Width) }
