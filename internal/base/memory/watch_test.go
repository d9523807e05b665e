package memory

import (
	"bytes"
	"context"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWatchEndsWorkThatNoBudgetCounts(t *testing.T) {
	limit := residentBytes() + leastWatched
	ctx, stop := Watch(t.Context(), limit)
	defer stop()
	var hoard [][]byte
	for ctx.Err() == nil && int64(len(hoard))<<20 < 4*limit {
		hoard = append(hoard, bytes.Repeat([]byte{1}, 1<<20))
		time.Sleep(time.Millisecond)
	}
	require.EqualError(t, context.Cause(ctx), UsedUp(limit))
	assert.Greater(t, len(hoard), leastWatched>>20/2, "it ended long before the limit")
	runtime.KeepAlive(hoard)
}

func TestAProcessBudgetLeavesRoomButNamesItsLimit(t *testing.T) {
	const limit = 100 << 20
	budget := ForProcess(limit)
	assert.EqualValues(t, limit, budget.Limit())
	require.ErrorIs(t, budget.Take(limit*9/10), ErrExhausted)
	require.NoError(t, budget.Take(limit*6/10))
}
