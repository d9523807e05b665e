package induction

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/graphs"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// nearbyStates is how many reachable states, over all roots, are tried as counterexamples.
const nearbyStates = 4000

// stepsPerState limits the steps that are tried from them, on average.
const stepsPerState = 64

// preferReachable replaces each counterexample by a reachable one with as few messages, if one is near the start.
// The search sets the pieces that nothing reads as it likes, and would so hide a real fault in an unreachable state.
func (p *prover) preferReachable(grid *Grid) {
	replaced := map[*Cell]bool{}
	for place, start := range p.starts {
		root := p.Machine.Config.Roots[place]
		p.walk(start, root, nearbyStates/len(p.starts), func(state *value.State, step *machine.Step) {
			column := 1 + slices.IndexFunc(p.columns, func(c column) bool { return c.covers(step.Move) })
			for row := range grid.Cells {
				cell := &grid.Cells[row][column]
				if cell.Counterexample == nil || replaced[cell] || len(state.Messages) > messages(cell.Counterexample) {
					continue
				}
				if e := p.execution(root, state, step); p.confirm(e, row) == nil {
					cell.Counterexample = e
					replaced[cell] = true
				}
			}
		})
	}
}

// walk visits the steps from the first reachable states, breadth first.
func (p *prover) walk(start *machine.Start, root, most int, visit func(*value.State, *machine.Step)) {
	var states graphs.BreadthFirst[string, *value.State]
	add := func(state *value.State) {
		if states.Len() < most && !p.pastCap(state) {
			states.Add(string(state.AppendKey(nil)), state)
		}
	}
	for state, err := range start.States() {
		if err != nil || states.Len() > most/2 {
			break
		}
		add(state)
	}
	runner := (&execution.Execution{Machine: p.Machine, Root: root}).NewRunner()
	steps := 0
	for _, state := range states.Visit() {
		if p.ctx.Err() != nil || steps >= stepsPerState*most {
			break
		}
		for step := range runner.Steps(state) {
			steps++
			visit(state, step)
			if step.Continues() {
				add(step.Next)
			}
		}
	}
}
