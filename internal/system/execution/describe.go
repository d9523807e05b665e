package execution

import (
	"fmt"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Description is one step in words. It holds users' text, which each format must escape.
type Description struct {
	Who     string   // the node's name
	Rule    string   // with its arguments, or the name of the environment's fault
	In      string   // "find(2) from 1", or empty
	Choices []string // "x = 1"
	Changes []string // "link = 1"
	Out     []string // "find(2) to 0"
	Fault   string

	Kept       bool     // it is a twin, which leaves its message in transit
	Emits      []string // "respond(1)"
	TurnedAway []string // those of Out that a full channel lost
	Discarded  []string // "vote(1) from 2 to 0"
}

// Describe describes step k, counted from 1.
func (e *Execution) Describe(k int) Description {
	return Describe(e.Machine, e.State(k-1), e.Steps[k-1])
}

// Describe describes a step that is taken in a state.
func Describe(m *machine.Machine, before *value.State, step *machine.Step) Description {
	names := m.Graph.Names
	d := Description{Who: names[step.Node], Rule: step.Name(), Kept: step.Kind == machine.Twin}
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
	d.Changes = append(changes(m, m.Spec.Vars, before.Nodes[step.Node], step.Next.Nodes[step.Node]),
		changes(m, m.Spec.Globals, before.Globals, step.Next.Globals)...)
	for _, message := range step.Sent {
		d.Out = append(d.Out, Content(m, message)+" to "+names[message.To()])
	}
	for _, message := range step.TurnedAway {
		d.TurnedAway = append(d.TurnedAway, Content(m, message)+" to "+names[message.To()])
	}
	for _, message := range step.Discarded {
		d.Discarded = append(d.Discarded, m.FormatMessage(message))
	}
	for _, event := range step.Emitted {
		d.Emits = append(d.Emits, m.FormatEvent(event))
	}
	return d
}

func changes(m *machine.Machine, vars []*ir.Var, before, after []value.Value) (changed []string) {
	for i, v := range vars {
		if !value.Equal(before[i], after[i]) {
			changed = append(changed, assignment(m, v, after[i]))
		}
	}
	return changed
}

func assignment(m *machine.Machine, v *ir.Var, held value.Value) string {
	return v.Name + " = " + m.TypeOf(v).Format(held, m.Graph.Names)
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
	if d.Kept {
		clauses = append(clauses, "leaves the message in transit")
	}
	add("chooses %s", d.Choices...)
	add("%s", d.Changes...)
	add("sends %s", d.Out...)
	add("a full channel loses %s", d.TurnedAway...)
	add("emits %s", d.Emits...)
	add("discards %s", d.Discarded...)
	add("faults: %s", d.Fault)
	return clauses
}

// Values lists a node's variables as "name = value", without the ghosts that the state does not hold, and without the
// variables of other roles.
func Values(m *machine.Machine, vars []value.Value) []string {
	var values []string
	for i, v := range m.Spec.Vars {
		ofAnotherRole := v.Role != nil && vars[i].IsUndefined()
		if m.Ghosts.HoldsVar(v) && !ofAnotherRole {
			values = append(values, assignment(m, v, vars[i]))
		}
	}
	return values
}

// Globals is Values for the global variables.
func Globals(m *machine.Machine, s *value.State) []string {
	var values []string
	for i, v := range m.Spec.Globals {
		if m.Ghosts.HoldsVar(v) {
			values = append(values, assignment(m, v, s.Globals[i]))
		}
	}
	return values
}

// DescribeBudgets says how often the environment may do each thing, as in "may lose 1". It leaves out a budget of 0.
func DescribeBudgets(lose, duplicate, crash int) (phrases []string) {
	budgets := map[machine.MoveKind]int{machine.Lose: lose, machine.Duplicate: duplicate, machine.Crash: crash}
	for _, fault := range machine.Budgeted() {
		if budget := budgets[fault.Kind]; budget > 0 {
			phrases = append(phrases, fmt.Sprintf("may %s %d", fault.Name, budget))
		}
	}
	return phrases
}
