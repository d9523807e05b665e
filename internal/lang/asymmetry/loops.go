package asymmetry

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// orderedLoop says why stmt is a loop over a set of nodes whose effect may depend on the order of its turns,
// or returns "". Turns commute if each has its own channel and its own part of each variable that the loop writes.
func orderedLoop(stmt *ir.Stmt) string {
	if stmt.Kind != ir.For || stmt.Value.Type.Kind == ir.SeqType || !stmt.Value.Type.HoldsNode() {
		return ""
	}
	l := loop{own: aliases{stmt.Local: true}, positions: map[*ir.Var][]int{}, called: map[call]bool{}}
	ir.EachStmt(stmt.Body, l.effect)
	ir.EachStmt(stmt.Body, func(inner *ir.Stmt) {
		for _, operand := range inner.Operands() {
			l.read(operand, l.own, inner.Var)
		}
	})
	if faultRacesRefusal(stmt) {
		l.fail("one turn may fault while another finds its channel full")
	}
	if l.fault == "" {
		return ""
	}
	return "loops over nodes in the order of their numbers, and " + l.fault
}

// aliases are the locals that are known to hold the node of the current turn.
type aliases map[*ir.Local]bool

func (a aliases) has(e *ir.Expr) bool {
	for e != nil && e.Op == ir.OpConvert {
		e = e.Args[0]
	}
	return e != nil && e.Op == ir.OpLocal && a[e.Local]
}

type loop struct {
	own aliases
	// positions gives, for each variable written, the places in its path where every access has the turn's node.
	positions map[*ir.Var][]int
	called    map[call]bool
	fault     string
}

// call is all that matters about one use of a def, so that each is looked at once.
type call struct {
	def     *ir.Def
	ownArgs string
	target  *ir.Var
}

func (l *loop) fail(format string, args ...any) {
	if l.fault == "" {
		l.fault = fmt.Sprintf(format, args...)
	}
}

func (l *loop) effect(stmt *ir.Stmt) {
	switch stmt.Kind {
	case ir.Let:
		l.own[stmt.Local] = l.own.has(stmt.Value)
	case ir.Call:
		for i, param := range stmt.Params {
			l.own[param] = l.own.has(stmt.Args[i])
		}
	case ir.Send:
		if !l.own.has(stmt.Value) {
			l.fail("sends to a node other than the loop's")
		}
	case ir.Assign:
		if _, written := l.positions[stmt.Var]; !written {
			for position := range stmt.Path {
				l.positions[stmt.Var] = append(l.positions[stmt.Var], position)
			}
		}
		if !l.narrow(stmt.Var, stmt.Path, l.own) {
			l.fail("two turns may assign the same part of %s", stmt.Var.Name)
		}
	case ir.If, ir.For, ir.Assert:
	case ir.Choose:
		l.fail("makes a choice in each turn")
	case ir.Return:
		l.fail("may return before the last turn")
	case ir.Emit:
		l.fail("emits its events in that order")
	default:
		l.fail("its turns may not commute")
	}
}

// narrow keeps the positions at which this access too has the turn's node, and reports whether any is left.
func (l *loop) narrow(variable *ir.Var, path []ir.Selector, own aliases) bool {
	l.positions[variable] = slices.DeleteFunc(l.positions[variable], func(position int) bool {
		return position >= len(path) || !own.has(path[position].Index)
	})
	return len(l.positions[variable]) > 0
}

// read checks every access in e, which is an operand of an assignment to target, or of another statement if that is nil.
func (l *loop) read(e *ir.Expr, own aliases, target *ir.Var) {
	var path []ir.Selector
	for ; e.Op == ir.OpIndex || e.Op == ir.OpField; e = e.Args[0] {
		var selector ir.Selector
		if e.Op == ir.OpIndex {
			selector.Index = e.Args[1]
			l.read(selector.Index, own, target)
		}
		path = slices.Insert(path, 0, selector)
	}
	if _, written := l.positions[e.Var]; (e.Op == ir.OpVar || e.Op == ir.OpGlobal) && written {
		// A fault in one turn makes all of a ghost undefined, which the later turns would pass on and the earlier not.
		if !l.narrow(e.Var, path, own) || e.Var.Ghost && e.Var != target {
			l.fail("one turn may read what another writes to %s", e.Var.Name)
		}
	}
	for _, arg := range e.Args {
		l.read(arg, own, target)
	}
	if e.Op == ir.OpCall {
		l.readDef(e, own, target)
	}
}

func (l *loop) readDef(e *ir.Expr, own aliases, target *ir.Var) {
	params := aliases{}
	ownArgs := make([]byte, len(e.Args))
	for i, arg := range e.Args {
		if own.has(arg) {
			params[e.Def.Params[i]] = true
			ownArgs[i] = 1
		}
	}
	if key := (call{e.Def, string(ownArgs), target}); !l.called[key] {
		l.called[key] = true
		l.read(e.Def.Body, params, target)
	}
}
