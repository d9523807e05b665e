package codec

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

var (
	topologies = map[ir.Topology]string{ir.Complete: "complete", ir.Tree: "tree", ir.Ring: "ring"}
	networks   = map[bool]string{true: "fifo", false: "unordered"}
)

// Instance describes the machine, under one root.
func (c Codec) Instance(root int) tracefile.Instance {
	in := tracefile.Instance{
		Protocol: c.Spec.Name, Topology: topologies[c.Spec.Topology], Nodes: slices.Clone(c.Graph.Names), Root: c.Name(root),
		Network: networks[c.Config.Fifo], Lose: c.Config.Lose, Duplicate: c.Config.Duplicate,
	}
	if c.Spec.Topology == ir.Tree {
		for _, edge := range c.Graph.Edges() {
			in.Edges = append(in.Edges, []string{c.Name(edge[0]), c.Name(edge[1])})
		}
	}
	for constant := range c.Config.Consts {
		put(&in.Constants, constant.Name, c.Encode(c.Type(constant.Value.Type), c.Consts[constant.Index]))
	}
	declare := func(name string, t *ir.Type, ghost, held bool) {
		if held {
			put(&in.Types, name, c.Type(t).String())
		}
		if held && ghost {
			in.Ghosts = append(in.Ghosts, name)
		}
	}
	for _, v := range c.Spec.Vars {
		declare(v.Name, v.Type, v.Ghost, c.Ghosts.HoldsVar(v))
	}
	for _, kind := range c.Spec.Messages {
		for i, field := range kind.Fields {
			declare(kind.Name+"."+field.Name, field.Type, field.Ghost, c.Ghosts.HoldsField(kind, i))
		}
	}
	return in
}

// put leaves an unused map nil, which is how it comes back from JSON.
func put[V any](m *map[string]V, key string, v V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = v
}

// Spec compiles the spec that the trace holds.
func Spec(t *tracefile.Trace) (*ir.Spec, error) {
	var files []*ir.File
	for _, file := range t.Files {
		files = append(files, &ir.File{Name: file.Name, Bundled: file.Bundled, Text: file.Text})
	}
	spec, err := resolve.FromFiles(files)
	if err != nil {
		return nil, fmt.Errorf("the spec in the trace has errors:\n%w", err)
	}
	return spec, nil
}

// Config fits the instance to a spec. It leaves out the constants that the spec does not have.
func Config(in *tracefile.Instance, spec *ir.Spec) (machine.Config, error) {
	graph, err := graphOf(in, spec.Topology)
	if err != nil {
		return machine.Config{}, err
	}
	root := slices.Index(in.Nodes, in.Root)
	if root < 0 {
		return machine.Config{}, fmt.Errorf("the root %q is not one of the nodes", in.Root)
	}
	if in.Network != networks[true] && in.Network != networks[false] {
		return machine.Config{}, fmt.Errorf("%.40q is not a kind of network", in.Network)
	}
	if in.Lose < 0 || in.Duplicate < 0 {
		return machine.Config{}, errors.New("the number of the network's faults is negative")
	}
	config := machine.Config{
		Spec: spec, Graph: graph, Roots: []int{root}, Consts: map[*ir.Const]*ir.Expr{},
		Fifo: in.Network == networks[true], Lose: in.Lose, Duplicate: in.Duplicate,
	}
	for _, constant := range spec.Consts {
		if raw, overridden := in.Constants[constant.Name]; overridden {
			if config.Consts[constant], err = literal(constant, raw); err != nil {
				return machine.Config{}, err
			}
		}
	}
	return config, nil
}

func literal(constant *ir.Const, raw json.RawMessage) (*ir.Expr, error) {
	kind, source := constant.Value.Type.Kind, string(jsonvalue.Compact(raw))
	n, err := strconv.ParseInt(strings.Trim(source, `"`), 10, 64)
	fits := err == nil && ir.MinInt <= n && n <= ir.MaxInt
	if kind == ir.BoolType {
		n, fits = value.Bool(source == "true").N, source == "true" || source == "false"
	}
	if !fits {
		return nil, fmt.Errorf("the constant %s cannot be %.40s", constant.Name, source)
	}
	return &ir.Expr{Op: ir.OpLiteral, Type: &ir.Type{Kind: kind}, Int: n}, nil
}

func graphOf(in *tracefile.Instance, kind ir.Topology) (*topology.Graph, error) {
	size := len(in.Nodes)
	if size < 1 || size > topology.MaxNodes || len(slices.Compact(slices.Sorted(slices.Values(in.Nodes)))) < size {
		return nil, fmt.Errorf("an instance needs from 1 to %d nodes with different names", topology.MaxNodes)
	}
	var edges [][2]int
	if kind == ir.Tree {
		component := slices.Clone(in.Nodes)
		for _, ends := range in.Edges {
			if len(ends) != 2 || !slices.Contains(in.Nodes, ends[0]) || !slices.Contains(in.Nodes, ends[1]) {
				return nil, fmt.Errorf("the edge %.40q does not join two of the nodes", ends)
			}
			edge := [2]int{slices.Index(in.Nodes, ends[0]), slices.Index(in.Nodes, ends[1])}
			edges = append(edges, edge)
			kept, merged := component[edge[0]], component[edge[1]]
			for node := range component {
				if component[node] == merged {
					component[node] = kept
				}
			}
		}
		if len(edges) != size-1 || len(slices.Compact(component)) > 1 {
			return nil, errors.New("the spec needs a tree, and the trace's edges do not form one")
		}
	}
	graph := topology.New(kind, size, edges)
	graph.Names = slices.Clone(in.Nodes)
	return graph, nil
}

// GhostReader returns a property that reads just the instance's ghosts, so that a machine holds them.
func GhostReader(in *tracefile.Instance, spec *ir.Spec) *ir.Property {
	reads := &ir.Expr{Op: ir.OpOneOf}
	for _, v := range spec.Vars {
		if slices.Contains(in.Ghosts, v.Name) {
			reads.Args = append(reads.Args, &ir.Expr{Op: ir.OpVar, Type: v.Type, Var: v})
		}
	}
	for _, kind := range spec.Messages {
		message := &ir.Expr{Type: &ir.Type{Kind: ir.MessageType, Message: kind}}
		for i, field := range kind.Fields {
			if slices.Contains(in.Ghosts, kind.Name+"."+field.Name) {
				reads.Args = append(reads.Args, &ir.Expr{Op: ir.OpField, Type: field.Type, Int: int64(i), Args: []*ir.Expr{message}})
			}
		}
	}
	return &ir.Property{Kind: ir.Invariant, Cond: reads}
}
