package explicit

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
)

// event is something that a state, or a step from it, can show about a property.
type event struct {
	property *ir.Property
	kind     eventKind
}

type eventKind uint8

const (
	violation eventKind = iota
	witness
	limit // evaluating it passed a limit
)

// sighting is the first state that shows an event.
type sighting struct {
	state int
	fault *eval.Fault
	depth int
	path  []*packed.Vector // nil if the search had given up its paths
}

// steps returns the length of the event's trace.
func (e event) steps(s *sighting) int {
	if claim.KindOf(e.property).Method == claim.OnSteps {
		return s.depth + 1
	}
	return s.depth
}

// safety is the search of all reachable states, which judges each state and each step on its way.
type safety struct {
	*space
	properties []*ir.Property // invariants, reachables and step properties
	keepGoing  bool
	keepEdges  bool
	lastDepth  int                    // the deepest level to expand
	flood      func(states int) error // ends a search that cannot be completed; may be nil

	open      []*ir.Property // neither violated nor past a limit
	watchlist *watchlist
	narrow    *packed.Narrow
	nodeEval  *eval.Evaluator
	expanders []*safetyExpander
	learning  *safetyExpander

	sightings  map[event]*sighting
	tally      tally
	census     census
	fullCensus bool // it looks at every state

	earlierPremises map[*ir.Expr]bool // that were true before the search was resumed
}

// tally counts the steps that a search takes.
type tally struct {
	transitions int64
	fired       []int64 // by rule
	cuts        []int64 // by bound
	cutOfRule   []int64 // the same steps, by rule
	fairCuts    int64
}

func newTally(spec *ir.Spec) tally {
	const padding = 16 // keeps two goroutines' counts out of one cache line
	return tally{
		fired:     make([]int64, len(spec.Rules), len(spec.Rules)+padding),
		cuts:      make([]int64, len(spec.Bounds)),
		cutOfRule: make([]int64, len(spec.Rules)),
	}
}

func (t *tally) add(other tally) {
	t.transitions += other.transitions
	t.fairCuts += other.fairCuts
	for i, count := range other.fired {
		t.fired[i] += count
	}
	for i, count := range other.cuts {
		t.cuts[i] += count
	}
	for i, count := range other.cutOfRule {
		t.cutOfRule[i] += count
	}
}

func newSafety(sp *space, properties []*ir.Property, keepGoing bool) *safety {
	sp.recover()
	s := &safety{
		space: sp, keepGoing: keepGoing, lastDepth: math.MaxInt, nodeEval: sp.NewEvaluator(), narrow: sp.NewNarrow(),
		sightings: map[event]*sighting{}, tally: newTally(sp.Spec), census: newCensus(sp.Tables),
	}
	s.properties = claim.DecidedBy(properties, claim.InStates, claim.OnSteps)
	s.learning = s.newExpander(sp.learner)
	s.watch()
	s.narrow.Update(sp.lists)
	return s
}

// watch works out what is still to be looked for.
func (s *safety) watch() {
	s.open = slices.DeleteFunc(slices.Clone(s.properties), func(property *ir.Property) bool {
		return s.sightings[event{property, violation}] != nil || s.sightings[event{property, limit}] != nil
	})
	var clauses []clause
	for _, property := range claim.DecidedBy(s.open, claim.InStates) {
		existential := claim.KindOf(property).Existential
		seeking := existential && s.sightings[event{property, witness}] == nil
		clauses = append(clauses, clause{expr: property.Cond, mustHold: !existential, mustNotHold: seeking})
	}
	s.watchlist = newWatchlist(s.Tables, s.nodeEval, clauses)
	s.watchLinks()
}

// usesHints reports whether successors that are found in the general way get hints.
func (s *safety) usesHints() bool {
	return !s.keepEdges && len(s.Spec.Bounds) == 0 && s.grid == nil && !s.leftGrid
}

func (s *safety) NewExpander() statespace.Expander {
	x := s.newExpander(s.NewWorker())
	x.ev = s.NewEvaluator()
	s.expanders = append(s.expanders, x)
	return x
}

func (s *safety) Learn(key []uint64) error {
	if s.grid != nil {
		s.learnOnGrid(key)
	} else {
		s.learnSteps(key)
	}
	return s.Account()
}

// learnSteps takes all steps from a key with the learner.
func (s *safety) learnSteps(key []uint64) {
	for _, t := range s.learning.transitionsOf(key) {
		if cut, fault := s.learning.take(&s.learning.current, t); cut < 0 && fault == nil {
			s.learning.Hint(&t, s.learning.emit(nil))
		}
		if s.learning.Missed { // the search is stopped
			break
		}
	}
}

func (s *safety) Widen() (func(old, widened []uint64), error) {
	s.watchlist.update()
	convert := s.relayout()
	s.watchLinks()
	if s.grid == nil {
		s.narrow.Update(s.lists)
	}
	if convert != nil {
		for _, x := range s.expanders {
			x.takeTally()
		}
	}
	return convert, nil
}

func (s *safety) Commit(graph *statespace.Graph, depth int) error {
	if s.metStoppedStep() {
		return context.Cause(s.ctx)
	}
	s.census.noteLevel(graph, depth)
	news := map[event]*sighting{}
	for _, x := range s.expanders {
		s.tally.add(x.takeTally())
		s.census.collect(x.census)
		for e, seen := range x.sightings {
			if s.sightings[e] == nil && (news[e] == nil || seen.state < news[e].state) {
				news[e] = seen
			}
		}
		clear(x.sightings)
	}
	for e, seen := range news {
		seen.depth = depth
		seen.path = s.path(graph, seen.state)
		s.sightings[e] = seen
		if e.kind == violation && !s.keepGoing {
			s.lastDepth = min(s.lastDepth, e.steps(seen))
		} else if e == (event{claim.WellFormed, limit}) {
			s.lastDepth = min(s.lastDepth, depth)
		}
	}
	if len(news) > 0 {
		s.watch()
	}
	if s.flood != nil {
		return s.flood(graph.States())
	}
	return nil
}

// metStoppedStep reports whether the end of the context has cut an evaluation short, so that the chunk is not whole.
func (s *safety) metStoppedStep() bool {
	for _, x := range s.expanders {
		for _, seen := range x.sightings {
			if seen.fault != nil && seen.fault.Stopped {
				return s.IsStopped()
			}
		}
	}
	return false
}

func (s *safety) Proceed(depth int) bool { return depth <= s.lastDepth }

// successor is the search's successorFunc.
func (s *safety) successor(from *packed.Vector, t packed.Transition) *packed.Vector {
	if cut, fault := s.learning.take(from, t); cut >= 0 || fault != nil {
		return nil
	}
	return &s.learning.next
}

func (s *safety) notePremises(seen map[*ir.Expr]bool) {
	maps.Copy(seen, s.earlierPremises)
	s.nodeEval.NotePremises(seen)
	for _, x := range s.expanders {
		x.ev.NotePremises(seen)
	}
}
