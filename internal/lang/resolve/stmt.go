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
		ghost := c.ghostIn(func() { stmt.Value = c.closed(s.Value) })
		stmt.Local = newLocal(s.Name, plain(stmt.Value.Type))
		stmt.Local.Ghost = ghost != nil || c.ghostGuard != nil
		c.bind(stmt.Local)
	case ir.If:
		c.conditional(stmt, s)
	case ir.For:
		c.loop(stmt, s)
	case ir.Choose:
		c.unguarded("`choose`", s.Span)
		c.withoutGhosts("decide what `choose` picks from", func() {
			stmt.Value = c.operand(s.Value, "a set or a sequence", ir.SetType, ir.SeqType)
		})
		stmt.Local = c.bindElement(s.Name, stmt.Value)
	case ir.Send:
		c.send(stmt, s)
	case ir.Call:
		c.inline(stmt, s)
	}
	return stmt
}

func (c *checker) assignment(stmt *ir.Stmt, s *syntax.Stmt) {
	check := func() { stmt.Value = c.typed(s.Value, c.target(stmt, s.Target)) }
	root := s.Target
	for root.Kind != syntax.Name && !isOwnVariable(root) {
		root = root.Args[0]
	}
	stmt.Var = c.assigned(root)
	if stmt.Var == nil || stmt.Var.Ghost {
		check()
		return
	}
	c.unguarded("an assignment to `"+stmt.Var.Name+"`", s.Span)
	c.withoutGhosts("change `"+stmt.Var.Name+"`", check)
}

func isOwnVariable(e *syntax.Expr) bool {
	return e.Kind == syntax.Dot && e.Args[0].Kind == syntax.Name && e.Args[0].Word.Text == "self"
}

const otherNodesVariable = "a rule cannot change another node's variable; send a message"

// assigned finds the variable that x or self.x names.
func (c *checker) assigned(root *syntax.Expr) *ir.Var {
	name := root.Word
	local := c.locals[name.Text]
	switch {
	case root.Kind == syntax.Name && local != nil:
		if after := name.Span.File.Text[name.Span.End:]; required(local.Type).Kind == ir.NodeType && after[0] == '.' {
			c.report(name.Span, otherNodesVariable)
		} else {
			c.report(name.Span, "`%s` is bound at %s and cannot be assigned; only a `var` can", name.Text, local.Span)
		}
	case c.value(name) == nil && c.builtinValue(name) != nil:
		c.report(name.Span, "`%s` is built in; a rule can assign only to its own node's variables", name.Text)
	default:
		if s := c.find(values, "variable", name, "var"); s != nil {
			return s.variable
		}
	}
	return nil
}

// target adds the selectors of the left side to the statement, and gives the type of the part that they pick.
func (c *checker) target(stmt *ir.Stmt, e *syntax.Expr) *ir.Type {
	if stmt.Var == nil {
		return invalidType
	}
	if e.Kind == syntax.Name || isOwnVariable(e) {
		return stmt.Var.Type
	}
	whole, t := e.Args[0], c.target(stmt, e.Args[0])
	var selector ir.Selector
	switch {
	case t == invalidType:
		return t
	case e.Kind == syntax.Index && (t.Kind == ir.MapType || t.Kind == ir.SeqType):
		selector.Index, t = c.index(t, e.Args[1])
	case e.Kind == syntax.Dot && t.Kind == ir.RecordType:
		selector.Field, t = c.field(t, t.Record.Fields, e.Word)
	case e.Kind == syntax.Dot && required(t).Kind == ir.NodeType:
		return c.reject(e.Span, otherNodesVariable).Type
	default:
		return c.reject(e.Span, "%s is %s, which has no such part to assign; assign the whole value", quote(whole.Span), describe(t)).Type
	}
	stmt.Path = append(stmt.Path, selector)
	return t
}

func (c *checker) conditional(stmt *ir.Stmt, s *syntax.Stmt) {
	outer := c.ghostGuard
	if ghost := c.ghostIn(func() { stmt.Value = c.typed(s.Value, boolType) }); outer == nil {
		c.ghostGuard = ghost
	}
	stmt.Ghost = c.ghostGuard != nil
	stmt.Body, stmt.Else = c.block(s.Body), c.block(s.Else)
	c.ghostGuard = outer
}

func (c *checker) loop(stmt *ir.Stmt, s *syntax.Stmt) {
	c.unguarded("`for`", s.Span)
	c.withoutGhosts("decide what `for` runs over", func() { stmt.Value = c.expr(s.Value) })
	if required(stmt.Value.Type).Kind == ir.SeqType {
		stmt.Value = c.narrow(stmt.Value, "a sequence", ir.SeqType)
	} else {
		stmt.Value = c.orderedSet(stmt.Value, "a sequence, or a set")
	}
	defer c.scope()()
	stmt.Local = c.bindElement(s.Name, stmt.Value)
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
	defer c.enter(inRule, stmt.Params...)()
	c.ghostGuard, c.call = guard, &s.Span
	c.visit(proc, s.Name.Span, func() { stmt.Body = c.block(proc.decl.Body) })
}
