// Package service gives an implements property its plain meaning. It follows a history through the service by the
// subset construction: a history is allowed for as long as the service has some state to be in after it.
package service

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// MaxStates is the most states that a service may be in after one history.
const MaxStates = 1 << 18

// maxCandidates is the most states that a service's initial conditions are tried on. They may keep only a few, so
// MaxStates alone would not end that work.
const maxCandidates = 1 << 22

// Subset numbers what a service may be doing after some history. Equal subsets of one Follower have equal numbers.
type Subset uint32

// subset is closed under the steps that emit nothing.
type subset struct {
	states []stateID // ascending
	gap    string    // why states may be missing: a bound or a fault cut a step along the history
}

// Follower works out the subsets of one service as they are asked for, and remembers them.
// Each goroutine needs its own.
//
// Its errors are *eval.Fault values, or those of Spend. A fault without Limit is a mistake in the service.
type Follower struct {
	*graph

	// MaxStates is the most states in one subset.
	MaxStates int

	subsets       []subset
	subsetNumbers map[string]Subset
	afterEvent    map[observation]Subset
}

type observation struct {
	before Subset
	event  eventID
}

// New prepares the service of an implements property of the machine's spec.
func New(m *machine.Machine, property *ir.Property) (*Follower, error) {
	served, err := m.Service(property)
	if err != nil {
		return nil, err
	}
	f := &Follower{graph: newGraph(served, property), MaxStates: MaxStates}
	f.forgetSubsets()
	return f, nil
}

func (f *Follower) forgetSubsets() {
	f.subsets = nil
	f.subsetNumbers = map[string]Subset{}
	f.afterEvent = map[observation]Subset{}
}

// Start returns the subset of the empty history. A follower serves several roots only if no rule mentions the root.
func (f *Follower) Start(root int) (Subset, error) {
	start, err := f.runner.Start(root)
	if err != nil {
		return 0, err
	}
	if !start.Plain() && start.Count(maxCandidates) > maxCandidates {
		reason := fmt.Sprintf("%s has more than %d initial states before its conditions apply, which is the limit", f.Name(), maxCandidates)
		return 0, &eval.Fault{Span: f.property.Span, Reason: reason, Limit: true}
	}
	var initial []stateID
	for state, err := range start.States() {
		if err != nil {
			return 0, err
		}
		if len(initial) == f.MaxStates {
			return 0, f.tooLarge()
		}
		initial = append(initial, f.number(state))
		if err := f.pay(); err != nil {
			return 0, err
		}
	}
	return f.closure(initial, "")
}

// Reply is how a service takes the events of one step.
type Reply struct {
	After Subset // after all of them or, if one is not followed, before that one

	// Refused says that no run of the service allows the event at Index among those of the step.
	Refused bool
	Index   int

	// Unknown, if set, says why it is not known whether the service allows that event.
	Unknown string
}

// Followed reports whether the service allows all the events.
func (r Reply) Followed() bool { return !r.Refused && r.Unknown == "" }

// Follow takes the events of one step of the implementing spec, hidden ones included.
func (f *Follower) Follow(before Subset, events []value.Event) (Reply, error) {
	for i, event := range events {
		if f.service.Hides(event) {
			continue
		}
		if isUndefined(event) {
			return Reply{After: before, Refused: true, Index: i}, nil
		}
		after, err := f.after(before, f.translate(event))
		if err != nil {
			return Reply{}, err
		}
		switch reached := f.subsets[after]; {
		case len(reached.states) > 0:
			before = after
		case reached.gap == "":
			return Reply{After: before, Refused: true, Index: i}, nil
		default:
			return Reply{After: before, Index: i, Unknown: fmt.Sprintf("%s cannot follow some history, but %s", f.Name(), reached.gap)}, nil
		}
	}
	return Reply{After: before}, nil
}

