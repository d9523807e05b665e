package reference

import (
	"cmp"
	"encoding/binary"
	"slices"
)

type shape uint8

const (
	scalarShape    shape = iota // an integer, a bool or an enum's value, in n
	nodeShape                   // n
	noneShape                   //
	undefinedShape              // a ghost that faulted, or that the state does not hold
	listShape                   // a sequence, a record, a bag or a pair
	setShape                    // sorted items; a map is a set of (key, value) pairs
	messageShape                // n is the kind; the items are from, to and the fields
)

// value is any value of the language. It is never changed once it is built.
type value struct {
	shape shape
	n     int64
	items []value
}

var (
	none      = value{shape: noneShape}
	undefined = value{shape: undefinedShape}
)

func integer[T int | int64](n T) value { return value{n: int64(n)} }
func node(v int) value                 { return value{shape: nodeShape, n: int64(v)} }
func list(items ...value) value        { return value{shape: listShape, items: items} }

func boolean(b bool) value {
	if b {
		return integer(1)
	}
	return integer(0)
}

func set(items []value) value {
	return value{shape: setShape, items: slices.CompactFunc(sorted(items), equal)}
}

func sorted(items []value) []value {
	items = slices.Clone(items)
	slices.SortFunc(items, compare)
	return items
}

// compare orders all values. On those that the language orders, records included, it is that order.
func compare(a, b value) int {
	if a.shape != b.shape {
		return cmp.Compare(a.shape, b.shape)
	}
	if a.n != b.n {
		return cmp.Compare(a.n, b.n)
	}
	return slices.CompareFunc(a.items, b.items, compare)
}

func equal(a, b value) bool { return compare(a, b) == 0 }

func (v value) isTrue() bool { return v.n != 0 }

func (v value) has(item value) bool {
	return slices.ContainsFunc(v.items, func(other value) bool { return equal(item, other) })
}

// with returns v with another i-th item.
func (v value) with(i int, item value) value {
	v.items = slices.Clone(v.items)
	v.items[i] = item
	return v
}

// firstField is the position of a message's first field among its items.
const firstField = 2

// The parts of a message.
func (v value) from() int       { return int(v.items[0].n) }
func (v value) to() int         { return int(v.items[1].n) }
func (v value) fields() []value { return v.items[firstField:] }

// key is equal for two values exactly if they are equal.
func (v value) key() string { return string(v.appendKey(make([]byte, 0, 256))) }

func (v value) appendKey(key []byte) []byte {
	key = binary.AppendVarint(append(key, byte(v.shape)), v.n)
	if v.shape >= listShape {
		key = binary.AppendUvarint(key, uint64(len(v.items)))
	}
	for _, item := range v.items {
		key = item.appendKey(key)
	}
	return key
}

// renamed calls each node u inside v by the name names[u].
func (v value) renamed(names []int) value {
	if v.shape == nodeShape {
		return node(names[v.n])
	}
	v.items = mapped(v.items, func(item value) value { return item.renamed(names) })
	if v.shape == setShape {
		return set(v.items)
	}
	return v
}

func mapped[A, B any](items []A, f func(A) B) []B {
	results := make([]B, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

func filtered[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// product lists every way to take one item from each of the lists.
func product(lists [][]value) [][]value {
	rows := [][]value{nil}
	for _, items := range lists {
		var longer [][]value
		for _, row := range rows {
			for _, item := range items {
				longer = append(longer, append(slices.Clip(row), item))
			}
		}
		rows = longer
	}
	return rows
}

// fault is the panic that abandons a computation which the language calls faulty.
type fault struct{}

func need(ok bool) {
	if !ok {
		panic(fault{})
	}
}

// faults runs f and reports whether it faulted.
func faults(f func()) (faulted bool) {
	defer func() {
		cause := recover()
		_, faulted = cause.(fault)
		if cause != nil && !faulted {
			panic(cause)
		}
	}()
	f()
	return false
}

// orUndefined computes a ghost.
func orUndefined(compute func() value) value {
	result := undefined
	faults(func() { result = compute() })
	return result
}

func defined(v value) value {
	need(v.shape != undefinedShape)
	return v
}

// whole reads all of v, and so the ghost fields of each message in it.
func whole(v value) value {
	for _, item := range v.items {
		whole(item)
	}
	return defined(v)
}
