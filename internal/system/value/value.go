// Package value holds what a spec computes with: immutable values, their types, messages and states.
package value

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// Value is a value of any type; its Type says how to read it.
//
//	bool, integer, enum, node   N
//	set of node                 N, a bit for each node
//	other sets, bags            the items in ascending order
//	sequence, record            the items
//	map                         the items by key; N is the first key
//	message                     N is the kind; the items are sender, receiver and fields
//	T?                          None, or a T
type Value struct {
	N     int64
	items *[]Value
}

// NoneWord is None's N, which no integer has.
const NoneWord = math.MinInt64

// The items of None and Undefined set them apart from the sets of nodes that have the same N.
var (
	None      = Value{N: NoneWord, items: &[]Value{{}}}
	Undefined = Value{N: NoneWord + 1, items: &[]Value{{}}} // a ghost that faulted, or that the state does not hold
)

// Word returns the value that n alone describes.
func Word[T int | int64 | uint64](n T) Value { return Value{N: int64(n)} }

// Bool returns true or false as a value.
func Bool(b bool) Value {
	if b {
		return Value{N: 1}
	}
	return Value{}
}

// Compound returns a value with items, which must not change afterwards.
func Compound(n int64, items []Value) Value {
	if len(items) == 0 {
		return Value{N: n}
	}
	return Value{N: n, items: &items}
}

// Set sorts items in place and returns their set. It does not serve sets of nodes: see Type.SetOf.
func Set(items []Value) Value {
	slices.SortFunc(items, Compare)
	return Compound(0, slices.CompactFunc(items, Equal))
}

// IsNone reports whether v is none.
func (v Value) IsNone() bool { return v.items == None.items }

// IsUndefined reports whether v is an undefined ghost.
func (v Value) IsUndefined() bool { return v.items == Undefined.items }

// Items returns the parts of v, which the caller must not change.
func (v Value) Items() []Value {
	if v.items == nil {
		return nil
	}
	return *v.items
}

// At returns item i. Past the end it returns the zero value, so that evaluation can run on after a fault.
func (v Value) At(i int) Value {
	if v.items == nil || uint(i) >= uint(len(*v.items)) {
		return Value{}
	}
	return (*v.items)[i]
}

// With returns a copy of v whose item i is replaced.
func (v Value) With(i int, item Value) Value {
	items := slices.Clone(v.Items())
	items[i] = item
	return Compound(v.N, items)
}

// Clone returns a value that shares no items with v.
func (v Value) Clone() Value {
	if v.items == nil || v.IsNone() || v.IsUndefined() {
		return v
	}
	return Compound(v.N, CloneList(*v.items))
}

// CloneList clones each value of a list.
func CloneList(values []Value) []Value {
	clones := make([]Value, len(values))
	for i, v := range values {
		clones[i] = v.Clone()
	}
	return clones
}

// Compare orders two values of one type.
func Compare(a, b Value) int {
	if a.N != b.N || a.items == b.items {
		return cmp.Compare(a.N, b.N)
	}
	return slices.CompareFunc(a.Items(), b.Items(), Compare)
}

// Equal reports whether two values of one type are equal.
func Equal(a, b Value) bool { return Compare(a, b) == 0 }

// EqualLists reports whether two lists hold equal values.
func EqualLists(a, b []Value) bool { return slices.EqualFunc(a, b, Equal) }

// AppendKey appends bytes that are equal just when the lists of values are.
func AppendKey(key []byte, values ...Value) []byte {
	for _, v := range values {
		key = binary.AppendVarint(key, v.N)
		key = binary.AppendUvarint(key, uint64(len(v.Items())))
		key = AppendKey(key, v.Items()...)
	}
	return key
}
