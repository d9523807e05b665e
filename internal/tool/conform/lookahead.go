package conform

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// lookahead spares the search for a history most of its silent steps.
//
// An event is sealed in a state if nothing that happens before it can change whether, and with what result, its node
// shows it. That is so if the node has no silent step left, and each rule that may emit the event keeps to the node's
// own variables. In a register, a call is sealed, and so is a return once its operation has taken effect. Then:
//
//   - A silent step just before a sealed event can as well come after it, and need not be tried here.
//   - A state in which a node's next event is sealed, and cannot be shown, is a dead end, however late that event is.
//
// Checkers of linearizability do the same when they let an operation take effect as late as possible, and only with the
// result that it is known to return.
type lookahead struct {
	*matcher
	emitters emitters
	canSeal  [][]bool // by node and kind of event: what the text of the rules decides of being sealed

	// An outlook depends only on the variables of the event's node, so each is worked out once.
	outlooks map[*entry]map[string]outlook
	locals   []byte // scratch for their keys
}

// outlook is what a state tells of a node's next event.
type outlook uint8

const (
	unsealed   outlook = iota
	possible           // sealed, and a step may show it
	impossible         // sealed, and no step shows it
)

func newLookahead(m *matcher, emitters emitters) *lookahead {
	l := &lookahead{matcher: m, emitters: emitters, canSeal: make([][]bool, m.Size), outlooks: map[*entry]map[string]outlook{}}
	// Each of these lets one node's step depend on another's variables, or changes a node that has no step left.
	assumes := slices.ContainsFunc(m.Spec.Rules, func(rule *ir.Rule) bool { return rule.Assume != nil })
	entangled := assumes || len(m.Spec.Bounds) > 0 || len(m.Spec.Discards) > 0 || m.Budget(machine.Crash) > 0
	for node := range m.Size {
		for _, event := range m.Spec.Events {
			breaksSeal := func(rule *ir.Rule) bool { return m.Plays(node, rule.Role) && l.breaksSeal(rule, event) }
			l.canSeal[node] = append(l.canSeal[node], !entangled && !slices.ContainsFunc(m.Spec.Rules, breaksSeal))
		}
	}
	return l
}

// breaksSeal reports whether other nodes can have a say in an event, by way of this rule at the event's node.
func (l *lookahead) breaksSeal(rule *ir.Rule, event *ir.Event) bool {
	emitter := &l.emitters[rule.Index]
	if emitter.mayBeginWith(event) && !keepsToItsNode(rule) {
		return true
	}
	othersCanEnable := rule.Kind == ir.Receive || readsGlobal(func(w *ir.Walker) { w.Expr(rule.When) })
	return !emitter.always && othersCanEnable
}

func keepsToItsNode(rule *ir.Rule) bool {
	reachesOut := rule.Kind == ir.Receive || readsGlobal(func(w *ir.Walker) { w.Rule(rule) })
	ir.EachStmt(rule.Body, func(stmt *ir.Stmt) {
		reachesOut = reachesOut || stmt.Kind == ir.Send || stmt.Kind == ir.Assign && stmt.Var.Global
	})
	return !reachesOut
}

func readsGlobal(walk func(*ir.Walker)) bool {
	found := false
	walk(&ir.Walker{Visit: func(e *ir.Expr) { found = found || e.Op == ir.OpGlobal }})
	return found
}

// outlookFor looks at an entry's event, given that it is the next of its node.
func (l *lookahead) outlookFor(s *value.State, e *entry) outlook {
	if !l.canSeal[e.Node][e.Emits[0].Event.Index] {
		return unsealed
	}
	l.locals = value.AppendKey(l.locals[:0], s.Nodes[e.Node]...)
	if known, found := l.outlooks[e][string(l.locals)]; found {
		return known
	}
	result := impossible
	if l.hasSilentStep(s, e.Node) {
		result = unsealed
	} else if l.mayShow(s, e) {
		result = possible
	}
	if l.outlooks[e] == nil {
		l.outlooks[e] = map[string]outlook{}
	}
	l.outlooks[e][string(l.locals)] = result
	return result
}

// hasSilentStep counts a guard that faults as true.
func (l *lookahead) hasSilentStep(s *value.State, node int) bool {
	silentThere := func(move machine.Move) bool {
		return move.Rule != nil && move.Node == node && l.emitters.maybeSilent(move)
	}
	for move, fault := range l.CandidatesAt(s, value.NodeSet(0).With(node), silentThere) {
		if fault != nil {
			return true
		}
		if enabled, fault := l.Guard(s, move); enabled || fault != nil {
			return true
		}
	}
	return false
}

// mayShow reports whether a step begins with the entry's event, or faults, and so might have.
func (l *lookahead) mayShow(s *value.State, e *entry) bool {
	for _, move := range l.showing(l.emitters, s, e) {
		for step := range l.Outcomes(s, move) {
			if step.Fault != nil || len(step.Emitted) > 0 && describes(e, step.Emitted[0]) {
				return true
			}
		}
	}
	return false
}
