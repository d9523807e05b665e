// Package unbounded fills in the grid of a proof for every number of nodes at once. A cell is preserved if a solver
// finds its query unsatisfiable, and broken if another engine finds a counterexample on one instance.
package unbounded

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// Engine decides proofs. Its job is the spec's smallest instance, and its verdicts are about every instance that is
// at least as large.
type Engine struct {
	// Solvers names the programs that may be run, as smt.Installed does.
	Solvers []string

	// Efforts are the limits of the rounds in which the solvers take turns on a cell. None means the usual ones.
	Efforts []int

	// Refuter decides proofs on one instance, and Instances lists those of a size that it is to try.
	// Without them, nothing is found to be violated.
	Refuter   engine.Engine
	Instances func(nodes int) ([]machine.Config, error)

	// LastRefuter, if set, is a slower one that finds more. It is tried only once the solvers have given up.
	LastRefuter engine.Engine

	// Save, if set, is given the query on which each answer rests, and the last of those that got none.
	Save func(Query) error
}

// Query is a script for a solver.
type Query struct {
	Name   string // made of the names of its proof, its claim and its rule
	Script string
}

// session is the work on the proofs of one job.
type session struct {
	Engine
	job     engine.Job
	outcome *engine.Outcome
	grids   map[*ir.Property]*grid
}

// Decide implements engine.Engine for a job whose properties are proofs.
func (e Engine) Decide(ctx context.Context, job engine.Job) (*engine.Outcome, error) {
	s := &session{
		Engine: e, job: job,
		outcome: &engine.Outcome{Decisions: map[*ir.Property]engine.Decision{}},
		grids:   map[*ir.Property]*grid{},
	}
	for _, bound := range job.Config.Spec.Bounds {
		s.outcome.Bounds = append(s.outcome.Bounds, bound.Name)
	}
	for _, proof := range job.Config.Properties {
		decision, err := s.decide(ctx, proof)
		if err != nil {
			return nil, err
		}
		s.outcome.Decisions[proof] = decision
	}
	s.outcome.MarkUnproved()
	s.outcome.Complete = ctx.Err() == nil
	return s.outcome, nil
}

// decide tries the cheap ways to either verdict before the costly ones.
func (s *session) decide(ctx context.Context, proof *ir.Property) (decision engine.Decision, _ error) {
	unmet, err := s.unmetAtStart(ctx, proof)
	if err != nil {
		return decision, err
	}
	g, err := s.gridOf(ctx, proof)
	if err == nil && !g.inductive() {
		decision, err = s.refute(ctx, s.Refuter, proof)
	}
	decision.Reason = cmp.Or(decision.Reason, unmet)
	if err == nil && decision.Reason == "" {
		err = g.fill(ctx, s.efforts()[1:])
	}
	if err == nil && decision.Reason == "" && !g.inductive() {
		decision, err = s.refute(ctx, s.LastRefuter, proof)
	}
	if err == nil {
		err = g.save()
	}
	if err != nil {
		return decision, err
	}

	cells, doubt := g.cells()
	switch {
	case decision.Verdict == engine.Violated:
		cells, err = withCounterexamples(cells, decision.Proof.Cells)
	case doubt != "" && ctx.Err() != nil:
		decision.Reason = context.Cause(ctx).Error()
	case doubt != "" || decision.Reason != "":
		decision.Reason = cmp.Or(decision.Reason, doubt)
	default:
		decision.Verdict = engine.Holds
	}
	decision.Proof = &engine.Proof{Cells: cells}
	return decision, err
}

// gridOf returns a proof's grid after the first round. What its givens' own proofs have shown by then can be used in it.
func (s *session) gridOf(ctx context.Context, proof *ir.Property) (*grid, error) {
	if g := s.grids[proof]; g != nil {
		return g, nil
	}
	var earlier []*grid
	for _, given := range proof.Given {
		if given.Kind != ir.Proof {
			continue
		}
		g, err := s.gridOf(ctx, given)
		if err != nil {
			return nil, err
		}
		earlier = slices.Concat(earlier, g.earlier, []*grid{g})
		earlier = withoutRepeats(earlier)
	}
	g, err := s.newGrid(ctx, proof, earlier)
	if err != nil {
		return nil, err
	}
	s.grids[proof] = g
	return g, g.fill(ctx, s.efforts()[:1])
}

func withoutRepeats[T comparable](list []T) (once []T) {
	for _, item := range list {
		if !slices.Contains(once, item) {
			once = append(once, item)
		}
	}
	return once
}

// withCounterexamples puts the broken cells of one instance into the grid for all.
func withCounterexamples(cells, ofInstance []engine.Cell) ([]engine.Cell, error) {
	for _, broken := range ofInstance {
		if broken.Verdict != engine.Violated {
			continue
		}
		at := slices.IndexFunc(cells, func(cell engine.Cell) bool { return cell.Claim == broken.Claim && cell.Rule == broken.Rule })
		if at < 0 || cells[at].Verdict == engine.Holds {
			return nil, fmt.Errorf("internal error: %s has a counterexample, which the proof for all sizes overlooks", &broken)
		}
		cells[at] = broken
	}
	return cells, nil
}
