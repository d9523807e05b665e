package value

import (
	"iter"
	"math/bits"
)

// NodeSet is a set of nodes, with a bit for each.
type NodeSet uint64

// NodeRange returns the nodes from first to last, ends included.
func NodeRange(first, last int) NodeSet {
	if last < first {
		return 0
	}
	return ^NodeSet(0) >> (63 - (last - first)) << first
}

// Has reports whether the node is in the set.
func (s NodeSet) Has(node int) bool { return s>>(node&63)&1 != 0 }

// With returns the set with one more node.
func (s NodeSet) With(node int) NodeSet { return s | 1<<(node&63) }

// Without returns the set less one node.
func (s NodeSet) Without(node int) NodeSet { return s &^ (1 << (node & 63)) }

// Size returns the number of nodes in the set.
func (s NodeSet) Size() int { return bits.OnesCount64(uint64(s)) }

// Lowest returns the node with the lowest number, or 0 if there is none.
func (s NodeSet) Lowest() int { return bits.TrailingZeros64(uint64(s)) & 63 }

// All yields the nodes in ascending order.
func (s NodeSet) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint64(s); rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}

// Permute renames each node u to to[u].
func (s NodeSet) Permute(to []uint8) (renamed NodeSet) {
	for node := range s.All() {
		renamed = renamed.With(int(to[node]))
	}
	return renamed
}

// Nodes lists the nodes of a set as values, in ascending order.
func Nodes(set uint64) []Value {
	nodes := make([]Value, 0, NodeSet(set).Size())
	for node := range NodeSet(set).All() {
		nodes = append(nodes, Word(node))
	}
	return nodes
}
