package induction

import (
	"cmp"
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/engine/induction/symbolic"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

func isSpecFault(err error) bool {
	fault, ok := errors.AsType[*eval.Fault](err)
	return ok && !fault.Limit
}

func holds(en *symbolic.Encoder, invariant *ir.Property, s *symbolic.State) sat.Lit {
	holds, _ := en.Test(invariant.Cond, s)
	return holds
}

// checkStart fails on an error in the spec's initial states: a fault, a state outside a bound, or no state at all.
func checkStart(en *symbolic.Encoder, start *machine.Start) error {
	candidate := en.Candidate(start)
	within, _ := en.Within(candidate.State)
	if en.Possible(en.Or(candidate.Faults, en.And(candidate.Kept, within.Not()))) {
		_, err := start.At(en.DecodePicks(candidate))
		return cmp.Or(err, errMismatch)
	}
	if candidate.Kept != sat.True && !en.Possible(candidate.Kept) {
		return start.NoneLeft()
	}
	return nil
}

// decideStart decides the claims in the initial states of one root. The givens do not help there.
func (p *prover) decideStart(en *symbolic.Encoder, place int, cells []Cell) error {
	candidate := en.Candidate(p.starts[place])
	s := candidate.State
	cells[len(p.Claims)].Preserved = true
	for row, claim := range p.Claims {
		cells[row].Preserved = !en.Possible(en.And(candidate.Kept, holds(en, claim, s).Not()))
		if cells[row].Preserved {
			continue
		}
		e := p.execution(p.starts[place].Root, en.Decode(s))
		if err := p.confirm(e, row); err != nil {
			return err
		}
		cells[row].Counterexample = e
	}
	return nil
}

// anyState returns an open state in which a move can be tried, and when it satisfies the hypotheses.
func (p *prover) anyState(en *symbolic.Encoder, one moveCase) (*symbolic.State, sat.Lit) {
	s, valid := en.AnyState(symbolic.Shape{MaxMessages: p.MaxMessages, Undefinable: p.undefinable, Next: one.kind, To: one.move.Node})
	within, _ := en.Within(s)
	assumed := en.And(valid, within)
	for _, hypothesis := range p.hypotheses() {
		assumed = en.And(assumed, holds(en, hypothesis, s))
	}
	return s, assumed
}

func (p *prover) decideStep(en *symbolic.Encoder, one moveCase, cells []Cell) error {
	s, assumed := p.anyState(en, one)
	step := en.Take(s, one.move)
	decide := func(row int, goals ...sat.Lit) (err error) {
		cells[row].Preserved = !en.Possible(goals...)
		if !cells[row].Preserved {
			cells[row].Counterexample, err = p.counterexample(en, s, step, row, goals)
		}
		return err
	}
	if err := decide(len(p.Claims), assumed, step.Faults); err != nil {
		return err
	}
	known := []sat.Lit{assumed, step.Continues}
	for row, claim := range p.Claims {
		kept := holds(en, claim, step.Next)
		if err := decide(row, append(slices.Clip(known), kept.Not())...); err != nil {
			return err
		}
		if cells[row].Preserved {
			known = append(known, kept) // it rules out nothing, and spares the next search from finding it out again
		}
	}
	return nil
}

// counterexample improves the example that was just found: it has as few messages as possible, and then breaks
// few of the spec's other invariants, so that those that still exclude it are the ones that matter.
func (p *prover) counterexample(
	en *symbolic.Encoder, s *symbolic.State, step *symbolic.Step, row int, goals []sat.Lit,
) (*execution.Execution, error) {
	state := en.Decode(s)
	move := en.DecodeMove(step)
	improve := func(wish sat.Lit) bool {
		granted := en.Possible(append(slices.Clip(goals), wish)...)
		if granted {
			goals = append(slices.Clip(goals), wish)
			state = en.Decode(s)
			move = en.DecodeMove(step)
		}
		return granted
	}
	if !p.VerdictOnly {
		for fewer := true; fewer; {
			fewer = improve(en.FewerMessages(s, len(state.Messages)))
		}
		improve(en.FewerMessages(s, len(state.Messages)+1))
		// The counterexample stands even if another invariant is past a limit.
		_ = en.Try(func() error {
			for _, other := range p.others {
				improve(holds(en, other, s))
			}
			return nil
		})
	}
	return p.replay(state, move, row)
}
