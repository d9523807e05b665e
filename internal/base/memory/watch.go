package memory

import (
	"context"
	"fmt"
	"math"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
)

// What a process needs apart from its searches: its code, its specs and room for the garbage collector.
const (
	baseBytes    = 28 << 20
	garbageShare = 24 // one part in so many of the limit
)

// ForProcess returns a budget whose searches leave room, within the limit, for the rest of the process.
func ForProcess(limit int64) *Budget {
	b := NewBudget(limit)
	b.used.Store(min(limit/3, baseBytes) + limit/garbageShare)
	return b
}

const (
	watchInterval   = 5 * time.Millisecond
	releaseInterval = 500 * time.Millisecond

	// leastWatched is the smallest limit that a whole process can be held to.
	leastWatched = 64 << 20

	// The garbage collector aims below the limit, pools refuse at it, and all work ends a little above it. Searches that count their
	// memory rightly so stop by themselves first, and at the same point in every run.
	collectAtPercent = 96
	refuseAtPercent  = 100
	stopAtPercent    = 106
)

// ceiling is the most that may be resident after a large allocation, or 0 while no watch is on.
var ceiling atomic.Int64

// hasRoomFor reports whether the process can take that many more bytes at once. A table that doubles would be past
// the limit before the watch next looks.
func hasRoomFor(bytes int) bool {
	fits := func() bool { return residentBytes()+int64(bytes) <= ceiling.Load() }
	if ceiling.Load() == 0 || fits() {
		return true
	}
	debug.FreeOSMemory()
	return fits()
}

// passed is the cause of a context that Watch has ended.
type passed int64

func (p passed) Error() string { return UsedUp(int64(p)) }
func (passed) Unwrap() error   { return context.Canceled }

// UsedUp says that a budget of that many bytes was not enough.
func UsedUp(limit int64) string {
	return fmt.Sprintf("the memory budget of %s is used up", humanize.IBytes(uint64(limit)))
}

// Watch holds the whole process to a limit, whatever its searches count: it paces the garbage collector, and ends the
// context if that is not enough. Only a main program should call it. The watch lasts until stop is called.
func Watch(ctx context.Context, limit int64) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	w := &watcher{limit: max(limit, leastWatched), original: debug.SetMemoryLimit(-1)}
	ceiling.Store(w.percent(refuseAtPercent))
	stopping := make(chan struct{})
	go func() {
		ticker := time.NewTicker(watchInterval)
		defer ticker.Stop()
		defer debug.SetMemoryLimit(w.original)
		for {
			select {
			case <-stopping:
				return
			case <-ticker.C:
			}
			resident := w.pace()
			if resident > w.percent(stopAtPercent) {
				cancel(passed(limit))
			} else if resident > w.limit {
				w.release()
			}
		}
	}()
	return ctx, func() {
		ceiling.Store(0)
		close(stopping)
		cancel(context.Canceled)
	}
}

type watcher struct {
	limit    int64
	original int64 // the garbage collector's limit before the watch
	paced    int64 // its limit now

	released time.Time // when release last began
}

// release hands Go's garbage back to the system, which the collector does too slowly if a pool has just grown.
// The watch goes on meanwhile.
func (w *watcher) release() {
	if time.Since(w.released) > releaseInterval {
		w.released = time.Now()
		go debug.FreeOSMemory()
	}
}

func (w *watcher) percent(n int64) int64 { return min(w.limit, math.MaxInt64/2) / 100 * n }

// pace gives Go's heap what the rest of the process leaves of the limit, and returns the bytes that are resident.
func (w *watcher) pace() int64 {
	managed := managedBytes()
	resident := residentBytes()
	room := max(w.percent(collectAtPercent)-max(0, resident-managed), baseBytes/3)
	if change := room - w.paced; max(change, -change) > w.percent(1) { // each change stops the world
		w.paced = room
		debug.SetMemoryLimit(min(room, w.original))
	}
	return resident
}

// managedBytes returns what Go's runtime holds, which is what its limit is about.
func managedBytes() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}
