package symbolic

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// graph is a multigraph over all nodes.
type graph struct {
	edges      []edge
	undirected sat.Lit // it includes T

	// These are filled in when first needed.
	arrows, paths, pathsWithoutForks relation
	detours                          []relation // by the node that they avoid
}

type edge struct {
	from, to *Term
	present  sat.Lit
	mirror   bool // the way back along an edge of T, which is not counted again
}

// relation says, for each pair of nodes, when the first is related to the second.
type relation [][]sat.Lit

func (en *Encoder) relation(related func(u, v int) sat.Lit) relation {
	r := make(relation, en.machine.Size)
	for u := range r {
		for v := range r {
			en.spend()
			r[u] = append(r[u], related(u, v))
		}
	}
	return r
}

// closure relates the ends of each path of at least one step.
func (en *Encoder) closure(r relation) relation {
	for via := range r {
		r = en.relation(func(u, v int) sat.Lit {
			if u == via || v == via {
				return r[u][v]
			}
			return en.Or(r[u][v], en.And(r[u][via], r[via][v]))
		})
	}
	return r
}

// leads returns when a node is the goal, or is related to it.
func (en *Encoder) leads(r relation, from, goal *Term) (leads sat.Lit) {
	for _, u := range from.words {
		for _, v := range goal.words {
			en.spend()
			leads = en.Or(leads, en.And(u.when, v.when, en.Or(sat.Const(u.n == v.n), r[u.n][v.n])))
		}
	}
	return leads
}

func (en *Encoder) mergeGraphs(branches []branch) *graph {
	if !slices.ContainsFunc(branches, func(b branch) bool { return b.term.graph != nil }) {
		return nil
	}
	merged := &graph{}
	for _, b := range branches {
		g := graphOf(b.term)
		merged.undirected = en.Or(merged.undirected, en.And(b.when, g.undirected))
		for _, e := range g.edges {
			en.spend()
			e.present = en.And(b.when, e.present)
			merged.edges = append(merged.edges, e)
		}
	}
	return merged
}

func graphOf(t *Term) *graph {
	if t.graph == nil {
		return &graph{}
	}
	return t.graph
}

func (en *Encoder) graphFunction(e *ir.Expr) *Term {
	if e.Op == ir.OpTopology {
		return &Term{graph: en.topology()}
	}
	args := mapped(e.Args, en.term)
	size := en.machine.Size
	g := graphOf(args[0])
	switch e.Op {
	case ir.OpJoin:
		other := graphOf(args[1])
		en.fits(len(g.edges) + len(other.edges))
		return &Term{graph: &graph{edges: slices.Concat(g.edges, other.edges), undirected: en.Or(g.undirected, other.undirected)}}
	case ir.OpAcyclic:
		return boolean(en.If(g.undirected, en.hasEdges(g, size-1), en.acyclic(g)))
	case ir.OpInTree:
		forks := en.Or(en.byNode(func(v int) sat.Lit { return en.Or(en.exits(g, v)...).Not() })...)
		return boolean(en.If(g.undirected, en.hasEdges(g, 0), en.And(en.hasEdges(g, size-1), forks.Not(), en.acyclic(g))))
	case ir.OpSpanningTree:
		return boolean(en.spanningTree(g))
	case ir.OpReaches:
		return boolean(en.leads(en.paths(g), args[1], args[2]))
	case ir.OpReaching:
		return en.nodeSet(func(v int) sat.Lit { return en.leads(en.paths(g), number(v), args[1]) })
	case ir.OpSink:
		return en.sink(g, args[1])
	default:
		return en.between(g, args[1], args[2])
	}
}

func (en *Encoder) topology() *graph {
	g := &graph{undirected: sat.True}
	for _, ends := range en.machine.Graph.Edges() {
		u, v := number(ends[0]), number(ends[1])
		g.edges = append(g.edges, edge{u, v, sat.True, false}, edge{v, u, sat.True, true})
	}
	return g
}

func (en *Encoder) byNode(test func(v int) sat.Lit) []sat.Lit {
	lits := make([]sat.Lit, en.machine.Size)
	for v := range lits {
		lits[v] = test(v)
	}
	return lits
}

func (en *Encoder) nodeSet(has func(v int) sat.Lit) *Term {
	var elements []part
	for v, present := range en.byNode(has) {
		elements = append(elements, part{key: value.Word(v), present: present})
	}
	return en.set(elements)
}

func (en *Encoder) hasEdges(g *graph, n int) sat.Lit {
	return en.tally(mapped(g.edges, func(e edge) sat.Lit { return en.And(e.present, sat.Const(!e.mirror)) }), n)[n]
}

// exits returns when no edge leaves a node, and when exactly one does.
func (en *Encoder) exits(g *graph, v int) []sat.Lit {
	return en.tally(mapped(g.edges, func(e edge) sat.Lit { return en.And(e.present, e.from.is(int64(v))) }), 1)
}

func (en *Encoder) arrows(g *graph) relation {
	if g.arrows == nil {
		g.arrows = en.relation(func(u, v int) sat.Lit {
			en.spendOn(len(g.edges))
			return en.Or(mapped(g.edges, func(e edge) sat.Lit { return en.And(e.present, e.from.is(int64(u)), e.to.is(int64(v))) })...)
		})
	}
	return g.arrows
}

func (en *Encoder) paths(g *graph) relation {
	if g.paths == nil {
		g.paths = en.closure(en.arrows(g))
	}
	return g.paths
}

func (en *Encoder) acyclic(g *graph) sat.Lit {
	return en.Or(en.byNode(func(v int) sat.Lit { return en.paths(g)[v][v] })...).Not()
}

// detours relates the nodes that are connected, ignoring direction, without passing one node. Past the last node,
// it avoids none.
func (en *Encoder) detours(g *graph, avoided int) relation {
	if g.detours == nil {
		g.detours = make([]relation, en.machine.Size+1)
	}
	arrows := en.arrows(g)
	if g.detours[avoided] == nil {
		g.detours[avoided] = en.closure(en.relation(func(u, v int) sat.Lit {
			return en.And(sat.Const(u != avoided && v != avoided && u != v), en.Or(arrows[u][v], arrows[v][u]))
		}))
	}
	return g.detours[avoided]
}

func (en *Encoder) spanningTree(g *graph) sat.Lit {
	size := en.machine.Size
	return en.And(en.hasEdges(g, size-1), en.And(en.detours(g, size)[0][1:]...))
}

func (en *Encoder) between(g *graph, a, b *Term) *Term {
	en.failIf(en.spanningTree(g).Not())
	return en.nodeSet(func(v int) sat.Lit { return en.Or(a.is(int64(v)), en.leads(en.detours(g, v), a, b).Not()) })
}

func (en *Encoder) sink(g *graph, start *Term) *Term {
	if g.pathsWithoutForks == nil {
		oneExit := en.byNode(func(v int) sat.Lit { return en.exits(g, v)[1] })
		g.pathsWithoutForks = en.closure(en.relation(func(u, v int) sat.Lit { return en.And(oneExit[u], en.arrows(g)[u][v]) }))
	}
	ends := en.byNode(func(v int) sat.Lit { return en.And(en.exits(g, v)[0], en.leads(g.pathsWithoutForks, start, number(v))) })
	en.failIf(en.Or(ends...).Not())
	return numbered(ends)
}
