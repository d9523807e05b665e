package induction

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/engine/induction/symbolic"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// findUndefinable works out which ghosts count as possibly undefined in a well-typed state: those that start so, and
// those that some step makes so from a state in which only such ghosts are. Leaving one out would miss reachable
// states, and taking all would break proofs on states that no rule can produce.
func (p *prover) findUndefinable() error {
	p.undefinable = symbolic.Ghosts{}
	if !holdsGhosts(p.Machine) {
		return nil
	}
	for _, start := range p.starts {
		p.addUndefinedAtStart(start)
	}
	for known := -1; known < len(p.undefinable); {
		known = len(p.undefinable)
		for _, c := range p.columns[:len(p.Machine.Spec.Rules)] {
			for _, one := range c.cases {
				if err := p.encode(func(en *symbolic.Encoder) error { p.addUndefinable(en, one); return nil }); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func holdsGhosts(m *machine.Machine) bool {
	for _, kind := range m.Spec.Messages {
		for i, field := range kind.Fields {
			if field.Ghost && m.Ghosts.HoldsField(kind, i) {
				return true
			}
		}
	}
	return slices.ContainsFunc(slices.Concat(m.Spec.Vars, m.Spec.Globals), func(v *ir.Var) bool { return v.Ghost && m.Ghosts.HoldsVar(v) })
}

// addUndefinedAtStart covers crashes too, since they restore the declared values.
func (p *prover) addUndefinedAtStart(start *machine.Start) {
	m := p.Machine
	note := func(ghost any, values ...value.Value) {
		if slices.ContainsFunc(values, value.Value.IsUndefined) {
			p.undefinable[ghost] = true
		}
	}
	for _, v := range m.Spec.Globals {
		note(v, start.GlobalOptions(v.Index)...)
	}
	for node := range m.Size {
		own := p.variablesAt(node)
		for _, v := range own {
			note(v, start.Options(node, v.Index)...)
		}
		for _, effect := range start.Inits(node) {
			for _, v := range own {
				note(v, effect.Vars[v.Index])
			}
			for _, message := range effect.Sent {
				for i, field := range m.Spec.Messages[message.Kind()].Fields {
					note(field, message.Fields()[i])
				}
			}
		}
	}
}

// variablesAt leaves out those of other roles, which are always undefined at the node.
func (p *prover) variablesAt(node int) []*ir.Var {
	return slices.DeleteFunc(slices.Clone(p.Machine.Spec.Vars), func(v *ir.Var) bool { return !p.Machine.Plays(node, v.Role) })
}

// addUndefinable needs room for just one message, since a rule's body sees no other and its assume is ignored.
func (p *prover) addUndefinable(en *symbolic.Encoder, one moveCase) {
	node := one.move.Node
	s, valid := en.AnyState(symbolic.Shape{MaxMessages: 1, Undefinable: p.undefinable, Next: one.kind, To: node})
	step := en.Take(s, one.move)
	try := func(ghost any, undefined sat.Lit) {
		if !p.undefinable[ghost] && en.Possible(valid, step.Guarded, step.BodyFaults.Not(), undefined) {
			p.undefinable[ghost] = true
		}
	}
	for _, v := range slices.Concat(p.variablesAt(node), p.Machine.Spec.Globals) {
		try(v, step.Next.Variable(node, v).Undefined())
	}
	for _, packet := range step.Sent {
		for i, field := range packet.Kind.Fields {
			try(field, en.And(packet.Present, packet.Field(i).Undefined()))
		}
	}
}
