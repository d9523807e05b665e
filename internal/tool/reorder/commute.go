package reorder

import (
	"context"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// commute sorts the concurrent steps into the serial order by swapping neighbours. After each swap both steps must
// receive and send what they did, and end in the same state.
//
// The runner's channels are unordered, even for a fifo spec: two sends into one queue change places before their receipts
// do, so an order on the way need not be a fifo execution. The last order is one, since the serial execution is run on the real network.
func (r *Result) commute(ctx context.Context, runner *machine.Runner) error {
	e := r.Concurrent
	rank := make([]int, len(e.Steps))
	for place, i := range r.Origin {
		rank[i] = place
	}
	var order []int
	states := []*value.State{sorted(runner.Machine, e.Initial)} // states[k] comes before order[k]
	for i := range e.Steps {
		order = append(order, i)
		states = append(states, sorted(runner.Machine, e.State(i+1)))
		for k := i; k > 0 && rank[order[k-1]] > rank[i]; k-- {
			first := repeat(runner, states[k-1], e.Steps[i])
			var second *machine.Step
			if first != nil {
				second = repeat(runner, first.Next, e.Steps[order[k-1]])
			}
			if second == nil || !second.Next.Equal(states[k+1]) && !sameReal(runner.Machine, second.Next, states[k+1]) {
				return r.obstacle(i, "%s and %s must change places, but do not commute", r.describe(order[k-1]), r.describe(i))
			}
			order[k-1], order[k] = order[k], order[k-1]
			states[k] = first.Next
			r.Swaps++
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	return nil
}

// withoutQueues returns the machine without its bounds, and with no channel keeping its messages in order.
func withoutQueues(m *machine.Machine) *machine.Machine {
	spec := *m.Spec
	spec.Channels = nil
	for _, channel := range m.Spec.Channels {
		unordered := *channel
		unordered.Order = ir.Unordered
		spec.Channels = append(spec.Channels, &unordered)
	}
	config := m.Config
	config.Spec = &spec
	relaxed, err := machine.New(config)
	if err != nil {
		panic(err) // m was built from the same constants and types
	}
	return relaxed.Loosened(ir.Unordered, m.Budgets())
}

// sorted returns a state as the machine's network holds it.
func sorted(m *machine.Machine, s *value.State) *value.State {
	copied := *s
	copied.Messages = slices.Clone(s.Messages)
	m.SortMessages(copied.Messages)
	return &copied
}

func sameReal(m *machine.Machine, a, b *value.State) bool {
	return m.RealState(a).Equal(m.RealState(b))
}