func (f *Follower) after(before Subset, event eventID) (Subset, error) {
	if known, found := f.afterEvent[observation{before, event}]; found {
		return known, nil
	}
	var targets []stateID
	gap := f.subsets[before].gap
	for _, member := range f.subsets[before].states {
		from, err := f.expanded(member)
		if err != nil {
			return 0, err
		}
		for _, edge := range from.showing(event) {
			if edge.cut == nil {
				targets = append(targets, edge.target)
			} else if gap == "" {
				gap = cutBy(edge.cut)
			}
		}
	}
	after, err := f.closure(targets, gap)
	if err == nil {
		f.afterEvent[observation{before, event}] = after
		f.owed += entryBytes
	}
	return after, err
}

// closure adds all that the states lead to without an event.
func (f *Follower) closure(from []stateID, gap string) (Subset, error) {
	var members []stateID
	f.visits++
	include := func(states []stateID) {
		for _, id := range states {
			if state := f.states[id]; state.visit != f.visits {
				state.visit = f.visits
				members = append(members, id)
			}
		}
	}
	include(from)
	for i := 0; i < len(members); i++ { //nolint:intrange // the list grows
		if len(members) > f.MaxStates {
			return 0, f.tooLarge()
		}
		state, err := f.expanded(members[i])
		if err != nil {
			return 0, err
		}
		if gap == "" {
			gap = state.gap
		}
		include(state.silent)
	}
	return f.intern(members, gap), f.pay()
}

// intern takes over a list of distinct states. Subsets that differ only in the words of their gaps are one.
func (f *Follower) intern(members []stateID, gap string) Subset {
	slices.Sort(members)
	key := []byte{byte(min(len(gap), 1))}
	for _, member := range members {
		key = binary.AppendUvarint(key, uint64(member))
	}
	if known, found := f.subsetNumbers[string(key)]; found {
		return known
	}
	number := Subset(len(f.subsets))
	f.subsetNumbers[string(key)] = number
	f.subsets = append(f.subsets, subset{members, gap})
	f.owed += 2*entryBytes + int64(len(key)) + 4*int64(cap(members))
	return number
}

func (f *Follower) tooLarge() *eval.Fault {
	reason := fmt.Sprintf("%s can be in more than %d states after one history, which is the limit", f.Name(), f.MaxStates)
	return &eval.Fault{Span: f.property.Span, Reason: reason, Limit: true}
}

// Rename returns the subset of the same histories with each node u renamed to to[u], which must be a symmetry of the
// service's rules.
func (f *Follower) Rename(before Subset, to []uint8) (Subset, error) {
	images := f.imagesUnder(to)
	members := slices.Clone(f.subsets[before].states)
	for i, member := range members {
		image, known := images[member]
		if !known {
			image = f.number(f.service.PermuteState(f.states[member].State, to))
			images[member] = image
			f.owed += entryBytes
		}
		members[i] = image
	}
	return f.intern(members, f.subsets[before].gap), f.pay()
}

// Allowed lists the events that the service can show next, in its own words and in the order of their nodes.
func (f *Follower) Allowed(after Subset) ([]Shown, error) {
	allowed := map[eventID]bool{}
	for _, member := range f.subsets[after].states {
		state, err := f.expanded(member)
		if err != nil {
			return nil, err
		}
		for _, edge := range state.edges {
			allowed[edge.event] = allowed[edge.event] || edge.cut == nil
		}
	}
	var events []value.Event
	for id, event := range f.events {
		if allowed[eventID(id)] {
			events = append(events, event)
		}
	}
	slices.SortFunc(events, compareEvents)
	shown := make([]Shown, len(events))
	for i, event := range events {
		shown[i] = Shown{Event: event, Text: f.service.FormatEvent(event)}
	}
	return shown, nil
}

// Trim forgets all but one subset once more than some bytes are held, and returns that subset's new number.
// It keeps the memory of a long walk from growing with its length.
func (f *Follower) Trim(kept Subset, mostBytes int64) Subset {
	if f.held+f.owed <= mostBytes {
		return kept
	}
	old := f.subsets[kept]
	states := f.states
	f.forgetStates()
	f.forgetSubsets()
	members := make([]stateID, len(old.states))
	for i, member := range old.states {
		members[i] = f.number(states[member].State)
	}
	return f.intern(members, old.gap)
}
