package resolve

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

func (c *checker) block(block []*syntax.Stmt) []*ir.Stmt {
	defer c.scope()()
	var checked []*ir.Stmt
	for _, s := range block {
		checked = append(checked, c.statement(s))
	}
	return checked
}

func (c *checker) statement(s *syntax.Stmt) *ir.Stmt {
	c.grow(1, 0, s.Span)
	stmt := &ir.Stmt{Kind: s.Kind, Span: s.Span}
	switch s.Kind {
	case ir.Assign:
		c.assignment(stmt, s)
	case ir.Let:
		ghost := c.ghostIn(func() { stmt.Local, stmt.Value = c.letBinding(s.Name, s.Value) })
		stmt.Local.Ghost = ghost != nil || c.ghostGuard != nil
		c.bind(stmt.Local)
	case ir.If:
		c.conditional(stmt, s)
	case ir.For:
		c.loop(stmt, s)
	case ir.Choose:
		c.unguarded("`choose`", s.Span)
		c.withoutGhosts("decide what `choose` picks from", func() {
			c.runOver(stmt, c.binding(s.Name, c.expr(s.Value), "a set or a sequence", ir.SetType, ir.SeqType))
		})
	case ir.Send:
		c.send(stmt, s)
	case ir.Call:
		c.inline(stmt, s)
	case ir.Return:
		c.unguarded("`return`", s.Span)
	case ir.Assert:
		c.unguarded("`assert`", s.Span)
		c.withoutGhosts("be asserted", func() { stmt.Value = c.typed(s.Value, boolType) })
		stmt.Text = s.Text
	case ir.Emit:
		c.emit(stmt, s)
	}
	return stmt
}

// runOver makes a choose or a loop run over a collection, and brings its name into scope.
func (c *checker) runOver(stmt *ir.Stmt, binding ir.Binding) {
	stmt.Value = binding.Domain
	stmt.Local = binding.Local
	c.bind(binding.Local)
}

func (c *checker) conditional(stmt *ir.Stmt, s *syntax.Stmt) {
	outer := c.ghostGuard
	if ghost := c.ghostIn(func() { stmt.Value = c.typed(s.Value, boolType) }); outer == nil {
		c.ghostGuard = ghost
	}
	stmt.Ghost = c.ghostGuard != nil
	stmt.Body = c.block(s.Body)
	stmt.Else = c.block(s.Else)
	c.ghostGuard = outer
}

func (c *checker) loop(stmt *ir.Stmt, s *syntax.Stmt) {
	c.unguarded("`for`", s.Span)
	defer c.scope()()
	c.withoutGhosts("decide what `for` runs over", func() { c.runOver(stmt, c.orderedBinding(s.Name, c.expr(s.Value))) })
	stmt.Body = c.block(s.Body)
}

func (c *checker) send(stmt *ir.Stmt, s *syntax.Stmt) {
	c.unguarded("`send`", s.Span)
	c.withoutGhosts("decide where a message goes", func() { stmt.Value = c.typed(s.Value, nodeType) })
	kind := c.find(values, "message", s.Name, "message")
	if kind == nil || !c.fits(s.Name, len(s.Args), len(kind.message.Fields), "field", kind.decl) {
		c.checkAlone(s.Args)
		return
	}
	stmt.Message = kind.message
	for i, field := range kind.message.Fields {
		check := func() { stmt.Args = append(stmt.Args, c.typed(s.Args[i], field.Type)) }
		if field.Ghost {
			check()
		} else {
			c.withoutGhosts("be sent in the field `"+field.Name+"`", check)
		}
	}
}

func (c *checker) emit(stmt *ir.Stmt, s *syntax.Stmt) {
	c.unguarded("`emit`", s.Span)
	if c.place == inInit {
		c.report(s.Span, "`init` runs before the history begins, so it cannot `emit`%s", c.inCall())
	}
	found := c.find(events, "event", s.Name, "event")
	if found == nil || !c.fits(s.Name, len(s.Args), len(found.event.Fields), "field", found.decl) {
		c.checkAlone(s.Args)
		return
	}
	stmt.Event = found.event
	for i, field := range found.event.Fields {
		stmt.Args = append(stmt.Args, c.typed(s.Args[i], field.Type))
	}
}

// checkAlone finds the errors of arguments that cannot be matched with parameters.
func (c *checker) checkAlone(args []*syntax.Expr) {
	for _, arg := range args {
		c.expr(arg)
	}
}

// inline gives a call its own copy of the proc, since which of its locals are ghosts depends on the call.
func (c *checker) inline(stmt *ir.Stmt, s *syntax.Stmt) {
	proc := c.find(values, "proc", s.Name, "proc")
	if proc == nil || !c.fits(s.Name, len(s.Args), len(proc.params), "parameter", proc.decl) {
		c.checkAlone(s.Args)
		return
	}
	guard := c.ghostGuard
	for i, param := range proc.params {
		own := *param
		ghost := c.ghostIn(func() { stmt.Args = append(stmt.Args, c.typed(s.Args[i], own.Type)) })
		own.Ghost = ghost != nil || guard != nil
		stmt.Params = append(stmt.Params, &own)
	}
	defer c.within(c.roleOf(proc))()
	defer c.enter(c.place, stmt.Params...)()
	c.ghostGuard = guard
	c.call = &s.Span
	c.visit(proc, s.Name.Span, func() { stmt.Body = c.block(proc.decl.Body) })
}
