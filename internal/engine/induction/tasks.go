package induction

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
	"github.com/arrowcheck/arrowcheck/internal/engine/induction/symbolic"
)

// task decides one case of a column, for every row. Its cells are open until then.
type task struct {
	column int
	decide func(en *symbolic.Encoder, cells []Cell) error

	cells    []Cell
	deadEnds int64
	err      error
	done     atomic.Bool // the three fields above are final
}

func (p *prover) tasks() []*task {
	var tasks []*task
	add := func(column int, decide func(*symbolic.Encoder, []Cell) error) {
		tasks = append(tasks, &task{column: column, decide: decide, cells: make([]Cell, len(p.Claims)+1)})
	}
	for i := range p.starts {
		add(0, func(en *symbolic.Encoder, cells []Cell) error { return p.decideStart(en, i, cells) })
	}
	for i, c := range p.columns {
		for _, one := range c.cases {
			add(i+1, func(en *symbolic.Encoder, cells []Cell) error { return p.decideStep(en, one, cells) })
		}
	}
	return tasks
}

// needless reports whether a task is left out because of an earlier one: a limit that stopped a rule at one node
// would only take its time again at the next.
func (p *prover) needless(tasks []*task, i int) bool {
	return slices.ContainsFunc(tasks[:i], func(t *task) bool {
		return t.done.Load() && (t.err != nil && t.column == tasks[i].column || p.VerdictOnly && slices.ContainsFunc(t.cells, Cell.broken))
	})
}

// fill runs the tasks side by side. Its result is that of running one after another.
func (p *prover) fill(grid *Grid) {
	tasks := p.tasks()
	for _, workers := range []int{max(p.Workers, 1), 1} {
		_ = parallel.For(workers, len(tasks), func(_, i int) error {
			if t := tasks[i]; !t.done.Load() && !p.needless(tasks, i) {
				p.run(t)
				t.done.Store(workers == 1 || !errors.Is(t.err, memory.ErrExhausted)) // alone, it may have room
			}
			return nil
		})
	}
	for _, cells := range grid.Cells {
		for column := range cells {
			cells[column].Preserved = true
		}
	}
	for i, t := range tasks {
		if p.needless(tasks, i) {
			clear(t.cells)
			t.deadEnds = 0
			t.err = nil
		}
		grid.add(t)
	}
}

func (p *prover) run(t *task) {
	clear(t.cells)
	t.err = p.encode(func(en *symbolic.Encoder) error {
		defer func() { t.deadEnds = en.DeadEnds() }()
		return t.decide(en, t.cells)
	})
}

func (g *Grid) add(t *task) {
	for row, part := range t.cells {
		cell := &g.Cells[row][t.column]
		cell.Preserved = cell.Preserved && part.Preserved
		if part.broken() && (!cell.broken() || messages(part.Counterexample) < messages(cell.Counterexample)) {
			cell.Counterexample = part.Counterexample
		}
	}
	g.DeadEnds += t.deadEnds
	if g.Stopped == nil || errors.Is(t.err, errMismatch) {
		g.Stopped = t.err
	}
}
