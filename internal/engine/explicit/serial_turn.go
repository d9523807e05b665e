package explicit

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
)

// maxTurnStates is the most states that one request may lead through in the serial execution.
const maxTurnStates = 1 << 16

// turn is one request of the serial execution, run until no action or receive is enabled.
type turn struct {
	state, spare packed.Vector
	sent         []uint32
	choices      []packed.Transition
	outcomes     map[string]*outcome // by state, from the first at which there was more than one way on
}

// outcome is where all ways on from a state end, and what they send. It has neither while it is being worked out.
type outcome struct {
	end    *packed.Vector
	sent   []uint32 // sorted
	reason string   // why there is no one outcome
}

// takeTurn takes the turn's state to its end.
func (x *serialExpander) takeTurn(node int) (refused bool, reason string) {
	t := &x.turn
	t.sent = t.sent[:0]
	requests := func(tr packed.Transition) bool {
		return tr.Move.Rule == x.search.property.Request && int(tr.Node) == node
	}
	t.choices = x.appendChoices(t.choices[:0], &t.state, requests)
	if len(t.choices) == 0 {
		return true, ""
	}
	// Most turns never have a choice, and need no record of their states.
	const shortTurn = 256
	for steps := 0; len(t.choices) == 1 && t.choices[0].Fault == nil && steps < shortTurn && !x.Missed; steps++ {
		if fault := x.Apply(&t.state, t.choices[0], &t.spare); fault != nil {
			return false, faultInTurn(fault)
		}
		t.state, t.spare = t.spare, t.state
		t.sent = append(t.sent, t.choices[0].Sent...)
		t.choices = x.appendChoices(t.choices[:0], &t.state, isInternal)
	}
	if len(t.choices) == 0 {
		x.forgetGhosts(&t.state)
		return false, ""
	}
	t.outcomes = map[string]*outcome{}
	result := x.commonOutcome(&t.state, t.choices)
	if result.reason == "" && !x.Missed {
		t.state.Set(result.end)
		t.sent = append(t.sent, result.sent...)
	}
	return false, result.reason
}

func faultInTurn(fault *eval.Fault) string {
	return "a step of the serial execution faults: " + fault.Error()
}

func isInternal(t packed.Transition) bool { return t.Move.Internal() }

func (x *serialExpander) appendChoices(choices []packed.Transition, v *packed.Vector, wanted func(packed.Transition) bool) []packed.Transition {
	for _, t := range x.Transitions(v) {
		if wanted(t) {
			choices = append(choices, t)
		}
	}
	return choices
}

func (x *serialExpander) forgetGhosts(v *packed.Vector) {
	if x.search.keepsGhosts {
		return
	}
	for node, code := range v.Locals {
		v.Locals[node] = x.RealCode(node, code)
	}
	items := v.Items
	v.Items = v.Items[:0]
	for _, id := range items {
		v.Items = x.Insert(v.Items, x.RealItem(id))
	}
}

func (x *serialExpander) commonOutcome(v *packed.Vector, choices []packed.Transition) *outcome {
	var common *outcome
	for _, choice := range choices {
		if choice.Fault != nil {
			return &outcome{reason: faultInTurn(choice.Fault)}
		}
		next := &packed.Vector{}
		if fault := x.Apply(v, choice, next); fault != nil {
			return &outcome{reason: faultInTurn(fault)}
		}
		rest := x.outcomeFrom(next)
		if rest.reason != "" || x.Missed {
			return rest
		}
		sent := slices.Clone(rest.sent)
		for _, id := range choice.Sent {
			sent = append(sent, x.RealItem(id))
		}
		slices.Sort(sent)
		if common != nil && (common.end.Compare(rest.end) != 0 || !slices.Equal(common.sent, sent)) {
			return &outcome{reason: "a request in the serial execution has two outcomes"}
		}
		common = &outcome{end: rest.end, sent: sent}
	}
	return common
}

func (x *serialExpander) outcomeFrom(v *packed.Vector) *outcome {
	var key []byte
	for _, number := range slices.Concat(v.Locals, v.Items) {
		key = binary.AppendUvarint(key, uint64(number))
	}
	if known := x.turn.outcomes[string(key)]; known != nil && known.end == nil {
		return &outcome{reason: "the serial execution does not always stop"}
	} else if known != nil {
		return known
	}
	if len(x.turn.outcomes) >= maxTurnStates || len(v.Items) > engine.MaxInTransit {
		return &outcome{reason: fmt.Sprintf(
			"the serial execution does not stop within %d states and %d messages in transit", maxTurnStates, engine.MaxInTransit)}
	}
	result := &outcome{}
	x.turn.outcomes[string(key)] = result
	if choices := x.appendChoices(nil, v, isInternal); len(choices) > 0 {
		*result = *x.commonOutcome(v, choices)
	} else {
		x.forgetGhosts(v)
		result.end = v
	}
	return result
}
