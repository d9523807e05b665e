package theory

import "github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"

func (w *World) declareNumbers() {
	w.id = w.Function("id", smt.Int, w.Node)
	w.id.Magnitude = Huge
	w.costly[w.id] = true
	w.nodeAt = w.Function("node", w.Node, smt.Int)
	last := w.Sub(w.N, w.Number(1))
	w.Axiom("the nodes have different numbers, from 0 to N - 1", func() Term {
		return w.And(
			w.All(func(a Term) Term { return w.Within(w.Number(0), w.ID(a), last) }),
			w.all2(func(a, b Term) Term { return w.Implies(w.Eq(w.ID(a), w.ID(b)), w.Eq(a, b)) }))
	}, w.id)
	w.fullAxiom("there is a first node and a last", func() Term {
		return w.And(
			w.Some(func(a Term) Term { return w.Eq(w.ID(a), w.Number(0)) }),
			w.Some(func(a Term) Term { return w.Eq(w.ID(a), last) }))
	}, w.id)
	w.Axiom("each number from 0 to N - 1 has a node", func() Term {
		i := w.Var(smt.Int)
		return w.Forall([]Term{i}, w.Implies(w.Within(w.Number(0), i, last), w.Eq(w.ID(w.NodeAt(i)), i)))
	}, w.nodeAt)
}

// Numbering returns the symbol of ID.
func (w *World) Numbering() *smt.Symbol { return w.id }

// ID returns a node's number.
func (w *World) ID(node Term) Term { return w.Apply(w.id, node) }

// NodeAt returns the node with a number, or some node if none has it.
func (w *World) NodeAt(number Term) Term { return w.Apply(w.nodeAt, number) }

// Ring returns the function that gives the next node on a ring whose nodes stand in the order of their numbers.
func (w *World) Ring() *smt.Symbol {
	symbol := w.Function("succ", w.Node, w.Node)
	succ := func(a Term) Term { return w.Apply(symbol, a) }
	w.Axiom("no two nodes have the same successor, and only a lone node is its own", func() Term {
		return w.all2(func(a, b Term) Term {
			return w.Implies(w.Or(w.Eq(succ(a), succ(b)), w.Eq(succ(a), a)), w.Eq(a, b))
		})
	}, symbol)
	w.fullAxiom("each node is a successor", func() Term {
		return w.All(func(a Term) Term { return w.Some(func(b Term) Term { return w.Eq(succ(b), a) }) })
	}, symbol)
	w.Axiom("the ring follows the nodes' numbers", func() Term {
		return w.All(func(a Term) Term {
			next := w.Add(w.ID(a), w.Number(1))
			return w.Eq(w.ID(succ(a)), w.Ite(w.Eq(next, w.N), w.Number(0), next))
		})
	}, symbol, w.id)
	return symbol
}

// group is a set of nodes whose size is known.
type group struct {
	has  func(node Term) Term
	size Term
}

// Roles divides the nodes into runs of the given sizes, which must add up to N. It returns the test for a role.
func (w *World) Roles(names []string, sizes []Term) func(role int, node Term) Term {
	sort := w.Sort("Role", names...)
	roleOf := w.Function("role", sort, w.Node)
	has := func(role int, node Term) Term { return w.Eq(w.Apply(roleOf, node), sort.Values[role]) }
	start := w.Number(0)
	for role, size := range sizes {
		first, end := start, w.Add(start, size)
		member := func(node Term) Term { return has(role, node) }
		w.groups = append(w.groups, group{member, size})
		w.axiomOn(Sizes, "the size of the role "+names[role], func() Term {
			v := w.Var(w.Node)
			return w.agrees(size, Family{[]Term{v}, member(v)})
		}, roleOf)
		w.Axiom("the numbers of the role "+names[role], func() Term {
			return w.All(func(a Term) Term { return w.Eq(member(a), w.And(w.Le(first, w.ID(a)), w.Lt(w.ID(a), end))) })
		}, roleOf, w.id)
		start = end
	}
	return has
}
