package theory

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
)

// Family has one member for each choice of Vars that makes Guard true. Without variables, it has one member or none.
// The variables belong to the family: no term from outside it may mention them.
type Family struct {
	Vars  []Term
	Guard Term
}

func (w *World) allNodes() Family { return Family{w.Vars(w.Node), w.True} }

// Reduced returns a family with as many members, and without the variables that its guard decides.
func (w *World) Reduced(f Family) Family {
	for {
		v, value := w.Decided(f.Vars, f.Guard)
		if v == nil {
			return f
		}
		others := slices.DeleteFunc(slices.Clone(f.Vars), func(other Term) bool { return other == v })
		f = Family{others, w.Substitute(f.Guard, v, value)}
	}
}

// AtLeast says that some families have at least k members in all. The formula has k variables for each of theirs.
func (w *World) AtLeast(k int, families ...Family) Term {
	// reached[i] says that the families so far have at least i members.
	reached := slices.Repeat([]Term{w.False}, max(k, 0)+1)
	reached[0] = w.True
	for _, f := range families {
		own := w.tally(w.Reduced(f), k)
		for total := k; total > 0; total-- {
			var ways []Term
			for here := range total + 1 {
				ways = append(ways, w.And(reached[total-here], own[here]))
			}
			reached[total] = w.Or(ways...)
		}
	}
	return reached[max(k, 0)]
}

// tally says, for each i up to k, that a family has at least i members.
func (w *World) tally(f Family, k int) []Term {
	atLeast := []Term{w.True}
	var members [][]Term
	conditions := w.True
	for range k {
		member := w.Like(f.Vars)
		conditions = w.And(conditions, w.Substitution(f.Vars, member)(f.Guard))
		for _, other := range members {
			conditions = w.And(conditions, w.Not(w.Same(member, other)))
		}
		members = append(members, member)
		atLeast = append(atLeast, w.Exists(slices.Concat(members...), conditions))
	}
	return atLeast
}

// agrees says that a number is the size of a family, as far as none, one and more go.
func (w *World) agrees(size Term, f Family) Term {
	return w.And(
		w.Le(w.Number(0), size),
		w.Eq(w.Le(w.Number(1), size), w.AtLeast(1, f)),
		w.Eq(w.Le(w.Number(2), size), w.AtLeast(2, f)))
}

// exception finds an equation in t that singles out one value of v, and returns it with that value, or nil.
func exception(v, t Term) (equation, value Term) {
	smt.Walk(func(part Term) bool {
		if equation != nil || !part.Mentions(v) {
			return false
		}
		if other := smt.EquatedWith(v, part); other != nil {
			equation = part
			value = other
		}
		return true
	}, t)
	return equation, value
}
