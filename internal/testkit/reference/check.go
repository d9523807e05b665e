// Package reference is a second checker, against which the tests hold the engine. It is written from the language's
// definition to be plainly right: it walks the tree of a spec, keeps states in a map, uses one thread and no
// symmetry, and shares no logic with the engine.
package reference

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// The verdicts, spelt as in reports.
const (
	Holds    = "holds"
	Violated = "violated"
	Unknown  = "unknown"
)

// NoTrace is the number of steps where a verdict has no trace of a defined length.
const NoTrace = -1

// Finding is the answer for one property.
type Finding struct {
	Verdict string
	Steps   int // of the shortest counterexample or witness, or NoTrace

	// Limited marks a search of pairs that met a limit of this checker's own, so that another may decide more.
	Limited bool
}

var (
	holds   = Finding{Verdict: Holds, Steps: NoTrace}
	unknown = Finding{Verdict: Unknown, Steps: NoTrace}
	limited = Finding{Verdict: Unknown, Steps: NoTrace, Limited: true}
)

// pairsPerState times the limit on states is the limit on pairs, for serializable and implements.
const pairsPerState = 4

func violated(steps int) Finding { return Finding{Verdict: Violated, Steps: steps} }

// Result is what the search of one instance found.
type Result struct {
	Complete            bool // if not, only violations of safety are known
	States, Transitions int
	Findings            map[string]Finding // for the selected properties but proofs, and well_formed

	space *space
}

// space is the graph of the reachable states, which are in breadth-first order.
type space struct {
	*instance
	states      []*state
	depth       []int
	out         [][]edge      // of the states that were expanded
	transitions int           // how many edges those have
	initial     int           // how many of the states are initial
	starts      map[int][]int // those states, for each root

	services []*instance // those that the decided properties name

	fairGraph func() fairGraph // built when a property first needs it
}

type edge struct {
	step
	to int // set if the step is taken
}

// Check decides the selected properties of an instance. It stops searching once it has more than maxStates states.
func Check(config machine.Config, maxStates int) (*Result, error) {
	s, err := explore(config, limit{states: maxStates, transitions: math.MaxInt})
	if err != nil {
		return nil, err
	}
	return s.decideAll(config.Properties, maxStates)
}

// ErrTooLarge says that an instance was given up: by [CheckSmall], or for its many initial states.
var ErrTooLarge = errors.New("too large for the reference")

// CheckSmall is Check for a caller that has no use for part of a search. It gives up early on many transitions too.
func CheckSmall(config machine.Config, maxStates int) (*Result, error) {
	const transitionsPerState = 6
	s, err := explore(config, limit{states: maxStates, transitions: transitionsPerState * maxStates})
	if err != nil {
		return nil, err
	}
	if !s.complete() {
		return nil, ErrTooLarge
	}
	return s.decideAll(config.Properties, maxStates)
}

// limit is the size past which a search stops.
type limit struct{ states, transitions int }

func explore(config machine.Config, most limit) (*space, error) {
	in, err := newInstance(config)
	if err != nil {
		return nil, err
	}
	return search(in, config.Roots, most)
}

func (s *space) decideAll(properties []*ir.Property, maxStates int) (*Result, error) {
	wellFormed := s.firstStep(func(e edge) bool { return e.outcome == faulty })
	if wellFormed == holds && !s.complete() {
		wellFormed = unknown
	}
	result := &Result{
		Complete: s.complete(), States: len(s.states), Transitions: s.transitions,
		Findings: map[string]Finding{ir.WellFormed: wellFormed}, space: s,
	}
	for _, property := range properties {
		if property.Kind == ir.Proof {
			continue
		}
		finding, err := s.decide(property, maxStates)
		if err != nil {
			return nil, err
		}
		if finding.Verdict == Holds && wellFormed.Verdict != Holds {
			finding = unknown
		}
		result.Findings[property.Name] = finding
	}
	return result, nil
}

// search finds the states breadth first.
func search(in *instance, roots []int, most limit) (*space, error) {
	s := &space{instance: in, starts: map[int][]int{}}
	s.fairGraph = sync.OnceValue(s.executions)
	var keys numbering[string]
	visit := func(found *state, depth int) int {
		number := keys.number(found.key())
		if number == len(s.states) {
			s.states = append(s.states, found)
			s.depth = append(s.depth, depth)
		}
		return number
	}
	for _, root := range roots {
		initial, err := in.rootedAt(root).initial()
		if err != nil {
			return nil, err
		}
		s.starts[root] = mapped(initial, func(start *state) int { return visit(start, 0) })
	}
	s.initial = len(s.states)
	for i := 0; i < len(s.states) && len(s.states) <= most.states && s.transitions <= most.transitions; i++ {
		s.out = append(s.out, mapped(in.steps(s.states[i]), func(next step) edge {
			e := edge{step: next}
			if e.outcome == taken {
				e.to = visit(e.target, s.depth[i]+1)
				e.target = s.states[e.to]
			}
			return e
		}))
		s.transitions += len(s.out[i])
	}
	return s, nil
}

func (s *space) complete() bool { return len(s.out) == len(s.states) }

func (s *space) decide(property *ir.Property, maxStates int) (Finding, error) {
	if !s.complete() && property.Kind != ir.Invariant && property.Kind != ir.Step {
		return unknown, nil
	}
	switch property.Kind {
	case ir.Invariant:
		return s.firstState(func(at scope) bool { return !at.satisfies(property.Cond) }), nil
	case ir.Step:
		return s.firstStep(func(e edge) bool { return e.breaks(property) }), nil
	case ir.Reachable:
		return s.reachable(property), nil
	case ir.Liveness:
		return s.temporal(asFormula(property)), nil
	case ir.Temporal:
		return s.temporal(property.Formula), nil
	case ir.Serializable:
		return s.serializable(property, maxStates), nil
	case ir.Implements:
		return s.implements(property.Service, maxStates)
	case ir.Proof:
	}
	panic("the reference cannot decide a property of the kind " + property.Kind)
}

// breaks reports whether a step property sees the step, and is not true of it.
func (s step) breaks(property *ir.Property) bool {
	if s.outcome != taken || s.cause == byNetwork || property.On != nil && property.On != s.rule {
		return false
	}
	s.entry.next = s.target
	return !s.entry.satisfies(property.Cond)
}

// firstState is violated by the nearest bad state.
func (s *space) firstState(bad func(scope) bool) Finding {
	for i, candidate := range s.states {
		if bad(s.at(candidate)) {
			return violated(s.depth[i])
		}
	}
	return holds
}

// firstStep is violated by the nearest bad step.
func (s *space) firstStep(bad func(edge) bool) Finding {
	for i, edges := range s.out {
		if slices.ContainsFunc(edges, bad) {
			return violated(s.depth[i] + 1)
		}
	}
	return holds
}

func (s *space) hasStep(match func(edge) bool) bool { return s.firstStep(match) != holds }

func (s *space) reachable(property *ir.Property) Finding {
	witness := NoTrace
	for i, candidate := range s.states {
		isTrue, faulted := s.at(candidate).try(property.Cond)
		if faulted {
			return violated(s.depth[i])
		}
		if isTrue && witness == NoTrace {
			witness = s.depth[i]
		}
	}
	switch {
	case witness != NoTrace:
		return Finding{Verdict: Holds, Steps: witness}
	case s.hasStep(func(e edge) bool { return e.outcome != taken }):
		return unknown
	default:
		return violated(NoTrace)
	}
}
