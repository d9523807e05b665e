package explicit

import (
	"context"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// This file is about the properties that need a search of their own, of the spec together with what follows it.

// A long safety search makes way now and then for a short search of each implements property, since a shallow
// violation should not have to wait for it. The counts are fixed, so the workers change nothing.
const (
	firstGlance  = 1 << 18 // states of the safety search
	glanceGrowth = 8       // from one glance to the next
	glanceShare  = 8       // a glance may have one pair for every so many states
)

// glances returns what the safety search calls as it grows. Its error is a mistake in a service.
func (s *instanceSearch) glances(ctx context.Context) func(states int) error {
	due := firstGlance
	return func(states int) error {
		if states < due {
			return nil
		}
		for due*glanceGrowth <= states {
			due *= glanceGrowth
		}
		err := s.glance(ctx, due/glanceShare)
		due *= glanceGrowth
		return err
	}
}

// glance looks for violations of the implements properties among so many pairs.
func (s *instanceSearch) glance(ctx context.Context, pairs int) error {
	for _, property := range s.Config.Properties {
		if _, decided := s.decisions[property]; decided || property.Kind != ir.Implements {
			continue
		}
		decision, searched, err := s.decideImplements(ctx, property, pairs)
		if err != nil {
			return err
		}
		if !decision.HasCounterexample() {
			continue
		}
		s.decisions[property] = decision
		s.outcome.ServiceStates += searched
		if !s.KeepGoing {
			s.safety.lastDepth = min(s.safety.lastDepth, len(decision.Evidence.Run.Steps))
		}
	}
	return nil
}

// decideInProducts comes after the safety search. Its error is a mistake in a service.
func (s *instanceSearch) decideInProducts(ctx context.Context) error {
	if !s.outcome.Complete && !s.stopped() && s.safety.sightings[event{claim.WellFormed, limit}] == nil {
		// What did not fit alone will not fit in a product, but a violation may lie within the same budget.
		return s.glance(ctx, max(1, int(s.outcome.States)))
	}
	for _, property := range claim.DecidedBy(s.Config.Properties, claim.InProduct) {
		if _, decided := s.decisions[property]; decided {
			continue
		}
		switch property.Kind {
		case ir.Serializable:
			s.decisions[property] = s.decideSerial(ctx, property)
		case ir.Implements:
			decision, searched, err := s.decideImplements(ctx, property, int(s.MaxStates))
			if err != nil {
				return err
			}
			s.decisions[property] = decision
			s.outcome.ServiceStates += searched
		default:
			s.decisions[property] = engine.Undecided("no search decides a property of this kind")
		}
	}
	return nil
}

// doubt is the first reason why the property cannot be said to hold.
type doubt struct {
	state  int
	reason string
	final  bool // the search need not go on, because its states would never end
}

func (d *doubt) note(other doubt) {
	final := d.final || other.final
	if other.reason != "" && (d.reason == "" || other.state < d.state) {
		*d = other
	}
	d.final = final
}

// noState is the number of no state.
const noState = -1

// earliest returns the lower of two states' numbers, either of which may be noState.
func earliest(a, b int) int {
	if a == noState || b != noState && b < a {
		return b
	}
	return a
}
