package statespace

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

// grid is the points from (1, 1) to (side, side), with a step right and a step up. It learns each column only when
// asked to, and its keys gain a word half way.
type grid struct {
	side, learnt uint64
	width        int
}

func newGrid(side uint64) *grid { return &grid{side: side, width: 2} }

func (g *grid) key(x, y uint64) []uint64        { return []uint64{x, y, x + y}[:g.width] }
func (g *grid) Width() int                      { return g.width }
func (g *grid) Initial(add func([]uint64) bool) { add(g.key(1, 1)) }
func (g *grid) NewExpander() Expander           { return g }
func (g *grid) Commit(*Graph, int) error        { return nil }
func (g *grid) Proceed(int) bool                { return true }

func (g *grid) Learn(key []uint64) error {
	g.learnt = max(g.learnt, key[0])
	return nil
}

func (g *grid) Widen() (func(old, widened []uint64), error) {
	if g.width > 2 || g.learnt < g.side/2 {
		return nil, nil
	}
	g.width++
	return func(old, widened []uint64) { copy(widened, g.key(old[0], old[1])) }, nil
}

func (g *grid) Expand(_ int, key []uint64, _ uint32, out *Successors) bool {
	x, y := key[0], key[1]
	if x < g.side {
		out.Keys = append(out.Keys, g.key(x+1, y)...)
	}
	if y < g.side {
		out.Keys = append(out.Keys, g.key(x, y+1)...)
	}
	out.Labels = append(out.Labels, make([]uint8, len(out.Keys)/g.width-len(out.Labels))...)
	return x <= g.learnt
}

func searchGrid(t *testing.T, side uint64, options Options) (*Graph, error) {
	options.LabelBytes = 1
	if options.Memory == nil {
		options.Memory = memory.NewBudget(1 << 30)
	}
	graph, err := Search(t.Context(), newGrid(side), options)
	t.Cleanup(func() {
		graph.Close()
		assert.Zero(t, options.Memory.Used(), "all memory is given back")
	})
	return graph, err
}

func TestWorkersNumberStatesAlike(t *testing.T) {
	const side = 300
	var orders [][]uint64
	for _, workers := range []int{1, 7} {
		graph, err := searchGrid(t, side, Options{Workers: workers, KeepEdges: true})
		require.NoError(t, err)
		require.True(t, graph.Complete)
		require.Equal(t, side*side, graph.States())
		var order []uint64
		for state := range graph.States() {
			order = append(order, graph.Key(state)...)
		}
		orders = append(orders, order)
		assert.Len(t, graph.Path(graph.States()-1), 2*side-1)
	}
	assert.Equal(t, orders[0], orders[1])
}

func TestABudgetLeavesTheSearchIncomplete(t *testing.T) {
	graph, err := searchGrid(t, 100, Options{MaxStates: 11})
	require.ErrorIs(t, err, ErrTooManyStates)
	assert.False(t, graph.Complete)
	assert.Equal(t, 4, graph.Levels, "1 + 2 + 3 + 4 states")

	graph, err = searchGrid(t, 10_000, Options{Memory: memory.NewBudget(8 << 20)})
	require.ErrorIs(t, err, memory.ErrExhausted)
	assert.False(t, graph.Complete)
}

func TestAlwaysReaches(t *testing.T) {
	graph, err := searchGrid(t, 20, Options{KeepEdges: true})
	require.NoError(t, err)
	for x, want := range map[uint64]bool{20: true, 19: false} {
		always, err := graph.AlwaysReaches(t.Context(), func(state int) bool { return graph.Key(state)[0] == x })
		require.NoError(t, err)
		assert.Equal(t, want, always, x)
	}
}

// shallow is a grid whose search is not to go past a depth.
type shallow struct{ *grid }

func (shallow) Proceed(depth int) bool { return depth < 4 }

func TestASearchThatItsSystemEndsCountsNoMoreThanItsBudget(t *testing.T) {
	graph, err := Search(t.Context(), shallow{newGrid(100)}, Options{MaxStates: 11, Memory: memory.NewBudget(1 << 30)})
	require.NoError(t, err)
	defer graph.Close()
	assert.Equal(t, 11, graph.States())
}

// stopsWhenWidened is a grid that ends a context as its keys change, and counts those that are converted all the same.
type stopsWhenWidened struct {
	*grid
	stop      context.CancelFunc
	converted int
}

func (s *stopsWhenWidened) Widen() (func(old, widened []uint64), error) {
	convert, err := s.grid.Widen()
	if convert == nil {
		return nil, err
	}
	s.stop()
	return func(old, widened []uint64) {
		s.converted++
		convert(old, widened)
	}, nil
}

func TestAStoppedSearchDoesNotBuildItsVisitedSetAgain(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	system := &stopsWhenWidened{grid: newGrid(400), stop: stop}
	graph, err := Search(ctx, system, Options{Memory: memory.NewBudget(1 << 30)})
	require.ErrorIs(t, err, context.Canceled)
	defer graph.Close()
	assert.Less(t, system.converted, graph.States()/10, "only the queue")
}
