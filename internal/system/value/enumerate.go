package value

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// MaxItems is the most elements of a range, a set, a sequence or a map, and the most instances of a rule
// that a search lists at one node.
const MaxItems = 1 << 16

// Count returns the number of values of a declared type, or limit+1 if there are more. The limit is below 2^31.
func (t *Type) Count(limit int) int {
	switch t.Kind {
	case ir.OptionalType:
		return min(t.Elem.Count(limit)+1, limit+1)
	case ir.RecordType:
		return CountTuples(t.Fields, limit)
	case ir.SetType:
		return power(2, t.Elem.Count(limit), limit)
	case ir.MapType:
		return power(t.Elem.Count(limit), t.Key.Count(limit), limit)
	case ir.SeqType:
		total := 0
		elements := t.Elem.Count(limit)
		for length := 0; length <= t.Max && total <= limit; length++ {
			total += power(elements, length, limit)
		}
		return min(total, limit+1)
	default: // a run of words
	}
	if t.Hi < t.Lo {
		return 0
	}
	return int(min(uint64(t.Hi)-uint64(t.Lo), uint64(limit))) + 1
}

// CountTuples is Count for lists with one value of each type.
func CountTuples(types []*Type, limit int) int {
	total := 1
	for _, t := range types {
		total = min(total*t.Count(limit), limit+1)
	}
	return total
}

func power(base, exponent, limit int) int {
	if base <= 1 && exponent > 0 {
		return base
	}
	result := 1
	for ; exponent > 0 && result <= limit; exponent-- {
		result *= base
	}
	return min(result, limit+1)
}

// Values lists every value of a declared type. The caller has checked with Count that they are few enough.
func (t *Type) Values() []Value {
	var all []Value
	switch t.Kind {
	case ir.OptionalType:
		return append([]Value{None}, t.Elem.Values()...)
	case ir.RecordType:
		for fields := range Tuples(t.Fields) {
			all = append(all, Compound(0, fields))
		}
	case ir.SetType:
		all = []Value{{}}
		for _, element := range t.Elem.Values() {
			for _, without := range all {
				all = append(all, t.SetOf(append(slices.Clone(t.Elements(without)), element)))
			}
		}
	case ir.MapType:
		for items := range Tuples(slices.Repeat([]*Type{t.Elem}, t.Key.Count(MaxItems))) {
			all = append(all, Map(t.Key.Lo, items))
		}
	case ir.SeqType:
		for length := range t.Max + 1 {
			for items := range Tuples(slices.Repeat([]*Type{t.Elem}, length)) {
				all = append(all, Compound(0, items))
			}
		}
	default:
		for n := t.Lo; n <= t.Hi; n++ {
			all = append(all, Word(n))
		}
	}
	return all
}

// Map returns the map whose keys run upward from first.
func Map(first int64, items []Value) Value {
	if len(items) == 0 {
		return Value{}
	}
	return Compound(first, items)
}

// Tuples yields each list with one value of each type.
func Tuples(types []*Type) iter.Seq[[]Value] {
	if CountTuples(types, 1) == 0 {
		return func(func([]Value) bool) {}
	}
	options := make([][]Value, len(types))
	for i, t := range types {
		options[i] = t.Values()
	}
	return Product(options)
}

// Product yields, as a new slice each time, every way to pick one element of each list. The last varies fastest.
func Product[T any](options [][]T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		if slices.ContainsFunc(options, func(list []T) bool { return len(list) == 0 }) {
			return
		}
		picks := make([]int, len(options))
		for {
			tuple := make([]T, len(options))
			for i, pick := range picks {
				tuple[i] = options[i][pick]
			}
			if !yield(tuple) {
				return
			}
			i := len(picks) - 1
			for ; i >= 0 && picks[i] == len(options[i])-1; i-- {
				picks[i] = 0
			}
			if i < 0 {
				return
			}
			picks[i]++
		}
	}
}

// Random returns some value of a declared type whose Count is not 0. Every value of a small type can come up.
func (t *Type) Random(rng *rand.Rand) Value {
	const longest = 128 // of a set or sequence
	some := func(length int) []Value {
		items := make([]Value, length)
		for i := range items {
			items[i] = t.ItemType(i).Random(rng)
		}
		return items
	}
	switch t.Kind {
	case ir.OptionalType:
		if rng.IntN(t.Elem.Count(3)+1) == 0 {
			return None
		}
		return t.Elem.Random(rng)
	case ir.RecordType:
		return Compound(0, some(len(t.Fields)))
	case ir.SetType:
		return t.SetOf(some(rng.IntN(2*t.Elem.Count(longest/2) + 1)))
	case ir.MapType:
		return Map(t.Key.Lo, some(t.Key.Count(MaxItems)))
	case ir.SeqType:
		return Compound(0, some(rng.IntN(min(t.Max, longest)+1)*t.Elem.Count(0)))
	default: // a run of words
	}
	return Word(t.Lo + int64(rng.Uint64N(uint64(t.Hi)-uint64(t.Lo)+1)))
}
