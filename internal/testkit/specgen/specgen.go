// Package specgen writes random specs for the tests. They use the whole language, and most of them have a small
// finite state space and no fault.
//
// A style, such as passing tokens, makes a frame of rules that keeps the states few. Random statements, conditions
// and properties fill it in, and a random environment surrounds it.
package specgen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Language says which constructs a spec may use. Each includes those before it.
type Language int

// The languages.
const (
	Core      Language = iota // one automaton on one reliable network
	Faults                    // channels, crashes, fairness, temporal properties and start-up
	Structure                 // roles, globals, services, and the expressions that came with them
)

// Languages lists every language.
func Languages() []Language { return []Language{Core, Faults, Structure} }

func (l Language) String() string {
	return [...]string{Core: "core", Faults: "faults", Structure: "structure"}[l]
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
	language      Language
	topology      string
	asymmetry     asymmetry
	ruleRisk      int  // the percentage of checks that rules leave out
	claimRisk     int  // the same for properties and ghosts
	wholeMessages bool // properties may compare messages, which an added ghost field would tell apart
	names         int  // how many fresh names are taken

	comparesSerially bool // the spec has a serializable property, and so an environment that gives it a meaning
	crashes          bool
	restarts         bool
	victims          string // the end of the crashes line, if a quirk has settled it
	hasDirectory     bool   // the style needs a single boss and its crew
	mirrored         bool   // the service is made from the spec itself

	enums    []*typ
	vars     []*variable // those that every node has
	globals  []*variable
	roles    []*role
	messages []*message
	events   []*message
	defs     []definition
	procs    []definition
	rules    []rule
}

// Generate returns the spec of a seed, in the core language.
func Generate(seed uint64) Spec { return Core.Generate(seed) }

// Generate returns the spec of a seed.
func (l Language) Generate(seed uint64) Spec {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, uint64(l))), language: l}
	g.Nodes = pick(g, 2, 2, 3, 3, 3, 3, 3, 4, 4, 4)
	if l > Core {
		g.Nodes = pick(g, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4)
	}
	if g.uses(Faults, 3) {
		g.Nodes = 5
	}
	if g.chance(2) {
		g.Nodes = 1
	}
	g.topology = pick(g, "complete", "complete", "tree", "ring")
	g.asymmetry = pick(g, symmetric, symmetric, symmetric, symmetric, symmetric, usesRoot, usesNumbers, loopsFreely)
	g.ruleRisk = pick(g, 0, 0, 0, 0, 70)
	g.claimRisk = pick(g, 0, 0, 0, 50)
	g.wholeMessages = g.chance(20)
	g.Symmetric = g.asymmetry == symmetric
	g.Anonymous = g.asymmetry <= usesRoot

	g.declare("protocol generated \"Seed %d\"", seed)
	g.declare("const ONE = N - (N - 1)")
	g.declare("const YES = ONE < 2")
	if l == Core {
		g.coreSpec()
	} else {
		g.richSpec()
	}
	g.instance()
	return g.Spec
}

func (g *generator) coreSpec() {
	pick(g, g.wheels, g.wheels, g.tokens, g.tokens, g.burst, g.burst, g.bounded, g.lock, g.lock, g.lock)()
	g.properties()
	g.declare("«ghost var shade: 0..1 = 0»")
	g.declare("topology %s", g.topology)
	g.declare("network %s", pick(g, "unordered", "fifo"))
}

func (g *generator) richSpec() {
	g.crashes = g.chance(25)
	styles := []func(){g.wheels, g.wheels, g.tokens, g.tokens, g.burst, g.burst, g.bounded, g.lock, g.retry, g.retry, g.gossip, g.turns, g.turns}
	if g.language >= Structure {
		styles = append(styles, g.directory)
	}
	pick(g, styles...)()
	if g.Symmetric && !g.comparesSerially && g.chance(25) {
		g.quirk()
	}
	g.environment()
	g.declareRoles()
	g.declare("«ghost var shade: 0..1 = 0»")
	g.declare("topology %s", g.topology)
	if len(g.events) > 0 {
		g.implement()
	}
	g.properties()
}

// uses reports, with the given chance, that a construct of the language is to be used, if the spec may.
func (g *generator) uses(language Language, percent int) bool {
	return g.language >= language && g.chance(percent)
}

func (g *generator) instance() {
	g.IsTree = g.topology == "tree"
	if g.IsTree {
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

func filtered[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// parenthesized writes a list of arguments or parameters, or nothing for an empty one.
func parenthesized(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "(" + strings.Join(items, ", ") + ")"
}
