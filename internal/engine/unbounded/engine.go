// Package unbounded fills in the grid of a proof for every number of nodes at once. A cell is preserved if a solver
// finds its query unsatisfiable, and broken if another engine finds a counterexample on one instance.
package unbounded

import (
	"context"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim"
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

	// refuted has the decision on each proof that an instance has broken.
	refuted map[*ir.Property]engine.Decision
}

// Decide implements engine.Engine for a job whose properties are proofs.
func (e Engine) Decide(ctx context.Context, job engine.Job) (*engine.Outcome, error) {
	s := &session{
		Engine: e, job: job,
		outcome: &engine.Outcome{Decisions: map[*ir.Property]engine.Decision{}},
		grids:   map[*ir.Property]*grid{}, refuted: map[*ir.Property]engine.Decision{},
	}
	for _, bound := range job.Config.Spec.Bounds {
		s.outcome.Bounds = append(s.outcome.Bounds, bound.Name)
	}
	if err := s.refuteOnSmallSizes(ctx); err != nil {
		return nil, err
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

func (s *session) isRefuted(proof *ir.Property) bool {
	return s.refuted[proof].Verdict == engine.Violated
}

// decide tries the cheap ways to either verdict before the costly ones.
func (s *session) decide(ctx context.Context, proof *ir.Property) (engine.Decision, error) {
	g, err := s.gridOf(ctx, proof)
	if err != nil {
		return engine.Decision{}, err
	}
	if !g.inductive() && !s.isRefuted(proof) {
		if err := s.refuteOnLargerSizes(ctx, proof); err != nil {
			return engine.Decision{}, err
		}
	}
	if !s.isRefuted(proof) {
		if err := g.fill(ctx, s.efforts()[1:]); err != nil {
			return engine.Decision{}, err
		}
	}
	if err := g.save(); err != nil {
		return engine.Decision{}, err
	}
	return s.verdict(ctx, g)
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

func (s *session) verdict(ctx context.Context, g *grid) (engine.Decision, error) {
	decision := s.refuted[g.proof]
	cells, doubt := g.cells()
	if decision.Verdict == engine.Violated {
		cells, err := withCounterexamples(cells, decision.Proof.Cells)
		decision.Proof = &engine.Proof{Cells: cells}
		return decision, err
	}
	decision.Proof = &engine.Proof{Cells: cells}
	if doubt != "" && ctx.Err() != nil {
		decision.Reason = context.Cause(ctx).Error()
		return decision, nil
	}
	unmet, err := s.unmetAtStart(g.proof)
	switch {
	case unmet != "":
		decision.Reason = unmet
	case decision.Reason != "":
	case doubt != "":
		decision.Reason = doubt
	default:
		decision.Verdict = engine.Holds
	}
	return decision, err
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

// unmetAtStart has the plain evaluator confirm that a real state satisfies a proof's hypotheses, since from
// contradictory ones a solver proves anything. It returns why not, or "".
func (s *session) unmetAtStart(proof *ir.Property) (string, error) {
	config := s.job.About(proof).Config
	m, err := machine.New(config)
	if err != nil {
		return reasonIfLimit(err)
	}
	runner := m.NewRunner()
	start, err := runner.Start(m.Config.Roots[0])
	if err != nil {
		return reasonIfLimit(err)
	}
	state, err := start.Pick(func(int) int { return 0 })
	if err != nil {
		return reasonIfLimit(err)
	}
	for _, hypothesis := range slices.Concat(proof.Claims, claim.Givens(proof)) {
		holds, fault := runner.Test(hypothesis.Cond, state)
		switch {
		case fault != nil && fault.Limit:
			return fault.Error(), nil
		case !holds && slices.Contains(proof.Claims, hypothesis):
			return hypothesis.Name + " is false in an initial state", nil
		case !holds:
			return "its given " + hypothesis.Name + " is false in an initial state", nil
		}
	}
	return "", nil
}
