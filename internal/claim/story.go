package claim

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// Story reorders independent steps so that each request is followed as far as it goes. The execution must end at
// its finding. If the new order would not show the same, as when an assume or a bound forbids it, the old one stays.
func Story(e *execution.Execution, property *ir.Property, finding *Finding) (*execution.Execution, *Finding) {
	n := len(e.Steps)
	if n < 3 {
		return e, finding
	}
	// The step that does the harm stays last, and no step crosses into the loop.
	border := n - 1
	if finding.Lasso {
		border = e.Loop
	}
	causes := e.Causes()
	order := slices.Concat(narrate(e, causes, 0, border), narrate(e, causes, border, n))
	if slices.Equal(order, e.Steps) {
		return e, finding
	}
	told, err := e.With(order).Rerun()
	if err != nil || !told.Last().Equal(e.Last()) {
		return e, finding
	}
	again, err := Decide(told, property)
	if err != nil || again == nil || again.Steps != n || again.Witness != finding.Witness || again.Lasso != finding.Lasso {
		return e, finding
	}
	return told, again
}

// narrate orders the steps from index lo up to hi. Each node's steps keep their order and each message is sent
// before it is taken. Of the steps that may come next, it takes the one whose trigger was told last.
func narrate(e *execution.Execution, causes []int, lo, hi int) []*machine.Step {
	queues := make([][]int, e.Machine.Size)
	for i := lo; i < hi; i++ {
		queues[e.Steps[i].Node] = append(queues[e.Steps[i].Node], i)
	}
	told := map[int]int{}                 // for each step, its place in the order, from 1
	lastAt := make([]int, e.Machine.Size) // for each node, the place of its last step
	var order []*machine.Step
	for len(order) < hi-lo {
		best := hi
		bestTrigger := -1
		for node, queue := range queues {
			if len(queue) == 0 || causes[queue[0]] >= lo && told[causes[queue[0]]] == 0 {
				continue
			}
			i := queue[0]
			trigger := 0 // an input follows nothing
			if step := e.Steps[i]; step.HasMessage() {
				trigger = told[causes[i]]
			} else if step.Internal() {
				trigger = lastAt[node]
			}
			if trigger > bestTrigger || trigger == bestTrigger && i < best {
				best = i
				bestTrigger = trigger
			}
		}
		step := e.Steps[best]
		order = append(order, step)
		told[best] = len(order)
		lastAt[step.Node] = len(order)
		queues[step.Node] = queues[step.Node][1:]
	}
	return order
}
