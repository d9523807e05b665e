package ir

import "slices"

// Kind is the outermost form of a type.
type Kind uint8

// The kinds. Messages, bags and graphs cannot be written as types, so no variable holds one.
// A bag or a graph is never part of another type.
const (
	BoolType Kind = iota
	IntType
	EnumType
	NodeType
	OptionalType
	RecordType
	SetType
	SeqType
	MapType
	MessageType
	BagType
	GraphType
)

// Type is a static type. Lo, Hi and Max are constant expressions, which may use N. They are set in declared types,
// against which values are checked on store, send and call; the type of an expression need not have them.
type Type struct {
	Kind    Kind
	Lo, Hi  *Expr    // IntType
	Max     *Expr    // SeqType
	Elem    *Type    // OptionalType (never itself optional), SetType, SeqType, MapType, BagType
	Key     *Type    // MapType: a node, an enum or an integer
	Role    *Role    // NodeType, or nil for any node. Like a range it is checked on store, send and call.
	Enum    *Enum    // EnumType
	Record  *Record  // RecordType
	Message *Message // MessageType
}

// Same reports whether two types are equal once ranges, lengths and roles are left out.
// The keys of two maps that meet in one operation always have the same role, or none.
func (t *Type) Same(other *Type) bool {
	if t == nil || other == nil {
		return t == other
	}
	return t.Kind == other.Kind && t.Enum == other.Enum && t.Record == other.Record && t.Message == other.Message &&
		t.Elem.Same(other.Elem) && t.Key.Same(other.Key)
}

// IsNodeSet reports whether t is "set of node".
func (t *Type) IsNodeSet() bool { return t.Kind == SetType && t.Elem.Kind == NodeType }

// Ordered reports whether values of the type can be compared with "<". Records compare field by field, as written.
func (t *Type) Ordered() bool {
	if t.Kind != RecordType {
		return t.Kind == IntType || t.Kind == NodeType || t.Kind == EnumType
	}
	for _, field := range t.Record.Fields {
		if !field.Type.Ordered() {
			return false
		}
	}
	return true
}

// HoldsNode reports whether renaming nodes can change a value of the type, which may be nil.
func (t *Type) HoldsNode() bool {
	if t == nil {
		return false
	}
	switch t.Kind {
	case BoolType, IntType, EnumType:
		return false
	case OptionalType, SetType, SeqType, MapType:
		return t.Elem.HoldsNode() || t.Key.HoldsNode()
	case RecordType:
		return slices.ContainsFunc(t.Record.Fields, func(field *Field) bool { return field.Type.HoldsNode() })
	case NodeType, MessageType, BagType, GraphType:
	}
	return true
}
