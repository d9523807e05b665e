package machine

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
)

// footprint is what a rule touches beyond its own node's variables and its message.
type footprint struct {
	reads, writes []*ir.Var // global variables, of those that the state holds
	mayBlock      bool      // it sends to a channel that refuses a send when it is full

	// entangled says that it may fail to commute with any step at all: it has an assume, it sends where there is a
	// capacity or a discard, or it assigns a global that a discard reads.
	entangled bool
}

func (m *Machine) traceFootprints() {
	var conditions []*ir.Expr
	for _, discard := range m.Spec.Discards {
		conditions = append(conditions, discard.When)
	}
	readByDiscards := eval.ReadsOf(conditions...).Vars
	var discardGlobals []*ir.Var
	for _, v := range m.Spec.Globals {
		if readByDiscards[v] {
			discardGlobals = append(discardGlobals, v)
		}
	}
	for _, rule := range m.Spec.Rules {
		f := m.footprintOf(rule)
		f.entangled = f.entangled || overlap(f.writes, discardGlobals)
		m.footprints = append(m.footprints, f)
	}
}

func (m *Machine) footprintOf(rule *ir.Rule) footprint {
	f := footprint{entangled: rule.Assume != nil}
	walker := ir.Walker{Visit: func(e *ir.Expr) {
		if e.Op == ir.OpGlobal && m.Ghosts.HoldsVar(e.Var) {
			f.reads = append(f.reads, e.Var)
		}
	}}
	walker.Rule(rule)
	ir.EachStmt(rule.Body, func(stmt *ir.Stmt) {
		if stmt.Kind == ir.Assign && stmt.Var.Global && m.Ghosts.HoldsVar(stmt.Var) {
			f.writes = append(f.writes, stmt.Var)
		}
		if stmt.Kind == ir.Send {
			channel := m.ChannelOfKind(stmt.Message)
			f.mayBlock = f.mayBlock || channel.Blocks()
			f.entangled = f.entangled || channel.Bounded() || m.Discardable(stmt.Message.Index)
		}
	})
	return f
}

func (m *Machine) footprint(move Move) footprint {
	if move.Rule != nil {
		return m.footprints[move.Rule.Index]
	}
	return footprint{entangled: move.Kind != Drop} // the others share a budget
}

func overlap(a, b []*ir.Var) bool {
	return slices.ContainsFunc(a, func(v *ir.Var) bool { return slices.Contains(b, v) })
}

// Independent reports whether two moves are sure to commute: neither disables the other or changes what it does, one
// enables the other only by sending its message, and both orders end in one state. False is always a safe answer.
//
// It looks only at their kinds, rules and nodes. It leaves out bounds, and the order of events in a history.
func (m *Machine) Independent(a, b Move) bool {
	first, second := m.footprint(a), m.footprint(b)
	return a.Node != b.Node && !first.entangled && !second.entangled &&
		!overlap(first.writes, second.writes) && !overlap(first.writes, second.reads) && !overlap(first.reads, second.writes)
}

// Private reports whether a move is Independent of every private move at another node. It looks only at the move's
// kind and rule.
func (m *Machine) Private(move Move) bool {
	f := m.footprint(move)
	return !f.entangled && len(f.writes) == 0
}

// Coupled reports whether nodes affect each other by more than messages, assumes and the budgets of the environment:
// that is, through a global variable, a capacity or a discard. If not, every rule without an assume is Private.
func (m *Machine) Coupled() bool {
	for _, rule := range m.Spec.Rules {
		unassuming := *rule
		unassuming.Assume = nil
		if f := m.footprintOf(&unassuming); f.entangled || len(f.writes) > 0 {
			return true
		}
	}
	return false
}
