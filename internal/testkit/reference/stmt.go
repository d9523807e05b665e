package reference

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// run is one way through a rule's body, as far as it has come.
type run struct {
	scope
	sent    []value
	faulted bool
}

// block runs statements on each run. Under the condition of a ghost, nothing may fault the step.
func block(runs []run, statements []*ir.Stmt, underGhost bool) []run {
	for _, stmt := range statements {
		var results []run
		for _, r := range runs {
			if r.faulted || faults(func() { results = append(results, r.statement(stmt, underGhost)...) }) {
				results = append(results, run{faulted: true})
			}
		}
		runs = results
	}
	return runs
}

func (r run) statement(stmt *ir.Stmt, underGhost bool) []run {
	switch stmt.Kind {
	case ir.Assign:
		variable := stmt.Var
		r.store(variable, r.kept(variable, variable.Ghost, func() value {
			return r.replaced(r.now.vars[r.self].items[variable.Index], variable.Type, stmt.Path, stmt.Value)
		}))
	case ir.Let:
		r.scope = r.bind(stmt.Local, computed(stmt.Local.Ghost || underGhost, func() value { return r.eval(stmt.Value) }))
	case ir.If:
		return r.branch(stmt, stmt.Ghost || underGhost)
	case ir.For:
		runs := []run{r}
		for _, element := range r.eval(stmt.Value).items {
			runs = block(mapped(runs, func(turn run) run { return turn.let(stmt.Local, element) }), stmt.Body, underGhost)
		}
		return runs
	case ir.Choose:
		options := set(r.eval(stmt.Value).items).items
		need(len(options) > 0)
		return mapped(options, func(option value) run { return r.let(stmt.Local, option) })
	case ir.Send:
		r.sent = append(slices.Clip(r.sent), r.message(stmt))
	case ir.Call:
		for i, param := range stmt.Params {
			r = r.let(param, computed(param.Ghost || underGhost, func() value { return r.checked(r.eval(stmt.Args[i]), param.Type) }))
		}
		return block([]run{r}, stmt.Body, underGhost)
	}
	return []run{r}
}

func (r run) let(local *ir.Local, v value) run {
	r.scope = r.bind(local, v)
	return r
}

func (r run) branch(stmt *ir.Stmt, ghost bool) []run {
	cond := computed(ghost, func() value { return r.eval(stmt.Value) })
	switch {
	case cond.shape == undefinedShape:
		ir.EachStmt([]*ir.Stmt{stmt}, func(inner *ir.Stmt) {
			if inner.Kind == ir.Assign {
				r.store(inner.Var, undefined)
			}
		})
		return []run{r}
	case cond.n != 0:
		return block([]run{r}, stmt.Body, ghost)
	default:
		return block([]run{r}, stmt.Else, ghost)
	}
}

func (r run) message(send *ir.Stmt) value {
	parts := []value{node(r.self), r.eval(send.Value)}
	for i, field := range send.Message.Fields {
		parts = append(parts, r.kept(field, field.Ghost, func() value { return r.checked(r.eval(send.Args[i]), field.Type) }))
	}
	return value{shape: messageShape, n: int64(send.Message.Index), items: parts}
}

func (r *run) store(variable *ir.Var, v value) {
	changed := *r.now
	changed.vars = slices.Clone(changed.vars)
	changed.vars[r.self] = changed.vars[r.self].with(variable.Index, v)
	r.now = &changed
}

// replaced returns old, of the type t, with the value of e at the end of the path.
func (s scope) replaced(old value, t *ir.Type, path []ir.Selector, e *ir.Expr) value {
	if len(path) == 0 {
		return s.checked(s.eval(e), t)
	}
	defined(old)
	switch first, rest := path[0], path[1:]; t.Kind {
	case ir.RecordType:
		return old.with(first.Field, s.replaced(old.items[first.Field], t.Record.Fields[first.Field].Type, rest, e))
	case ir.MapType:
		i := position(old, s.eval(first.Index))
		pair := old.items[i]
		return old.with(i, pair.with(1, s.replaced(pair.items[1], t.Elem, rest, e)))
	default:
		i := s.eval(first.Index).n
		return old.with(int(i), s.replaced(item(old, i), t.Elem, rest, e))
	}
}

func computed(ghost bool, compute func() value) value {
	if ghost {
		return orUndefined(compute)
	}
	return compute()
}

// kept computes what the state keeps of a variable or a field.
func (in *instance) kept(p place, ghost bool, compute func() value) value {
	if !in.holds(p, ghost) {
		return undefined
	}
	return computed(ghost, compute)
}
