package eval

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Effect is what one run of a rule's body does. After a fault it holds what was done until then.
type Effect struct {
	Vars    []value.Value // the node's variables afterwards
	Globals []value.Value // the global variables afterwards
	Sent    []value.Message
	Emitted []value.Event
	Choices []Choice
	Fault   *Fault
}

// Choice is the element that a choose statement took.
type Choice struct {
	Local *ir.Local
	Value value.Value
}

// Chooser returns the index of the option that a choose statement takes. There is at least one.
type Chooser func(local *ir.Local, options []value.Value) int

// Body runs statements at self, on that node's variables and the global ones. It changes neither list.
type Body func(vars, globals []value.Value, choose Chooser) Effect

// Body compiles the statements of a rule, or of init. Before running them, set self and bind the rule's locals.
func (ev *Evaluator) Body(block []*ir.Stmt) Body {
	run := ev.block(block)
	assignsGlobal := false
	ir.EachStmt(block, func(stmt *ir.Stmt) {
		assignsGlobal = assignsGlobal || stmt.Kind == ir.Assign && stmt.Var.Global
	})
	alone := value.State{Nodes: make([][]value.Value, ev.Size)}
	var effect Effect
	return func(vars, globals []value.Value, choose Chooser) Effect {
		effect = Effect{Vars: slices.Clone(vars), Globals: globals}
		if assignsGlobal {
			effect.Globals = slices.Clone(globals)
		}
		alone.Nodes[ev.self] = effect.Vars
		alone.Globals = effect.Globals
		ev.SetState(&alone)
		ev.begin()
		ev.effect = &effect
		ev.choose = choose
		run()
		ev.returned = false
		effect.Fault = ev.fault
		return effect
	}
}

// variable returns where the running body keeps a variable.
func (e *Effect) variable(v *ir.Var) *value.Value {
	if v.Global {
		return &e.Globals[v.Index]
	}
	return &e.Vars[v.Index]
}

func (ev *Evaluator) block(block []*ir.Stmt) func() {
	statements := compileAll(block, ev.statement)
	return func() {
		for _, statement := range statements {
			if ev.fault != nil || ev.returned {
				return
			}
			statement()
		}
	}
}

func (ev *Evaluator) statement(stmt *ir.Stmt) func() {
	switch stmt.Kind {
	case ir.Assign:
		return ev.assignment(stmt)
	case ir.Let:
		if stmt.Local.Type.Kind == ir.GraphType {
			return ev.letGraph(stmt)
		}
		return ev.binding(stmt.Local, ev.value(stmt.Value))
	case ir.If:
		return ev.conditional(stmt)
	case ir.For:
		return ev.loop(stmt.Local, stmt.Value, ev.block(stmt.Body))
	case ir.Choose:
		return ev.choice(stmt)
	case ir.Send:
		return ev.send(stmt)
	case ir.Call:
		return ev.procCall(stmt)
	case ir.Return:
		return func() { ev.returned = true }
	case ir.Assert:
		return ev.assertion(stmt)
	case ir.Emit:
		return ev.emit(stmt)
	}
	panic("a statement of an unknown kind")
}

func (ev *Evaluator) procCall(stmt *ir.Stmt) func() {
	var steps []func()
	for i, param := range stmt.Params {
		steps = append(steps, ev.binding(param, ev.checked(stmt.Args[i], param.Type, param.Name)))
	}
	steps = append(steps, ev.block(stmt.Body))
	return func() {
		for i := 0; i < len(steps) && ev.fault == nil; i++ {
			steps[i]()
		}
		ev.returned = false
	}
}

func (ev *Evaluator) assertion(stmt *ir.Stmt) func() {
	test := ev.cond(stmt.Value)
	failed := ev.failure(stmt.Span, "the assertion %s is false", stmt.Value.Span.Text())
	if stmt.Text != "" {
		failed = ev.failure(stmt.Span, "an assertion fails: %s", stmt.Text)
	}
	return func() {
		if !test() {
			failed()
		}
	}
}

