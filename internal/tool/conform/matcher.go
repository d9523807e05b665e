package conform

import (
	"fmt"
	"iter"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
)

// faultMode says where a search lets the network lose and duplicate messages.
type faultMode uint8

const (
	noFaults faultMode = iota

	// lateFaults has a fault only just before the receive that needs it. That explains every log that can be
	// explained, as long as no assume or property looks at the network in between.
	lateFaults

	allFaults
)

// matcher finds the steps of one instance that agree with an entry.
type matcher struct {
	*machine.Runner
	budget     *budget
	properties []*ir.Property
	bounds     []*ir.Bound
	start      [][][]value.Value // for each node and variable, the initial values that the log leaves

	mode  faultMode
	limit *eval.Fault // the first limit that made a search skip something
	key   []byte
}

// initials yields a trail for each initial state.
func (m *matcher) initials() iter.Seq[*trail] {
	return func(yield func(*trail) bool) {
		vars := len(m.Spec.Vars)
		for values := range value.Product(slices.Concat(m.start...)) {
			state := &value.State{Nodes: make([][]value.Value, m.Size)}
			for node := range state.Nodes {
				state.Nodes[node] = values[node*vars : (node+1)*vars]
			}
			if !yield(&trail{state: state}) {
				return
			}
		}
	}
}

// note reports whether a fault is a limit of the checker, and remembers it.
func (m *matcher) note(fault *eval.Fault) bool {
	if fault == nil || !fault.Limit {
		return false
	}
	if m.limit == nil {
		m.limit = fault
	}
	return true
}

// concerns reports whether the entry could be about a message.
func (e *entry) concerns(message value.Message) bool {
	return message.To() == e.node && message.Kind() == e.rule.Message.Index &&
		(e.from == anyNode || e.from == message.From()) && agrees(e.fields, message.Fields())
}

// moves lists the moves that the entry could be, enabled or not.
func (m *matcher) moves(s *value.State, e *entry) (moves []machine.Move) {
	move := machine.Move{Rule: e.rule, Node: e.node}
	if e.rule.Kind == ir.Receive {
		for move.Message = range m.Deliverable(s) {
			if e.concerns(move.Message) {
				moves = append(moves, move)
			}
		}
		return moves
	}
	if len(e.rule.Params) == 0 {
		return []machine.Move{move}
	}
	for move.Args = range m.arguments(e) {
		moves = append(moves, move)
	}
	return moves
}

// arguments fills in, in every way, the parameters that the entry leaves out.
func (m *matcher) arguments(e *entry) iter.Seq[[]value.Value] {
	types := m.ParamTypes(e.rule)
	options := make([][]value.Value, len(types))
	none := func(func([]value.Value) bool) {}
	for _, g := range e.fields {
		if !jsonvalue.Within(types[g.index], g.value) {
			return none
		}
		options[g.index], types[g.index] = []value.Value{g.value}, nil
	}
	open := slices.DeleteFunc(slices.Clone(types), func(t *value.Type) bool { return t == nil })
	switch count := value.CountTuples(open, value.MaxItems); {
	case count == 0:
		return none
	case count > value.MaxItems:
		reason := fmt.Sprintf("%s leaves more than %d combinations of the parameters of %s open, which is the limit",
			e.Place, value.MaxItems, e.rule.Name)
		m.note(&eval.Fault{Span: e.rule.Span, Reason: reason, Limit: true})
		return none
	}
	for i, t := range types {
		if t != nil {
			options[i] = t.Values()
		}
	}
	return value.Product(options)
}

// follow appends each way to go on from a trail with a step that agrees with the entry.
func (m *matcher) follow(found []*trail, t *trail, e *entry) []*trail {
	for _, move := range m.moves(t.state, e) {
		found = m.take(found, t, move, e)
	}
	if m.mode != lateFaults || e.rule.Kind != ir.Receive {
		return found
	}
	for message := range m.Deliverable(t.state) {
		if message.To() == e.node && (e.from == anyNode || e.from == message.From()) {
			found = m.followWithFaults(found, t, e, message)
		}
	}
	return found
}

