package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/trace/codec"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
)

// itfWriter writes a machine's values and their types as Apalache does.
type itfWriter struct{ codec.Codec }

type object = map[string]any

// itfUnit is Apalache's one value of the type UNIT.
const itfUnit = "U_OF_UNIT"

// itfField is a field of a record or a variable of the system, with its type.
type itfField struct{ name, kind string }

// itfNames returns the names under which Quint reads all the fields of one record. It skips a name that starts with
// "__", and takes a record for a variant if its fields are "tag" and "value", or "tag" alone.
// Of two equal names the first stays.
func itfNames(fields []itfField) []string {
	var wanted []string
	for _, field := range fields {
		wanted = append(wanted, field.name)
	}
	variant := len(wanted) == 1 || len(wanted) == 2 && slices.Contains(wanted, "value")
	var names []string
	for _, name := range wanted {
		fit := name
		switch {
		case strings.HasPrefix(name, "__"):
			fit = "x" + name
		case name == "tag" && variant:
			fit = "tag_"
		}
		for slices.Contains(names, fit) || fit != name && slices.Contains(wanted, fit) {
			fit += "_"
		}
		names = append(names, fit)
	}
	return names
}

func itfRecord(fields []itfField, values []any) object {
	record := object{}
	for i, name := range itfNames(fields) {
		record[name] = values[i]
	}
	return record
}

func itfRecordType(fields []itfField) string {
	var parts []string
	for i, name := range itfNames(fields) {
		parts = append(parts, name+": "+fields[i].kind)
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}

func itfInt(n int64) object { return object{"#bigint": strconv.FormatInt(n, 10)} }

func itfVariant(tag string, v any) object { return object{"tag": tag, "value": v} }

// value writes a value. That of a ghost is a variant, since it can be undefined.
func (c itfWriter) value(t *value.Type, v value.Value, ghost bool) any {
	switch {
	case v.IsUndefined():
		return itfVariant("Undefined", itfUnit)
	case ghost:
		return itfVariant("Defined", c.value(t, v, false))
	case v.IsNone():
		return itfVariant("None", itfUnit)
	}
	switch t.Kind {
	case ir.OptionalType:
		return itfVariant("Some", c.value(t.Elem, v, false))
	case ir.IntType:
		return itfInt(v.N)
	case ir.RecordType:
		return itfRecord(recordFields(t), c.elements(t, v))
	case ir.SetType:
		return object{"#set": c.elements(t, v)}
	case ir.SeqType, ir.BagType:
		return c.elements(t, v)
	case ir.MapType:
		pairs := c.elements(t, v)
		for i, item := range pairs {
			key := value.Word(v.N + int64(i))
			pairs[i] = []any{c.value(t.Key, key, false), item}
		}
		return object{"#map": pairs}
	case ir.BoolType, ir.EnumType, ir.NodeType, ir.MessageType, ir.GraphType:
	}
	return jsonvalue.Writer{Names: c.Graph.Names}.Plain(t, v)
}

func (c itfWriter) elements(t *value.Type, v value.Value) []any {
	items := []any{}
	for i, element := range t.Elements(v) {
		items = append(items, c.value(t.ItemType(i), element, false))
	}
	return items
}

func itfType(t *value.Type, ghost bool) string {
	if ghost {
		return fmt.Sprintf("(Defined(%s) | Undefined(UNIT))", itfType(t, false))
	}
	switch t.Kind {
	case ir.BoolType:
		return "Bool"
	case ir.IntType:
		return "Int"
	case ir.OptionalType:
		return fmt.Sprintf("(None(UNIT) | Some(%s))", itfType(t.Elem, false))
	case ir.SetType:
		return fmt.Sprintf("Set(%s)", itfType(t.Elem, false))
	case ir.SeqType, ir.BagType:
		return fmt.Sprintf("Seq(%s)", itfType(t.Elem, false))
	case ir.MapType:
		return fmt.Sprintf("(%s -> %s)", itfType(t.Key, false), itfType(t.Elem, false))
	case ir.RecordType:
		return itfRecordType(recordFields(t))
	case ir.EnumType, ir.NodeType, ir.MessageType, ir.GraphType:
	}
	return "Str"
}

func recordFields(t *value.Type) (fields []itfField) {
	for i, field := range t.Static.Record.Fields {
		fields = append(fields, itfField{field.Name, itfType(t.Fields[i], false)})
	}
	return fields
}

// messages writes each message as a variant, tagged with its kind.
func (c itfWriter) messages(messages []value.Message) []any {
	list := []any{}
	for _, message := range messages {
		kind := c.Spec.Messages[message.Kind()]
		values := []any{c.Name(message.From()), c.Name(message.To())}
		for i, field := range kind.Fields {
			if c.Ghosts.HoldsField(kind, i) {
				values = append(values, c.value(c.Type(field.Type), message.Fields()[i], field.Ghost))
			}
		}
		list = append(list, itfVariant(kind.Name, itfRecord(c.messageFields(kind), values)))
	}
	return list
}

func (c itfWriter) messageFields(kind *ir.Message) []itfField {
	fields := []itfField{{"from", "Str"}, {"to", "Str"}}
	for i, field := range kind.Fields {
		if c.Ghosts.HoldsField(kind, i) {
			fields = append(fields, itfField{field.Name, itfType(c.Type(field.Type), field.Ghost)})
		}
	}
	return fields
}

func (c itfWriter) messagesType() string {
	var variants []string
	for _, kind := range c.Spec.Messages {
		variants = append(variants, kind.Name+"("+itfRecordType(c.messageFields(kind))+")")
	}
	return "Seq(" + cmp.Or(strings.Join(variants, " | "), "UNIT") + ")"
}
