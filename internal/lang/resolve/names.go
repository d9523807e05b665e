package resolve

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

var builtinValues = []string{"N", "T", "false", "neighbors", "nodes", "none", "quiet", "root", "self", "succ", "true"}

// value finds the declaration that a name means, or nil. One that hides a built-in name does so only in its own file
// and those that extend it: an inherited declaration keeps its meaning.
func (c *checker) value(name syntax.Word) *symbol {
	s := c.names[values][name.Text]
	if s != nil && (slices.Contains(builtinValues, name.Text) || isFunction(name.Text)) {
		if level := c.level(name.Span); c.level(s.asOf(c, level).name.Span) < level {
			return nil
		}
	}
	return s
}

func (c *checker) name(name syntax.Word) *ir.Expr {
	if local := c.locals[name.Text]; local != nil {
		if local.Ghost {
			c.read(readsGhost, name.Span)
		}
		return &ir.Expr{Op: ir.OpLocal, Type: local.Type, Span: name.Span, Local: local}
	}
	if at, renamed := c.renamed[name.Text]; renamed {
		return c.reject(name.Span, "the rule's replacement at %s no longer binds `%s`; keep that name there, or replace this property too",
			at, name.Text)
	}
	if s := c.value(name); s != nil {
		return c.declared(s, name)
	}
	if e := c.builtinValue(name); e != nil {
		return e
	}
	if isFunction(name.Text) && !c.skipped(name.Text) {
		return c.reject(name.Span, "`%[1]s` is a function; write `%[1]s(...)`", name.Text)
	}
	return c.unknownValue("name", name, slices.Concat(keys(c.locals), keys(c.names[values]), builtinValues))
}

func (c *checker) unknownValue(what string, name syntax.Word, candidates []string) *ir.Expr {
	switch instead, news := foreignNames[name.Text], !c.skipped(name.Text); {
	case news && instead != "":
		c.report(name.Span, "unknown %s `%s`; write %s", what, name.Text, instead)
	case news && c.names[properties][name.Text] != nil:
		c.report(name.Span, "`%s` is a property, not a value; put its condition in a `def` and use that in both", name.Text)
	default:
		c.unknown(what, name, candidates)
	}
	return invalid(name.Span)
}

func (c *checker) declared(s *symbol, name syntax.Word) *ir.Expr {
	at := name.Span
	switch s.keyword {
	case "record":
		return c.reject(at, "`%[1]s` is a type; build a value with `%[1]s(...)`", name.Text)
	case "proc":
		return c.reject(at, "`%s` is a proc and has no value; call it as a statement", name.Text)
	case "var":
		return c.variable(s, operation(ir.OpSelf, nodeType, at), at)
	case "def":
		return c.callDef(s, name, nil, at)
	case "enum":
		return operation(ir.OpAll, setOf(enumType(s.enum)), at)
	case enumValue:
		return literal(enumType(s.enum), int64(s.position), at)
	}
	if !c.need(s, at) {
		return invalid(at)
	}
	if s.keyword == "const" {
		c.read(readsConstant, at)
		return &ir.Expr{Op: ir.OpConst, Type: plain(s.constant.Value.Type), Span: at, Const: s.constant}
	}
	c.read(readsNetwork, at)
	bag := &ir.Type{Kind: ir.BagType, Elem: &ir.Type{Kind: ir.MessageType, Message: s.message}}
	return &ir.Expr{Op: ir.OpBag, Type: bag, Span: at, Message: s.message}
}

func (c *checker) variable(s *symbol, node *ir.Expr, at ir.Span) *ir.Expr {
	if node.Op == ir.OpSelf {
		c.read(readsOwnVariable, at)
	} else {
		c.read(readsOtherNode, at)
	}
	if !c.need(s, at) {
		return invalid(at)
	}
	if s.variable.Ghost {
		c.read(readsGhost, at)
	}
	return &ir.Expr{Op: ir.OpVar, Type: s.variable.Type, Span: at, Var: s.variable, Args: []*ir.Expr{node}}
}

func (c *checker) builtinValue(name syntax.Word) *ir.Expr {
	at := name.Span
	switch name.Text {
	case "false":
		return literal(boolType, 0, at)
	case "true":
		return literal(boolType, 1, at)
	case "none":
		return operation(ir.OpNone, optional(openType), at)
	case "N":
		return operation(ir.OpNodeCount, intType, at)
	case "self":
		return c.self(at)
	case "neighbors", "succ":
		return c.member(c.self(at), name, at)
	case "quiet":
		c.read(readsNetwork, at)
		return operation(ir.OpQuiet, boolType, at)
	case "nodes":
		c.read(readsTopology, at)
		return operation(ir.OpAll, setOf(nodeType), at)
	case "root":
		c.read(readsTopology, at)
		return operation(ir.OpRoot, nodeType, at)
	case "T":
		c.read(readsTopology, at)
		return operation(ir.OpTopology, graphType, at)
	}
	return nil
}

func (c *checker) self(at ir.Span) *ir.Expr {
	c.read(readsSelf, at)
	return operation(ir.OpSelf, nodeType, at)
}

// member checks node.name.
func (c *checker) member(node *ir.Expr, name syntax.Word, at ir.Span) *ir.Expr {
	s := c.value(name)
	switch {
	case s != nil && s.variable != nil:
		return c.variable(s, node, at)
	case s != nil && s.def != nil:
		return c.reject(name.Span, "`%[1]s` is a def, not a variable; give it a node as a parameter and write `%[1]s(v)`", name.Text)
	case name.Text == "neighbors":
		return operation(ir.OpNeighbors, setOf(nodeType), at, node)
	case name.Text == "succ":
		c.needTopology("ring", name)
		return operation(ir.OpSucc, nodeType, at, node)
	case s != nil:
		return c.reject(name.Span, "`%s` is %s, not a variable", name.Text, article(s.keyword))
	case name.Text == "id" && !c.skipped("id"):
		return c.reject(name.Span, "unknown variable `id`; a node's number is `id(v)`")
	}
	return c.unknownValue("variable", name, append(c.declaredAs("var"), "neighbors", "succ"))
}
