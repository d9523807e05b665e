// Package walk makes random executions of a machine, and shrinks those that show something. It knows no property.
package walk

import (
	"iter"
	"math/rand/v2"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Walker makes walks of one machine. Each goroutine needs its own.
type Walker struct {
	runner *machine.Runner
	rng    *rand.Rand
	state  *value.State
	style  style
	own    [][]offer // each node's inputs and actions, kept until the node changes

	inputs, fair, faults []candidate

	// Cut holds the bounds that have cut a step.
	Cut map[*ir.Bound]bool
	// Stopped may be nil. Once it is true, moves are overlooked, so the walk must be thrown away.
	Stopped func() bool
}

// New returns a walker that draws on rng alone, so that equal seeds give equal walks.
func New(runner *machine.Runner, rng *rand.Rand) *Walker {
	return &Walker{runner: runner, rng: rng, own: make([][]offer, runner.Size), Cut: map[*ir.Bound]bool{}}
}

// Steps yields a walk of at most that many steps, in a style of its own. Toward its end it takes no input, so that
// what was begun can finish. A step that faults is its last.
func (w *Walker) Steps(from *value.State, most int) iter.Seq[*machine.Step] {
	return func(yield func(*machine.Step) bool) {
		w.state, w.style = from, newStyle(w.runner.Machine, w.rng)
		clear(w.own)
		ending := false
		for taken := range most {
			w.gather()
			ending = ending || most-taken <= min(most/2, (len(w.fair)+2)*(w.runner.Size+2))
			step := w.next(ending)
			if step == nil || !yield(step) || step.Fault != nil {
				return
			}
			w.style.observe(step, w.rng)
			w.state, w.own[step.Node] = step.Next, nil
		}
	}
}

// next returns nil if no step is left to take.
func (w *Walker) next(ending bool) *machine.Step {
	if len(w.faults) > 0 && w.rng.Float64() < w.style.faultiness {
		if step := w.takeOne(w.faults); step != nil {
			return step
		}
	}
	if ending {
		return w.takeOne(w.fair)
	}
	order := [][]candidate{w.fair, w.inputs, w.faults}
	if w.style.wantsInput(w.fair, w.rng) {
		order[0], order[1] = order[1], order[0]
	}
	for _, candidates := range order {
		if step := w.takeOne(candidates); step != nil {
			return step
		}
	}
	return nil
}

// takeOne draws candidates by weight until one can be taken.
func (w *Walker) takeOne(candidates []candidate) *machine.Step {
	for left := candidates; len(left) > 0; left = left[1:] {
		at := draw(left, w.rng)
		left[0], left[at] = left[at], left[0]
		if step := w.try(left[0]); step != nil {
			return step
		}
	}
	return nil
}

func draw(candidates []candidate, rng *rand.Rand) int {
	var total float64
	for i := range candidates {
		total += candidates[i].weight
	}
	// The conversion keeps a processor from fusing the product with the sums, which would change the walk.
	point := float64(total * rng.Float64())
	for i := range candidates {
		if point -= candidates[i].weight; point < 0 {
			return i
		}
	}
	return len(candidates) - 1
}

// try takes a candidate with any arguments that its assume and the bounds allow.
func (w *Walker) try(c candidate) *machine.Step {
	first := w.rng.IntN(max(1, len(c.args)))
	for i := range max(1, min(len(c.args), mostTries)) {
		if len(c.args) > 0 {
			c.Args = c.args[(first+i)%len(c.args)]
		}
		step := w.runner.Take(w.state, c.Move, func(_ *ir.Local, options []value.Value) int { return w.rng.IntN(len(options)) })
		if step != nil && step.Cut == nil {
			return step
		} else if step != nil {
			w.Cut[step.Cut] = true
		}
	}
	return nil
}
