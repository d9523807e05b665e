// Package graphs has the two graph algorithms that the other packages share: breadth-first search, and strongly
// connected components. A search of millions of packed states belongs in package statespace.
package graphs

import (
	"iter"
	"slices"
)

// NoParent is the parent of a vertex that a search starts from.
const NoParent = -1

// BreadthFirst is a breadth-first search over vertices of type V, which keys of type K tell apart. The caller adds
// the vertices to start from, ranges over Visit, and adds the successors of each vertex that it is handed.
//
// Vertices are numbered from 0 in the order of their discovery, which is also that of their visits.
// The zero value is an empty search.
type BreadthFirst[K comparable, V any] struct {
	// Forget drops each vertex as it is visited, to save memory. Vertex and Path then give zero values for it.
	Forget bool

	numbers  map[K]int
	vertices []V
	parents  []int
	visited  int // the vertices that Visit has handed out
	depth    int
	levelEnd int // the first vertex that is deeper than depth
}

// Add returns the number of the vertex with that key. A fresh one will be visited, and its parent is the vertex
// that is being visited now.
func (s *BreadthFirst[K, V]) Add(key K, vertex V) (number int, fresh bool) {
	if known, found := s.numbers[key]; found {
		return known, false
	}
	if s.numbers == nil {
		s.numbers = map[K]int{}
	}
	number = len(s.vertices)
	s.numbers[key] = number
	s.vertices = append(s.vertices, vertex)
	s.parents = append(s.parents, s.visited-1)
	if s.visited == 0 {
		s.levelEnd = len(s.vertices)
	}
	return number, true
}

// Visit hands out each vertex once, with its number, until none is left. After a break it can go on.
func (s *BreadthFirst[K, V]) Visit() iter.Seq2[int, V] {
	return func(yield func(int, V) bool) {
		for s.visited < len(s.vertices) {
			number := s.visited
			s.visited++
			if number == s.levelEnd {
				s.depth++
				s.levelEnd = len(s.vertices)
			}
			vertex := s.vertices[number]
			if s.Forget {
				var nothing V
				s.vertices[number] = nothing
			}
			if !yield(number, vertex) {
				return
			}
		}
	}
}

// Len returns the number of vertices that were found so far.
func (s *BreadthFirst[K, V]) Len() int { return len(s.vertices) }

// Depth returns how many edges lie between the nearest start and the vertex that is being visited.
func (s *BreadthFirst[K, V]) Depth() int { return s.depth }

// Number looks a vertex up without adding it.
func (s *BreadthFirst[K, V]) Number(key K) (number int, found bool) {
	number, found = s.numbers[key]
	return number, found
}

// Vertex returns the vertex with that number.
func (s *BreadthFirst[K, V]) Vertex(number int) V { return s.vertices[number] }

// Parent returns the number of the vertex from which one was found, or NoParent.
func (s *BreadthFirst[K, V]) Parent(number int) int { return s.parents[number] }

// Path returns the vertices of a shortest path from a start to the one with that number, both included.
func (s *BreadthFirst[K, V]) Path(number int) []V {
	var path []V
	for ; number != NoParent; number = s.parents[number] {
		path = append(path, s.vertices[number])
	}
	slices.Reverse(path)
	return path
}
