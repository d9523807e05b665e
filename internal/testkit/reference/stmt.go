package reference

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// status says whether a run goes on and, if not, why.
type status uint8

const (
	running  status = iota
	returned        // until the end of the innermost call
	faulted
	refused // a full channel turned a send away, so this is no step
)

// run is one way through a rule's body, as far as it has come. Its state has all its effects so far.
type run struct {
	scope
	status  status
	sent    []value
	emitted []event
}

// event is one entry of a history. A field that rests on an undefined ghost is undefined.
type event struct {
	kind   *ir.Event
	node   int
	fields []value
}

// block runs statements on each run. Under the condition of a ghost, nothing may fault the step.
func block(runs []run, statements []*ir.Stmt, underGhost bool) []run {
	for _, stmt := range statements {
		var results []run
		for _, r := range runs {
			if r.status != running {
				results = append(results, r)
			} else if faults(func() { results = append(results, r.statement(stmt, underGhost)...) }) {
				results = append(results, run{status: faulted})
			}
		}
		runs = results
	}
	return runs
}

func (r run) statement(stmt *ir.Stmt, underGhost bool) []run {
	switch stmt.Kind {
	case ir.Assign:
		r.store(stmt.Var, r.kept(stmt.Var, stmt.Var.Ghost, func() value {
			return r.replaced(r.now.get(r.self, stmt.Var), stmt.Var.Type, stmt.Path, stmt.Value)
		}))
	case ir.Let:
		r = r.let(stmt.Local, computed(stmt.Local.Ghost || underGhost, func() value { return r.eval(stmt.Value) }))
	case ir.If:
		return r.branch(stmt, stmt.Ghost || underGhost)
	case ir.For:
		return r.loop(stmt, underGhost)
	case ir.Choose:
		options := set(r.eval(stmt.Value).items).items
		need(len(options) > 0)
		return mapped(options, func(option value) run { return r.let(stmt.Local, option) })
	case ir.Send:
		r.send(r.message(stmt))
	case ir.Call:
		return r.call(stmt, underGhost)
	case ir.Return:
		r.status = returned
	case ir.Assert:
		need(r.test(stmt.Value))
	case ir.Emit:
		r.emitted = append(slices.Clip(r.emitted), r.event(stmt))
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
	case cond.isTrue():
		return block([]run{r}, stmt.Body, ghost)
	default:
		return block([]run{r}, stmt.Else, ghost)
	}
}

func (r run) loop(stmt *ir.Stmt, underGhost bool) []run {
	runs := []run{r}
	for _, element := range r.eval(stmt.Value).items {
		turns := mapped(runs, func(turn run) run { return turn.let(stmt.Local, element) })
		runs = block(turns, stmt.Body, underGhost)
	}
	return runs
}

func (r run) call(stmt *ir.Stmt, underGhost bool) []run {
	for i, param := range stmt.Params {
		r = r.let(param, computed(param.Ghost || underGhost, func() value { return r.checked(r.eval(stmt.Args[i]), param.Type) }))
	}
	ends := block([]run{r}, stmt.Body, underGhost)
	for i, end := range ends {
		if end.status == returned {
			ends[i].status = running
		}
	}
	return ends
}

func (r run) message(send *ir.Stmt) value {
	parts := []value{node(r.self), r.eval(send.Value)}
	for i, field := range send.Message.Fields {
		parts = append(parts, r.kept(field, field.Ghost, func() value { return r.checked(r.eval(send.Args[i]), field.Type) }))
	}
	return value{shape: messageShape, n: int64(send.Message.Index), items: parts}
}

func (r *run) send(m value) {
	r.sent = append(slices.Clip(r.sent), m)
	switch {
	case r.isRepeat(r.now, m):
	case r.hasRoom(r.now, m):
		r.now = r.now.withTransit(r.arranged(append(slices.Clip(r.now.transit), m)))
	case !r.channel(m).Lossy:
		r.status = refused
	}
}

func (r run) event(emit *ir.Stmt) event {
	made := event{kind: emit.Event, node: r.self}
	for i, field := range emit.Event.Fields {
		arg := emit.Args[i]
		made.fields = append(made.fields, computed(readsGhost(arg), func() value { return r.checked(r.eval(arg), field.Type) }))
	}
	return made
}

func (r *run) store(variable *ir.Var, v value) { r.now = r.now.withVar(r.self, variable, v) }

// replaced returns old, of the type t, with the value of e at the end of the path.
func (s scope) replaced(old value, t *ir.Type, path []ir.Selector, e *ir.Expr) value {
	if len(path) == 0 {
		return s.checked(s.eval(e), t)
	}
	defined(old)
	first, rest := path[0], path[1:]
	switch t.Kind {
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

// computed runs a computation, whose fault only makes the result undefined if that is a ghost.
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
