package value

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Type is a type in one instance, with its ranges worked out.
type Type struct {
	Kind      ir.Kind
	Static    *ir.Type
	Lo, Hi    int64 // of a bool, an integer, an enum or a node; the nodes of a role are a run
	Max       int   // of a sequence
	Elem, Key *Type
	Fields    []*Type // the types of the items of a record or a message
	HasNodes  bool    // renaming nodes can change a value of this type
}

// IsNodeSet reports whether values of the type are bit sets of nodes.
func (t *Type) IsNodeSet() bool { return t.Kind == ir.SetType && t.Elem.Kind == ir.NodeType }

// Elements lists the elements of a set, a sequence or a bag.
func (t *Type) Elements(v Value) []Value {
	if t.IsNodeSet() {
		return Nodes(uint64(v.N))
	}
	return v.Items()
}

// SetOf returns the set of this type that has the given elements. It may reorder them.
func (t *Type) SetOf(elements []Value) Value {
	if !t.IsNodeSet() {
		return Set(elements)
	}
	var set uint64
	for _, node := range elements {
		set |= 1 << uint64(node.N)
	}
	return Word(set)
}

// ItemType returns the type of item i of a value of this type.
func (t *Type) ItemType(i int) *Type {
	if t.Fields != nil {
		return t.Fields[i]
	}
	return t.Elem
}

// Contains reports whether a value of the right static type is within this type's ranges and lengths.
func (t *Type) Contains(v Value) bool {
	items := v.Items()
	switch t.Kind {
	case ir.IntType, ir.NodeType:
		return t.Lo <= v.N && v.N <= t.Hi
	case ir.OptionalType:
		return v.IsNone() || t.Elem.Contains(v)
	case ir.SeqType:
		if len(items) > t.Max {
			return false
		}
	case ir.MapType:
		if len(items) != t.Key.Count(MaxItems) || len(items) > 0 && v.N != t.Key.Lo {
			return false
		}
	case ir.SetType:
		if t.IsNodeSet() {
			return NodeSet(v.N)&^NodeRange(int(t.Elem.Lo), int(t.Elem.Hi)) == 0
		}
	default:
		return true // a record's fields are checked when it is built or assigned to
	}
	return !slices.ContainsFunc(items, func(item Value) bool { return !t.Elem.Contains(item) })
}

// Permute renames each node u in v to to[u].
func (t *Type) Permute(v Value, to []uint8) Value {
	switch {
	case !t.HasNodes || v.IsNone() || v.IsUndefined():
		return v
	case t.Kind == ir.NodeType:
		return Word(int(to[v.N]))
	case t.Kind == ir.OptionalType:
		return t.Elem.Permute(v, to)
	case t.IsNodeSet():
		return Word(uint64(NodeSet(v.N).Permute(to)))
	}
	items := make([]Value, len(v.Items()))
	for i, item := range v.Items() {
		place := i
		if t.Kind == ir.MapType && t.Key.Kind == ir.NodeType {
			place = int(to[int(v.N)+i]) - int(v.N) // renamings keep roles, so the keys stay the same run
		}
		items[place] = t.ItemType(i).Permute(item, to)
	}
	if t.Kind == ir.SetType {
		return Set(items)
	}
	return Compound(v.N, items)
}
