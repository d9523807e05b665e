package value

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Format writes a value as a spec would, with the given names for the nodes. A message appears without its sender,
// its receiver and its undefined ghosts.
func (t *Type) Format(v Value, names []string) string {
	switch {
	case v.IsNone():
		return "none"
	case v.IsUndefined():
		return "undefined"
	}
	switch t.Kind {
	case ir.BoolType:
		return strconv.FormatBool(v.N != 0)
	case ir.IntType:
		return strconv.FormatInt(v.N, 10)
	case ir.EnumType:
		return t.Static.Enum.Values[v.N]
	case ir.NodeType:
		return names[v.N]
	case ir.OptionalType:
		return t.Elem.Format(v, names)
	default: // it has parts
	}
	var parts []string
	for i, item := range t.Elements(v) {
		if t.Kind == ir.MessageType && (i < MessageHeader || item.IsUndefined()) {
			continue
		}
		part := t.ItemType(i).Format(item, names)
		if t.Kind == ir.MapType {
			part = t.Key.Format(Word(v.N+int64(i)), names) + ": " + part
		}
		parts = append(parts, part)
	}
	list := strings.Join(parts, ", ")
	switch {
	case t.Kind == ir.SeqType:
		return "[" + list + "]"
	case t.Kind == ir.RecordType:
		return t.Static.Record.Name + "(" + list + ")"
	case t.Kind != ir.MessageType:
		return "{" + list + "}"
	case list == "":
		return t.Static.Message.Name
	}
	return t.Static.Message.Name + "(" + list + ")"
}

// String writes a declared type as a spec would.
func (t *Type) String() string {
	switch t.Kind {
	case ir.BoolType:
		return "bool"
	case ir.IntType:
		return fmt.Sprintf("%d..%d", t.Lo, t.Hi)
	case ir.EnumType:
		return t.Static.Enum.Name
	case ir.NodeType:
		if t.Static.Role != nil {
			return t.Static.Role.Name
		}
		return "node"
	case ir.OptionalType:
		if inner := t.Elem.String(); strings.ContainsAny(inner, " .") {
			return "(" + inner + ")?"
		}
		return t.Elem.String() + "?"
	case ir.RecordType:
		return t.Static.Record.Name
	case ir.SetType:
		return "set of " + t.Elem.String()
	case ir.SeqType:
		return fmt.Sprintf("seq[%d] of %s", t.Max, t.Elem)
	case ir.MapType:
		return fmt.Sprintf("map %s to %s", t.Key, t.Elem)
	case ir.MessageType:
		return t.Static.Message.Name
	case ir.BagType:
		return "bag of " + t.Elem.String()
	case ir.GraphType:
	}
	return "graph"
}
