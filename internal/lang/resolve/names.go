package resolve

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

var builtinValues = []string{"N", "T", "down", "false", "neighbors", "nodes", "none", "quiet", "root", "self", "succ", "true"}

// laterWords are the built-in names that the first version of the language did not have.
var laterWords = []string{"down", "indices", "last", "subsets"}

// value finds the declaration that a name means, or nil.
func (c *checker) value(name syntax.Word) *symbol {
	return c.unlessBuiltIn(c.lookUp(values, name.Text), name)
}

// unlessBuiltIn gives s, or nil where its name is a built-in one. A declaration hides such a name only in its own file
// and those that extend it: an inherited declaration keeps its meaning.
func (c *checker) unlessBuiltIn(s *symbol, name syntax.Word) *symbol {
	builtIn := slices.Contains(builtinValues, name.Text) || isFunction(name.Text)
	if s == nil || !builtIn || c.firstLanguage && slices.Contains(laterWords, name.Text) {
		return s
	}
	if level := c.level(name.Span); c.level(s.asOf(c, level).name.Span) < level {
		return nil
	}
	return s
}

func (c *checker) name(name syntax.Word) *ir.Expr {
	if local := c.locals[name.Text]; local != nil {
		c.mentionLocal(name, local)
		if local.Ghost {
			c.read(readsGhost, name.Span)
		}
		if standIn := c.untyped[local]; standIn != nil {
			return standIn(name.Span)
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
	if number := slices.Index(c.nodeNames, name.Text); number >= 0 && len(c.members(name.Text)) == 0 {
		return operation(ir.OpNode, nodeType, name.Span, literal(intType, int64(number), name.Span))
	}
	if isFunction(name.Text) && !c.skipped(name.Text) && len(c.members(name.Text)) == 0 {
		return c.reject(name.Span, "`%[1]s` is a function; write `%[1]s(...)`", name.Text)
	}
	return c.unknownValue("name", name, slices.Concat(keys(c.locals), keys(c.names[values]), builtinValues, c.nodeNames))
}

func (c *checker) unknownValue(what string, name syntax.Word, candidates []string) *ir.Expr {
	instead := foreignNames[name.Text]
	news := !c.skipped(name.Text) // otherwise an earlier error explains it
	switch {
	case news && (name.Text == "always" || name.Text == "eventually"):
		return c.misplacedTemporal(name)
	case news && c.names[events][name.Text] != nil:
		c.report(name.Span, "`%[1]s` is an event, not a value; a rule shows it with `emit %[1]s`", name.Text)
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
	c.mention(name, s)
	switch s.keyword {
	case "role":
		return c.roleValue(s, at)
	case "type":
		return c.aliasValue(s, at)
	case "record":
		return c.reject(at, "`%[1]s` is a type; build a value with `%[1]s(...)`", name.Text)
	case "proc":
		return c.reject(at, "`%s` is a proc and has no value; call it as a statement", name.Text)
	case "var":
		if s.variable.Global {
			return c.global(s, at)
		}
		return c.variable(s, operation(ir.OpSelf, nodeOf(c.role), at), at)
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

// aliasValue is what the name of a type means in an expression: the set of its values, as with an enum.
func (c *checker) aliasValue(s *symbol, at ir.Span) *ir.Expr {
	if !c.need(s, at) || s.alias == invalidType {
		return invalid(at)
	}
	switch t := s.alias; {
	case t.Kind == ir.BoolType:
		return operation(ir.OpSet, setOf(t), at, literal(t, 0, at), literal(t, 1, at))
	case t.Kind == ir.IntType:
		c.read(readsConstant, at)
		return operation(ir.OpRange, setOf(intType), at, t.Lo, t.Hi)
	case t.Kind == ir.EnumType:
		return operation(ir.OpAll, setOf(t), at)
	case t.Role != nil:
		c.read(readsTopology, at)
		return nodesOf(t.Role, at)
	case t.Kind == ir.NodeType:
		c.read(readsTopology, at)
		return operation(ir.OpAll, setOf(t), at)
	}
	return c.reject(at, "`%s` is a type, not a value; only a range, an enum, `bool` or nodes stand for the set of their values", s.name.Text)
}

func (c *checker) global(s *symbol, at ir.Span) *ir.Expr {
	c.read(readsGlobal, at)
	if !c.need(s, at) {
		return invalid(at)
	}
	if s.variable.Ghost {
		c.read(readsGhost, at)
	}
	return &ir.Expr{Op: ir.OpGlobal, Type: s.variable.Type, Span: at, Var: s.variable}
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
	case "down":
		c.read(readsDown, at)
		return operation(ir.OpDown, setOf(nodeType), at)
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
	return operation(ir.OpSelf, nodeOf(c.role), at)
}

// member checks node.name.
func (c *checker) member(node *ir.Expr, name syntax.Word, at ir.Span) *ir.Expr {
	s := c.unlessBuiltIn(c.names[values][name.Text], name)
	if members := c.members(name.Text); s == nil && len(members) > 0 {
		s = members[0]
		variables := slices.DeleteFunc(members, func(member *symbol) bool { return member.variable == nil })
		if len(variables) > 0 {
			return c.roleVariable(node, variables, name, at)
		}
	}
	c.mention(name, s)
	switch {
	case s != nil && s.variable != nil && s.variable.Global:
		return c.reject(name.Span, "`%[1]s` is global and belongs to no node; write `%[1]s` alone", name.Text)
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
	case name.Text == "down" && !c.skipped("down"):
		return c.reject(name.Span, "unknown variable `down`; for a node that has crashed, write `v in down`")
	case name.Text == "id" && !c.skipped("id"):
		return c.reject(name.Span, "unknown variable `id`; a node's number is `id(v)`")
	}
	return c.unknownValue("variable", name, append(c.declaredAs("var"), "neighbors", "succ"))
}
