package packed

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Vector is a state. No number in it is 0.
type Vector struct {
	Locals []uint32 // the code of each node's local; those of a second state that is searched with it may follow
	Cells  []uint32 // the code of each cell's value
	Items  []uint32 // by rank, so that the messages in transit come first
}

// Set makes v a copy of other.
func (v *Vector) Set(other *Vector) {
	v.Locals = append(v.Locals[:0], other.Locals...)
	v.Cells = append(v.Cells[:0], other.Cells...)
	v.Items = append(v.Items[:0], other.Items...)
}

// Compare orders vectors with equally many locals.
func (v *Vector) Compare(other *Vector) int {
	if order := slices.Compare(v.Locals, other.Locals); order != 0 {
		return order
	}
	if order := slices.Compare(v.Cells, other.Cells); order != 0 {
		return order
	}
	return slices.Compare(v.Items, other.Items)
}

// Encode interns a state. No worker may be running.
func (t *Tables) Encode(s *value.State) *Vector {
	v := &Vector{}
	for node, vars := range s.Nodes {
		v.Locals = append(v.Locals, t.internLocal(node, t.undivided(vars), s.Down.Has(node)))
	}
	for index := range t.cells {
		c := &t.cells[index]
		v.Cells = append(v.Cells, t.internCell(index, *c.in(c.variablesOf(s))))
	}
	for _, message := range s.Messages {
		v.Items = t.Insert(v.Items, t.internMessage(message))
	}
	for _, fault := range machine.Budgeted() {
		for range fault.Spent(s) {
			v.Items = t.Insert(v.Items, t.spentItem(fault.Kind))
		}
	}
	return v
}

// View makes s show a vector's first state. It overwrites what an earlier View put into s, the parts of values too.
// Expressions can be evaluated on the result, but its messages are not in a state's order, and it counts no faults.
func (t *Tables) View(v *Vector, s *value.State) {
	if s.Nodes == nil {
		t.prepareView(s)
	}
	s.Down = 0
	for node := range s.Nodes {
		l := &t.locals[t.index(node, v.Locals[node])]
		s.Down |= value.NodeSet(flag(l.down)) << (node & 63)
		if len(t.nodeVars) == 0 {
			s.Nodes[node] = l.vars
			continue
		}
		for _, variable := range t.keptWhole {
			s.Nodes[node][variable] = l.vars[variable]
		}
	}
	for index, code := range v.Cells {
		c := &t.cells[index]
		*c.in(c.variablesOf(s)) = c.values[code]
	}
	s.Messages = s.Messages[:0]
	for _, id := range v.Items {
		if it := &t.items[id]; it.tag == InTransit {
			s.Messages = append(s.Messages, it.message())
		}
	}
}

// Decode returns a vector's first state.
func (t *Tables) Decode(v *Vector) *value.State {
	s := &value.State{}
	t.View(v, s)
	t.SortMessages(s.Messages)
	for _, fault := range machine.Budgeted() {
		fault.SetSpent(s, t.timesSpent(v, fault.Kind))
	}
	return s
}
