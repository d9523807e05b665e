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
}

func newLookahead(m *matcher, emitters emitters) *lookahead {
	l := &lookahead{matcher: m, emitters: emitters, canSeal: make([][]bool, m.Size)}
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

// sealed reports whether an entry's event is sealed, given that it is the next of its node.
func (l *lookahead) sealed(s *value.State, e *entry) bool {
	if !l.canSeal[e.Node][e.Emits[0].Event.Index] {
		return false
	}
	silentThere := func(move machine.Move) bool {
		return move.Rule != nil && move.Node == e.Node && l.emitters.maybeSilent(move)
	}
	for move, fault := range l.Candidates(s, silentThere) {
		if fault != nil {
			return false
		}
		if enabled, fault := l.Guard(s, move); enabled || fault != nil {
			return false
		}
	}
	return true
}

// rulesOut reports whether no execution from a state has the entry's event as the next of its node.
func (l *lookahead) rulesOut(s *value.State, e *entry) bool {
	if !l.sealed(s, e) {
		return false
	}
	for _, move := range l.showing(l.emitters, s, e) {
		for step := range l.Outcomes(s, move) {
			if step.Fault != nil || len(step.Emitted) > 0 && describes(e, step.Emitted[0]) {
				return false
			}
		}
	}
	return true
}
