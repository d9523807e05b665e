package conform

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"runtime/metrics"

	"github.com/dustin/go-humanize"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
)

// stopped says why a search ended before it had an answer.
type stopped string

func (s stopped) Error() string { return string(s) }

func isStopped(err error) bool {
	_, is := errors.AsType[stopped](err)
	return is
}

// stoppedAtLimit turns a limit of the checker into a stopped, and leaves any other error as it is.
func stoppedAtLimit(err error) error {
	if fault, isFault := errors.AsType[*eval.Fault](err); isFault && fault.Limit {
		return stopped(fault.Error())
	}
	return err
}

// budget counts the work of a whole run.
type budget struct {
	ctx                  context.Context
	maxStates, maxMemory int64
	states, ticks        int64
	progress             func(nodes, matched int, states int64)
	nodes, matched       int   // of the latest state
	spent                error // why there is no more time or memory
}

func newBudget(ctx context.Context, options Options) *budget {
	b := &budget{ctx: ctx, maxStates: options.MaxStates, progress: options.Progress}
	b.maxMemory = cmp.Or(options.MaxMemory, memory.Default())
	return b
}

// visit counts a state.
func (b *budget) visit(t *trail) error {
	b.nodes = len(t.state.Nodes)
	b.matched = t.matched
	if b.maxStates > 0 && b.states >= b.maxStates {
		return stopped("the budget of " + text.Count(b.maxStates, "state") + " was used up")
	}
	b.states++
	return b.tick()
}

func (b *budget) cause() error  { return context.Cause(b.ctx) }
func (b *budget) expired() bool { return b.ctx.Err() != nil }

// tick counts a small piece of work, and now and then looks at the clock and the heap. Once it fails, it always does.
func (b *budget) tick() error {
	const interval = 256
	b.ticks++
	if b.spent == nil && b.ticks%interval == 1 {
		b.spent = b.look()
	}
	return b.spent
}

func (b *budget) look() error {
	if err := b.cause(); err != nil {
		return stopped(err.Error())
	}
	if b.progress != nil && b.states > 0 {
		b.progress(b.nodes, b.matched, b.states)
	}
	if heapBytes() <= b.maxMemory {
		return nil
	}
	// With less than a quarter free, the run would do little but collect garbage.
	runtime.GC()
	if heapBytes() > b.maxMemory/4*3 {
		return stopped("the memory budget of " + humanize.IBytes(uint64(b.maxMemory)) + " was used up")
	}
	return nil
}

func heapBytes() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
