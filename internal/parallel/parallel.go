// Package parallel spreads numbered tasks over a few goroutines.
package parallel

import (
	"cmp"
	"sync"
	"sync/atomic"
)

// For runs the tasks 0 to tasks-1, starting them in order. Calls with the same worker never overlap.
// After an error no further task starts, and the result is one of the errors.
func For(workers, tasks int, run func(worker, task int) error) error {
	var next atomic.Int64
	errs := make([]error, max(1, min(workers, tasks)))
	work := func(worker int) {
		for task := int(next.Add(1)) - 1; task < tasks; task = int(next.Add(1)) - 1 {
			if errs[worker] = run(worker, task); errs[worker] != nil {
				next.Store(int64(tasks))
				return
			}
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < len(errs); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	return cmp.Or(errs...)
}
