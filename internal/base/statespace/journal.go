package statespace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/arrowcheck/arrowcheck/internal/base/checkpoint"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

// Resumable is a system whose search can be kept in a folder. Its tables need no saving: they are a function of the
// calls of Learn and Widen, which a later search makes again.
type Resumable interface {
	System

	// Snapshot returns what the commits so far have added up, as a value for JSON that will not change.
	// It is called after each chunk, so it should be cheap.
	Snapshot() any

	// Restore takes in a snapshot, once the tables and the graph are as they were.
	Restore(graph *Graph, snapshot json.RawMessage) error
}

// The columns of a journal. All but the first have a record for each state or edge, in their order.
const (
	lessonColumn      = iota // for each call of Widen: a count, and that many keys that Learn was given before it
	keyColumn                // in the present form of keys
	fingerprintColumn        // of each key
	hintColumn
	parentColumn
	spanColumn
	targetColumn
	labelColumn
	columns
)

// columnNames returns the names of the files. Those that depend on the form of keys are written anew when it changes.
func columnNames(widenings int) [columns]string {
	keys := fmt.Sprint("keys-", widenings)
	fingerprints := fmt.Sprint("fingerprints-", widenings)
	return [columns]string{"lessons", keys, fingerprints, "hints", "parents", "spans", "targets", "labels"}
}

const (
	markRecord   = "mark"
	saveInterval = 200 * time.Millisecond
)

// position is where a search stands between two chunks.
type position struct {
	Next, LevelEnd, Levels, Chunk int
	Width, Widenings              int
	Lessons                       checkpoint.Extent
	KeepsPaths                    bool
	Snapshot                      any
}

// mark is all that it takes to go on from a position.
type mark struct {
	position
	States, Initial, Edges int
	SpilledAt              int64 // the budget that the states did not fit in, or 0
	Extents                [columns]checkpoint.Extent
}

// journal is a search's files. It is written as the search goes, so that saving costs only the writing of a mark.
type journal struct {
	folder    *checkpoint.Folder
	columns   [columns]*checkpoint.Column
	retired   []*checkpoint.Column // of older forms of keys, which the saved mark may still speak of
	widenings int

	states, spans, edges int // that the columns hold

	latest  *mark // nil if it is saved
	savedAt time.Time

	fingerprints []uint32 // scratch
}

// openJournal opens the columns that a mark speaks of, and removes all else. The zero mark begins a journal.
func openJournal(ctx context.Context, folder *checkpoint.Folder, m *mark) (*journal, error) {
	j := &journal{folder: folder, widenings: m.Widenings, states: m.States, spans: m.Next, edges: m.Edges, savedAt: time.Now()}
	names := columnNames(m.Widenings)
	if err := folder.Keep(append(names[:], markRecord)...); err != nil {
		return nil, err
	}
	for i, name := range names {
		column, err := folder.OpenColumn(ctx, name, m.Extents[i])
		if err != nil {
			j.close()
			return nil, err
		}
		j.columns[i] = column
	}
	return j, nil
}

func (j *journal) close() {
	for _, column := range append(j.retired, j.columns[:]...) {
		if column != nil {
			column.Close()
		}
	}
}

// err returns the first error in writing.
func (j *journal) err() error {
	for _, column := range j.columns {
		if err := column.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (j *journal) flush() error {
	for _, column := range j.columns {
		if err := column.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// save makes the latest mark the one that a later search goes on from.
func (j *journal) save() error {
	m := j.latest
	if m == nil {
		return nil
	}
	if err := j.flush(); err != nil {
		return err
	}
	if err := j.folder.Save(markRecord, m); err != nil {
		return err
	}
	j.latest = nil
	j.savedAt = time.Now()
	for i, column := range j.columns {
		column.Kept(m.Extents[i])
	}
	if len(j.retired) == 0 {
		return nil
	}
	for _, column := range j.retired {
		column.Close()
	}
	j.retired = nil
	names := columnNames(j.widenings)
	return j.folder.Keep(append(names[:], markRecord)...)
}

// noteLesson records the keys that Learn was given before one call of Widen.
func (j *journal) noteLesson(states []int, keyOf func(state int) []uint64) {
	lessons := j.columns[lessonColumn]
	lessons.Append(memory.Bytes([]uint64{uint64(len(states))}))
	for _, state := range states {
		lessons.Append(memory.Bytes(keyOf(state)))
	}
}

// appendKeys adds keys, which lie end to end, and their fingerprints.
func (j *journal) appendKeys(keys []uint64, width int) {
	j.columns[keyColumn].Append(memory.Bytes(keys))
	j.fingerprints = j.fingerprints[:0]
	for ; len(keys) > 0; keys = keys[width:] {
		j.fingerprints = append(j.fingerprints, fingerprintOf(keys[:width]))
	}
	j.columns[fingerprintColumn].Append(memory.Bytes(j.fingerprints))
}

func appendList[T memory.Plain](column *checkpoint.Column, list *memory.List[T], from, to int) {
	for run := range list.Runs(from, to) {
		column.Append(memory.Bytes(run))
	}
}

// readRecords fills a buffer with records of stride elements each, from the first on.
func readRecords[T memory.Plain](column *checkpoint.Column, first, stride int, into []T) error {
	recordBytes := len(memory.Bytes(into[:stride]))
	return column.ReadAt(memory.Bytes(into), int64(first)*int64(recordBytes))
}

// statesPerRead is about a megabyte of keys, if they are narrow.
const statesPerRead = 1 << 16

// piece returns how many keys of a width to read at a time.
func piece(width int) int { return max(1, 2*statesPerRead/width) }

// widen writes the keys again in their new form. The saved mark keeps the old columns until the next is saved.
func (j *journal) widen(ctx context.Context, oldWidth, width int, convert func(old, widened []uint64)) error {
	if err := errors.Join(j.save(), j.flush()); err != nil {
		return err
	}
	old := j.columns[keyColumn]
	j.widenings++
	for _, i := range []int{keyColumn, fingerprintColumn} {
		column, err := j.folder.OpenColumn(ctx, columnNames(j.widenings)[i], checkpoint.Extent{})
		if err != nil {
			return err
		}
		j.retired = append(j.retired, j.columns[i])
		j.columns[i] = column
	}
	var before, after []uint64
	for first := 0; first < j.states; first += piece(width) {
		count := min(piece(width), j.states-first)
		before = resized(before, count*oldWidth)
		after = resized(after, count*width)
		if err := errors.Join(context.Cause(ctx), readRecords(old, first, oldWidth, before)); err != nil {
			return err
		}
		for i := range count {
			convert(before[i*oldWidth:][:oldWidth], after[i*width:][:width])
		}
		j.appendKeys(after, width)
	}
	return j.flush()
}
