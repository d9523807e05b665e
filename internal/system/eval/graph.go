package eval

import (
	"math/bits"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Graph is a multigraph over all nodes. An edge of T counts once and can be crossed either way.
type Graph struct {
	Out []uint64 // for each node, a bit for each node that one edge leads to

	edges      int
	forks      uint64 // the nodes that more than one edge leaves
	undirected bool   // it includes T

	// The tables are filled in when first needed.
	sinkOf                   []int8
	hasSinks                 bool
	reachedBy, lineage       []uint64
	hasReachedBy, hasLineage bool
	spanning                 bool
}

func newGraph(size int) *Graph {
	words := make([]uint64, 3*size, 3*size+8)
	return &Graph{Out: words[:size], reachedBy: words[size : 2*size], lineage: words[2*size:], sinkOf: make([]int8, size, size+64)}
}

func (g *Graph) reset() {
	clear(g.Out)
	g.edges = 0
	g.forks = 0
	g.undirected = false
	g.hasReachedBy = false
	g.hasLineage = false
	g.hasSinks = false
}

func (g *Graph) add(from, to int64) {
	g.forks |= uint64(bit(g.Out[from] != 0)) << (from & 63)
	g.Out[from] |= 1 << (to & 63)
	g.edges++
}

// join adds the edges of other, which is nil after a fault.
func (g *Graph) join(other *Graph) *Graph {
	if other == nil {
		return g
	}
	for v, out := range other.Out {
		g.forks |= uint64(bit(g.Out[v] != 0)&bit(out != 0)) << (v & 63)
		g.Out[v] |= out
	}
	g.edges += other.edges
	g.forks |= other.forks
	g.undirected = g.undirected || other.undirected
	return g
}

func (g *Graph) copy(other *Graph) *Graph {
	g.reset()
	return g.join(other)
}

// closure returns, for each node, the nodes from which a path of at least one edge leads to it.
func (g *Graph) closure() []uint64 {
	into := g.reachedBy
	if g.hasReachedBy {
		return into
	}
	g.hasReachedBy = true
	clear(into)
	for from, out := range g.Out {
		for ; out != 0; out &= out - 1 {
			into[bits.TrailingZeros64(out)] |= 1 << (from & 63)
		}
	}
	for via, sources := range into {
		if sources == 0 {
			continue
		}
		for v, set := range into {
			into[v] = set | sources&-(set>>(via&63)&1)
		}
	}
	return into
}

func (g *Graph) reaching(goal int64) int64 { return int64(g.closure()[goal]) | 1<<(goal&63) }

func (g *Graph) acyclic() bool {
	if g.undirected {
		return g.edges == len(g.Out)-1 // T is connected, so any further edge closes a cycle
	}
	if g.forks == 0 && len(g.Out) >= manyNodes {
		return !slices.Contains(g.sinks(), onACycle)
	}
	var onCycle uint64
	for v, sources := range g.closure() {
		onCycle |= sources >> (v & 63) & 1
	}
	return onCycle == 0
}

func (g *Graph) inTree() bool {
	if g.undirected {
		return g.edges == 0
	}
	return g.edges == len(g.Out)-1 && g.forks == 0 && g.acyclic()
}

// manyNodes is the size from which a table of all sinks costs less than following each path.
const manyNodes = 12

// What the table of sinks has in place of a node.
const (
	onACycle = -1 // or on the way to one
	notYet   = -2
)

// sinks returns where the path from each node ends, in a graph without forks. It follows each edge twice.
func (g *Graph) sinks() []int8 {
	sinkOf := g.sinkOf
	if g.hasSinks {
		return sinkOf
	}
	g.hasSinks = true
	for v := range sinkOf {
		sinkOf[v] = notYet
	}
	for start := range sinkOf {
		var path uint64
		v := start
		for ; sinkOf[v] == notYet && g.Out[v] != 0; v = bits.TrailingZeros64(g.Out[v]) {
			sinkOf[v] = onACycle // which is right if the path comes back here
			path |= 1 << (v & 63)
		}
		if g.Out[v] == 0 {
			sinkOf[v] = int8(v)
		}
		for ; path != 0; path &= path - 1 {
			sinkOf[bits.TrailingZeros64(path)] = sinkOf[v]
		}
	}
	return sinkOf
}

// sink follows the one path from a node. It stops early at a fork, or somewhere on a cycle.
func (g *Graph) sink(v int64) (end int64, ok bool) {
	if g.forks == 0 && len(g.Out) >= manyNodes && g.sinks()[v] != onACycle {
		return int64(g.sinkOf[v]), true
	}
	for range g.Out {
		out := g.Out[v]
		if out == 0 || g.forks>>(v&63)&1 != 0 {
			return v, out == 0
		}
		v = int64(bits.TrailingZeros64(out))
	}
	return v, false
}

// spanningTree also fills in lineage: for each node, the nodes on the path from node 0 to it.
func (g *Graph) spanningTree() bool {
	if g.hasLineage {
		return g.spanning
	}
	g.hasLineage = true
	g.spanning = false
	if g.edges != len(g.Out)-1 {
		return false
	}
	// An entry of lineage holds the node's incoming edges until the search reaches it.
	lineage := g.lineage
	clear(lineage)
	for from, out := range g.Out {
		for ; out != 0; out &= out - 1 {
			lineage[bits.TrailingZeros64(out)] |= 1 << (from & 63)
		}
	}
	seen := uint64(1)
	var descend func(v int, above uint64)
	descend = func(v int, above uint64) {
		children := (lineage[v] | g.Out[v]) &^ seen
		seen |= children
		lineage[v] = above | 1<<(v&63)
		for ; children != 0; children &= children - 1 {
			descend(bits.TrailingZeros64(children), lineage[v])
		}
	}
	descend(0, 0)
	g.spanning = bits.OnesCount64(seen) == len(g.Out)
	return g.spanning
}

// between needs spanningTree to be true.
func (g *Graph) between(a, b int64) int64 {
	common := g.lineage[a] & g.lineage[b]
	path := g.lineage[a] ^ g.lineage[b]
	for rest := common; ; rest &= rest - 1 {
		if v := bits.TrailingZeros64(rest); g.lineage[v] == common {
			return int64(path | 1<<(v&63))
		}
	}
}

// graph compiles a graph. Each expression owns the graph that it returns.
func (ev *Evaluator) graph(e *ir.Expr) func() *Graph {
	g := newGraph(ev.Size)
	switch e.Op {
	case ir.OpTopology:
		for _, edge := range ev.Graph.Edges() {
			g.add(int64(edge[0]), int64(edge[1]))
			g.add(int64(edge[1]), int64(edge[0]))
			g.edges--
		}
		g.undirected = true
		return func() *Graph { return g }
	case ir.OpGraphOf:
		from, to := ev.word(e.Args[2]), ev.word(e.Args[3])
		loop := ev.filteredLoop(e, func() { g.add(from(), to()) })
		return func() *Graph {
			g.reset()
			loop()
			return g
		}
	case ir.OpJoin:
		a, b := ev.graph(e.Args[0]), ev.graph(e.Args[1])
		return func() *Graph { return g.copy(a()).join(b()) }
	case ir.OpIf:
		return branch(ev, e, ev.graph)
	case ir.OpLet:
		return let(ev, e, ev.graph)
	case ir.OpAfter:
		return after(ev, ev.graph(e.Args[0]))
	case ir.OpLocal:
		s := ev.slot(e.Local)
		undefined := ev.undefinedGhost(e)
		return func() *Graph {
			if s.undefined {
				undefined()
			}
			return s.graph
		}
	default:
		called := call(ev, e, ev.def(e.Def).graph)
		return func() *Graph {
			result := called()
			if result == nil || len(e.Args) > 0 {
				return g.copy(result)
			}
			return result
		}
	}
}

func (ev *Evaluator) graphTest(e *ir.Expr) func() bool {
	graph := ev.graph(e.Args[0])
	switch e.Op {
	case ir.OpAcyclic:
		return func() bool { return graph().acyclic() }
	case ir.OpInTree:
		return func() bool { return graph().inTree() }
	case ir.OpSpanningTree:
		return func() bool { return graph().spanningTree() }
	default:
		from, to := ev.word(e.Args[1]), ev.word(e.Args[2])
		return func() bool {
			g := graph()
			a := from()
			return g.reaching(to())>>(a&63)&1 != 0
		}
	}
}

func (ev *Evaluator) graphWord(e *ir.Expr) func() int64 {
	graph := ev.graph(e.Args[0])
	node := ev.word(e.Args[1])
	name := e.Args[0].Span.Text()
	switch e.Op {
	case ir.OpReaching:
		return func() int64 { return graph().reaching(node()) }
	case ir.OpSink:
		return func() int64 {
			g := graph()
			start := node()
			end, ok := g.sink(start)
			if !ok && g.forks>>(end&63)&1 != 0 {
				ev.fail(e.Span, "the path from node %s in %s forks at node %s", ev.Graph.Names[start], name, ev.Graph.Names[end])
			} else if !ok {
				ev.fail(e.Span, "the path from node %s in %s runs into a cycle", ev.Graph.Names[start], name)
			}
			return end
		}
	default:
		other := ev.word(e.Args[2])
		noTree := ev.failure(e.Span, "%s is not a spanning tree", name)
		return func() int64 {
			g := graph()
			a := node()
			b := other()
			if !g.spanningTree() {
				noTree()
				return 0
			}
			return g.between(a, b)
		}
	}
}
