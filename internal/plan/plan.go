// Package plan turns a scope, which is what the user asked for, into the instances of a spec that must be searched.
package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/asymmetry"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/model"
)

const (
	allTrees   = "all"
	randomTree = "random"
)

// Expecting returns the scope of an expect line. The outer scope's Set still overrides the line's constants.
func Expecting(outer model.Scope, expect *ir.Expect) model.Scope {
	set := map[string]string{}
	for constant, value := range expect.Consts {
		set[constant.Name] = value.Span.Text()
	}
	maps.Copy(set, outer.Set)
	return model.Scope{
		MinNodes: expect.MinNodes, MaxNodes: expect.MaxNodes, Tree: expect.Tree, Network: expect.Network,
		Lose: expect.Lose, Duplicate: expect.Duplicate, Crash: expect.Crash, Set: set,
	}
}

// Instances lists the instances on which to decide the properties, from small to large.
// The notes are sentences for the report, about what the instances leave out.
func Instances(s model.Scope, spec *ir.Spec, properties []*ir.Property) (configs []machine.Config, notes []string, err error) {
	if s.Tree == randomTree {
		return nil, nil, errors.New("--tree random is only for simulate; use all, path, star, binary, edges or a file")
	}
	p, err := settle(s, spec, properties)
	if err != nil {
		return nil, nil, err
	}
	rest := asymmetry.Symmetry(spec, properties)
	initial := asymmetry.InitialValues(spec)
	if spec.Topology == ir.Tree && p.anyTree() {
		configs, err = p.everyTree(rest, initial)
	} else {
		configs, err = p.everySize()
	}
	if err != nil {
		return nil, nil, err
	}
	return configs, slices.Concat(p.notesOnSizes(), p.notesOnFaults(configs), p.notesOnNumbering(rest, initial)), nil
}

// everySize returns one instance of each size.
func (p *plan) everySize() (configs []machine.Config, err error) {
	for nodes := p.MinNodes; nodes <= p.MaxNodes; nodes++ {
		config, err := p.config(nodes)
		if err != nil {
			return nil, err
		}
		configs = append(configs, config)
	}
	return configs, nil
}

// Sampler returns the scope's sizes, and a function that gives an instance of any of them for a seed. Unless the scope
// names a tree, the seed picks both the tree and the root. The function is safe for concurrent use.
func Sampler(s model.Scope, spec *ir.Spec, properties []*ir.Property) (sizes []int, sample func(nodes int, seed uint64) machine.Config, err error) {
	if s.Tree == randomTree {
		s.Tree = ""
	}
	p, err := settle(s, spec, properties)
	if err != nil {
		return nil, nil, err
	}
	fixed := map[int]machine.Config{}
	for nodes := p.MinNodes; nodes <= p.MaxNodes; nodes++ {
		sizes = append(sizes, nodes)
		if fixed[nodes], err = p.config(nodes); err != nil {
			return nil, nil, err
		}
	}
	return sizes, func(nodes int, seed uint64) machine.Config {
		config := fixed[nodes]
		if spec.Topology == ir.Tree && p.anyTree() {
			random := rand.New(rand.NewPCG(seed, uint64(nodes)))
			config.Graph = topology.Random(nodes, random)
			if p.Root == "" {
				config.Roots = []int{random.IntN(nodes)}
			}
		}
		return config
	}, nil
}

// numbered returns the cut that orders or numbers nodes, if either does.
func numbered(rest, initial asymmetry.Cut) asymmetry.Cut {
	if rest.None {
		return rest
	}
	return initial
}

func (p *plan) anyTree() bool { return cmp.Or(p.Tree, allTrees) == allTrees }

// graph returns the one graph of that size. Where any tree will do, it has the nodes and no edges.
func (p *plan) graph(nodes int) (*topology.Graph, error) {
	spec := p.base.Spec
	if len(spec.Roles) > 0 {
		return machine.RoleGraph(spec, nodes, p.base.Consts)
	}
	return cmp.Or(p.explicit, topology.Named(p.Tree, nodes), topology.New(spec.Topology, nodes, nil)), nil
}

func (p *plan) config(nodes int) (machine.Config, error) {
	config := p.base
	graph, err := p.graph(nodes)
	if err != nil {
		return config, err
	}
	config.Graph = graph
	config.Roots = []int{0}
	if p.Root != "" {
		root, err := graph.Node(p.Root)
		if err != nil {
			return config, fmt.Errorf("--root: %w", err)
		}
		config.Roots[0] = root
	}
	return config, nil
}

func (p *plan) everyTree(rest, initial asymmetry.Cut) ([]machine.Config, error) {
	if p.Root != "" {
		return nil, errors.New("--root needs one tree, such as --tree path; --tree all, the default, takes every root")
	}
	family := topology.Free
	why := ""
	if cut := numbered(rest, initial); cut.None {
		family = topology.Labelled
		why = fmt.Sprintf(" (shapes are not enough, because %s %s)", cut.Span, cut.Reason)
	} else if rest.FixesRoot {
		family = topology.Rooted
	}
	if err := family.Fits(p.MaxNodes); err != nil {
		return nil, fmt.Errorf("--tree all: %w%s; name one tree, such as --tree path, or use simulate", err, why)
	}
	var configs []machine.Config
	for nodes := p.MinNodes; nodes <= p.MaxNodes; nodes++ {
		everyNode := make([]int, nodes)
		for v := range everyNode {
			everyNode[v] = v
		}
		rootSets := [][]int{{0}}
		if rest.FixesRoot && family == topology.Labelled {
			for v := 1; v < nodes; v++ {
				rootSets = append(rootSets, []int{v})
			}
		} else if initial.FixesRoot && !rest.FixesRoot {
			rootSets[0] = everyNode
		}
		for _, tree := range family.Trees(nodes) {
			for _, roots := range rootSets {
				config := p.base
				config.Graph = tree
				config.Roots = roots
				configs = append(configs, config)
			}
		}
	}
	return configs, nil
}
