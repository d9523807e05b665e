package reference

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

func (s *space) liveness(property *ir.Property) Finding {
	tasks := s.tasks()
	for _, nodes := range product(slices.Repeat([][]value{s.nodes}, len(property.Nodes))) {
		var waiting []int
		open := make([]bool, len(s.states)) // the goal is false there
		for i, candidate := range s.states {
			at := s.at(candidate).bindAll(property.Nodes, nodes)
			premise, premiseFaulted := at.try(property.Cond)
			goal, goalFaulted := at.try(property.Goal)
			if premiseFaulted || goalFaulted {
				return violated(NoTrace)
			}
			open[i] = !goal
			if premise && !goal {
				waiting = append(waiting, i)
			}
		}
		successors := make([][]int, len(s.states))
		for i, edges := range s.out {
			for _, e := range edges {
				if e.outcome == taken && open[i] && open[e.to] {
					successors[i] = append(successors[i], e.to)
				}
			}
		}
		for _, component := range components(successors, waiting) {
			if s.canStay(component, tasks) {
				return violated(NoTrace)
			}
		}
	}
	if s.hasStep(func(e edge) bool { return e.outcome == cut && e.isFair() }) {
		return unknown
	}
	return holds
}

// tasks names, for each edge, what fairness is owed to: a node's action, a message, or ("") nothing.
func (s *space) tasks() [][]string {
	return mapped(s.out, func(edges []edge) []string {
		return mapped(edges, func(e edge) string {
			switch {
			case !e.isFair():
				return ""
			case e.rule.Kind == ir.Action:
				return list(integer(e.rule.Index), node(e.entry.self)).key()
			default:
				return s.plainMessage(e.entry.now.transit[e.arrived]).key()
			}
		})
	})
}

// canStay reports whether a fair execution can stop in a component or go round it for ever: whether each task that
// is enabled in all of its states is taken inside it. In a lone state without a loop, that means none is enabled.
func (s *space) canStay(component []int, tasks [][]string) bool {
	owed := filtered(tasks[component[0]], func(task string) bool { return task != "" })
	for _, i := range component {
		owed = filtered(owed, func(task string) bool { return slices.Contains(tasks[i], task) })
		for j, e := range s.out[i] {
			if e.outcome == taken && slices.Contains(owed, tasks[i][j]) && slices.Contains(component, e.to) {
				owed = filtered(owed, func(task string) bool { return task != tasks[i][j] })
			}
		}
	}
	return len(owed) == 0
}

// components lists the strongly connected components that the starts lead to, by Kosaraju's two passes.
func components(successors [][]int, starts []int) [][]int {
	order := finishingOrder(successors, starts, make([]bool, len(successors)))
	done := slices.Repeat([]bool{true}, len(successors))
	for _, i := range order {
		done[i] = false
	}
	predecessors := reversed(successors)
	var found [][]int
	for _, i := range slices.Backward(order) {
		if !done[i] {
			found = append(found, finishingOrder(predecessors, []int{i}, done))
		}
	}
	return found
}

// finishingOrder searches depth first through the vertices not yet seen, and lists each when it is left.
func finishingOrder(successors [][]int, starts []int, seen []bool) []int {
	var order []int
	var visit func([]int)
	visit = func(vertices []int) {
		for _, i := range vertices {
			if !seen[i] {
				seen[i] = true
				visit(successors[i])
				order = append(order, i)
			}
		}
	}
	visit(starts)
	return order
}

func reversed(successors [][]int) [][]int {
	predecessors := make([][]int, len(successors))
	for i, targets := range successors {
		for _, j := range targets {
			predecessors[j] = append(predecessors[j], i)
		}
	}
	return predecessors
}
