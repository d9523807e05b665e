package induction

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/engine/induction/symbolic"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// findUndefinable works out which ghosts count as possibly undefined in a well-typed state: those that start so, and
// those that some step makes so from a state in which only such ghosts are. Leaving one out would miss reachable
// states, and taking all would break proofs on states that no rule can produce.
func (p *prover) findUndefinable() error {
	m := p.Machine
	p.undefinable = symbolic.Ghosts{}
	held := false
	for _, v := range m.Spec.Vars {
		held = held || v.Ghost && m.Ghosts.HoldsVar(v)
		for _, start := range p.starts {
			for node := range m.Size {
				if slices.ContainsFunc(start.Options(node, v.Index), value.Value.IsUndefined) {
					p.undefinable[v] = true
				}
			}
		}
	}
	for _, kind := range m.Spec.Messages {
		for i, field := range kind.Fields {
			held = held || field.Ghost && m.Ghosts.HoldsField(kind, i)
		}
	}
	for known := -1; held && known < len(p.undefinable); {
		known = len(p.undefinable)
		for _, c := range p.columns[:len(m.Spec.Rules)] {
			for _, one := range c.cases {
				if err := p.encode(func(en *symbolic.Encoder) error { p.addUndefinable(en, one); return nil }); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// addUndefinable needs room for just one message, since a rule's body sees no other and its assume is ignored.
func (p *prover) addUndefinable(en *symbolic.Encoder, one moveCase) {
	s, valid := en.AnyState(symbolic.Shape{MaxMessages: 1, Undefinable: p.undefinable, Next: one.kind, To: one.move.Node})
	step := en.Take(s, one.move)
	try := func(ghost any, undefined sat.Lit) {
		if !p.undefinable[ghost] && en.Possible(valid, step.Guarded, step.BodyFaults.Not(), undefined) {
			p.undefinable[ghost] = true
		}
	}
	for _, v := range p.Machine.Spec.Vars {
		try(v, step.Next.Nodes[one.move.Node][v.Index].Undefined())
	}
	for _, packet := range step.Next.Packets {
		for i, field := range packet.Kind.Fields {
			try(field, en.And(packet.Present, packet.Field(i).Undefined()))
		}
	}
}
