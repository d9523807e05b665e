// Package sampling is the engine of the simulate command. It judges seeded random walks, and so can find a violation
// at any size but never shows that there is none.
package sampling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// Engine decides the properties that a claim.Monitor can watch. Of a job's config it takes only the size and the
// properties: each walk has a config of its own.
type Engine struct {
	Seed  uint64
	Walks int64 // the number of the last walk; they count from 1
	Steps int64 // the most in one walk

	// First and Stride pick the walks to take, so that shards can share them out. Both are at least 1.
	First, Stride int64

	// Sample returns the instance that a seed picks among those of a size.
	Sample func(nodes int, seed uint64) machine.Config

	KeepWalk bool // if all properties pass, give the first walk as the outcome's Sample
}

// simulation is the walks of one size.
type simulation struct {
	Engine
	job     engine.Job
	stopped string // why some walks were not taken

	refused map[*ir.Property]string // the formulas that no walk watches, and why
}

// Decide implements engine.Engine.
func (e Engine) Decide(ctx context.Context, job engine.Job) (*engine.Outcome, error) {
	// Walks keep little alive and make much garbage, so without ballast the collector would run all the time. Its pages
	// are never touched.
	const mostBallast, ballastShare = 16 << 20, 64
	ballast := make([]byte, min(mostBallast, job.Memory.Limit()/ballastShare))
	defer runtime.KeepAlive(ballast)

	s := &simulation{Engine: e, job: job, refused: map[*ir.Property]string{}}
	s.refuseLargeFormulas(ctx)
	total, err := s.walkAll(ctx)
	if err != nil {
		return nil, err
	}
	outcome := &engine.Outcome{
		Decisions:   map[*ir.Property]engine.Decision{},
		Walks:       total.walks,
		States:      total.steps + total.walks,
		Transitions: total.steps,
		Depth:       total.longest,
		Usage:       total.usage,
		Stopped:     s.stopped,
	}
	for bound := range total.cut {
		outcome.Bounds = append(outcome.Bounds, bound.Name)
	}
	slices.Sort(outcome.Bounds)
	outcome.FullChannels = slices.Sorted(maps.Keys(total.full))
	passed := true
	for _, property := range claim.WithWellFormed(job.Config.Properties) {
		decision, err := s.decide(ctx, total, property)
		if err != nil {
			return nil, err
		}
		outcome.Decisions[property] = decision
		passed = passed && decision.Verdict == engine.Passed
	}
	if s.KeepWalk && passed && total.walks > 0 {
		outcome.Sample, err = s.firstWalk()
	}
	return outcome, err
}

// trialSteps is the length of the walk that refuseLargeFormulas takes.
const trialSteps = 100

// refuseLargeFormulas tries the temporal properties on the start of walk 1, which is the same for every shard. To find
// that an automaton is past its limit takes a good part of a second, which is too much to spend again on each walk.
func (s *simulation) refuseLargeFormulas(ctx context.Context) {
	formulas := slices.DeleteFunc(slices.Clone(s.job.Config.Properties), func(p *ir.Property) bool { return p.Kind != ir.Temporal })
	if len(formulas) == 0 {
		return
	}
	w, err := s.newWalk(1, func() bool { return ctx.Err() != nil })
	if err != nil {
		return // walkAll meets it again
	}
	w.watched = formulas
	w.steps = min(w.steps, trialSteps)
	trial := w.run(ctx, 1, true)
	if trial == nil {
		return
	}
	for property, end := range trial.endings {
		if end.TooLarge {
			s.refused[property] = end.Unknown
		}
	}
}

