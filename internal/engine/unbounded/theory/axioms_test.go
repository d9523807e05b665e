package theory

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
)

// An unsound axiom would prove anything. These tests give each symbol its intended meaning on a small instance, and
// evaluate every axiom and every derived formula there. No solver is involved.

// tuples yields each list of so many numbers below a limit.
func tuples(length, limit int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		digits := make([]int, length)
		for yield(slices.Clone(digits)) {
			i := 0
			for ; i < length && digits[i] == limit-1; i++ {
				digits[i] = 0
			}
			if i == length {
				return
			}
			digits[i]++
		}
	}
}

// multigraphs yields each multiset of up to so many edges, loops included.
func multigraphs(nodes, mostEdges int) iter.Seq[digraph] {
	return func(yield func(digraph) bool) {
		for count := range mostEdges + 1 {
			for codes := range tuples(count, nodes*nodes) {
				if !slices.IsSorted(codes) {
					continue
				}
				g := digraph{nodes: nodes}
				for _, code := range codes {
					g.edges = append(g.edges, [2]int{code / nodes, code % nodes})
				}
				if !yield(g) {
					return
				}
			}
		}
	}
}

// trees yields each tree in which every node's parent has a lower number, which gives every shape.
func trees(nodes int) iter.Seq[digraph] {
	return func(yield func(digraph) bool) {
		for parents := range tuples(nodes-1, nodes) {
			tree := digraph{nodes: nodes}
			for i, parent := range parents {
				if parent <= i {
					tree.edges = append(tree.edges, [2]int{i + 1, parent})
				}
			}
			if len(tree.edges) == nodes-1 && !yield(tree) {
				return
			}
		}
	}
}

// sizes gives the nodes and the most edges of the graphs to try.
func sizes() [][2]int {
	if testing.Short() {
		return [][2]int{{1, 3}, {2, 3}, {3, 3}}
	}
	return [][2]int{{1, 3}, {2, 5}, {3, 5}, {4, 3}}
}

// carrier is a kind of message, each of which is an edge from its sender to its receiver.
type carrier struct {
	sort            *smt.Sort
	from, to, there *smt.Symbol
}

func newCarrier(w *World) carrier {
	sort, from, to := w.Messages("edge")
	return carrier{sort, from, to, w.Function("there", smt.Bool, sort)}
}

func (c carrier) edges(w *World) Edges {
	m := w.Var(c.sort)
	return Edges{Family{[]Term{m}, w.Apply(c.there, m)}, w.Apply(c.from, m), w.Apply(c.to, m)}
}

// carry has the messages be some edges. One more is not in transit, since a sort is never empty.
func (in *structure) carry(c carrier, edges [][2]int) {
	all := append(slices.Clone(edges), [2]int{})
	in.sizes[c.sort] = len(all)
	in.meanings[c.from] = func(m []int) int { return all[m[0]][0] }
	in.meanings[c.to] = func(m []int) int { return all[m[0]][1] }
	in.meanings[c.there] = func(m []int) int { return bit(m[0] < len(edges)) }
}

func TestGraphAxiomsOnAllSmallMultigraphs(t *testing.T) {
	w := New(1)
	c := newCarrier(w)
	w.Actor = w.Constant("self", w.Node)
	w.Graph([]Edges{c.edges(w)})
	for _, size := range sizes() {
		for g := range multigraphs(size[0], size[1]) {
			in := newStructure(w, g.nodes)
			in.set(w.Actor, 0)
			in.carry(c, g.edges)
			in.requireAxioms(t, g)
		}
	}
}

func TestGraphAxiomsOnAllFunctionalGraphs(t *testing.T) {
	w := New(1)
	link := w.Function("link", w.Node, w.Node)
	v := w.Var(w.Node)
	w.Graph([]Edges{{Family{[]Term{v}, w.Ne(w.Apply(link, v), v)}, v, w.Apply(link, v)}})
	nodes := 4
	if !testing.Short() {
		nodes = 5
	}
	for links := range tuples(nodes, nodes) {
		if links[0] > 1 || links[1] > 3 {
			continue // the same graph under other numbers
		}
		in := newStructure(w, nodes)
		in.meanings[link] = func(v []int) int { return links[v[0]] }
		in.requireAxioms(t, links)
	}
}

