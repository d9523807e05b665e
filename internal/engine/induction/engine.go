package induction

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// Engine decides proofs.
type Engine struct {
	MaxMessages int // in transit before a step; 0 for one for each node

	// Reachable answers what induction cannot: whether a counterexample is reachable, and whether any reachable state
	// has more messages in transit than the proof covers.
	Reachable engine.Surveyor
}

// session is the work on the proofs of one instance.
type session struct {
	Engine
	job     engine.Job
	outcome *engine.Outcome

	capped, uncapped bool // the steps are taken only from states with few messages of some kinds, and any number of others
}

// Decide implements engine.Engine for a job whose properties are proofs.
func (e Engine) Decide(ctx context.Context, job engine.Job) (*engine.Outcome, error) {
	group, cut := job.Group()
	outcome := &engine.Outcome{
		Decisions:   map[*ir.Property]engine.Decision{},
		Symmetry:    group.Order,
		SymmetryCut: cut,
		MaxMessages: e.messageCap(job),
		Complete:    true,
	}
	for _, bound := range job.Config.Spec.Bounds {
		outcome.Bounds = append(outcome.Bounds, bound.Name)
	}
	s := &session{Engine: e, job: job, outcome: outcome}
	for _, proof := range job.Config.Properties {
		decision, err := s.decide(ctx, proof)
		if err != nil {
			return nil, err
		}
		outcome.Decisions[proof] = decision
	}
	if err := s.checkGivens(ctx); err != nil {
		return nil, err
	}
	if err := s.checkMessageCap(ctx); err != nil {
		return nil, err
	}
	if s.uncapped && !s.capped {
		outcome.MaxMessages = 0
	}
	s.outcome.MarkUnproved()
	outcome.GaveUp = !outcome.Complete
	return outcome, nil
}

func (e Engine) messageCap(job engine.Job) int { return cmp.Or(e.MaxMessages, job.Config.Graph.Size()) }

func (e Engine) problem(job engine.Job, proof *ir.Property) (Problem, error) {
	job = job.About(proof)
	job.Progress(0, 0)
	m, err := machine.New(job.Config)
	group, _ := job.Group()
	return Problem{
		Machine: m, Claims: proof.Claims, Givens: claim.Givens(proof), MaxMessages: e.messageCap(job),
		Orbit: group.Orbit, Workers: job.Workers, MaxDeadEnds: job.MaxStates, Memory: job.Memory,
	}, err
}

func (s *session) decide(ctx context.Context, proof *ir.Property) (engine.Decision, error) {
	decision := engine.Decision{Proof: &engine.Proof{}}
	problem, err := s.problem(s.job, proof)
	if fault, ok := errors.AsType[*eval.Fault](err); ok && fault.Limit {
		decision.Reason = fault.Error()
		s.outcome.Complete = false
		return decision, nil
	}
	if err != nil {
		return decision, err
	}
	s.noteCaps(problem.Machine)
	grid, err := Decide(ctx, problem)
	if err != nil {
		return decision, err
	}
	s.outcome.States += grid.DeadEnds
	s.outcome.Complete = s.outcome.Complete && grid.Stopped == nil
	decision.Proof.Cells = cellsOf(grid, proof.Claims)
	switch {
	case grid.Broken():
		err = s.diagnose(ctx, proof, grid, &decision)
	case grid.Stopped != nil:
		decision.Reason = grid.Stopped.Error()
	case grid.Vacuous && s.capped:
		decision.Reason = fmt.Sprintf("no state satisfies the hypotheses with at most %s in transit; raise --max-messages if they need more",
			text.Count(problem.MaxMessages, "message"))
	case grid.Vacuous:
		decision.Reason = "no state satisfies the hypotheses, so the induction step says nothing"
	case grid.Inductive():
		decision.Verdict = engine.Holds
	}
	return decision, err
}

func cellsOf(grid *Grid, claims []*ir.Property) []engine.Cell {
	var cells []engine.Cell
	for row, property := range append(slices.Clone(claims), claim.WellFormed) {
		for column, cell := range grid.Cells[row] {
			result := engine.Cell{Claim: property.Name}
			if cell.Counterexample != nil {
				result.Verdict = engine.Violated
			} else if cell.Preserved {
				result.Verdict = engine.Holds
			}
			if column > 0 {
				result.Rule = grid.Columns[column]
			}
			cells = append(cells, result)
		}
	}
	return cells
}

// holding lists the proofs that hold so far.
func (s *session) holding() []*ir.Property {
	return slices.DeleteFunc(slices.Clone(s.job.Config.Properties), func(proof *ir.Property) bool {
		return s.outcome.Decisions[proof].Verdict != engine.Holds
	})
}

// withdraw takes back the verdict on a proof.
func (s *session) withdraw(proof *ir.Property, reason string) {
	s.outcome.Decisions[proof] = engine.Decision{Reason: reason, Proof: s.outcome.Decisions[proof].Proof}
}

func (s *session) restsOnUnproved(proof *ir.Property) bool {
	return len(s.outcome.Decisions[proof].Proof.Unproved) > 0
}
