package translate

import (
	"maps"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// loop takes a short list turn by turn. A loop over any number of nodes is taken all at once, which is right only if
// no turn can tell whether another has run.
func (t *translator) loop(stmt *ir.Stmt) {
	domain := t.compute(false, func() *value { return t.value(stmt.Value) })
	elements := t.elements(domain, stmt.Value.Type)
	if ordered, known := inOrder(t.withElements(domain, elements)); known {
		t.takeTurns(stmt, ordered)
		return
	}
	if !t.independentTurns(stmt) {
		t.giveUp("a loop in which one turn depends on another")
	}
	before := t.state.clone()
	refusedFirst := t.refusedFirst
	t.takeTurns(stmt, elements)
	t.refusedFirst = refusedFirst // a turn that was taken later here may really come first, and fault
	t.at = stmt.Span
	for v, content := range t.state.written {
		if content.undefined != t.read(before, v, before.actor).undefined {
			t.giveUp("a loop in which one turn can make a ghost undefined for the others")
		}
	}
}

func (t *translator) takeTurns(stmt *ir.Stmt, elements []member) {
	for _, m := range elements {
		m = t.renamed(m)
		t.locals[stmt.Local] = m.element
		if len(m.Vars) == 0 {
			t.branch(m.Guard, stmt.Body)
		} else {
			t.allAtOnce(stmt, m)
		}
	}
}

// independentTurns reports whether a loop runs to its end, and touches what it assigns only at its own element.
func (t *translator) independentTurns(loop *ir.Stmt) bool {
	isElement := func(e *ir.Expr) bool { return e != nil && e.Op == ir.OpLocal && e.Local == loop.Local }
	independent := true
	assigned := map[*ir.Var]bool{}
	ir.EachStmt(loop.Body, func(stmt *ir.Stmt) {
		if stmt.Kind == ir.Assign && t.Ghosts.HoldsVar(stmt.Var) {
			assigned[stmt.Var] = true
			ownEntry := stmt.Var.Type.Kind == ir.MapType && len(stmt.Path) > 0 && isElement(stmt.Path[0].Index)
			independent = independent && ownEntry && loop.Value.Type.Kind == ir.SetType
		}
		// On a set or a bounded channel, what becomes of a message depends on those before it on its link.
		if stmt.Kind == ir.Send && (stmt.Message.Channel.Capacity != nil || t.order(stmt.Message) == ir.Set) {
			independent = independent && isElement(stmt.Value) && loop.Value.Type.Kind == ir.SetType
		}
		independent = independent && stmt.Kind != ir.Return
	})
	ownEntries := map[*ir.Expr]bool{}
	walker := ir.Walker{Visit: func(e *ir.Expr) {
		if e.Op == ir.OpIndex && isElement(e.Args[1]) {
			ownEntries[e.Args[0]] = true
		}
		independent = independent && (!assigned[e.Var] || ownEntries[e])
	}}
	walker.Block(loop.Body)
	return independent
}

// allAtOnce runs a loop's body for a whole family of elements.
func (t *translator) allAtOnce(stmt *ir.Stmt, turn member) {
	outer := t.control
	before := t.state.clone()
	t.scope = slices.Concat(outer.scope, turn.Vars)
	faults := t.faultsOf(func() { t.branch(turn.Guard, stmt.Body) })
	t.failIf(t.Exists(turn.Vars, faults))
	outer.refused = t.Exists(turn.Vars, t.refused)
	t.control = outer
	t.at = stmt.Span

	for _, kind := range t.spec.Messages {
		if bag, changed := t.state.bags[kind]; changed {
			held := len(t.bag(before, kind))
			t.state.bags[kind] = slices.Concat(bag[:held], spread(turn.Vars, bag[held:]))
		}
	}
	for _, v := range slices.SortedFunc(maps.Keys(t.state.written), byDeclaration) {
		if t.state.written[v] != before.written[v] {
			t.state.written[v] = t.allEntries(t.read(before, v, before.actor), t.state.written[v], turn)
		}
	}
}

func byDeclaration(a, b *ir.Var) int { return a.Span.Start - b.Span.Start }

// spread repeats some members for each value of the variables that they depend on.
func spread(vars []term, members []member) []member {
	return mapped(members, func(m member) member {
		m.Vars = slices.Concat(vars, m.Vars)
		return m
	})
}

// allEntries returns a map in which each turn has changed its own entry, as one turn did.
func (t *translator) allEntries(old, changed *value, turn member) *value {
	if changed.undefined != old.undefined || !slices.Equal(turn.Vars, []term{turn.element.word}) {
		t.giveUp("a loop that assigns in this way")
	}
	key := t.Var(old.table.key.Sort)
	item := t.with(t.itemAt(changed.table, turn.Vars[0]), turn.Vars[0], key)
	return t.newValue(value{kind: ir.MapType, table: &table{key, t.hasKey(old.table, key), item}}).withUndefined(old.undefined)
}
