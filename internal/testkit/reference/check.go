// Package reference is a second checker, against which the tests hold the engine. It is written from the language's
// definition to be plainly right: it walks the tree of a spec, keeps states in a map, uses one thread and no
// symmetry, and shares no logic with the engine.
package reference

import (
	"slices"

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

	// Limited marks a serial comparison that met a limit of this checker's own, so that another may decide more.
	Limited bool
}

var (
	holds   = Finding{Verdict: Holds, Steps: NoTrace}
	unknown = Finding{Verdict: Unknown, Steps: NoTrace}
)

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
	states  []*state
	depth   []int
	out     [][]edge // of the states that were expanded
	initial int      // how many of the states are initial
}

type edge struct {
	step
	to int // set if the step is taken
}

// Check decides the selected properties of an instance. It stops searching once it has more than maxStates states.
func Check(config machine.Config, maxStates int) (*Result, error) {
	s, err := search(newInstance(config), maxStates)
	if err != nil {
		return nil, err
	}
	wellFormed := s.firstStep(func(e edge) bool { return e.outcome == faulty })
	if wellFormed == holds && !s.complete() {
		wellFormed = unknown
	}
	result := &Result{Complete: s.complete(), States: len(s.states), Findings: map[string]Finding{ir.WellFormed: wellFormed}, space: s}
	for _, edges := range s.out {
		result.Transitions += len(edges)
	}
	for _, property := range config.Properties {
		if property.Kind == ir.Proof {
			continue
		}
		finding := s.decide(property, maxStates)
		if finding.Verdict == Holds && wellFormed.Verdict != Holds {
			finding = unknown
		}
		result.Findings[property.Name] = finding
	}
	return result, nil
}

func search(in *instance, maxStates int) (*space, error) {
	initial, err := in.initial()
	if err != nil {
		return nil, err
	}
	s := &space{instance: in}
	index := map[string]int{}
	visit := func(found *state, depth int) int {
		key := found.key()
		if _, seen := index[key]; !seen {
			index[key] = len(s.states)
			s.states, s.depth = append(s.states, found), append(s.depth, depth)
		}
		return index[key]
	}
	for _, start := range initial {
		visit(start, 0)
	}
	s.initial = len(s.states)
	for i := 0; i < len(s.states) && len(s.states) <= maxStates; i++ {
		s.out = append(s.out, mapped(in.steps(s.states[i]), func(next step) edge {
			e := edge{step: next}
			if e.outcome == taken {
				e.to = visit(e.target, s.depth[i]+1)
				e.target = s.states[e.to]
			}
			return e
		}))
	}
	return s, nil
}

func (s *space) complete() bool { return len(s.out) == len(s.states) }

func (s *space) decide(property *ir.Property, maxStates int) Finding {
	if !s.complete() && property.Kind != ir.Invariant && property.Kind != ir.Step {
		return unknown
	}
	switch property.Kind {
	case ir.Invariant:
		return s.firstState(func(at scope) bool {
			isTrue, _ := at.try(property.Cond)
			return !isTrue
		})
	case ir.Step:
		return s.firstStep(func(e edge) bool {
			if e.outcome != taken || e.rule == nil || property.On != nil && property.On != e.rule {
				return false
			}
			e.entry.next = e.target
			isTrue, _ := e.entry.try(property.Cond)
			return !isTrue
		})
	case ir.Reachable:
		return s.reachable(property)
	case ir.Liveness:
		return s.liveness(property)
	default:
		return s.serializable(property, maxStates)
	}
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
