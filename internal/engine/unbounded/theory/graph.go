package theory

import "slices"

// Edges is a family with a directed edge for each member.
type Edges struct {
	Family
	From, To Term
}

// Graph is a directed multigraph on all the nodes.
//
// First-order logic cannot define "a path leads from a to b", and the axioms for two graphs would say nothing of how
// one follows from the other. So a graph is a base, of the edges that the step leaves alone, and a few single edges.
// Only the base has axioms, and what one more edge does to its paths has an exact formula.
type Graph struct {
	w     *World
	edges []Edges

	Reaches func(a, b Term) Term // a path, perhaps empty, leads from a to b
	Acyclic func() Term

	// sink is the end of the path from a, if that path has an end and no fork.
	sink func(a Term) Term

	joined func(a, b Term) Term // as Reaches, without direction
	forest func() Term          // as Acyclic, without direction

	// On says that x lies on the path from a to b, without direction. It means something only in a forest.
	On func(a, x, b Term) Term
}

// Graph returns the graph with some edges.
func (w *World) Graph(edges []Edges) *Graph {
	var many, single []Edges
	for _, e := range edges {
		for _, part := range w.apartFromActor(e) {
			switch {
			case part.Guard == w.False:
			case len(part.Vars) == 0:
				single = append(single, part)
			default:
				many = append(many, part)
			}
		}
	}
	g := w.baseGraph(many)
	for _, e := range single {
		g = g.plus(e)
	}
	return g
}

// apartFromActor splits a family of nodes' edges into the actor's and the others'.
func (w *World) apartFromActor(e Edges) []Edges {
	if w.Actor == nil || len(e.Vars) != 1 || e.Vars[0].Sort != w.Node {
		return []Edges{e}
	}
	isActor := w.Eq(e.Vars[0], w.Actor)
	others := w.Substitution([]Term{isActor}, []Term{w.False})
	actor := w.Substitution(e.Vars, []Term{w.Actor})
	return []Edges{
		{Family{e.Vars, w.And(w.Not(isActor), others(e.Guard))}, others(e.From), others(e.To)},
		{Family{nil, actor(e.Guard)}, actor(e.From), actor(e.To)},
	}
}

// plus adds a single edge, which is there if its guard is true.
func (g *Graph) plus(e Edges) *Graph {
	w, present, u, v := g.w, e.Guard, e.From, e.To
	across := func(a, x, b, u, v Term) Term {
		return w.And(g.joined(a, u), g.joined(v, b), w.Or(g.On(a, x, u), g.On(v, x, b)))
	}
	return &Graph{
		w:     w,
		edges: append(slices.Clip(g.edges), e),
		Reaches: func(a, b Term) Term {
			return w.Or(g.Reaches(a, b), w.And(present, g.Reaches(a, u), g.Reaches(v, b)))
		},
		Acyclic: func() Term { return w.And(g.Acyclic(), w.Not(w.And(present, g.Reaches(v, u)))) },
		sink:    func(a Term) Term { return w.Ite(w.And(present, w.Eq(g.sink(a), u)), g.sink(v), g.sink(a)) },
		joined: func(a, b Term) Term {
			through := w.Or(w.And(g.joined(a, u), g.joined(v, b)), w.And(g.joined(a, v), g.joined(u, b)))
			return w.Or(g.joined(a, b), w.And(present, through))
		},
		forest: func() Term { return w.And(g.forest(), w.Not(w.And(present, g.joined(u, v)))) },
		On: func(a, x, b Term) Term {
			return w.Or(g.On(a, x, b), w.And(present, w.Or(across(a, x, b, u, v), across(a, x, b, v, u))))
		},
	}
}

// where lists the edges whose ends meet a condition.
func (g *Graph) where(condition func(from, to Term) Term) []Family {
	var families []Family
	for _, e := range g.edges {
		// The condition may be about another edge of the same family.
		vars := g.w.Like(e.Vars)
		rename := g.w.Substitution(e.Vars, vars)
		families = append(families, Family{vars, g.w.And(rename(e.Guard), condition(rename(e.From), rename(e.To)))})
	}
	return families
}

// everyEdge says that the ends of each edge meet a condition.
func (g *Graph) everyEdge(condition func(from, to Term) Term) Term {
	return g.w.Not(g.w.AtLeast(1, g.where(func(from, to Term) Term { return g.w.Not(condition(from, to)) })...))
}

func (g *Graph) edge(a, b Term) Term {
	return g.w.AtLeast(1, g.where(func(from, to Term) Term { return g.w.And(g.w.Eq(from, a), g.w.Eq(to, b)) })...)
}

// exits says that at least k edges leave a node.
func (g *Graph) exits(k int, a Term) Term {
	return g.w.AtLeast(k, g.where(func(from, _ Term) Term { return g.w.Eq(from, a) })...)
}

func (g *Graph) forks() Term { return g.w.Some(func(a Term) Term { return g.exits(2, a) }) }

func (g *Graph) endsAt(a, end Term) Term { return g.w.And(g.Reaches(a, end), g.w.Not(g.exits(1, end))) }

// Sink returns the end of the one path from a node, and when there is such a path.
func (g *Graph) Sink(a Term) (end, defined Term) {
	w := g.w
	end = g.sink(a)
	forks := w.Some(func(b Term) Term { return w.And(g.exits(2, b), g.Reaches(a, b)) })
	return end, w.And(w.Not(forks), g.endsAt(a, end))
}

// InTree says that the graph is a tree whose edges all lead to its root.
func (g *Graph) InTree() Term {
	w := g.w
	oneRoot := w.all2(func(a, b Term) Term { return w.Or(w.Eq(a, b), g.exits(1, a), g.exits(1, b)) })
	return w.And(g.Acyclic(), w.Not(g.forks()), oneRoot)
}

// SpanningTree says that the graph, without direction, is a tree on all the nodes.
func (g *Graph) SpanningTree() Term { return g.w.And(g.forest(), g.w.all2(g.joined)) }
