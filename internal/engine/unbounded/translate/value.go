package translate

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/theory"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// value is a value of any type, as terms. It never changes. Where it is none or undefined, the rest means nothing, but
// still has the form of its type.
type value struct {
	kind      ir.Kind // never OptionalType
	none      term
	undefined term // of a ghost

	word  term   // a bool, an enum's value, a node or an integer; nil for an integer that has only a tally
	tally *tally // an integer, if it is known to count something

	fields []*value // a record; or a message, whose sender and receiver come first

	members  []member // a set, a bag or a sequence
	distinct bool     // no two members of a set are equal
	size     term     // of a sequence, and of a set if it is known

	table *table // a map or a sequence
	start term   // the key of a sequence's first element, so that its tail keeps the same keys
	most  int    // a sequence has no more elements than this, or it is unlimited

	edges      []theory.Edges // a graph, without those of T
	topologies int            // how often a graph includes T
}

// unlimited is the most of a sequence that is too long to be listed.
const unlimited = 1 << 30

// mostPieces limits the size of a value. To put a value twice into another makes no term, so the limit on terms
// misses it.
const mostPieces = 1 << 14

// pieces returns the size of a value, with each shared part counted as often as it occurs.
func (v *value) pieces() int {
	total := 1 + len(v.edges) + v.topologies
	if v.tally != nil {
		total += len(v.tally.families)
	}
	if v.table != nil {
		total += v.table.item.pieces()
	}
	for _, field := range v.fields {
		total += field.pieces()
	}
	for _, m := range v.members {
		total += m.element.pieces()
	}
	return total
}

// member is a family of elements. Its variables are its own, so whoever uses it takes a copy with new ones.
type member struct {
	theory.Family
	element *value
}

// table gives an item for each value of key, a variable of its own.
type table struct {
	key    term
	domain term // the keys of a map
	item   *value
}

// The places of a message's items.
const (
	senderItem = iota
	receiverItem
	firstField
)

func (t *translator) newValue(v value) *value {
	v.none = t.False
	v.undefined = t.False
	return &v
}

func (t *translator) boolean(p term) *value { return t.newValue(value{kind: ir.BoolType, word: p}) }
func (t *translator) integer(n term) *value { return t.newValue(value{kind: ir.IntType, word: n}) }
func (t *translator) node(v term) *value    { return t.newValue(value{kind: ir.NodeType, word: v}) }

func (v *value) withNone(none term) *value {
	changed := *v
	changed.none = none
	return &changed
}

func (v *value) withUndefined(undefined term) *value {
	changed := *v
	changed.undefined = undefined
	return &changed
}

// rewritten applies a substitution to every term of a value.
func (v *value) rewritten(substitute func(term) term) *value {
	out := *v
	for _, part := range []*term{&out.none, &out.undefined, &out.word, &out.size, &out.start} {
		if *part != nil {
			*part = substitute(*part)
		}
	}
	family := func(f theory.Family) theory.Family { return theory.Family{Vars: f.Vars, Guard: substitute(f.Guard)} }
	if v.tally != nil {
		out.tally = &tally{mapped(v.tally.families, family)}
	}
	if v.table != nil {
		out.table = &table{v.table.key, substitute(v.table.domain), v.table.item.rewritten(substitute)}
	}
	out.fields = mapped(v.fields, func(field *value) *value { return field.rewritten(substitute) })
	out.members = mapped(v.members, func(m member) member { return member{family(m.Family), m.element.rewritten(substitute)} })
	out.edges = mapped(v.edges, func(e theory.Edges) theory.Edges {
		return theory.Edges{Family: family(e.Family), From: substitute(e.From), To: substitute(e.To)}
	})
	return &out
}

// with puts a term for a variable.
func (t *translator) with(v *value, variable, replacement term) *value {
	return v.rewritten(t.Substitution([]term{variable}, []term{replacement}))
}

func (t *translator) itemAt(entries *table, key term) *value {
	return t.with(entries.item, entries.key, key)
}

func (t *translator) hasKey(entries *table, key term) term {
	return t.Substitute(entries.domain, entries.key, key)
}

func (t *translator) single(guard term, element *value) member {
	return member{theory.Family{Guard: guard}, element}
}

// renamed returns a member with variables that nothing else has.
func (t *translator) renamed(m member) member {
	if len(m.Vars) == 0 {
		return m
	}
	vars := t.Like(m.Vars)
	rename := t.Substitution(m.Vars, vars)
	return member{theory.Family{Vars: vars, Guard: rename(m.Guard)}, m.element.rewritten(rename)}
}

// filtered keeps the elements that meet a condition.
func (t *translator) filtered(members []member, keep func(element *value) term) []member {
	var kept []member
	for _, m := range members {
		m = t.renamed(m)
		m.Guard = t.And(m.Guard, keep(m.element))
		if m.Guard != t.False {
			kept = append(kept, m)
		}
	}
	return kept
}

func (t *translator) onlyIf(condition term, members []member) []member {
	return t.filtered(members, func(*value) term { return condition })
}

// some says that an element meets a condition.
func (t *translator) some(members []member, condition func(element *value) term) term {
	return t.Or(mapped(t.filtered(members, condition), func(m member) term { return t.Exists(m.Vars, m.Guard) })...)
}

