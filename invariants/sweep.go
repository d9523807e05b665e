package invariants

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// smallInstance is the most states that a spec's instances may have had so far for its next ones to run side by side.
const smallInstance = 200_000

// sweep runs the instances of a check. It takes their outcomes strictly in order, so the report is that of
// one search after another, however many ran at once.
type sweep struct {
	options Options
	search  func(context.Context, instanceJob) (instanceOutcome, error)
	memory  *memory.Budget
	tasks   []task
	report  *Report

	ended   bool
	largest int64 // the most states that an instance of the current spec has had
	crowded bool  // a search may have lacked the memory that its neighbours held, so the rest run alone

	progressMu sync.Mutex
	runStates  int64
}

// task is an instance that is yet to be searched.
type task struct {
	config   machine.Config
	index    int // among the spec's instances in the whole run
	position int // among the tasks
}

type finished struct {
	outcome instanceOutcome
	err     error
}

func (s *sweep) run(ctx context.Context) (*Report, error) {
	for !s.ended && len(s.report.Instances) < len(s.tasks) {
		if ctx.Err() != nil {
			s.report.Stopped = context.Cause(ctx).Error()
			break
		}
		if err := s.runBatch(ctx, s.nextBatch()); err != nil {
			return nil, err
		}
	}
	s.report.settle()
	return s.report, nil
}

// nextBatch returns the next task and, if they are likely to be small, the others of its size.
func (s *sweep) nextBatch() []task {
	next := len(s.report.Instances)
	first, end := s.tasks[next].config, next+1
	if next == 0 || s.tasks[next-1].config.Spec != first.Spec {
		s.largest = 0
	} else if s.largest <= smallInstance && !s.crowded && s.options.workers() > 1 {
		for end < len(s.tasks) && s.tasks[end].config.Spec == first.Spec && s.tasks[end].config.Graph.Size() == first.Graph.Size() {
			end++
		}
	}
	return s.tasks[next:end]
}

// runBatch searches the tasks side by side, and records them until one ends the run or has to be searched again.
func (s *sweep) runBatch(ctx context.Context, batch []task) error {
	batchCtx, cancel := context.WithCancel(ctx)
	results := make([]chan finished, len(batch))
	for i := range results {
		results[i] = make(chan finished, 1)
	}
	var searches sync.WaitGroup
	defer searches.Wait()
	defer cancel()

	var taken atomic.Int64
	lanes := min(s.options.workers(), len(batch))
	for range lanes {
		searches.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(batch)); i = taken.Add(1) - 1 {
				if batchCtx.Err() == nil {
					outcome, err := s.search(batchCtx, s.job(batch[i], s.options.workers()/lanes))
					results[i] <- finished{outcome, err}
				}
				close(results[i])
			}
		})
	}
	for i, t := range batch {
		done, ran := <-results[i]
		if !ran || done.err != nil {
			return done.err
		}
		if lanes > 1 && ctx.Err() == nil && s.mayHaveBeenCrowded(&done.outcome.result) {
			s.crowded = true
			return nil
		}
		if s.record(ctx, t, done.outcome); s.ended {
			return nil
		}
	}
	return nil
}

func (s *sweep) job(t task, workers int) instanceJob {
	job := instanceJob{
		config:    t.config,
		symmetry:  !s.options.NoSymmetry,
		keepGoing: s.options.KeepGoing,
		workers:   workers,
		maxStates: s.options.MaxStates,
		memory:    s.memory,
		progress:  func(int64, int) {},
	}
	if s.options.Progress == nil {
		return job
	}
	instance := newInstanceResult(t.config)
	var counted int64
	job.progress = func(states int64, depth int) {
		s.progressMu.Lock()
		defer s.progressMu.Unlock()
		s.runStates += max(states-counted, 0) // the count starts again when an instance needs a second search
		counted = states
		s.options.Progress(Progress{
			Instance: t.position + 1, Instances: len(s.tasks),
			Spec: instance.Spec, Tree: instance.Tree, Nodes: instance.Nodes,
			States: states, Depth: depth, RunStates: s.runStates, Memory: s.memory.Used(),
		})
	}
	return job
}

// mayHaveBeenCrowded reports whether a search left something undecided for a reason that could be a lack of memory.
func (s *sweep) mayHaveBeenCrowded(result *InstanceResult) bool {
	if s.reachedMaxStates(result) || result.hasCounterexample() && !s.options.KeepGoing {
		return false
	}
	for _, property := range result.Properties {
		if property.Verdict == Unknown {
			return true
		}
	}
	return false
}

func (s *sweep) reachedMaxStates(result *InstanceResult) bool {
	return s.options.MaxStates > 0 && result.States >= s.options.MaxStates
}

// record adds an outcome to the report, and decides whether the run goes on.
func (s *sweep) record(ctx context.Context, t task, outcome instanceOutcome) {
	result := outcome.result
	result.Index = t.index
	result.Coverage = outcome.coverage(t.config.Spec, t.config.Properties)
	for i := range result.Properties {
		property := &result.Properties[i]
		property.Unreached = property.Kind == string(ir.Reachable) && property.Verdict == Violated && property.Trace == nil
	}
	s.report.Instances = append(s.report.Instances, result)
	s.largest = max(s.largest, result.States, result.SerialStates)

	switch {
	case result.hasCounterexample() && !s.options.KeepGoing:
		s.ended = true
	case ctx.Err() != nil && (!result.Complete || !result.Verdict().clean()):
		s.ended, s.report.Stopped = true, context.Cause(ctx).Error()
	case !result.Complete && !s.reachedMaxStates(&result) && !s.options.KeepGoing:
		s.ended = true // memory or a limit ended the search, and larger instances would only take longer to meet it
	}
}
