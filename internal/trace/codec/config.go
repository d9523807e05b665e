package codec

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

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
	order, known := ir.ParseOrder(in.Network)
	if !known {
		return machine.Config{}, fmt.Errorf("%.40q is not a kind of network", in.Network)
	}
	if min(in.Lose, in.Duplicate, in.Crash) < 0 {
		return machine.Config{}, errors.New("the number of the environment's faults is negative")
	}
	config := machine.Config{
		Spec: spec, Graph: graph, Roots: []int{root}, Network: &order,
		Budgets: map[machine.MoveKind]int{machine.Lose: in.Lose, machine.Duplicate: in.Duplicate, machine.Crash: in.Crash},
		Consts:  map[*ir.Const]*ir.Expr{}, Values: map[*ir.Const]value.Value{},
	}
	for _, constant := range spec.Consts {
		if raw, overridden := in.Constants[constant.Name]; overridden {
			if err := override(&config, constant, raw); err != nil {
				return machine.Config{}, err
			}
		}
	}
	return config, nil
}

func override(config *machine.Config, constant *ir.Const, raw json.RawMessage) error {
	t := value.Form(constant.Value.Type)
	v, err := jsonvalue.Reader{}.Value(t, gjson.ParseBytes(raw))
	if err != nil || !jsonvalue.Same(jsonvalue.Writer{}.JSON(t, v), raw) {
		return fmt.Errorf("the constant %s cannot be %.40s", constant.Name, jsonvalue.Compact(raw))
	}
	if t.Kind == ir.BoolType || t.Kind == ir.IntType {
		config.Consts[constant] = &ir.Expr{Op: ir.OpLiteral, Type: &ir.Type{Kind: t.Kind}, Int: v.N}
	} else {
		config.Values[constant] = v
	}
	return nil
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
			kept := component[edge[0]]
			merged := component[edge[1]]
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
		if slices.Contains(in.Ghosts, fullName(v)) {
			reads.Args = append(reads.Args, &ir.Expr{Op: ir.OpVar, Type: v.Type, Var: v})
		}
	}
	for _, v := range spec.Globals {
		if slices.Contains(in.Ghosts, v.Name) {
			reads.Args = append(reads.Args, &ir.Expr{Op: ir.OpGlobal, Type: v.Type, Var: v})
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
