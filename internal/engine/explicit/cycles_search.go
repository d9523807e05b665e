package explicit

import (
	"context"
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/base/checkpoint"
	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// This file has the two passes over a graph that every question about its cycles makes.

// shortestLasso asks a question of each family, side by side, and returns the shortest answer. The folder, which
// may be nil, keeps a record of the families that have none.
func (c *cycles) shortestLasso(graph *statespace.Graph, families []*family, folder *checkpoint.Folder, ask func(i int, q fairness.Question) (*fairness.Lasso, error)) (*fairness.Lasso, error) {
	if !graph.Complete || graph.Linked() < firstLook {
		folder = nil // only a final answer that took long is worth saving
	}
	lassos := make([]*fairness.Lasso, len(families))
	err := parallel.For(c.Workers, len(families), func(_, i int) (err error) {
		record := fmt.Sprint("no-lasso-", i)
		if folder != nil && folder.Load(record, new(bool)) == nil {
			return nil
		}
		f := families[i]
		lassos[i], err = ask(i, fairness.Question{Graph: graph, Subjects: f.subjects, RenameSubject: f.rename, RenameDuty: c.space.NewDutyRenamer().Rename})
		if folder != nil && lassos[i] == nil && err == nil {
			_ = folder.Save(record, true) // or else it is worked out again
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	length := func(lasso *fairness.Lasso) int {
		return len(graph.Path(lasso.Start)) + len(lasso.Stem) + len(lasso.Cycle)
	}
	var shortest *fairness.Lasso
	for _, lasso := range lassos {
		if lasso != nil && (shortest == nil || length(lasso) < length(shortest)) {
			shortest = lasso
		}
	}
	return shortest, nil
}

// marker notes what is true of a state, which its evaluator sees. It adds the premises that were true to a set.
type marker func(state int, premises map[*ir.Expr]bool) *eval.Fault

// markStates shows each linked state to the marker of one of the workers. It returns the first state, if any, in
// which a marker faults.
func (c *cycles) markStates(ctx context.Context, graph *statespace.Graph, newMarker func(*eval.Evaluator) marker) (*sighting, error) {
	const statesPerTask = 1 << 12
	type worker struct {
		ev       *eval.Evaluator
		mark     marker
		vector   packed.Vector
		view     value.State
		premises map[*ir.Expr]bool
		fault    *sighting
	}
	tasks := (graph.Linked() + statesPerTask - 1) / statesPerTask
	workers := make([]*worker, min(c.Workers, tasks))
	for i := range workers {
		ev := c.space.NewEvaluator()
		ev.StopWhen(func() bool { return ctx.Err() != nil })
		workers[i] = &worker{ev: ev, mark: newMarker(ev), premises: map[*ir.Expr]bool{}}
	}
	err := parallel.For(len(workers), tasks, func(number, task int) error {
		w := workers[number]
		end := min(graph.Linked(), (task+1)*statesPerTask)
		for state := task * statesPerTask; state < end && w.fault == nil && ctx.Err() == nil; state++ {
			c.space.layout.Unpack(graph.Key(state), &w.vector)
			c.space.View(&w.vector, &w.view)
			w.ev.SetState(&w.view)
			if fault := w.mark(state, w.premises); fault != nil {
				w.fault = &sighting{state: state, fault: fault}
			}
		}
		return context.Cause(ctx)
	})
	if err != nil {
		return nil, err
	}
	var first *sighting
	for _, w := range workers {
		if w.fault != nil && (first == nil || w.fault.state < first.state) {
			first = w.fault
		}
	}
	if first == nil && graph.Complete {
		for _, w := range workers {
			w.ev.NotePremises(c.outcome.Usage.Premises)
			for key := range w.premises {
				c.outcome.Usage.Premises[key] = true
			}
		}
	}
	return first, nil
}
