package machine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Machine is an instance with its constants and types worked out. It is safe for concurrent use.
type Machine struct {
	*eval.Instance
	Config Config

	Channels []*Channel // by their indexes, so the network is first

	budgets    [moveKinds]int
	receivers  [][]*ir.Rule    // by the kind of message
	discards   [][]*ir.Discard // by the kind of message
	gates      [][]*ir.Expr    // by the rules' indexes
	footprints []footprint     // by the rules' indexes
}

// New prepares an instance. Its error is an *eval.Fault in a constant, a type or a channel.
func New(config Config) (*Machine, error) {
	var ghosts eval.Ghosts
	if !config.AllGhosts {
		ghosts = eval.GhostsFor(config.Spec, config.Properties)
	}
	return build(config, ghosts)
}

func build(config Config, ghosts eval.Ghosts) (*Machine, error) {
	spec := config.Spec
	instance, err := eval.NewInstance(spec, config.Graph, config.overrides(), ghosts)
	if err != nil {
		return nil, err
	}
	if len(spec.Roles) > 0 {
		counts := make([]int, len(spec.Roles))
		for i, nodes := range instance.Roles {
			counts[i] = nodes.Size()
		}
		named := *config.Graph
		named.Names = roleNames(spec, counts)
		config.Graph = &named
		instance.Graph = &named
	}
	if len(config.Roots) == 0 {
		config.Roots = []int{0}
	}
	m := &Machine{
		Instance: instance, Config: config,
		receivers: make([][]*ir.Rule, len(spec.Messages)), discards: make([][]*ir.Discard, len(spec.Messages)),
	}
	for _, rule := range spec.Rules {
		m.gates = append(m.gates, gateOf(rule))
		if rule.Kind == ir.Receive {
			m.receivers[rule.Message.Index] = append(m.receivers[rule.Message.Index], rule)
		}
	}
	for _, discard := range spec.Discards {
		m.discards[discard.Message.Index] = append(m.discards[discard.Message.Index], discard)
	}
	if err := m.openChannels(); err != nil {
		return nil, err
	}
	if err := m.setBudgets(); err != nil {
		return nil, err
	}
	m.traceFootprints()
	return m, nil
}

// count evaluates a constant expression that may not be negative.
func (m *Machine) count(e *ir.Expr, what string) (int, error) {
	n, fault := eval.New(m.Instance).Value(e)()
	if fault != nil {
		return 0, fault
	}
	if n.N < 0 {
		return 0, &eval.Fault{Span: e.Span, Reason: fmt.Sprintf("%s cannot be %d", what, n.N)}
	}
	return int(n.N), nil
}

// Loosened returns the instance without its bounds, with another order for its network and with other budgets, where
// one that is left out is 0. Its states hold the same ghosts. The order may be Set only if it is so already.
func (m *Machine) Loosened(network ir.Order, budgets map[MoveKind]int) *Machine {
	spec := *m.Spec
	spec.Bounds = nil
	config := m.Config
	config.Spec = &spec
	config.Network = &network
	config.Budgets = map[MoveKind]int{}
	for _, fault := range Budgeted() {
		config.Budgets[fault.Kind] = budgets[fault.Kind]
	}
	for _, bound := range m.Spec.Bounds {
		config.Properties = append(slices.Clip(config.Properties), &ir.Property{Cond: bound.Cond})
	}
	loosened, err := build(config, m.Ghosts)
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

// FormatEvent writes an event as "invoke(read, 0)", without its node.
func (m *Machine) FormatEvent(event value.Event) string {
	name := m.Spec.Events[event.Kind].Name
	if len(event.Fields) == 0 {
		return name
	}
	fields := make([]string, len(event.Fields))
	for i, t := range m.EventTypes[event.Kind] {
		fields[i] = t.Format(event.Fields[i], m.Graph.Names)
	}
	return name + "(" + strings.Join(fields, ", ") + ")"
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
func (m *Machine) RealVars(vars []value.Value) []value.Value { return withoutGhosts(m.Spec.Vars, vars) }

// RealGlobals returns the global variables with the ghosts undefined.
func (m *Machine) RealGlobals(globals []value.Value) []value.Value {
	return withoutGhosts(m.Spec.Globals, globals)
}

func withoutGhosts(declared []*ir.Var, values []value.Value) []value.Value {
	values = slices.Clone(values)
	for _, v := range declared {
		if v.Ghost {
			values[v.Index] = value.Undefined
		}
	}
	return values
}

// RealState returns the state with all ghosts undefined.
func (m *Machine) RealState(s *value.State) *value.State {
	stripped := *s
	stripped.Nodes = mapped(s.Nodes, m.RealVars)
	stripped.Globals = m.RealGlobals(s.Globals)
	stripped.Messages = mapped(s.Messages, m.RealMessage)
	m.SortMessages(stripped.Messages)
	return &stripped
}

// PermuteVars renames each node u in a node's variables to to[u].
func (m *Machine) PermuteVars(vars []value.Value, to []uint8) []value.Value {
	return PermuteValues(m.VarTypes, vars, to)
}

// PermuteValues renames each node u in values of the given types to to[u].
func PermuteValues(types []*value.Type, values []value.Value, to []uint8) []value.Value {
	renamed := slices.Clone(values)
	for i, v := range values {
		renamed[i] = types[i].Permute(v, to)
	}
	return renamed
}

// PermuteMessage renames each node u in a message to to[u].
func (m *Machine) PermuteMessage(message value.Message, to []uint8) value.Message {
	return value.Message(m.MessageTypes[message.Kind()].Permute(value.Value(message), to))
}

// PermuteEvent renames each node u in an event to to[u].
func (m *Machine) PermuteEvent(event value.Event, to []uint8) value.Event {
	event.Node = int(to[event.Node])
	event.Fields = PermuteValues(m.EventTypes[event.Kind], event.Fields, to)
	return event
}

// PermuteMove renames each node u in a move to to[u].
func (m *Machine) PermuteMove(move Move, to []uint8) Move {
	move.Node = int(to[move.Node])
	if move.HasMessage() {
		move.Message = m.PermuteMessage(move.Message, to)
	} else if len(move.Args) > 0 {
		move.Args = PermuteValues(m.ParamTypes(move.Rule), move.Args, to)
	}
	return move
}

// PermuteState renames each node u in a state to to[u], which must keep each node in its role.
func (m *Machine) PermuteState(s *value.State, to []uint8) *value.State {
	renamed := *s
	renamed.Nodes = make([][]value.Value, m.Size)
	for node, vars := range s.Nodes {
		renamed.Nodes[to[node]] = m.PermuteVars(vars, to)
	}
	renamed.Globals = PermuteValues(m.GlobalTypes, s.Globals, to)
	renamed.Down = s.Down.Permute(to)
	renamed.Messages = mapped(s.Messages, func(message value.Message) value.Message { return m.PermuteMessage(message, to) })
	m.SortMessages(renamed.Messages)
	return &renamed
}

func mapped[T any](list []T, change func(T) T) []T {
	list = slices.Clone(list)
	for i := range list {
		list[i] = change(list[i])
	}
	return list
}
