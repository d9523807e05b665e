package symbolic

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// Step is every way to take one rule at one node, or for one fault of the environment to strike.
type Step struct {
	Guarded    sat.Lit // its node can take it, as far as that node can tell
	Enabled    sat.Lit // "assume" and the channels let it happen too
	BodyFaults sat.Lit
	Faults     sat.Lit // it is enabled and faults, in a guard, the body, a discard or a bound
	Continues  sat.Lit // it is enabled, and neither faults nor is cut

	Next *State
	Sent []Packet // whether or not they entered a channel

	move    machine.Move
	args    []*Term
	message Packet
}

// Take encodes a move, with any arguments and any choices. If the move is about a message, that is the first packet.
func (en *Encoder) Take(s *State, move machine.Move) *Step {
	step := &Step{Guarded: sat.True, Enabled: sat.True, Next: s.copyFor(move.Node), move: move}
	if move.HasMessage() {
		step.message = s.Packets[0]
	}
	switch move.Kind {
	case machine.Lose, machine.Drop:
		step.Next.Packets = step.Next.Packets[1:]
	case machine.Duplicate:
		step.Enabled = en.full(s.Packets, step.message).Not()
		step.Next.Packets = slices.Insert(step.Next.Packets, 0, step.message)
	case machine.Crash:
		en.crash(s, step)
	case machine.ByRule, machine.Twin:
		en.takeRule(s, step)
	default:
		en.giveUp("a proof cannot follow the fault %s", move.Name())
	}
	discardFaults := en.discard(step.Next)
	within, boundFaults := en.Within(step.Next)
	faults := en.Or(step.Faults, step.BodyFaults, discardFaults, boundFaults)
	step.Faults = en.And(step.Enabled, faults)
	step.Continues = en.And(step.Enabled, faults.Not(), within)
	return step
}

// crash is enabled while fewer nodes are down than may crash, since each node that is down has used up one crash.
func (en *Encoder) crash(s *State, step *Step) {
	m := en.machine
	node := step.move.Node
	withinBudget := en.fewerThan(s.Down, m.Budget(machine.Crash))
	step.Enabled = en.And(sat.Const(m.NewRunner().MayCrash(node)), s.Down[node].Not(), withinBudget)
	step.Next.Down[node] = sat.True
	en.plain.SetSelf(node)
	for _, v := range m.Spec.Vars {
		if !v.Volatile {
			continue
		}
		declared, fault := en.plain.Initial(v)()
		if fault != nil {
			stopOn(fault) // an error in the spec, which its initial states have too
		}
		step.Next.Nodes[node][v.Index] = en.constant(declared[0], m.TypeOf(v))
	}
}

func (en *Encoder) takeRule(s *State, step *Step) {
	rule := step.move.Rule
	en.self = step.move.Node
	en.at = rule.Span
	offered := en.offers(s, rule)
	if rule.Kind == ir.Receive {
		en.bindMessage(rule.Params, rule.Sender, step.message)
		if step.move.Kind == machine.ByRule && !en.machine.ChannelOfKind(rule.Message).IsSet() {
			step.Next.Packets = step.Next.Packets[1:]
		}
	} else {
		types := en.machine.ParamTypes(rule)
		step.args = mapped(types, en.free)
		offered = en.And(offered, sat.Const(inhabited(types...)))
		for i, param := range rule.Params {
			en.locals[param] = step.args[i]
		}
	}
	guarded, guardFaults := en.Test(rule.When, s)
	assumed, assumeFaults := en.Test(rule.Assume, s)
	step.Guarded = en.And(offered, guarded)
	step.Faults = en.Or(guardFaults, en.And(guarded, assumeFaults))
	step.Enabled = en.And(offered, en.Or(step.Faults, en.And(guarded, assumed)))

	body := en.runBody(rule, step.Next, nil)
	step.BodyFaults = body.faults
	step.Sent = body.sent
	if body.refused != sat.False {
		step.Enabled = en.And(step.Enabled, en.Or(step.Faults, body.refused.Not()))
	}
}

// offers returns when self has a rule's role and is up, or down for a restart.
func (en *Encoder) offers(s *State, rule *ir.Rule) sat.Lit {
	switch {
	case !en.machine.Plays(en.self, rule.Role):
		return sat.False
	case rule.Restart:
		return s.Down[en.self]
	}
	return s.Down[en.self].Not()
}

// DecodeMove returns a step's move in the example that was last found.
func (en *Encoder) DecodeMove(step *Step) machine.Move {
	move := step.move
	if move.HasMessage() {
		move.Message = en.decodeMessage(step.message)
	} else if move.Rule != nil {
		move.Args = en.decodeAll(step.args, en.machine.ParamTypes(move.Rule))
	}
	return move
}
