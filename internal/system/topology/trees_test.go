package topology

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// shape is the same for two rooted trees only if they are isomorphic.
func shape(g *Graph, v, parent int) string {
	var children []string
	for u := range g.Size() {
		if u != parent && g.Neighbors[v]>>u&1 != 0 {
			children = append(children, shape(g, u, v))
		}
	}
	slices.Sort(children)
	return "(" + strings.Join(children, "") + ")"
}

func freeShape(g *Graph) string {
	least := shape(g, 0, -1)
	for v := range g.Size() {
		least = min(least, shape(g, v, -1))
	}
	return least
}

func requireTree(t *testing.T, g *Graph) {
	t.Helper()
	require.Len(t, g.Edges(), g.Size()-1)
	require.Equal(t, g.Size(), bits.OnesCount64(g.component(0)))
}

func TestEachFamilyListsEveryTreeOnce(t *testing.T) {
	for family, want := range map[Family]struct {
		counts []int
		key    func(*Graph) string
	}{
		Free:     {[]int{1, 1, 1, 2, 3, 6, 11, 23, 47, 106, 235, 551}, freeShape},
		Rooted:   {[]int{1, 1, 2, 4, 9, 20, 48, 115, 286, 719}, func(g *Graph) string { return shape(g, 0, -1) }},
		Labelled: {[]int{1, 1, 3, 16, 125, 1296}, (*Graph).String},
	} {
		for i, count := range want.counts {
			trees, distinct := family.Trees(i+1), map[string]bool{}
			for _, tree := range trees {
				requireTree(t, tree)
				distinct[want.key(tree)] = true
			}
			assert.Len(t, trees, count)
			assert.Len(t, distinct, count)
		}
	}
}

func TestLimitOnTheNumberOfTrees(t *testing.T) {
	for family, count := range map[Family]int{Free: 19320, Rooted: 12486, Labelled: 16807} {
		most := families[family].maxNodes
		require.NoError(t, family.Fits(most))
		assert.Len(t, family.Trees(most), count)
		assert.ErrorContains(t, family.Fits(most+1), "more than 20,000")
	}
}

func TestNamedShapes(t *testing.T) {
	assert.Equal(t, "0-1,1-2,2-3", Named("path", 4).String())
	assert.Equal(t, "0-1,0-2,0-3", Named("star", 4).String())
	assert.Equal(t, "0-1,0-2,1-3,1-4,2-5", Named("binary", 6).String())
	assert.Equal(t, "0", Named("star", 1).String())
	assert.Nil(t, Named("ring", 4))
	assert.Equal(t, Named("path", 6), Free.Trees(6)[0])
}

func TestRandomTreesAreSeededAndVaried(t *testing.T) {
	draw := func(nodes int, seed uint64) *Graph { return Random(nodes, rand.New(rand.NewPCG(seed, 0))) }
	small, large := map[string]bool{}, map[string]bool{}
	for seed := range uint64(300) {
		tree := draw(1+int(seed)%MaxNodes, seed)
		requireTree(t, tree)
		assert.Equal(t, tree, draw(tree.Size(), seed))
		small[freeShape(draw(7, seed))] = true
		large[freeShape(draw(20, seed))] = true
	}
	assert.Len(t, small, 11)
	assert.Contains(t, large, freeShape(Named("path", 20)))
	assert.Contains(t, large, freeShape(Named("star", 20)))
}
