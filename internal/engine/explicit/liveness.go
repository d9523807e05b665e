package explicit

import (
	"context"
	"math/bits"

	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
)

// leadsTo is the question of a liveness property. It needs no automaton: a violation is a subject that starts to wait
// for the goal, and a fair way to go on through states where it still waits.
type leadsTo struct {
	*cycles
	property *ir.Property
	subjects int
	families []*family
}

func (c *cycles) newLeadsTo(property *ir.Property) (*leadsTo, error) {
	sides, err := claim.NewSides(c.space.NewEvaluator(), property)
	if err != nil {
		return nil, err
	}
	families := c.space.families(sides.Subjects, func(int) string { return "" })
	return &leadsTo{cycles: c, property: property, subjects: len(sides.Subjects), families: families}, nil
}

func (l *leadsTo) find(ctx context.Context, graph *statespace.Graph) (cycleFinding, error) {
	pool := graph.NewPool()
	defer pool.Close()
	starts, err := fairness.NewMarks(pool, graph.Linked(), l.subjects)
	if err != nil {
		return cycleFinding{}, err
	}
	waits, err := fairness.NewMarks(pool, graph.Linked(), l.subjects)
	if err != nil {
		return cycleFinding{}, err
	}
	fault, err := l.markStates(ctx, graph, func(ev *eval.Evaluator) marker { return l.newMarker(ev, starts, waits) })
	if fault != nil || err != nil {
		return cycleFinding{fault: fault}, err
	}
	lasso, err := l.shortestLasso(graph, l.families, l.folderFor(l.property), func(_ int, q fairness.Question) (*fairness.Lasso, error) {
		return q.Starvation(ctx, starts, waits)
	})
	return cycleFinding{lasso: lasso}, err
}

// newMarker marks where each subject's wait starts, and where it goes on.
func (l *leadsTo) newMarker(ev *eval.Evaluator, starts, waits fairness.Marks) marker {
	sides, _ := claim.NewSides(ev, l.property) // newLeadsTo has met any error
	asked := false
	return func(state int, premises map[*ir.Expr]bool) *eval.Fault {
		for evaluation := range sides.Evaluations() {
			premise, goal, fault := sides.Evaluate(evaluation)
			if fault != nil {
				return fault
			}
			if premise != 0 && !asked {
				asked = true
				premises[l.property.Cond] = true
			}
			first := evaluation * sides.Width
			setEach(waits, state, first, sides.All()&^goal)
			setEach(starts, state, first, premise&^goal)
		}
		return nil
	}
}

// setEach marks the subjects that have a bit, counted from the first.
func setEach(marks fairness.Marks, state, first int, subjects uint64) {
	for subjects != 0 {
		lowest := bits.TrailingZeros64(subjects)
		marks.Set(state, first+lowest)
		subjects &^= 1 << lowest
	}
}
