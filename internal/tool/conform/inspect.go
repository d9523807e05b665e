package conform

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
)

// checkedKinds are the kinds of property that are checked along a log. Invariants come first, so that they all share
// one look at a state.
var checkedKinds = []ir.PropertyKind{ir.Invariant, ir.Step, ir.Implements}

// selectProperties returns the named properties or, with no names, all that can be checked.
func selectProperties(spec *ir.Spec, names []string) ([]*ir.Property, error) {
	var checkable []*ir.Property
	for _, kind := range checkedKinds {
		for _, property := range spec.Properties {
			if property.Kind == kind {
				checkable = append(checkable, property)
			}
		}
	}
	known := append(claim.Names(checkable), ir.WellFormed)
	for _, name := range names {
		switch other := spec.Property(name); {
		case slices.Contains(known, name):
		case other != nil:
			return nil, fmt.Errorf("%s: %s is a %s property, and a log is checked only against invariants, step properties and services",
				other.Span, name, other.Kind)
		default:
			return nil, fmt.Errorf("the spec has no property %.40q%s", name, jsonvalue.Hint(name, known))
		}
	}
	unwanted := func(property *ir.Property) bool { return len(names) > 0 && !slices.Contains(names, property.Name) }
	return slices.DeleteFunc(checkable, unwanted), nil
}

// inspect checks the properties and the bounds on the steps that lead from one trail to a longer one, and marks the
// trails with what it finds. With a nil since it starts at the initial state. It returns false at a limit.
func (m *matcher) inspect(t, since *trail) bool {
	if t.prev == since {
		return m.inspectLast(t)
	}
	start := -1
	if since != nil {
		start = since.length
	}
	for _, prefix := range t.last(t.length - start - 1) {
		if !m.inspectLast(prefix) {
			return false
		}
	}
	return true
}

func (m *matcher) inspectLast(t *trail) bool {
	if t.prev != nil {
		t.marks = t.prev.marks
	}
	if t.broken != nil {
		return true
	}
	m.Look(machine.Scene{State: t.state})
	m.markExcursion(t)
	for _, property := range m.properties {
		if property.Kind == ir.Implements || property.Kind == ir.Step && !m.lookAtStep(t, property) {
			continue
		}
		holds, fault := m.Holds(property.Cond)
		if m.note(fault) {
			return false
		}
		if !holds {
			t.broken = &violation{property, t}
			return true
		}
	}
	return m.inspectEvents(t)
}

func (m *matcher) markExcursion(t *trail) {
	for _, bound := range m.bounds {
		if t.beyond != nil {
			return
		}
		if inside, _ := m.Holds(bound.Cond); !inside {
			t.beyond = &excursion{bound, t.lastEntry()}
		}
	}
}

// lookAtStep sets the scene for a step property, if it speaks of the trail's last step.
func (m *matcher) lookAtStep(t *trail, property *ir.Property) bool {
	if t.prev == nil || !machine.Sees(property, t.step) {
		return false
	}
	scene := machine.Scene{State: t.prev.state, Next: t.state}
	if property.On != nil {
		scene.Move = &t.step.Move
		scene.Self = t.step.Node
	}
	m.Look(scene)
	return true
}
