package specgen

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/arrowcheck/arrowcheck/model"
)

// serviceFile is the name by which a generated spec refers to its service.
const serviceFile = "service.ioa"

// Spec is a generated spec with an instance that suits it.
type Spec struct {
	Style           string
	Nodes           int
	IsTree          bool
	Edges           [][2]int // of a tree
	Root            int
	Lose, Duplicate int
	Network         string            // an order that overrides the spec's own, or empty
	Crash           *int              // a number of crashes that overrides the spec's own, or nil
	Set             map[string]string // other values for constants

	// Symmetric promises that the language's rules leave the whole group of the topology and the roles.
	Symmetric bool
	// Anonymous promises that nothing, not even an initial value, depends on the nodes' numbers.
	Anonymous bool

	declarations []string // with the added ghost between « and »
	service      []string // the declarations of the service, if the spec implements one
}

// source joins declarations, and leaves the added ghost out.
func source(declarations []string) string {
	var text strings.Builder
	for rest := strings.Join(declarations, "\n"); rest != ""; {
		before, ghost, _ := strings.Cut(rest, "«")
		text.WriteString(before)
		_, rest, _ = strings.Cut(ghost, "»")
	}
	return text.String() + "\n"
}

// Text returns the source. If the spec implements a service, it makes sense only through Load.
func (s Spec) Text() string { return source(s.declarations) }

// String shows the instance and all the source, for the report of a failure.
func (s Spec) String() string {
	text := "# " + strings.Join(s.flags(), " ") + "\n" + s.Text()
	if s.service != nil {
		text += "# " + serviceFile + "\n" + source(s.service)
	}
	return text
}

// flags writes the instance as a command line would.
func (s Spec) flags() []string {
	flags := []string{fmt.Sprint("--nodes ", s.Nodes)}
	add := func(given bool, name string, value any) {
		if given {
			flags = append(flags, fmt.Sprintf("--%s '%v'", name, value))
		}
	}
	add(s.IsTree, "tree", s.Scope().Tree)
	add(s.Root != 0, "root", s.Root)
	add(s.Network != "", "network", s.Network)
	add(s.Lose > 0, "lose", s.Lose)
	add(s.Duplicate > 0, "duplicate", s.Duplicate)
	if s.Crash != nil {
		add(true, "crash", *s.Crash)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Set)) {
		add(true, "set", name+"="+s.Set[name])
	}
	return flags
}

// Load reads the spec as if it lay in a folder, to which it first writes the service, if there is one.
func (s Spec) Load(folder string) (*model.Spec, error) {
	if s.service != nil {
		if err := os.WriteFile(filepath.Join(folder, serviceFile), []byte(source(s.service)), 0o600); err != nil {
			return nil, err
		}
	}
	return model.Parse(filepath.Join(folder, "generated.ioa"), []byte(s.Text()))
}

// Scope selects the spec's instance.
func (s Spec) Scope() model.Scope {
	scope := model.Scope{
		MinNodes: s.Nodes, Set: s.Set,
		Network: s.Network, Lose: s.Lose, Duplicate: s.Duplicate, Crash: s.Crash,
	}
	if s.IsTree || s.Root != 0 {
		scope.Root = strconv.Itoa(s.Root)
	}
	if s.IsTree {
		edges := mapped(s.Edges, func(edge [2]int) string { return fmt.Sprintf("%d-%d", edge[0], edge[1]) })
		scope.Tree = cmp.Or(strings.Join(edges, ","), "path")
	}
	return scope
}

// Renamed returns the spec on the same instance, with other numbers for its nodes.
func (s Spec) Renamed(seed uint64) Spec {
	names := rand.New(rand.NewPCG(seed, 2)).Perm(s.Nodes)
	s.Root = names[s.Root]
	s.Edges = slices.Clone(s.Edges)
	for i, edge := range s.Edges {
		s.Edges[i] = [2]int{names[edge[0]], names[edge[1]]}
	}
	return s
}

// Shuffled returns the spec with its declarations in another order. Roles keep theirs, since it numbers the nodes.
func (s Spec) Shuffled(seed uint64) Spec {
	isRole := func(declaration string) bool { return strings.HasPrefix(declaration, "role ") }
	roles := filtered(s.declarations, isRole)
	others := slices.DeleteFunc(slices.Clone(s.declarations), isRole)
	s.declarations = slices.Concat(roles, shuffled(rand.New(rand.NewPCG(seed, 1)), others))
	return s
}

// WithGhost returns the spec with one more ghost, and one more invariant that reads it.
func (s Spec) WithGhost() Spec {
	s.declarations = mapped(s.declarations, strings.NewReplacer("«", "", "»", "").Replace)
	return s
}

// Shrunk drops declarations and lines, of the service too, for as long as the spec stays interesting.
func (s Spec) Shrunk(interesting func(Spec) bool) Spec {
	for before := ""; before != s.String(); {
		before = s.String()
		shrink(&s.declarations, func() bool { return interesting(s) })
		shrink(&s.service, func() bool { return interesting(s) })
	}
	return s
}

// shrink tries once to do without each declaration, and without each line inside one.
func shrink(declarations *[]string, stillInteresting func() bool) {
	try := func(i int, replacement ...string) bool {
		kept := *declarations
		*declarations = slices.Concat(kept[:i], replacement, kept[i+1:])
		if stillInteresting() {
			return true
		}
		*declarations = kept
		return false
	}
	for i := len(*declarations) - 1; i >= 0; i-- {
		if try(i) {
			continue
		}
		lines := strings.Split((*declarations)[i], "\n")
		for j := len(lines) - 2; j > 0; j-- {
			fewer := slices.Concat(lines[:j], lines[j+1:])
			if try(i, strings.Join(fewer, "\n")) {
				lines = fewer
			}
		}
	}
}
