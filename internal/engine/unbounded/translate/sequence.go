package translate

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/theory"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// A sequence is a window on a table with integer keys. Its members say the same again, in order, for quantifiers.

// window returns the sequence of some consecutive items of a table.
func (t *translator) window(key term, item *value, start, size term, most int) *value {
	if size.IsLiteral() {
		most = int(min(size.Value, unlimited))
	}
	q := t.newValue(value{kind: ir.SeqType, table: &table{key, t.True, item}, start: start, size: size, most: most})
	if most > mostListed {
		k := t.Var(smt.Int)
		inside := t.And(t.Le(start, k), t.Lt(k, t.Add(start, size)))
		q.members = []member{{theory.Family{Vars: []term{k}, Guard: inside}, t.itemAt(q.table, k)}}
		return q
	}
	for i := range int64(most) {
		q.members = append(q.members, t.single(t.Lt(t.Number(i), size), t.elementAt(q, t.Number(i))))
	}
	return q
}

func (t *translator) elementAt(q *value, position term) *value {
	return t.itemAt(q.table, t.Add(q.start, position))
}

func (t *translator) hasPosition(q *value, position term) term {
	return t.And(t.Le(t.Number(0), position), t.Lt(position, q.size))
}

// sequence returns the sequence of some single members, in their order.
func (t *translator) sequence(of *ir.Type, members []member) *value {
	key := t.Var(smt.Int)
	item := t.blank(of)
	size := t.Number(0)
	for i, m := range members {
		here := t.True // whatever is past the end means nothing
		if i > 0 {
			here = t.And(m.Guard, t.Eq(key, size))
		}
		item = t.either(here, m.element, item)
		size = t.Add(size, t.OneIf(m.Guard))
	}
	q := t.window(key, item, t.Number(0), size, len(members))
	q.members = members
	return q
}

func (t *translator) anySequence(name string, of *ir.Type, args []term) *value {
	capacity := t.wordOf(t.constant(of.Max))
	most := unlimited
	if capacity.IsLiteral() {
		most = int(min(capacity.Value, unlimited))
	}
	size := t.function(name+".size", smt.Int, args)
	size.Symbol.Magnitude = largest(capacity)
	t.Define("A length is not negative", t.Forall(args, t.Le(t.Number(0), size)), size.Symbol)
	key := t.Var(smt.Int)
	return t.window(key, t.anyValue(name, of.Elem, append(slices.Clip(args), key)), t.Number(0), size, most)
}

func (t *translator) eitherSequence(test term, a, b *value) *value {
	entries := t.eitherTable(test, a.table, b.table)
	q := t.window(entries.key, entries.item, t.Ite(test, a.start, b.start), t.Ite(test, a.size, b.size), max(a.most, b.most))
	if !listed(q.members) {
		q.members = t.eitherMembers(test, a, b)
	}
	return q
}

func (t *translator) equalSequences(a, b *value) term {
	positions := t.integers(t.Number(0), t.Sub(a.size, t.Number(1)))
	if most := min(a.most, b.most); most <= mostListed {
		positions = t.integers(t.Number(0), t.Number(int64(most)-1))
	}
	return t.And(t.Eq(a.size, b.size), t.every(positions.members, func(i *value) term {
		return t.Implies(t.Lt(i.word, a.size), t.equal(t.elementAt(a, i.word), t.elementAt(b, i.word)))
	}))
}

func (t *translator) concat(a, b *value) *value {
	key := t.Var(smt.Int)
	end := t.Add(a.start, a.size)
	item := t.either(t.Lt(key, end), t.itemAt(a.table, key), t.elementAt(b, t.Sub(key, end)))
	q := t.window(key, item, a.start, t.Add(a.size, b.size), min(a.most+b.most, unlimited))
	q.members = slices.Concat(a.members, b.members)
	return q
}

func (t *translator) tail(q *value) *value {
	t.failIf(t.Le(q.size, t.Number(0)))
	one := t.Number(1)
	rest := t.window(q.table.key, q.table.item, t.Add(q.start, one), t.Sub(q.size, one), max(q.most-1, 0))
	if !listed(rest.members) {
		// As "all but the first", a count over the tail is the count over the whole, less one exception.
		whole := t.window(q.table.key, q.table.item, q.start, q.size, q.most).members[0]
		whole.Guard = t.And(whole.Guard, t.Ne(whole.Vars[0], q.start))
		rest.members = []member{whole}
	}
	return rest
}

func (t *translator) slice(q *value, from, to term) *value {
	first := t.Ite(t.Le(t.Number(0), from), from, t.Number(0))
	end := t.Ite(t.Lt(to, q.size), t.Add(to, t.Number(1)), q.size)
	size := t.Ite(t.Le(first, end), t.Sub(end, first), t.Number(0))
	return t.window(q.table.key, q.table.item, t.Add(q.start, first), size, q.most)
}

// index returns the item of a map or a sequence, and faults if it has none there.
func (t *translator) index(container, key *value) *value {
	if container.kind == ir.SeqType {
		t.failIf(t.Not(t.hasPosition(container, t.wordOf(key))))
		return t.elementAt(container, t.wordOf(key))
	}
	t.failIf(t.Not(t.hasKey(container.table, t.wordOf(key))))
	return t.itemAt(container.table, t.wordOf(key))
}

// replaced returns a map or a sequence with another item at one key.
func (t *translator) replaced(container, at, item *value) *value {
	old := container.table
	key := t.Var(old.key.Sort)
	if container.kind == ir.SeqType {
		here := t.Eq(key, t.Add(container.start, t.wordOf(at)))
		return t.window(key, t.either(here, item, t.itemAt(old, key)), container.start, container.size, container.most)
	}
	entries := &table{key, t.hasKey(old, key), t.either(t.Eq(key, t.wordOf(at)), item, t.itemAt(old, key))}
	return t.newValue(value{kind: ir.MapType, table: entries})
}
