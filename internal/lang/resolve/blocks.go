package resolve

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// addRestartAction declares the one action that the restart blocks make up, if there are any.
func (c *checker) addRestartAction() {
	restarts := c.restartBlocks()
	if len(restarts) == 0 {
		return
	}
	first := restarts[0]
	if other := c.names[rules][ir.RestartName]; other != nil {
		c.stop(first.name.Span, "a `restart` block is the action `restart`, and %s has a rule of that name; rename or drop it", other.name.Span)
	}
	c.add(&symbol{keyword: "action", name: first.name, decl: first.decl})
}

func (c *checker) restartBlocks() []*symbol {
	return c.current(func(s *symbol) bool { return s.keyword == "restart" })
}

// ownBlock checks one init or restart block. It becomes a Call, so that a return ends only this block.
func (c *checker) ownBlock(s *symbol) {
	if s.keyword == "init" {
		defer c.enter(inInit)()
		c.use(ir.InitBlock, s.decl.Span)
	} else {
		defer c.enter(inRule)()
		c.use(ir.Restarting, s.decl.Span)
	}
	s.block = &ir.Stmt{Kind: ir.Call, Span: s.decl.Span, Body: c.block(s.decl.Body)}
}

// joinBlocks gives the statements that run the outer block of that keyword, and then that of the node's role.
// It also gives the condition under which a node has a block, or nil if all do.
func (c *checker) joinBlocks(keyword string) (body []*ir.Stmt, hasBlock *ir.Expr) {
	outer := c.names[blocks][keyword]
	if outer != nil && c.need(outer, outer.name.Span) {
		body = append(body, outer.block)
	}
	covered := 0
	for _, role := range c.spec.Roles {
		s := c.names[blocks][qualified(role.Name, keyword)]
		if s == nil || !c.need(s, s.name.Span) {
			continue
		}
		at := s.name.Span
		inRole := func() *ir.Expr { return hasRole(operation(ir.OpSelf, nodeType, at), role) }
		body = append(body, &ir.Stmt{Kind: ir.If, Span: s.decl.Span, Value: inRole(), Body: []*ir.Stmt{s.block}})
		covered++
		if hasBlock == nil {
			hasBlock = inRole()
		} else {
			hasBlock = operation(ir.OpOr, boolType, at, hasBlock, inRole())
		}
	}
	if outer != nil || covered == len(c.spec.Roles) {
		return body, nil
	}
	return body, hasBlock
}
