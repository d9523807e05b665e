package memory

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPoolCountsEachBlockThatItHoldsOnce(t *testing.T) {
	const blocks = maxSpare + 4
	budget := NewBudget(blocks * BlockBytes)
	pool := budget.NewPool()
	for range 2 { // the second round lives on what the first gave back
		var held [][]uint64
		for i := range blocks {
			block, err := Block[uint64](pool)
			require.NoError(t, err)
			block[0] = uint64(i)
			held = append(held, block)
		}
		_, err := Block[uint64](pool)
		require.ErrorIs(t, err, ErrExhausted)
		for i, block := range held {
			require.EqualValues(t, i, block[0], "no block is handed out twice")
			Recycle(pool, block)
		}
		assert.Equal(t, budget.Used(), pool.Used())
	}
	pool.Close()
	assert.Zero(t, budget.Used())
}

func TestAListKeepsItsRecordsAcrossBlocks(t *testing.T) {
	const stride, records = 3, 100_000
	pool := NewBudget(1 << 30).NewPool()
	defer pool.Close()
	list := NewList[uint64](pool, stride)
	for i := range uint64(records) {
		require.NoError(t, list.Extend(1))
		list.Write(int(i), []uint64{i, 0, 2 * i})
	}
	list.Forget(records / 2)
	sums, err := list.Rewrite(1, records/2, func(old, rewritten []uint64) { rewritten[0] = old[0] + old[2] })
	require.NoError(t, err)
	require.Equal(t, records, sums.Len())
	for i := records / 2; i < records; i += 997 {
		require.EqualValues(t, 3*i, *sums.Item(i))
	}
}
