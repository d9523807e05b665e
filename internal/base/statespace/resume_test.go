package statespace

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/checkpoint"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

// maze is a graph with many edges back to earlier levels. As in the real system, a key holds codes that are given out
// in the order of learning, and it gains a word now and then. Its digest covers each expansion, in order.
type maze struct {
	size   uint64
	codes  map[uint64]uint64 // by residue, from 1
	coded  []uint64          // the residues, by code
	width  int
	calls  int
	onCall func(calls int) // of Learn, Widen and Commit

	digests []uint64 // of each expander since the last commit
	Digest  uint64
}

const residues = 97

func newMaze(size uint64) *maze {
	m := &maze{size: size, codes: map[uint64]uint64{}, coded: []uint64{0}, width: 2, onCall: func(int) {}}
	m.learn(0)
	return m
}

func (m *maze) learn(room uint64) {
	if m.codes[room%residues] == 0 {
		m.codes[room%residues] = uint64(len(m.coded))
		m.coded = append(m.coded, room%residues)
	}
}

func (m *maze) call() {
	m.calls++
	m.onCall(m.calls)
}

func (m *maze) key(room uint64) []uint64 {
	return []uint64{m.codes[room%residues], room / residues, 7, 7, 7}[:m.width]
}

func (m *maze) room(key []uint64) uint64 { return key[1]*residues + m.coded[key[0]] }

func (m *maze) doors(room uint64) []uint64 {
	return []uint64{(2*room + 1) % m.size, (room + residues) % m.size, room / 3}
}

func (m *maze) Width() int                      { return m.width }
func (m *maze) Initial(add func([]uint64) bool) { add(m.key(0)) }
func (m *maze) Proceed(int) bool                { return true }
func (m *maze) Snapshot() any                   { return m.Digest }

func (m *maze) Restore(_ *Graph, snapshot json.RawMessage) error {
	return json.Unmarshal(snapshot, &m.Digest)
}

func (m *maze) Learn(key []uint64) error {
	m.call()
	for _, room := range m.doors(m.room(key)) {
		m.learn(room)
	}
	return nil
}

func (m *maze) Widen() (func(old, widened []uint64), error) {
	m.call()
	if m.width == 2+len(m.codes)/32 {
		return nil, nil
	}
	m.width++
	clear(m.digests)
	return func(old, widened []uint64) { copy(widened, m.key(m.room(old))) }, nil
}

func (m *maze) Commit(*Graph, int) error {
	m.call()
	for _, digest := range m.digests {
		m.Digest += digest
	}
	clear(m.digests)
	return nil
}

type mazeWalker struct {
	*maze
	number int
}

func (m *maze) NewExpander() Expander {
	m.digests = append(m.digests, 0)
	return mazeWalker{m, len(m.digests) - 1}
}

func (w mazeWalker) Expand(state int, key []uint64, hint uint32, out *Successors) bool {
	room := w.room(key)
	for i, door := range w.doors(room) {
		if w.codes[door%residues] == 0 {
			return false
		}
		out.Keys = append(out.Keys, w.key(door)...)
		out.Hints = append(out.Hints, uint32(room))
		out.Labels = append(out.Labels, uint8(i))
	}
	w.digests[w.number] += (uint64(state) + 1) * (room + 1) * (uint64(hint) + 1)
	return true
}

// outcome is all that a search of a maze found.
type outcome struct {
	States, Levels int
	Digest         uint64
	Path           []uint64 // the rooms on the way to the last state
	Edges          uint64   // a digest of them
}

type workDir struct {
	*testing.T
	path string
	told []string
}

func newWorkDir(t *testing.T) *workDir {
	return &workDir{T: t, path: filepath.Join(t.TempDir(), "work")}
}

func (d *workDir) said(words string) bool { return strings.Contains(strings.Join(d.told, "\n"), words) }

var errInterrupted = errors.New("interrupted")

// search ends its context at the maze's call with that number, unless it is 0.
func (d *workDir) search(m *maze, options Options, interruptAt int) (outcome, error) {
	folder, err := checkpoint.Open(d.path, func(message string) { d.told = append(d.told, message) })
	require.NoError(d, err)
	defer folder.Close()
	options.Folder = folder
	ctx, cancel := context.WithCancelCause(d.Context())
	defer cancel(nil)
	if interruptAt > 0 {
		m.onCall = func(calls int) {
			if calls == interruptAt {
				cancel(errInterrupted)
			}
		}
	}
	return searchMaze(ctx, m, options)
}

func searchMaze(ctx context.Context, m *maze, options Options) (outcome, error) {
	options.LabelBytes = 1
	if options.Memory == nil {
		options.Memory = memory.NewBudget(1 << 30)
	}
	graph, err := Search(ctx, m, options)
	defer graph.Close() //nolint:staticcheck // there is a graph even after an error
	found := outcome{States: graph.States(), Levels: graph.Levels, Digest: m.Digest}
	if err != nil {
		return found, err
	}
	for _, state := range graph.Path(graph.States() - 1) {
		found.Path = append(found.Path, m.room(graph.Key(state)))
	}
	for state := range graph.Linked() {
		for edge, end := graph.Edges(state); edge < end; edge++ {
			found.Edges = found.Edges*31 + uint64(graph.Target(edge)) + uint64(graph.Label(edge)[0])
		}
	}
	return found, nil
}

