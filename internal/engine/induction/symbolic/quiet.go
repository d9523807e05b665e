package symbolic

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// quiet returns when no action or receive is enabled in the state being read.
func (en *Encoder) quiet() sat.Lit {
	s := en.state
	if s.quiet != nil {
		return *s.quiet
	}
	outerSelf := en.self
	outerLocals := en.locals
	en.locals = map[*ir.Local]*Term{}
	var busy []sat.Lit
	for node := range en.machine.Size {
		en.self = node
		for _, rule := range en.machine.Spec.Rules {
			offered := en.offers(s, rule)
			switch {
			case offered == sat.False:
			case rule.Kind == ir.Action:
				busy = append(busy, en.And(offered, en.canAct(s, rule)))
			case rule.Kind == ir.Receive:
				busy = append(busy, en.And(offered, en.canReceive(s, rule)))
			}
		}
	}
	en.self = outerSelf
	en.locals = outerLocals
	s.quiet = new(en.Or(busy...).Not())
	return *s.quiet
}

// noMessage is the place of the message that an action takes.
const noMessage = -1

func (en *Encoder) canAct(s *State, rule *ir.Rule) (can sat.Lit) {
	types := en.machine.ParamTypes(rule)
	en.fits(value.CountTuples(types, value.MaxItems))
	for args := range value.Tuples(types) {
		for i, param := range rule.Params {
			en.locals[param] = en.constant(args[i], types[i])
		}
		can = en.Or(can, en.counts(s, rule, noMessage))
	}
	return can
}

func (en *Encoder) canReceive(s *State, rule *ir.Rule) (can sat.Lit) {
	for place, p := range s.Packets {
		if p.Kind != rule.Message {
			continue
		}
		deliverable := en.deliverable(s, place, en.self)
		if deliverable == sat.False && en.needsBody(rule) {
			continue
		}
		en.bindMessage(rule.Params, rule.Sender, p)
		can = en.Or(can, en.And(deliverable, en.counts(s, rule, place)))
	}
	return can
}

// needsBody reports whether the guard alone does not say if a rule counts against quiet.
func (en *Encoder) needsBody(rule *ir.Rule) bool {
	mayBlock := false
	ir.EachStmt(rule.Body, func(stmt *ir.Stmt) {
		mayBlock = mayBlock || stmt.Kind == ir.Send && stmt.Message.Channel.Blocks()
	})
	return mayBlock || en.takesFromSet(rule)
}

func (en *Encoder) takesFromSet(rule *ir.Rule) bool {
	return rule.Kind == ir.Receive && en.machine.ChannelOfKind(rule.Message).IsSet()
}

// counts returns when a rule, whose parameters are bound, keeps a state from being quiet.
func (en *Encoder) counts(s *State, rule *ir.Rule, place int) sat.Lit {
	guarded, guardFaults := en.Test(rule.When, s)
	if guarded == sat.False || !en.needsBody(rule) {
		return en.Or(guarded, guardFaults)
	}
	// Quiet is about all ways to choose, so they cannot be left to the inputs.
	someWay := sat.False
	for choices := (&script{}); choices != nil; choices = choices.next() {
		someWay = en.Or(someWay, en.wayCounts(s, rule, place, choices))
	}
	return en.Or(en.And(guarded, someWay), guardFaults)
}

// wayCounts returns when one way through a rule's body is a step that counts against quiet.
func (en *Encoder) wayCounts(s *State, rule *ir.Rule, place int, choices *script) sat.Lit {
	en.spendOn(len(s.Packets))
	next := s.copyFor(en.self)
	if place != noMessage && !en.takesFromSet(rule) {
		next.Packets[place].Present = sat.False
	}
	body := en.runBody(rule, next, choices)
	isStep := en.And(body.offScript.Not(), body.refused.Not())
	if !en.takesFromSet(rule) {
		return isStep
	}
	discardFaults := en.discard(next)
	return en.And(isStep, en.Or(body.faults, discardFaults, en.changed(s, next)))
}

// changed returns when a step of self that takes no message leads to another state, ghosts aside.
func (en *Encoder) changed(before, after *State) (changed sat.Lit) {
	spec := en.machine.Spec
	for _, v := range slices.Concat(spec.Vars, spec.Globals) {
		old, now := before.Variable(en.self, v), after.Variable(en.self, v)
		if !v.Ghost && old != now {
			changed = en.Or(changed, en.equal(old, now).Not())
		}
	}
	// An old message can have been discarded only if a variable has changed.
	return en.Or(changed, en.Or(presenceOf(after.Packets[len(before.Packets):])...))
}

// script is one way to make a body's choices. It grows, with the first option, as the body meets more of them.
type script struct {
	choices []scripted
	used    int
}

type scripted struct{ taken, options int }

func (s *script) choose(options int) int {
	if s.used == len(s.choices) {
		s.choices = append(s.choices, scripted{options: options})
	}
	s.used++
	return s.choices[s.used-1].taken
}

// next returns the way after one that has been run, or nil.
func (s *script) next() *script {
	for last := len(s.choices) - 1; last >= 0; last-- {
		if s.choices[last].taken < s.choices[last].options-1 {
			s.choices[last].taken++
			return &script{choices: s.choices[:last+1]}
		}
	}
	return nil
}
