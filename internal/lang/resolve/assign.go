package resolve

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

func (c *checker) assignment(stmt *ir.Stmt, s *syntax.Stmt) {
	check := func() { stmt.Value = c.typed(s.Value, c.target(stmt, s.Target)) }
	root := s.Target
	for root.Kind != syntax.Name && !isOwnVariable(root) {
		root = root.Args[0]
	}
	stmt.Var = c.assigned(root)
	if stmt.Var != nil && stmt.Var.Global {
		c.checkGlobalTarget(root)
	}
	if stmt.Var == nil || stmt.Var.Ghost {
		check()
		return
	}
	c.unguarded("an assignment to `"+stmt.Var.Name+"`", s.Span)
	c.withoutGhosts("change `"+stmt.Var.Name+"`", check)
}

func (c *checker) checkGlobalTarget(target *syntax.Expr) {
	if target.Kind != syntax.Name {
		c.report(target.Span, "`%[1]s` is global and belongs to no node; write `%[1]s` alone", target.Word.Text)
	} else if c.place == inInit {
		c.report(target.Span, "`init` cannot change a global variable%s; give it its value where it is declared", c.inCall())
	}
}

func isOwnVariable(e *syntax.Expr) bool {
	return e.Kind == syntax.Dot && e.Args[0].Kind == syntax.Name && e.Args[0].Word.Text == "self"
}

const otherNodesVariable = "a rule cannot change another node's variable; send a message, or use a `global var`"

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
	case c.value(name) != nil && c.value(name).role != nil:
		c.report(name.Span, otherNodesVariable)
	case c.value(name) == nil && len(c.members(name.Text)) == 0 && c.builtinValue(name) != nil:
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
	whole := e.Args[0]
	t := c.target(stmt, e.Args[0])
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
