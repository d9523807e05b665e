package reference

import (
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// instance is a spec with everything settled that a run can choose. It never changes once it is built.
type instance struct {
	spec     *ir.Spec
	nodes    []value
	roles    []*ir.Role // of each node; nil in a spec without roles
	topology value
	root     int

	constants []value    // by the Index of each
	orders    []ir.Order // by the Index of each channel
	allowed   mishaps
	crashable value // the set of nodes that may crash

	allGhosts bool
	needed    map[place]bool // the ghosts that the state holds, among other places
}

// mishaps counts the faults of the environment that have a budget.
type mishaps struct{ losses, duplicates, crashes int }

// newInstance takes from the configuration only what a user chooses, and works out the rest.
func newInstance(config machine.Config) (*instance, error) {
	in := &instance{
		spec:      config.Spec,
		root:      config.Roots[0],
		allGhosts: config.AllGhosts,
		needed:    needed(config.Spec, ghostReaders(config.Spec, config.Properties)),
	}
	in.connect(len(config.Graph.Neighbors), func(u, v int) bool { return config.Graph.Neighbors[u]>>v&1 != 0 })
	err := in.settle(func(constant *ir.Const) value {
		if override := config.Consts[constant]; override != nil {
			return in.at(nil).eval(override)
		}
		return in.at(nil).eval(constant.Value)
	})
	if err != nil {
		return nil, err
	}
	if config.Network != nil {
		in.orders[0] = *config.Network
	}
	in.allowed.losses = config.Budgets[machine.Lose]
	in.allowed.duplicates = config.Budgets[machine.Duplicate]
	if crashes, given := config.Budgets[machine.Crash]; given {
		in.allowed.crashes = crashes
	}
	return in, nil
}

// connect makes the nodes and the topology.
func (in *instance) connect(count int, adjacent func(u, v int) bool) {
	var edges []value
	for v := range count {
		in.nodes = append(in.nodes, node(v))
		for u := range v {
			if adjacent(u, v) {
				edges = append(edges, undirectedEdge(node(u), node(v)))
			}
		}
	}
	in.topology = list(edges...)
}

// settle evaluates the constants, and then all else that the spec declares about its system.
func (in *instance) settle(valueOf func(*ir.Const) value) error {
	in.orders = mapped(in.spec.Channels, func(channel *ir.Channel) ir.Order { return channel.Order })
	faulted := faults(func() {
		for _, constant := range in.spec.Consts {
			in.constants = append(in.constants, valueOf(constant))
		}
		in.castRoles()
		in.allowCrashes()
	})
	if faulted {
		return errors.New("a constant faults, or the roles do not add up")
	}
	return nil
}

func (in *instance) castRoles() {
	if len(in.spec.Roles) == 0 {
		in.roles = make([]*ir.Role, len(in.nodes))
	}
	for _, role := range in.spec.Roles {
		count := int64(1)
		if role.Count != nil {
			count = in.constant(role.Count)
		}
		need(count >= 0)
		in.roles = append(in.roles, slices.Repeat([]*ir.Role{role}, int(count))...)
	}
	need(len(in.roles) == len(in.nodes))
}

func (in *instance) allowCrashes() {
	in.crashable = set(in.nodes)
	crashes := in.spec.Crashes
	if crashes == nil {
		return
	}
	in.allowed.crashes = int(in.constant(crashes.Count))
	if crashes.Among != nil {
		in.crashable = in.at(nil).eval(crashes.Among)
	}
}

// plays reports whether a node has a role. Every node has the role nil.
func (in *instance) plays(v int, role *ir.Role) bool { return role == nil || in.roles[v] == role }

func (in *instance) nodesOf(role *ir.Role) []value {
	if role == nil {
		return in.nodes
	}
	return filtered(in.nodes, func(v value) bool { return in.plays(int(v.n), role) })
}

// rootedAt returns the instance with another root.
func (in *instance) rootedAt(root int) *instance {
	moved := *in
	moved.root = root
	return &moved
}

// at is the scope of a property in a state or, given nil, that of a constant expression.
func (in *instance) at(s *state) scope { return scope{instance: in, now: s} }
