package packed

import (
	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// A duty's number is even for a node's rule. It is odd for an item: a message without its ghosts, or a note of a node
// and the values of its rule's "for each" parameters.
const itemDutyBit = 1

func dutyOfItem(id uint32) uint32 { return id<<1 | itemDutyBit }

// DutyOf returns the duty that a move meets, which is unforced unless the move owes it. No worker may be running.
func (t *Tables) DutyOf(move machine.Move) fairness.Duty {
	duty, meets := t.Machine.DutyOf(move)
	if !meets {
		return fairness.None
	}
	var number uint32
	switch {
	case move.HasMessage():
		number = dutyOfItem(t.RealItem(t.internMessage(move.Message)))
	case len(move.Rule.ForEach) > 0 && move.Args != nil:
		number = dutyOfItem(t.noteArguments(move))
	default:
		number = uint32((move.Rule.Index+1)*t.nodes+move.Node) << 1
	}
	numbered := fairness.NewDuty(number, t.Strong(duty))
	if !move.Owes() {
		return numbered.Unforced()
	}
	return numbered
}

func (t *Tables) noteArguments(move machine.Move) uint32 {
	parts := []value.Value{value.Word(move.Node)}
	for _, position := range move.Rule.ForEach {
		parts = append(parts, move.Args[position])
	}
	return t.Note(t.dutyForm(move.Rule), value.Compound(0, parts))
}

func (t *Tables) dutyForm(rule *ir.Rule) *value.Type {
	if t.dutyForms[rule.Index] == nil {
		types := []*value.Type{nodeType}
		for _, position := range rule.ForEach {
			types = append(types, t.Type(rule.Params[position].Type))
		}
		t.dutyForms[rule.Index] = tupleType(types...)
	}
	return t.dutyForms[rule.Index]
}
