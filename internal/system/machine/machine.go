package machine

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Machine is an instance with its constants and types worked out. It is safe for concurrent use.
type Machine struct {
	*eval.Instance
	Config Config

	receivers [][]*ir.Rule // by the kind of message
}

// New prepares an instance. Its error is an *eval.Fault in a constant or a type.
func New(config Config) (*Machine, error) {
	var ghosts eval.Ghosts
	if !config.AllGhosts {
		ghosts = eval.GhostsFor(config.Spec, config.Properties)
	}
	instance, err := eval.NewInstance(config.Spec, config.Graph, config.Consts, ghosts)
	if err != nil {
		return nil, err
	}
	if len(config.Roots) == 0 {
		config.Roots = []int{0}
	}
	m := &Machine{Instance: instance, Config: config, receivers: make([][]*ir.Rule, len(config.Spec.Messages))}
	for _, rule := range config.Spec.Rules {
		if rule.Kind == ir.Receive {
			m.receivers[rule.Message.Index] = append(m.receivers[rule.Message.Index], rule)
		}
	}
	return m, nil
}

// Loosened returns the instance without its bounds and on another network. Its states hold the same ghosts.
func (m *Machine) Loosened(fifo bool, lose, duplicate int) *Machine {
	spec, config := *m.Spec, m.Config
	spec.Bounds = nil
	config.Spec, config.Fifo, config.Lose, config.Duplicate = &spec, fifo, lose, duplicate
	for _, bound := range m.Spec.Bounds {
		config.Properties = append(slices.Clip(config.Properties), &ir.Property{Cond: bound.Cond})
	}
	loosened, err := New(config)
	if err != nil {
		panic(err) // m was built from the same constants and types
	}
	return loosened
}

// Receivers lists the rules for a message's kind.
func (m *Machine) Receivers(message value.Message) []*ir.Rule { return m.receivers[message.Kind()] }

// ParamTypes returns the types that the parameters of an input or an action range over.
func (m *Machine) ParamTypes(rule *ir.Rule) []*value.Type {
	types := make([]*value.Type, len(rule.Params))
	for i, param := range rule.Params {
		types[i] = m.Type(param.Type)
	}
	return types
}

// FormatMessage writes a message as "find(2) from 1 to 0".
func (m *Machine) FormatMessage(message value.Message) string {
	names := m.Graph.Names
	content := m.MessageTypes[message.Kind()].Format(value.Value(message), names)
	return fmt.Sprintf("%s from %s to %s", content, names[message.From()], names[message.To()])
}

// RealMessage returns the message with its ghosts undefined. Fairness and serializability know it by this.
func (m *Machine) RealMessage(message value.Message) value.Message {
	for i, field := range m.Spec.Messages[message.Kind()].Fields {
		if field.Ghost && !message.Fields()[i].IsUndefined() {
			message = value.Message(value.Value(message).With(value.MessageHeader+i, value.Undefined))
		}
	}
	return message
}

// RealVars returns a node's variables with the ghosts undefined.
func (m *Machine) RealVars(vars []value.Value) []value.Value {
	vars = slices.Clone(vars)
	for _, v := range m.Spec.Vars {
		if v.Ghost {
			vars[v.Index] = value.Undefined
		}
	}
	return vars
}

// RealState returns the state with all ghosts undefined.
func (m *Machine) RealState(s *value.State) *value.State {
	return m.mapState(s, func(v int) (int, []value.Value) { return v, m.RealVars(s.Nodes[v]) }, m.RealMessage)
}

// PermuteVars renames each node u in a node's variables to to[u].
func (m *Machine) PermuteVars(vars []value.Value, to []uint8) []value.Value {
	renamed := make([]value.Value, len(vars))
	for i, v := range vars {
		renamed[i] = m.VarTypes[i].Permute(v, to)
	}
	return renamed
}

// PermuteMessage renames each node u in a message to to[u].
func (m *Machine) PermuteMessage(message value.Message, to []uint8) value.Message {
	return value.Message(m.MessageTypes[message.Kind()].Permute(value.Value(message), to))
}

// PermuteState renames each node u in a state to to[u].
func (m *Machine) PermuteState(s *value.State, to []uint8) *value.State {
	return m.mapState(s,
		func(v int) (int, []value.Value) { return int(to[v]), m.PermuteVars(s.Nodes[v], to) },
		func(message value.Message) value.Message { return m.PermuteMessage(message, to) })
}

func (m *Machine) mapState(
	s *value.State, row func(node int) (int, []value.Value), message func(value.Message) value.Message,
) *value.State {
	mapped := &value.State{Nodes: make([][]value.Value, m.Size), Lost: s.Lost, Duplicated: s.Duplicated}
	for node := range s.Nodes {
		place, vars := row(node)
		mapped.Nodes[place] = vars
	}
	for _, original := range s.Messages {
		mapped.Messages = append(mapped.Messages, message(original))
	}
	m.SortMessages(mapped.Messages)
	return mapped
}
