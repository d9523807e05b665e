package theory

import (
	"slices"
	"testing"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
)

// digraph is a multigraph, with the plain meaning of each graph function.
type digraph struct {
	nodes int
	edges [][2]int
}

func (g digraph) successors(a int) (next []int) {
	for _, edge := range g.edges {
		if edge[0] == a {
			next = append(next, edge[1])
		}
	}
	return next
}

func (g digraph) bothWays() digraph {
	both := digraph{g.nodes, slices.Clone(g.edges)}
	for _, edge := range g.edges {
		both.edges = append(both.edges, [2]int{edge[1], edge[0]})
	}
	return both
}

// route returns a shortest path along the edges, or nil.
func (g digraph) route(a, b int) []int {
	routes := [][]int{{a}}
	seen := map[int]bool{a: true}
	for ; len(routes) > 0; routes = routes[1:] {
		last := routes[0][len(routes[0])-1]
		if last == b {
			return routes[0]
		}
		for _, next := range g.successors(last) {
			if !seen[next] {
				seen[next] = true
				routes = append(routes, append(slices.Clone(routes[0]), next))
			}
		}
	}
	return nil
}

func (g digraph) reaches(a, b int) bool { return g.route(a, b) != nil }
func (g digraph) path(a, b int) []int   { return g.bothWays().route(a, b) }

func (g digraph) acyclic() bool {
	return !slices.ContainsFunc(g.edges, func(edge [2]int) bool { return g.reaches(edge[1], edge[0]) })
}

func (g digraph) forest() bool {
	for i, edge := range g.edges {
		if (digraph{g.nodes, g.edges[:i]}).path(edge[0], edge[1]) != nil {
			return false
		}
	}
	return true
}

func (g digraph) spanningTree() bool { return g.forest() && len(g.edges) == g.nodes-1 }

func (g digraph) inTree() bool {
	forks := slices.ContainsFunc(g.edges, func(edge [2]int) bool { return len(g.successors(edge[0])) > 1 })
	return g.spanningTree() && !forks
}

// follow goes along the one path from a node, if there is one and it ends.
func (g digraph) follow(a int) (end int, ok bool) {
	for range g.nodes {
		next := g.successors(a)
		if len(next) != 1 {
			return a, len(next) == 0
		}
		a = next[0]
	}
	return a, false
}

