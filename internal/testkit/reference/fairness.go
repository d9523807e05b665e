package reference

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// duty is something that fairness owes: to a node's rule, perhaps with some of its parameters, or to a message.
type duty struct {
	name   string
	strong bool
}

// noDuty is the duty of a step that meets none.
var noDuty = duty{}

// dutyOf names the duty that a step meets when it is taken.
func (in *instance) dutyOf(s step) duty {
	if s.cause != byRule {
		return noDuty
	}
	rule := s.rule
	if rule.Kind == ir.Receive {
		return duty{
			name: in.plainMessage(s.entry.now.transit[s.arrived]).key(),
			strong: slices.ContainsFunc(in.spec.Rules, func(other *ir.Rule) bool {
				return other.Message == rule.Message && other.Fairness == ir.Strong
			}),
		}
	}
	values := mapped(rule.ForEach, func(i int) value { return s.args[i] })
	return duty{
		name:   list(integer(rule.Index), node(s.entry.self), list(values...)).key(),
		strong: rule.Fairness == ir.Strong,
	}
}

// enablesDuty reports whether a step's duty is enabled where it starts. That holds of a cut or faulty step too.
func (s step) enablesDuty() bool { return s.cause == byRule && s.rule.Fairness != ir.Unfair }

// fairGraph is a graph whose infinite paths are executions. One that stops goes round an arc that meets no duty.
type fairGraph struct {
	enabled [][]duty // for each vertex
	arcs    [][]arc
}

type arc struct {
	to      int
	meets   duty
	putsOff obligations // the goals of a formula that it leaves for later
}

// executions returns the graph of the states, which must all have been expanded.
func (s *space) executions() fairGraph {
	g := fairGraph{enabled: make([][]duty, len(s.states)), arcs: make([][]arc, len(s.states))}
	for i, edges := range s.out {
		for _, e := range edges {
			owed := s.dutyOf(e.step)
			if e.enablesDuty() && !slices.Contains(g.enabled[i], owed) {
				g.enabled[i] = append(g.enabled[i], owed)
			}
			way := arc{to: e.to, meets: owed}
			if e.outcome == taken && !slices.Contains(g.arcs[i], way) {
				g.arcs[i] = append(g.arcs[i], way)
			}
		}
		if len(g.enabled[i]) == 0 {
			g.arcs[i] = append(g.arcs[i], arc{to: i})
		}
	}
	return g
}

// hasFairLoop reports whether a fair execution can stay among the vertices for ever, and put off no goal for ever.
func (g fairGraph) hasFairLoop(vertices []int) bool {
	numbers := numbered(vertices)
	successors := mapped(vertices, func(v int) []int {
		var inside []int
		for _, way := range g.arcs[v] {
			if number, isInside := numbers[way.to]; isInside {
				inside = append(inside, number)
			}
		}
		return inside
	})
	return slices.ContainsFunc(components(successors), func(component []int) bool {
		hasLoop := len(component) > 1 || slices.Contains(successors[component[0]], component[0])
		return hasLoop && g.canStayIn(mapped(component, func(number int) int { return vertices[number] }))
	})
}

// canStayIn is hasFairLoop for a strongly connected component. A tour of all its arcs is the best for every weak duty
// and every goal. If that tour starves a strong duty, a fair loop must keep away from wherever the duty is enabled.
func (g fairGraph) canStayIn(component []int) bool {
	numbers := numbered(component)
	met := map[duty]bool{}
	alwaysPutOff := ^obligations(0)
	for _, v := range component {
		for _, way := range g.arcs[v] {
			if _, isInside := numbers[way.to]; isInside {
				met[way.meets] = true
				alwaysPutOff &= way.putsOff
			}
		}
	}
	if alwaysPutOff != 0 {
		return false
	}
	for _, owed := range g.enabled[component[0]] {
		lapses := slices.ContainsFunc(component, func(v int) bool { return !slices.Contains(g.enabled[v], owed) })
		if !met[owed] && !lapses {
			return false
		}
	}
	safe := filtered(component, func(v int) bool {
		return !slices.ContainsFunc(g.enabled[v], func(owed duty) bool { return owed.strong && !met[owed] })
	})
	return len(safe) == len(component) || g.hasFairLoop(safe)
}

// numbered gives each item its position.
func numbered(items []int) map[int]int {
	numbers := make(map[int]int, len(items))
	for i, item := range items {
		numbers[item] = i
	}
	return numbers
}
