// Package explicit is the engine of the check command. It searches every reachable state of an instance breadth-first,
// in packed form and up to symmetry. Whatever it finds is run and judged again by the plain evaluator.
package explicit

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
)

// pathStates is how long a search keeps its paths. A violation that comes later costs a second search.
const pathStates = 1 << 19

// Engine decides properties by listing every reachable state.
type Engine struct {
	largeAt int // for tests: see statespace.Options
}

// instanceSearch decides the properties of one instance.
type instanceSearch struct {
	engine.Job
	largeAt int
	outcome *engine.Outcome
	group   *symmetry.Group
	safety  *safety

	decisions map[*ir.Property]engine.Decision // a property is decided only once it is here
	undecided string                           // why the others are not
}

// Decide implements engine.Engine.
func (e Engine) Decide(ctx context.Context, job engine.Job) (*engine.Outcome, error) {
	outcome := &engine.Outcome{Usage: &engine.Usage{Premises: map[*ir.Expr]bool{}, Emitted: make([]bool, len(job.Config.Spec.Events))}}
	s := &instanceSearch{Job: job, largeAt: e.largeAt, outcome: outcome, decisions: map[*ir.Property]engine.Decision{}}
	s.group, outcome.SymmetryCut = job.Group()
	outcome.Symmetry = s.group.Order

	pool := job.Memory.NewPool()
	defer pool.Close()
	sp, err := newSpace(ctx, job.Config, s.group, 1, pool)
	switch {
	case isSpecFault(err):
		return nil, err
	case err != nil:
		s.undecided = s.reasonFor(cmp.Or(context.Cause(ctx), err), nil)
	default:
		if err := s.decideAll(ctx, sp); err != nil {
			return nil, err
		}
	}
	outcome.Decisions = s.reconcile()
	if !job.Stats && !job.KeepGoing && slices.ContainsFunc(slices.Collect(maps.Values(outcome.Decisions)), engine.Decision.HasCounterexample) {
		outcome.Stats = nil // the search did what it was for, whatever ended it
	}
	// A larger instance may have a violation within the same number of states, but it needs no less memory.
	reachedMaxStates := job.MaxStates > 0 && outcome.States >= job.MaxStates
	outcome.GaveUp = outcome.GaveUp || !outcome.Complete && !reachedMaxStates
	return outcome, nil
}

// isSpecFault tells a mistake in the spec from a budget or a limit.
func isSpecFault(err error) bool {
	fault, isFault := errors.AsType[*eval.Fault](err)
	return isFault && !fault.Limit
}

func searchOptions(job engine.Job) statespace.Options {
	return statespace.Options{
		Workers:   job.Workers,
		MaxStates: int(job.MaxStates),
		Memory:    job.Memory,
		KeepPaths: pathStates,
		Progress:  func(states, depth int) { job.Progress(int64(states), depth) },
	}
}

// decideAll fails only for a mistake in a service.
func (s *instanceSearch) decideAll(ctx context.Context, sp *space) error {
	cycles := s.planCycles(sp)
	graph, err := s.searchStates(ctx, sp, cycles, "states")
	if errors.Is(err, memory.ErrExhausted) && 0 < len(cycles.inGraph) && len(cycles.inGraph) < len(s.Config.Properties) {
		// The other properties may still fit without the edges.
		cycles.giveUp(ctx, graph, err)
		graph.Close()
		pool := sp.pool
		pool.Close()
		if sp, err = newSpace(ctx, s.Config, s.group, 1, pool); err != nil {
			s.safety = nil
			s.undecided = s.reasonFor(err, nil)
			return nil
		}
		graph, err = s.searchStates(ctx, sp, cycles, "states-without-edges")
	}
	defer graph.Close()
	if isSpecFault(err) {
		return err
	}
	s.record(ctx, graph, err)
	if !s.stopped() {
		cycles.decideIn(ctx, graph, s.outcome.Complete)
	}
	graph.Close()
	cycles.decideApart(ctx)
	s.decideSafety(ctx)
	return s.decideInProducts(ctx)
}

func (s *instanceSearch) searchStates(ctx context.Context, sp *space, cycles *cycles, folder string) (*statespace.Graph, error) {
	keepEdges := len(cycles.inGraph) > 0
	s.safety = newSafety(sp, s.Config.Properties, s.KeepGoing)
	s.safety.fullCensus = s.Stats
	glance := s.glances(ctx)
	s.safety.flood = glance
	if s.MaxStates == 0 {
		guard := floodGuard(ctx, sp.Machine)
		s.safety.flood = func(states int) error { return cmp.Or(glance(states), guard(states)) }
	}
	options := searchOptions(s.Job)
	options.LargeAt = s.largeAt
	options.Folder = s.Folder.Part(folder)
	s.safety.keepEdges = keepEdges
	options.KeepEdges = keepEdges
	options.LabelBytes = fairness.LabelBytes(sp.Size)
	if s.group.IsTrivial() {
		options.LabelBytes = fairness.LabelBytes(0)
	}
	return statespace.Search(ctx, lookingSearch{s.safety, cycles, ctx}, options)
}

// record notes how far the safety search came, and what it put to use.
func (s *instanceSearch) record(ctx context.Context, graph *statespace.Graph, err error) {
	safety := s.safety
	spec := s.Config.Spec
	pastLimit := safety.sightings[event{claim.WellFormed, limit}]
	s.outcome.States = int64(graph.States())
	s.outcome.Transitions = safety.tally.transitions
	s.outcome.Complete = graph.Complete && err == nil && pastLimit == nil
	s.outcome.CutShort = err != nil
	s.outcome.Depth = max(0, graph.Levels-1)
	switch {
	case err != nil:
		s.undecided = s.reasonFor(err, graph)
		if errors.Is(err, memory.ErrExhausted) {
			if flood := floodOf(ctx, safety.Machine); flood != nil {
				s.undecided += "; no budget would be enough: " + flood.Error()
			}
		}
	case pastLimit != nil:
		s.undecided = pastLimit.fault.Error()
	}
	for i, count := range safety.tally.cuts {
		if count > 0 {
			s.outcome.Bounds = append(s.outcome.Bounds, spec.Bounds[i].Name)
		}
	}
	s.outcome.FullChannels = engine.ChannelNames(safety.FullChannels())
	if s.Stats || s.undecided != "" {
		s.outcome.Stats = s.stats()
	}
	usage := s.outcome.Usage
	usage.Fired = safety.tally.fired
	usage.Cut = safety.tally.cutOfRule
	usage.Sent = safety.SentKinds()
	usage.Received = make([]bool, len(spec.Messages))
	for _, rule := range spec.Rules {
		if rule.Kind == ir.Receive && usage.Fired[rule.Index] > 0 {
			usage.Received[rule.Message.Index] = true
		}
	}
	safety.notePremises(s.outcome.Usage.Premises)
}

// stopped reports whether the safety search found a violation that ends the run.
func (s *instanceSearch) stopped() bool { return s.shortestViolation() < math.MaxInt }

// shortestViolation returns the steps of the safety violation that ends the run, or math.MaxInt.
func (s *instanceSearch) shortestViolation() int {
	steps := math.MaxInt
	for e, seen := range s.safety.sightings {
		if e.kind == violation && !s.KeepGoing {
			steps = min(steps, e.steps(seen))
		}
	}
	return steps
}
