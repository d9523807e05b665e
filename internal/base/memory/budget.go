// Package memory counts large allocations against a limit, and keeps the largest outside the garbage collector.
package memory

import (
	"errors"
	"runtime/debug"
	"sync/atomic"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// ErrExhausted says that an allocation would pass the limit, or that the system refused it.
var ErrExhausted = errors.New("the memory budget is used up")

// Budget is a number of bytes that several searches can share. It is safe for concurrent use.
type Budget struct {
	limit int64
	used  atomic.Int64

	// garbage is what closed pools had on Go's heap. It is no longer used, but may still be resident.
	garbage atomic.Int64
}

// NewBudget returns a budget of that many bytes.
func NewBudget(limit int64) *Budget { return &Budget{limit: limit} }

// Default returns the number of bytes to use when the user names none: most of what the machine, its cgroup
// and the process's own limits allow.
func Default() int64 {
	allowed := uint64(1 << 62)
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup, fromProcessLimits} {
		if limit, err := provider(); err == nil && limit > 0 {
			allowed = min(allowed, limit)
		}
	}
	return int64(allowed / 4 * 3)
}

// Limit returns the size of the budget.
func (b *Budget) Limit() int64 { return b.limit }

// Used returns the bytes that are taken now.
func (b *Budget) Used() int64 { return b.used.Load() }

// Take counts bytes as used, or returns ErrExhausted and counts nothing.
func (b *Budget) Take(bytes int64) error {
	if b.used.Add(bytes) > b.limit {
		b.used.Add(-bytes)
		return ErrExhausted
	}
	b.makeRoom()
	return nil
}

// leastGarbage is how much must be at stake for a collection to be forced.
const leastGarbage = 8 << 20

// makeRoom hands the garbage of earlier searches back to the system, once the present ones need its place.
func (b *Budget) makeRoom() {
	garbage := b.garbage.Load()
	if garbage >= leastGarbage && b.Used()+garbage > b.limit && b.garbage.CompareAndSwap(garbage, 0) {
		debug.FreeOSMemory()
	}
}

// Return gives back bytes that were taken.
func (b *Budget) Return(bytes int64) { b.used.Add(-bytes) }
