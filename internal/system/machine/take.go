package machine

import (
	"fmt"
	"iter"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Enabled reports whether a move can be taken. With a fault it is enabled, and taking it is a faulting step.
func (r *Runner) Enabled(s *value.State, move Move) (bool, *eval.Fault) {
	allowed, fault := r.allowed(s, move)
	if !allowed || fault != nil || !r.footprint(move).mayBlock {
		return allowed, fault
	}
	for effect := range r.Effects(s, move) {
		if step, _ := r.advance(s, move, effect); step != nil {
			if step.Fault != nil && step.Fault.Limit {
				return true, step.Fault
			}
			return true, nil
		}
	}
	return false, nil
}

// allowed is Enabled, but for the sends that a full channel refuses.
func (r *Runner) allowed(s *value.State, move Move) (bool, *eval.Fault) {
	if move.HasMessage() && r.find(s, move.Message) < 0 {
		return false, nil
	}
	if fault := move.Kind.Env(); fault != nil && !r.mayStrike(s, fault, move) {
		return false, nil
	}
	if move.Rule == nil {
		return true, nil
	}
	if passed, fault := r.Guard(s, move); !passed || fault != nil {
		return passed, fault
	}
	return r.Assumed(s, move)
}

func (r *Runner) mayStrike(s *value.State, fault *EnvFault, move Move) bool {
	switch {
	case !r.withinBudget(s, fault.Kind):
		return false
	case !fault.OnMessage:
		return !s.Down.Has(move.Node) && r.MayCrash(move.Node)
	case !r.Strikes(fault, r.ChannelOf(move.Message)):
		return false
	case fault.Copies && r.Full(s.Messages, move.Message):
		r.full[r.ChannelOf(move.Message).Index] = true
		return false
	}
	return true
}

// Effects yields what a move does to its node's variables and the global ones, which are all that it reads of the
// state, once for each way to make its choices. It does not test that the move is enabled.
func (r *Runner) Effects(s *value.State, move Move) iter.Seq[eval.Effect] {
	return func(yield func(eval.Effect) bool) {
		run := func(choose eval.Chooser) eval.Effect { return r.effect(s, move, choose) }
		if !eachWay(run, yield) {
			reason := fmt.Sprintf("%s has more than %d ways to choose, which is the limit", move.Rule.Name, value.MaxItems)
			yield(unchanged(s, move, &eval.Fault{Span: move.Rule.Span, Reason: reason, Limit: true}))
		}
	}
}

// eachWay runs a body once for each way to make its choices. It returns false if there are too many.
func eachWay(run func(eval.Chooser) eval.Effect, yield func(eval.Effect) bool) bool {
	type pick struct{ taken, options int }
	var picks []pick
	depth := 0
	choose := func(_ *ir.Local, options []value.Value) int {
		if depth == len(picks) {
			picks = append(picks, pick{0, len(options)})
		}
		depth++
		return picks[depth-1].taken
	}
	for range value.MaxItems {
		depth = 0
		effect := run(choose)
		if !yield(effect) || effect.Fault != nil && effect.Fault.Stopped {
			return true
		}
		for len(picks) > 0 && picks[len(picks)-1].taken == picks[len(picks)-1].options-1 {
			picks = picks[:len(picks)-1]
		}
		if len(picks) == 0 {
			return true
		}
		picks[len(picks)-1].taken++
	}
	return false
}

func (r *Runner) effect(s *value.State, move Move, choose eval.Chooser) eval.Effect {
	switch {
	case move.Rule != nil:
		return r.bind(move).body(s.Nodes[move.Node], s.Globals, choose)
	case move.Kind == Crash:
		return r.crash(s, move.Node)
	}
	return unchanged(s, move, nil)
}

func unchanged(s *value.State, move Move, fault *eval.Fault) eval.Effect {
	return eval.Effect{Vars: s.Nodes[move.Node], Globals: s.Globals, Fault: fault}
}

// Take takes one outcome of a move. It returns nil if the move is not enabled, or not with those choices.
func (r *Runner) Take(s *value.State, move Move, choose eval.Chooser) *Step {
	allowed, fault := r.allowed(s, move)
	switch {
	case !allowed:
		return nil
	case fault != nil:
		return &Step{Move: move, Effect: unchanged(s, move, fault)}
	}
	return r.apply(s, move, r.effect(s, move, choose))
}

// Outcomes yields each step that a move can be, and none if it is not enabled.
func (r *Runner) Outcomes(s *value.State, move Move) iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		allowed, fault := r.allowed(s, move)
		switch {
		case !allowed:
		case fault != nil:
			yield(&Step{Move: move, Effect: unchanged(s, move, fault)})
		default:
			for effect := range r.Effects(s, move) {
				if step := r.apply(s, move, effect); step != nil && !yield(step) {
					return
				}
			}
		}
	}
}

