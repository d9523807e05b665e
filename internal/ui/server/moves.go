package server

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/ui/page"
)

const (
	pageSize = 500
	maxMoves = 100_000 // that are looked at in one state
)

// move is an enabled step, as the page lists it.
type move struct {
	*page.Step
	Index    int    `json:"index"` // among all the enabled steps
	Next     bool   `json:"next,omitempty"`
	Obstacle string `json:"obstacle,omitempty"`
}

// search chooses the moves to list.
type search struct {
	words   []string // in lower case; each must occur in the move's own words
	message string   // if it is set, the key of the message that the move must receive
	from    int      // how many matches to pass over
}

// listing is one page of the moves that match a search.
type listing struct {
	Moves    []move `json:"moves"`
	From     int    `json:"from"`
	Matches  int    `json:"matches"`
	PageSize int    `json:"pageSize"`
	All      bool   `json:"all"`

	Refused []string `json:"refused,omitempty"`
}

// enabled numbers the steps from state k.
func (d *draft) enabled(k int) iter.Seq2[int, *machine.Step] {
	return func(yield func(int, *machine.Step) bool) {
		if k > 0 && d.Steps[k-1].Fault != nil {
			return
		}
		index := 0
		for step := range d.NewRunner().Steps(d.State(k)) {
			if index > maxMoves || !yield(index, step) {
				return
			}
			index++
		}
	}
}

func (d *draft) list(k int, wanted search) listing {
	d.film.Show(d.Execution, d.ending)
	list := listing{Moves: []move{}, From: wanted.from, PageSize: pageSize, All: true}
	for index, step := range d.enabled(k) {
		if index == maxMoves {
			list.All = false
			break
		}
		if !d.matches(k, step, wanted) {
			continue
		}
		if list.Matches >= wanted.from && len(list.Moves) < pageSize {
			list.Moves = append(list.Moves, move{d.film.Describe(k, step), index, d.isNext(k, step), obstacle(step)})
		}
		list.Matches++
	}
	if wanted.message == "" {
		list.Refused = d.refused(k)
	}
	return list
}

// refused lists, in words, the moves from state k that only a full channel disables.
func (d *draft) refused(k int) (moves []string) {
	m := d.Machine
	if !slices.ContainsFunc(m.Spec.Channels, (*ir.Channel).Blocks) {
		return nil
	}
	runner := d.NewRunner()
	for candidate, fault := range runner.Moves(d.State(k)) {
		if fault != nil || candidate.Kind != machine.ByRule {
			continue
		}
		for message := range runner.Refusals(d.State(k), candidate) {
			const format = "%s at node %s has no room to send %s"
			moves = append(moves, text.Printable(fmt.Sprintf(format, candidate.Name(), m.Graph.Names[candidate.Node], m.FormatMessage(message))))
			break
		}
	}
	return text.Abridged(slices.Compact(moves))
}

func (d *draft) matches(k int, step *machine.Step, wanted search) bool {
	if wanted.message != "" {
		return step.Kind == machine.ByRule && step.HasMessage() && execution.Key(step.Message) == wanted.message
	}
	if len(wanted.words) == 0 {
		return true
	}
	described := d.film.Describe(k, step)
	parts := append([]string{d.Machine.Graph.Names[step.Node], described.Name, described.In}, described.Effects...)
	own := strings.ToLower(strings.Join(parts, " "))
	return !slices.ContainsFunc(wanted.words, func(word string) bool { return !strings.Contains(own, word) })
}

// obstacle says why an enabled step cannot be part of an execution.
func obstacle(step *machine.Step) string {
	switch {
	case step.Cut != nil:
		return text.Printable("leaves the bound " + step.Cut.Name)
	case step.Fault != nil && step.Fault.Limit:
		return text.Printable(step.Fault.Reason)
	}
	return ""
}

// isNext reports whether the execution already goes on from state k with this step.
func (d *draft) isNext(k int, step *machine.Step) bool {
	if k == len(d.Steps) {
		return false
	}
	next := d.Steps[k]
	return step.Rule == next.Rule && step.Kind == next.Kind &&
		reflect.DeepEqual(execution.Describe(d.Machine, d.State(k), step), d.Describe(k+1))
}

// take takes an enabled step from state k.
func (s *Session) take(k, wanted int) error {
	for index, step := range s.now.enabled(k) {
		if index != wanted {
			continue
		}
		if why := obstacle(step); why != "" {
			return fmt.Errorf("that step cannot be taken: %s", why)
		}
		s.branch(k, step)
		return nil
	}
	return errors.New("there is no such step")
}

// takeAny takes a random step from state k.
func (s *Session) takeAny(k int) error {
	var possible []int
	for index, step := range s.now.enabled(k) {
		if obstacle(step) == "" {
			possible = append(possible, index)
		}
	}
	if len(possible) == 0 {
		return errors.New("no step can be taken here")
	}
	return s.take(k, possible[s.random.IntN(len(possible))])
}

// branch goes on from state k with a step. Unless it is the next step anyway, it replaces all the later ones.
func (s *Session) branch(k int, step *machine.Step) {
	if s.now.isNext(k, step) {
		return
	}
	e := s.now.With(append(s.now.Steps[:k:k], step))
	e.Loop = execution.NoLoop
	s.replace(draft{Execution: e, film: s.now.film, fittedTo: s.spec, opened: s.now.opened, foreign: s.now.foreign}, k)
}
