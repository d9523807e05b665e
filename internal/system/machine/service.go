package machine

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Service is the instance of the spec that an implements property names. It has the implementing instance's nodes,
// roots, tree and shared constants, and its own network and crashes. Its states hold the ghosts that its events need.
type Service struct {
	*Machine
	implementer *Machine
	events      []*ir.Event // the counterpart of each of the implementer's events, or nil
}

// Service prepares the service of an implements property. Its error is an *eval.Fault.
func (m *Machine) Service(property *ir.Property) (*Service, error) {
	spec := property.Service.Spec
	graph := m.Graph
	if spec.Topology != graph.Kind {
		graph = topology.New(spec.Topology, m.Size, nil)
		graph.Names = m.Graph.Names
	}
	config := Config{
		Spec: spec, Graph: graph, Roots: m.Config.Roots, Network: &spec.Channels[0].Order, Values: map[*ir.Const]value.Value{},
		Properties: []*ir.Property{{Kind: ir.Implements, Service: &ir.Service{Spec: spec, Events: spec.Events}}},
	}
	for _, constant := range spec.Consts {
		own := property.Service.Consts[constant]
		if own == nil {
			continue
		}
		given, ok := value.Translate(m.Consts[own.Index], m.Type(own.Value.Type), value.Form(constant.Value.Type))
		if !ok {
			return nil, &eval.Fault{Span: own.Span, Reason: fmt.Sprintf("the constant %s of %s cannot have this value", own.Name, spec.Name)}
		}
		config.Values[constant] = given
	}
	service, err := New(config)
	if err != nil {
		return nil, err
	}
	return &Service{Machine: service, implementer: m, events: property.Service.Events}, nil
}

// Hides reports whether the service does not declare one of the implementer's events.
func (s *Service) Hides(event value.Event) bool { return s.events[event.Kind] == nil }

// Translate gives one of the implementer's events, which is not hidden, as the service's. It reports false if the
// service has no way to say it: a field is undefined, or an enum's value that the service lacks.
func (s *Service) Translate(event value.Event) (value.Event, bool) {
	kind := s.events[event.Kind].Index
	translated := value.Event{Kind: kind, Node: event.Node, Fields: make([]value.Value, len(event.Fields))}
	for i, from := range s.implementer.EventTypes[event.Kind] {
		field, ok := value.Translate(event.Fields[i], from, s.EventTypes[kind][i])
		if !ok {
			return value.Event{}, false
		}
		translated.Fields[i] = field
	}
	return translated, true
}

// RoleClasses gives two nodes the same number just if they share a role, or have none, in a config's spec and in the
// service of each of its properties. The numbers start at 0. Its error is an *eval.Fault.
func RoleClasses(config Config) ([]int, error) {
	classes := make([]int, config.Graph.Size())
	hasService := func(property *ir.Property) bool { return property.Service != nil }
	if len(config.Spec.Roles) == 0 && !slices.ContainsFunc(config.Properties, hasService) {
		return classes, nil
	}
	m, err := New(config)
	if err != nil {
		return nil, err
	}
	machines := []*Machine{m}
	for _, property := range config.Properties {
		if !hasService(property) {
			continue
		}
		service, err := m.Service(property)
		if err != nil {
			return nil, err
		}
		machines = append(machines, service.Machine)
	}
	for node := 1; node < len(classes); node++ { // a role's nodes are a run
		classes[node] = classes[node-1]
		if slices.ContainsFunc(machines, func(m *Machine) bool { return m.RoleOf(node) != m.RoleOf(node-1) }) {
			classes[node]++
		}
	}
	return classes, nil
}