// Refusals yields the message that a full channel refuses, for each way to take a move that only this disables.
func (r *Runner) Refusals(s *value.State, move Move) iter.Seq[value.Message] {
	return func(yield func(value.Message) bool) {
		if !r.footprint(move).mayBlock {
			return
		}
		if allowed, fault := r.allowed(s, move); !allowed || fault != nil {
			return
		}
		for effect := range r.Effects(s, move) {
			if _, refused := r.advance(s, move, effect); refused != nil && !yield(*refused) {
				return
			}
		}
	}
}

// apply is advance, followed by the bounds and the limit on messages.
func (r *Runner) apply(s *value.State, move Move, effect eval.Effect) *Step {
	step, _ := r.advance(s, move, effect)
	if step == nil || step.Fault != nil {
		return step
	}
	step.Cut, step.Fault = r.Outside(step.Next)
	if step.Continues() && len(step.Next.Messages) > MaxInTransit {
		step.Fault = TooManyMessages(move, MaxInTransit)
	}
	if step.Fault != nil {
		step.Next = nil
	}
	return step
}

// advance makes an effect a step: it takes the message, sends in order, and discards. If a send is refused, which
// comes before any fault of the effect, there is no step.
func (r *Runner) advance(s *value.State, move Move, effect eval.Effect) (_ *Step, refused *value.Message) {
	step := &Step{Move: move, Effect: effect}
	next := *s
	next.Messages, step.TurnedAway, refused = r.send(r.afterTaking(s, move, len(effect.Sent)), effect.Sent)
	if refused != nil {
		return nil, refused
	}
	if effect.Fault != nil {
		return step, nil
	}
	next.Nodes = slices.Clone(s.Nodes)
	next.Nodes[move.Node] = effect.Vars
	next.Globals = effect.Globals
	if fault := move.Kind.Env(); fault != nil && fault.Budgeted {
		fault.SetSpent(&next, fault.Spent(s)+1)
	}
	if move.Kind == Crash {
		next.Down = s.Down.With(move.Node)
	} else if move.Rule != nil && move.Rule.Restart {
		next.Down = s.Down.Without(move.Node)
	}
	step.Discarded, step.Fault = r.discard(&next)
	if step.Fault == nil {
		step.Next = &next
	}
	return step, nil
}

// afterTaking returns the messages once a move has consumed or copied its own. They are a copy if any will be sent.
func (r *Runner) afterTaking(s *value.State, move Move, sends int) []value.Message {
	consumes := r.Consumes(move)
	copies := move.Kind != ByRule && move.Kind.Env().Copies
	if !consumes && !copies && sends == 0 {
		return s.Messages
	}
	messages := append(make([]value.Message, 0, len(s.Messages)+sends+1), s.Messages...)
	switch {
	case consumes:
		at := r.find(s, move.Message)
		return slices.Delete(messages, at, at+1)
	case copies:
		return slices.Insert(messages, r.find(s, move.Message), move.Message)
	}
	return messages
}

// send is post, and notes the channels that were full.
func (r *Runner) send(messages, sent []value.Message) (after, turnedAway []value.Message, refused *value.Message) {
	after, turnedAway, refused = r.post(messages, sent)
	for _, message := range turnedAway {
		r.full[r.ChannelOf(message).Index] = true
	}
	if refused != nil {
		r.full[r.ChannelOf(*refused).Index] = true
	}
	return after, turnedAway, refused
}
