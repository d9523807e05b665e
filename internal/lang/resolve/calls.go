package resolve

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// genericFunctions are the built-in functions without a fixed signature, each with the form of a call.
var genericFunctions = map[string]string{
	"after": "`after(e)`", "toward": "`toward(v)`", "size": "`size(s)`", "head": "`head(q)`", "tail": "`tail(q)`",
	"subset": "`subset(a, b)`", "one_of": "`one_of(p, q, ...)`", "min": "`min(a, b)` or `min(set)`", "max": "`max(a, b)` or `max(set)`",
	"count": "`count(x in S: p)`, or `size(S)`", "sum": "`sum(x in S: e)`",
	"last": "`last(q)`", "indices": "`indices(q)`", "subsets": "`subsets(S)`",
}

func isFunction(name string) bool {
	_, fixed := signatures[ir.Function][name]
	return fixed || genericFunctions[name] != ""
}

func (c *checker) application(e *syntax.Expr) *ir.Expr {
	callee := e.Args[0]
	args := e.Args[1:]
	name := callee.Word
	if callee.Kind == syntax.Dot && name.Text == "toward" && len(args) == 1 {
		if s := c.value(name); s != nil && s.def != nil {
			return c.reject(name.Span, "the def `toward` hides the built-in, and cannot follow a node; rename the def")
		}
		return c.toward(name, c.typed(callee.Args[0], nodeType), args[0], e.Span)
	}
	if callee.Kind != syntax.Name {
		return c.reject(callee.Span, "%s is not a function; a call is written `name(a, b)`", quote(callee.Span))
	}
	s := c.value(name)
	if s != nil && s.keyword == "type" && c.need(s, name.Span) && s.alias.Record != nil {
		c.mention(name, s)
		return c.buildRecord(c.names[values][s.alias.Record.Name], name, args, e.Span)
	}
	switch {
	case s != nil && s.def != nil:
		c.mention(name, s)
		return c.callDef(s, name, args, e.Span)
	case s != nil && s.record != nil:
		c.mention(name, s)
		return c.buildRecord(s, name, args, e.Span)
	case isFunction(name.Text):
		return c.callBuiltin(name, args, e.Span)
	case s != nil && s.message != nil:
		return c.reject(name.Span, "a message is not built in an expression; `send` it, or write `exists m in %s: ...`", name.Text)
	case s != nil:
		return c.reject(name.Span, "`%s` is %s, not a function", name.Text, article(s.keyword))
	case name.Text == "neighbors" || name.Text == "succ":
		return c.reject(name.Span, "`%[1]s` is not a function; write `v.%[1]s`", name.Text)
	case c.locals[name.Text] != nil || slices.Contains(builtinValues, name.Text):
		return c.reject(name.Span, "`%s` is not a function", name.Text)
	}
	return c.unknownValue("function", name, slices.Concat(c.declaredAs("def", "record"), keys(signatures[ir.Function]), keys(genericFunctions)))
}

func (c *checker) callDef(s *symbol, name syntax.Word, args []*syntax.Expr, at ir.Span) *ir.Expr {
	if !c.need(s, name.Span) || !c.fits(name, len(args), len(s.def.Params), "parameter", s.decl) {
		return invalid(at)
	}
	if len(args) == 0 && isEmptyLiteral(s.decl.Value) {
		return c.emptyLike(s.decl.Value, at)
	}
	c.grow(0, s.summary.size, at)
	for _, r := range s.summary.readings {
		c.readThrough(r, name.Span)
	}
	e := &ir.Expr{Op: ir.OpCall, Type: s.def.Body.Type, Span: at, Def: s.def}
	for i, arg := range args {
		e.Args = append(e.Args, c.typed(arg, s.def.Params[i].Type))
	}
	return e
}

func (c *checker) buildRecord(s *symbol, name syntax.Word, args []*syntax.Expr, at ir.Span) *ir.Expr {
	if !c.need(s, name.Span) || !c.fits(name, len(args), len(s.record.Fields), "field", s.decl) {
		return invalid(at)
	}
	e := operation(ir.OpRecord, &ir.Type{Kind: ir.RecordType, Record: s.record}, at)
	for i, arg := range args {
		e.Args = append(e.Args, c.typed(arg, s.record.Fields[i].Type))
	}
	return e
}