// The last two edges of each graph are single ones, as those of a step are.
func TestGraphFunctionsAreExact(t *testing.T) {
	w := New(1)
	c := newCarrier(w)
	edges := []Edges{c.edges(w)}
	for range 2 {
		edges = append(edges, Edges{Family{nil, w.Constant("present", smt.Bool)}, w.Constant("u", w.Node), w.Constant("v", w.Node)})
	}
	g := w.Graph(edges)
	v := w.Vars(w.Node, w.Node, w.Node)
	end, defined := g.Sink(v[0])
	acyclic, inTree, spanning, reaches, on := g.Acyclic(), g.InTree(), g.SpanningTree(), g.Reaches(v[0], v[1]), g.On(v[0], v[1], v[2])
	random := rand.New(rand.NewPCG(1, 1))
	for _, size := range sizes() {
		for whole := range multigraphs(size[0], size[1]) {
			random.Shuffle(len(whole.edges), func(i, j int) { whole.edges[i], whole.edges[j] = whole.edges[j], whole.edges[i] })
			in := newStructure(w, whole.nodes)
			rest := whole.edges
			for _, single := range edges[1:] {
				edge := [2]int{random.IntN(whole.nodes), random.IntN(whole.nodes)}
				present := len(rest) > 0 && random.IntN(4) > 0
				if present {
					edge, rest = rest[0], rest[1:]
				}
				in.set(single.Guard, bit(present))
				in.set(single.From, edge[0])
				in.set(single.To, edge[1])
			}
			in.carry(c, rest)
			require.Equal(t, whole.acyclic(), in.holds(acyclic), whole)
			require.Equal(t, whole.inTree(), in.holds(inTree), whole)
			require.Equal(t, whole.spanningTree(), in.holds(spanning), whole)
			for nodes := range tuples(3, whole.nodes) {
				in.bind(v, nodes)
				want, ok := whole.follow(nodes[0])
				agrees := whole.reaches(nodes[0], nodes[1]) == in.holds(reaches) &&
					ok == in.holds(defined) && (!ok || want == in.value(end)) &&
					(!whole.spanningTree() || slices.Contains(whole.path(nodes[0], nodes[2]), nodes[1]) == in.holds(on))
				require.True(t, agrees, "%v at %v", whole, nodes)
			}
		}
	}
}

func TestAxiomsThatRelateTwoGraphs(t *testing.T) {
	w := New(1)
	first, second := newCarrier(w), newCarrier(w)
	w.Graph([]Edges{first.edges(w)})
	// This one has a parameter: it leaves out the edges into a node.
	partial := second.edges(w)
	partial.Guard = w.And(partial.Guard, w.Ne(partial.To, w.Var(w.Node)))
	w.Graph([]Edges{partial})
	for g := range multigraphs(3, 2) {
		for h := range multigraphs(3, 1+bit(!testing.Short() && len(g.edges) < 2)) {
			in := newStructure(w, 3)
			in.carry(first, g.edges)
			in.carry(second, h.edges)
			in.requireAxioms(t, []digraph{g, h})
		}
	}
}

func TestTreeAxiomsOnAllSmallTrees(t *testing.T) {
	w := New(1)
	w.Tree()
	for nodes := 1; nodes <= 6; nodes++ {
		for tree := range trees(nodes) {
			in := newStructure(w, nodes)
			in.plant(tree)
			in.requireAxioms(t, tree)
		}
	}
}

func TestGraphsOnTrees(t *testing.T) {
	w := New(1)
	w.Tree()
	c := newCarrier(w)
	w.Graph([]Edges{c.edges(w)})
	for nodes := 2; nodes <= 4; nodes++ {
		for tree := range trees(nodes) {
			// Each edge of the tree is taken upward, downward, both ways or not at all. One more edge may leave the tree.
			for ways := range tuples(nodes, 4) {
				var edges [][2]int
				for i, edge := range append(slices.Clone(tree.edges), [2]int{0, nodes - 1}) {
					edges = append(edges, [][][2]int{{}, {edge}, {{edge[1], edge[0]}}, {edge, {edge[1], edge[0]}}}[ways[i]]...)
				}
				if ways[nodes-1] > bit(!testing.Short()) {
					continue
				}
				in := newStructure(w, nodes)
				in.plant(tree)
				in.carry(c, edges)
				in.requireAxioms(t, []any{tree, edges})
			}
		}
	}
}

func TestNumbersRingsAndRoles(t *testing.T) {
	for nodes := 1; nodes <= 6; nodes++ {
		for second := range nodes {
			w := New(nodes)
			succ := w.Ring()
			has := w.Roles([]string{"a", "b", "c"}, []Term{w.Number(1), w.Number(int64(second)), w.Sub(w.N, w.Number(int64(1+second)))})
			in := newStructure(w, nodes)
			in.meanings[succ] = func(v []int) int { return (v[0] + 1) % nodes }
			in.meanings[roleSymbol(w, has)] = func(v []int) int { return bit(v[0] > 0) + bit(v[0] > second) }
			in.requireAxioms(t, []int{nodes, second})
		}
	}
}

