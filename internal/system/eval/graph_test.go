package eval

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheTableOfSinksAgreesWithFollowingEachPath(t *testing.T) {
	const nodes = 20
	rng := rand.New(rand.NewPCG(1, 2))
	g := newGraph(nodes)
	for range 300 {
		g.reset()
		next := map[int64]int64{}
		for from := range int64(nodes) {
			if rng.IntN(4) > 0 {
				next[from] = rng.Int64N(nodes)
				g.add(from, next[from])
			}
		}
		acyclic := true
		for start := range int64(nodes) {
			end := start
			for range nodes {
				if to, goesOn := next[end]; goesOn {
					end = to
				}
			}
			_, cycles := next[end]
			acyclic = acyclic && !cycles
			got, ends := g.sink(start)
			require.Equal(t, !cycles, ends)
			require.True(t, cycles || got == end)
		}
		require.Equal(t, acyclic, g.acyclic())
	}
}
