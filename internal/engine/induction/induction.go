// Package induction fills in the grid of a proof on one instance: whether each claim holds initially, and whether
// each rule keeps it from every well-typed state that satisfies the hypotheses.
//
// No state is listed. Each rule, at one node of each orbit, becomes a circuit over a state that is left open, and
// a search assigns the pieces of that state until it has a counterexample or has ruled all out.
package induction

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/engine/induction/symbolic"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Initially is the name of the grid's first column.
const Initially = "initially"

// Problem is a proof on one instance.
type Problem struct {
	Machine        *machine.Machine // it holds the ghosts that the claims and the givens read
	Claims, Givens []*ir.Property   // invariants
	MaxMessages    int              // in transit before a step, on the channels that could hold any number

	// Orbit gives equal numbers to nodes that neither the rules nor the hypotheses can tell apart.
	Orbit []int

	// VerdictOnly takes any counterexample, and leaves open whatever comes after the first.
	VerdictOnly bool

	// MaxDeadEnds is how many partial states one search may rule out, or 0 for no limit.
	MaxDeadEnds int64

	Workers int
	Memory  *memory.Budget
}

// Grid is the answer to a problem. It does not depend on the number of workers.
type Grid struct {
	Columns []string // Initially, the rules, and the environment's faults

	// Cells has a row for each claim, and a last row for "the step does not fault".
	Cells [][]Cell

	Vacuous bool  // no state satisfies the hypotheses
	Stopped error // the budget or the limit that left something open

	DeadEnds int64 // the partial states that the searches ruled out
}

// Cell is one claim under one rule. Unless it is preserved or has a counterexample, it is open.
type Cell struct {
	Preserved bool

	// Counterexample has one step or, under Initially, none. No other has fewer messages in its first state.
	Counterexample *execution.Execution
}

func (c Cell) broken() bool { return c.Counterexample != nil }

// Broken reports whether some cell has a counterexample.
func (g *Grid) Broken() bool {
	return slices.ContainsFunc(slices.Concat(g.Cells...), Cell.broken)
}

// Inductive reports whether every cell is preserved, by hypotheses that some state satisfies.
func (g *Grid) Inductive() bool {
	return g.Stopped == nil && !g.Vacuous && !slices.ContainsFunc(slices.Concat(g.Cells...), func(c Cell) bool { return !c.Preserved })
}

// errMismatch is for a fault in this program, which no verdict may hide.
var errMismatch = errors.New("internal error: the plain evaluator does not confirm a counterexample to induction")

type prover struct {
	Problem
	ctx         context.Context
	starts      []*machine.Start // by the place of their root
	undefinable symbolic.Ghosts
	others      []*ir.Property
	columns     []column
}

func newProver(ctx context.Context, problem Problem) *prover {
	return &prover{Problem: problem, ctx: ctx, columns: columnsOf(problem.Machine, problem.Orbit)}
}

// Decide fills in the grid. Its error is a fault in the spec's initial states; the end of a budget is none.
func Decide(ctx context.Context, problem Problem) (*Grid, error) {
	p := newProver(ctx, problem)
	p.others = others(p.Machine, p.hypotheses())
	grid := &Grid{Columns: []string{Initially}}
	for _, c := range p.columns {
		grid.Columns = append(grid.Columns, c.name)
	}
	for range len(p.Claims) + 1 {
		grid.Cells = append(grid.Cells, make([]Cell, len(grid.Columns)))
	}
	grid.Stopped = p.prepare(grid)
	if grid.Stopped == nil {
		p.fill(grid)
	}
	if isSpecFault(grid.Stopped) || errors.Is(grid.Stopped, errMismatch) {
		return nil, grid.Stopped
	}
	if grid.Broken() && !p.VerdictOnly {
		p.preferReachable(grid)
	}
	return grid, nil
}

// KeepsCap reports whether it can be shown that no initial state has more than MaxMessages in transit, and that no
// step from a state that satisfies the hypotheses leaves more.
func KeepsCap(ctx context.Context, problem Problem) bool {
	p := newProver(ctx, problem)
	if p.prepare(&Grid{}) != nil || slices.ContainsFunc(p.starts, p.mayStartPastCap) {
		return false
	}
	var cases []moveCase
	for _, c := range p.columns {
		cases = append(cases, c.cases...)
	}
	return nil == parallel.For(max(p.Workers, 1), len(cases), func(_, i int) error {
		return p.encode(func(en *symbolic.Encoder) error {
			s, assumed := p.anyState(en, cases[i])
			step := en.Take(s, cases[i].move)
			if en.Possible(assumed, step.Continues, en.WithinCap(step.Next, p.MaxMessages).Not()) {
				return errors.New("a step passes the cap")
			}
			return nil
		})
	})
}

// mayStartPastCap is false if it can be shown that init never sends more than MaxMessages.
func (p *prover) mayStartPastCap(start *machine.Start) bool {
	return nil != p.encode(func(en *symbolic.Encoder) error {
		candidate := en.Candidate(start)
		if en.Possible(candidate.Kept, en.WithinCap(candidate.State, p.MaxMessages).Not()) {
			return errors.New("an initial state is past the cap")
		}
		return nil
	})
}

func (p *prover) hypotheses() []*ir.Property { return slices.Concat(p.Claims, p.Givens) }

// prepare works out which states there are.
func (p *prover) prepare(grid *Grid) error {
	for _, root := range p.Machine.Config.Roots {
		start, err := p.Machine.NewRunner().Start(root)
		if err != nil {
			return err
		}
		if err := p.encode(func(en *symbolic.Encoder) error { return checkStart(en, start) }); err != nil {
			return err
		}
		p.starts = append(p.starts, start)
	}
	if err := p.findUndefinable(); err != nil {
		return err
	}
	return p.encode(func(en *symbolic.Encoder) error {
		_, assumed := p.anyState(en, moveCase{})
		grid.Vacuous = !en.Possible(assumed)
		return nil
	})
}

// pastCap reports whether a state has more messages than the steps are taken from.
func (p *prover) pastCap(state *value.State) bool {
	capped := 0
	for _, message := range state.Messages {
		if symbolic.Capped(p.Machine, p.Machine.Spec.Messages[message.Kind()]) {
			capped++
		}
	}
	return capped > p.MaxMessages
}

func messages(e *execution.Execution) int { return len(e.Initial.Messages) }

// encode lends a new encoder to a function, and holds it to the context and to the memory budget.
func (p *prover) encode(use func(*symbolic.Encoder) error) error {
	var en *symbolic.Encoder
	var taken int64
	defer func() { p.Memory.Return(taken) }()
	poll := func() error {
		if p.MaxDeadEnds > 0 && en.DeadEnds() > p.MaxDeadEnds {
			return fmt.Errorf("the budget of %s was used up", text.Count(p.MaxDeadEnds, "state"))
		}
		if more := en.Bytes() - taken; more > 0 {
			if err := p.Memory.Take(more); err != nil {
				return err
			}
			taken += more
		}
		return context.Cause(p.ctx)
	}
	en = symbolic.New(p.Machine, poll)
	if err := poll(); err != nil {
		return err
	}
	return en.Try(func() error { return use(en) })
}
