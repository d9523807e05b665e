package reference

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// collection holds records, messages, sets, sequences and maps.
func (s scope) collection(e *ir.Expr, args []value) value {
	switch e.Op {
	case ir.OpRecord:
		for i, field := range e.Type.Record.Fields {
			s.checked(args[i], field.Type)
		}
		return list(slices.Clone(args)...)
	case ir.OpField:
		if args[0].shape == messageShape {
			return defined(args[0].fields()[e.Int])
		}
		return args[0].items[e.Int]
	case ir.OpFrom:
		return node(args[0].from())
	case ir.OpTo:
		return node(args[0].to())
	case ir.OpSet:
		return whole(set(args))
	case ir.OpRange:
		return set(interval(args[0].n, args[1].n))
	case ir.OpUnion:
		return union(args[0], args[1])
	case ir.OpDifference:
		return difference(args[0], args[1])
	case ir.OpIntersection:
		return set(filtered(args[0].items, args[1].has))
	case ir.OpSubsets:
		return set(subsets(args[0].items))
	case ir.OpSubset:
		return boolean(len(difference(args[0], args[1]).items) == 0)
	case ir.OpIn:
		return boolean(whole(args[1]).has(whole(args[0])))
	case ir.OpSize:
		return integer(len(args[0].items))
	case ir.OpSeq:
		return whole(list(slices.Clone(args)...))
	case ir.OpConcat:
		return list(slices.Concat(args[0].items, args[1].items)...)
	case ir.OpHead:
		return item(args[0], 0)
	case ir.OpLast:
		return last(args[0])
	case ir.OpSlice:
		return slice(args[0], args[1].n, args[2].n)
	case ir.OpTail:
		need(len(args[0].items) > 0)
		return list(args[0].items[1:]...)
	case ir.OpIndex:
		if args[0].shape == setShape {
			return args[0].items[position(args[0], args[1])].items[1]
		}
		return item(args[0], args[1].n)
	default:
		return s.onGraph(e.Op, args)
	}
}

func item(v value, i int64) value {
	need(0 <= i && i < int64(len(v.items)))
	return v.items[i]
}

func last(v value) value { return item(v, int64(len(v.items))-1) }

func slice(sequence value, from, to int64) value {
	var items []value
	for i, item := range sequence.items {
		if from <= int64(i) && int64(i) <= to {
			items = append(items, item)
		}
	}
	return list(items...)
}

func subsets(items []value) []value {
	found := []value{set(nil)}
	for _, item := range items {
		found = append(found, mapped(found, func(smaller value) value { return union(smaller, list(item)) })...)
	}
	return found
}

// position finds the pair of a map that has the key.
func position(pairs, key value) int {
	i := slices.IndexFunc(pairs.items, func(pair value) bool { return equal(pair.items[0], key) })
	need(i >= 0)
	return i
}

func union(a, b value) value { return set(slices.Concat(a.items, b.items)) }

func difference(a, b value) value {
	return set(filtered(a.items, func(item value) bool { return !b.has(item) }))
}

// fold holds the binders. It never stops early, so that it faults if any element does.
func (s scope) fold(e *ir.Expr) value {
	domain := s.eval(e.Args[0]).items
	var results []value
	for _, element := range domain {
		inner := s.bind(e.Local, element)
		body := inner.eval(e.Args[1])
		switch {
		case e.Op == ir.OpMapOf:
			results = append(results, list(element, body))
		case len(e.Args) == 2:
			results = append(results, body)
		case !body.isTrue(): // left out by the filter
		case e.Op == ir.OpSetOf || e.Op == ir.OpSeqOf:
			results = append(results, inner.eval(e.Args[2]))
		default:
			results = append(results, list(inner.eval(e.Args[2]), inner.eval(e.Args[3])))
		}
	}
	switch e.Op {
	case ir.OpForall:
		return boolean(!list(results...).has(boolean(false)))
	case ir.OpExists:
		return boolean(list(results...).has(boolean(true)))
	case ir.OpCount, ir.OpSum:
		return total(results)
	case ir.OpGraphOf:
		return list(results...)
	case ir.OpSeqOf:
		return whole(list(results...))
	case ir.OpMapOf:
		need(s.isDomain(domain, e.Type.Key))
	default:
	}
	return whole(set(results))
}

// isDomain reports whether a map can have these keys, which are sorted.
func (s scope) isDomain(keys []value, t *ir.Type) bool {
	if t.Kind == ir.IntType {
		return len(keys) == 0 || keys[len(keys)-1].n-keys[0].n+1 == int64(len(keys))
	}
	return slices.EqualFunc(keys, s.all(t), equal)
}
