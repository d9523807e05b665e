package cost

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// randomGraph gives each vertex at most one edge for each of three requesters.
func randomGraph(seed uint64) *graph {
	random := rand.New(rand.NewPCG(seed, 1))
	g, size := &graph{first: []int32{0}}, 1+random.Int32N(7)
	for range size {
		for requester := range uint8(3) {
			if random.IntN(3) > 0 {
				g.edges = append(g.edges, edge{random.Int32N(size), int32(len(g.prices)), requester})
				g.prices = append(g.prices, price{random.IntN(4), big.NewInt(random.Int64N(5)), big.NewInt(1 + random.Int64N(3))})
			}
		}
		g.first = append(g.first, int32(len(g.edges)))
	}
	return g
}

func ratioOf(g *graph, cycle []hop) *big.Rat {
	var above, below int64
	for _, h := range cycle {
		above, below = above+g.prices[h.price].distance.Int64(), below+g.prices[h.price].direct.Int64()
	}
	return big.NewRat(above, below)
}

// simpleCycles lists those that continue a path from start to v.
func simpleCycles(g *graph, start, v int32, path []hop) (cycles [][]hop) {
	for _, e := range g.from(v) {
		longer := append(slices.Clone(path), hop{v, e})
		if e.to == start {
			cycles = append(cycles, longer)
		} else if !slices.ContainsFunc(longer, func(h hop) bool { return h.from == e.to }) {
			cycles = append(cycles, simpleCycles(g, start, e.to, longer)...)
		}
	}
	return cycles
}

func TestWorstCycleAgreesWithListingThemAll(t *testing.T) {
	for seed := range uint64(500) {
		g := randomGraph(seed)
		var all [][]hop
		for v := range g.size() {
			all = append(all, simpleCycles(g, v, v, nil)...)
		}
		cycle, ratio, err := g.worstCycle(t.Context(), distanceOverDirect)
		require.NoError(t, err)
		if len(all) == 0 {
			assert.Nil(t, cycle)
			continue
		}
		require.Contains(t, all, cycle)
		require.Zero(t, ratio.Cmp(ratioOf(g, cycle)))
		for _, other := range all {
			order := ratioOf(g, other).Cmp(ratio)
			require.True(t, order < 0 || order == 0 && len(other) >= len(cycle), "seed %d", seed)
		}
	}
}

func TestSolvedAndIteratedMeansAgreeBeforeAndAfterLumping(t *testing.T) {
	for seed := range uint64(300) {
		c, open := newChain(randomGraph(seed), 3)
		require.Nil(t, open)
		for _, part := range c.closedParts() {
			lumped, err := part.lumped(t.Context())
			require.NoError(t, err)
			solved, err := lumped.solvedMean(t.Context())
			require.NoError(t, err)
			iterated, err := part.iteratedMean(t.Context())
			require.NoError(t, err)
			assert.InDelta(t, solved.Value, iterated.Value, tolerance, "seed %d", seed)
		}
	}
}

// pathsFrom lists the paths of at most so many edges that continue one.
func pathsFrom(g *graph, v int32, path []hop, edges int) (paths [][]hop) {
	for _, e := range g.from(v) {
		longer := append(slices.Clone(path), hop{v, e})
		paths = append(paths, longer)
		if edges > 1 {
			paths = append(paths, pathsFrom(g, e.to, longer, edges-1)...)
		}
	}
	return paths
}

func TestWorstPathAgreesWithListingThemAll(t *testing.T) {
	attained, approached := 0, 0
	for seed := range uint64(200) {
		g := randomGraph(seed)
		all := pathsFrom(g, 0, nil, 7)
		if len(reached(all)) < int(g.size()) {
			continue // a search finds only graphs that the origin spans
		}
		path, ratio, err := g.worstPath(t.Context(), 1, distanceOverDirect)
		require.NoError(t, err)
		for _, other := range all {
			order := ratioOf(g, other).Cmp(ratio)
			require.True(t, order < 0 || order == 0 && path != nil && len(other) >= len(path), "seed %d", seed)
		}
		if path != nil {
			attained++
			require.Contains(t, all, path)
			require.Zero(t, ratio.Cmp(ratioOf(g, path)))
		} else if len(all) > 0 {
			approached++
			_, longRun, err := g.worstCycle(t.Context(), distanceOverDirect)
			require.NoError(t, err)
			require.Zero(t, ratio.Cmp(longRun))
		}
	}
	assert.Greater(t, min(attained, approached), 10)
}

// reached returns the origin and the ends of the paths.
func reached(paths [][]hop) map[int32]bool {
	ends := map[int32]bool{0: true}
	for _, path := range paths {
		ends[path[len(path)-1].to] = true
	}
	return ends
}
