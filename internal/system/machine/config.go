// Package machine is the plain transition system of one instance: states, steps and the network's semantics.
// It uses no tables, so it serves any number of nodes.
package machine

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Config is one instance of a spec.
type Config struct {
	Spec *ir.Spec
	// Graph gives the number of nodes too. With roles, New names its nodes after them, as RoleGraph does.
	Graph *topology.Graph

	// Roots gives each root its own initial states. There is more than one only if nothing but initial values
	// mentions root.
	Roots []int

	// Consts overrides constants. Each expression is constant, and may use N.
	Consts map[*ir.Const]*ir.Expr

	// Network overrides the order of the spec's network line, unless it is nil.
	Network *ir.Order

	// Budgets says how often each budgeted fault may happen. One that is left out gets the spec's own number, which
	// is 0 for all but crashes.
	Budgets map[MoveKind]int

	// Properties are the selected properties. They decide which ghosts the state holds, unless AllGhosts is set.
	Properties []*ir.Property
	AllGhosts  bool

	// Values overrides constants as Consts does: those that a service is given, and the sets and sequences of a trace.
	Values map[*ir.Const]value.Value
}

// Order returns the order of the instance's network.
func (c Config) Order() ir.Order {
	if c.Network != nil {
		return *c.Network
	}
	return c.Spec.Channels[0].Order
}

func (c Config) overrides() eval.Overrides { return eval.Overrides{Exprs: c.Consts, Values: c.Values} }

// RoleGraph returns the graph of a spec with roles, whose nodes are named home, cache1, cache2 and so on. If the spec
// is sized by its roles, nodes is ignored. Its error is an *eval.Fault.
func RoleGraph(spec *ir.Spec, nodes int, consts map[*ir.Const]*ir.Expr) (*topology.Graph, error) {
	counts, err := eval.RoleCounts(spec, nodes, eval.Overrides{Exprs: consts})
	if err != nil {
		return nil, err
	}
	names := roleNames(spec, counts)
	switch total := len(names); {
	case total != nodes && !spec.SizedByRoles:
		return nil, &eval.Fault{Span: spec.Roles[0].Span, Reason: fmt.Sprintf("the roles add up to %d nodes, but N is %d", total, nodes)}
	case total < 1 || total > topology.MaxNodes:
		reason := fmt.Sprintf("the roles add up to %d nodes, but there must be from 1 to %d", total, topology.MaxNodes)
		return nil, &eval.Fault{Span: spec.Roles[0].Span, Reason: reason}
	}
	graph := topology.New(ir.Complete, len(names), nil)
	graph.Names = names
	return graph, nil
}

// RolesWithNodes names the roles that are not empty in the instance.
func (c Config) RolesWithNodes() []string {
	// If a count faults, then the instance cannot be built, and that gives the error.
	counts, _ := eval.RoleCounts(c.Spec, c.Graph.Size(), eval.Overrides{Exprs: c.Consts, Values: c.Values})
	var names []string
	for i, count := range counts {
		if count > 0 {
			names = append(names, c.Spec.Roles[i].Name)
		}
	}
	return names
}

// roleNames names the nodes. If two would share a name, as node 11 of "a" and node 1 of "a1" do, all get a mark
// before their numbers, which no role's name can hold.
func roleNames(spec *ir.Spec, counts []int) []string {
	withMark := func(mark string) (names []string) {
		for i, role := range spec.Roles {
			if role.Count == nil {
				names = append(names, role.Name)
				continue
			}
			for number := 1; number <= counts[i]; number++ {
				names = append(names, role.Name+mark+strconv.Itoa(number))
			}
		}
		return names
	}
	names := withMark("")
	if distinct := slices.Compact(slices.Sorted(slices.Values(names))); len(distinct) < len(names) {
		return withMark("-")
	}
	return names
}
