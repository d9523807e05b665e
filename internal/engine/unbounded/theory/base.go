package theory

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
)

// base is a graph with parameters, whose paths are symbols with axioms.
type base struct {
	edges  smt.Template  // the guard and the two ends of each family
	over   [][]*smt.Sort // the sorts of each family's variables
	params []*smt.Sort

	reaches, acyclic, sink, forest, on *smt.Symbol

	// component names a node's connected component. Solvers know equality far better than any axioms for "joined".
	component *smt.Symbol
}

func (w *World) baseGraph(edges []Edges) *Graph {
	if len(edges) == 0 {
		always := func() Term { return w.True }
		return &Graph{
			w: w, Reaches: w.Eq, Acyclic: always, sink: func(a Term) Term { return a }, joined: w.Eq, forest: always,
			On: func(a, x, b Term) Term { return w.And(w.Eq(a, x), w.Eq(x, b)) },
		}
	}
	var own, terms []Term
	var over [][]*smt.Sort
	for _, e := range edges {
		vars := w.Like(e.Vars)
		rename := w.Substitution(e.Vars, vars)
		own = append(own, vars...)
		over = append(over, smt.SortsOf(vars))
		// The number of variables is part of the template, since one that no term mentions still multiplies the edges.
		terms = append(terms, rename(e.Guard), rename(e.From), rename(e.To), w.Number(int64(len(vars))))
	}
	template, args := w.Abstract(own, terms...)
	if w.bases[template] == nil {
		w.bases[template] = w.newBase(template, over, smt.SortsOf(args))
	}
	g := w.bases[template].with(w, args)
	g.Reaches = w.reflexive(g.Reaches)
	return g
}

// reflexive spares the solver from finding out that a node is related to itself.
func (w *World) reflexive(related func(a, b Term) Term) func(a, b Term) Term {
	return func(a, b Term) Term {
		if a == b {
			return w.True
		}
		return related(a, b)
	}
}

const termsPerFamily = 4

// with returns the graph for some arguments.
func (b *base) with(w *World, args []Term) *Graph {
	apply := func(f *smt.Symbol, nodes ...Term) Term { return w.Apply(f, slices.Concat(args, nodes)...) }
	g := &Graph{
		w:       w,
		Reaches: func(x, y Term) Term { return apply(b.reaches, x, y) },
		Acyclic: func() Term { return apply(b.acyclic) },
		sink:    func(x Term) Term { return apply(b.sink, x) },
		joined:  func(x, y Term) Term { return w.Eq(apply(b.component, x), apply(b.component, y)) },
		forest:  func() Term { return apply(b.forest) },
		On:      func(x, y, z Term) Term { return apply(b.on, x, y, z) },
	}
	own := w.Vars(slices.Concat(b.over...)...)
	terms := w.Fill(b.edges, args, own)
	for _, sorts := range b.over {
		g.edges = append(g.edges, Edges{Family{own[:len(sorts)], terms[0]}, terms[1], terms[2]})
		own = own[len(sorts):]
		terms = terms[termsPerFamily:]
	}
	return g
}

func (w *World) newBase(edges smt.Template, over [][]*smt.Sort, params []*smt.Sort) *base {
	function := func(name string, result *smt.Sort, nodes int) *smt.Symbol {
		symbol := w.Function(name, result, slices.Concat(params, slices.Repeat([]*smt.Sort{w.Node}, nodes))...)
		w.costly[symbol] = true
		return symbol
	}
	b := &base{
		edges: edges, over: over, params: params,
		reaches: function("reaches", smt.Bool, 2), acyclic: function("acyclic", smt.Bool, 0), sink: function("sink", w.Node, 1),
		component: function("component", w.components, 1), forest: function("forest", smt.Bool, 0), on: function("on", smt.Bool, 3),
	}
	always := func(fact func(*Graph) Term) func() Term {
		return func() Term {
			args := w.Vars(params...)
			return w.Forall(args, fact(b.with(w, args)))
		}
	}
	w.Axiom("paths of a directed graph", always((*Graph).pathAxioms), b.reaches)
	w.Axiom("a path starts with an edge, and one to self ends with an edge", always((*Graph).nearEdgeAxioms), b.reaches)
	w.fullAxiom("a path has a first edge and a last", always((*Graph).endEdgeAxioms), b.reaches)
	w.Axiom("cycles of a directed graph", always((*Graph).cycleAxioms), b.acyclic)
	w.Axiom("where paths end", always((*Graph).sinkAxioms), b.sink)
	w.fullAxiom("where paths end", always((*Graph).sinkAxioms), b.acyclic)
	w.Axiom("connected nodes", always((*Graph).connectionAxioms), b.component)
	w.Axiom("a forest has no short cycle", always((*Graph).forestAxioms), b.forest)
	w.Axiom("paths in a forest", always((*Graph).forestPathAxioms), b.on)
	w.fullAxiom("a directed graph without forks and cycles is a forest", always((*Graph).directionAxioms), b.forest)
	if w.tree != nil {
		w.Axiom("a graph that keeps to the tree has the tree's paths", always((*Graph).treeAxioms), b.reaches, w.tree.edge)
	}
	for _, other := range w.baseList {
		w.relateBases(b, other)
		w.relateBases(other, b)
	}
	w.baseList = append(w.baseList, b)
	return b
}

