package cost

import (
	"errors"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/invariants"
)

// fill works out the figures of a complete graph. Its error is the end of a budget.
func (s *search) fill(result *Instance) error {
	if s.cut != nil {
		result.CutBy = s.cut.Name
	}
	if len(s.edges) == 0 {
		if s.cut != nil {
			return s.boundEndsRuns()
		}
		return noFigure("no node can take " + s.Request.Name)
	}
	for _, part := range []struct {
		name string
		fill func(*Instance) error
	}{
		{"min", s.fillExtremes}, {"delay", s.fillDelay}, {"amortized", s.fillAmortized},
		{"ratio", s.fillRatio}, {"finite", s.fillFinite}, {"mean", s.fillMean},
	} {
		err := part.fill(result)
		if reason, ok := errors.AsType[noFigure](err); ok {
			result.Reasons[part.name] = string(reason)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *search) fillExtremes(result *Instance) error {
	byMessages := func(a, b price) int { return a.messages - b.messages }
	result.Messages.Min = whole(slices.MinFunc(s.prices, byMessages).messages)
	result.Messages.Max = whole(slices.MaxFunc(s.prices, byMessages).messages)
	return nil
}

func (s *search) fillDelay(result *Instance) error {
	if s.ungranted != nil {
		return s.neverGranted()
	}
	result.Delay = whole(s.delay)
	return nil
}

func (s *search) fillAmortized(result *Instance) error {
	if s.cut != nil {
		return s.boundEndsRuns()
	}
	cycle, mean, err := s.worstCycle(s.ctx, messagesPerRequest)
	if err != nil {
		return err
	}
	if cycle == nil {
		return s.requestsRunOut()
	}
	result.AmortizedSequence, err = s.sequence(cycle)
	if err != nil {
		return err
	}
	result.Messages.Amortized = exact(mean)
	return nil
}

func (s *search) fillMean(result *Instance) (err error) {
	if s.cut != nil {
		return s.boundEndsRuns()
	}
	if err := s.requestsRunOut(); err != nil {
		return err
	}
	c, open := newChain(&s.graph, s.runner.Size)
	if open != nil {
		return noFigure(s.request(*open) + " has more than one outcome, and the spec does not say how likely each is")
	}
	result.Messages.Mean, err = c.commonMean(s.ctx)
	return err
}

func (s *search) fillRatio(result *Instance) error {
	switch {
	case s.metric == nil:
		return nil
	case s.cut != nil:
		return s.boundEndsRuns()
	case s.ungranted != nil:
		return s.neverGranted()
	}
	cycle, ratio, err := s.worstCycle(s.ctx, distanceOverDirect)
	if err != nil {
		return err
	}
	if cycle == nil {
		return noFigure("the object does not move in the long run")
	}
	if result.RatioSequence, err = s.sequence(cycle); err != nil {
		return err
	}
	if requests := result.RatioSequence.Cycle; len(requests) == 2 && requests[0].Node != requests[1].Node {
		result.Pair = []string{requests[0].Node, requests[1].Node}
		slices.SortFunc(result.Pair, func(a, b string) int {
			return slices.Index(s.metric.tree.Names, a) - slices.Index(s.metric.tree.Names, b)
		})
	}
	if ratio == nil {
		result.BoundVerdict = invariants.Violated
		return noFigure("it is unbounded: a node that asks again and again sends messages, where the best directory sends none")
	}
	result.Ratio = exact(ratio)
	result.judgeBound(result.Ratio)
	return nil
}

func (s *search) boundEndsRuns() error {
	return noFigure(fmt.Sprintf("the bound %s (%s) ends some executions, so their long run is not known", s.cut.Name, s.cut.Span))
}

func (s *search) neverGranted() error {
	return noFigure(fmt.Sprintf("%s can end without its taking %s", s.request(*s.ungranted), s.Grant.Name))
}

// requestsRunOut returns a reason if there is a state in which no node can request.
func (s *search) requestsRunOut() error {
	for v := range s.size() {
		if len(s.from(v)) == 0 {
			return noFigure(fmt.Sprintf("there is no long run, because no node can take %s %s", s.Request.Name, s.when(v)))
		}
	}
	return nil
}
