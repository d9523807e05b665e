package explicit

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// serial is the search that decides a serializable property. Its vectors hold the concurrent state, the serial one,
// the difference between the messages that they have sent, and the difference between requests and grants.
type serial struct {
	*space
	property           *ir.Property
	requested, granted []uint32 // each node's tokens
	keepsGhosts        bool     // the request's assume may read ghosts of the serial state
	maxDifference      int
	lastDepth          int

	expanders []*serialExpander
	learning  *serialExpander

	violation *sighting
	refused   bool // the violation is a step from its state, after which the serial execution cannot request
	doubt     doubt
}

func newSerial(sp *space, property *ir.Property, lastDepth int) *serial {
	s := &serial{space: sp, property: property, lastDepth: lastDepth, maxDifference: maxDifference(sp.Size)}
	for node := range sp.Size {
		s.requested = append(s.requested, sp.Token(packed.Requested, node))
		s.granted = append(s.granted, sp.Token(packed.Granted, node))
	}
	assumed := eval.ReadsOf(property.Request.Assume)
	for v := range assumed.Vars {
		s.keepsGhosts = s.keepsGhosts || v.Ghost
	}
	s.keepsGhosts = s.keepsGhosts || len(assumed.Items) > 0
	s.relayout()
	s.learning = s.newExpander(sp.learner)
	return s
}

func (s *serial) newExpander(worker *packed.Worker) *serialExpander {
	return &serialExpander{stepper: stepper{Worker: worker, space: s.space}, search: s, mismatch: noState, refusal: noState}
}

func (s *serial) NewExpander() statespace.Expander {
	s.expanders = append(s.expanders, s.newExpander(s.NewWorker()))
	return s.expanders[len(s.expanders)-1]
}

func (s *serial) Learn(key []uint64) error {
	s.learning.Expand(0, key, 0, nil)
	return s.Account()
}

func (s *serial) Widen() (func(old, widened []uint64), error) { return s.relayout(), nil }

func (s *serial) Commit(graph *statespace.Graph, depth int) error {
	mismatch := noState
	refusal := noState
	for _, x := range s.expanders {
		s.doubt.note(x.doubt)
		mismatch = earliest(mismatch, x.mismatch)
		refusal = earliest(refusal, x.refusal)
		x.mismatch = noState
		x.refusal = noState
	}
	// A mismatch is one step shorter than a refusal at the same depth.
	if mismatch != noState && (s.violation == nil || s.refused && s.violation.depth == depth) {
		s.violation = &sighting{depth: depth, path: s.path(graph, mismatch)}
		s.refused = false
	} else if refusal != noState && s.violation == nil {
		s.violation = &sighting{depth: depth, path: s.path(graph, refusal)}
		s.refused = true
	}
	if s.violation != nil || s.doubt.final {
		s.lastDepth = min(s.lastDepth, depth)
	}
	return nil
}

func (s *serial) Proceed(depth int) bool { return depth <= s.lastDepth }

// successor is the search's successorFunc.
func (s *serial) successor(from *packed.Vector, t packed.Transition) *packed.Vector {
	if !s.learning.advance(0, from, t) {
		return nil
	}
	return &s.learning.next
}

// serialExpander is one goroutine's share of the search.
type serialExpander struct {
	stepper
	search      *serial
	transitions []packed.Transition
	turn        turn

	mismatch, refusal int // the first states that show them, or noState
	doubt             doubt
}

func (x *serialExpander) Expand(state int, key []uint64, _ uint32, out *statespace.Successors) bool {
	// The serial execution lists transitions too, so these need a copy.
	x.transitions = append(x.transitions[:0], x.transitionsOf(key)...)
	if !x.Missed && x.isComparable(&x.current, x.transitions) && !x.agrees(&x.current) {
		x.mismatch = earliest(x.mismatch, state)
	}
	for _, t := range x.transitions {
		if !x.Missed && x.advance(state, &x.current, t) {
			x.emit(out)
		}
	}
	return !x.Missed
}

