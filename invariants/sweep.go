package invariants

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/arrowcheck/arrowcheck/internal/base/checkpoint"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// smallInstance is the most states that a spec's instances may have had so far for its next ones to run side by side.
const smallInstance = 200_000

// sweep gives the instances of a run to an engine, from small to large. It takes their outcomes strictly in order, so
// the report is that of one after another, however many ran at once.
type sweep struct {
	options Options
	engine  engine.Engine
	memory  *memory.Budget
	tasks   []task
	report  *Report
	folder  *checkpoint.Folder // in the work directory, or nil

	// sideBySide lets small instances of one size share the cores. Walks and proofs have work enough for all of them.
	sideBySide bool

	// annotate, if set, adds to an instance's result what only its command knows.
	annotate func(*InstanceResult, *engine.Outcome)

	ended   bool
	largest int64 // the most states that an instance of the current spec has had
	crowded bool  // a search may have lacked the memory that its neighbours held, so the rest run alone

	progressMu sync.Mutex
	runStates  int64
}

func newSweep(command string, decider engine.Engine, options Options) *sweep {
	return &sweep{options: options, engine: decider, memory: options.budget(), report: options.newReport(command)}
}

// add plans an instance, which has the given place among those of its spec.
func (s *sweep) add(config machine.Config, index int) *InstanceResult {
	blank := newInstanceResult(config)
	blank.Index = index
	s.tasks = append(s.tasks, task{config: config, blank: &blank, position: len(s.tasks)})
	return &blank
}

// task is an instance that is yet to be decided.
type task struct {
	config   machine.Config
	blank    *InstanceResult // its description, without properties
	position int             // among the tasks
}

type finished struct {
	outcome *engine.Outcome
	err     error
}

func (s *sweep) run(ctx context.Context) (*Report, error) {
	for s.recall(ctx); !s.ended && len(s.report.Instances) < len(s.tasks); s.recall(ctx) {
		if ctx.Err() != nil {
			s.stop(context.Cause(ctx).Error())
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
	first := s.tasks[next].config
	end := next + 1
	if next == 0 || s.tasks[next-1].config.Spec != first.Spec {
		s.largest = 0
	} else if s.sideBySide && s.largest <= smallInstance && !s.crowded && s.options.workers() > 1 {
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
					outcome, err := s.engine.Decide(batchCtx, s.job(batch[i], s.options.workers()/lanes))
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
		if lanes > 1 && ctx.Err() == nil && s.mayHaveBeenCrowded(done.outcome) {
			s.crowded = true
			return nil
		}
		err := s.record(ctx, t, done.outcome)
		if err != nil || s.ended {
			return err
		}
	}
	return nil
}

func (s *sweep) job(t task, workers int) engine.Job {
	job := engine.Job{
		Config:    t.config,
		Symmetry:  !s.options.NoSymmetry,
		KeepGoing: s.options.KeepGoing,
		Stats:     s.options.Stats,
		Workers:   workers,
		MaxStates: s.options.MaxStates,
		Memory:    s.memory,
		Folder:    s.folderOf(t),
		Progress:  func(int64, int) {},
	}
	if s.options.Progress == nil {
		return job
	}
	var counted int64
	job.Progress = func(states int64, depth int) {
		s.progressMu.Lock()
		defer s.progressMu.Unlock()
		s.runStates += max(states-counted, 0) // the count starts again when an instance needs a second search
		counted = states
		s.options.Progress(Progress{
			Instance: t.position + 1, Instances: len(s.tasks),
			Spec: t.blank.Spec, Tree: t.blank.Tree, Nodes: t.blank.Nodes,
			States: states, Depth: depth, RunStates: s.runStates, Memory: s.memory.Used(),
		})
	}
	return job
}

// mayHaveBeenCrowded reports whether a search left something undecided for a reason that could be a lack of memory.
func (s *sweep) mayHaveBeenCrowded(outcome *engine.Outcome) bool {
	if s.options.MaxStates > 0 && outcome.States >= s.options.MaxStates {
		return false
	}
	undecided := false
	for _, decision := range outcome.Decisions {
		if decision.HasCounterexample() && !s.options.KeepGoing {
			return false
		}
		undecided = undecided || decision.Verdict == engine.Unknown
	}
	return undecided
}

// record adds an outcome to the report.
func (s *sweep) record(ctx context.Context, t task, outcome *engine.Outcome) error {
	result, err := s.resultOf(ctx, t, outcome)
	if err != nil {
		return err
	}
	s.saveResult(ctx, t, &result, outcome)
	s.append(ctx, result, outcome)
	return nil
}

// append adds a result to the report, and decides whether the run goes on.
func (s *sweep) append(ctx context.Context, result InstanceResult, outcome *engine.Outcome) {
	s.report.Instances = append(s.report.Instances, result)
	s.largest = max(s.largest, result.States, result.SerialStates, result.ServiceStates)

	switch {
	case outcome.Stopped != "":
		s.stop(outcome.Stopped)
	case sawViolation(&result) && !s.options.KeepGoing:
		s.ended = true
	case ctx.Err() != nil && !result.Verdict().clean():
		s.stop(context.Cause(ctx).Error())
	case outcome.GaveUp && !s.options.KeepGoing:
		s.ended = true
	}
}

// sawViolation counts a walk's violation too, even if it was too long to keep.
func sawViolation(result *InstanceResult) bool {
	return result.hasCounterexample() || slices.ContainsFunc(result.Properties, func(p PropertyResult) bool { return p.Reproduce != "" })
}

func (s *sweep) stop(reason string) {
	s.ended = true
	s.report.Stopped = reason
}