func (w *World) relateBases(part, whole *base) {
	w.fullAxiom("a graph whose edges are paths of another has no other paths", func() Term {
		partArgs, wholeArgs := w.Vars(part.params...), w.Vars(whole.params...)
		g, h := part.with(w, partArgs), whole.with(w, wholeArgs)
		paths := w.all2(func(a, b Term) Term { return w.Implies(g.Reaches(a, b), h.Reaches(a, b)) })
		return w.Forall(slices.Concat(partArgs, wholeArgs), w.Implies(g.everyEdge(h.Reaches), paths))
	}, part.reaches, whole.reaches)
}

func (g *Graph) pathAxioms() Term {
	w, reaches := g.w, g.Reaches
	withoutForks := w.And(
		w.all3(func(a, b, c Term) Term {
			return w.Implies(w.And(reaches(a, b), reaches(a, c)), w.Or(reaches(b, c), reaches(c, b)))
		}),
		w.all3(func(a, b, c Term) Term {
			return w.Implies(w.And(g.edge(a, b), reaches(a, c)), w.Or(w.Eq(a, c), reaches(b, c)))
		}))
	return w.And(
		w.All(func(a Term) Term { return reaches(a, a) }),
		w.all3(func(a, b, c Term) Term { return w.Implies(w.And(reaches(a, b), reaches(b, c)), reaches(a, c)) }),
		g.everyEdge(reaches),
		w.Or(g.forks(), withoutForks))
}

// hasFirstEdge and hasLastEdge are about a path from a to b that is not empty.
func (g *Graph) hasFirstEdge(a, b Term) Term {
	w := g.w
	first := w.AtLeast(1, g.where(func(from, to Term) Term { return w.And(w.Eq(from, a), g.Reaches(to, b)) })...)
	return w.Implies(w.And(g.Reaches(a, b), w.Ne(a, b)), first)
}

func (g *Graph) hasLastEdge(a, b Term) Term {
	w := g.w
	last := w.AtLeast(1, g.where(func(from, to Term) Term { return w.And(g.Reaches(a, from), w.Eq(to, b)) })...)
	return w.Implies(w.And(g.Reaches(a, b), w.Ne(a, b)), last)
}

func (g *Graph) endEdgeAxioms() Term {
	return g.w.And(g.w.all2(g.hasFirstEdge), g.w.all2(g.hasLastEdge))
}

// nearEdgeAxioms are the part of endEdgeAxioms that makes a solver think up one edge for each node, and not for each
// pair. Most steps need no more.
func (g *Graph) nearEdgeAxioms() Term {
	w := g.w
	starts := w.All(func(a Term) Term {
		return w.Or(w.All(func(b Term) Term { return w.Implies(g.Reaches(a, b), w.Eq(a, b)) }), g.exits(1, a))
	})
	if w.Actor == nil {
		return starts
	}
	return w.And(starts, w.All(func(a Term) Term { return g.hasLastEdge(a, w.Actor) }))
}

func (g *Graph) cycleAxioms() Term {
	w := g.w
	return w.And(
		w.Eq(g.Acyclic(), g.everyEdge(func(from, to Term) Term { return w.Not(g.Reaches(to, from)) })),
		w.Implies(g.Acyclic(), w.all2(func(a, b Term) Term { return w.Implies(w.And(g.Reaches(a, b), g.Reaches(b, a)), w.Eq(a, b)) })))
}

// sinkAxioms hold if sink gives some node without exits that can be reached, wherever there is one.
func (g *Graph) sinkAxioms() Term {
	w := g.w
	return w.And(
		w.Implies(g.Acyclic(), w.All(func(a Term) Term { return g.endsAt(a, g.sink(a)) })),
		w.Or(g.Acyclic(), w.all2(func(a, end Term) Term { return w.Implies(g.endsAt(a, end), g.endsAt(a, g.sink(a))) })))
}

func (g *Graph) connectionAxioms() Term { return g.everyEdge(g.joined) }

func (g *Graph) forestAxioms() Term { return g.w.Implies(g.forest(), g.everyEdge(g.w.Ne)) }

func (g *Graph) forestPathAxioms() Term {
	w := g.w
	eitherWay := func(a, b Term) Term { return w.Or(g.edge(a, b), g.edge(b, a)) }
	return w.Implies(g.forest(), w.betweenness(eitherWay, g.joined, g.On))
}

// directionAxioms relate the graph's paths with and without direction.
func (g *Graph) directionAxioms() Term {
	w := g.w
	sameSink := w.all2(func(a, b Term) Term { return w.Eq(g.joined(a, b), w.Eq(g.sink(a), g.sink(b))) })
	return w.And(
		w.Implies(g.forest(), g.Acyclic()),
		w.all2(func(a, b Term) Term { return w.Implies(g.Reaches(a, b), g.joined(a, b)) }),
		w.Implies(w.And(g.Acyclic(), w.Not(g.forks())), w.And(g.forest(), sameSink)))
}

func (g *Graph) treeAxioms() Term {
	w, tree := g.w, g.w.tree
	follows := w.all3(func(a, x, b Term) Term {
		return w.Implies(w.And(g.Reaches(a, b), tree.On(a, x, b)), w.And(g.Reaches(a, x), g.Reaches(x, b)))
	})
	// This follows from the other axioms, but by way of a node that Z3 seldom thinks of.
	direct := w.all2(func(a, b Term) Term { return w.Implies(w.And(tree.Edge(a, b), g.Reaches(a, b)), g.edge(a, b)) })
	neverBack := g.everyEdge(func(from, to Term) Term { return w.Not(g.edge(to, from)) })
	return w.Implies(g.everyEdge(tree.Edge), w.And(follows, direct, w.Implies(neverBack, g.Acyclic())))
}
