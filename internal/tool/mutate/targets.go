package mutate

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// targets says which of a spec's text is the protocol's own code, and what its names stand for. Ghosts, asserts,
// assumes and the defs that a property uses are no targets: a change there would alter the question, not the protocol.
type targets struct {
	code   []ir.Span            // a declaration that holds one of these is in use, and not replaced or dropped
	ghosts map[ir.Span]bool     // statements and expressions inside the code that only properties depend on
	names  map[ir.Span]*ir.Expr // the variable, local, self or enum value that stands there
	locals []*ir.Local
	root   bool // the rules mention root
}

func findTargets(spec *ir.Spec) *targets {
	t := &targets{ghosts: map[ir.Span]bool{}, names: map[ir.Span]*ir.Expr{}}
	claimed := defsOfClaims(spec)
	walker := ir.Walker{Visit: func(e *ir.Expr) {
		if e.Op == ir.OpCall && !claimed[e.Def] {
			t.code = append(t.code, e.Def.Body.Span)
			t.addLocals(e.Def.Params...)
		}
		t.noteName(e)
	}}
	for _, rule := range spec.Rules {
		t.addLocals(rule.Params...)
		t.addLocals(rule.Sender)
		if rule.When != nil {
			t.code = append(t.code, rule.When.Span)
			walker.Expr(rule.When)
		}
		t.addBlock(rule.Body, &walker)
	}
	for _, discard := range spec.Discards {
		t.addLocals(discard.Params...)
		t.addLocals(discard.Sender)
		t.code = append(t.code, discard.When.Span)
		walker.Expr(discard.When)
	}
	t.addBlock(spec.Init, &walker)
	if slices.ContainsFunc(spec.Rules, func(rule *ir.Rule) bool { return rule.Restart }) {
		t.addDurable(spec.Vars)
	}
	return t
}

// addDurable adds the variables that a restarting node reads from its disk.
func (t *targets) addDurable(vars []*ir.Var) {
	for _, v := range vars {
		if !v.Volatile && !v.Ghost {
			t.code = append(t.code, v.Init.Span)
		}
	}
}

// defsOfClaims finds the defs that something other than the protocol's code depends on.
func defsOfClaims(spec *ir.Spec) map[*ir.Def]bool {
	defs := map[*ir.Def]bool{}
	walker := ir.Walker{Visit: func(e *ir.Expr) {
		if e.Op == ir.OpCall {
			defs[e.Def] = true
		}
	}}
	for _, property := range spec.Properties {
		walker.Property(property)
	}
	for _, bound := range spec.Bounds {
		walker.Expr(bound.Cond)
	}
	for _, condition := range spec.Initially {
		walker.Expr(condition.Cond)
	}
	for _, rule := range spec.Rules {
		walker.Expr(rule.Assume)
		ir.EachStmt(rule.Body, func(stmt *ir.Stmt) {
			if servesClaims(stmt) {
				walker.Block([]*ir.Stmt{stmt})
			}
		})
	}
	return defs
}

func servesClaims(stmt *ir.Stmt) bool {
	return stmt.Ghost || stmt.Kind == ir.Assert || stmt.Kind == ir.Assign && stmt.Var.Ghost || stmt.Kind == ir.Let && stmt.Local.Ghost
}

// onlyServesClaims also covers a loop, a branch or a call that holds nothing else.
func onlyServesClaims(stmt *ir.Stmt) bool {
	inner := slices.Concat(stmt.Body, stmt.Else)
	return servesClaims(stmt) || len(inner) > 0 && !slices.ContainsFunc(inner, func(s *ir.Stmt) bool { return !onlyServesClaims(s) })
}

func (t *targets) addBlock(block []*ir.Stmt, walker *ir.Walker) {
	for _, stmt := range block {
		if onlyServesClaims(stmt) {
			t.ghosts[stmt.Span] = true
			continue
		}
		t.code = append(t.code, stmt.Span)
		t.addLocals(stmt.Local)
		t.addLocals(stmt.Params...)
		for _, operand := range stmt.Operands() {
			if isGhostField(stmt, operand) {
				t.ghosts[operand.Span] = true
			} else {
				walker.Expr(operand)
			}
		}
		t.addBlock(stmt.Body, walker)
		t.addBlock(stmt.Else, walker)
	}
}

func isGhostField(stmt *ir.Stmt, operand *ir.Expr) bool {
	field := slices.Index(stmt.Args, operand)
	return stmt.Kind == ir.Send && field >= 0 && stmt.Message.Fields[field].Ghost
}

func (t *targets) addLocals(locals ...*ir.Local) {
	for _, local := range locals {
		if local != nil && !local.Ghost {
			t.locals = append(t.locals, local)
		}
	}
}

func (t *targets) noteName(e *ir.Expr) {
	t.root = t.root || e.Op == ir.OpRoot
	t.addLocals(e.Local)
	// The walk goes from the outside in, and the self that a bare variable implies has the variable's span.
	isName := slices.Contains([]ir.Op{ir.OpVar, ir.OpGlobal, ir.OpLocal, ir.OpSelf, ir.OpRoot, ir.OpRoleNode, ir.OpLiteral}, e.Op)
	if isName && t.names[e.Span] == nil {
		t.names[e.Span] = e
	}
}

// inUse reports whether a declaration holds any of the protocol's code.
func (t *targets) inUse(declaration ir.Span) bool {
	return slices.ContainsFunc(t.code, func(code ir.Span) bool { return contains(declaration, code) })
}

func contains(outer, inner ir.Span) bool {
	return outer.File == inner.File && outer.Start <= inner.Start && inner.End <= outer.End
}
