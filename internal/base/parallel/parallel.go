// Package parallel spreads numbered tasks over a few goroutines.
package parallel

import (
	"cmp"
	"sync/atomic"
)

// For runs the tasks 0 to tasks-1, starting them in order. Calls with the same worker never overlap.
// After an error no further task starts, and the result is one of the errors.
func For(workers, tasks int, run func(worker, task int) error) error {
	var next atomic.Int64
	errs := make([]error, max(1, min(workers, tasks)))
	work := func(worker int) {
		for task := int(next.Add(1)) - 1; task < tasks; task = int(next.Add(1)) - 1 {
			errs[worker] = run(worker, task)
			if errs[worker] != nil {
				next.Store(int64(tasks))
				return
			}
		}
	}
	done := make(chan struct{}, len(errs))
	for worker := 1; worker < len(errs); worker++ {
		start(func() {
			work(worker)
			done <- struct{}{}
		})
	}
	work(0)
	for range len(errs) - 1 {
		spinUntil(func() bool { return len(done) > 0 })
		<-done
	}
	return cmp.Or(errs...)
}
