package value

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Translate gives a value as one of a type of another spec, which is alike in form. Enum values match by name, and
// a record's fields by position. It reports false if the other type has no such value; ranges are not checked.
func Translate(v Value, from, to *Type) (Value, bool) {
	switch {
	case v.IsUndefined():
		return v, false
	case v.IsNone():
		return v, to.Kind == ir.OptionalType
	case from.Kind == ir.OptionalType:
		return Translate(v, from.Elem, to)
	case to.Kind == ir.OptionalType:
		return Translate(v, from, to.Elem)
	case from.Kind != to.Kind:
		return v, false
	case from.Kind == ir.EnumType:
		at := slices.Index(to.Static.Enum.Values, from.Static.Enum.Values[v.N])
		return Word(at), at >= 0
	case from.Kind <= ir.NodeType:
		return v, true
	}
	var items []Value
	for i, item := range from.Elements(v) {
		translated, ok := Translate(item, from.ItemType(i), to.ItemType(i))
		if !ok {
			return v, false
		}
		items = append(items, translated)
	}
	switch {
	case to.Kind == ir.SetType:
		return to.SetOf(items), true
	case to.Kind == ir.MapType && to.Key.Kind == ir.EnumType:
		return byKeyName(items, from.Key, to.Key)
	}
	return Compound(v.N, items), true
}

// byKeyName puts the items of a map in the order of another enum's keys.
func byKeyName(items []Value, from, to *Type) (Value, bool) {
	if len(items) != len(to.Static.Enum.Values) {
		return Value{}, false
	}
	reordered := make([]Value, len(items))
	for i, item := range items {
		key, ok := Translate(Word(i), from, to)
		if !ok {
			return Value{}, false
		}
		reordered[key.N] = item
	}
	return Map(0, reordered), true
}

// Form returns a type without its ranges, which is all that Translate needs of it.
func Form(static *ir.Type) *Type {
	if static == nil {
		return nil
	}
	t := &Type{Kind: static.Kind, Static: static, Elem: Form(static.Elem), Key: Form(static.Key)}
	if static.Kind == ir.RecordType {
		for _, field := range static.Record.Fields {
			t.Fields = append(t.Fields, Form(field.Type))
		}
	}
	return t
}
