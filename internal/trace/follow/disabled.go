package follow

import (
	"errors"
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/claim/explain"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// whyDisabled says why the machine does not take a move whose message, if it has one, can be received.
func (f Follower) whyDisabled(s *value.State, move machine.Move) error {
	if why := f.whyNoFault(s, move); why != nil {
		return why
	}
	rule := move.Rule
	disabled := fmt.Sprintf("%s is disabled at node %s", rule.Name, f.Name(move.Node))
	switch down := s.Down.Has(move.Node); {
	case !f.Plays(move.Node, rule.Role):
		return fmt.Errorf("%s, which is no %s", disabled, rule.Role.Name)
	case down && !rule.Restart:
		return fmt.Errorf("%s, which is down", disabled)
	case !down && rule.Restart:
		return fmt.Errorf("%s, which is up", disabled)
	}
	guard := rule.When
	if passed, _ := f.runner.Guard(s, move); passed {
		guard = rule.Assume
		for message := range f.runner.Refusals(s, move) {
			return fmt.Errorf("%s: the channel %s has no room for %s", disabled, f.ChannelOf(message).Name, f.FormatMessage(message))
		}
	}
	switch {
	case guard == nil:
		return errors.New(disabled)
	case rule.Restart:
		return fmt.Errorf("%s, which has no restart block", disabled)
	}
	why := explain.Why(f.runner, guard, machine.Scene{State: s, Move: &move, Self: move.Node})
	return fmt.Errorf("%s (%s).\n%s", disabled, guard.Span, why)
}

// whyNoFault says why the environment cannot make a move. It returns nil if only the move's rule can be the cause.
func (f Follower) whyNoFault(s *value.State, move machine.Move) error {
	switch move.Kind {
	case machine.ByRule:
		return nil
	case machine.Twin:
		if channel := f.ChannelOf(move.Message); !channel.Duplicating {
			return fmt.Errorf("the channel %s is not duplicating", channel.Name)
		}
		return nil
	case machine.Drop:
		return fmt.Errorf("the channel %s is not lossy", f.ChannelOf(move.Message).Name)
	case machine.Crash:
		if s.Crashed >= f.Budget(machine.Crash) {
			return errors.New("the spec allows no more crashes")
		}
		return fmt.Errorf("node %s may not crash", f.Name(move.Node))
	case machine.Lose, machine.Duplicate:
	}
	return fmt.Errorf("the network may not %s another message", move.Name())
}
