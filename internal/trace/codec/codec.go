// Package codec writes the states, steps and instance of a machine in the form of a trace file, and reads the
// instance back.
package codec

import (
	"encoding/json"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// Codec writes what belongs to one machine.
type Codec struct {
	*machine.Machine
}

// Name returns a node's name.
func (c Codec) Name(node int) string { return c.Graph.Names[node] }

// Encode writes a value.
func (c Codec) Encode(t *value.Type, v value.Value) json.RawMessage {
	return jsonvalue.Writer{Names: c.Graph.Names}.JSON(t, v)
}

// Equal reports whether raw is the value, however it is laid out. It serves types without ranges too.
func (c Codec) Equal(t *value.Type, v value.Value, raw json.RawMessage) bool {
	return jsonvalue.Same(c.Encode(t, v), raw)
}

// Decode reads a value of a declared type. Only a ghost may be undefined.
func (c Codec) Decode(t *value.Type, raw json.RawMessage, ghost bool) (value.Value, error) {
	if ghost && c.Equal(t, value.Undefined, raw) {
		return value.Undefined, nil
	}
	return jsonvalue.Reader{Names: c.Graph.Names}.Exact(t, raw)
}

// Message writes a message, without the ghosts that the machine does not hold.
func (c Codec) Message(m value.Message) tracefile.Message {
	kind := c.Spec.Messages[m.Kind()]
	encoded := tracefile.Message{Kind: kind.Name, From: c.Name(m.From()), To: c.Name(m.To())}
	for i, field := range kind.Fields {
		if !c.Ghosts.HoldsField(kind, i) {
			continue
		}
		if encoded.Fields == nil {
			encoded.Fields = map[string]json.RawMessage{}
		}
		encoded.Fields[field.Name] = c.Encode(c.Type(field.Type), m.Fields()[i])
	}
	return encoded
}

// Messages writes each message. It returns nil for none.
func (c Codec) Messages(messages []value.Message) (encoded []tracefile.Message) {
	for _, m := range messages {
		encoded = append(encoded, c.Message(m))
	}
	return encoded
}

func (c Codec) variables(vars []value.Value) map[string]json.RawMessage {
	row := map[string]json.RawMessage{}
	for i, v := range c.Spec.Vars {
		if c.Ghosts.HoldsVar(v) {
			row[v.Name] = c.Encode(c.VarTypes[i], vars[i])
		}
	}
	return row
}

// State writes a state.
func (c Codec) State(s *value.State) tracefile.State {
	rows := make([]map[string]json.RawMessage, len(s.Nodes))
	for node, vars := range s.Nodes {
		rows[node] = c.variables(vars)
	}
	return c.stateWith(rows, s)
}

func (c Codec) stateWith(rows []map[string]json.RawMessage, s *value.State) tracefile.State {
	return tracefile.State{Nodes: rows, Messages: append([]tracefile.Message{}, c.Messages(s.Messages)...), Lost: s.Lost, Duplicated: s.Duplicated}
}

// Step writes a step. Its state shares the rows of the other nodes with the state before.
func (c Codec) Step(step *machine.Step, before *tracefile.State) tracefile.Step {
	encoded := tracefile.Step{Kind: kindOfMove(step.Move), Node: c.Name(step.Node), Sent: c.Messages(step.Sent)}
	if step.Rule != nil {
		encoded.Rule = step.Rule.Name
	}
	if step.HasMessage() {
		encoded.Message = new(c.Message(step.Message))
	} else {
		for i, param := range step.Rule.Params {
			encoded.Args = append(encoded.Args, c.binding(param, step.Args[i]))
		}
	}
	for _, choice := range step.Choices {
		encoded.Choices = append(encoded.Choices, c.binding(choice.Local, choice.Value))
	}
	if step.Fault != nil {
		encoded.Fault, encoded.Sent = step.Fault.Error(), nil
		return encoded
	}
	rows := slices.Clone(before.Nodes)
	rows[step.Node] = c.variables(step.Next.Nodes[step.Node])
	encoded.State = new(c.stateWith(rows, step.Next))
	return encoded
}

func (c Codec) binding(local *ir.Local, v value.Value) tracefile.Binding {
	return tracefile.Binding{Name: local.Name, Value: c.Encode(c.Type(local.Type), v)}
}

var (
	ruleKinds     = map[ir.RuleKind]string{ir.Input: "input", ir.Action: "action", ir.Receive: "receive"}
	NetworkFaults = map[machine.MoveKind]string{machine.Lose: "lose", machine.Duplicate: "duplicate"}
)

func kindOfMove(move machine.Move) string {
	if move.Rule == nil {
		return NetworkFaults[move.Kind]
	}
	return ruleKinds[move.Rule.Kind]
}
