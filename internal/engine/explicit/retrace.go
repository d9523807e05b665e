package explicit

import (
	"errors"

	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

var errLostTrack = errors.New("the plain evaluator cannot take a step that the search took")

// retracer turns a path of canonical vectors into an execution of the plain machine, with one naming of the nodes.
type retracer struct {
	*space
	run    *execution.Execution
	runner *machine.Runner
	naming []uint8 // from the execution's names to those of the canonical vector that it has reached
}

// successorFunc returns the vector after a transition, or nil if the search has no such edge.
type successorFunc func(from *packed.Vector, t packed.Transition) *packed.Vector

func (s *space) retrace(path []*packed.Vector, successor successorFunc) (*retracer, error) {
	r := &retracer{space: s, naming: symmetry.Identity(s.Size)}
	err := s.eachInitial(func(root int, state *value.State, v *packed.Vector, renaming []uint8) error {
		if v.Compare(path[0]) != 0 {
			return nil
		}
		r.run = &execution.Execution{Machine: s.Machine, Root: root, Initial: state, Loop: execution.NoLoop}
		r.naming = r.renamed(renaming)
		return errEnough
	})
	if r.run == nil {
		return nil, errors.Join(errLostTrack, err)
	}
	r.runner = r.run.NewRunner()
	for i := 1; i < len(path); i++ {
		if err := r.follow(path[i-1], path[i], successor); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *retracer) renamed(renaming []uint8) []uint8 {
	if len(renaming) == 0 {
		return r.naming
	}
	return symmetry.Compose(r.naming, renaming)
}

func (r *retracer) follow(from, to *packed.Vector, successor successorFunc) error {
	for _, t := range append([]packed.Transition(nil), r.learner.Transitions(from)...) {
		next := successor(from, t)
		if next == nil {
			continue
		}
		if canonical, renaming := r.learner.Canonical(next); canonical.Compare(to) == 0 {
			return r.advance(to, renaming, func(move machine.Move) bool {
				return move.Kind == t.Move.Kind && move.Rule == t.Move.Rule && move.Node == t.Move.Node &&
					move.Message.Equal(t.Move.Message)
			})
		}
	}
	return errLostTrack
}

// advance takes a step to a vector. The move that wanted sees has the canonical names of the state before it.
func (r *retracer) advance(to *packed.Vector, renaming []uint8, wanted func(machine.Move) bool) error {
	naming := r.renamed(renaming)
	goal := r.PermuteState(r.Decode(to), symmetry.Inverse(naming))
	err := r.extend(func(step *machine.Step) bool {
		return step.Continues() && step.Next.Equal(goal) && wanted(r.PermuteMove(step.Move, r.naming))
	})
	r.naming = naming
	return err
}

// extend takes the first step that is wanted.
func (r *retracer) extend(wanted func(*machine.Step) bool) error {
	for step := range r.runner.Steps(r.run.Last()) {
		if wanted(step) {
			r.run.Steps = append(r.run.Steps, step)
			return nil
		}
	}
	return errLostTrack
}

// close follows a lasso from its start. It goes round the cycle until the nodes are back in their places.
func (r *retracer) close(lasso *fairness.Lasso, vector func(state int) *packed.Vector) error {
	walk := func(hops []fairness.Hop) error {
		for _, hop := range hops {
			doesDuty := func(move machine.Move) bool { return r.DutyOf(move) == hop.Label.Duty() }
			if err := r.advance(vector(hop.Target), hop.Label.Renaming(), doesDuty); err != nil {
				return err
			}
		}
		return nil
	}
	err := walk(lasso.Stem)
	r.run.Loop = len(r.run.Steps)
	for entry, closed := r.run.Last(), false; err == nil && !closed; closed = r.run.Last().Equal(entry) {
		err = walk(lasso.Cycle)
	}
	return err
}
