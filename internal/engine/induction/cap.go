package induction

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/engine/induction/symbolic"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// briefSearch is how many reachable states are tried before an argument that needs none.
const briefSearch = 100_000

var errSearchEnded = errors.New("a budget or a limit ended the search")

func (s *session) noteCaps(m *machine.Machine) {
	for _, kind := range m.Spec.Messages {
		if symbolic.Capped(m, kind) {
			s.capped = true
		} else {
			s.uncapped = true
		}
	}
}

// checkMessageCap takes back each "holds" unless every reachable state is among those that the steps were taken from.
func (s *session) checkMessageCap(ctx context.Context) error {
	if !s.capped || len(s.holding()) == 0 {
		return nil
	}
	verdict, err := s.searchForMoreMessages(ctx, briefSearch)
	// The search counts the messages of every kind, so with uncapped ones it can find too many where the cap holds.
	inDoubt := verdict == engine.Unknown || verdict == engine.Violated && s.uncapped
	if inDoubt && err == nil && s.capFollows(ctx) {
		verdict = engine.Holds
	}
	if verdict == engine.Unknown && err == nil && (s.job.MaxStates == 0 || s.job.MaxStates > briefSearch) {
		verdict, err = s.searchForMoreMessages(ctx, s.job.MaxStates)
	}
	if verdict == engine.Holds || err != nil {
		return err
	}
	doubt := "a reachable state has more; raise --max-messages"
	if verdict == engine.Unknown {
		s.outcome.Complete = false
		doubt = fmt.Sprintf("%s before it was known that no reachable state has more", cmp.Or(context.Cause(ctx), errSearchEnded))
	}
	for _, proof := range s.holding() {
		s.withdraw(proof, fmt.Sprintf("inductive up to %s in transit, but %s", text.Count(s.outcome.MaxMessages, "message"), doubt))
	}
	return nil
}

// searchForMoreMessages gives the verdict on "no reachable state has more in transit than the cap".
func (s *session) searchForMoreMessages(ctx context.Context, maxStates int64) (engine.Verdict, error) {
	job := s.job.About()
	job.MaxStates = min(maxStates, cmp.Or(job.MaxStates, maxStates))
	survey, err := s.Reachable.Survey(ctx, job, nil, s.outcome.MaxMessages)
	switch {
	case survey.MostMessages > s.outcome.MaxMessages:
		return engine.Violated, err
	case survey.Complete:
		return engine.Holds, err
	}
	return engine.Unknown, err
}

// capFollows reports whether the cap can join the induction of a proof that rests on nothing unproved.
func (s *session) capFollows(ctx context.Context) bool {
	s.outcome.MarkUnproved()
	for _, proof := range slices.DeleteFunc(s.holding(), s.restsOnUnproved) {
		problem, err := s.problem(s.job, proof)
		if err == nil && KeepsCap(ctx, problem) {
			return true
		}
	}
	return false
}
