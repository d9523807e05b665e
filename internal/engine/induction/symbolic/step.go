package symbolic

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Step is every way to take one rule at one node, or for the network to lose or duplicate a state's first packet.
type Step struct {
	Guarded    sat.Lit // "when" lets it happen
	Enabled    sat.Lit // "assume" does too
	BodyFaults sat.Lit
	Faults     sat.Lit // it is enabled and faults, in a guard, the body or a bound
	Continues  sat.Lit // it is enabled, and neither faults nor is cut
	Next       *State

	move  machine.Move
	args  []*Term
	first Packet
}

// Take encodes a move, with any arguments and any choices. If the move is about a message, that is the first packet.
func (en *Encoder) Take(s *State, move machine.Move) *Step {
	step := &Step{Guarded: sat.True, Enabled: sat.True, move: move}
	rest := s.Packets
	if move.HasMessage() {
		step.first, rest = rest[0], rest[1:]
	}
	switch move.Kind {
	case machine.Lose:
		step.Next = newState(s.Nodes, rest)
	case machine.Duplicate:
		step.Next = newState(s.Nodes, slices.Concat(s.Packets[:1], s.Packets))
	case machine.ByRule:
		en.takeRule(s, step, rest)
	}
	within, boundFaults := en.Within(step.Next)
	faults := en.Or(step.Faults, step.BodyFaults, boundFaults)
	step.Faults, step.Continues = en.And(step.Enabled, faults), en.And(step.Enabled, faults.Not(), within)
	return step
}

func (en *Encoder) takeRule(s *State, step *Step, rest []Packet) {
	rule, hasArgs := step.move.Rule, sat.True
	en.self, en.at = step.move.Node, rule.Span
	if rule.Kind == ir.Receive {
		en.bindMessage(rule, step.first)
	} else {
		types := en.machine.ParamTypes(rule)
		step.args, hasArgs = mapped(types, en.free), sat.Const(inhabited(types...))
		en.bindArgs(rule, step.args)
	}
	guarded, guardFaults := en.Test(rule.When, s)
	assumed, assumeFaults := en.Test(rule.Assume, s)
	step.Guarded = en.And(hasArgs, guarded)
	step.Faults = en.Or(guardFaults, en.And(guarded, assumeFaults))
	step.Enabled = en.And(hasArgs, en.Or(step.Faults, en.And(guarded, assumed)))

	step.Next = newState(slices.Clone(s.Nodes), slices.Clone(rest))
	step.Next.Nodes[en.self] = slices.Clone(s.Nodes[en.self])
	en.state = step.Next
	step.BodyFaults = en.faultsOf(func() { en.run(rule.Body, path{reached: sat.True}) })
}

func (en *Encoder) bindArgs(rule *ir.Rule, args []*Term) {
	for i, param := range rule.Params {
		en.locals[param] = args[i]
	}
}

func (en *Encoder) bindMessage(rule *ir.Rule, p Packet) {
	for i, param := range rule.Params {
		en.locals[param] = p.Field(i)
	}
	if rule.Sender != nil {
		en.locals[rule.Sender] = p.from()
	}
}

// DecodeMove returns a step's move in the example that was last found.
func (en *Encoder) DecodeMove(step *Step) machine.Move {
	move := step.move
	if move.HasMessage() {
		move.Message = en.decodeMessage(step.first)
	} else {
		move.Args = en.decodeAll(step.args, en.machine.ParamTypes(move.Rule))
	}
	return move
}

// quiet returns when no action or receive is enabled in the state being read.
func (en *Encoder) quiet() sat.Lit {
	if known, ok := en.state.calls[application{}]; ok {
		return known.term.is(1)
	}
	self, locals := en.self, en.locals
	en.locals = map[*ir.Local]*Term{}
	var busy []sat.Lit
	for en.self = range en.machine.Size {
		for _, rule := range en.machine.Spec.Rules {
			switch rule.Kind {
			case ir.Action:
				busy = append(busy, en.canAct(rule))
			case ir.Receive:
				busy = append(busy, en.canReceive(rule))
			}
		}
	}
	en.self, en.locals = self, locals
	quiet := en.Or(busy...).Not()
	en.state.calls[application{}] = result{term: boolean(quiet)}
	return quiet
}

func (en *Encoder) canAct(rule *ir.Rule) (can sat.Lit) {
	types := en.machine.ParamTypes(rule)
	en.fits(value.CountTuples(types, value.MaxItems))
	for args := range value.Tuples(types) {
		for i, param := range rule.Params {
			en.locals[param] = en.constant(args[i], types[i])
		}
		can = en.Or(can, en.Or(en.Test(rule.When, en.state)))
	}
	return can
}

func (en *Encoder) canReceive(rule *ir.Rule) (can sat.Lit) {
	self := int64(en.self)
	for i, p := range en.state.Packets {
		if p.Kind != rule.Message {
			continue
		}
		deliverable := en.And(p.Present, p.to().is(self))
		if en.machine.Config.Fifo {
			for _, ahead := range en.state.Packets[:i] {
				deliverable = en.And(deliverable, en.And(ahead.Present, ahead.to().is(self), en.equal(ahead.from(), p.from())).Not())
			}
		}
		en.bindMessage(rule, p)
		can = en.Or(can, en.And(deliverable, en.Or(en.Test(rule.When, en.state))))
	}
	return can
}
