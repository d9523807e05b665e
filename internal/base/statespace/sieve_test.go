package statespace

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/checkpoint"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

func nthKey(n int) []uint64 { return []uint64{uint64(n) + 1, uint64(n * n)} }

// journalOf returns a journal of the first keys.
func journalOf(t testing.TB, count int) *journal {
	folder, err := checkpoint.Open(filepath.Join(t.TempDir(), "work"), nil)
	require.NoError(t, err)
	t.Cleanup(folder.Close)
	j, err := openJournal(t.Context(), folder, &mark{States: count})
	require.NoError(t, err)
	t.Cleanup(j.close)
	for i := range count {
		j.appendKeys(nthKey(i), 2)
	}
	require.NoError(t, j.flush())
	return j
}

// sifted says which of some keys a journal holds.
func sifted(t testing.TB, j *journal, first, count int) []uint8 {
	pool := memory.NewBudget(1 << 30).NewPool()
	t.Cleanup(pool.Close)
	keys := make([]uint64, 0, 2*count)
	for i := range count {
		keys = append(keys, nthKey(first+i)...)
	}
	v, err := newSieve(pool, count, func(candidate int) []uint64 { return keys[2*candidate:][:2] })
	require.NoError(t, err)
	require.NoError(t, v.strike(t.Context(), j, 2, 2))
	return v.isOld
}

func TestAFingerprintAloneStrikesNoCandidate(t *testing.T) {
	const stored, candidates, overlap = 200_000, 200_000, 1000
	known := map[uint32]bool{}
	for i := range stored {
		known[fingerprintOf(nthKey(i))] = true
	}
	collisions := 0
	for i, isOld := range sifted(t, journalOf(t, stored), stored-overlap, candidates) {
		if (isOld != 0) != (i < overlap) {
			t.Fatalf("candidate %d is taken for old: %d", i, isOld)
		}
		if i >= overlap && known[fingerprintOf(nthKey(stored-overlap+i))] {
			collisions++
		}
	}
	require.Positive(t, collisions, "some new keys share a fingerprint with old ones")
}

func BenchmarkSieve(b *testing.B) {
	const stored, candidates = 20_000_000, 3_000_000
	j := journalOf(b, stored)
	for b.Loop() {
		sifted(b, j, stored-candidates/3, candidates)
	}
}
