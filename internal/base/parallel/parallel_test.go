package parallel_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
)

func TestWorkersRunEachTaskOnceEvenWhenNested(t *testing.T) {
	for round := range 300 {
		// The pauses meet helpers that are awake, that are leaving, and that have left.
		time.Sleep(time.Duration(round%5) * 100 * time.Microsecond)
		runs, perWorker := make([]int, 35), make([]int, 3)
		assert.NoError(t, parallel.For(3, 7, func(worker, outer int) error {
			perWorker[worker]++
			return parallel.For(1+round%4, 5, func(_, inner int) error {
				runs[outer*5+inner]++
				return nil
			})
		}))
		assert.Equal(t, slices.Repeat([]int{1}, 35), runs)
		assert.Equal(t, 7, perWorker[0]+perWorker[1]+perWorker[2])
	}
}

func TestAnErrorStopsTheTasks(t *testing.T) {
	failure, last := errors.New("failure"), -1
	err := parallel.For(1, 10, func(_, task int) error {
		if last = task; task == 3 {
			return failure
		}
		return nil
	})
	assert.ErrorIs(t, err, failure)
	assert.Equal(t, 3, last)
}
