package explore

import (
	"context"
	"math"
	"runtime"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
)

// The errors of a search that has reached a limit.
var (
	ErrTooManyStates = statespace.ErrTooManyStates
	ErrOutOfMemory   = memory.ErrExhausted
)

// Options say how to search and what to keep. The zero value searches to the end on all cores, and keeps the paths.
type Options struct {
	Workers   int                     // goroutines, or 0 for one on each core
	MaxStates int                     // the most states to expand, or 0 for no limit
	Memory    *Budget                 // or nil for three quarters of what the machine allows
	Progress  func(states, depth int) // may be nil

	// KeepPaths, unless it is 0, is the number of states past which Graph.Path and Graph.Key are given up to save memory.
	KeepPaths int

	// KeepEdges keeps every state, path and edge, with LabelBytes of label on each edge.
	KeepEdges  bool
	LabelBytes int
}

// Budget is an amount of memory, which several searches can share.
type Budget struct{ bytes *memory.Budget }

// NewBudget returns a budget of that many bytes.
func NewBudget(bytes int64) *Budget { return &Budget{memory.NewBudget(bytes)} }

// Search explores a system breadth-first. Even with an error it returns what it found, which must be closed.
func Search(ctx context.Context, system System, options Options) (*Graph, error) {
	filled := options.withDefaults()
	adapted := &tagged{System: system, labelBytes: filled.LabelBytes}
	found, err := statespace.Search(ctx, adapted, filled)
	if err == nil && adapted.misuse() != nil {
		found.Complete = false
		err = adapted.misuse()
	}
	return graphOf(found), err
}

func (o Options) withDefaults() statespace.Options {
	filled := statespace.Options{
		Workers:   o.Workers,
		MaxStates: o.MaxStates,
		Progress:  o.Progress,
		KeepPaths: o.KeepPaths,
		KeepEdges: o.KeepEdges,
	}
	if o.Workers <= 0 {
		filled.Workers = runtime.GOMAXPROCS(0)
	}
	if o.KeepPaths == 0 {
		filled.KeepPaths = math.MaxInt
	}
	if o.KeepEdges {
		filled.LabelBytes = max(0, o.LabelBytes)
	}
	if o.Memory != nil && o.Memory.bytes != nil {
		filled.Memory = o.Memory.bytes
	} else {
		filled.Memory = memory.NewBudget(memory.Default())
	}
	return filled
}
