package translate

import (
	"context"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Start translates the initial states, as a step with no state before it. Its faults are the errors that the spec has
// on some number of nodes.
func (s System) Start(ctx context.Context) (*Step, error) {
	t := newTranslator(ctx, s)
	step := &Step{t: t}
	return step, t.try(func() { t.start(step) })
}

func (t *translator) start(step *Step) {
	rolesFit := t.declareRoles()
	errors := t.faultsOf(func() {
		t.failIf(t.faultsOf(t.initialState))
		t.discard()
	})
	step.after = t.state
	step.runs = t.Not(errors)
	kept := t.True
	for _, initially := range t.spec.Initially {
		holds, faults := t.test(initially.Cond)
		kept = t.And(kept, holds)
		errors = t.Or(errors, faults)
	}
	within, _ := t.withinBounds()
	errors = t.Or(errors, t.And(kept, t.Not(within)))
	step.Continues = t.And(kept, t.Not(errors))

	// The nodes that may crash can depend on the roles, and so are looked at apart from the constants.
	t.checkDeclarations()
	constantErrors := t.Or(t.setupFaults, t.Not(rolesFit))
	t.setupFaults = t.False
	t.mayCrash()
	step.Faults = []term{constantErrors, t.Or(t.setupFaults, errors)}
}

// declareRoles divides the nodes among the roles, and says that their counts allow it.
func (t *translator) declareRoles() (fit term) {
	roles := t.spec.Roles
	if len(roles) == 0 {
		return t.True
	}
	fit = t.True
	total := t.Number(0)
	sizes := mapped(roles, func(role *ir.Role) term {
		if role.Count == nil {
			return t.Number(1)
		}
		return t.wordOf(t.constant(role.Count))
	})
	for _, size := range sizes {
		fit = t.And(fit, t.Le(t.Number(0), size))
		total = t.Add(total, size)
	}
	t.hasRole = t.Roles(mapped(roles, func(role *ir.Role) string { return role.Name }), sizes)
	for _, role := range roles {
		if role.Count == nil {
			t.define("The one node of the role "+role.Name, func() term {
				t.roleNodes[role] = t.function(role.Name, t.Node, nil)
				return t.plays(t.roleNodes[role], role)
			})
		}
	}
	return t.And(fit, t.Eq(total, t.N))
}

// initialState makes the state at hand any that the declared values and the init blocks can give.
func (t *translator) initialState() {
	t.state = t.newState()
	base := t.state.base
	for _, kind := range t.spec.Messages {
		base.bags[kind] = nil
	}
	for _, v := range t.spec.Globals {
		base.vars[v] = t.declaredValue(v)
	}

	// One node, a variable, stands for all.
	t.self = base.node
	t.state.actor = t.self
	t.scope = []term{t.self}
	faults := t.faultsOf(func() {
		for _, v := range t.spec.Vars {
			t.state.written[v] = t.declaredValue(v)
		}
		t.run(t.spec.Init)
	})
	t.failIf(t.Exists(t.scope, t.Or(faults, t.refused)))
	for v, content := range t.state.written {
		base.vars[v] = content
	}
	for kind, sent := range t.state.bags {
		base.bags[kind] = spread(t.scope, sent)
	}
	t.scope = nil
	t.state = &state{base: base, bags: map[*ir.Message][]member{}, down: t.state.down}
}

// declaredValue returns what a variable's declaration gives it at self.
func (t *translator) declaredValue(v *ir.Var) (content *value) {
	if !t.Ghosts.HoldsVar(v) {
		return t.blank(v.Type).withUndefined(t.True)
	}
	faults := t.faultsOf(func() {
		if !v.InitIn {
			content = t.checked(v.Init, v.Type)
			return
		}
		options := t.value(v.Init)
		t.failIf(t.Not(t.every(options.members, func(option *value) term { return t.within(option, v.Type) })))
		content = t.choice(v.Name, options.members, v.Type)
	})
	if v.Ghost {
		t.noteUndefined(Ghost{Var: v}, t.And(t.plays(t.self, v.Role), faults))
		return content.withUndefined(faults)
	}
	t.failIf(t.And(t.plays(t.self, v.Role), faults))
	return content
}

// checkDeclarations evaluates every constant expression of the spec, for its faults.
func (t *translator) checkDeclarations() {
	spec := t.spec
	for _, c := range spec.Consts {
		t.namedConstant(c)
	}
	for _, channel := range spec.Channels {
		if channel.Capacity != nil {
			t.checkCount(t.constant(channel.Capacity))
		}
	}
	t.checkCount(t.crashBudget())

	var fields []*ir.Field
	for _, record := range spec.Records {
		fields = append(fields, record.Fields...)
	}
	for _, kind := range spec.Messages {
		fields = append(fields, kind.Fields...)
	}
	for _, event := range spec.Events {
		fields = append(fields, event.Fields...)
	}
	for _, field := range fields {
		t.checkType(field.Type)
	}
	for _, v := range slices.Concat(spec.Vars, spec.Globals) {
		t.checkType(v.Type)
	}
	for _, param := range parameters(spec) {
		t.checkType(param.Type)
	}
}

func parameters(spec *ir.Spec) []*ir.Local {
	var params []*ir.Local
	ofCalls := func(stmt *ir.Stmt) { params = append(params, stmt.Params...) }
	for _, def := range spec.Defs {
		params = append(params, def.Params...)
	}
	for _, rule := range spec.Rules {
		params = append(params, rule.Params...)
		ir.EachStmt(rule.Body, ofCalls)
	}
	ir.EachStmt(spec.Init, ofCalls)
	return params
}

func (t *translator) checkType(of *ir.Type) {
	if of == nil {
		return
	}
	if of.Lo != nil {
		t.ends(of)
	}
	if of.Max != nil {
		t.checkCount(t.constant(of.Max))
	}
	t.checkType(of.Elem)
	t.checkType(of.Key)
}

func (t *translator) checkCount(count *value) {
	t.setupFaults = t.Or(t.setupFaults, t.Lt(t.wordOf(count), t.Number(0)))
}