func (ev *Evaluator) emit(stmt *ir.Stmt) func() {
	fields := make([]func() value.Value, len(stmt.Args))
	for i, field := range stmt.Event.Fields {
		fields[i] = ev.checked(stmt.Args[i], field.Type, field.Name)
		if ev.readsGhost(stmt.Args[i]) {
			fields[i] = ev.ghostly(fields[i])
		}
	}
	return func() {
		event := value.Event{Kind: stmt.Event.Index, Node: int(ev.self), Fields: make([]value.Value, len(fields))}
		for i, field := range fields {
			event.Fields[i] = field()
		}
		if ev.fits(uint64(len(ev.effect.Emitted)+1), &stmt.Span) && ev.fault == nil {
			ev.effect.Emitted = append(ev.effect.Emitted, event)
		}
	}
}

func (ev *Evaluator) readsGhost(e *ir.Expr) (ghost bool) {
	walker := ir.Walker{Visit: func(part *ir.Expr) {
		ghost = ghost || part.Var != nil && part.Var.Ghost || part.Op == ir.OpLocal && ev.slot(part.Local).ghost
	}}
	walker.Expr(e)
	return ghost
}

// forgive reports whether the ghost computation that has just run faulted, and lets the rule go on if so.
func (ev *Evaluator) forgive() bool {
	if ev.fault == nil || ev.fault.Limit {
		return false
	}
	ev.fault = nil
	return true
}

// ghostly turns a fault in compute into an undefined value.
func (ev *Evaluator) ghostly(compute func() value.Value) func() value.Value {
	return func() value.Value {
		if ev.fault != nil {
			return value.Undefined
		}
		if v := compute(); !ev.forgive() {
			return v
		}
		return value.Undefined
	}
}

func (ev *Evaluator) binding(local *ir.Local, compute func() value.Value) func() {
	s := ev.slot(local)
	s.ghost = local.Ghost || ev.inGhost
	if s.ghost {
		compute = ev.ghostly(compute)
	}
	return func() { s.set(compute()) }
}

func (ev *Evaluator) letGraph(stmt *ir.Stmt) func() {
	s := ev.slot(stmt.Local)
	graph := ev.graph(stmt.Value)
	ghost := stmt.Local.Ghost || ev.inGhost
	s.graph = newGraph(ev.Size)
	return func() {
		s.graph.copy(graph())
		s.undefined = ghost && ev.forgive()
	}
}

func (ev *Evaluator) assignment(stmt *ir.Stmt) func() {
	v := stmt.Var
	if !ev.Ghosts.HoldsVar(v) {
		return func() {}
	}
	var positions []int
	update := ev.update(stmt, stmt.Path, v.Type, &positions)
	undefined := ev.failure(stmt.Span, "%s is undefined", v.Name)
	compute := func() value.Value {
		old := *ev.effect.variable(v)
		positions = positions[:0]
		if old.IsUndefined() && len(stmt.Path) > 0 {
			undefined()
			positions = append(positions, NoPosition)
			return old
		}
		return update(old)
	}
	if v.Ghost {
		compute = ev.ghostly(compute)
	}
	return func() {
		updated := compute()
		ev.noteWrite(v, positions)
		if ev.fault == nil {
			*ev.effect.variable(v) = updated
			ev.touch()
		}
	}
}

// update compiles the replacement of the part of a value that the path selects. It appends where that is to positions.
func (ev *Evaluator) update(stmt *ir.Stmt, path []ir.Selector, t *ir.Type, positions *[]int) func(old value.Value) value.Value {
	if len(path) == 0 {
		compute := ev.checked(stmt.Value, t, stmt.Var.Name)
		return func(value.Value) value.Value { return compute() }
	}
	selector := path[0]
	if selector.Index == nil {
		inner := ev.update(stmt, path[1:], t.Record.Fields[selector.Field].Type, positions)
		return func(old value.Value) value.Value {
			*positions = append(*positions, selector.Field)
			return old.With(selector.Field, inner(old.At(selector.Field)))
		}
	}
	key := ev.word(selector.Index)
	inner := ev.update(stmt, path[1:], t.Elem, positions)
	return func(old value.Value) value.Value {
		at := ev.position(old, key(), selector.Index)
		*positions = append(*positions, at)
		if at == NoPosition {
			return old
		}
		return old.With(at, inner(old.At(at)))
	}
}