const mazeSize = 5_003

func unbroken(t *testing.T, options Options) outcome {
	options.spillAt = 0
	want, err := searchMaze(t.Context(), newMaze(mazeSize), options)
	require.NoError(t, err)
	require.Equal(t, mazeSize, want.States)
	return want
}

var waysToSearch = map[string]Options{
	"with edges":          {KeepEdges: true, Workers: 2},
	"with paths":          {KeepPaths: math.MaxInt},
	"giving up its paths": {KeepPaths: 300},
	"spilling":            {KeepPaths: 300, spillAt: 40, Workers: 2},
	"spilling with paths": {KeepPaths: math.MaxInt, spillAt: 9},
}

func TestASearchGoesOnFromWhereverItWasInterrupted(t *testing.T) {
	for name, options := range waysToSearch {
		t.Run(name, func(t *testing.T) {
			want := unbroken(t, options)
			stride := 7
			if testing.Short() {
				stride = 37
			}
			// One folder sees all the interruptions, and each is also tried on a folder of its own.
			shared := newWorkDir(t)
			for call, err := 1, errInterrupted; err != nil; call += stride {
				own := newWorkDir(t)
				_, _ = shared.search(newMaze(mazeSize), options, call)
				_, err = own.search(newMaze(mazeSize), options, call)
				got, resumeErr := own.search(newMaze(mazeSize), options, 0)
				require.NoError(t, resumeErr)
				require.Equal(t, want, got, "interrupted at call %d", call)
				require.True(t, own.said("goes on from its checkpoint"))
			}
			got, err := shared.search(newMaze(mazeSize), options, 0)
			require.NoError(t, err)
			assert.Equal(t, want, got)
			assert.False(t, shared.said("not used"))
			assert.Equal(t, options.spillAt > 0, shared.said("no longer fit in memory"))
		})
	}
}

func TestADamagedCheckpointIsNeverUsed(t *testing.T) {
	options := Options{KeepEdges: true}
	want := unbroken(t, options)
	harms := map[string]func(path string, content []byte) error{
		"removed": func(path string, _ []byte) error { return os.Remove(path) },
		"cut":     func(path string, content []byte) error { return os.WriteFile(path, content[:len(content)-1], 0o600) },
		"flipped": func(path string, content []byte) error {
			content[len(content)/2] ^= 1
			return os.WriteFile(path, content, 0o600)
		},
	}
	for name, harm := range harms {
		for file := range columns + 1 {
			dir := newWorkDir(t)
			_, err := dir.search(newMaze(mazeSize), Options{KeepEdges: true, MaxStates: 2000}, 0)
			require.ErrorIs(t, err, ErrTooManyStates)
			paths, err := filepath.Glob(filepath.Join(dir.path, "*"))
			require.NoError(t, err)
			require.Len(t, paths, columns+1)
			content, err := os.ReadFile(paths[file])
			require.NoError(t, err)
			require.NoError(t, harm(paths[file], content))

			got, err := dir.search(newMaze(mazeSize), options, 0)
			require.NoError(t, err)
			assert.Equal(t, want, got)
			assert.False(t, dir.said("goes on from"), "%s %s", paths[file], name)
			neverSaved := name == "removed" && filepath.Base(paths[file]) == markRecord
			assert.Equal(t, !neverSaved, dir.said("it is damaged"), "%s %s", paths[file], name)
		}
	}
}

func TestABudgetOfStatesLeavesACheckpointForAnyLargerOne(t *testing.T) {
	for name, options := range waysToSearch {
		want := unbroken(t, options)
		dir := newWorkDir(t)
		for _, options.MaxStates = range []int{50, 1000, 1000, 20, 3000} {
			plain := options
			plain.spillAt = 0
			cut, _ := searchMaze(t.Context(), newMaze(mazeSize), plain)
			got, err := dir.search(newMaze(mazeSize), options, 0)
			require.ErrorIs(t, err, ErrTooManyStates)
			assert.Equal(t, options.MaxStates, got.States, name)
			assert.Equal(t, cut, got, name)
		}
		options.MaxStates = mazeSize
		got, err := dir.search(newMaze(mazeSize), options, 0)
		require.NoError(t, err)
		assert.Equal(t, want, got, name)
	}
}

func TestASearchOutgrowsItsMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a million states")
	}
	const size = 1_500_007
	small := func() Options { return Options{Workers: 2, KeepPaths: math.MaxInt, Memory: memory.NewBudget(56 << 20)} }
	want, err := searchMaze(t.Context(), newMaze(size), Options{Workers: 2, KeepPaths: math.MaxInt})
	require.NoError(t, err)
	_, err = searchMaze(t.Context(), newMaze(size), small())
	require.ErrorIs(t, err, memory.ErrExhausted)

	options := small()
	got, err := newWorkDir(t).search(newMaze(size), options, 0)
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.Zero(t, options.Memory.Used())
}
