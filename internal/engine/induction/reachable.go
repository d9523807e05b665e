package induction

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// nearbyStates is how many reachable states, over all roots, are tried as counterexamples.
const nearbyStates = 4000

// preferReachable replaces each counterexample by a reachable one with as few messages, if one is near the start.
// The search sets the pieces that nothing reads as it likes, and would so hide a real fault in an unreachable state.
func (p *prover) preferReachable(grid *Grid) {
	replaced := map[*Cell]bool{}
	for place, start := range p.starts {
		root := p.Machine.Config.Roots[place]
		p.walk(start, root, nearbyStates/len(p.starts), func(state *value.State, step *machine.Step) {
			column := 1 + slices.IndexFunc(p.columns, func(c column) bool {
				return len(c.cases) > 0 && c.cases[0].move.Rule == step.Rule && c.cases[0].move.Kind == step.Kind
			})
			for row := range grid.Cells {
				cell := &grid.Cells[row][column]
				if cell.Counterexample == nil || replaced[cell] || len(state.Messages) > messages(cell.Counterexample) {
					continue
				}
				if e := p.execution(root, state, step); p.confirm(e, row) == nil {
					cell.Counterexample, replaced[cell] = e, true
				}
			}
		})
	}
}

// walk visits the steps from the first reachable states, breadth first.
func (p *prover) walk(start *machine.Start, root, most int, visit func(*value.State, *machine.Step)) {
	var queue []*value.State
	seen := map[string]bool{}
	add := func(state *value.State) {
		if key := string(state.AppendKey(nil)); !seen[key] && len(queue) < most && len(state.Messages) <= p.MaxMessages {
			seen[key], queue = true, append(queue, state)
		}
	}
	for state, err := range start.States() {
		if err != nil || len(queue) > most/2 {
			break
		}
		add(state)
	}
	runner, steps := (&execution.Execution{Machine: p.Machine, Root: root}).NewRunner(), 0
	for i := 0; i < len(queue) && p.ctx.Err() == nil && steps < 64*most; i++ {
		for step := range runner.Steps(queue[i]) {
			steps++
			if visit(queue[i], step); step.Continues() {
				add(step.Next)
			}
		}
	}
}
