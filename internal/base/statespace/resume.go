package statespace

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"

	"github.com/dustin/go-humanize"

	"github.com/arrowcheck/arrowcheck/internal/base/checkpoint"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
)

// openFolder gives the search its journal, and returns the mark to go on from, or nil to start at the beginning.
// Its only error is the end of the context: without a journal, a search is still right.
func (s *search) openFolder(ctx context.Context) (*mark, error) {
	folder := s.options.Folder
	if _, resumable := s.system.(Resumable); folder == nil || !resumable {
		return nil, nil
	}
	m := &mark{position: position{Snapshot: &json.RawMessage{}}}
	err := folder.Load(markRecord, m)
	if err == nil && s.options.MaxStates > 0 && m.Next > s.options.MaxStates {
		folder.Tell("the checkpoint is not used, because it has more states than the budget allows")
		return nil, nil
	}
	neverSaved := errors.Is(err, fs.ErrNotExist)
	if err == nil {
		s.journal, err = openJournal(ctx, folder, m)
	}
	switch {
	case err == nil:
		return m, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case !neverSaved:
		folder.Tell("the checkpoint in %s is not used, because %v; the search starts again", folder, withoutPath(err))
	}
	err = folder.Keep()
	if err == nil {
		s.journal, err = openJournal(ctx, folder, &mark{})
	}
	if err != nil {
		s.tellUnsaved(err)
	}
	return nil, nil
}

// resume makes the system, the graph and the visited set what they were at a mark. If it fails, nothing was found.
func (s *search) resume(ctx context.Context, m *mark) error {
	err := s.load(ctx, m)
	if err == nil {
		err = s.system.(Resumable).Restore(s.Graph, *m.Snapshot.(*json.RawMessage))
	}
	if err != nil {
		s.options.Folder.Tell("the run ended while it was loading its checkpoint of %s states, which is kept", humanize.Comma(int64(m.States)))
		s.states = 0
		s.stored = 0
		s.initial = 0
		s.linked = 0
		s.Levels = 0
		return err
	}
	s.options.Folder.Tell("a search goes on from its checkpoint of %s states", humanize.Comma(int64(m.States)))
	return nil
}

func (s *search) load(ctx context.Context, m *mark) error {
	if err := s.relearn(ctx, m.Lessons); err != nil {
		return err
	}
	if s.system.Width() != m.Width {
		return errors.New("the system did not learn from its checkpoint what it had learnt before")
	}
	s.width = m.Width
	s.keyWords = m.Width
	s.next = m.Next
	s.levelEnd = m.LevelEnd
	s.Levels = m.Levels
	s.chunk = m.Chunk
	s.initial = m.Initial
	s.rested = m.position
	if !m.KeepsPaths {
		s.parents = nil
	}
	if m.SpilledAt < s.options.Memory.Limit() {
		err := s.loadStates(ctx, m)
		if !errors.Is(err, memory.ErrExhausted) || !s.canSpill() {
			return err
		}
	}
	return s.leaveMemory()
}

// relearn makes the calls of Learn and Widen again.
func (s *search) relearn(ctx context.Context, extent checkpoint.Extent) error {
	s.system.Initial(func([]uint64) bool { return true })
	lessons := bufio.NewReader(s.journal.columns[lessonColumn].Reader(extent))
	var count [1]uint64
	for {
		_, err := io.ReadFull(lessons, memory.Bytes(count[:]))
		if errors.Is(err, io.EOF) {
			return nil
		}
		if system, enlarges := s.system.(Enlarger); enlarges && err == nil && count[0] == 0 {
			system.Enlarge()
			continue
		}
		key := make([]uint64, s.system.Width())
		for i := uint64(0); i < count[0] && err == nil; i++ {
			if _, err = io.ReadFull(lessons, memory.Bytes(key)); err == nil {
				err = errors.Join(s.system.Learn(key), context.Cause(ctx))
			}
		}
		if err == nil {
			_, err = s.system.Widen()
		}
		if err != nil {
			return err
		}
	}
}

// loadStates absorbs the states as it did the initial ones, which gives them their old numbers.
func (s *search) loadStates(ctx context.Context, m *mark) error {
	if err := s.renew(0); err != nil {
		return err
	}
	for s.states < m.States {
		if err := errors.Join(context.Cause(ctx), s.readBatches(m.States)); err != nil {
			return err
		}
		if err := s.absorb(false); err != nil {
			return err
		}
		s.forgetBefore(min(s.next, s.states))
	}
	if s.KeepsPaths() {
		if err := loadList(ctx, s.journal.columns[parentColumn], s.parents, m.States); err != nil {
			return err
		}
	}
	if !s.options.KeepEdges {
		return nil
	}
	s.linked = s.next
	return errors.Join(
		loadList(ctx, s.journal.columns[spanColumn], s.spans, m.Next),
		loadList(ctx, s.journal.columns[targetColumn], s.targets, m.Edges),
		loadList(ctx, s.journal.columns[labelColumn], s.labels, m.Edges),
	)
}

// readBatches fills the batches with about a chunk's worth of the states that are next to be loaded.
func (s *search) readBatches(end int) error {
	batchStates := max(1, chunkWords/s.width/batchesPerWorker/len(s.workers))
	count := min(batchesPerWorker*len(s.workers), (end-s.states-1)/batchStates+1)
	s.used = 0
	for range count {
		s.newBatch()
	}
	return parallel.For(len(s.workers), count, func(_, i int) error {
		b := s.batches[i]
		first := s.states + i*batchStates
		states := min(batchStates, end-first)
		b.Keys = resized(b.Keys, states*s.width)
		b.Hints = resized(b.Hints, states)
		if err := s.journal.readStates(first, s.width, b.Keys, b.Hints); err != nil {
			return err
		}
		b.noteSource(0)
		b.split(s)
		return nil
	})
}

func (j *journal) readStates(first, width int, keys []uint64, hints []uint32) error {
	return errors.Join(readRecords(j.columns[keyColumn], first, width, keys), readRecords(j.columns[hintColumn], first, 1, hints))
}

// loadList makes a list the first records of a column.
func loadList[T memory.Plain](ctx context.Context, column *checkpoint.Column, list *memory.List[T], records int) error {
	if err := list.Extend(records - list.Len()); err != nil {
		return err
	}
	var offset int64
	for run := range list.Runs(0, records) {
		data := memory.Bytes(run)
		if err := errors.Join(context.Cause(ctx), column.ReadAt(data, offset)); err != nil {
			return err
		}
		offset += int64(len(data))
	}
	return nil
}
