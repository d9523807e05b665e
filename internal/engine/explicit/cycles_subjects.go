package explicit

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/checkpoint"
	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/claim/temporal"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// family is some subjects that no renaming leads out of. A subject is what a search for cycles follows: a choice of
// values for leading foralls, or a scenario of a temporal property.
type family struct {
	subjects []int // their numbers
	names    []temporal.Names
	rename   func(place int, renaming []uint8) int // from and to places in subjects
}

// families groups subjects by all that renaming keeps, which includes the string that kindOf gives them.
func (s *space) families(subjects []temporal.Names, kindOf func(subject int) string) []*family {
	var families []*family
	byPattern := map[string]*family{}
	for subject, names := range subjects {
		pattern := kindOf(subject) + s.patternOf(names)
		if s.Group.IsTrivial() {
			pattern = fmt.Sprint(subject)
		}
		f := byPattern[pattern]
		if f == nil {
			f = &family{}
			byPattern[pattern] = f
			families = append(families, f)
		}
		f.subjects = append(f.subjects, subject)
		f.names = append(f.names, names)
	}
	for _, f := range families {
		if len(f.subjects) > 1 {
			f.rename = s.renamerOf(f.names)
		}
	}
	return families
}

// patternOf gives the orbit of each node, which nodes are equal, and the values that hold no node.
func (s *space) patternOf(names temporal.Names) string {
	var pattern strings.Builder
	first := map[int64]int{}
	for i, name := range names {
		switch t := name.Local.Type; {
		case t.Kind == ir.NodeType:
			node := name.Value.N
			if _, repeated := first[node]; !repeated {
				first[node] = i
			}
			fmt.Fprintf(&pattern, "%d,%d;", s.Group.Orbit[node], first[node])
		case !t.HoldsNode():
			fmt.Fprintf(&pattern, "%x;", value.AppendKey(nil, name.Value))
		}
	}
	return pattern.String()
}

// renamerOf is asked for each edge of a search, so it spares the usual subjects, which hold only bare nodes, a map.
func (s *space) renamerOf(subjects []temporal.Names) func(place int, renaming []uint8) int {
	const maxTable = 1 << 16
	nodes := make([][]uint8, len(subjects))
	for place, names := range subjects {
		for _, name := range names {
			if name.Local.Type.Kind == ir.NodeType {
				nodes[place] = append(nodes[place], uint8(name.Value.N))
			} else if name.Local.Type.HoldsNode() {
				return s.valueRenamerOf(subjects)
			}
		}
	}
	tableSize := math.Pow(float64(s.Size), float64(len(nodes[0])))
	if tableSize > maxTable {
		return s.valueRenamerOf(subjects)
	}
	// The renamed nodes are the digits of a number in base N.
	numberOf := func(place int, renaming []uint8) (number int) {
		for _, node := range nodes[place] {
			number = number*len(renaming) + int(renaming[node])
		}
		return number
	}
	places := make([]int, int(tableSize))
	for place := range subjects {
		places[numberOf(place, symmetry.Identity(s.Size))] = place
	}
	return func(place int, renaming []uint8) int { return places[numberOf(place, renaming)] }
}

func (s *space) valueRenamerOf(subjects []temporal.Names) func(place int, renaming []uint8) int {
	var types []*value.Type
	for _, name := range subjects[0] {
		types = append(types, s.Type(name.Local.Type))
	}
	keyOf := func(place int, renaming []uint8) string {
		var key []byte
		for i, name := range subjects[place] {
			key = value.AppendKey(key, types[i].Permute(name.Value, renaming))
		}
		return string(key)
	}
	places := map[string]int{}
	for place := range subjects {
		places[keyOf(place, symmetry.Identity(s.Size))] = place
	}
	return func(place int, renaming []uint8) int { return places[keyOf(place, renaming)] }
}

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

// stoppedIfIdle cuts a loop of receipts from a set that change nothing. To stop says the same more plainly.
func stoppedIfIdle(run *execution.Execution) *execution.Execution {
	for _, step := range run.Steps[max(0, run.Loop):] {
		if !run.Loops() || !step.Next.Equal(run.Last()) || !step.Owes() {
			return run
		}
	}
	if mayStop, _ := run.NewRunner().MayStop(run.Last()); mayStop && run.Loops() {
		return run.With(run.Steps[:run.Loop])
	}
	return run
}
