package symbolic

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

func isScalar(t *value.Type) bool { return t.Kind <= ir.NodeType }

func inhabited(types ...*value.Type) bool { return value.CountTuples(types, 1) > 0 }

// constant returns the term that is always v.
func (en *Encoder) constant(v value.Value, t *value.Type) *Term {
	en.spend()
	switch {
	case v.IsNone() || v.IsUndefined():
		return &Term{none: sat.Const(v.IsNone()), undefined: sat.Const(v.IsUndefined())}
	case t.Kind == ir.OptionalType:
		return en.constant(v, t.Elem)
	case isScalar(t):
		return number(v.N)
	case t.Kind == ir.SetType:
		return en.setOf(t.Elements(v))
	}
	var first int64
	if t.Kind == ir.MapType {
		first = v.N
	}
	term := &Term{}
	for i, item := range v.Items() {
		term.parts = append(term.parts, part{value.Word(first + int64(i)), sat.True, en.constant(item, t.ItemType(i))})
	}
	return term
}

// oneOf returns the term that is the option whose literal is true.
func (en *Encoder) oneOf(options []value.Value, choice []sat.Lit, t *value.Type) *Term {
	var branches []branch
	for i, when := range choice {
		branches = append(branches, branch{when, en.constant(options[i], t)})
	}
	return en.merge(branches)
}

// free returns a term that the inputs can make any value of a declared type, and nothing else.
func (en *Encoder) free(t *value.Type) *Term {
	en.spend()
	switch {
	case !inhabited(t):
		return nothing
	case isScalar(t):
		values := en.valuesOf(t)
		return en.oneOf(values, en.pickOneOf(len(values)), t)
	case t.Kind == ir.RecordType:
		return tuple(mapped(t.Fields, en.free))
	case t.Kind == ir.MapType:
		return &Term{parts: mapped(t.Key.Values(), func(key value.Value) part { return part{key, sat.True, en.free(t.Elem)} })}
	case t.Kind == ir.SetType:
		return en.set(mapped(en.valuesOf(t.Elem), func(element value.Value) part { return part{key: element, present: en.Input()} }))
	}
	present := sat.Const(inhabited(t.Elem))
	if t.Kind == ir.OptionalType {
		return en.free(t.Elem).withFlags(en.And(present, en.Input()).Not(), sat.False)
	}
	sequence := &Term{}
	for i := range t.Max {
		present = en.And(present, en.Input())
		sequence.parts = append(sequence.parts, part{value.Word(i), present, en.free(t.Elem)})
	}
	return sequence
}

func (en *Encoder) valuesOf(t *value.Type) []value.Value {
	count := t.Count(value.MaxItems)
	en.fits(count)
	if count == 0 {
		return nil
	}
	return t.Values()
}

// assemble builds a value from the parts that it has, each with its item's value, or with its key in a set.
func assemble(t *value.Type, keys, items []value.Value) value.Value {
	switch {
	case t.Kind == ir.SetType:
		return t.SetOf(items)
	case t.Kind == ir.MessageType:
		return value.Compound(int64(t.Static.Message.Index), items)
	case t.Kind == ir.MapType && len(keys) > 0:
		return value.Map(keys[0].N, items)
	}
	return value.Compound(0, items)
}

// decode returns a term's value in the example that was last found.
func (en *Encoder) decode(term *Term, t *value.Type) value.Value {
	switch {
	case en.Value(term.undefined):
		return value.Undefined
	case en.Value(term.none):
		return value.None
	case t.Kind == ir.OptionalType:
		return en.decode(term, t.Elem)
	case isScalar(t):
		return value.Word(term.words[slices.IndexFunc(term.words, func(w word) bool { return en.Value(w.when) })].n)
	}
	var keys, items []value.Value
	for i, p := range term.parts {
		if !en.Value(p.present) {
			continue
		}
		item := p.key
		if t.Kind != ir.SetType {
			item = en.decode(p.item, t.ItemType(i))
		}
		keys = append(keys, p.key)
		items = append(items, item)
	}
	return assemble(t, keys, items)
}

