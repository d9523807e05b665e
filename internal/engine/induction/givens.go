package induction

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/induction/symbolic"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// checkGivens takes back each "holds" that rests on a given which an initial state refutes: no execution from that
// state satisfies the hypotheses, so the proof says nothing about it.
func (s *session) checkGivens(ctx context.Context) error {
	s.outcome.MarkUnproved()
	for _, proof := range s.holding() {
		unproved := s.outcome.Decisions[proof].Proof.Unproved
		if len(unproved) == 0 {
			continue
		}
		problem, err := s.problem(s.job, proof)
		if err != nil {
			return err
		}
		refuted, err := falseInitially(ctx, problem, unproved)
		switch {
		case isSpecFault(err) || errors.Is(err, errMismatch):
			return err
		case refuted != nil:
			s.withdraw(proof, fmt.Sprintf("its given %s is false in an initial state", refuted.Name))
		case err != nil:
			s.withdraw(proof, fmt.Sprintf("it is not known whether its givens are true initially: %v", err))
			s.outcome.Complete = false
		}
	}
	return nil
}

// falseInitially returns the first of some of a problem's hypotheses that an initial state refutes, or nil.
func falseInitially(ctx context.Context, problem Problem, invariants []*ir.Property) (*ir.Property, error) {
	problem.Claims = invariants
	problem.Givens = nil
	p := newProver(ctx, problem)
	if err := p.prepare(&Grid{}); err != nil {
		return nil, err
	}
	for place := range p.starts {
		cells := make([]Cell, len(invariants)+1)
		err := p.encode(func(en *symbolic.Encoder) error { return p.decideStart(en, place, cells) })
		if err != nil {
			return nil, err
		}
		if row := slices.IndexFunc(cells, Cell.broken); row >= 0 {
			return invariants[row], nil
		}
	}
	return nil, nil
}