// someSink returns a node without exits that a reaches, if there is one.
func (g digraph) someSink(a int) int {
	for end := range g.nodes {
		if g.reaches(a, end) && len(g.successors(end)) == 0 {
			return end
		}
	}
	return a
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// The integers that a quantifier runs over.
const lowestInt, highestInt = -3, 7

// structure is a finite instance, with a meaning for each symbol. Every value is a number.
type structure struct {
	w        *World
	sizes    map[*smt.Sort]int
	meanings map[*smt.Symbol]func(args []int) int
	results  map[application]int
	bound    map[Term]int
}

type application struct {
	symbol *smt.Symbol
	args   [4]int
}

// newStructure gives the world's own symbols their intended meanings.
func newStructure(w *World, nodes int) *structure {
	in := &structure{
		w: w, sizes: map[*smt.Sort]int{w.Node: nodes, smt.Bool: 2},
		meanings: map[*smt.Symbol]func([]int) int{}, results: map[application]int{}, bound: map[Term]int{},
	}
	in.set(w.N, nodes)
	in.meanings[w.id] = func(v []int) int { return v[0] }
	in.meanings[w.nodeAt] = func(i []int) int { return min(max(i[0], 0), nodes-1) }
	for _, b := range w.baseList {
		in.meanGraph(b)
	}
	for key, symbol := range w.functions {
		in.meanFunction(key, symbol)
	}
	return in
}

func (in *structure) set(constant Term, value int) {
	in.meanings[constant.Symbol] = func([]int) int { return value }
}

func (in *structure) bind(vars []Term, values []int) {
	for i, v := range vars {
		in.bound[v] = values[i]
	}
}

// opened is a template over variables, which is made only once.
type opened struct{ params, own, terms []Term }

var openedTemplates = map[smt.Template]opened{}

func (in *structure) open(template smt.Template, params, own []*smt.Sort, args []int) opened {
	o, known := openedTemplates[template]
	if !known {
		o = opened{params: in.w.Vars(params...), own: in.w.Vars(own...)}
		o.terms = in.w.Fill(template, o.params, o.own)
		openedTemplates[template] = o
	}
	in.bind(o.params, args)
	return o
}

func (in *structure) meanGraph(b *base) {
	mean := func(symbol *smt.Symbol, meaning func(g digraph, v []int) int) {
		in.meanings[symbol] = func(args []int) int {
			o := in.open(b.edges, b.params, slices.Concat(b.over...), args)
			g := digraph{nodes: in.sizes[in.w.Node]}
			for _, sorts := range b.over {
				in.each(o.own[:len(sorts)], func() {
					if in.holds(o.terms[0]) {
						g.edges = append(g.edges, [2]int{in.value(o.terms[1]), in.value(o.terms[2])})
					}
				})
				o.own, o.terms = o.own[len(sorts):], o.terms[termsPerFamily:]
			}
			return meaning(g, args[len(b.params):])
		}
	}
	mean(b.reaches, func(g digraph, v []int) int { return bit(g.reaches(v[0], v[1])) })
	mean(b.acyclic, func(g digraph, _ []int) int { return bit(g.acyclic()) })
	mean(b.sink, func(g digraph, v []int) int { return g.someSink(v[0]) })
	mean(b.component, func(g digraph, v []int) (lowest int) {
		for g.path(lowest, v[0]) == nil {
			lowest++
		}
		return lowest
	})
	mean(b.forest, func(g digraph, _ []int) int { return bit(g.forest()) })
	mean(b.on, func(g digraph, v []int) int { return bit(slices.Contains(g.path(v[0], v[2]), v[1])) })
}

func (in *structure) meanFunction(key functionKey, symbol *smt.Symbol) {
	in.meanings[symbol] = func(args []int) int {
		o := in.open(key.template, symbol.Params, []*smt.Sort{in.w.Node}, args)
		if key.name == "sum" {
			return in.total(o.own[0], o.terms[0])
		}
		best, bestRank := 0, 1<<30
		in.each(o.own, func() {
			if rank := in.value(o.terms[1]); in.holds(o.terms[0]) && rank < bestRank {
				best, bestRank = in.bound[o.own[0]], rank
			}
		})
		return best
	}
}

// meaningOf also finds the counts, which the axioms make as they go.
func (in *structure) meaningOf(symbol *smt.Symbol) func([]int) int {
	for _, c := range in.w.countList {
		if c.symbol == symbol {
			return func(args []int) int {
				o := in.open(c.condition, symbol.Params, c.over, args)
				return in.count(Family{o.own, o.terms[0]})
			}
		}
	}
	return in.meanings[symbol]
}

func (in *structure) plant(tree digraph) {
	t := in.w.tree
	in.meanings[t.edge] = func(v []int) int { return bit(len(tree.path(v[0], v[1])) == 2) }
	in.meanings[t.on] = func(v []int) int { return bit(slices.Contains(tree.path(v[0], v[2]), v[1])) }
	in.meanings[t.distance] = func(v []int) int { return len(tree.path(v[0], v[1])) - 1 }
	in.meanings[t.toward] = func(v []int) int { return append(tree.path(v[0], v[1]), v[1])[1] }
}

// each calls visit for each value of the variables.
func (in *structure) each(vars []Term, visit func()) {
	if len(vars) == 0 {
		visit()
		return
	}
	v := vars[0]
	outer := in.bound[v]
	lo, hi := 0, in.sizes[v.Sort]+len(v.Sort.Values)-1
	if v.Sort == smt.Int {
		lo, hi = lowestInt, highestInt
	}
	for value := lo; value <= hi; value++ {
		in.bound[v] = value
		in.each(vars[1:], visit)
	}
	in.bound[v] = outer
}

func (in *structure) count(f Family) (members int) {
	in.each(f.Vars, func() { members += in.value(f.Guard) })
	return members
}

func (in *structure) total(v, summand Term) (sum int) {
	in.each([]Term{v}, func() { sum += in.value(summand) })
	return sum
}

func (in *structure) holds(p Term) bool { return in.value(p) == 1 }

func (in *structure) value(t Term) int {
	arg := func(i int) int { return in.value(t.Args[i]) }
	switch t.Op {
	case smt.OpLiteral:
		return int(t.Value)
	case smt.OpVar:
		return in.bound[t]
	case smt.OpApply:
		return in.apply(t)
	case smt.OpNot:
		return 1 - arg(0)
	case smt.OpAnd:
		return bit(!slices.ContainsFunc(t.Args, func(p Term) bool { return !in.holds(p) }))
	case smt.OpOr:
		return bit(slices.ContainsFunc(t.Args, in.holds))
	case smt.OpIte:
		return arg(2 - arg(0))
	case smt.OpEq:
		return bit(arg(0) == arg(1))
	case smt.OpLe:
		return bit(arg(0) <= arg(1))
	case smt.OpAdd:
		return arg(0) + arg(1)
	case smt.OpSub:
		return arg(0) - arg(1)
	case smt.OpForall, smt.OpExists:
		decisive := bit(t.Op == smt.OpExists)
		result := 1 - decisive
		in.each(t.Args[:1], func() {
			if result != decisive {
				result = arg(1)
			}
		})
		return result
	default:
		panic("no axiom uses " + t.Op)
	}
}

// apply remembers each result, so a meaning may be random.
func (in *structure) apply(t Term) int {
	key := application{symbol: t.Symbol}
	for i, arg := range t.Args {
		key.args[i] = in.value(arg)
	}
	result, known := in.results[key]
	if !known {
		result = in.meaningOf(t.Symbol)(slices.Clone(key.args[:len(t.Args)]))
		in.results[key] = result
	}
	return result
}

// falseAxiom names an axiom of the world that is false here, or returns "".
func (in *structure) falseAxiom() string {
	for i := 0; i < len(in.w.axioms); i++ { //nolint:intrange // building one can add more
		a := in.w.axioms[i]
		if a.formula == nil {
			a.formula = a.build()
		}
		if !a.formula.Closed() || !in.holds(a.formula) {
			return a.why
		}
	}
	return ""
}

func (in *structure) requireAxioms(t *testing.T, instance any) {
	t.Helper()
	if why := in.falseAxiom(); why != "" {
		t.Fatalf("%s: false of %v", why, instance)
	}
}
