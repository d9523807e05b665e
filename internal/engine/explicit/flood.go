package explicit

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// floodStates is how long a search goes on looking for a violation before it asks whether it can ever end.
const floodStates = 1 << 21

// floodGuard returns a check that ends the search of a spec that sends without end. Breadth-first, such a spec
// would use up the memory long before any state passed the limit on messages.
func floodGuard(ctx context.Context, m *machine.Machine) func(states int) error {
	asked := false
	return func(states int) error {
		if asked || states < floodStates {
			return nil
		}
		asked = true
		if err := floodOf(ctx, m); err != nil {
			return fmt.Errorf("%w; --max-states searches further", err)
		}
		return nil
	}
}

// floodOf returns an error if it finds an execution that passes the limit on messages.
func floodOf(ctx context.Context, m *machine.Machine) error {
	if move, floods := findFlood(ctx, m); floods {
		return errors.New(machine.TooManyMessages(move, engine.MaxInTransit).Error())
	}
	return nil
}

// findFlood takes the steps that leave most in transit, until that passes the limit or stops growing.
func findFlood(ctx context.Context, m *machine.Machine) (last machine.Move, floods bool) {
	const (
		patience  = 200     // steps without a new most
		mostTried = 1 << 20 // steps in all
		jitter    = 1.5     // messages: enough to prefer, now and then, a step that sends one less
	)
	if len(m.Spec.Messages) == 0 {
		return machine.Move{}, false
	}
	runner := m.NewRunner()
	runner.StopWhen(func() bool { return ctx.Err() != nil })
	tried := 0
	rng := rand.New(rand.NewPCG(1, 1))
	start, err := runner.Start(m.Config.Roots[0])
	var state *value.State
	if err == nil {
		state, err = start.Pick(rng.IntN)
	}
	for most, idle := 0, 0; err == nil && idle < patience; idle++ {
		var best *machine.Step
		bestScore := -1.0
		for step := range runner.Steps(state) {
			tried++
			if tried > mostTried || ctx.Err() != nil {
				return machine.Move{}, false
			}
			if !step.Continues() {
				continue
			}
			if score := float64(len(step.Next.Messages)) + jitter*rng.Float64(); score > bestScore {
				best = step
				bestScore = score
			}
		}
		if best == nil {
			break
		}
		state = best.Next
		if len(state.Messages) > engine.MaxInTransit {
			return best.Move, true
		}
		if len(state.Messages) > most {
			most = len(state.Messages)
			idle = 0
		}
	}
	return machine.Move{}, false
}
