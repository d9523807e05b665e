package lemmas

import (
	"context"
	"math/rand/v2"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

const (
	sampledSteps = 40_000 // over all instances
	walkLength   = 80
	mostSamples  = 6000

	// mostStepsWeighed is among how many steps of a state a walk chooses.
	mostStepsWeighed = 256
)

// instanceSamples are some reachable states under one root. A state that they lack costs time and nothing else: the
// prover refutes what is false of it.
type instanceSamples struct {
	runner *machine.Runner
	states []*value.State
}

// sample takes random walks, which get to a protocol's late phases sooner than a search does.
func sample(ctx context.Context, configs []machine.Config, proof *ir.Property) ([]instanceSamples, error) {
	var all []instanceSamples
	for _, config := range configs {
		config.Properties = []*ir.Property{proof}
		m, err := machine.New(config)
		if err != nil {
			continue // a size that only serves as a sample may be one that the spec does not allow
		}
		for _, root := range m.Config.Roots {
			all = append(all, instanceSamples{runner: m.NewRunner()})
			all[len(all)-1].runner.SetRoot(root)
			share := len(configs) * len(m.Config.Roots)
			all[len(all)-1].walk(ctx, root, sampledSteps/share, mostSamples/share)
		}
	}
	return all, context.Cause(ctx)
}

func (s *instanceSamples) walk(ctx context.Context, root, steps, most int) {
	start, err := s.runner.Start(root)
	if err != nil {
		return
	}
	random := rand.New(rand.NewPCG(uint64(s.runner.Size), uint64(root)))
	seen := map[string]bool{}
	var state *value.State
	for step := 0; step < steps && len(s.states) < most && ctx.Err() == nil; step++ {
		if state == nil || step%walkLength == 0 {
			state, err = start.Pick(random.IntN)
			if err != nil {
				return
			}
		}
		if key := string(state.AppendKey(nil)); !seen[key] {
			seen[key] = true
			s.states = append(s.states, state)
		}
		state = s.anySuccessor(state, random)
	}
}

// anySuccessor returns nil if no step goes on from the state.
func (s *instanceSamples) anySuccessor(state *value.State, random *rand.Rand) (next *value.State) {
	weighed := 0
	for step := range s.runner.Steps(state) {
		if !step.Continues() {
			continue
		}
		weighed++
		if random.IntN(weighed) == 0 {
			next = step.Next
		}
		if weighed == mostStepsWeighed {
			break
		}
	}
	return next
}
