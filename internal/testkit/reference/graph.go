package reference

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// A graph is a list of edges, and an edge is a pair of nodes. An edge of T has this in n, and leads both ways.
const bothWays = 1

func undirectedEdge(u, v value) value {
	return value{shape: listShape, n: bothWays, items: []value{u, v}}
}

func (s scope) onGraph(op ir.Op, args []value) value {
	g := args[0]
	switch op {
	case ir.OpJoin:
		return list(slices.Concat(g.items, args[1].items)...)
	case ir.OpAcyclic:
		return boolean(g.acyclic())
	case ir.OpReaches:
		return boolean(g.path(args[1], args[2]) != nil)
	case ir.OpReaching:
		goal := args[1]
		return set(filtered(s.nodes, func(v value) bool { return g.path(v, goal) != nil }))
	case ir.OpSink:
		return s.sink(g, args[1])
	case ir.OpInTree:
		forks := slices.ContainsFunc(s.nodes, func(v value) bool { return len(g.successors(v)) > 1 })
		rooted := slices.ContainsFunc(s.nodes, func(v value) bool { return len(g.successors(v)) == 0 })
		return boolean(rooted && !forks && g.acyclic() && len(g.items) == len(s.nodes)-1)
	case ir.OpSpanningTree:
		return boolean(s.spans(g))
	case ir.OpBetween:
		need(s.spans(g))
		return set(g.undirected().path(args[1], args[2]))
	default:
		panic("the reference lacks the operator " + op.String())
	}
}

// successors has one node for each edge that leaves u.
func (v value) successors(u value) []value {
	var nodes []value
	for _, edge := range v.items {
		if edge.items[0].n == u.n {
			nodes = append(nodes, edge.items[1])
		} else if edge.n == bothWays && edge.items[1].n == u.n {
			nodes = append(nodes, edge.items[0])
		}
	}
	return nodes
}

// path returns the nodes of a shortest path, ends included, or nil.
func (v value) path(from, to value) []value {
	seen := []int64{from.n}
	for paths := [][]value{{from}}; len(paths) > 0; paths = paths[1:] {
		last := paths[0][len(paths[0])-1]
		if last.n == to.n {
			return paths[0]
		}
		for _, next := range v.successors(last) {
			if !slices.Contains(seen, next.n) {
				seen = append(seen, next.n)
				paths = append(paths, append(slices.Clip(paths[0]), next))
			}
		}
	}
	return nil
}

// acyclic reports whether no edge has a way back through the other edges.
func (v value) acyclic() bool {
	for i, edge := range v.items {
		others := list(slices.Concat(v.items[:i], v.items[i+1:])...)
		if others.path(edge.items[1], edge.items[0]) != nil {
			return false
		}
	}
	return true
}

func (v value) undirected() value {
	return list(mapped(v.items, func(edge value) value { return undirectedEdge(edge.items[0], edge.items[1]) })...)
}

func (s scope) spans(g value) bool { return len(g.items) == len(s.nodes)-1 && g.undirected().acyclic() }

func (s scope) sink(g, v value) value {
	for range s.nodes {
		next := g.successors(v)
		if len(next) == 0 {
			return v
		}
		need(len(next) == 1)
		v = next[0]
	}
	panic(fault{})
}
