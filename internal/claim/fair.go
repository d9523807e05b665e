package claim

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// This file says what a fair execution is, straight from the definition. It is the check on package fairness.

// Flaw says why an execution is not a whole, fair one, or returns "" if it is.
func Flaw(e *execution.Execution) (string, error) {
	j := newJudge(e)
	flaw := j.flaw()
	if j.limit != nil {
		return "", j.limit
	}
	return flaw, nil
}

func (j *judge) flaw() string {
	n := len(j.Steps)
	switch {
	case j.Loop < 0 || j.Loop > n || n > 0 && j.Steps[n-1].Fault != nil:
		return "the execution neither loops nor stops"
	case j.Loop == n:
		return j.flawInStopping()
	case !j.Last().Equal(j.State(j.Loop)):
		return fmt.Sprintf("the last step does not return to state %d", j.Loop)
	}
	for _, duty := range passedOver(j.newRound(machine.Move.Owes), j.Machine.DutyOf) {
		name := j.Machine.FormatDuty(duty.move)
		if duty.firstDisabled == nowhere {
			return "the loop is unfair: " + name + " is enabled all the way round and never taken"
		}
		if j.Machine.Strong(duty.key) {
			return "the loop is unfair: " + name + " is strongly fair, is enabled in every round and is never taken"
		}
	}
	return ""
}

func (j *judge) flawInStopping() string {
	mayStop, fault := j.runner.MayStop(j.Last())
	j.note(fault)
	if mayStop || fault != nil {
		return ""
	}
	due := j.enabled(j.Last(), machine.Move.Owes)
	culprit := due[0]
	for _, move := range due {
		if !j.isIdle(move) {
			culprit = move
			break
		}
	}
	return "the execution cannot stop at its end, where " + j.Machine.FormatDuty(culprit) + " is enabled"
}

// isIdle reports whether a move from the last state is a receipt from a set that changes nothing.
func (j *judge) isIdle(move machine.Move) bool {
	if !move.HasMessage() || !j.Machine.ChannelOf(move.Message).IsSet() {
		return false
	}
	for step := range j.runner.Outcomes(j.Last(), move) {
		if step.Fault != nil || !step.Next.Equal(j.Last()) {
			return false
		}
	}
	return true
}

// enabled lists the wanted moves that are enabled. A step that would fault or be cut by a bound is enabled.
func (j *judge) enabled(s *value.State, wanted func(machine.Move) bool) []machine.Move {
	var moves []machine.Move
	for move, fault := range j.runner.Candidates(s, wanted) {
		enabled := false
		if fault == nil {
			enabled, fault = j.runner.Enabled(s, move)
		}
		j.note(fault)
		if enabled {
			moves = append(moves, move)
		}
	}
	return moves
}

// round is what an execution does for ever: its loop, or else staying in its last state.
type round struct {
	first   int              // the number of its first state
	enabled [][]machine.Move // in each of its states
	taken   []*machine.Step
}

// newRound notes where the wanted moves are enabled.
func (j *judge) newRound(wanted func(machine.Move) bool) round {
	r := round{first: j.Loop, taken: j.Steps[j.Loop:]}
	for i := range max(1, len(r.taken)) {
		r.enabled = append(r.enabled, j.enabled(j.State(r.first+i), wanted))
	}
	return r
}

// nowhere is the number of no state.
const nowhere = -1

// passed is a group of moves of which a round enables some and takes none.
type passed[Key comparable] struct {
	key           Key
	move          machine.Move // the first to be enabled
	firstDisabled int          // a state of the round that enables none of them, or nowhere
}

// passedOver groups moves by a key, which some may lack, and lists the groups that a round passes over.
func passedOver[Key comparable](r round, keyOf func(machine.Move) (Key, bool)) []passed[Key] {
	known := map[Key]bool{}
	for _, step := range r.taken {
		if key, counts := keyOf(step.Move); counts {
			known[key] = true
		}
	}
	var groups []passed[Key]
	enabledUpTo := map[Key]int{} // how many states, from the first on, enable the group
	for i, moves := range r.enabled {
		for _, move := range moves {
			key, counts := keyOf(move)
			if !counts {
				continue
			}
			if !known[key] {
				known[key] = true
				groups = append(groups, passed[Key]{key: key, move: move, firstDisabled: nowhere})
			}
			if enabledUpTo[key] == i {
				enabledUpTo[key]++
			}
		}
	}
	for i, group := range groups {
		if states := enabledUpTo[group.key]; states < len(r.enabled) {
			groups[i].firstDisabled = r.first + states
		}
	}
	return groups
}
