package cost

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
)

// instances plans what to measure. A weighted network gives one instance, and is renumbered to fit the spec's roles.
func (o *Options) instances(spec *ir.Spec) ([]machine.Config, []string, error) {
	scope := o.Scope
	if o.Network == nil {
		return plan.Instances(scope, spec, nil)
	}
	if scope.Tree != "" {
		return nil, nil, errors.New("--tree cannot go with --graph, whose minimum spanning tree is the tree")
	}
	size := len(o.Network.Names)
	if cmp.Or(scope.MinNodes, size) != size || cmp.Or(scope.MaxNodes, size) != size {
		return nil, nil, fmt.Errorf("--nodes disagrees with --graph, which has %d nodes; leave out --nodes", size)
	}
	scope.MinNodes = size
	scope.MaxNodes = size
	scope.Root = ""
	if spec.Topology == ir.Tree {
		scope.Tree = "path" // any one tree, since the spanning tree takes its place
	}
	configs, notes, err := plan.Instances(scope, spec, nil)
	if err != nil {
		return nil, nil, err
	}
	config := &configs[0]
	if len(spec.Roles) > 0 {
		if o.Network, err = inOrderOfRoles(o.Network, *config); err != nil {
			return nil, nil, err
		}
	}
	tree := o.Network.SpanningTree()
	root, err := tree.Node(cmp.Or(o.Scope.Root, tree.Names[0]))
	if err != nil {
		return nil, nil, fmt.Errorf("--root: %w", err)
	}
	if spec.Topology == ir.Tree {
		config.Graph = tree
	}
	config.Graph.Names = tree.Names
	config.Roots = []int{root}
	return configs, notes, nil
}

// inOrderOfRoles numbers a network's nodes as the roles do. Only its labels can say which node has which role.
func inOrderOfRoles(network *topology.Network, config machine.Config) (*topology.Network, error) {
	m, err := machine.New(config)
	if err != nil {
		return nil, err
	}
	names := m.Graph.Names
	for _, label := range network.Names {
		if !slices.Contains(names, label) {
			return nil, fmt.Errorf("--graph: the label %q names no node; the spec has roles, so the labels must be %s", label, strings.Join(names, ", "))
		}
	}
	renumbered := &topology.Network{Names: names}
	for _, edge := range network.Edges {
		edge.U = slices.Index(names, network.Names[edge.U])
		edge.V = slices.Index(names, network.Names[edge.V])
		renumbered.Edges = append(renumbered.Edges, edge)
	}
	return renumbered, nil
}
