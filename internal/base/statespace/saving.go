package statespace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

// This file is what a search with a journal does between two chunks.

// record adds the new states and edges to the journal. A search that has spilled leaves that to sift.
func (s *search) record() {
	j := s.journal
	if j == nil || s.spilled {
		return
	}
	s.recordStates(j.states, s.states)
	if s.options.KeepEdges {
		edges := s.targets.Len()
		appendList(j.columns[spanColumn], s.spans, j.spans, s.next)
		appendList(j.columns[targetColumn], s.targets, j.edges, edges)
		appendList(j.columns[labelColumn], s.labels, j.edges, edges)
		j.spans = s.next
		j.edges = edges
	}
}

// recordStates adds some states that are in memory to the journal.
func (s *search) recordStates(from, to int) {
	j := s.journal
	for keys := range s.keys.Runs(from, to) {
		j.appendKeys(keys, s.keyWords)
	}
	appendList(j.columns[hintColumn], s.hints, from, to)
	if s.KeepsPaths() {
		appendList(j.columns[parentColumn], s.parents, from, to)
	}
	j.states += to - from
}

// rest notes the position after a chunk, and saves it if that is due.
func (s *search) rest(ctx context.Context) error {
	j := s.journal
	if j == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx) // which may have cut a step of the chunk short
	}
	s.rested = position{
		Next: s.next, LevelEnd: s.levelEnd, Levels: s.Levels, Chunk: s.chunk,
		Width: s.keyWords, Widenings: j.widenings,
		Lessons: j.columns[lessonColumn].Extent(), KeepsPaths: s.KeepsPaths(), Snapshot: s.system.(Resumable).Snapshot(),
	}
	if !s.spilled {
		if err := s.setMark(ctx); err != nil {
			return err
		}
	}
	if s.isShortOfMemory() || s.spilled && s.next == s.levelEnd {
		return s.spill(ctx)
	}
	return nil
}

// setMark says that the journal holds all that the search had found when it last rested.
func (s *search) setMark(ctx context.Context) error {
	j := s.journal
	// Keys that were widened since then do not go with the lessons up to then.
	if !s.cutShort && s.rested.Widenings == j.widenings {
		m := &mark{position: s.rested, States: j.states, Initial: s.initial, Edges: j.edges}
		for i, column := range j.columns {
			m.Extents[i] = column.Extent()
		}
		m.Extents[lessonColumn] = m.Lessons
		if s.spilled {
			m.SpilledAt = s.options.Memory.Limit()
		}
		j.latest = m
	}
	err := j.err()
	if err == nil && time.Since(j.savedAt) >= saveInterval {
		err = j.save()
	}
	return s.survive(ctx, err)
}

// survive takes the result of writing to the journal. A search that has all its states in memory goes on without one.
func (s *search) survive(ctx context.Context, err error) error {
	if err == nil || errors.Is(err, memory.ErrExhausted) || errors.Is(err, context.Cause(ctx)) {
		return err
	}
	s.journal.latest = nil
	if s.spilled {
		return fmt.Errorf("the states fit neither in memory nor in the work directory: %w", withoutPath(err))
	}
	s.journal.close()
	s.journal = nil
	s.tellUnsaved(err)
	return nil
}

func (s *search) tellUnsaved(err error) {
	s.options.Folder.Tell("the search goes on without saving its progress: %v", err)
}

// withoutPath keeps the names of a journal's files out of a report.
func withoutPath(err error) error {
	if pathError, found := errors.AsType[*fs.PathError](err); found {
		return pathError.Err
	}
	return err
}

// finish saves the last mark of a search that has ended, well or not.
func (s *search) finish() {
	if s.journal == nil {
		return
	}
	if err := s.journal.save(); err != nil {
		s.options.Folder.Tell("the latest progress could not be saved: %v", err)
	}
	if s.spilled {
		s.states = s.stored // the others may have been found before
	}
}
