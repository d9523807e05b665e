package explore

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/bits"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
	"github.com/arrowcheck/arrowcheck/internal/base/visited"
)

// ErrTooManyStates says that a search reached its limit on states.
var ErrTooManyStates = errors.New("the limit on states is reached")

// The search takes its states in chunks, each cut into batches. Only the batches depend on the number of workers.
const (
	chunkWords       = 1 << 19 // of successors, aimed at
	maxChunkStates   = 1 << 15
	batchesPerWorker = 8
	minBatchStates   = 64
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

// search is breadth-first. States are numbered in the order of their discovery.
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
	next    int // the first state that is not expanded
}

type worker struct {
	expander Expander
	scratch  []uint64
}

type shard struct {
	table  *visited.Table
	states *memory.List[uint32] // if edges are kept: each key's state, by its number in the table
}

// Search explores a system breadth-first. Even with an error it returns what it found, which must be closed.
func Search(ctx context.Context, system System, options Options) (*Graph, error) {
	s := &search{system: system, options: options, width: system.Width(), working: options.Memory.NewPool()}
	defer s.working.Close()
	s.Graph = newGraph(options, s.width)
	s.hints = memory.NewList[uint32](s.working, 1)
	s.workers, s.chunk = make([]*worker, max(options.Workers, 1)), minBatchStates
	s.shards = make([]shard, min(1<<visited.ShardBits, 2<<bits.Len(uint(len(s.workers)))))
	for i := range s.shards {
		s.shards[i] = shard{visited.New(s.working, s.width, options.KeepEdges), memory.NewList[uint32](s.working, 1)}
	}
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
		for levelEnd := s.States(); s.next < levelEnd; {
			end := min(levelEnd, s.next+s.chunk)
			if s.options.MaxStates > 0 {
				if end = min(end, s.options.MaxStates); end == s.next {
					return ErrTooManyStates
				}
			}
			if err := s.expandChunk(ctx, end, depth); err != nil {
				return err
			}
		}
		s.Levels = depth + 1
	}
	s.Complete = true
	return nil
}

func (s *search) addInitial(ctx context.Context) (err error) {
	b := s.newBatch()
	flush := func() bool {
		b.padHints(s.width)
		b.ends = append(b.ends[:0], uint32(len(b.Hints)))
		b.states = append(b.states[:0], 0)
		if err = errors.Join(context.Cause(ctx), b.split(s)); err == nil {
			err = s.absorb(false)
		}
		b.Keys, b.Hints = b.Keys[:0], b.Hints[:0]
		return err == nil
	}
	s.system.Initial(func(key []uint64) bool {
		b.Keys = append(b.Keys, key...)
		return len(b.Keys) < chunkWords || flush()
	})
	if err == nil {
		flush()
	}
	return err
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
	words := 1
	for _, b := range s.batches[:s.used] {
		words += len(b.Keys)
	}
	s.chunk = max(1, min(maxChunkStates, 4*s.chunk, chunkWords*(end-s.next)/words))
	s.next = end
	if err := s.absorb(s.options.KeepEdges); err != nil {
		return err
	}
	if s.parents != nil && !s.options.KeepEdges && s.States() > s.options.KeepPaths {
		s.parents.Forget(s.parents.Len())
		s.parents = nil
	}
	if s.hints.Forget(s.next); s.parents == nil {
		s.keys.Forget(s.next)
	}
	if s.options.Progress != nil {
		s.options.Progress(s.States(), depth)
	}
	return nil
}

// tryChunk fills the batches. It is not done if the keys had to be widened.
func (s *search) tryChunk(ctx context.Context, end int) (done bool, err error) {
	s.used = 0
	if err := s.expandStates(ctx, end-s.next, func(i int) int { return s.next + i }); err != nil {
		return false, err
	}
	var deferred []int
	for _, b := range s.batches[:s.used] {
		deferred = append(deferred, b.deferred...)
	}
	if len(deferred) == 0 {
		return true, nil
	}
	for _, state := range deferred {
		if err := errors.Join(context.Cause(ctx), s.system.Learn(s.Key(state))); err != nil {
			return false, err
		}
	}
	if convert, err := s.system.Widen(); err != nil {
		return false, err
	} else if convert != nil {
		return false, s.widen(convert)
	}
	first := s.used
	err = s.expandStates(ctx, len(deferred), func(i int) int { return deferred[i] })
	for _, b := range s.batches[first:s.used] {
		if err == nil && len(b.deferred) > 0 {
			err = errors.New("a state could not be expanded after it was learnt")
		}
	}
	return true, err
}

