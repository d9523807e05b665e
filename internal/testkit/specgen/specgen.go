// Package specgen writes random specs for the tests. They use the whole language, and most of them have a small
// finite state space and no fault.
package specgen

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/arrowcheck/arrowcheck/model"
)

// Spec is a generated spec with an instance that suits it.
type Spec struct {
	Style           string
	Nodes           int
	IsTree          bool
	Edges           [][2]int // of a tree
	Root            int
	Lose, Duplicate int

	// Symmetric promises that the language's rules leave the whole group of the topology.
	Symmetric bool
	// Anonymous promises that nothing, not even an initial value, depends on the nodes' numbers.
	Anonymous bool

	declarations []string // with the added ghost between « and »
}

var addedGhost = regexp.MustCompile(`«[^»]*»`)

// Text returns the source.
func (s Spec) Text() string {
	return addedGhost.ReplaceAllString(strings.Join(s.declarations, "\n"), "") + "\n"
}

// Scope selects the spec's instance.
func (s Spec) Scope() model.Scope {
	scope := model.Scope{MinNodes: s.Nodes, Root: strconv.Itoa(s.Root), Lose: s.Lose, Duplicate: s.Duplicate}
	if s.IsTree {
		edges := mapped(s.Edges, func(edge [2]int) string { return fmt.Sprintf("%d-%d", edge[0], edge[1]) })
		scope.Tree = cmp.Or(strings.Join(edges, ","), "path")
	}
	return scope
}

// Renamed returns the spec on the same instance, with other numbers for its nodes.
func (s Spec) Renamed(seed uint64) Spec {
	names := rand.New(rand.NewPCG(seed, 2)).Perm(s.Nodes)
	s.Root, s.Edges = names[s.Root], slices.Clone(s.Edges)
	for i, edge := range s.Edges {
		s.Edges[i] = [2]int{names[edge[0]], names[edge[1]]}
	}
	return s
}

// Shuffled returns the spec with its declarations in another order.
func (s Spec) Shuffled(seed uint64) Spec {
	s.declarations = shuffled(rand.New(rand.NewPCG(seed, 1)), s.declarations)
	return s
}

// WithGhost returns the spec with one more ghost, and one more invariant that reads it.
func (s Spec) WithGhost() Spec {
	s.declarations = mapped(s.declarations, strings.NewReplacer("«", "", "»", "").Replace)
	return s
}

// Shrunk drops declarations and lines for as long as the spec stays interesting.
func (s Spec) Shrunk(interesting func(Spec) bool) Spec {
	for i := len(s.declarations) - 1; i >= 0; i-- {
		lines := strings.Split(s.declarations[i], "\n")
		candidates := [][]string{nil}
		for j := 1; j < len(lines)-1; j++ {
			candidates = append(candidates, []string{strings.Join(slices.Concat(lines[:j], lines[j+1:]), "\n")})
		}
		for _, candidate := range candidates {
			smaller := s
			smaller.declarations = slices.Concat(s.declarations[:i], candidate, s.declarations[i+1:])
			if interesting(smaller) {
				return smaller.Shrunk(interesting)
			}
		}
	}
	return s
}

// asymmetry is the one way, if any, in which a spec may tell its nodes apart.
type asymmetry int

const (
	symmetric asymmetry = iota
	usesRoot
	usesNumbers
	loopsFreely
)

type generator struct {
	*rand.Rand
	Spec
	topology      string
	asymmetry     asymmetry
	ruleRisk      int  // the percentage of checks that rules leave out
	claimRisk     int  // the same for properties and ghosts
	wholeMessages bool // properties may compare messages, which an added ghost field would tell apart
	names         int

	enums    []*typ
	vars     []*variable
	messages []*message
	defs     []definition
	procs    []definition
	rules    []rule
}

// Generate returns the spec of a seed.
func Generate(seed uint64) Spec {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.Nodes = pick(g, 2, 2, 3, 3, 3, 3, 3, 4, 4, 4)
	if g.chance(2) {
		g.Nodes = 1
	}
	g.topology = pick(g, "complete", "complete", "tree", "ring")
	g.asymmetry = pick(g, symmetric, symmetric, symmetric, symmetric, symmetric, usesRoot, usesNumbers, loopsFreely)
	g.ruleRisk = pick(g, 0, 0, 0, 0, 70)
	g.claimRisk = pick(g, 0, 0, 0, 50)
	g.wholeMessages = g.chance(20)
	g.Symmetric, g.Anonymous = g.asymmetry == symmetric, g.asymmetry <= usesRoot

	g.declare("protocol generated \"Seed %d\"", seed)
	g.declare("const ONE = N - (N - 1)")
	g.declare("const YES = ONE < 2")
	pick(g, g.wheels, g.wheels, g.tokens, g.tokens, g.burst, g.burst, g.bounded, g.lock, g.lock, g.lock)()
	g.properties()
	g.declare("«ghost var shade: 0..1 = 0»")
	g.declare("topology %s", g.topology)
	g.declare("network %s", pick(g, "unordered", "fifo"))
	g.instance()
	return g.Spec
}

func (g *generator) instance() {
	if g.IsTree = g.topology == "tree"; g.IsTree {
		names := g.Perm(g.Nodes)
		for v := 1; v < g.Nodes; v++ {
			g.Edges = append(g.Edges, [2]int{names[g.IntN(v)], names[v]})
		}
		g.Root = g.IntN(g.Nodes)
	}
	if len(g.messages) > 0 && g.chance(8) {
		g.Lose = pick(g, 1, 1, 2)
	}
	if len(g.messages) > 0 && g.Nodes < 4 && g.chance(8) {
		g.Duplicate = 1
	}
}

func (g *generator) declare(format string, args ...any) {
	g.declarations = append(g.declarations, fmt.Sprintf(format, args...))
}

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

// form is one way to write something. It returns "" where it does not apply.
type form func() string

// oneOf writes one of the forms that apply, or "" if none does.
func (g *generator) oneOf(forms ...form) string {
	for _, write := range shuffled(g.Rand, forms) {
		if text := write(); text != "" {
			return text
		}
	}
	return ""
}

func when(applies bool, write form) form {
	if applies {
		return write
	}
	return fixed("")
}

func fixed(text string) form { return func() string { return text } }

func shuffled[T any](rng *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	rng.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func mapped[T any](items []T, write func(T) string) []string {
	var texts []string
	for _, item := range items {
		texts = append(texts, write(item))
	}
	return texts
}

// parenthesized writes a list of arguments or parameters, or nothing for an empty one.
func parenthesized(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "(" + strings.Join(items, ", ") + ")"
}
