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

// Names lists the names of a set of nodes. It returns nil for none.
func (c Codec) Names(nodes value.NodeSet) (names []string) {
	for node := range nodes.All() {
		names = append(names, c.Name(node))
	}
	return names
}

// Event writes an event.
func (c Codec) Event(event value.Event) tracefile.Event {
	kind := c.Spec.Events[event.Kind]
	encoded := tracefile.Event{Name: kind.Name, Node: c.Name(event.Node)}
	for i, field := range kind.Fields {
		raw := c.Encode(c.EventTypes[event.Kind][i], event.Fields[i])
		encoded.Fields = append(encoded.Fields, tracefile.Binding{Name: field.Name, Value: raw})
	}
	return encoded
}

// Has reports whether the states hold a variable at a node.
func (c Codec) Has(node int, v *ir.Var) bool { return c.Ghosts.HoldsVar(v) && c.Plays(node, v.Role) }

func (c Codec) variables(s *value.State, node int) map[string]json.RawMessage {
	row := map[string]json.RawMessage{}
	for i, v := range c.Spec.Vars {
		if c.Has(node, v) {
			row[v.Name] = c.Encode(c.VarTypes[i], s.Nodes[node][i])
		}
	}
	return row
}

// State writes a state.
func (c Codec) State(s *value.State) tracefile.State {
	rows := make([]map[string]json.RawMessage, len(s.Nodes))
	for node := range s.Nodes {
		rows[node] = c.variables(s, node)
	}
	return c.stateWith(rows, s)
}

func (c Codec) stateWith(rows []map[string]json.RawMessage, s *value.State) tracefile.State {
	state := tracefile.State{
		Nodes: rows, Messages: append([]tracefile.Message{}, c.Messages(s.Messages)...),
		Lost: s.Lost, Duplicated: s.Duplicated, Crashed: s.Crashed, Down: c.Names(s.Down),
	}
	for i, v := range c.Spec.Globals {
		if c.Ghosts.HoldsVar(v) {
			put(&state.Globals, v.Name, c.Encode(c.GlobalTypes[i], s.Globals[i]))
		}
	}
	return state
}

// Step writes a step. Its state shares the rows of the other nodes with the state before.
func (c Codec) Step(step *machine.Step, before *tracefile.State) tracefile.Step {
	encoded := c.Move(step.Move)
	for _, choice := range step.Choices {
		encoded.Choices = append(encoded.Choices, c.binding(choice.Local, choice.Value))
	}
	if step.Fault != nil {
		encoded.Fault = step.Fault.Error()
		return encoded
	}
	encoded.Sent = c.Messages(step.Entered())
	encoded.TurnedAway = c.Messages(step.TurnedAway)
	encoded.Discarded = c.Messages(step.Discarded)
	for _, event := range step.Emitted {
		encoded.Events = append(encoded.Events, c.Event(event))
	}
	rows := slices.Clone(before.Nodes)
	rows[step.Node] = c.variables(step.Next, step.Node)
	encoded.State = new(c.stateWith(rows, step.Next))
	return encoded
}

// Move writes as much of a step as its move says.
func (c Codec) Move(move machine.Move) tracefile.Step {
	encoded := tracefile.Step{Node: c.Name(move.Node), Kept: move.Kind == machine.Twin}
	if move.Rule == nil {
		encoded.Kind = move.Kind.Env().Name
	} else {
		encoded.Kind = ruleKinds[move.Rule.Kind]
		encoded.Rule = move.Rule.Name
	}
	if move.HasMessage() {
		encoded.Message = new(c.Message(move.Message))
	}
	for i, arg := range move.Args {
		encoded.Args = append(encoded.Args, c.binding(move.Rule.Params[i], arg))
	}
	return encoded
}

func (c Codec) binding(local *ir.Local, v value.Value) tracefile.Binding {
	return tracefile.Binding{Name: local.Name, Value: c.Encode(c.Type(local.Type), v)}
}

var ruleKinds = map[ir.RuleKind]string{ir.Input: "input", ir.Action: "action", ir.Receive: "receive"}
