// Package server lets a browser on this computer step through a spec. The only files that it reads are the spec's own:
// a trace comes in and goes out as the body of a request or of an answer.
package server

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/traces"
)

const maxUndos = 100

// Subject is what the user asked to explore.
type Subject struct {
	// Load reads the spec as it is now. It is called again and again.
	Load func() (*ir.Spec, error)
	// Instance chooses the instance of a version of the spec.
	Instance func(*ir.Spec) (machine.Config, error)
	// Trace, if it is set, gives the first steps. Its instance takes the place of Instance's wherever it fits the spec.
	Trace *traces.Trace
	// Seed decides all that is random.
	Seed uint64
}

// Session is one execution that a user is building, and the ones that came before it. Only its handler is safe
// for concurrent use.
type Session struct {
	subject Subject
	random  *rand.Rand

	spec    *ir.Spec // the last version that had no errors
	problem error    // what is wrong with the version that the user has now, or nil

	now   draft // it has always been fitted to spec
	undos []draft

	// A request names the id and the revision that it saw, so a tab that is behind cannot take a wrong step.
	id       string
	revision int
	reloaded bool // the last revision came from a change of the spec
}

// New starts a session, in an initial state or with the steps of the subject's trace.
func New(ctx context.Context, subject Subject) (*Session, error) {
	spec, err := subject.Load()
	if err != nil {
		return nil, err
	}
	s := &Session{
		subject: subject,
		random:  rand.New(rand.NewPCG(subject.Seed, 0)),
		spec:    spec,
		id:      strconv.FormatUint(rand.Uint64(), 16),
	}
	if subject.Trace == nil {
		s.now, err = s.begin()
	} else {
		s.now, err = s.fit(ctx, scriptOfFile(traced.File(subject.Trace)))
	}
	return s, err
}

// reload reads the spec again and, if it has changed, moves the execution over to it.
func (s *Session) reload(ctx context.Context) {
	spec, err := s.subject.Load()
	s.problem = err
	if err != nil || sameFiles(spec.Files, s.spec.Files) {
		return
	}
	former := s.spec
	s.spec = spec
	next, err := s.refit(ctx, s.now)
	if err != nil {
		s.spec = former
		s.problem = err
		return
	}
	next.notice = lines("The spec has changed, and was read again.", next.notice)
	s.now = next
	s.revision++
	s.reloaded = true
}

func sameFiles(a, b []*ir.File) bool {
	return slices.EqualFunc(a, b, func(a, b *ir.File) bool { return a.Text == b.Text })
}

// replace makes a change that Undo can take back. The user was looking at state k.
func (s *Session) replace(next draft, k int) {
	s.now.left = k
	s.undos = append(s.undos[max(0, len(s.undos)-maxUndos+1):], s.now)
	s.become(next)
}

func (s *Session) become(next draft) {
	s.now = next
	s.revision++
	s.reloaded = false
}

// undo returns the state to show.
func (s *Session) undo(ctx context.Context) (int, error) {
	last := len(s.undos) - 1
	if last < 0 {
		return 0, errors.New("there is nothing to undo")
	}
	former := s.undos[last]
	left := former.left
	if former.fittedTo != s.spec {
		var err error
		former, err = s.refit(ctx, former)
		if err != nil {
			return 0, err
		}
	}
	s.undos = s.undos[:last]
	s.become(former)
	return min(left, len(former.Steps)), nil
}
