package explicit

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// watchlist holds what must be so in every state, arranged so that most states are cleared without evaluating
// anything. It only ever clears states: one that it suspects has its properties evaluated in full.
type watchlist struct {
	tables      *packed.Tables
	kinds       map[*ir.Message]bool // that any group reads
	links       uint64               // of a grid: those that can hold such messages
	groups      []*clauseGroup
	projections []*packed.Projection // each has a lane for each of the next few groups

	// Clauses of the form "forall v in nodes: p", where p reads only v, are evaluated once for each local.
	perNode  []func(node int) bool
	ev       *eval.Evaluator
	suspects []bool // by code, then node
	seen     []uint32
}

// clause is an expression that must not fault, and must not have the value that would be news.
type clause struct {
	expr                  *ir.Expr
	mustHold, mustNotHold bool
}

// clauseGroup is the clauses that read the same part of the state.
type clauseGroup struct {
	reads   *eval.Reads
	clauses []clause
}

func newWatchlist(tables *packed.Tables, ev *eval.Evaluator, clauses []clause) *watchlist {
	w := &watchlist{tables: tables, ev: ev, kinds: map[*ir.Message]bool{}, seen: make([]uint32, tables.Size)}
	for _, c := range clauses {
		w.add(c)
	}
	for groups := range slices.Chunk(w.groups, packed.Lanes) {
		var reads []*eval.Reads
		for _, group := range groups {
			reads = append(reads, group.reads)
		}
		w.projections = append(w.projections, tables.NewProjection(reads))
	}
	w.update()
	return w
}

func (w *watchlist) add(c clause) {
	e := c.expr
	switch {
	case c.mustHold && e.Op == ir.OpAnd:
		w.add(clause{expr: e.Args[0], mustHold: true})
		w.add(clause{expr: e.Args[1], mustHold: true})
		return
	case c.mustHold && e.Op == ir.OpForall && !w.tables.ReadsCells(eval.ReadsOf(e)) && e.Args[0].Op == ir.OpAll && e.Args[0].Type.IsNodeSet() &&
		readsOnly(e.Args[1], e.Local, map[[2]any]bool{}):
		test := w.ev.Cond(e.Args[1])
		bind := w.ev.Binder(e.Local)
		w.perNode = append(w.perNode, func(node int) bool {
			bind(value.Word(node))
			holds, fault := test()
			return holds && fault == nil
		})
		return
	}
	reads := eval.ReadsOf(e)
	maps.Copy(w.kinds, reads.Kinds)
	at := slices.IndexFunc(w.groups, func(g *clauseGroup) bool { return g.reads.Covers(reads) && reads.Covers(g.reads) })
	if at < 0 {
		at = len(w.groups)
		w.groups = append(w.groups, &clauseGroup{reads: reads})
	}
	w.groups[at].clauses = append(w.groups[at].clauses, c)
}

// readsOnly reports whether e reads nothing of the state but one node's variables. The node may be nil.
func readsOnly(e *ir.Expr, node *ir.Local, visited map[[2]any]bool) bool {
	isNode := func(e *ir.Expr) bool { return e.Op == ir.OpLocal && e.Local == node }
	if e.Op == ir.OpBag || e.Op == ir.OpQuiet || e.Op == ir.OpDown || e.Op == ir.OpGlobal || e.Op == ir.OpVar && !isNode(e.Args[0]) {
		return false
	}
	if e.Op == ir.OpCall {
		var param *ir.Local
		if at := slices.IndexFunc(e.Args, isNode); at >= 0 {
			param = e.Def.Params[at]
		}
		if key := [2]any{e.Def, param}; !visited[key] {
			visited[key] = true
			if !readsOnly(e.Def.Body, param, visited) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(e.Args, func(arg *ir.Expr) bool { return !readsOnly(arg, node, visited) })
}

// update takes in what the tables have learnt.
func (w *watchlist) update() {
	for _, projection := range w.projections {
		projection.Update(w.tables)
	}
	if len(w.perNode) == 0 {
		return
	}
	nodes := w.tables.Size
	alone := &value.State{Nodes: make([][]value.Value, nodes)}
	for node := range nodes {
		for w.seen[node] < w.tables.Codes(node) {
			w.seen[node]++
			at := int(w.seen[node])*nodes + node
			w.suspects = append(w.suspects, make([]bool, max(0, at+1-len(w.suspects)))...)
			alone.Nodes[node] = w.tables.Vars(node, w.seen[node])
			w.ev.SetState(alone)
			w.suspects[at] = slices.ContainsFunc(w.perNode, func(holds func(int) bool) bool { return !holds(node) })
		}
	}
}

// watcher is one goroutine's use of a watchlist.
type watcher struct {
	list    *watchlist
	memos   []*packed.Memo
	clauses [][]func() bool // by group
}

func (w *watchlist) newWatcher(ev *eval.Evaluator) watcher {
	result := watcher{list: w}
	for _, projection := range w.projections {
		result.memos = append(result.memos, w.tables.NewMemo(projection))
	}
	for _, group := range w.groups {
		var clauses []func() bool
		for _, c := range group.clauses {
			test := ev.Cond(c.expr)
			clauses = append(clauses, func() bool {
				holds, fault := test()
				return fault == nil && (holds && !c.mustNotHold || !holds && !c.mustHold)
			})
		}
		result.clauses = append(result.clauses, clauses)
	}
	return result
}

// clears reports whether a state is certainly no news. It calls look before it evaluates anything.
func (w *watcher) clears(v *packed.Vector, look func()) bool {
	if suspects := w.list.suspects; suspects != nil {
		for node, code := range v.Locals {
			if suspects[int(code)*len(v.Locals)+node] {
				return false
			}
		}
	}
	for i, memo := range w.memos {
		for unknown := memo.Unknown(v); unknown != 0; unknown &= unknown - 1 {
			lane := bits.TrailingZeros(unknown)
			look()
			for _, fine := range w.clauses[i*packed.Lanes+lane] {
				if !fine() {
					return false
				}
			}
			memo.Remember(lane)
		}
	}
	return true
}
