package memory

import "iter"

// Bytes returns the memory of a slice.
func Bytes[T Plain](elements []T) []byte { return cast[byte](elements) }

// Runs yields the records from one index up to another, in the pieces in which they lie together.
func (l *List[T]) Runs(from, to int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for from < to {
			block, offset := l.locate(from)
			records := min(to-from, l.perBlock-offset)
			if !yield(block[offset*l.stride:][:records*l.stride]) {
				return
			}
			from += records
		}
	}
}

// NewListFrom returns a list that has forgotten its first records, and has no others.
func NewListFrom[T Plain](pool *Pool, stride, forgotten int) (*List[T], error) {
	l := NewList[T](pool, stride)
	l.forgotten = forgotten / l.perBlock
	l.blocks = make([][]T, l.forgotten)
	l.length = l.forgotten * l.perBlock
	return l, l.Extend(forgotten - l.length)
}
