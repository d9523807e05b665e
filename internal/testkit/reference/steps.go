package reference

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

type outcome uint8

const (
	taken outcome = iota
	cut
	faulty
)

// step is one transition.
type step struct {
	rule    *ir.Rule // nil if the network loses or duplicates
	entry   scope    // the node, with the rule's names bound
	arrived int      // the position of the message that a receive consumes
	outcome outcome
	sent    []value
	target  *state
}

func (s step) isFair() bool { return s.rule != nil && s.rule.Kind != ir.Input }

// steps lists every transition out of a state.
func (in *instance) steps(s *state) []step {
	var steps []step
	for _, rule := range in.Spec.Rules {
		steps = append(steps, in.ruleSteps(s, rule)...)
	}
	steps = append(steps, in.mishaps(s)...)
	for i, step := range steps {
		if step.outcome == taken {
			steps[i].outcome = in.admit(step.target)
		}
	}
	return steps
}

// admit holds a state against the bounds. A fault counts for more than a cut, so that their order does not matter.
func (in *instance) admit(s *state) outcome {
	result := taken
	for _, bound := range in.Spec.Bounds {
		if inside, faulted := in.at(s).try(bound.Cond); faulted {
			return faulty
		} else if !inside {
			result = cut
		}
	}
	return result
}

// enabled lists the instances of a rule whose guards are true or fault, without running them.
func (in *instance) enabled(s *state, rule *ir.Rule) []step {
	var steps []step
	consider := func(entry scope, self, arrived int) {
		entry.self = self
		isTrue, faulted := entry.try(rule.When)
		if isTrue {
			isTrue, faulted = entry.try(rule.Assume)
		}
		if faulted {
			steps = append(steps, step{rule: rule, entry: entry, arrived: arrived, outcome: faulty})
		} else if isTrue {
			steps = append(steps, step{rule: rule, entry: entry, arrived: arrived})
		}
	}
	if rule.Kind == ir.Receive {
		for _, i := range in.deliverable(s) {
			if m := s.transit[i]; int(m.n) == rule.Message.Index {
				consider(in.at(s).bindAll(rule.Params, m.fields()).bind(rule.Sender, node(m.from())), m.to(), i)
			}
		}
		return steps
	}
	for _, args := range product(mapped(rule.Params, func(param *ir.Local) []value { return in.all(param.Type) })) {
		for v := range in.nodes {
			consider(in.at(s).bindAll(rule.Params, args), v, 0)
		}
	}
	return steps
}

func (in *instance) quiet(s *state) bool {
	return !slices.ContainsFunc(in.Spec.Rules, func(rule *ir.Rule) bool {
		return rule.Kind != ir.Input && len(in.enabled(s, rule)) > 0
	})
}

// ruleSteps lists the transitions of one rule, whatever the bounds say.
func (in *instance) ruleSteps(s *state, rule *ir.Rule) []step {
	var steps []step
	for _, start := range in.enabled(s, rule) {
		remaining := s.transit
		if rule.Kind == ir.Receive {
			remaining = without(remaining, start.arrived)
		}
		for _, end := range block([]run{{scope: start.entry, faulted: start.outcome == faulty}}, rule.Body, false) {
			next := start
			if end.faulted {
				next.outcome = faulty
			} else {
				next.sent = end.sent
				next.target = &state{end.now.vars, in.arranged(slices.Concat(remaining, end.sent)), s.lost, s.duplicated}
			}
			steps = append(steps, next)
		}
	}
	return steps
}

// mishaps lists the ways in which the network can still lose or duplicate a message.
func (in *instance) mishaps(s *state) []step {
	var steps []step
	for _, i := range in.deliverable(s) {
		if s.lost < in.Lose {
			steps = append(steps, step{target: &state{s.vars, without(s.transit, i), s.lost + 1, s.duplicated}})
		}
		if s.duplicated < in.Duplicate {
			steps = append(steps, step{target: &state{s.vars, slices.Concat(s.transit[:i+1], s.transit[i:]), s.lost, s.duplicated + 1}})
		}
	}
	return steps
}

func without(items []value, i int) []value { return slices.Concat(items[:i], items[i+1:]) }
