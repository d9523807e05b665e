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
	runner  *machine.Runner
	rng     *rand.Rand
	state   *value.State
	style   style
	own     [][]offer   // each node's inputs and actions, kept until the node or a global variable changes
	stopped func() bool // may be nil

	// The candidates in the current state: moves that need never be taken, those that have a duty, and the environment's.
	inputs, fair, faults []candidate

	// Cut holds the bounds that have cut a step.
	Cut map[*ir.Bound]bool
}

// New returns a walker that draws on rng alone, so that equal seeds give equal walks.
func New(runner *machine.Runner, rng *rand.Rand) *Walker {
	return &Walker{runner: runner, rng: rng, own: make([][]offer, runner.Size), Cut: map[*ir.Bound]bool{}}
}

// StopWhen makes the walker overlook moves once stopped returns true, so that the walk must then be thrown away.
func (w *Walker) StopWhen(stopped func() bool) {
	w.stopped = stopped
	w.runner.StopWhen(stopped)
}

// FullChannels lists the channels that have turned a send away in any step that the walker has tried.
func (w *Walker) FullChannels() []*machine.Channel { return w.runner.FullChannels() }

// restart begins a walk.
func (w *Walker) restart(from *value.State, in style) {
	w.state = from
	w.style = in
	clear(w.own)
}

// advance moves on to the state after a step, which is nil if it faults.
func (w *Walker) advance(step *machine.Step) {
	if step.Next != nil && !value.EqualLists(w.state.Globals, step.Next.Globals) {
		clear(w.own)
	}
	w.own[step.Node] = nil
	w.state = step.Next
}

// Steps yields a walk of at most that many steps, in a style of its own. Toward its end it takes only what is forced, so
// that what was begun can finish. A step that faults is its last.
func (w *Walker) Steps(from *value.State, most int) iter.Seq[*machine.Step] {
	return func(yield func(*machine.Step) bool) {
		w.restart(from, newStyle(w.runner.Machine, w.rng))
		ending := false
		for taken := range most {
			w.gather()
			ending = ending || most-taken <= min(most/2, (len(w.fair)+2)*(w.runner.Size+2))
			step := w.next(ending)
			if step == nil || !yield(step) || step.Fault != nil {
				return
			}
			w.style.observe(step, w.rng)
			w.advance(step)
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
	takeFair := func() *machine.Step { return w.takeOne(w.fair) }
	first, second := takeFair, w.takeInput
	if w.style.wantsInput(w.fair, w.rng) {
		first, second = second, first
	}
	if step := first(); step != nil {
		return step
	}
	if step := second(); step != nil {
		return step
	}
	return w.takeOne(w.faults)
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
		point -= candidates[i].weight
		if point < 0 {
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
		switch {
		case step == nil:
		case step.Cut != nil:
			w.Cut[step.Cut] = true
		case !w.isIdle(step) || w.rng.IntN(idleOdds) == 0:
			return step
		}
	}
	return nil
}

// idleOdds is how seldom a walk takes an idle step that it has drawn. A set only grows, so such steps would soon be
// nearly all of the walk.
const idleOdds = 64

// isIdle reports whether a step receives from a set, and neither changes nor shows anything.
func (w *Walker) isIdle(step *machine.Step) bool {
	return step.HasMessage() && w.runner.ChannelOf(step.Message).IsSet() &&
		step.Fault == nil && len(step.Emitted) == 0 && step.Next.Equal(w.state)
}
