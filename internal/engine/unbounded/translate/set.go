package translate

import (
	"cmp"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/theory"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// set returns the set of some elements. Single ones that are written alike become one.
func (t *translator) set(members []member) *value {
	var merged []member
	places := map[[2]term]int{}
	for _, m := range members {
		if len(m.Vars) > 0 || m.element.word == nil {
			merged = append(merged, m)
			continue
		}
		key := [2]term{m.element.word, m.element.none}
		if place, seen := places[key]; seen {
			merged[place].Guard = t.Or(merged[place].Guard, m.Guard)
			continue
		}
		places[key] = len(merged)
		merged = append(merged, m)
	}
	return t.newValue(value{kind: ir.SetType, members: merged})
}

func (t *translator) distinctSet(members []member) *value {
	return t.newValue(value{kind: ir.SetType, members: members, distinct: true})
}

// nodesWhere returns the set of the nodes that meet a condition.
func (t *translator) nodesWhere(condition func(node term) term) *value {
	return t.distinctSet(t.filtered(t.universe(nodeType), func(v *value) term { return condition(v.word) }))
}

// integers returns the set lo..hi.
func (t *translator) integers(lo, hi term) *value {
	size := t.Add(t.Sub(hi, lo), t.Number(1))
	var members []member
	if lo.IsLiteral() && size.IsLiteral() && size.Value <= mostListed {
		members = t.literals(&ir.Type{Kind: ir.IntType}, lo.Value, lo.Value+max(size.Value, 0)-1)
	} else {
		n := t.Var(smt.Int)
		n.Symbol.Magnitude = largest(lo, hi)
		members = []member{{theory.Family{Vars: []term{n}, Guard: t.Within(lo, n, hi)}, t.integer(n)}}
	}
	set := t.distinctSet(members)
	set.size = t.Ite(t.Le(lo, hi), size, t.Number(0))
	return set
}

func (t *translator) eitherSet(test term, a, b *value) *value {
	merged := t.set(t.eitherMembers(test, a, b))
	merged.distinct = a.distinct && b.distinct
	if !listed(merged.members) && merged.members[0].element.kind == ir.NodeType && t.neverNone(merged.members) {
		// One family keeps what a step leaves alone in one piece, for counts and graphs.
		return t.nodesWhere(func(v term) term { return t.Ite(test, t.contains(a, t.node(v)), t.contains(b, t.node(v))) })
	}
	return merged
}

func (t *translator) neverNone(members []member) bool {
	return !slices.ContainsFunc(members, func(m member) bool { return m.element.none != t.False })
}

// elements lists what a collection holds, each element of a set once.
func (t *translator) elements(collection *value, of *ir.Type) []member {
	if collection.kind != ir.SetType || collection.distinct {
		return collection.members
	}
	if !listed(collection.members) {
		return t.filtered(t.universe(unchecked(of.Elem)), func(element *value) term { return t.contains(collection, element) })
	}
	var first []member
	for i, m := range collection.members {
		repeats := t.contains(&value{members: collection.members[:i]}, m.element)
		first = append(first, t.single(t.And(m.Guard, t.Not(repeats)), m.element))
	}
	return first
}

func (t *translator) sizeOf(collection *value, of *ir.Type) *value {
	if collection.size != nil {
		return t.result(collection.size)
	}
	return t.howMany(t.elements(collection, of))
}

// sifted returns the elements of a that are in b, or those that are not.
func (t *translator) sifted(a, b *value, inside bool) *value {
	rest := t.set(t.filtered(a.members, func(element *value) term { return t.Eq(t.contains(b, element), t.Truth(inside)) }))
	rest.distinct = a.distinct
	return rest
}

// inOrder lists a collection in the order in which a loop takes it, if that order is known.
func inOrder(collection *value) (_ []member, known bool) {
	if !listed(collection.members) {
		return nil, false
	}
	if collection.kind == ir.SeqType || len(collection.members) < 2 {
		return collection.members, true
	}
	if slices.ContainsFunc(collection.members, func(m member) bool { return m.element.word == nil || !m.element.word.IsLiteral() }) {
		return nil, false
	}
	byValue := func(a, b member) int { return cmp.Compare(a.element.word.Value, b.element.word.Value) }
	return slices.SortedStableFunc(slices.Values(collection.members), byValue), true
}

// extreme returns the least or the greatest element of a set.
func (t *translator) extreme(set *value, of *ir.Type, greatest bool) *value {
	t.failIf(t.Not(t.inhabited(set.members)))
	if listed(set.members) {
		best := t.blank(of)
		found := t.False
		for _, m := range set.members {
			better := t.Eq(t.atMost(best, m.element), t.Truth(greatest))
			best = t.either(t.And(m.Guard, t.Or(t.Not(found), better)), m.element, best)
			found = t.Or(found, m.Guard)
		}
		return best
	}
	candidate := t.newValue(value{kind: of.Kind, word: t.Var(t.sortOf(of))})
	rank := t.rank(candidate)
	if greatest {
		rank = t.negated(rank)
	}
	return t.newValue(value{kind: of.Kind, word: t.Least(candidate.word, t.contains(set, candidate), rank)})
}

// mapOf evaluates {k: e for k in K}.
func (t *translator) mapOf(e *ir.Expr) *value {
	keys := t.value(e.Args[0])
	key := t.Var(t.sortOf(e.Type.Key))
	t.locals[e.Local] = t.newValue(value{kind: e.Type.Key.Kind, word: key})
	entries := &table{key: key, domain: t.contains(keys, t.locals[e.Local])}
	if e.Args[0].Op == ir.OpRange {
		// This is how a declared type gives its keys, so that the two are seen to be the same.
		entries.domain = t.Within(t.wordOf(t.value(e.Args[0].Args[0])), key, t.wordOf(t.value(e.Args[0].Args[1])))
	}
	faults := t.faultsOf(func() { entries.item = t.value(e.Args[1]) })
	t.failIf(t.Exists([]term{key}, t.And(entries.domain, faults)))
	switch {
	case e.Type.Key.Kind != ir.IntType:
		t.failIf(t.Exists([]term{key}, t.Ne(entries.domain, t.isKey(key, e.Type))))
	case e.Args[0].Op != ir.OpRange:
		later := t.Var(smt.Int)
		gap := t.Add(key, t.Number(1))
		t.failIf(t.Exists([]term{key, later}, t.And(entries.domain, t.Not(t.hasKey(entries, gap)), t.Lt(gap, later), t.hasKey(entries, later))))
	}
	return t.newValue(value{kind: ir.MapType, table: entries})
}

// choice returns any one of some elements, which may be another for each value of the variables in scope.
func (t *translator) choice(name string, members []member, of *ir.Type) *value {
	inhabited := t.inhabited(members)
	t.failIf(t.Not(inhabited))
	chosen := t.blank(of)
	t.define("The choice of "+name, func() term {
		valid := t.False
		for i, m := range members {
			witnesses := mapped(m.Vars, func(v term) term {
				witness := t.function(name, v.Sort, t.scope)
				witness.Symbol.Magnitude = v.Symbol.Magnitude
				return witness
			})
			fill := t.Substitution(m.Vars, witnesses)
			taken := t.True
			if i > 0 {
				taken = t.function(name+".is", smt.Bool, t.scope)
			}
			chosen = t.either(taken, m.element.rewritten(fill), chosen)
			valid = t.Ite(taken, fill(m.Guard), valid)
		}
		return t.Forall(t.scope, t.Implies(inhabited, valid))
	})
	return chosen
}