// every says that all elements meet a condition.
func (t *translator) every(members []member, condition func(element *value) term) term {
	return t.And(mapped(members, func(m member) term {
		m = t.renamed(m)
		return t.Forall(m.Vars, t.Implies(m.Guard, condition(m.element)))
	})...)
}

func (t *translator) inhabited(members []member) term {
	return t.some(members, func(*value) term { return t.True })
}

func (t *translator) contains(collection, sought *value) term {
	return t.some(collection.members, func(element *value) term { return t.equal(element, sought) })
}

func (t *translator) subset(part, whole *value) term {
	return t.every(part.members, func(element *value) term { return t.contains(whole, element) })
}

// listed reports whether each member is one element or none.
func listed(members []member) bool {
	return !slices.ContainsFunc(members, func(m member) bool { return len(m.Vars) > 0 })
}

// either returns "if test then a else b".
func (t *translator) either(test term, a, b *value) *value {
	if test == t.True || a == b {
		return a
	}
	if test == t.False {
		return b
	}
	var merged value
	switch {
	case a.none == t.True || a.undefined == t.True:
		merged = *b
	case b.none == t.True || b.undefined == t.True:
		merged = *a
	default:
		merged = *t.eitherContent(test, a, b)
	}
	merged.none = t.Ite(test, a.none, b.none)
	merged.undefined = t.Ite(test, a.undefined, b.undefined)
	return &merged
}

func (t *translator) eitherContent(test term, a, b *value) *value {
	merged := &value{kind: a.kind}
	switch a.kind {
	case ir.IntType:
		return t.eitherInteger(test, a, b)
	case ir.BoolType, ir.EnumType, ir.NodeType:
		merged.word = t.Ite(test, a.word, b.word)
	case ir.RecordType, ir.MessageType:
		for i := range a.fields {
			merged.fields = append(merged.fields, t.either(test, a.fields[i], b.fields[i]))
		}
	case ir.SetType:
		return t.eitherSet(test, a, b)
	case ir.SeqType:
		return t.eitherSequence(test, a, b)
	case ir.MapType:
		merged.table = t.eitherTable(test, a.table, b.table)
	case ir.GraphType:
		return t.eitherGraph(test, a, b)
	case ir.BagType, ir.OptionalType:
		merged.members = t.eitherMembers(test, a, b)
	}
	return merged
}

func (t *translator) eitherMembers(test term, a, b *value) []member {
	return slices.Concat(t.onlyIf(test, a.members), t.onlyIf(t.Not(test), b.members))
}

func (t *translator) eitherTable(test term, a, b *table) *table {
	key := t.Var(a.key.Sort)
	return &table{key, t.Ite(test, t.hasKey(a, key), t.hasKey(b, key)), t.either(test, t.itemAt(a, key), t.itemAt(b, key))}
}

// equal says that two values of one type are equal. An undefined field of a message equals only another such.
func (t *translator) equal(a, b *value) term {
	if a == b {
		return t.True
	}
	content := t.equalContent(a, b)
	for _, absent := range [][2]term{{a.none, b.none}, {a.undefined, b.undefined}} {
		content = t.And(t.Eq(absent[0], absent[1]), t.Or(t.And(absent[0], absent[1]), content))
	}
	return content
}

func (t *translator) equalContent(a, b *value) term {
	if a.none == t.True || b.none == t.True {
		return t.False
	}
	switch a.kind {
	case ir.IntType:
		return t.equalIntegers(a, b)
	case ir.BoolType, ir.EnumType, ir.NodeType:
		return t.Eq(a.word, b.word)
	case ir.RecordType, ir.MessageType:
		equal := t.True
		for i := range a.fields {
			equal = t.And(equal, t.equal(a.fields[i], b.fields[i]))
		}
		return equal
	case ir.SetType:
		return t.And(t.subset(a, b), t.subset(b, a))
	case ir.SeqType:
		return t.equalSequences(a, b)
	case ir.MapType:
		key := t.Var(a.table.key.Sort)
		inA := t.hasKey(a.table, key)
		sameItem := t.equal(t.itemAt(a.table, key), t.itemAt(b.table, key))
		return t.Forall([]term{key}, t.And(t.Eq(inA, t.hasKey(b.table, key)), t.Implies(inA, sameItem)))
	default:
		t.giveUp("a comparison of such values")
		return nil
	}
}

// atMost says a <= b, of two values whose type has an order.
func (t *translator) atMost(a, b *value) term {
	switch a.kind {
	case ir.IntType:
		return t.integerAtMost(a, b)
	case ir.RecordType:
		rest := t.True
		for i := len(a.fields) - 1; i >= 0; i-- {
			rest = t.Ite(t.equal(a.fields[i], b.fields[i]), rest, t.atMost(a.fields[i], b.fields[i]))
		}
		return rest
	default:
		return t.Le(t.rank(a), t.rank(b))
	}
}

// rank returns the number by which an integer, a node or an enum's value is ordered.
func (t *translator) rank(v *value) term {
	switch v.kind {
	case ir.IntType:
		return t.wordOf(v)
	case ir.NodeType:
		return t.ID(v.word)
	case ir.EnumType:
		position := t.Number(0)
		for _, known := range v.word.Sort.Values[1:] {
			position = t.Ite(t.Eq(v.word, known), t.Number(known.Value), position)
		}
		return position
	default:
		t.giveUp("the order of such values")
		return nil
	}
}
