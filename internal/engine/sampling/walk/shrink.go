package walk

import (
	"context"
	"iter"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Shrinking is limited by steps and not by time, so that its result is the same on every machine.
const (
	shrinkSteps = 400_000
	freshWalks  = 300
)

// Watch returns a test for the steps of one execution, in order. It reports whether they now show what is sought.
// Shrink keeps every execution of which it says so, and so ends with the last.
type Watch func() func(*machine.Step) bool

type shrinker struct {
	*Walker
	ctx    context.Context
	from   *value.State
	watch  Watch
	best   []*machine.Step
	budget int
}

// Shrink returns a short execution from the same state that shows what the steps do.
func (w *Walker) Shrink(ctx context.Context, from *value.State, steps []*machine.Step, watch Watch) []*machine.Step {
	s := &shrinker{Walker: w, ctx: ctx, from: from, watch: watch, best: steps, budget: shrinkSteps}
	s.leaveOut()
	// A race that needs few steps is often easier to find again than to cut out of a long walk.
	for range freshWalks {
		if s.improves(w.Steps(from, 2*len(s.best))) {
			s.leaveOut()
		}
	}
	return s.best
}

// leaveOut removes stretches of steps, from long to short, until none can go.
func (s *shrinker) leaveOut() {
	for before := 0; before != len(s.best); {
		before = len(s.best)
		for length := (before + 1) / 2; length > 0; length /= 2 {
			for end := len(s.best); end > 0 && s.budget > 0; end = min(end-length, len(s.best)) {
				s.improves(s.imitation(slices.Concat(s.best[:max(0, end-length)], s.best[end:])))
			}
		}
	}
}

// improves keeps an execution if it shows the same in fewer steps.
func (s *shrinker) improves(steps iter.Seq[*machine.Step]) bool {
	if s.ctx.Err() != nil || len(s.best) <= 1 {
		s.budget = 0
	}
	if s.budget <= 0 {
		return false
	}
	var taken []*machine.Step
	shows := s.watch()
	for step := range steps {
		s.budget--
		taken = append(taken, step)
		if len(taken) >= len(s.best) || s.ctx.Err() != nil {
			break
		}
		if shows(step) {
			s.best = taken
			return true
		}
	}
	return false
}

// imitation takes what it can of a plan, and then lets the system settle.
func (s *shrinker) imitation(plan []*machine.Step) iter.Seq[*machine.Step] {
	return func(yield func(*machine.Step) bool) {
		s.restart(s.from, style{rare: make([]bool, len(s.runner.Spec.Rules))})
		advance := func(step *machine.Step) bool {
			s.advance(step)
			return yield(step) && step.Fault == nil
		}
		for _, planned := range plan {
			if step := s.likeOf(planned); step != nil && step.Cut == nil && !advance(step) {
				return
			}
		}
		for {
			s.gather()
			if step := s.takeOne(s.fair); step == nil || !advance(step) {
				return
			}
		}
	}
}

// likeOf takes a step again or, if its message has gone another way, delivers one with the same content.
func (s *shrinker) likeOf(planned *machine.Step) *machine.Step {
	step := execution.Retake(s.runner, s.state, planned)
	if step != nil || planned.Kind != machine.ByRule || !planned.HasMessage() {
		return step
	}
	content := s.runner.RealMessage(planned.Message).Fields()
	s.gather()
	return s.takeOne(slices.DeleteFunc(s.fair, func(c candidate) bool {
		return !c.HasMessage() || c.Message.Kind() != planned.Message.Kind() ||
			!slices.EqualFunc(s.runner.RealMessage(c.Message).Fields(), content, value.Equal)
	}))
}
