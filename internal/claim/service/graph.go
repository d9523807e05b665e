package service

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

type (
	stateID uint32
	eventID int32
)

// unsayable is an event that the service has no way to emit, such as one with an enum's value that it lacks.
const unsayable eventID = -1

// Estimates of memory, which allow for the slack in slices and maps.
const (
	entryBytes      = 64  // of a map or a list
	stateBytes      = 320 // of a state, apart from its values
	bytesPerKeyByte = 20  // a value is that much larger than its part of a key
)

// graph is the part of a service's states and steps that some history has come to.
type graph struct {
	// Spend, if set, is told of the bytes that the tables grow by. Its error ends the work.
	Spend func(bytes int64) error

	service  *machine.Service
	property *ir.Property
	runner   *machine.Runner

	states       []*state
	stateNumbers map[string]stateID
	events       []value.Event // as the service says them
	eventNumbers map[string]eventID
	images       map[string]map[stateID]stateID // by renaming

	visits     int   // how many closures have been worked out
	held, owed int64 // bytes that Spend has been told of, and has yet to be
	key        []byte
}

// state has its steps only once it is expanded.
type state struct {
	*value.State
	expanded bool
	silent   []stateID
	edges    []edge // the steps that emit, in the order of their events
	gap      string // why a step that might have been silent is missing
	visit    int    // the last closure that included it
}

type edge struct {
	event  eventID
	target stateID
	cut    *ir.Bound // if set, there is no target
}

func newGraph(served *machine.Service, property *ir.Property) *graph {
	g := &graph{service: served, property: property, runner: served.NewRunner()}
	g.forgetStates()
	return g
}

func (g *graph) forgetStates() {
	g.states = nil
	g.stateNumbers = map[string]stateID{}
	g.events = nil
	g.eventNumbers = map[string]eventID{}
	g.images = map[string]map[stateID]stateID{}
	g.held = 0
	g.owed = 0
}

// Name names the service in a sentence.
func (g *graph) Name() string { return "the service " + g.service.Spec.Name }

// StopWhen makes the work end with a fault once stopped returns true.
func (g *graph) StopWhen(stopped func() bool) { g.runner.StopWhen(stopped) }

func (g *graph) pay() error {
	owed := g.owed
	g.held += owed
	g.owed = 0
	if g.Spend == nil {
		return nil
	}
	return g.Spend(owed)
}

func (g *graph) number(s *value.State) stateID {
	g.key = s.AppendKey(g.key[:0])
	if known, found := g.stateNumbers[string(g.key)]; found {
		return known
	}
	id := stateID(len(g.states))
	g.stateNumbers[string(g.key)] = id
	g.states = append(g.states, &state{State: s})
	g.owed += stateBytes + bytesPerKeyByte*int64(len(g.key))
	return id
}

// AppendKey appends bytes that are equal just when the events are.
func AppendKey(key []byte, event value.Event) []byte {
	key = binary.AppendUvarint(key, uint64(event.Kind))
	return value.AppendKey(append(key, byte(event.Node)), event.Fields...)
}

func (g *graph) numberEvent(event value.Event) eventID {
	g.key = AppendKey(g.key[:0], event)
	if known, found := g.eventNumbers[string(g.key)]; found {
		return known
	}
	id := eventID(len(g.events))
	g.eventNumbers[string(g.key)] = id
	g.events = append(g.events, event)
	g.owed += 2*entryBytes + bytesPerKeyByte*int64(len(g.key))
	return id
}

// translate numbers an event of the implementing spec.
func (g *graph) translate(event value.Event) eventID {
	if translated, sayable := g.service.Translate(event); sayable {
		return g.numberEvent(translated)
	}
	return unsayable
}

func (g *graph) imagesUnder(renaming []uint8) map[stateID]stateID {
	if g.images[string(renaming)] == nil {
		g.images[string(renaming)] = map[stateID]stateID{}
		g.owed += 4 * entryBytes
	}
	return g.images[string(renaming)]
}

// expanded returns a state with its steps. After an error, the state is as it was.
func (g *graph) expanded(id stateID) (*state, error) {
	if g.states[id].expanded {
		return g.states[id], nil
	}
	found := *g.states[id]
	for step := range g.runner.Steps(found.State) {
		if err := cmp.Or(g.addStep(&found, step), g.pay()); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(found.edges, func(a, b edge) int { return cmp.Compare(a.event, b.event) })
	found.expanded = true
	*g.states[id] = found
	return g.states[id], nil
}

func (g *graph) addStep(from *state, step *machine.Step) error {
	g.owed += entryBytes / 2
	switch {
	case step.Fault != nil && step.Fault.Stopped:
		return step.Fault
	case len(step.Emitted) > 1:
		return &eval.Fault{Span: step.Rule.Span, Reason: fmt.Sprintf(
			"a step of a service may emit only one event, but %s emits %s and then %s; split it into two rules",
			step.Rule.Name, g.service.FormatEvent(step.Emitted[0]), g.service.FormatEvent(step.Emitted[1]))}
	case step.Fault != nil:
		from.gap = cmp.Or(from.gap, "a step of the service has no result: "+step.Fault.Error())
	case len(step.Emitted) == 0 && step.Cut != nil:
		from.gap = cmp.Or(from.gap, cutBy(step.Cut))
	case len(step.Emitted) == 0:
		from.silent = append(from.silent, g.number(step.Next))
	case isUndefined(step.Emitted[0]):
		from.gap = cmp.Or(from.gap, fmt.Sprintf("the service's rule %s emits an undefined value", step.Rule.Name))
	case step.Cut != nil:
		from.edges = append(from.edges, edge{event: g.numberEvent(step.Emitted[0]), cut: step.Cut})
	default:
		from.edges = append(from.edges, edge{event: g.numberEvent(step.Emitted[0]), target: g.number(step.Next)})
	}
	return nil
}

func cutBy(bound *ir.Bound) string {
	return fmt.Sprintf("the service's bound %s cut one of its steps", bound.Name)
}

// showing returns the edges of an expanded state that emit an event.
func (s *state) showing(event eventID) []edge {
	first, _ := slices.BinarySearchFunc(s.edges, event, func(e edge, sought eventID) int { return cmp.Compare(e.event, sought) })
	end := first
	for end < len(s.edges) && s.edges[end].event == event {
		end++
	}
	return s.edges[first:end]
}

func isUndefined(event value.Event) bool {
	return slices.ContainsFunc(event.Fields, value.Value.IsUndefined)
}

func compareEvents(a, b value.Event) int {
	return cmp.Or(cmp.Compare(a.Node, b.Node), cmp.Compare(a.Kind, b.Kind), slices.CompareFunc(a.Fields, b.Fields, value.Compare))
}
