package reference

import "slices"

// components lists the strongly connected components of a graph, by Kosaraju's two passes.
func components(successors [][]int) [][]int {
	order := finishingOrder(successors, upTo(len(successors)), make([]bool, len(successors)))
	predecessors := reversed(successors)
	done := make([]bool, len(successors))
	var found [][]int
	for _, i := range slices.Backward(order) {
		if !done[i] {
			found = append(found, finishingOrder(predecessors, []int{i}, done))
		}
	}
	return found
}

// upTo lists the numbers from 0 to count-1.
func upTo(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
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