// isComparable reports whether nothing is in transit, no action is enabled and each request is granted.
func (x *serialExpander) isComparable(v *packed.Vector, transitions []packed.Transition) bool {
	return !x.hasAny(v, packed.InTransit, packed.Requested, packed.Granted) &&
		!slices.ContainsFunc(transitions, isInternal)
}

func (x *serialExpander) agrees(v *packed.Vector) bool {
	for node := range x.Size {
		here := x.RealCode(node, v.Locals[node])
		there := x.RealCode(node, v.Locals[x.Size+node])
		// A node that is down has another code, which is no difference in its variables.
		if here != there && !value.EqualLists(x.Vars(node, here), x.Vars(node, there)) {
			return false
		}
	}
	return !x.hasAny(v, packed.SerialInTransit, packed.Surplus, packed.Deficit)
}

func (x *serialExpander) hasAny(v *packed.Vector, tags ...packed.Tag) bool {
	return slices.ContainsFunc(v.Items, func(id uint32) bool { return slices.Contains(tags, x.Tag(id)) })
}

// advance sets next to the vector after a transition, and reports whether there is one.
func (x *serialExpander) advance(state int, from *packed.Vector, t packed.Transition) bool {
	switch cut, fault := x.take(from, t); {
	case x.Missed || cut >= 0:
		return false
	case fault != nil:
		x.doubt.note(doubt{state, fault.Error(), fault.Limit})
		return false
	case t.Move.Rule == nil:
		return true
	}
	s := x.search
	node := int(t.Node)
	x.countSent(t.Sent, packed.Surplus, packed.Deficit)
	if t.Move.Rule == s.property.Request {
		x.offset(s.requested[node], s.granted[node])
	}
	if t.Move.Rule == s.property.Grant {
		x.offset(s.granted[node], s.requested[node])
		switch refused, reason := x.serve(node); {
		case x.Missed:
			return false
		case refused:
			x.refusal = earliest(x.refusal, state)
			return false
		case reason != "":
			x.doubt.note(doubt{state: state, reason: reason})
			return false
		}
	}
	if len(x.next.Items) > s.maxDifference && len(x.next.Items)-x.InTransit(&x.next) > s.maxDifference {
		x.doubt.note(tooDifferent(state, s.maxDifference))
		return false
	}
	return !x.Missed
}

// countSent counts messages for one side of the difference.
func (x *serialExpander) countSent(sent []uint32, side, otherSide packed.Tag) {
	for _, id := range sent {
		id = x.RealItem(id)
		x.offset(x.Retag(id, side), x.Retag(id, otherSide))
	}
}

// offset adds an item to next, unless its opposite is there to cancel.
func (x *serialExpander) offset(id, opposite uint32) {
	if at := slices.Index(x.next.Items, opposite); at >= 0 {
		x.next.Items = slices.Delete(x.next.Items, at, at+1)
	} else {
		x.next.Items = x.Insert(x.next.Items, id)
	}
}

// serve gives a node its turn in next's serial state.
func (x *serialExpander) serve(node int) (refused bool, reason string) {
	state := &x.turn.state
	state.Locals = append(state.Locals[:0], x.next.Locals[x.Size:]...)
	state.Items = state.Items[:0]
	kept := x.next.Items[:0]
	for _, id := range x.next.Items {
		if x.Tag(id) == packed.SerialInTransit {
			state.Items = x.Insert(state.Items, x.Retag(id, packed.InTransit))
		} else {
			kept = append(kept, id)
		}
	}
	x.next.Items = kept
	if x.Missed {
		return false, ""
	}
	refused, reason = x.takeTurn(node)
	if refused || reason != "" || x.Missed {
		return refused, reason
	}
	copy(x.next.Locals[x.Size:], state.Locals)
	for _, id := range state.Items {
		x.next.Items = x.Insert(x.next.Items, x.Retag(id, packed.SerialInTransit))
	}
	x.countSent(x.turn.sent, packed.Deficit, packed.Surplus)
	return false, ""
}
