package fairness

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

// namings relates the names of the nodes all over one component, under symmetry.
//
// A member's naming takes its names to those of the first member, along one path between them. Another path may give
// another naming. The two then differ by a turn: a renaming that going round a cycle brings about.
type namings struct {
	pool     *memory.Pool
	nodes    int
	vertices int

	byVertex []uint32 // places in known, or unnamed
	known    [][]uint8
	places   map[string]uint32

	// The turns generate all that the component's cycles bring about. No two of them undo the same first move,
	// so they are fewer than the pairs of nodes (Sims's filter).
	turns  [][]uint8
	undoes map[firstMove][]uint8

	naming, turn []uint8 // scratch
}

// firstMove is the lowest node that a renaming moves, and its new name.
type firstMove struct{ from, to uint8 }

const (
	identityPlace = 0
	unnamed       = ^uint32(0)
)

// begin starts on a component.
func (n *namings) begin(members []uint32) error {
	if n.byVertex == nil {
		if err := n.allocate(); err != nil {
			return err
		}
	}
	for _, member := range members {
		n.byVertex[member] = unnamed
	}
	n.byVertex[members[0]] = identityPlace
	n.turns = n.turns[:0]
	clear(n.undoes)
	return nil
}

func (n *namings) allocate() (err error) {
	n.places = map[string]uint32{}
	n.undoes = map[firstMove][]uint8{}
	n.naming = make([]uint8, n.nodes)
	n.turn = make([]uint8, n.nodes)
	for node := range n.naming {
		n.naming[node] = uint8(node)
	}
	if _, err := n.intern(n.naming); err != nil {
		return err
	}
	n.byVertex, err = memory.Make[uint32](n.pool, n.vertices)
	return err
}

func (n *namings) intern(naming []uint8) (place uint32, err error) {
	if place, found := n.places[string(naming)]; found {
		return place, nil
	}
	const bytesPerEntry = 128
	place = uint32(len(n.known))
	n.places[string(naming)] = place
	n.known = append(n.known, slices.Clone(naming))
	return place, n.pool.Count(int64(bytesPerEntry + 2*n.nodes))
}

func (n *namings) of(member uint32) []uint8      { return n.known[n.byVertex[member]] }
func (n *namings) isIdentity(member uint32) bool { return n.byVertex[member] == identityPlace }

// follow takes in an edge from a member that has its naming. An empty renaming changes no name.
func (n *namings) follow(source, target uint32, renaming []uint8) (err error) {
	atSource := n.of(source)
	copy(n.naming, atSource)
	for node, renamed := range renaming {
		n.naming[renamed] = atSource[node]
	}
	if n.byVertex[target] == unnamed {
		n.byVertex[target], err = n.intern(n.naming)
		return err
	}
	for node, name := range n.of(target) {
		n.turn[name] = n.naming[node]
	}
	n.addTurn(n.turn)
	return nil
}

// addTurn undoes a turn by those that are known, node by node, and keeps what is left of it.
func (n *namings) addTurn(turn []uint8) {
	for node := range turn {
		if int(turn[node]) == node {
			continue
		}
		move := firstMove{uint8(node), turn[node]}
		undo := n.undoes[move]
		if undo == nil {
			undo = inverse(turn)
			n.undoes[move] = undo
			n.turns = append(n.turns, undo)
			return
		}
		for i, name := range turn {
			turn[i] = undo[name]
		}
	}
}

func inverse(renaming []uint8) []uint8 {
	undo := make([]uint8, len(renaming))
	for node, name := range renaming {
		undo[name] = uint8(node)
	}
	return undo
}
