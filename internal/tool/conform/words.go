package conform

import (
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform/logfile"
)

func (m *matcher) format(t *value.Type, v value.Value) string { return t.Format(v, m.Graph.Names) }

func (m *matcher) describeStep(before *value.State, step *machine.Step) string {
	d := execution.Describe(m.Machine, before, step)
	words := strings.TrimSpace(d.Rule + " " + d.In)
	if effects := d.Effects(); len(effects) > 0 {
		words += ": " + strings.Join(effects, "; ")
	}
	return words
}

// describeEntry puts a line in the spec's words.
func (m *matcher) describeEntry(e *entry) string {
	words := "node " + m.Graph.Names[e.Node]
	switch e.Kind {
	case logfile.Initial:
		return "the initial values of " + words
	case logfile.Crash:
		return words + " crashes"
	case logfile.Event:
		return words + " shows " + m.describeEmit(e.Emits[0])
	case logfile.Step:
	}
	words += " takes " + e.Rule.Name
	if e.From != logfile.AnyNode {
		words += " from " + m.Graph.Names[e.From]
	}
	var fields []string
	for _, fact := range e.Fields {
		if kind := e.Rule.Message; kind != nil {
			field := kind.Fields[fact.Index]
			fields = append(fields, field.Name+" = "+m.format(m.Type(field.Type), fact.Value))
		} else {
			param := e.Rule.Params[fact.Index]
			fields = append(fields, param.Name+" = "+m.format(m.Type(param.Type), fact.Value))
		}
	}
	if len(fields) > 0 {
		words += " with " + strings.Join(fields, ", ")
	}
	return words
}

// describeEmit writes an event with "_" for each field that the log leaves open.
func (m *matcher) describeEmit(emit logfile.Emit) string {
	var fields []string
	for i, t := range m.EventTypes[emit.Event.Index] {
		field := "_"
		if v, given := emit.Fields.Find(i); given {
			field = m.format(t, v)
		}
		fields = append(fields, field)
	}
	if len(fields) == 0 {
		return emit.Event.Name
	}
	return emit.Event.Name + "(" + strings.Join(fields, ", ") + ")"
}
