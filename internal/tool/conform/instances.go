package conform

import (
	"errors"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
)

// maxOpenTree is the most nodes on which every tree and root is tried: 7,776 instances.
const maxOpenTree = 6

func (o *Options) openTree(spec *ir.Spec) bool {
	return spec.Topology == ir.Tree && (o.Tree == "" || o.Tree == "all")
}

// explicitTree reports whether the scope gives the tree's edges, and with them the nodes.
func (o *Options) explicitTree() bool {
	return o.Tree != "" && o.Tree != "all" && topology.Named(o.Tree, 1) == nil
}

// openSize reports whether only the logs can tell how many nodes there are.
func (o *Options) openSize(spec *ir.Spec) bool {
	return o.MinNodes == 0 && o.MaxNodes == 0 && len(o.Names) == 0 && !o.explicitTree() && !spec.SizedByRoles
}

// instances lists, size by size, the instances that the logs may come from. They name at least that many nodes.
func (o *Options) instances(spec *ir.Spec, named int) (bySize [][]machine.Config, err error) {
	scope := o.Scope
	switch {
	case o.Tree == "random":
		return nil, errors.New("--tree random is only for simulate; name the tree that the nodes ran on")
	case o.openSize(spec):
		if root, ok := jsonvalue.Number(o.Root); ok && root < topology.MaxNodes {
			named = max(named, root+1)
		}
		// A node that never took a step leaves no sign of itself, so the spec's larger sizes are tried too.
		scope.MinNodes = max(named, min(2, spec.MinNodes))
		if len(spec.Roles) > 0 { // whose counts may not add up for fewer
			scope.MinNodes = max(named, spec.MinNodes)
		}
		scope.MaxNodes = scope.MinNodes
		if !o.openTree(spec) {
			scope.MaxNodes = max(scope.MinNodes, spec.MaxNodes)
		}
	case len(o.Names) > 0:
		if err := o.checkNames(); err != nil {
			return nil, err
		}
		scope.MinNodes = len(o.Names)
		scope.MaxNodes = len(o.Names)
		scope.Root = ""
	}
	sizes, sample, err := plan.Sampler(scope, spec, nil)
	if err != nil {
		return nil, err
	}
	if largest := slices.Max(sizes); o.openTree(spec) && largest > maxOpenTree {
		return nil, fmt.Errorf("--tree is needed, because %d nodes can form too many trees to try; give a shape, edges or a file",
			largest)
	}
	for _, size := range sizes {
		configs, err := o.variants(sample(size, 0))
		if err != nil {
			return nil, err
		}
		bySize = append(bySize, configs)
	}
	return bySize, nil
}

func (o *Options) checkNames() error {
	count := len(o.Names)
	switch {
	case o.explicitTree():
		return errors.New("--names cannot go with edges or a file for --tree, whose labels are the names")
	case count > topology.MaxNodes:
		return fmt.Errorf("--names: an instance has from 1 to %d nodes", topology.MaxNodes)
	case o.MinNodes != 0 && o.MinNodes != count || o.MaxNodes != 0 && o.MaxNodes != count:
		return fmt.Errorf("--nodes disagrees with --names, which has %s; leave out --nodes", text.Count(count, "name"))
	}
	for i, name := range o.Names {
		if slices.ContainsFunc(o.Names[:i], func(other string) bool { return jsonvalue.Composed(other) == jsonvalue.Composed(name) }) {
			return fmt.Errorf("--names has %.40q twice", name)
		}
	}
	return nil
}

// variants gives an instance its names and, if the tree is open, every tree and root.
func (o *Options) variants(base machine.Config) (configs []machine.Config, err error) {
	size := base.Graph.Size()
	open := o.openTree(base.Spec)
	graphs := []*topology.Graph{base.Graph}
	if open {
		graphs = topology.Labelled.Trees(size)
	}
	for _, graph := range graphs {
		for node, name := range o.Names {
			graph.Names[node] = jsonvalue.Composed(name)
		}
		roots := []int{0}
		if o.Root != "" {
			if roots[0], err = graph.Node(o.Root); err != nil {
				return nil, fmt.Errorf("--root: %w", err)
			}
		}
		for root := 1; open && o.Root == "" && root < size; root++ {
			roots = append(roots, root)
		}
		for _, root := range roots {
			base.Graph = graph
			base.Roots = []int{root}
			configs = append(configs, base)
		}
	}
	return configs, nil
}
