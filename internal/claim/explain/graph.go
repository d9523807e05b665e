package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/graphs"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// edge is an edge of a graph, with the message that gave rise to it, if one did.
type edge struct {
	from, to int
	message  *value.Message
}

// edges lists the edges of a graph that does not fault, parallel ones too. An edge of T comes once.
func (x *Explainer) edges(e *ir.Expr, at view) (edges []edge) {
	x.visits++
	if x.visits > 2*maxVisits {
		return nil
	}
	switch e.Op {
	case ir.OpTopology:
		for _, pair := range x.runner.Graph.Edges() {
			edges = append(edges, edge{from: pair[0], to: pair[1]})
		}
	case ir.OpJoin:
		return append(x.edges(e.Args[0], at), x.edges(e.Args[1], at)...)
	case ir.OpIf:
		return x.edges(x.branch(e, at), at)
	case ir.OpAfter:
		return x.edges(e.Args[0], at.next())
	case ir.OpCall:
		return x.edges(e.Def.Body, x.inside(e, at))
	case ir.OpGraphOf:
		for _, element := range x.elements(e.Args[0], at) {
			if inner := at.with(e.Local, element); x.isTrue(e.Args[1], inner) {
				from, _ := x.value(e.Args[2], inner)
				to, _ := x.value(e.Args[3], inner)
				edges = append(edges, edge{from: int(from.N), to: int(to.N)})
				if e.Local.Type.Kind == ir.MessageType {
					edges[len(edges)-1].message = new(value.Message(element))
				}
			}
		}
	default:
	}
	return edges
}

func (x *Explainer) edgeList(graph *ir.Expr, at view) string {
	var arrows []string
	for _, e := range x.edges(graph, at) {
		arrows = append(arrows, x.names[e.from]+" -> "+x.names[e.to])
	}
	if len(arrows) == 0 {
		return source(graph, at) + " has no edges"
	}
	return fmt.Sprintf("%s is [%s]", source(graph, at), strings.Join(abridged(arrows), ", "))
}

// route lights up a walk along the edges from a node, and returns its text. It may go against an edge's direction.
func (x *Explainer) route(node int, walk []edge) string {
	x.Nodes = append(x.Nodes, node)
	route := x.names[node]
	for _, e := range walk {
		arrow := " -> "
		if e.from == node {
			node = e.to
		} else {
			node = e.from
			arrow = " <- "
		}
		route += arrow + x.names[node]
		x.Nodes = append(x.Nodes, node)
		if e.message != nil {
			x.Messages = append(x.Messages, *e.message)
		}
	}
	return route
}

// path gives the value of a sink with the way that leads there.
func (x *Explainer) path(sink *ir.Expr, at view, name string) {
	x.why(sink.Args[1], at, false)
	start, _ := x.value(sink.Args[1], at)
	end, _ := x.value(sink, at)
	walk, _ := search(x.edges(sink.Args[0], at), int(start.N), int(end.N), true)
	if len(walk) == 0 {
		x.observe(at, "%s is %s", name, x.route(int(start.N), nil))
	} else {
		x.observe(at, "%s is %s (by %s)", name, x.names[end.N], x.route(int(start.N), walk))
	}
}

// shape says what keeps a graph from being acyclic, an in-tree or a spanning tree.
func (x *Explainer) shape(test *ir.Expr, passed bool, at view) {
	graph := test.Args[0]
	edges := x.edges(graph, at)
	name := source(graph, at)
	if !passed {
		directed := test.Op != ir.OpSpanningTree
		for i, e := range edges {
			if back, found := search(slices.Delete(slices.Clone(edges), i, i+1), e.to, e.from, directed); found {
				cycle := append([]edge{e}, back...)
				route := x.route(e.from, cycle)
				if strings.Contains(route, " <- ") {
					route += " if directions are ignored"
				}
				x.observe(at, "%s has the cycle %s", name, route)
				x.origins(cycle, at)
				return
			}
		}
		if test.Op == ir.OpInTree && x.fork(edges, name, at) {
			return
		}
		x.gap(edges, name, at)
	}
	x.observe(at, "%s", x.edgeList(graph, at))
}

// origins names the edges that stand for messages, which the nodes' variables do not show.
func (x *Explainer) origins(edges []edge, at view) {
	for _, e := range edges {
		if e.message != nil {
			x.observe(at, "an edge %s -> %s stands for %s", x.names[e.from], x.names[e.to], x.runner.FormatMessage(*e.message))
		}
	}
}

func (x *Explainer) fork(edges []edge, name string, at view) bool {
	for i, second := range edges {
		if first := slices.IndexFunc(edges, func(e edge) bool { return e.from == second.from }); first < i {
			x.observe(at, "%s has two edges out of node %s (%s and %s)",
				name, x.names[second.from], x.route(second.from, edges[first:first+1]), x.route(second.from, edges[i:i+1]))
			x.origins([]edge{edges[first], second}, at)
			return true
		}
	}
	return false
}

func (x *Explainer) gap(edges []edge, name string, at view) {
	for node := range x.names {
		if _, found := search(edges, 0, node, false); !found {
			x.observe(at, "%s does not connect node %s with node %s", name, x.route(0, nil), x.route(node, nil))
			return
		}
	}
}

// search returns a shortest walk between two nodes.
func search(edges []edge, from, to int, directed bool) ([]edge, bool) {
	type arrival struct {
		node int
		by   edge
	}
	var nodes graphs.BreadthFirst[int, arrival]
	nodes.Add(from, arrival{node: from})
	for _, at := range nodes.Visit() {
		for _, e := range edges {
			if e.from == at.node || !directed && e.to == at.node {
				other := e.from + e.to - at.node
				nodes.Add(other, arrival{other, e})
			}
		}
	}
	number, found := nodes.Number(to)
	if !found {
		return nil, false
	}
	var walk []edge
	for _, at := range nodes.Path(number)[1:] {
		walk = append(walk, at.by)
	}
	return walk, true
}