func roleSymbol(w *World, has func(int, Term) Term) *smt.Symbol {
	return has(0, w.Var(w.Node)).Args[1].Symbol
}

func TestCountsSumsAndLeastElements(t *testing.T) {
	w := New(1)
	has := w.Roles([]string{"a", "b"}, []Term{w.Number(1), w.Sub(w.N, w.Number(1))})
	c := newCarrier(w)
	self, flag := w.Constant("self", w.Node), w.Constant("flag", smt.Bool)
	red, heard := w.Function("red", smt.Bool, w.Node), w.Function("heard", smt.Bool, w.Node, w.Node)
	weight := w.Function("weight", smt.Int, w.Node)
	v, u, m, k := w.Var(w.Node), w.Var(w.Node), w.Var(c.sort), w.Var(smt.Int)
	families := []Family{
		{[]Term{v}, w.Apply(red, v)},
		{[]Term{v}, has(1, v)},
		{[]Term{v}, w.Ite(w.Eq(v, self), flag, w.Apply(red, v))},
		{[]Term{v}, w.Or(w.And(flag, w.Apply(heard, self, v)), w.Eq(v, self))},
		{[]Term{u, v}, w.Apply(heard, u, v)},
		{[]Term{m}, w.And(w.Apply(c.there, m), w.Eq(w.Apply(c.to, m), self))},
		{[]Term{v, m}, w.And(w.Apply(c.there, m), w.Apply(red, v), w.Eq(w.Apply(c.from, m), v))},
		{[]Term{k}, w.And(w.Within(w.Number(0), k, w.Number(2)), w.Ne(k, w.Apply(weight, self)))},
	}
	var sizes []Term
	var atLeast [][]Term
	for _, f := range families {
		sizes = append(sizes, w.Size(f))
		atLeast = append(atLeast, []Term{w.AtLeast(1, f, families[0]), w.AtLeast(2, f, families[0]), w.AtLeast(3, f, families[0])})
	}
	summand := w.Ite(w.Eq(v, self), w.Number(2), w.Apply(weight, v))
	sum := w.Sum(v, summand, 2)
	w.Least(v, w.Apply(heard, self, v), w.ID(v))

	random := rand.New(rand.NewPCG(2, 2))
	for round := range 150 {
		nodes := 1 + round%4
		in := newStructure(w, nodes)
		in.meanings[roleSymbol(w, has)] = func(v []int) int { return bit(v[0] > 0) }
		in.meanings[red] = func([]int) int { return random.IntN(2) }
		in.meanings[heard] = in.meanings[red]
		in.meanings[weight] = func([]int) int { return random.IntN(3) - round/4%3 }
		in.set(self, random.IntN(nodes))
		in.set(flag, random.IntN(2))
		var edges [][2]int
		for range random.IntN(4) {
			edges = append(edges, [2]int{random.IntN(nodes), random.IntN(nodes)})
		}
		in.carry(c, edges)
		in.requireAxioms(t, round)
		for i, f := range families {
			require.Equal(t, in.count(f), in.value(sizes[i]), "round %d, family %d", round, i)
			for below, formula := range atLeast[i] {
				require.Equal(t, in.count(f)+in.count(families[0]) > below, in.holds(formula), "round %d, family %d", round, i)
			}
		}
		require.Equal(t, in.total(v, summand), in.value(sum), round)
	}
}

// The tests above would pass if their evaluator called everything true.
func TestAFalseAxiomIsCaught(t *testing.T) {
	w := New(1)
	c := newCarrier(w)
	g := w.Graph([]Edges{c.edges(w)})
	w.Axiom("paths never fork", func() Term {
		return w.all3(func(a, b, c Term) Term {
			return w.Implies(w.And(g.Reaches(a, b), g.Reaches(a, c)), w.Or(g.Reaches(b, c), g.Reaches(c, b)))
		})
	})
	in := newStructure(w, 3)
	in.carry(c, [][2]int{{0, 1}, {0, 2}})
	require.Equal(t, "Axiom: paths never fork", in.falseAxiom())
}

func TestAQueryGetsOnlyTheAxiomsOfItsSymbols(t *testing.T) {
	w := New(2)
	tree := w.Tree()
	a, b := w.Constant("a", w.Node), w.Constant("b", w.Node)
	reasons := func(formula Term) string { return fmt.Sprint(w.AxiomsFor([]smt.Fact{{Formula: formula}}, Basic)) }
	require.NotContains(t, reasons(tree.Edge(a, b)), "paths in the tree")
	require.Contains(t, reasons(w.Eq(tree.Toward(a, b), b)), "paths in the tree")
}
