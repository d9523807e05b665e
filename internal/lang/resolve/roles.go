package resolve

import (
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// maxRoles is the greatest number of nodes, since more roles than that could not all have one.
const maxRoles = 64

// declareRoles comes before all other declarations, which need to know their role.
func (c *checker) declareRoles() {
	for _, s := range c.symbols {
		if s.keyword != "role" {
			continue
		}
		if len(c.spec.Roles) == maxRoles {
			c.stop(s.name.Span, "a spec has at most %d roles", maxRoles)
		}
		s.role = &ir.Role{Name: s.name.Text, Span: s.decl.Span, Index: len(c.spec.Roles)}
		c.spec.Roles = append(c.spec.Roles, s.role)
		c.use(ir.Roles, s.decl.Span)
		if c.spec.Topology != ir.Complete && s.role.Index == 0 {
			c.report(s.name.Span, "roles need `topology complete`, but %s says otherwise", c.directives["topology"].Span)
		}
	}
}

// writtenCount gives the count of a role, which a variant keeps unless it gives one, or nil for a role of one node.
func (s *symbol) writtenCount() *syntax.Expr {
	for ; s != nil && s.keyword == "role"; s = s.replaced {
		if s.decl.Value != nil {
			return s.decl.Value
		}
	}
	return nil
}

func (c *checker) roleCount(s *symbol) {
	defer c.enter(inConstant)()
	if count := s.writtenCount(); count != nil {
		s.role.Count = c.typed(count, intType)
	}
}

// roleOf gives the role in which a declaration stands, or nil.
func (c *checker) roleOf(s *symbol) *ir.Role {
	if s.owner == "" {
		return nil
	}
	owner := c.names[values][s.owner]
	if owner == nil {
		c.stop(s.decl.Span, "this needs the role `%s`, which could not be declared", s.owner)
	}
	if owner.role == nil {
		c.stop(owner.name.Span, "`%s` is an inherited role; drop it, or choose another name", s.owner)
	}
	return owner.role
}

// within makes a role's own names visible, or nobody's if it is nil, until the function that it returns is called.
func (c *checker) within(role *ir.Role) (leave func()) {
	outer := c.role
	c.role = role
	return func() { c.role = outer }
}

// checkMemberNames reports the names that a role shares with the outside.
func (c *checker) checkMemberNames() {
	for _, s := range c.symbols {
		if s.owner == "" || namespaceOf(s.keyword) != values {
			continue
		}
		if outer := c.names[values][s.name.Text]; outer != nil {
			c.report(s.name.Span, "`%s` is already %s outside the role, declared at %s; two roles may share a name, but not with the outside",
				s.name.Text, article(outer.keyword), outer.name.Span)
		}
	}
}

// members lists what the roles declare under a name.
func (c *checker) members(name string) []*symbol {
	var found []*symbol
	for _, role := range c.spec.Roles {
		if s := c.names[values][qualified(role.Name, name)]; s != nil {
			found = append(found, s)
		}
	}
	return found
}

func ownersOf(members []*symbol) string {
	var owners []string
	for _, s := range members {
		owners = append(owners, "`"+s.owner+"`")
	}
	return strings.Join(owners, " and ")
}

// roleValue is what a role's name means in an expression: its nodes or, if it has no count, its one node.
func (c *checker) roleValue(s *symbol, at ir.Span) *ir.Expr {
	c.read(readsTopology, at)
	if s.writtenCount() == nil {
		return &ir.Expr{Op: ir.OpRoleNode, Type: nodeOf(s.role), Span: at, Role: s.role}
	}
	return nodesOf(s.role, at)
}

func nodesOf(role *ir.Role, at ir.Span) *ir.Expr {
	return &ir.Expr{Op: ir.OpRole, Type: setOf(nodeOf(role)), Span: at, Role: role}
}

func hasRole(node *ir.Expr, role *ir.Role) *ir.Expr {
	return operation(ir.OpIn, boolType, node.Span, node, nodesOf(role, node.Span))
}

// roleVariable checks node.name, where the variables of that name belong to roles.
func (c *checker) roleVariable(node *ir.Expr, variables []*symbol, name syntax.Word, at ir.Span) *ir.Expr {
	if role := node.Type.Role; role != nil {
		own := slices.IndexFunc(variables, func(s *symbol) bool { return s.variable.Role == role })
		if own < 0 {
			return c.reject(name.Span, "%s is %s, which has no variable `%s`; it belongs to %s",
				quote(node.Span), article(role.Name), name.Text, ownersOf(variables))
		}
		c.mention(name, variables[own])
		return c.variable(variables[own], node, at)
	}
	if len(variables) == 1 || node.Op == ir.OpSelf {
		return c.pickByRole(node, variables, name, at)
	}
	local := &ir.Local{Name: "v", Span: node.Span, Type: nodeType}
	picked := c.pickByRole(&ir.Expr{Op: ir.OpLocal, Type: nodeType, Span: node.Span, Local: local}, variables, name, at)
	return &ir.Expr{Op: ir.OpLet, Type: picked.Type, Span: at, Local: local, Args: []*ir.Expr{node, picked}}
}

// pickByRole reads the variable of the node's role. Reading the last one faults if the node has none of them.
func (c *checker) pickByRole(node *ir.Expr, variables []*symbol, name syntax.Word, at ir.Span) *ir.Expr {
	c.mention(name, variables[0])
	own := *node
	first := c.variable(variables[0], &own, at)
	if len(variables) == 1 {
		return first
	}
	c.grow(len(variables), 0, at)
	rest := c.pickByRole(node, variables[1:], name, at)
	if isInvalid(first, rest) {
		return invalid(at)
	}
	both := join(first.Type, rest.Type)
	if both == nil {
		return c.reject(name.Span, "`%s` has different types in %s; take the node from one role, as in `forall v in %s`",
			name.Text, ownersOf(variables), variables[0].owner)
	}
	tested := *node
	return settle(operation(ir.OpIf, both, at, hasRole(&tested, variables[0].variable.Role), first, rest))
}

// usesNodeCount reports whether a constant expression depends on N.
func usesNodeCount(e *ir.Expr) bool {
	found := false
	seen := map[*ir.Const]bool{}
	var walker ir.Walker
	walker.Visit = func(part *ir.Expr) {
		found = found || part.Op == ir.OpNodeCount
		if part.Op == ir.OpConst && !seen[part.Const] {
			seen[part.Const] = true
			walker.Expr(part.Const.Value)
		}
	}
	walker.Expr(e)
	return found
}

func (c *checker) sizeByRoles() {
	roles := c.spec.Roles
	c.spec.SizedByRoles = len(roles) > 0 && !slices.ContainsFunc(roles, func(role *ir.Role) bool { return usesNodeCount(role.Count) })
}
