package symmetry

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
)

// renamings lists all renamings of so many nodes.
func renamings(nodes int) [][]uint8 {
	all := [][]uint8{{}}
	for name := range uint8(nodes) {
		var longer [][]uint8
		for _, shorter := range all {
			for at := range len(shorter) + 1 {
				longer = append(longer, append(append(append([]uint8{}, shorter[:at]...), name), shorter[at:]...))
			}
		}
		all = longer
	}
	return all
}

// requireGroup holds a group to the renamings that pass a test: it has as many, and Arrange reaches just those.
func requireGroup(t *testing.T, g *Group, nodes int, belongs func(to []uint8) bool) {
	t.Helper()
	want := map[string]bool{}
	for _, to := range renamings(nodes) {
		if belongs(to) {
			want[string(to)] = true
		}
	}
	require.EqualValues(t, len(want), g.Order.Int64())
	got := map[string]bool{}
	for _, order := range renamings(nodes) {
		colours := make([]uint64, nodes)
		for node, colour := range order {
			colours[node] = uint64(colour) + 1
		}
		to := make([]uint8, nodes)
		require.Empty(t, g.Arrange(colours, to, nil))
		got[string(to)] = true
	}
	require.Equal(t, want, got)
}

func TestTheGroupOfATreeIsItsAutomorphisms(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		nodes := 1 + rng.IntN(6)
		var edges [][2]int
		for node := 1; node < nodes; node++ {
			edges = append(edges, [2]int{rng.IntN(node), node})
		}
		tree, root := topology.New(ir.Tree, nodes, edges), rng.IntN(nodes+1)-1
		t.Run(fmt.Sprint(edges, root), func(t *testing.T) {
			requireGroup(t, Of(tree, root), nodes, func(to []uint8) bool {
				for _, edge := range edges {
					if tree.Neighbors[to[edge[0]]]>>to[edge[1]]&1 == 0 {
						return false
					}
				}
				return root == NoRoot || int(to[root]) == root
			})
		})
	}
}

func TestRolesAreRenamedEachWithinItself(t *testing.T) {
	roles := []int{0, 1, 1, 1, 2, 2}
	for _, root := range []int{NoRoot, 2} {
		requireGroup(t, OfRoles(roles, root), len(roles), func(to []uint8) bool {
			for node, name := range to {
				if roles[node] != roles[name] {
					return false
				}
			}
			return root == NoRoot || int(to[root]) == root
		})
	}
	assert.EqualValues(t, 1, OfRoles(roles, NoRoot).Fixed())
}

func TestARingTurnsUnlessItsRootIsFixed(t *testing.T) {
	ring := topology.New(ir.Ring, 3, nil)
	assert.Equal(t, [][]uint8{{0, 1, 2}, {1, 2, 0}, {2, 0, 1}}, Of(ring, NoRoot).Listed)
	assert.True(t, Of(ring, 0).IsTrivial())
}

func TestComposeAndInverse(t *testing.T) {
	turn, swap := []uint8{1, 2, 0}, []uint8{1, 0, 2}
	assert.Equal(t, []uint8{0, 2, 1}, Compose(turn, swap))
	assert.Equal(t, Identity(3), Compose(turn, Inverse(turn)))
}