func (ev *Evaluator) conditional(stmt *ir.Stmt) func() {
	outer := ev.inGhost
	ghost := outer || stmt.Ghost
	ev.inGhost = ghost
	test := ev.cond(stmt.Value)
	then := ev.block(stmt.Body)
	otherwise := ev.block(stmt.Else)
	ev.inGhost = outer
	return func() {
		switch passed := test(); {
		case ghost && ev.forgive():
			ir.EachStmt([]*ir.Stmt{stmt}, func(inner *ir.Stmt) {
				if inner.Kind == ir.Assign {
					*ev.effect.variable(inner.Var) = value.Undefined
					ev.noteWrite(inner.Var, nil)
				}
			})
			ev.touch()
		case passed:
			then()
		default:
			otherwise()
		}
	}
}

func (ev *Evaluator) choice(stmt *ir.Stmt) func() {
	s := ev.slot(stmt.Local)
	collection := ev.value(stmt.Value)
	t := ev.Type(stmt.Value.Type)
	empty := ev.failure(stmt.Span, "%s is empty, so there is nothing to choose", stmt.Value.Span.Text())
	return func() {
		options := t.Elements(collection())
		if len(options) == 0 {
			empty()
		}
		if ev.fault == nil {
			chosen := options[ev.choose(stmt.Local, options)]
			ev.effect.Choices = append(ev.effect.Choices, Choice{stmt.Local, chosen})
			s.set(chosen)
		}
	}
}

func (ev *Evaluator) send(stmt *ir.Stmt) func() {
	kind := stmt.Message
	to := ev.word(stmt.Value)
	fields := make([]func() value.Value, len(stmt.Args))
	for i, field := range kind.Fields {
		fields[i] = ev.checked(stmt.Args[i], field.Type, field.Name)
		if !ev.Ghosts.HoldsField(kind, i) {
			fields[i] = func() value.Value { return value.Undefined }
		} else if field.Ghost {
			fields[i] = ev.ghostly(fields[i])
		}
	}
	return func() {
		items := make([]value.Value, value.MessageHeader+len(fields))
		for i, field := range fields {
			items[value.MessageHeader+i] = field()
		}
		items[0], items[1] = value.Word(ev.self), value.Word(to())
		if ev.fits(uint64(len(ev.effect.Sent)+1), &stmt.Span) && ev.fault == nil {
			ev.effect.Sent = append(ev.effect.Sent, value.Message(value.Compound(int64(kind.Index), items)))
		}
	}
}

// Initial compiles the values that a global variable, or one of self's, can start with, without repeats.
func (ev *Evaluator) Initial(v *ir.Var) func() ([]value.Value, *Fault) {
	compute := ev.value(v.Init)
	source := ev.Type(v.Init.Type)
	declared := ev.TypeOf(v)
	undefined := []value.Value{value.Undefined}
	return entry(ev, func() []value.Value {
		if !ev.Ghosts.HoldsVar(v) || !ev.Plays(int(ev.self), v.Role) {
			return undefined
		}
		options := []value.Value{compute()}
		if v.InitIn {
			options = value.Set(slices.Clone(source.Elements(options[0]))).Items()
		}
		if len(options) == 0 {
			ev.fail(v.Init.Span, "%s is empty, so %s has no initial value", v.Init.Span.Text(), v.Name)
		}
		for _, option := range options {
			if ev.fault == nil && !declared.Contains(option) {
				ev.fail(v.Init.Span, "the initial value %s is outside the type of %s, %s",
					declared.Format(option, ev.Graph.Names), v.Name, declared)
			}
		}
		if v.Ghost && ev.forgive() {
			return undefined
		}
		return options
	})
}
