package reference

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

func (in *instance) constant(e *ir.Expr) int64 { return scope{instance: in}.eval(e).n }

// checked faults unless v lies in the declared type t.
func (in *instance) checked(v value, t *ir.Type) value {
	switch t.Kind {
	case ir.IntType:
		need(t.Lo == nil || in.constant(t.Lo) <= v.n && v.n <= in.constant(t.Hi))
	case ir.NodeType:
		need(in.plays(int(v.n), t.Role))
	case ir.OptionalType:
		if v.shape != noneShape {
			in.checked(v, t.Elem)
		}
	case ir.SetType, ir.SeqType:
		need(t.Max == nil || int64(len(v.items)) <= in.constant(t.Max))
		for _, item := range v.items {
			in.checked(item, t.Elem)
		}
	case ir.MapType:
		need(slices.EqualFunc(v.items, in.all(t.Key), func(pair, key value) bool { return equal(pair.items[0], key) }))
		for _, pair := range v.items {
			in.checked(pair.items[1], t.Elem)
		}
	default: // a record was checked when it was built
	}
	return v
}

// converted faults if v has a none where t has no optional.
func converted(v value, t *ir.Type) value {
	switch {
	case v.shape == noneShape:
		need(t.Kind == ir.OptionalType)
	case t.Kind == ir.OptionalType:
		converted(v, t.Elem)
	case t.Kind == ir.MapType:
		for _, pair := range v.items {
			converted(pair.items[1], t.Elem)
		}
	case t.Elem != nil:
		for _, item := range v.items {
			converted(item, t.Elem)
		}
	}
	return v
}

// all lists every value of a declared type.
func (in *instance) all(t *ir.Type) []value {
	asList := func(row []value) value { return list(row...) }
	switch t.Kind {
	case ir.BoolType:
		return interval(0, 1)
	case ir.IntType:
		return interval(in.constant(t.Lo), in.constant(t.Hi))
	case ir.EnumType:
		return interval(0, int64(len(t.Enum.Values))-1)
	case ir.NodeType:
		return in.nodesOf(t.Role)
	case ir.OptionalType:
		return append([]value{none}, in.all(t.Elem)...)
	case ir.RecordType:
		return mapped(product(mapped(t.Record.Fields, func(f *ir.Field) []value { return in.all(f.Type) })), asList)
	case ir.SetType:
		return subsets(in.all(t.Elem))
	case ir.SeqType:
		var sequences []value
		for length := range in.constant(t.Max) + 1 {
			sequences = append(sequences, mapped(product(slices.Repeat([][]value{in.all(t.Elem)}, int(length))), asList)...)
		}
		return sequences
	case ir.MapType:
		return mapped(product(mapped(in.all(t.Key), func(key value) []value {
			return mapped(in.all(t.Elem), func(item value) value { return list(key, item) })
		})), set)
	default:
		panic("the type cannot be declared")
	}
}

// longestInterval keeps a slip in the generator from taking all of the machine's memory.
const longestInterval = 1 << 16

func interval(lo, hi int64) []value {
	if lo < hi && uint64(hi-lo) > longestInterval {
		panic("the range is too long for the reference")
	}
	var items []value
	for n := lo; n <= hi; n++ {
		items = append(items, integer(n))
	}
	return items
}