// walkAll takes the walks and adds them up in their order, so the workers change nothing.
func (s *simulation) walkAll(ctx context.Context) (*walkOutcome, error) {
	total := newWalkOutcome(s.job.Config.Spec)
	for number := s.First; number <= s.Walks; {
		// The first batches are small, since a shallow bug shows in the first walks.
		size := s.job.Workers * int(min(1+total.walks/8, 32))
		var numbers []int64
		for ; number <= s.Walks && len(numbers) < size; number += s.Stride {
			numbers = append(numbers, number)
		}
		outcomes, errs := s.walkBatch(ctx, numbers)
		for i, outcome := range outcomes {
			if fault, isFault := errors.AsType[*eval.Fault](errs[i]); isFault && fault.Limit {
				s.stopped = cmp.Or(context.Cause(ctx), errs[i]).Error()
				return total, nil
			}
			if errs[i] != nil {
				return nil, errs[i]
			}
			s.stopped = s.reasonToStop(ctx, total, outcome)
			if s.stopped != "" {
				return total, nil
			}
			if outcome.hasViolation() && !s.job.KeepGoing {
				outcome.walks += total.walks // the other counts are this walk's alone, which makes shards agree
				return outcome, nil
			}
			total.add(outcome)
		}
		s.job.Progress(total.steps, total.longest)
	}
	return total, nil
}

// walkBatch takes some walks side by side. Each has an error of its own, which counts only if its turn comes.
func (s *simulation) walkBatch(ctx context.Context, numbers []int64) ([]*walkOutcome, []error) {
	outcomes := make([]*walkOutcome, len(numbers))
	errs := make([]error, len(numbers))
	_ = parallel.For(s.job.Workers, len(numbers), func(_, i int) error {
		var w *seededWalk
		w, errs[i] = s.newWalk(numbers[i], func() bool { return ctx.Err() != nil })
		if errs[i] == nil {
			outcomes[i] = w.run(ctx, numbers[i], s.job.KeepGoing)
		}
		return nil
	})
	return outcomes, errs
}

// reasonToStop names the budget or the signal that ends the run before the next walk counts, or returns "".
func (s *simulation) reasonToStop(ctx context.Context, total, next *walkOutcome) string {
	if next == nil || ctx.Err() != nil && !next.hasViolation() {
		return context.Cause(ctx).Error()
	}
	if budget := s.job.MaxStates; budget > 0 && total.steps+total.walks+next.steps+1 > budget {
		return fmt.Sprintf("the budget of %s is used up", text.Count(budget, "state"))
	}
	return ""
}

func (s *simulation) decide(ctx context.Context, total *walkOutcome, property *ir.Property) (engine.Decision, error) {
	end := total.endings[property]
	decision := s.unviolated(total, property)
	if end.Mistake != nil {
		return decision, end.Mistake
	}
	if total.violates(property) {
		w, err := s.newWalk(end.walk, nil)
		if err != nil {
			return decision, err
		}
		decision = w.counterexample(ctx, property, end.Ending, s.job.Memory.Limit())
		decision.WalkViolates = true
	}
	decision.Walk = end.walk
	decision.Comparisons = total.comparisons[property]
	return decision, nil
}

// unviolated is the verdict on a property that no walk violated.
func (s *simulation) unviolated(total *walkOutcome, property *ir.Property) engine.Decision {
	switch {
	case total.hasViolation() && !s.job.KeepGoing:
		return engine.Undecided(engine.StoppedEarly)
	case total.violates(claim.WellFormed):
		return engine.Undecided(engine.NotWellFormed)
	}
	if reason := cmp.Or(s.refused[property], total.endings[property].Unknown, total.endings[claim.WellFormed].Unknown, s.stopped); reason != "" {
		return engine.Undecided(reason)
	}
	return engine.Decision{Verdict: engine.Passed}
}

// maxKeptBytes keeps the file of a clean walk within what can be read again.
const maxKeptBytes = 1 << 30

func (s *simulation) firstWalk() (*execution.Execution, error) {
	w, err := s.newWalk(s.First, nil)
	if err != nil {
		return nil, err
	}
	run, err := w.keep(w.steps, min(s.job.Memory.Limit(), maxKeptBytes))
	if err != nil {
		return nil, fmt.Errorf("cannot keep a walk: %w; use fewer steps", err)
	}
	return run, nil
}
