package reference

import "iter"

// numbering numbers items in the order in which it first sees them, so it is the queue of a breadth-first search too.
type numbering[T comparable] struct {
	items   []T
	numbers map[T]int
}

func (n *numbering[T]) number(item T) int {
	if n.numbers == nil {
		n.numbers = map[T]int{}
	}
	number, seen := n.numbers[item]
	if !seen {
		number = len(n.items)
		n.numbers[item] = number
		n.items = append(n.items, item)
	}
	return number
}

// all yields each item with its number, also those that are numbered meanwhile.
func (n *numbering[T]) all() iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		next := 0
		for next < len(n.items) && yield(next, n.items[next]) {
			next++
		}
	}
}
