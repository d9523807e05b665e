package symbolic

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Candidate is a state that the inputs can make any candidate for an initial state.
type Candidate struct {
	*State
	Kept   sat.Lit // the initial conditions keep it
	Faults sat.Lit // a discard or an initial condition faults on it, which is an error in the spec

	choices [][]sat.Lit // in the order of the picks of machine.Start.At; one of each is true
}

// Candidate encodes the initial states of one root, which is the encoder's from then on.
func (en *Encoder) Candidate(start *machine.Start) *Candidate {
	en.setRoot(start.Root)
	c := &Candidate{Kept: sat.True}
	hasInit := len(en.machine.Spec.Init) > 0
	if hasInit {
		for node := range en.machine.Size {
			c.choices = append(c.choices, en.pickOneOf(len(start.Inits(node))))
		}
	}
	c.State = en.newState(func(node int, v *ir.Var) *Term {
		t := en.machine.TypeOf(v)
		if hasInit && !v.Global {
			results := mapped(start.Inits(node), func(effect eval.Effect) value.Value { return effect.Vars[v.Index] })
			return en.oneOf(results, c.choices[node], t)
		}
		options := declaredOptions(start, node, v)
		choice := en.pickOneOf(len(options))
		c.choices = append(c.choices, choice)
		return en.oneOf(options, choice, t)
	})
	for node := range en.machine.Size {
		for i, effect := range start.Inits(node) {
			for _, message := range effect.Sent {
				en.post(c.State, en.packetOf(message, c.choices[node][i])) // Start has seen that none is refused
			}
		}
	}
	c.Faults = en.discard(c.State)
	for _, initially := range en.machine.Spec.Initially {
		holds, faults := en.Test(initially.Cond, c.State)
		c.Kept = en.And(c.Kept, holds)
		c.Faults = en.Or(c.Faults, faults)
	}
	return c
}

func declaredOptions(start *machine.Start, node int, v *ir.Var) []value.Value {
	if v.Global {
		return start.GlobalOptions(v.Index)
	}
	return start.Options(node, v.Index)
}

func (en *Encoder) packetOf(message value.Message, present sat.Lit) Packet {
	kind := message.Kind()
	return Packet{en.machine.Spec.Messages[kind], present, en.constant(value.Value(message), en.machine.MessageTypes[kind])}
}

// DecodePicks returns the candidate in the example that was last found, for machine.Start.At.
func (en *Encoder) DecodePicks(c *Candidate) []int {
	return mapped(c.choices, func(choice []sat.Lit) int { return slices.IndexFunc(choice, en.Value) })
}
