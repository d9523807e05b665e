package theory

import "github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"

// Tree is any tree on all the nodes.
type Tree struct {
	w                          *World
	edge, on, toward, distance *smt.Symbol
}

// Tree returns the world's one tree.
func (w *World) Tree() *Tree {
	if w.tree != nil {
		return w.tree
	}
	t := &Tree{
		w:        w,
		edge:     w.Function("T.edge", smt.Bool, w.Node, w.Node),
		on:       w.Function("T.on", smt.Bool, w.Node, w.Node, w.Node),
		toward:   w.Function("T.toward", w.Node, w.Node, w.Node),
		distance: w.Function("T.distance", smt.Int, w.Node, w.Node),
	}
	t.distance.Magnitude = Huge
	w.costly[t.on] = true
	w.costly[t.distance] = true
	w.tree = t
	w.Axiom("an edge of the tree joins two nodes, both ways", func() Term {
		return w.And(
			w.all2(func(a, b Term) Term { return w.Eq(t.Edge(a, b), t.Edge(b, a)) }),
			w.All(func(a Term) Term { return w.Not(t.Edge(a, a)) }))
	}, t.edge)
	w.Axiom("paths in the tree", func() Term {
		return w.betweenness(t.Edge, func(_, _ Term) Term { return w.True }, t.On)
	}, t.on)
	w.Axiom("toward gives the second node of a path", func() Term {
		return w.all2(func(a, b Term) Term {
			next := t.Toward(a, b)
			return w.Ite(w.Eq(a, b), w.Eq(next, a), w.And(t.Edge(a, next), t.On(a, next, b)))
		})
	}, t.toward)
	w.Axiom("a path has one second node", t.oneSecondNode, t.toward)
	w.Axiom("a path has one second node", t.oneSecondNode, t.distance)
	w.Axiom("the length of a path in the tree", t.lengths, t.distance)
	return t
}

// Edge says that two nodes are neighbours.
func (t *Tree) Edge(a, b Term) Term { return t.w.Apply(t.edge, a, b) }

// On says that x lies on the path from a to b, ends included.
func (t *Tree) On(a, x, b Term) Term { return t.w.Apply(t.on, a, x, b) }

// Toward returns the node after a on the path to b, or b if a is b.
func (t *Tree) Toward(a, b Term) Term { return t.w.Apply(t.toward, a, b) }

// Distance returns the number of edges on the path from a to b.
func (t *Tree) Distance(a, b Term) Term { return t.w.Apply(t.distance, a, b) }

func (t *Tree) oneSecondNode() Term {
	w := t.w
	return w.all4(func(a, b, c, d Term) Term {
		return w.Implies(w.And(t.Edge(a, b), t.Edge(a, c), t.On(a, b, d), t.On(a, c, d)), w.Eq(b, c))
	})
}

func (t *Tree) lengths() Term {
	w := t.w
	return w.And(
		w.All(func(a Term) Term { return w.Eq(t.Distance(a, a), w.Number(0)) }),
		w.all2(func(a, b Term) Term {
			return w.And(w.Le(w.OneIf(w.Ne(a, b)), t.Distance(a, b)), w.Lt(t.Distance(a, b), w.N))
		}),
		w.all2(func(a, b Term) Term { return w.Eq(t.Distance(a, b), t.Distance(b, a)) }),
		w.all3(func(a, b, c Term) Term {
			return w.Implies(w.And(t.Edge(b, c), t.On(a, b, c)), w.Eq(t.Distance(a, c), w.Add(t.Distance(a, b), w.Number(1))))
		}))
}

// betweenness is what is true of "x lies on the path from a to b" in every forest. Edge must be symmetric.
func (w *World) betweenness(edge, joined func(a, b Term) Term, on func(a, x, b Term) Term) Term {
	return w.And(
		w.all3(func(a, x, b Term) Term { return w.Implies(on(a, x, b), w.And(on(b, x, a), joined(a, x), joined(x, b))) }),
		w.all2(func(a, b Term) Term { return w.Implies(joined(a, b), on(a, a, b)) }),
		w.all2(func(a, x Term) Term { return w.Implies(on(a, x, a), w.Eq(x, a)) }),
		w.all3(func(a, x, b Term) Term { return w.Implies(w.And(on(a, x, b), on(a, b, x)), w.Eq(x, b)) }),
		// A detour through c passes every node of the direct path.
		w.all4(func(a, x, b, c Term) Term {
			return w.Implies(w.And(on(a, x, b), joined(a, c)), w.Or(on(a, x, c), on(c, x, b)))
		}),
		// A part of a path is a path, and two paths that overlap in more than a node make one.
		w.all4(func(a, x, y, b Term) Term {
			return w.Implies(w.And(on(a, x, b), on(a, y, x)), w.And(on(a, y, b), on(y, x, b)))
		}),
		w.all4(func(a, x, y, b Term) Term { return w.Implies(w.And(on(a, x, y), on(x, y, b), w.Ne(x, y)), on(a, x, b)) }),
		// Nothing lies inside an edge, and every other node is on one side of it.
		w.all3(func(a, x, b Term) Term {
			return w.Implies(w.And(edge(a, b), on(a, x, b)), w.Or(w.Eq(x, a), w.Eq(x, b)))
		}),
		w.all3(func(a, b, c Term) Term {
			return w.Implies(w.And(edge(a, b), joined(a, c)), w.Or(on(a, b, c), on(b, a, c)))
		}))
}
