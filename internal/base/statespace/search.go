package statespace

import (
	"cmp"
	"context"
	"errors"

	"github.com/arrowcheck/arrowcheck/internal/base/checkpoint"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
)

// ErrTooManyStates says that a search reached its limit on states.
var ErrTooManyStates = errors.New("the limit on states is reached")

// The search takes its states in chunks, each cut into batches. Only the batches depend on the number of workers.
const (
	chunkWords       = 1 << 17 // of successors, aimed at
	maxChunkStates   = 1 << 15
	maxChunkGrowth   = 4 // from one chunk to the next
	batchesPerWorker = 8
	minBatchStates   = 64
	statesPerPoll    = 8 // between two looks at the context
)

// Options say how to search and what to keep.
type Options struct {
	Workers   int
	MaxStates int // the most states to expand and to count, or 0
	Memory    *memory.Budget
	Progress  func(states, depth int) // may be nil

	// KeepPaths is the number of expanded states up to which Graph.Path works.
	KeepPaths int

	// LargeAt, if it is not 0, replaces the number of expanded states at which an Enlarger is asked.
	LargeAt int

	// KeepEdges keeps every state, path and edge, with LabelBytes of label on each edge.
	KeepEdges  bool
	LabelBytes int

	// Folder, unless it is nil, keeps the progress of a Resumable system, and the search goes on from what it holds.
	// A search that keeps no edges also moves its states there once they outgrow the memory.
	Folder *checkpoint.Folder

	spillAt int // for tests: spill after that many states, whatever the memory
}

// search is one run of Search. The states below next are expanded, and the others are its queue.
type search struct {
	*Graph
	system  System
	options Options
	width   int
	working *memory.Pool // all that is not needed once the search is over
	seen    *memory.Pool // the visited set

	workers  []*worker
	shards   []shard
	hints    *memory.List[uint32] // by state
	batches  []*batch             // the first used of them belong to the chunk
	used     int
	chunk    int // states in the next chunk
	next     int
	levelEnd int // the first state that is deeper than next, or next itself between two levels

	cutShort bool     // MaxStates has made the search differ from one without it, so no later one may go on from here
	rested   position // after the latest chunk, if there is a journal
	spilled  bool
	window   window
}

// worker is what one goroutine keeps from chunk to chunk.
type worker struct {
	expander Expander
	scratch  []uint64
}

// Search explores a system breadth-first. Even with an error it returns what it found, which must be closed.
func Search(ctx context.Context, system System, options Options) (*Graph, error) {
	s := &search{
		Graph:   newGraph(options, system.Width()),
		system:  system,
		options: options,
		width:   system.Width(),
		working: options.Memory.NewPool(),
		seen:    options.Memory.NewPool(),
		workers: make([]*worker, max(options.Workers, 1)),
		chunk:   minBatchStates,
	}
	defer s.working.Close()
	defer s.seen.Close()
	s.hints = memory.NewList[uint32](s.pool, 1)
	s.shards = s.newShards()
	err := s.run(ctx)
	s.finish()
	if options.MaxStates > 0 { // whatever ended the search, its last chunk may have found more
		s.states = min(s.states, options.MaxStates)
		s.initial = min(s.initial, s.states)
	}
	return s.Graph, err
}

func (s *search) run(ctx context.Context) error {
	if err := s.begin(ctx); err != nil {
		return err
	}
	for s.next < s.states {
		if s.next == s.levelEnd {
			if !s.system.Proceed(s.Levels) {
				return nil
			}
			s.levelEnd = s.states
		}
		if err := s.expandChunk(ctx); err != nil {
			return err
		}
		if s.next == s.levelEnd {
			s.Levels++
		}
		if err := s.rest(ctx); err != nil {
			return err
		}
	}
	s.Complete = true
	return nil
}

// begin fills the queue, from a checkpoint or with the initial states.
func (s *search) begin(ctx context.Context) error {
	saved, err := s.openFolder(ctx)
	if err != nil {
		return err
	}
	if s.canSpill() {
		if err := s.working.Count(s.options.Memory.Limit() / marginPart); err != nil {
			return err
		}
	}
	if saved != nil {
		return s.resume(ctx, saved)
	}
	if err := s.addInitial(ctx); err != nil {
		return err
	}
	s.initial = s.states
	s.record()
	return s.rest(ctx)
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

// expandChunk expands the next states of the level, and adds their successors.
func (s *search) expandChunk(ctx context.Context) error {
	end := min(s.levelEnd, s.next+s.chunk)
	limit := s.options.MaxStates
	if limit > 0 && end > limit {
		end = limit
		s.cutShort = true
	}
	if end == s.next {
		return ErrTooManyStates
	}
	if largeAt := cmp.Or(s.options.LargeAt, defaultLargeAt); s.next < largeAt && largeAt <= end {
		if err := s.enlarge(ctx); err != nil {
			return err
		}
	}
	for done := false; !done; {
		var err error
		if done, err = s.tryChunk(ctx, end); err != nil {
			return err
		}
	}
	if err := s.system.Commit(s.Graph, s.Levels); err != nil {
		return err
	}
	s.chunk = s.nextChunkSize(end - s.next)
	s.next = end
	if limit > 0 && s.states > limit && !s.options.KeepEdges && !s.spilled {
		s.cutShort = true // the successors would never be expanded
	} else if err := s.absorbOrSpill(ctx); err != nil {
		return err
	}
	if s.options.KeepEdges {
		s.linked = s.next
	}
	s.record()
	s.forgetExpanded()
	if s.options.Progress != nil {
		s.options.Progress(s.states, s.Levels)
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
	if s.KeepsPaths() && !s.options.KeepEdges && s.next > s.options.KeepPaths {
		s.parents.Forget(s.parents.Len())
		s.parents = nil
	}
	s.forgetBefore(s.next)
}

func (s *search) forgetBefore(state int) {
	s.hints.Forget(state)
	if !s.KeepsPaths() {
		s.keys.Forget(state)
	}
}

var errNotLearnt = errors.New("a state could not be expanded after it was learnt")

// tryChunk fills the batches. It is not done if the keys had to be widened.
func (s *search) tryChunk(ctx context.Context, end int) (done bool, err error) {
	s.used = 0
	if s.spilled {
		if err := s.fetch(end); err != nil {
			return false, err
		}
	}
	deferred, err := s.expandStates(ctx, end-s.next, func(i int) int { return s.next + i })
	if err != nil || len(deferred) == 0 {
		return true, err
	}
	if err := s.learn(ctx, deferred); err != nil {
		return false, err
	}
	convert, err := s.system.Widen()
	if err != nil {
		return false, err
	}
	if convert != nil {
		return false, s.widenAll(ctx, convert)
	}
	deferredAgain, err := s.expandStates(ctx, len(deferred), func(i int) int { return deferred[i] })
	if len(deferredAgain) > 0 {
		return false, cmp.Or(context.Cause(ctx), errNotLearnt) // an expander that is stopped hands its state back
	}
	return true, err
}

func (s *search) learn(ctx context.Context, states []int) error {
	keyOf := func(state int) []uint64 {
		key, _ := s.queued(state)
		return key
	}
	for _, state := range states {
		// The context comes second, because its end may have cut the lesson short.
		if err := cmp.Or(s.system.Learn(keyOf(state)), context.Cause(ctx)); err != nil {
			return err
		}
	}
	if s.journal != nil {
		s.journal.noteLesson(states, keyOf)
	}
	return nil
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