// singleton returns the elements of the set that holds just the term: each value that it can have, and when.
func (en *Encoder) singleton(term *Term, t *value.Type) []part {
	switch {
	case t.Kind == ir.OptionalType:
		return append(en.onlyIf(term.none.Not(), en.singleton(term, t.Elem)), part{key: value.None, present: term.none})
	case isScalar(t):
		return mapped(term.words, func(w word) part { return part{key: value.Word(w.n), present: w.when} })
	}
	type prefix struct {
		keys, items []value.Value
		when        sat.Lit
	}
	prefixes := []prefix{{when: sat.True}}
	for i, p := range term.parts {
		options := []part{{key: p.key, present: p.present}}
		if t.Kind != ir.SetType {
			options = en.onlyIf(p.present, en.singleton(p.item, t.ItemType(i)))
		}
		var longer []prefix
		for _, before := range prefixes {
			longer = append(longer, prefix{before.keys, before.items, en.And(before.when, p.present.Not())})
			for _, option := range en.onlyIf(before.when, options) {
				en.spendOn(len(before.keys))
				keys := append(slices.Clip(before.keys), p.key)
				items := append(slices.Clip(before.items), option.key)
				longer = append(longer, prefix{keys, items, option.present})
			}
		}
		prefixes = slices.DeleteFunc(longer, func(p prefix) bool { return p.when == sat.False })
		en.fits(len(prefixes))
	}
	// A record with fields missing is left over from a fault, and is no value.
	prefixes = slices.DeleteFunc(prefixes, func(p prefix) bool { return len(p.items) < len(t.Fields) })
	return mapped(prefixes, func(p prefix) part { return part{key: assemble(t, p.keys, slices.Clone(p.items)), present: p.when} })
}

func (en *Encoder) onlyIf(guard sat.Lit, parts []part) []part {
	return mapped(parts, func(p part) part {
		en.spend()
		return part{p.key, en.And(guard, p.present), p.item}
	})
}

// contains returns when a term is within a declared type's ranges, roles and lengths.
func (en *Encoder) contains(t *value.Type, term *Term) sat.Lit {
	var outside []sat.Lit
	switch t.Kind {
	case ir.OptionalType:
		return en.Or(term.none, en.contains(t.Elem, term))
	case ir.IntType, ir.NodeType:
		outside = mapped(term.words, func(w word) sat.Lit { return en.And(w.when, sat.Const(!t.Contains(value.Word(w.n)))) })
	case ir.SetType:
		outside = mapped(term.parts, func(p part) sat.Lit { return en.And(p.present, sat.Const(!t.Elem.Contains(p.key))) })
	case ir.SeqType, ir.MapType:
		outside = mapped(term.parts, func(p part) sat.Lit { return en.And(p.present, en.contains(t.Elem, p.item).Not()) })
		if t.Kind == ir.SeqType {
			outside = append(outside, term.at(value.Word(t.Max)).present)
		} else {
			keys := en.setOf(en.valuesOf(t.Key))
			outside = append(outside, en.subset(keys, term).Not(), en.subset(term, keys).Not())
		}
	default: // the other types have no range, and a record's fields were checked when it was built
	}
	return en.Or(outside...).Not()
}

// convert changes which parts of a term's type are optional, and faults on a none that does not fit.
func (en *Encoder) convert(term *Term, from, to *value.Type) *Term {
	switch {
	case from.Static.Same(to.Static):
		return term
	case from.Kind == ir.OptionalType:
		converted := nothing
		en.under(term.none.Not(), func() { converted = en.convert(term.withFlags(sat.False, sat.False), from.Elem, to) })
		if to.Kind == ir.OptionalType {
			return converted.withFlags(term.none, sat.False)
		}
		en.failIf(term.none)
		return converted
	case to.Kind == ir.OptionalType:
		return en.convert(term, from, to.Elem)
	}
	var parts []part
	en.each(term, from, func(p part) {
		p.item = en.convert(p.item, from.Elem, to.Elem)
		if to.Kind == ir.SetType {
			parts = append(parts, en.onlyIf(p.present, en.singleton(p.item, to.Elem))...)
		} else {
			parts = append(parts, p)
		}
	})
	if to.Kind == ir.SetType {
		return en.set(parts)
	}
	return &Term{parts: parts}
}

// each visits the parts of a collection in order, with an item for a set's too. Faults count where the part is present.
func (en *Encoder) each(collection *Term, t *value.Type, visit func(part)) {
	for _, p := range collection.parts {
		if t.Kind == ir.SetType {
			p.item = en.constant(p.key, t.Elem)
		}
		en.under(p.present, func() { visit(p) })
	}
}

// setOf returns the set that always has just those elements.
func (en *Encoder) setOf(elements []value.Value) *Term {
	return en.set(mapped(elements, func(element value.Value) part { return part{key: element, present: sat.True} }))
}
