package parallel

import (
	"runtime"
	"time"
)

// patience is how long a goroutine stays awake for its next job. A search has thousands of short phases, and waking a
// sleeping core for each costs more than this.
const patience = 300 * time.Microsecond

var (
	lingering = make(chan struct{}, 1024) // a token for each helper that is awake and has no job on the way
	jobs      = make(chan func(), cap(lingering))
)

// start runs a job on a helper that is still awake, or on a new one.
func start(job func()) {
	select {
	case <-lingering:
		jobs <- job
	default:
		go help(job)
	}
}

func help(job func()) {
	for job != nil {
		job()
		job = nextJob()
	}
}

func nextJob() func() {
	select {
	case lingering <- struct{}{}:
	default:
		return nil
	}
	spinUntil(func() bool { return len(jobs) > 0 })
	select {
	case job := <-jobs:
		return job
	case <-lingering:
		return nil
	}
}

// spinUntil keeps the core awake until something is ready, or patience runs out.
func spinUntil(ready func() bool) {
	for began := time.Now(); !ready() && time.Since(began) < patience; {
		runtime.Gosched()
	}
}
