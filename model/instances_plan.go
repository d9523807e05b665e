package model

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
)

// maxFaults limits how many messages may be lost, and how many duplicated.
const maxFaults = 100

// plan is a scope that has been checked against a spec, with its sizes filled in.
type plan struct {
	Scope
	base     machine.Config  // all but the graph and the roots
	explicit *topology.Graph // the tree of a file or a list of edges
}

func (s Scope) plan(spec *ir.Spec, properties []*ir.Property) (*plan, error) {
	p := &plan{Scope: s, base: machine.Config{Spec: spec, Properties: properties}}
	for _, settle := range []func(*ir.Spec) error{p.settleTree, p.settleSizes, p.settleNetwork, p.settleConsts} {
		if err := settle(spec); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *plan) settleTree(spec *ir.Spec) (err error) {
	if p.anyTree() {
		return nil
	}
	if spec.Topology != ir.Tree {
		return fmt.Errorf("--tree needs a spec with \"topology tree\", and %s has none", spec.Name)
	}
	if topology.Named(p.Tree, 1) == nil {
		if p.explicit, err = topology.Explicit(p.Tree); err != nil {
			return fmt.Errorf("--tree: %w", err)
		}
	}
	return nil
}

func (p *plan) settleSizes(spec *ir.Spec) error {
	lo, hi := cmp.Or(p.MinNodes, p.MaxNodes), cmp.Or(p.MaxNodes, p.MinNodes)
	switch {
	case p.explicit != nil:
		size := p.explicit.Size()
		if lo != 0 && (lo != size || hi != size) {
			return fmt.Errorf("--nodes disagrees with --tree, which has %d nodes; leave out --nodes", size)
		}
		lo, hi = size, size
	case lo == 0:
		lo, hi = spec.MinNodes, spec.MaxNodes
	}
	if lo < 1 || hi < 1 || max(lo, hi) > topology.MaxNodes {
		return fmt.Errorf("--nodes: an instance has from 1 to %d nodes", topology.MaxNodes)
	}
	if lo > hi {
		return fmt.Errorf("--nodes: the range %d..%d is empty; write %d..%d", lo, hi, hi, lo)
	}
	p.MinNodes, p.MaxNodes = lo, hi
	return nil
}

func (p *plan) settleNetwork(spec *ir.Spec) error {
	if !slices.Contains([]string{"", "fifo", "unordered"}, p.Network) {
		return fmt.Errorf("--network: %q is neither fifo nor unordered", p.Network)
	}
	if min(p.Lose, p.Duplicate) < 0 || max(p.Lose, p.Duplicate) > maxFaults {
		return fmt.Errorf("--lose and --duplicate take a number from 0 to %d", maxFaults)
	}
	p.base.Fifo = p.Network == "fifo" || p.Network == "" && spec.Fifo
	p.base.Lose, p.base.Duplicate = p.Lose, p.Duplicate
	return nil
}

func (p *plan) settleConsts(spec *ir.Spec) error {
	p.base.Consts = map[*ir.Const]*ir.Expr{}
	maps.Copy(p.base.Consts, p.consts)
	var names []string
	for _, constant := range spec.Consts {
		names = append(names, constant.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Set)) {
		index := slices.Index(names, name)
		if index < 0 {
			return fmt.Errorf("--set: %s has no constant %q%s", spec.Name, name, constantHint(name, names))
		}
		constant := spec.Consts[index]
		kind, source := constant.Value.Type.Kind, strings.TrimSpace(p.Set[name])
		value, err := literal(kind, source)
		if err != nil {
			return fmt.Errorf("--set: %s %w, not %.40q", name, err, p.Set[name])
		}
		span := ir.Span{File: &ir.File{Name: "--set " + name, Text: source}, End: len(source)}
		p.base.Consts[constant] = &ir.Expr{Op: ir.OpLiteral, Type: &ir.Type{Kind: kind}, Span: span, Int: value}
	}
	return nil
}

func constantHint(name string, names []string) string {
	switch near := text.Nearest(name, names); {
	case name == "N":
		return "; --nodes sets the number of nodes"
	case near != "":
		return fmt.Sprintf("; did you mean %s?", near)
	case len(names) == 0:
		return ", nor any other"
	default:
		return "; it has " + strings.Join(names, ", ")
	}
}

func literal(kind ir.Kind, value string) (int64, error) {
	if kind == ir.BoolType {
		if index := slices.Index([]string{"false", "true"}, value); index >= 0 {
			return int64(index), nil
		}
		return 0, errors.New("takes true or false")
	}
	number, err := strconv.ParseInt(value, 10, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, errors.New("takes an integer")
	}
	if err != nil || number < ir.MinInt || number > ir.MaxInt {
		return 0, fmt.Errorf("takes an integer from %d to %d", int64(ir.MinInt), int64(ir.MaxInt))
	}
	return number, nil
}
