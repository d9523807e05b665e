package resolve

import (
	"fmt"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// quote gives the start of a stretch of source, on one line.
func quote(at ir.Span) string {
	return fmt.Sprintf("`%.60s`", strings.Join(strings.Fields(at.Text()), " "))
}

func article(noun string) string {
	switch noun {
	case "reachable", "step", "liveness", "serializable", "temporal", "implements":
		noun += " property"
	case "initially":
		noun = "initial condition"
	}
	if strings.ContainsAny(noun[:1], "aeiouAEIOU") {
		return "an " + noun
	}
	return "a " + noun
}

// describe names a type, for the middle of a sentence.
func describe(t *ir.Type) string {
	switch {
	case t == openType:
		return "an element of an empty sequence"
	case t.Elem != openType:
		return article(typeName(t))
	case t.Kind == ir.OptionalType:
		return "`none`"
	case t.Kind == ir.SetType:
		return "an empty set"
	}
	return "an empty sequence"
}

func typeName(t *ir.Type) string {
	switch t.Kind {
	case ir.BoolType:
		return "bool"
	case ir.IntType:
		return "integer"
	case ir.NodeType:
		if t.Role != nil {
			return t.Role.Name
		}
		return "node"
	case ir.EnumType:
		return t.Enum.Name
	case ir.RecordType:
		return t.Record.Name
	case ir.MessageType:
		return t.Message.Name + " message"
	case ir.GraphType:
		return "graph"
	case ir.OptionalType:
		if t.Elem.Elem != nil {
			return "(" + typeName(t.Elem) + ")?"
		}
		return typeName(t.Elem) + "?"
	case ir.SetType:
		return "set of " + typeName(t.Elem)
	case ir.SeqType:
		return "sequence of " + typeName(t.Elem)
	case ir.BagType:
		return "bag of " + typeName(t.Elem) + "s"
	case ir.MapType:
		return "map " + typeName(t.Key) + " to " + typeName(t.Elem)
	}
	return "anything"
}

// conversionHint says how to get from one type to another, where there is a usual way.
func conversionHint(from, to *ir.Type) string {
	from, to = required(from), required(to)
	switch {
	case from.Kind == ir.IntType && to.Kind == ir.NodeType, from.Kind == ir.NodeType && to.Kind == ir.IntType:
		return "; `node(i)` is the node with a number, and `id(v)` is a node's number"
	case from.Kind == ir.BoolType && to.Kind == ir.IntType:
		return "; write `if p then 1 else 0`"
	case from.Kind == ir.SetType && to.Kind == ir.BoolType:
		return "; `a * b` is the intersection of sets, `a + b` their union, and `a != {}` tests that a set has an element"
	case from.Kind == ir.BagType:
		return "; `size(...)` counts the messages in transit"
	case to.Kind == ir.BoolType && from.Elem == nil:
		return "; compare it with `==` or `!=`"
	case to.Kind == ir.SetType && from.Elem == nil:
		return "; `{x}` is the set of one element"
	case to.Kind == ir.SeqType && from.Elem == nil:
		return "; `[x]` is the sequence of one element"
	case to.Kind == ir.MapType:
		return "; a map is written `{k: value for k in keys}`"
	}
	return ""
}

// operandHint says what to write for an operator that does not take a type.
func operandHint(operator string, t *ir.Type) string {
	if t.Role != nil && operator != "*" {
		return "; `{v}` is the set of one node, and `id(v)` is a node's number"
	}
	return conversionHint(t, intType)
}

func singleRoleHint(e *ir.Expr) string {
	if e.Op != ir.OpRoleNode {
		return ""
	}
	return fmt.Sprintf("; a role without a count is one node, so write `{%s}`", e.Role.Name)
}

func memberHint(member *symbol) string {
	if member.variable == nil {
		return "; move it out of the role to use it elsewhere"
	}
	return fmt.Sprintf("; a property reads it as `v.%s`, and another node learns it from a message", member.name.Text)
}

// foreignNames are the usual words of other languages, with what to write instead.
var foreignNames = map[string]string{
	"nil": "`none`", "null": "`none`", "NULL": "`none`", "NIL": "`none`", "None": "`none`", "Nil": "`none`",
	"True": "`true`", "TRUE": "`true`", "False": "`false`", "FALSE": "`false`", "this": "`self`", "me": "`self`",
	"powerset": "`subsets`", "crashed": "`down`", "len": "`size`", "length": "`size`", "neighbours": "`neighbors`",
}

var foreignTypes = map[string]string{
	"int": "a range such as `0..N`", "integer": "a range such as `0..N`", "nat": "a range such as `0..N`",
	"boolean": "`bool`", "string": "an `enum`", "set": "`set of T`", "seq": "`seq[MAX] of T`", "map": "`map K to T`",
}
