package execution

import (
	"fmt"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Description is one step in words. It holds users' text, which each format must escape.
type Description struct {
	Who     string   // the node's name
	Rule    string   // with its arguments, or "lose" or "duplicate"
	In      string   // "find(2) from 1", or empty
	Choices []string // "x = 1"
	Changes []string // "link = 1"
	Out     []string // "find(2) to 0"
	Fault   string
}

// Describe describes step k, counted from 1.
func (e *Execution) Describe(k int) Description {
	return Describe(e.Machine, e.State(k-1), e.Steps[k-1])
}

// Describe describes a step that is taken in a state.
func Describe(m *machine.Machine, before *value.State, step *machine.Step) Description {
	names := m.Graph.Names
	d := Description{Who: names[step.Node], Rule: MoveName(step.Move)}
	if step.HasMessage() {
		d.In = Content(m, step.Message) + " from " + names[step.Message.From()]
	} else if len(step.Args) > 0 {
		args := make([]string, len(step.Args))
		for i, t := range m.ParamTypes(step.Rule) {
			args[i] = t.Format(step.Args[i], names)
		}
		d.Rule += "(" + strings.Join(args, ", ") + ")"
	}
	for _, choice := range step.Choices {
		d.Choices = append(d.Choices, choice.Local.Name+" = "+m.Type(choice.Local.Type).Format(choice.Value, names))
	}
	if step.Fault != nil {
		d.Fault = step.Fault.Reason
		return d
	}
	for i, v := range step.Next.Nodes[step.Node] {
		if !value.Equal(v, before.Nodes[step.Node][i]) {
			d.Changes = append(d.Changes, m.Spec.Vars[i].Name+" = "+m.VarTypes[i].Format(v, names))
		}
	}
	for _, message := range step.Sent {
		d.Out = append(d.Out, Content(m, message)+" to "+names[message.To()])
	}
	return d
}

// MoveName returns the name of a move's rule, or of the network's fault.
func MoveName(move machine.Move) string {
	switch move.Kind {
	case machine.Lose:
		return "lose"
	case machine.Duplicate:
		return "duplicate"
	default:
		return move.Rule.Name
	}
}

// Content writes a message without its sender and receiver.
func Content(m *machine.Machine, message value.Message) string {
	return m.MessageTypes[message.Kind()].Format(value.Value(message), m.Graph.Names)
}

// Effects lists what the step chose, changed and sent, each as a clause.
func (d Description) Effects() []string {
	var clauses []string
	add := func(format string, items ...string) {
		if joined := strings.Join(items, ", "); joined != "" {
			clauses = append(clauses, fmt.Sprintf(format, joined))
		}
	}
	add("chooses %s", d.Choices...)
	add("%s", d.Changes...)
	add("sends %s", d.Out...)
	add("faults: %s", d.Fault)
	return clauses
}

// Values lists a node's variables as "name = value", without the ghosts that the state does not hold.
func Values(m *machine.Machine, vars []value.Value) []string {
	var values []string
	for i, v := range m.Spec.Vars {
		if m.Ghosts.HoldsVar(v) {
			values = append(values, v.Name+" = "+m.VarTypes[i].Format(vars[i], m.Graph.Names))
		}
	}
	return values
}
