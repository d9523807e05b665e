package visited

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
)

func TestScramblingCanBeUndone(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		r := root{rng.Uint64(), rng.Uint64N(1 << 12)}
		require.Equal(t, r, r.scrambled().unscrambled())
	}
}

// A root comes back whole from a bucket at either end of its range, from a full bucket, and if it is too long for a slot.
func TestACompactSetGivesBackItsRoots(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, size := range []int{1, 200_000, 700_000} {
		c := newCompact(newPool(t), size, 66)
		want := map[root]bool{{0, 0}: true, {^uint64(0), 3}: true}
		for range 20_000 {
			edge := ^uint64(0) / c.buckets * rng.Uint64N(40)
			want[root{edge + rng.Uint64N(100) - 50, rng.Uint64N(4)}] = true
			want[root{rng.Uint64(), rng.Uint64() >> (1 + rng.IntN(63))}] = true
		}
		var scratch []uint64
		for r := range want {
			require.NoError(t, c.add(r, &scratch))
		}
		require.NoError(t, c.drain(func(r root) error {
			require.True(t, want[r])
			delete(want, r)
			return nil
		}))
		assert.Empty(t, want)
	}
}

// Each part of these keys takes ever more values, so that the roots grow after the shards have become compact.
func TestCompactShardsAgreeWithAMap(t *testing.T) {
	rounds := 1500
	if testing.Short() {
		rounds = 500
	}
	tables := NewShards(newPool(t), 2, false, 2)
	tables[0].codebook.compactAt = memory.BlockBytes
	err := parallel.For(2, 2, func(_, shard int) error {
		rng, table := rand.New(rand.NewPCG(5, uint64(shard))), tables[shard]
		known := map[pair]bool{}
		var scratch []uint64
		var all []pair
		for round := range rounds {
			var keys []uint64
			var want []uint32
			for i := range 400 {
				part := func() uint64 { return 1 + 977*rng.Uint64N(uint64(8+round*round/12)) }
				key := pair{part()<<32 | part(), part()<<32 | part()}
				if i%3 == 2 {
					key = all[rng.IntN(len(all))]
				}
				if !known[key] {
					known[key] = true
					all = append(all, key)
					want = append(want, uint32(i))
				}
				keys = append(keys, key.first, key.second)
			}
			fresh, err := table.Insert(keys, nil, nil, &scratch)
			if err != nil || !assert.Equal(t, want, slices.Sorted(slices.Values(fresh))) {
				return err
			}
		}
		assert.NotNil(t, table.compact)
		assert.Equal(t, len(known), table.Len())
		defer func() { assert.Empty(t, known) }()
		return table.Drain(func(key []uint64, _ uint64) error {
			assert.True(t, known[pairOf(key)])
			delete(known, pairOf(key))
			return nil
		})
	})
	require.NoError(t, err)
	assert.NotEmpty(t, tables[0].codebook.pages.Load().later)
}

func TestKeysWithoutRepeatedPartsStayAsTheyAre(t *testing.T) {
	rng, table := rand.New(rand.NewPCG(7, 8)), NewShards(newPool(t), 2, false, 1)[0]
	table.codebook.compactAt = memory.BlockBytes
	var keys, scratch []uint64
	for range 2 * 100_000 {
		keys = append(keys, rng.Uint64()|1)
	}
	fresh, err := table.Insert(keys, nil, nil, &scratch)
	require.NoError(t, err)
	assert.Len(t, fresh, 100_000)
	assert.Nil(t, table.compact)
}
