package statespace

import (
	"context"
	"errors"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
)

// ErrTooManyStates says that a search reached its limit on states.
var ErrTooManyStates = errors.New("the limit on states is reached")

// The search takes its states in chunks, each cut into batches. Only the batches depend on the number of workers.
const (
	chunkWords       = 1 << 19 // of successors, aimed at
	maxChunkStates   = 1 << 15
	maxChunkGrowth   = 4 // from one chunk to the next
	batchesPerWorker = 8
	minBatchStates   = 64
	statesPerPoll    = 8 // between two looks at the context
)

// Options say how to search and what to keep.
type Options struct {
	Workers   int
	MaxStates int // the most states to expand, or 0
	Memory    *memory.Budget
	Progress  func(states, depth int) // may be nil

	// KeepPaths is the number of states up to which Graph.Path works.
	KeepPaths int

	// KeepEdges keeps every state, path and edge, with LabelBytes of label on each edge.
	KeepEdges  bool
	LabelBytes int
}

// search is one run of Search. The states below next are expanded, and the others are its queue.
type search struct {
	*Graph
	system  System
	options Options
	width   int
	working *memory.Pool // all that is not needed once the search is over

	workers []*worker
	shards  []shard
	hints   *memory.List[uint32] // by state
	batches []*batch             // the first used of them belong to the chunk
	used    int
	chunk   int // states in the next chunk
	next    int
}

// worker is what one goroutine keeps from chunk to chunk.
type worker struct {
	expander Expander
	scratch  []uint64
}

// Search explores a system breadth-first. Even with an error it returns what it found, which must be closed.
func Search(ctx context.Context, system System, options Options) (*Graph, error) {
	working := options.Memory.NewPool()
	defer working.Close()
	s := &search{
		Graph:   newGraph(options, system.Width()),
		system:  system,
		options: options,
		width:   system.Width(),
		working: working,
		workers: make([]*worker, max(options.Workers, 1)),
		hints:   memory.NewList[uint32](working, 1),
		chunk:   minBatchStates,
	}
	s.shards = s.newShards()
	return s.Graph, s.run(ctx)
}

func (s *search) run(ctx context.Context) error {
	if err := s.addInitial(ctx); err != nil {
		return err
	}
	s.initial = s.States()
	for depth := 0; s.next < s.States(); depth++ {
		if !s.system.Proceed(depth) {
			return nil
		}
		if err := s.expandLevel(ctx, depth); err != nil {
			return err
		}
		s.Levels = depth + 1
	}
	s.Complete = true
	return nil
}

// addInitial treats the initial states as the successors of a state 0, a batch at a time.
func (s *search) addInitial(ctx context.Context) error {
	b := s.newBatch()
	flush := func() error {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		b.padHints(s.width)
		b.noteSource(0)
		b.split(s)
		defer b.reset()
		return s.absorb(false)
	}
	var err error
	s.system.Initial(func(key []uint64) bool {
		b.Keys = append(b.Keys, key...)
		if len(b.Keys) >= chunkWords {
			err = flush()
		}
		return err == nil
	})
	if err != nil {
		return err
	}
	return flush()
}

// expandLevel expands the states that are in the queue now.
func (s *search) expandLevel(ctx context.Context, depth int) error {
	for levelEnd := s.States(); s.next < levelEnd; {
		end := min(levelEnd, s.next+s.chunk)
		if s.options.MaxStates > 0 {
			end = min(end, s.options.MaxStates)
		}
		if end == s.next {
			return ErrTooManyStates
		}
		if err := s.expandChunk(ctx, end, depth); err != nil {
			return err
		}
	}
	return nil
}

// expandChunk expands the states from next up to end, and adds their successors.
func (s *search) expandChunk(ctx context.Context, end, depth int) error {
	for done := false; !done; {
		var err error
		if done, err = s.tryChunk(ctx, end); err != nil {
			return err
		}
	}
	if err := s.system.Commit(s.Graph, depth); err != nil {
		return err
	}
	s.chunk = s.nextChunkSize(end - s.next)
	s.next = end
	if err := s.absorb(s.options.KeepEdges); err != nil {
		return err
	}
	if s.options.KeepEdges {
		s.linked = s.next
	}
	s.forgetExpanded()
	if s.options.Progress != nil {
		s.options.Progress(s.States(), depth)
	}
	return nil
}

// nextChunkSize aims at chunkWords of successors, going by how many the states just expanded have.
func (s *search) nextChunkSize(expanded int) int {
	words := 1
	for _, b := range s.batches[:s.used] {
		words += len(b.Keys)
	}
	return max(1, min(maxChunkStates, maxChunkGrowth*s.chunk, chunkWords*expanded/words))
}

// forgetExpanded gives back what is no longer needed of the states that are expanded.
func (s *search) forgetExpanded() {
	if s.KeepsPaths() && !s.options.KeepEdges && s.States() > s.options.KeepPaths {
		s.parents.Forget(s.parents.Len())
		s.parents = nil
	}
	s.hints.Forget(s.next)
	if !s.KeepsPaths() {
		s.keys.Forget(s.next)
	}
}

var errNotLearnt = errors.New("a state could not be expanded after it was learnt")

// tryChunk fills the batches. It is not done if the keys had to be widened.
func (s *search) tryChunk(ctx context.Context, end int) (done bool, err error) {
	s.used = 0
	deferred, err := s.expandStates(ctx, end-s.next, func(i int) int { return s.next + i })
	if err != nil || len(deferred) == 0 {
		return true, err
	}
	for _, state := range deferred {
		if err := errors.Join(context.Cause(ctx), s.system.Learn(s.Key(state))); err != nil {
			return false, err
		}
	}
	convert, err := s.system.Widen()
	if err != nil {
		return false, err
	}
	if convert != nil {
		return false, s.widen(convert)
	}
	deferredAgain, err := s.expandStates(ctx, len(deferred), func(i int) int { return deferred[i] })
	if len(deferredAgain) > 0 {
		return false, errNotLearnt
	}
	return true, err
}

// expandStates adds batches with the successors of some states, and returns those that must be learnt first.
func (s *search) expandStates(ctx context.Context, count int, state func(i int) int) (deferred []int, err error) {
	batchSize := max(minBatchStates, (count-1)/(batchesPerWorker*len(s.workers))+1)
	first := s.used
	for range (count + batchSize - 1) / batchSize {
		s.newBatch()
	}
	batches := s.batches[first:s.used]
	for i := range min(len(s.workers), len(batches)) {
		if s.worker(i).expander == nil {
			s.worker(i).expander = s.system.NewExpander()
		}
	}
	err = parallel.For(len(s.workers), len(batches), func(worker, task int) error {
		b := batches[task]
		expander := s.workers[worker].expander
		for i := task * batchSize; i < min(count, (task+1)*batchSize); i++ {
			if i%statesPerPoll == 0 && ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err := b.expand(s, expander, state(i)); err != nil {
				return err
			}
		}
		b.split(s)
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, b := range batches {
		deferred = append(deferred, b.deferred...)
	}
	return deferred, nil
}

func (s *search) worker(i int) *worker {
	if s.workers[i] == nil {
		s.workers[i] = &worker{}
	}
	return s.workers[i]
}
