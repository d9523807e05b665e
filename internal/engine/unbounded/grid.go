package unbounded

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/translate"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
)

// grid is the work on one proof. Its parts share nothing, so that they can be decided side by side.
type grid struct {
	*session
	proof  *ir.Property
	givens []*ir.Property
	system translate.System

	// earlier has the grids of the proofs among the givens. Their hypotheses are among this one's, so what they have
	// proved of a step is true of it here too. No other given may be assumed after the step.
	earlier []*grid

	parts        []*part // the initial states, and then each move
	ghostQueries []Query
}

func (s *session) newGrid(ctx context.Context, proof *ir.Property, earlier []*grid) (*grid, error) {
	config := s.job.Config
	g := &grid{
		session: s, proof: proof, givens: claim.Givens(proof), earlier: earlier,
		system: translate.System{
			Config: config, Ghosts: eval.GhostsFor(config.Spec, []*ir.Property{proof}), Undefinable: map[translate.Ghost]bool{},
		},
	}
	if err := g.findUndefinable(ctx); err != nil {
		return nil, err
	}
	g.parts = g.newParts()
	return g, nil
}

func (g *grid) newParts() []*part {
	parts := []*part{{grid: g}}
	for _, move := range g.system.Moves() {
		parts = append(parts, &part{grid: g, move: &move, index: len(parts)})
	}
	return parts
}

// fill gives each open cell some more rounds.
func (g *grid) fill(ctx context.Context, efforts []int) error {
	return parallel.For(g.workers(), len(g.parts), func(_, i int) error {
		g.job.Progress(0, 0)
		return g.parts[i].fill(ctx, efforts)
	})
}

func (g *grid) inductive() bool {
	_, doubt := g.cells()
	return doubt == ""
}

// cells returns the grid row by row, and why it is not a proof, or "" if it is one.
func (g *grid) cells() (cells []engine.Cell, doubt string) {
	var undecided []string
	for _, row := range append(slices.Clone(g.proof.Claims), claim.WellFormed) {
		for _, column := range g.columns() {
			cell := engine.Cell{Claim: row.Name, Rule: column[0].column(), Verdict: engine.Holds}
			for _, p := range column {
				if !p.proved(row) {
					cell.Verdict = engine.Unknown
					cell.Reason = p.whyOpen(row)
				}
			}
			switch {
			case cell.Reason == noAnswer:
				undecided = append(undecided, cell.String())
			case doubt == "":
				doubt = cell.Reason
			}
			cells = append(cells, cell)
		}
	}
	if doubt == "" && len(undecided) > 0 {
		doubt = "no solver proved " + strings.Join(text.Abridged(undecided), ", ") + ", and no counterexample was found"
		doubt += g.whySilent()
		if !slices.Contains(g.Solvers, smt.CVC5Enumerating.Program) {
			doubt += "; installing cvc5 as a second solver may help"
		}
	}
	for _, given := range g.givens {
		if doubt == "" && !g.parts[0].proved(given) {
			doubt = fmt.Sprintf("it is not known whether its given %s is true initially: %s", given.Name, g.parts[0].whyOpen(given))
		}
	}
	return cells, doubt
}

// whySilent tells a broken solver from a hard cell, as the end of a sentence.
func (g *grid) whySilent() string {
	for _, p := range g.parts {
		if silence := p.silence(); silence != nil {
			return "; " + silence.Error()
		}
	}
	return ""
}

// columns groups the parts: a receive goes with its twin, and a fault has a part for each kind of message.
func (g *grid) columns() (columns [][]*part) {
	for i, p := range g.parts {
		if i > 1 && p.sameColumn(g.parts[i-1]) {
			columns[len(columns)-1] = append(columns[len(columns)-1], p)
		} else {
			columns = append(columns, []*part{p})
		}
	}
	return columns
}

// save hands over the queries of this grid and of those that it rests on, each once.
func (g *grid) save() error {
	if g.Save == nil {
		return nil
	}
	for _, one := range append(slices.Clone(g.earlier), g) {
		queries := one.ghostQueries
		one.ghostQueries = nil
		for _, p := range one.parts {
			queries = append(queries, p.takeQueries(one == g)...)
		}
		for _, query := range queries {
			if err := g.Save(query); err != nil {
				return err
			}
		}
	}
	return nil
}

// findUndefinable works out which ghosts may be undefined in a well-typed state: all but those that provably start
// defined and that no step makes undefined, from a state in which only the others are.
func (g *grid) findUndefinable(ctx context.Context) error {
	ghosts := g.system.HeldGhosts()
	for known := -1; known < len(g.system.Undefinable) && len(g.system.Undefinable) < len(ghosts); {
		known = len(g.system.Undefinable)
		g.ghostQueries = nil
		for _, p := range g.newParts() {
			p.translate(ctx)
			for _, ghost := range ghosts {
				if g.system.Undefinable[ghost] {
					continue
				}
				proofs, defined, err := p.keepsDefined(ctx, ghost)
				if err != nil {
					return err
				}
				g.ghostQueries = append(g.ghostQueries, proofs...)
				if !defined {
					g.system.Undefinable[ghost] = true
				}
			}
		}
	}
	return nil
}
