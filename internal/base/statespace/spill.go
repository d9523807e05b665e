package statespace

import (
	"context"
	"errors"
	"runtime/debug"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

// A search without edges whose states outgrow its memory spills them: from then on they lie only in its journal, and
// so does its queue. The visited set holds just the candidates, which are the successors found since it was last
// emptied. When it is full again, and at the end of each level, one pass over the journal sifts out the candidates
// that were found before. This is delayed duplicate detection (Stern and Dill, 1998).
//
// The candidates that are left keep their order, so each state gets the number that it would have had in memory.

// Parts of the memory budget.
const (
	reservePart = 16 // a search spills when less than one such part is left, so that the system can still learn
	marginPart  = 10 // it leaves one such part unused, for the garbage of filling and freeing its tables again and again
	workingPart = 4  // it gives up if spilling frees less than one such part
)

func (s *search) canSpill() bool { return s.journal != nil && !s.options.KeepEdges }

func (s *search) isShortOfMemory() bool {
	candidates := s.states - s.stored
	if !s.canSpill() || s.options.spillAt > 0 {
		return s.canSpill() && candidates >= s.options.spillAt
	}
	limit := s.options.Memory.Limit()
	room := s.working.Room()
	if s.spilled && room+s.seen.Used() < limit/reservePart+int64(candidates)*sieveBytes {
		return true // the sieve takes the place of the visited set
	}
	return room < limit/reservePart && s.seen.Used()+s.pool.Used() >= limit/workingPart
}

// absorbOrSpill is absorb, with one more try after spilling.
func (s *search) absorbOrSpill(ctx context.Context) error {
	err := s.absorb(s.options.KeepEdges)
	if !errors.Is(err, memory.ErrExhausted) || !s.canSpill() {
		return err
	}
	if err := s.mustSpill(ctx); err != nil {
		return err
	}
	return s.absorb(false)
}

// mustSpill is for a visited set that ran out of memory in the middle of a change, and so cannot be used again.
func (s *search) mustSpill(ctx context.Context) error {
	err := s.spill(ctx)
	if err == nil && !s.spilled {
		return memory.ErrExhausted
	}
	return err
}

// spill leaves no state in memory, unless the journal fails before it has ever spilled.
func (s *search) spill(ctx context.Context) error {
	if s.spilled {
		if err := s.sift(ctx); err != nil {
			return s.survive(ctx, err)
		}
	}
	if err := s.journal.flush(); err != nil {
		return s.survive(ctx, err)
	}
	if !s.spilled {
		s.options.Folder.Tell("the states no longer fit in memory; the search goes on in the work directory")
	}
	if err := s.leaveMemory(); err != nil {
		return err
	}
	return s.setMark(ctx)
}

// leaveMemory frees the states, all of which the journal holds.
func (s *search) leaveMemory() error {
	s.spilled = true
	s.stored = s.journal.states
	if err := s.renew(s.stored); err != nil {
		return err
	}
	if s.working.Room() < s.options.Memory.Limit()/workingPart {
		return memory.ErrExhausted
	}
	return nil
}

// renew empties the visited set and the lists of states, and numbers the next state that is found.
func (s *search) renew(next int) error {
	s.dropVisited()
	s.pool.Close()
	s.shards = s.newShards()
	s.states = next
	var errs [3]error
	s.keys, errs[0] = memory.NewListFrom[uint64](s.pool, s.keyWords, next)
	s.hints, errs[1] = memory.NewListFrom[uint32](s.pool, 1, next)
	if s.KeepsPaths() {
		s.parents, errs[2] = memory.NewListFrom[uint32](s.pool, 1, next)
	}
	return errors.Join(errs[:]...)
}

// dropVisited frees the visited set. Parts of it lie on Go's heap, so the room of a large one is not really free until
// the garbage is collected.
func (s *search) dropVisited() {
	wasLarge := s.seen.Used() >= s.options.Memory.Limit()/reservePart
	s.shards = nil
	s.seen.Close()
	if wasLarge {
		debug.FreeOSMemory()
	}
}

// sift adds to the journal the candidates that it does not hold yet.
func (s *search) sift(ctx context.Context) error {
	s.dropVisited() // which makes room for the sieve
	count := s.states - s.stored
	if count == 0 {
		return nil
	}
	candidates, err := newSieve(s.seen, count, func(i int) []uint64 { return s.keys.At(s.stored + i) })
	if err != nil {
		return err
	}
	if err := candidates.strike(ctx, s.journal, s.keyWords, len(s.workers)); err != nil {
		return err
	}
	end := s.stored
	for i, isOld := range candidates.isOld {
		if isOld == 0 {
			s.moveState(s.stored+i, end)
			end++
		}
	}
	s.recordStates(s.stored, end)
	return nil
}

func (s *search) moveState(from, to int) {
	copy(s.keys.At(to), s.keys.At(from))
	*s.hints.Item(to) = *s.hints.Item(from)
	if s.KeepsPaths() {
		*s.parents.Item(to) = *s.parents.Item(from)
	}
}

// window is the part of the queue that a search which has spilled is expanding.
type window struct {
	first int
	keys  []uint64
	hints []uint32
}

// fetch reads the states from next up to end into the window.
func (s *search) fetch(end int) error {
	w := &s.window
	w.first = s.next
	w.keys = resized(w.keys, (end-s.next)*s.width)
	w.hints = resized(w.hints, end-s.next)
	return s.journal.readStates(s.next, s.width, w.keys, w.hints)
}

// queued returns the key and the hint of a state of the present chunk.
func (s *search) queued(state int) (key []uint64, hint uint32) {
	if s.spilled {
		place := state - s.window.first
		return s.window.keys[place*s.width:][:s.width], s.window.hints[place]
	}
	return s.keys.At(state), *s.hints.Item(state)
}

// widenAll converts the keys in the journal and in memory.
func (s *search) widenAll(ctx context.Context, convert func(old, widened []uint64)) error {
	if s.spilled {
		if err := s.spill(ctx); err != nil {
			return s.forgetAll(err)
		}
	}
	if s.journal != nil {
		if err := s.survive(ctx, s.journal.widen(ctx, s.keyWords, s.system.Width(), convert)); err != nil {
			return s.forgetAll(err)
		}
	}
	s.width = s.system.Width()
	s.keyWords = s.width
	if s.spilled {
		return s.leaveMemory()
	}
	keptPaths := s.parents
	err := s.widen(ctx, convert)
	if errors.Is(err, memory.ErrExhausted) && s.canSpill() {
		s.parents = keptPaths
		if err := s.mustSpill(ctx); err != nil {
			return s.forgetAll(err)
		}
		return nil
	}
	return err
}

// forgetAll says that the keys are no longer in the system's form, so that nothing can be said of any state.
func (s *search) forgetAll(err error) error {
	s.parents = nil
	s.linked = 0
	return err
}