func (m *matcher) take(found []*trail, t *trail, move machine.Move, e *entry) []*trail {
	for step := range m.Outcomes(t.state, move) {
		if m.note(step.Fault); step.Fault == nil && agrees(e.vars, step.Vars) {
			found = append(found, t.then(step, e))
		}
	}
	return found
}

// followWithFaults receives a duplicate of the message or, under fifo, one behind it after those in front are lost.
func (m *matcher) followWithFaults(found []*trail, t *trail, e *entry, head value.Message) []*trail {
	for lost := false; ; lost = true {
		if receive := (machine.Move{Rule: e.rule, Node: e.node, Message: head}); e.concerns(head) {
			if lost {
				found = m.take(found, t, receive, e)
			}
			if doubled := m.mishap(t, machine.Duplicate, head); doubled != nil {
				found = m.take(found, doubled, receive, e)
			}
		}
		if !m.Config.Fifo {
			return found
		}
		if t = m.mishap(t, machine.Lose, head); t == nil {
			return found
		}
		next, exists := slices.BinarySearchFunc(t.state.Messages, head, value.CompareChannels)
		if !exists {
			return found
		}
		head = t.state.Messages[next]
	}
}

// mishap loses or duplicates a message, or returns nil if the network may not.
func (m *matcher) mishap(t *trail, kind machine.MoveKind, message value.Message) *trail {
	step := m.Take(t.state, machine.Move{Kind: kind, Node: message.To(), Message: message}, nil)
	if step == nil || m.note(step.Fault) {
		return nil
	}
	return t.then(step, nil)
}

// mishaps appends each fault that can happen next, if the search has them at any time.
func (m *matcher) mishaps(found []*trail, t *trail) []*trail {
	if m.mode != allFaults {
		return found
	}
	for message := range m.Deliverable(t.state) {
		for _, kind := range []machine.MoveKind{machine.Lose, machine.Duplicate} {
			if next := m.mishap(t, kind, message); next != nil {
				found = append(found, next)
			}
		}
	}
	return found
}

// faulting returns the violation of well_formed that an entry leads to, if it does.
func (m *matcher) faulting(t *trail, e *entry) *violation {
	for _, move := range m.moves(t.state, e) {
		for step := range m.Outcomes(t.state, move) {
			if step.Fault != nil && !step.Fault.Limit {
				return &violation{at: t.then(step, e)}
			}
		}
	}
	return nil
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
		t.broken, t.beyond = t.prev.broken, t.prev.beyond
	}
	if t.broken != nil {
		return true
	}
	m.Look(machine.Scene{State: t.state})
	for _, bound := range m.bounds {
		if t.beyond != nil {
			break
		}
		if inside, _ := m.Holds(bound.Cond); !inside {
			t.beyond = &excursion{bound, t.lastEntry()}
		}
	}
	for _, property := range m.properties {
		if property.Kind == ir.Step {
			if t.prev == nil || !machine.Sees(property, t.step) {
				continue
			}
			scene := machine.Scene{State: t.prev.state, Next: t.state}
			if property.On != nil {
				scene.Move, scene.Self = &t.step.Move, t.step.Node
			}
			m.Look(scene)
		}
		if holds, fault := m.Holds(property.Cond); m.note(fault) {
			return false
		} else if !holds {
			t.broken = &violation{property, t}
			break
		}
	}
	return true
}

// keyOf returns bytes that are equal for trails with the same future. They are good until the next call.
func (m *matcher) keyOf(t *trail, positions []int32) []byte {
	m.key = value.AppendKey(m.key[:0], value.Bool(t.broken != nil))
	for _, position := range positions {
		m.key = value.AppendKey(m.key, value.Word(int(position)))
	}
	m.key = t.state.AppendKey(m.key)
	return m.key
}