func (c *checker) callBuiltin(name syntax.Word, args []*syntax.Expr, at ir.Span) *ir.Expr {
	if op, found := signatures[ir.Function][name.Text]; found {
		signature := op.Info().Signature
		if len(args) != len(signature.Params) {
			return c.reject(name.Span, "`%s` takes %s, not %d", name.Text, text.Count(len(signature.Params), "argument"), len(args))
		}
		if op == ir.OpNode {
			c.read(readsTopology, at)
		}
		return c.apply(op, signature, at, args)
	}
	var e *ir.Expr
	switch {
	case name.Text == "one_of" && len(args) > 0:
		e = c.apply(ir.OpOneOf, &ir.Signature{Result: boolType, Params: slices.Repeat([]*ir.Type{boolType}, len(args))}, at, args)
	case len(args) == 1:
		e = c.callWithOne(name, args[0], at)
	case len(args) == 2:
		e = c.callWithTwo(name.Text, args, at)
	}
	if e == nil {
		return c.reject(name.Span, "`%s` does not take these arguments; write %s", name.Text, genericFunctions[name.Text])
	}
	return e
}

// callWithOne gives nil for a function that does not take one argument.
func (c *checker) callWithOne(name syntax.Word, arg *syntax.Expr, at ir.Span) *ir.Expr {
	switch name.Text {
	case "after":
		return c.after(arg, at)
	case "toward":
		return c.toward(name, c.self(at), arg, at)
	case "size":
		return operation(ir.OpSize, intType, at, c.operand(arg, anyCollection, collectionKinds...))
	case "head":
		return oneElement(ir.OpHead, c.sequence(arg), at)
	case "last":
		return oneElement(ir.OpLast, c.sequence(arg), at)
	case "indices":
		size := operation(ir.OpSize, intType, at, c.operand(arg, "a sequence", ir.SeqType))
		lastIndex := operation(ir.OpSubtract, intType, at, size, literal(intType, 1, at))
		return operation(ir.OpRange, setOf(intType), at, literal(intType, 0, at), lastIndex)
	case "subsets":
		return c.subsets(arg, at)
	case "tail":
		q := c.sequence(arg)
		return operation(ir.OpTail, plain(q.Type), at, q)
	case "min":
		return oneElement(ir.OpMinOf, c.comparableSet(c.expr(arg)), at)
	case "max":
		return oneElement(ir.OpMaxOf, c.comparableSet(c.expr(arg)), at)
	}
	return nil
}

// sequence leaves the type of [] open, so that head([]) fits anywhere and faults when it is evaluated.
func (c *checker) sequence(arg *syntax.Expr) *ir.Expr {
	q := c.expr(arg)
	if q.Type.Kind == ir.SeqType {
		return q
	}
	return c.narrow(q, "a sequence", ir.SeqType)
}

// subsets leaves the type of {} open, as sequence does that of [].
func (c *checker) subsets(arg *syntax.Expr, at ir.Span) *ir.Expr {
	set := c.expr(arg)
	if set.Type.Kind != ir.SetType {
		set = c.narrow(set, "a set", ir.SetType)
	}
	return c.container(ir.OpSubsets, setOf(set.Type), at, set)
}

// oneElement builds an operation that picks one element.
func oneElement(op ir.Op, collection *ir.Expr, at ir.Span) *ir.Expr {
	if isInvalid(collection) {
		return invalid(at)
	}
	return operation(op, plain(collection.Type.Elem), at, collection)
}

// callWithTwo gives nil for a function that does not take two arguments.
func (c *checker) callWithTwo(name string, args []*syntax.Expr, at ir.Span) *ir.Expr {
	switch name {
	case "min", "max":
		pair, both := c.orderedPair(args)
		return operation(map[string]ir.Op{"min": ir.OpMin, "max": ir.OpMax}[name], both, at, pair...)
	case "subset":
		a, b := c.expr(args[0]), c.expr(args[1])
		if t := required(a.Type); t.Kind != ir.SetType && (t != openType || required(b.Type).Kind != ir.SetType) {
			return c.narrow(a, "a set")
		}
		both := c.common(a, b)
		if both == nil {
			return invalid(at)
		}
		both = required(fill(both, nil))
		return operation(ir.OpSubset, boolType, at, coerce(a, both), coerce(b, both))
	}
	return nil
}

func (c *checker) toward(name syntax.Word, from *ir.Expr, to *syntax.Expr, at ir.Span) *ir.Expr {
	c.needTopology("tree", name)
	return operation(ir.OpToward, nodeType, at, from, c.typed(to, nodeType))
}

func (c *checker) after(arg *syntax.Expr, at ir.Span) *ir.Expr {
	switch {
	case c.inAfter:
		return c.reject(at, "`after` cannot stand inside `after`; a `step` property sees one step")
	case c.place == inDef:
		return c.reject(at, "a def cannot use `after`; put `after(...)` around the def's name in the `step` property")
	case c.place.allowed&readsNextState == 0:
		return c.reject(at, "`after` has a meaning only in a `step` property")
	}
	c.inAfter = true
	value := c.closed(arg)
	c.inAfter = false
	return operation(ir.OpAfter, value.Type, at, value)
}
