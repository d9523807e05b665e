package visited

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

func newPool(tb testing.TB) *memory.Pool {
	pool := memory.NewBudget(4 << 30).NewPool()
	tb.Cleanup(pool.Close)
	return pool
}

// keyOf spreads a number over a key so that neighbours differ in one word only.
func keyOf(keys []uint64, width int, number uint64) []uint64 {
	if width == 1 {
		return append(keys, number+1)
	}
	keys = append(keys, number%3+1)
	for range width - 2 {
		keys = append(keys, 7)
	}
	return append(keys, number/3)
}

func TestAgreesWithAMapWhileItGrows(t *testing.T) {
	for _, width := range []int{1, 2, 3, 4, 7} {
		for _, numbered := range []bool{false, true} {
			t.Run(fmt.Sprint(width, numbered), func(t *testing.T) {
				rng, pool := rand.New(rand.NewPCG(1, 2)), newPool(t)
				table, known := New(pool, width, numbered), map[uint64]uint32{}
				var scratch []uint64
				for range 600 {
					var keys []uint64
					var wantFresh, wantNumbers []uint32
					for i := range rng.IntN(700) {
						number := rng.Uint64N(250_000)
						if _, seen := known[number]; !seen {
							known[number], wantFresh = uint32(len(known)), append(wantFresh, uint32(i))
						}
						keys, wantNumbers = keyOf(keys, width, number), append(wantNumbers, known[number])
					}
					numbers := append([]uint32(nil), make([]uint32, len(wantNumbers))...)
					fresh, err := table.Insert(keys, nil, numbers, &scratch)
					require.NoError(t, err)
					require.Equal(t, wantFresh, slices.Sorted(slices.Values(fresh)))
					if numbered {
						require.Equal(t, wantNumbers, numbers)
					}
				}
				require.Greater(t, len(table.segments), 1, "the table should have split")

				copied := New(pool, width, numbered)
				require.NoError(t, table.Drain(func(key []uint64, number uint64) error {
					return copied.Restore(key, number, &scratch)
				}))
				require.Equal(t, len(known), copied.Len())
				var keys []uint64
				for number := range known {
					keys = keyOf(keys, width, number)
				}
				fresh, err := copied.Insert(keys, nil, make([]uint32, len(known)), &scratch)
				require.NoError(t, err)
				require.Empty(t, fresh)
			})
		}
	}
}

func TestStopsAtTheBudget(t *testing.T) {
	budget := memory.NewBudget(3 << 20)
	pool := budget.NewPool()
	table := New(pool, 2, false)
	var scratch []uint64
	var err error
	for number := uint64(0); err == nil && number < 1<<20; number++ {
		_, err = table.Insert(keyOf(nil, 2, number), nil, nil, &scratch)
	}
	require.ErrorIs(t, err, memory.ErrExhausted)
	pool.Close()
	require.Zero(t, budget.Used())
}

const benchmarkKeys = 20 << 20

// BenchmarkBareProbe is the limit for a search: one prefetched read of a random line, in a table of the same size.
func BenchmarkBareProbe(b *testing.B) {
	words, err := memory.Make[uint64](newPool(b), 1<<26)
	require.NoError(b, err)
	for i := range words {
		words[i] = 1
	}
	var lines [2][lookahead]*uint64
	for j := range lookahead {
		lines[1][j] = &words[0]
	}
	var sum uint64
	b.ResetTimer()
	for i := 0; i < b.N; i += lookahead {
		turn := i / lookahead & 1
		for j := range lookahead {
			lines[turn][j] = &words[HashPair(uint64(i), uint64(j))>>41*lineWords]
		}
		prefetch(lines[turn][:])
		for _, line := range &lines[1-turn] {
			sum += *line
		}
	}
	require.NotZero(b, sum)
}

// BenchmarkInsert gives the time for one probe while a table fills, half of the probes being for new keys.
func BenchmarkInsert(b *testing.B) {
	const run = 256
	pool := newPool(b)
	var keys, scratch []uint64
	var fresh []uint32
	for b.Loop() {
		table := New(pool, 2, false)
		for first := uint64(0); first < benchmarkKeys; first += run / 2 {
			keys = keys[:0]
			for i := range uint64(run / 2) {
				keys = keyOf(keyOf(keys, 2, first+i), 2, (first+i)/8*7)
			}
			var err error
			fresh, err = table.Insert(keys, fresh[:0], nil, &scratch)
			require.NoError(b, err)
		}
		pool.Close()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(2*benchmarkKeys*b.N), "ns/probe")
}
