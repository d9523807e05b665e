package translate

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/theory"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// adjacent says that an edge of T joins two nodes.
func (t *translator) adjacent(a, b term) term {
	switch t.spec.Topology {
	case ir.Tree:
		return t.Tree().Edge(a, b)
	case ir.Ring:
		return t.And(t.Ne(a, b), t.Or(t.Eq(t.Apply(t.succ, a), b), t.Eq(t.Apply(t.succ, b), a)))
	case ir.Complete:
	}
	return t.Ne(a, b)
}

func (t *translator) eitherGraph(test term, a, b *value) *value {
	if a.topologies != b.topologies {
		t.giveUp("a choice between a graph with T and one without")
	}
	only := func(condition term, edges []theory.Edges) []theory.Edges {
		return mapped(edges, func(e theory.Edges) theory.Edges {
			e.Guard = t.And(condition, e.Guard)
			return e
		})
	}
	return &value{kind: ir.GraphType, edges: slices.Concat(only(test, a.edges), only(t.Not(test), b.edges)), topologies: a.topologies}
}

func (t *translator) graphFunction(op ir.Op, args []*value) *value {
	if args[0].topologies > 0 {
		return t.topologyFunction(op, args)
	}
	g := t.Graph(args[0].edges)
	switch op {
	case ir.OpAcyclic:
		return t.boolean(g.Acyclic())
	case ir.OpInTree:
		return t.boolean(g.InTree())
	case ir.OpSpanningTree:
		return t.boolean(g.SpanningTree())
	case ir.OpReaches:
		return t.boolean(g.Reaches(args[1].word, args[2].word))
	case ir.OpReaching:
		return t.nodesWhere(func(v term) term { return g.Reaches(v, args[1].word) })
	case ir.OpSink:
		end, defined := g.Sink(args[1].word)
		t.failIf(t.Not(defined))
		return t.node(end)
	default:
		t.failIf(t.Not(g.SpanningTree()))
		return t.nodesWhere(func(v term) term { return g.On(args[1].word, v, args[2].word) })
	}
}

// topologyFunction is graphFunction for a graph that includes T, which joins all nodes both ways.
func (t *translator) topologyFunction(op ir.Op, args []*value) *value {
	allNodes := t.universe(nodeType)[0].Family
	alone := t.Not(t.AtLeast(2, allNodes))
	onlyT := t.Not(t.AtLeast(1, mapped(args[0].edges, func(e theory.Edges) theory.Family { return e.Family })...))
	isTree := onlyT
	if args[0].topologies > 1 {
		isTree = t.And(onlyT, alone)
	} else if t.spec.Topology != ir.Tree {
		isTree = t.And(onlyT, t.Not(t.AtLeast(3, allNodes)))
	}
	switch op {
	case ir.OpAcyclic, ir.OpSpanningTree:
		return t.boolean(isTree)
	case ir.OpInTree:
		return t.boolean(t.And(onlyT, alone))
	case ir.OpReaches:
		return t.boolean(t.True)
	case ir.OpReaching:
		return t.distinctSet(t.universe(nodeType))
	case ir.OpSink:
		t.failIf(t.Not(t.And(onlyT, alone)))
		return args[1]
	default:
		t.failIf(t.Not(isTree))
		return t.treePath(args[1].word, args[2].word)
	}
}

// treePath returns the nodes between two in T, if T is a tree. Any other topology is one only up to two nodes.
func (t *translator) treePath(a, b term) *value {
	if t.spec.Topology != ir.Tree {
		return t.nodesWhere(func(v term) term { return t.Or(t.Eq(v, a), t.Eq(v, b)) })
	}
	path := t.nodesWhere(func(v term) term { return t.Tree().On(a, v, b) })
	path.size = t.Add(t.Tree().Distance(a, b), t.Number(1))
	return path
}