func (s *search) expandStates(ctx context.Context, count int, state func(i int) int) error {
	size, first := max(minBatchStates, (count-1)/(batchesPerWorker*len(s.workers))+1), s.used
	for range (count + size - 1) / size {
		s.newBatch()
	}
	for i := range min(len(s.workers), s.used-first) {
		if s.worker(i).expander == nil {
			s.workers[i].expander = s.system.NewExpander()
		}
	}
	return parallel.For(len(s.workers), s.used-first, func(w, task int) error {
		b, expander := s.batches[first+task], s.workers[w].expander
		for i := task * size; i < min(count, (task+1)*size); i++ {
			if i%8 == 0 && ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err := b.expand(s, expander, state(i)); err != nil {
				return err
			}
		}
		return b.split(s)
	})
}

func (s *search) worker(i int) *worker {
	if s.workers[i] == nil {
		s.workers[i] = &worker{}
	}
	return s.workers[i]
}

// absorb looks the batches' successors up, shard by shard, and numbers the new ones in the order of the batches.
func (s *search) absorb(withEdges bool) error {
	batches := s.batches[:s.used]
	workers := min(len(s.workers), len(batches))
	err := parallel.For(workers, len(s.shards), func(w, i int) error {
		shard := s.shards[i]
		for _, b := range batches {
			var err error
			part := &b.parts[i]
			if part.fresh, err = shard.table.Insert(part.keys, part.fresh[:0], part.numbers, &s.worker(w).scratch); err != nil {
				return err
			}
		}
		if !s.options.KeepEdges {
			return nil
		}
		return shard.states.Extend(shard.table.Len() - shard.states.Len())
	})
	if err == nil {
		err = s.makeRoom(batches, withEdges)
	}
	if err == nil {
		err = parallel.For(workers, len(batches), func(_, i int) error { return batches[i].gather(s) })
	}
	if err == nil && withEdges {
		err = parallel.For(workers, len(batches), func(_, i int) error { return batches[i].link(s) })
	}
	return err
}

// makeRoom gives each batch its place among the states and the edges.
func (s *search) makeRoom(batches []*batch, withEdges bool) error {
	states, edges := s.States(), s.targets.Len()
	for _, b := range batches {
		b.firstState, b.firstEdge = states, edges
		for i := range b.parts {
			states += len(b.parts[i].fresh)
		}
		edges += len(b.Keys) / s.width
	}
	added := states - s.States()
	if s.parents != nil {
		if states >= math.MaxUint32 {
			return ErrTooManyStates
		}
		if err := s.parents.Extend(added); err != nil {
			return err
		}
	}
	if withEdges {
		edges -= s.targets.Len()
		if err := cmp.Or(s.spans.Extend(s.next-s.spans.Len()), s.targets.Extend(edges), s.labels.Extend(edges)); err != nil {
			return err
		}
	}
	if err := cmp.Or(s.keys.Extend(added), s.hints.Extend(added)); err != nil {
		return err
	}
	s.states = states
	return nil
}

// widen converts every key that is kept.
func (s *search) widen(convert func(old, widened []uint64)) (err error) {
	s.width = s.system.Width()
	first := s.next
	if s.parents != nil {
		first = 0
	}
	if s.keys, err = s.keys.Rewrite(s.width, first, convert); err != nil {
		s.parents = nil
		return err
	}
	old := s.shards
	s.shards = make([]shard, len(old))
	for i := range s.shards {
		s.shards[i] = shard{visited.New(s.working, s.width, s.options.KeepEdges), memory.NewList[uint32](s.working, 1)}
	}
	widened := make([]uint64, s.width)
	for _, from := range old {
		err := from.table.Drain(func(key []uint64, number uint64) error {
			convert(key, widened)
			to := s.shards[s.shardOf(widened)]
			renumbered := to.table.Len()
			if s.options.KeepEdges {
				if err := to.states.Extend(1); err != nil {
					return err
				}
				*to.states.Item(renumbered) = *from.states.Item(int(number))
			}
			return to.table.Restore(widened, uint64(renumbered), &s.worker(0).scratch)
		})
		if err != nil {
			return err
		}
		from.states.Forget(from.states.Len())
	}
	return nil
}

func (s *search) shardOf(key []uint64) int { return int(visited.Hash(key)) & (len(s.shards) - 1) }
