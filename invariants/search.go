package invariants

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/arrowcheck/arrowcheck/explore"
	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/lang/asymmetry"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
)

// pathStates is how long a search keeps its paths. A violation that comes later costs a second search.
const pathStates = 1 << 19

// instanceSearch decides the properties of one instance.
type instanceSearch struct {
	instanceJob
	instanceOutcome
	group  *symmetry.Group
	safety *safety

	// A property is decided only once it is in decisions. Nil stands for well_formed.
	decisions map[*ir.Property]decision
	undecided string // why the others are not
}

// searchInstance returns an error only for a fault in the spec's constants, types or initial states.
func searchInstance(ctx context.Context, job instanceJob) (instanceOutcome, error) {
	s := &instanceSearch{instanceJob: job, decisions: map[*ir.Property]decision{}}
	s.workers, s.result, s.premiseSeen = max(1, job.workers), newInstanceResult(job.config), map[*ir.Expr]bool{}
	s.group, s.result.SymmetryCut = groupFor(job)
	s.result.Symmetry = s.group.Order

	pool := job.memory.NewPool()
	defer pool.Close()
	sp, err := newSpace(ctx, job.config, s.group, 1, pool)
	if fault := (*eval.Fault)(nil); errors.As(err, &fault) && !fault.Limit {
		return instanceOutcome{}, err
	} else if err != nil {
		s.undecided = s.reasonFor(err, nil)
	} else {
		s.decideAll(ctx, sp)
	}
	s.writeResults()
	return s.instanceOutcome, nil
}

// groupFor returns the renamings that the job's spec cannot tell apart.
func groupFor(job instanceJob) (*symmetry.Group, *SymmetryCut) {
	config := job.config
	if !job.symmetry {
		return symmetry.Trivial(config.Graph.Size()), nil
	}
	whole, cut := symmetry.Of(config.Graph, symmetry.NoRoot), asymmetry.Symmetry(config.Spec, config.Properties)
	group := whole
	if cut.None {
		group = symmetry.Trivial(config.Graph.Size())
	} else if cut.FixesRoot {
		group = symmetry.Of(config.Graph, slices.Concat(config.Roots, []int{0})[0])
	}
	if group.Order.Cmp(whole.Order) == 0 {
		return group, nil
	}
	return group, &SymmetryCut{placeOf(cut.Span), cut.Reason}
}

func (s *instanceSearch) ofKind(kind ir.PropertyKind) []*ir.Property {
	return slices.DeleteFunc(slices.Clone(s.config.Properties), func(p *ir.Property) bool { return p.Kind != kind })
}

func (s *instanceSearch) options() explore.Options {
	options := explore.Options{Workers: s.workers, MaxStates: int(s.maxStates), Memory: s.memory, KeepPaths: pathStates}
	if s.progress != nil {
		options.Progress = func(states, depth int) { s.progress(int64(states), depth) }
	}
	return options
}

func (s *instanceSearch) decideAll(ctx context.Context, sp *space) {
	liveness := s.ofKind(ir.Liveness)
	graph, err := s.searchStates(ctx, sp, len(liveness) > 0)
	if errors.Is(err, memory.ErrExhausted) && len(liveness) > 0 && len(liveness) < len(s.config.Properties) {
		// The other properties may still fit without the edges.
		for _, property := range liveness {
			s.decisions[property] = unknown(s.reasonFor(err, graph))
		}
		graph.Close()
		liveness = nil
		graph, err = s.searchStates(ctx, sp, false)
	}
	defer graph.Close()
	s.record(graph, err)
	if s.result.Complete && !s.stopped() {
		for _, property := range liveness {
			s.decisions[property] = s.decideLiveness(ctx, graph, property)
		}
	}
	graph.Close()
	s.decideSafety(ctx)
	for _, property := range s.ofKind(ir.Serializable) {
		if s.result.Complete || s.stopped() || s.safety.sightings[event{nil, limit}] != nil {
			s.decisions[property] = s.decideSerial(ctx, property)
		}
	}
}

func (s *instanceSearch) searchStates(ctx context.Context, sp *space, keepEdges bool) (*explore.Graph, error) {
	s.safety = newSafety(sp, s.config.Properties, s.keepGoing)
	if s.maxStates == 0 {
		s.safety.flood = floodGuard(sp.Machine)
	}
	options := s.options()
	options.KeepEdges, s.safety.keepEdges = keepEdges, keepEdges
	if options.LabelBytes = fairness.LabelBytes(sp.Size); s.group.IsTrivial() {
		options.LabelBytes = fairness.LabelBytes(0)
	}
	return explore.Search(ctx, s.safety, options)
}

// record notes how far the safety search came, and what it put to use.
func (s *instanceSearch) record(graph *explore.Graph, err error) {
	safety, spec := s.safety, s.config.Spec
	pastLimit := safety.sightings[event{nil, limit}]
	s.result.States, s.result.Transitions = int64(graph.States()), safety.tally.transitions
	s.result.Complete, s.result.Depth = graph.Complete && err == nil && pastLimit == nil, max(0, graph.Levels-1)
	switch {
	case err != nil:
		s.undecided = s.reasonFor(err, graph)
		if errors.Is(err, memory.ErrExhausted) {
			if flood := floodOf(safety.Machine); flood != nil {
				s.undecided += "; no budget would be enough: " + flood.Error()
			}
		}
	case pastLimit != nil:
		s.undecided = pastLimit.fault.Error()
	}
	for i, count := range safety.tally.cuts {
		if count > 0 {
			s.result.Bounds = append(s.result.Bounds, spec.Bounds[i].Name)
		}
	}
	s.fired, s.sent, s.received = safety.tally.fired, safety.SentKinds(), make([]bool, len(spec.Messages))
	for _, rule := range spec.Rules {
		if rule.Kind == ir.Receive && s.fired[rule.Index] > 0 {
			s.received[rule.Message.Index] = true
		}
	}
	safety.notePremises(s.premiseSeen)
}

// stopped reports whether the safety search found a violation that ends the run.
func (s *instanceSearch) stopped() bool { return s.shortestViolation() < math.MaxInt }

// shortestViolation returns the steps of the safety violation that ends the run, or math.MaxInt.
func (s *instanceSearch) shortestViolation() int {
	steps := math.MaxInt
	for e, seen := range s.safety.sightings {
		if e.kind == violation && !s.keepGoing {
			steps = min(steps, e.steps(seen))
		}
	}
	return steps
}
