// Package server lets a browser on this computer step through a spec. It touches no file: a trace comes in
// and goes out as the body of a request or of an answer.
package server

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim/judge"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/internal/ui/page"
	"github.com/arrowcheck/arrowcheck/traces"
)

const (
	maxMoves = 500 // listed for one state
	maxUndos = 100
)

// Session is one execution that a user is building, and the ones that came before it. Only its handler is safe
// for concurrent use.
type Session struct {
	spec   *ir.Spec
	random *rand.Rand
	now    draft
	undos  []draft

	// revision changes with the execution. A request names the one that it saw, so a stale tab cannot take a wrong step.
	revision uint32
}

type draft struct {
	*execution.Execution
	film   *page.Film
	opened *traces.Trace // set, as is ending, while the execution is just what a trace file said
	ending *page.Ending
	notice string
	left   int // the state in which the user left it
}

// New starts a session in an initial state of an instance. The seed decides all that is random in it.
func New(config machine.Config, seed uint64) (*Session, error) {
	config.AllGhosts = true
	m, err := machine.New(config)
	if err != nil {
		return nil, err
	}
	s := newSession(config.Spec, seed)
	s.now, err = s.begin(m, m.Config.Roots[0])
	return s, err
}

// FromTrace starts a session with the steps of a trace.
func FromTrace(spec *ir.Spec, t *traces.Trace, seed uint64) (s *Session, err error) {
	s = newSession(spec, seed)
	s.now, err = s.follow(t)
	return s, err
}

func newSession(spec *ir.Spec, seed uint64) *Session {
	return &Session{spec: spec, random: rand.New(rand.NewPCG(seed, 0)), revision: rand.Uint32()} // a tab can outlive its server
}

func (s *Session) begin(m *machine.Machine, root int) (draft, error) {
	start, err := m.NewRunner().Start(root)
	if err != nil {
		return draft{}, err
	}
	initial, err := start.Pick(s.random.IntN)
	if err != nil {
		return draft{}, err
	}
	e := &execution.Execution{Machine: m, Root: root, Initial: initial, Loop: execution.NoLoop}
	d := draft{Execution: e, film: page.NewFilm(e)}
	if start.Count(1) > 1 {
		d.notice = "The spec has several initial states. Restart picks one at random."
	}
	return d, nil
}

// follow takes a trace's steps on the session's spec if they have the same effects there, and else on the trace's own.
func (s *Session) follow(t *traces.Trace) (draft, error) {
	var notice string
	if !slices.EqualFunc(t.Files, s.spec.Files, func(a traces.File, b *ir.File) bool { return a.Text == b.Text }) {
		moved := *t
		moved.Files = nil
		for _, file := range s.spec.Files {
			moved.Files = append(moved.Files, traces.File{Name: file.Name, Bundled: file.Bundled, Text: file.Text})
		}
		e, _, err := traced.Run(&moved)
		if err == nil {
			e.Loop = execution.NoLoop
			notice = fmt.Sprintf("The trace was made from another spec. These are its steps on %s, without its verdict.", s.spec.Files[0].Name)
			return draft{Execution: e, film: page.NewFilm(e), notice: notice}, nil
		}
		notice = fmt.Sprintf("You are exploring the spec that the trace holds, because %s does not fit it: %v", s.spec.Files[0].Name, err)
	}
	e, property, err := traced.Run(t)
	if err != nil {
		return draft{}, err
	}
	ending, err := page.EndingOf(t, e, property)
	return draft{Execution: e, film: page.NewFilm(e), opened: t, ending: ending, notice: notice}, err
}

func (s *Session) replace(next draft, at int) {
	s.now.left = at
	s.undos = append(s.undos[max(0, len(s.undos)-maxUndos+1):], s.now)
	s.now = next
	s.revision++
}

// enabled lists the steps from state k, and reports whether that is all of them.
func (s *Session) enabled(k int) (steps []*machine.Step, all bool) {
	if k > 0 && s.now.Steps[k-1].Fault != nil {
		return nil, true
	}
	for step := range s.now.NewRunner().Steps(s.now.State(k)) {
		if len(steps) == maxMoves {
			return steps, false
		}
		steps = append(steps, step)
	}
	return steps, true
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
func (s *Session) isNext(k int, step *machine.Step) bool {
	if k == len(s.now.Steps) {
		return false
	}
	m, before, next := s.now.Machine, s.now.State(k), s.now.Steps[k]
	return step.Rule == next.Rule && reflect.DeepEqual(execution.Describe(m, before, step), execution.Describe(m, before, next))
}

// take takes an enabled step from state k. Unless it is the next step anyway, it replaces all the later ones.
func (s *Session) take(k, index int) error {
	steps, _ := s.enabled(k)
	if index < 0 || index >= len(steps) {
		return errors.New("there is no such step")
	}
	if why := obstacle(steps[index]); why != "" {
		return fmt.Errorf("that step cannot be taken: %s", why)
	}
	s.branch(k, steps[index])
	return nil
}

func (s *Session) branch(k int, step *machine.Step) {
	if !s.isNext(k, step) {
		e := s.now.With(append(s.now.Steps[:k:k], step))
		e.Loop = execution.NoLoop
		s.replace(draft{Execution: e, film: s.now.film}, k)
	}
}

func (s *Session) takeAny(k int) error {
	steps, _ := s.enabled(k)
	if steps = slices.DeleteFunc(steps, func(step *machine.Step) bool { return obstacle(step) != "" }); len(steps) == 0 {
		return errors.New("no step can be taken here")
	}
	s.branch(k, steps[s.random.IntN(len(steps))])
	return nil
}

// undo returns the state to show.
func (s *Session) undo() (int, error) {
	last := len(s.undos) - 1
	if last < 0 {
		return 0, errors.New("there is nothing to undo")
	}
	s.now, s.undos = s.undos[last], s.undos[:last]
	s.revision++
	return s.now.left, nil
}

func (s *Session) trace() (*traces.Trace, error) {
	if s.now.opened != nil {
		return s.now.opened, nil
	}
	if judge.CheckStart(s.now.Execution) != nil {
		return nil, errors.New("these steps cannot be saved, because they do not start in an initial state")
	}
	return traced.Record(s.now.Execution, traces.Execution)
}
