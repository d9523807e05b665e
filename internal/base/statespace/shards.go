package statespace

import (
	"cmp"
	"context"
	"math"
	"math/bits"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
	"github.com/arrowcheck/arrowcheck/internal/base/visited"
)

// shard is the part of the visited set whose hashes end in the same bits. One worker at a time writes to it.
type shard struct {
	table  *visited.Table
	states *memory.List[uint32] // if edges are kept: each key's state, by its number in the table
}

// newShards returns an empty visited set. Its shards are a power of two, and a few for each worker.
func (s *search) newShards() []shard {
	shards := make([]shard, min(1<<visited.ShardBits, 2<<bits.Len(uint(len(s.workers)))))
	for i, table := range visited.NewShards(s.seen, s.width, s.options.KeepEdges, len(shards)) {
		shards[i].table = table
		shards[i].states = memory.NewList[uint32](s.seen, 1)
	}
	return shards
}

// shardOf picks one of a power of two of shards.
func shardOf(hash uint64, shards int) int { return int(hash) & (shards - 1) }

// absorb looks the batches' successors up, shard by shard, and numbers the new ones in the order of the batches.
func (s *search) absorb(withEdges bool) error {
	batches := s.batches[:s.used]
	workers := min(len(s.workers), len(batches))
	err := parallel.For(workers, len(s.shards), func(worker, shard int) error {
		return s.insert(batches, shard, s.worker(worker))
	})
	if err != nil {
		return err
	}
	if err := s.makeRoom(batches, withEdges); err != nil {
		return err
	}
	err = parallel.For(workers, len(batches), func(_, i int) error {
		batches[i].gather(s)
		return nil
	})
	if err != nil || !withEdges {
		return err
	}
	return parallel.For(workers, len(batches), func(_, i int) error { return batches[i].link(s) })
}

// insert puts one shard's part of each batch into that shard.
func (s *search) insert(batches []*batch, index int, w *worker) error {
	shard := s.shards[index]
	for _, b := range batches {
		part := &b.parts[index]
		fresh, err := shard.table.Insert(part.keys, part.fresh[:0], part.numbers, &w.scratch)
		if err != nil {
			return err
		}
		part.fresh = fresh
	}
	if !s.options.KeepEdges {
		return nil
	}
	return shard.states.Extend(shard.table.Len() - shard.states.Len())
}

// makeRoom gives each batch its place among the states and the edges.
func (s *search) makeRoom(batches []*batch, withEdges bool) error {
	var newStates, newEdges int
	for _, b := range batches {
		b.firstState = s.States() + newStates
		b.firstEdge = s.targets.Len() + newEdges
		for i := range b.parts {
			newStates += len(b.parts[i].fresh)
		}
		newEdges += len(b.Keys) / s.width
	}
	if s.KeepsPaths() {
		if s.States()+newStates >= math.MaxUint32 {
			return ErrTooManyStates
		}
		if err := s.parents.Extend(newStates); err != nil {
			return err
		}
	}
	if withEdges {
		err := cmp.Or(s.spans.Extend(s.next-s.spans.Len()), s.targets.Extend(newEdges), s.labels.Extend(newEdges))
		if err != nil {
			return err
		}
	}
	if err := cmp.Or(s.keys.Extend(newStates), s.hints.Extend(newStates)); err != nil {
		return err
	}
	s.states += newStates
	return nil
}

// widen converts every key that is kept, and moves it to its shard of a new visited set.
func (s *search) widen(ctx context.Context, convert func(old, widened []uint64)) error {
	firstKept := s.next
	if s.KeepsPaths() {
		firstKept = 0
	}
	keys, err := s.keys.Rewrite(s.width, firstKept, convert)
	s.keys = keys
	if err != nil {
		// The old keys are partly gone, so nothing can be said of any state any more.
		s.parents = nil
		s.linked = 0
		return err
	}
	old := s.shards
	s.shards = s.newShards()
	for _, from := range old {
		if err := s.move(ctx, from, convert); err != nil {
			return err
		}
	}
	return nil
}

// move empties an old shard into the new ones.
func (s *search) move(ctx context.Context, from shard, convert func(old, widened []uint64)) error {
	defer from.states.Forget(from.states.Len())
	widened := make([]uint64, s.width)
	const keysPerPoll = 1 << 12
	moved := 0
	return from.table.Drain(func(key []uint64, oldNumber uint64) error {
		if moved%keysPerPoll == 0 && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		moved++
		convert(key, widened)
		to := s.shards[shardOf(visited.Hash(widened), len(s.shards))]
		number := to.table.Len()
		if s.options.KeepEdges {
			if err := to.states.Extend(1); err != nil {
				return err
			}
			*to.states.Item(number) = *from.states.Item(int(oldNumber))
		}
		return to.table.Restore(widened, uint64(number), &s.worker(0).scratch)
	})
}
