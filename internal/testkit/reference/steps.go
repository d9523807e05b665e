package reference

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// outcome says how a step ends.
type outcome uint8

const (
	taken outcome = iota
	cut           // by a bound
	faulty
)

// cause says who takes a step.
type cause uint8

const (
	byRule    cause = iota
	byTwin          // a receipt that leaves its message in a duplicating channel
	byNetwork       // a loss or a duplicate
	byCrash
)

// step is one transition.
type step struct {
	cause   cause
	rule    *ir.Rule // of a rule or a twin
	entry   scope    // the state before, and the node with the rule's names bound
	args    []value  // of an input or an action
	arrived int      // the position of the message that a receive takes
	outcome outcome

	sent    []value
	emitted []event
	target  *state // nil if the step faults
}

// steps lists every transition out of a state.
func (in *instance) steps(s *state) []step {
	var steps []step
	for _, rule := range in.spec.Rules {
		steps = append(steps, in.ruleSteps(s, rule)...)
		if rule.Kind == ir.Receive && rule.Message.Channel.Duplicating {
			steps = append(steps, in.stepsBy(byTwin, s, rule)...)
		}
	}
	steps = append(steps, in.networkSteps(s)...)
	steps = append(steps, in.crashSteps(s)...)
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
	for _, bound := range in.spec.Bounds {
		inside, faulted := in.at(s).try(bound.Cond)
		if faulted {
			return faulty
		}
		if !inside {
			result = cut
		}
	}
	return result
}

// candidates lists the instances of a rule in a state, whatever their guards say.
func (in *instance) candidates(s *state, rule *ir.Rule) []step {
	var steps []step
	if rule.Kind == ir.Receive {
		for _, i := range in.deliverable(s) {
			if m := s.transit[i]; int(m.n) == rule.Message.Index {
				steps = append(steps, step{rule: rule, entry: in.at(s).receiving(m, rule.Params, rule.Sender), arrived: i})
			}
		}
		return steps
	}
	for _, args := range product(mapped(rule.Params, func(param *ir.Local) []value { return in.all(param.Type) })) {
		entry := in.at(s).bindAll(rule.Params, args)
		for v := range in.nodes {
			entry.self = v
			steps = append(steps, step{rule: rule, entry: entry, args: args})
		}
	}
	return steps
}

// ruleSteps lists the transitions of one rule, without twins and whatever the bounds say.
func (in *instance) ruleSteps(s *state, rule *ir.Rule) []step { return in.stepsBy(byRule, s, rule) }

func (in *instance) stepsBy(cause cause, s *state, rule *ir.Rule) []step {
	var steps []step
	for _, start := range in.candidates(s, rule) {
		self := start.entry.self
		if !in.plays(self, rule.Role) || s.isDown(self) != rule.Restart {
			continue
		}
		start.cause = cause
		for _, end := range in.runs(start) {
			if end.status != refused {
				steps = append(steps, in.ended(start, end))
			}
		}
	}
	return steps
}

// runs lists the ways through a rule's guards and body.
func (in *instance) runs(start step) []run {
	rule := start.rule
	var enabled bool
	if faults(func() { enabled = start.entry.test(rule.When) && start.entry.test(rule.Assume) }) {
		return []run{{status: faulted}}
	}
	if !enabled {
		return nil
	}
	r := run{scope: start.entry}
	if rule.Restart {
		r.now = r.now.withDown(difference(r.now.down, list(node(r.self))))
	}
	if rule.Kind == ir.Receive && start.cause != byTwin && !in.takesFromSet(rule) {
		r.now = r.now.withTransit(without(r.now.transit, start.arrived))
	}
	return block([]run{r}, rule.Body, false)
}

func (in *instance) takesFromSet(rule *ir.Rule) bool {
	return rule.Kind == ir.Receive && in.orders[rule.Message.Channel.Index] == ir.Set
}

// ended completes a step with what one of its runs did, and with the discards that follow.
func (in *instance) ended(start step, end run) step {
	start.sent = end.sent
	start.emitted = end.emitted
	if end.status == faulted || faults(func() { start.target = in.swept(end.now) }) {
		start.outcome = faulty
	}
	return start
}

// quiet reports whether no action or receive is enabled. A receipt from a set counts only if it changes something.
func (in *instance) quiet(s *state) bool {
	for _, rule := range in.spec.Rules {
		if rule.Kind == ir.Input {
			continue
		}
		for _, next := range in.ruleSteps(s, rule) {
			if !in.takesFromSet(rule) || next.outcome == faulty || !in.samePlainState(s, next.target) {
				return false
			}
		}
	}
	return true
}

// networkSteps lists the ways in which the network can lose or duplicate a message.
func (in *instance) networkSteps(s *state) []step {
	var targets []*state
	for _, i := range in.deliverable(s) {
		m := s.transit[i]
		if in.order(m) == ir.Set {
			continue
		}
		if in.channel(m).Lossy {
			targets = append(targets, s.withTransit(without(s.transit, i)))
		}
		if s.spent.losses < in.allowed.losses {
			lost := s.withTransit(without(s.transit, i))
			lost.spent.losses++
			targets = append(targets, lost)
		}
		if s.spent.duplicates < in.allowed.duplicates && in.hasRoom(s, m) {
			doubled := s.withTransit(slices.Concat(s.transit[:i+1], s.transit[i:]))
			doubled.spent.duplicates++
			targets = append(targets, doubled)
		}
	}
	return mapped(targets, func(target *state) step { return step{cause: byNetwork, target: target} })
}

// crashSteps lists the crashes that can happen. None causes a discard: only the node that goes down changes.
func (in *instance) crashSteps(s *state) []step {
	if s.spent.crashes >= in.allowed.crashes {
		return nil
	}
	return mapped(difference(in.crashable, s.down).items, func(v value) step {
		entry := scope{instance: in, now: s, self: int(v.n)}
		target := s.withDown(union(s.down, list(v)))
		target.spent.crashes++
		for _, variable := range in.spec.Vars {
			if variable.Volatile {
				target = target.withVar(entry.self, variable, entry.declaredValues(variable)[0])
			}
		}
		return step{cause: byCrash, entry: entry, target: target}
	})
}

func without(items []value, i int) []value { return slices.Concat(items[:i], items[i+1:]) }
