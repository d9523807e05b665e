package eval

import (
	"math/bits"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// literal compiles a record, a set or a sequence that lists its items.
func (ev *Evaluator) literal(e *ir.Expr) func() value.Value {
	parts := make([]func() value.Value, len(e.Args))
	for i, arg := range e.Args {
		if e.Op == ir.OpRecord {
			field := e.Type.Record.Fields[i]
			parts[i] = ev.checked(arg, field.Type, field.Name)
		} else {
			parts[i] = ev.value(arg)
		}
	}
	return func() value.Value {
		items := make([]value.Value, len(parts))
		for i, part := range parts {
			items[i] = part()
		}
		if e.Op == ir.OpSet {
			return value.Set(items)
		}
		return value.Compound(0, items)
	}
}

// bag sorts the messages, so that no expression can see their order in the network.
func (ev *Evaluator) bag(e *ir.Expr) func() value.Value {
	return func() value.Value {
		var items []value.Value
		for _, message := range ev.allMessages() {
			if message.Kind() == e.Message.Index {
				items = append(items, value.Value(message))
			}
		}
		slices.SortFunc(items, value.Compare)
		return value.Compound(0, items)
	}
}

func (ev *Evaluator) combination(e *ir.Expr) func() value.Value {
	left, right := ev.value(e.Args[0]), ev.value(e.Args[1])
	return func() value.Value {
		a := left()
		b := right()
		var result value.Value
		switch e.Op {
		case ir.OpDifference:
			result = value.Compound(0, sift(a, b, false))
		case ir.OpIntersection:
			result = value.Compound(0, sift(a, b, true))
		case ir.OpUnion:
			result = value.Set(slices.Concat(a.Items(), b.Items()))
		default:
			result = value.Compound(0, slices.Concat(a.Items(), b.Items()))
		}
		if !ev.fits(uint64(len(result.Items())), &e.Span) {
			return value.Value{}
		}
		return result
	}
}

// sift lists the elements of the set a that are in the set b, or those that are not.
func sift(a, b value.Value, inside bool) []value.Value {
	var rest []value.Value
	for _, item := range a.Items() {
		if _, found := slices.BinarySearchFunc(b.Items(), item, value.Compare); found == inside {
			rest = append(rest, item)
		}
	}
	return rest
}

func (ev *Evaluator) setOf(e *ir.Expr) func() value.Value {
	var items []value.Value
	element := ev.value(e.Args[2])
	loop := ev.filteredLoop(e, func() { items = append(items, ev.kept(element(), &e.Span)) })
	return func() value.Value {
		items = nil
		loop()
		return value.Set(items)
	}
}

func (ev *Evaluator) seqOf(e *ir.Expr) func() value.Value {
	var items []value.Value
	element := ev.value(e.Args[2])
	loop := ev.filteredLoop(e, func() { items = append(items, ev.kept(element(), &e.Span)) })
	return func() value.Value {
		items = nil
		loop()
		return value.Compound(0, items)
	}
}

// slice keeps the positions that the sequence has, so it never faults.
func (ev *Evaluator) slice(e *ir.Expr) func() value.Value {
	sequence := ev.value(e.Args[0])
	from := ev.word(e.Args[1])
	to := ev.word(e.Args[2])
	return func() value.Value {
		items := sequence().Items()
		first := max(from(), 0)
		last := min(to(), int64(len(items))-1)
		if last < first {
			return value.Value{}
		}
		return value.Compound(0, items[first:last+1])
	}
}

func (ev *Evaluator) subsets(e *ir.Expr) func() value.Value {
	set := ev.value(e.Args[0])
	setType := ev.Type(e.Args[0].Type)
	return func() value.Value {
		elements := setType.Elements(set())
		count := uint64(1) << min(len(elements), 62)
		if !ev.fits(count, &e.Span) || !ev.spend(int(count)*len(elements), &e.Span) {
			return value.Value{}
		}
		all := make([]value.Value, 1, count)
		for _, element := range elements {
			for _, without := range all {
				all = append(all, setType.SetOf(append(slices.Clone(setType.Elements(without)), element)))
			}
		}
		return value.Set(all)
	}
}

// extreme compiles the least or the greatest element of a set.
func (ev *Evaluator) extreme(e *ir.Expr) func() value.Value {
	ends := ev.ends(e.Args[0])
	empty := ev.failure(e.Span, "an empty set has no least or greatest element")
	return func() value.Value {
		least, greatest, found := ends()
		switch {
		case !found:
			empty()
			return value.Value{}
		case e.Op == ir.OpMinOf:
			return least
		}
		return greatest
	}
}

func (ev *Evaluator) recordExtreme(e *ir.Expr) func() value.Value {
	left, right := ev.value(e.Args[0]), ev.value(e.Args[1])
	return func() value.Value {
		a := left()
		b := right()
		if (value.Compare(a, b) <= 0) == (e.Op == ir.OpMin) {
			return a
		}
		return b
	}
}

func (ev *Evaluator) nodeSetOf(e *ir.Expr) func() int64 {
	var set int64
	node := ev.word(e.Args[2])
	loop := ev.filteredLoop(e, func() { set |= 1 << (node() & 63) })
	return func() int64 {
		set = 0
		loop()
		return set
	}
}

func (ev *Evaluator) mapOf(e *ir.Expr) func() value.Value {
	var items []value.Value
	var first, last int64
	key := ev.slot(e.Local)
	keyType := ev.Type(e.Type.Key)
	item := ev.value(e.Args[1])
	loop := ev.loop(e.Local, e.Args[0], func() {
		last = key.word
		if len(items) == 0 {
			first = last
		}
		items = append(items, ev.kept(item(), &e.Span))
	})
	gaps := ev.failure(e.Args[0].Span, "the keys of a map must be all nodes, all values of an enum, or a range")
	return func() value.Value {
		items = nil
		first, last = 0, -1
		loop()
		size := int64(len(items))
		if last-first+1 != size || keyType.Kind != ir.IntType && !coversKeys(keyType, first, size) {
			gaps()
			return value.Value{}
		}
		return value.Map(first, items)
	}
}

func coversKeys(keyType *value.Type, first, size int64) bool {
	return size == keyType.Hi-keyType.Lo+1 && (size == 0 || first == keyType.Lo)
}

// loop compiles running body with the local bound to each element of the domain.
func (ev *Evaluator) loop(local *ir.Local, domain *ir.Expr, body func()) func() {
	s := ev.slot(local)
	switch {
	case domain.Type.IsNodeSet():
		set := ev.word(domain)
		return func() { ev.eachNode(s, uint64(set()), &domain.Span, body) }
	case domain.Op == ir.OpRange:
		return ev.rangeLoop(s, domain, body)
	case domain.Op == ir.OpBag:
		kind := int64(domain.Message.Index)
		return func() {
			if !ev.spend(len(ev.messages), &domain.Span) {
				return
			}
			for _, message := range ev.allMessages() {
				if message.N == kind {
					s.value = value.Value(message)
					body()
				}
			}
		}
	}
	collection := ev.value(domain)
	return func() {
		items := collection().Items()
		if !ev.spend(len(items), &domain.Span) {
			return
		}
		for _, item := range items {
			s.set(item)
			body()
		}
	}
}

func (ev *Evaluator) eachNode(s *slot, set uint64, at *ir.Span, body func()) {
	if !ev.spend(bits.OnesCount64(set), at) {
		return
	}
	for ; set != 0; set &= set - 1 {
		s.word = int64(bits.TrailingZeros64(set))
		body()
	}
}

// filteredLoop is loop over the elements that pass a comprehension's filter.
func (ev *Evaluator) filteredLoop(e *ir.Expr, body func()) func() {
	if domain := e.Args[0]; domain.Type.IsNodeSet() {
		s := ev.slot(e.Local)
		set := ev.word(domain)
		passing := ev.keptSieve(e.Args[1], e.Local)
		return func() { ev.eachNode(s, passing(uint64(set())), &domain.Span, body) }
	}
	filter := ev.cond(e.Args[1])
	return ev.loop(e.Local, e.Args[0], func() {
		if filter() {
			body()
		}
	})
}

// tally counts the elements for which a quantifier's body is as wanted. It visits all of them, because
// a fault at any element is a fault of the whole.
func (ev *Evaluator) tally(e *ir.Expr, want bool) func() int64 {
	domain := e.Args[0]
	if domain.Type.IsNodeSet() {
		set := ev.word(domain)
		passing := ev.keptSieve(e.Args[1], e.Local)
		return func() int64 {
			nodes := uint64(set())
			hits := passing(nodes)
			if !want {
				hits = nodes &^ hits
			}
			return int64(bits.OnesCount64(hits))
		}
	}
	var hits int64
	test := ev.cond(e.Args[1])
	count := func() { hits += bit(test() == want) }
	loop := ev.matchingLoop(e, count)
	if loop == nil || !want {
		loop = ev.loop(e.Local, domain, count)
	}
	return func() int64 {
		hits = 0
		loop()
		return hits
	}
}
