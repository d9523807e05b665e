package plan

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
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/model"
)

// maxFaults limits how many messages may be lost, how many duplicated, and how many crashes may happen.
const maxFaults = 100

// plan is a scope that has been checked against a spec, with its sizes filled in.
type plan struct {
	model.Scope
	base     machine.Config  // all but the graph and the roots
	explicit *topology.Graph // the tree of a file or a list of edges
}

func settle(s model.Scope, spec *ir.Spec, properties []*ir.Property) (*plan, error) {
	p := &plan{Scope: s, base: machine.Config{Spec: spec, Properties: properties}}
	for _, step := range []func(*ir.Spec) error{p.settleTree, p.settleConsts, p.settleSizes, p.settleNetwork, p.settleFaults} {
		if err := step(spec); err != nil {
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
	case p.sizedByRoles():
		return p.settleSizeOfRoles(spec)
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

// sizedByRoles reports whether the roles' counts fix the number of nodes, given the constants that the scope sets.
func (p *plan) sizedByRoles() bool {
	return p.base.Spec.SizedByRoles && !p.setsACountFromN(p.base.Spec)
}

// setsACountFromN reports whether the new value of a constant makes a role's count depend on N, as in CACHES = N - 1.
func (p *plan) setsACountFromN(spec *ir.Spec) (usesN bool) {
	seen := map[*ir.Const]bool{}
	var walker ir.Walker
	walker.Visit = func(e *ir.Expr) {
		usesN = usesN || e.Op == ir.OpNodeCount
		if e.Op == ir.OpConst && !seen[e.Const] {
			seen[e.Const] = true
			walker.Expr(cmp.Or(p.base.Consts[e.Const], e.Const.Value))
		}
	}
	for _, role := range spec.Roles {
		walker.Expr(role.Count)
	}
	return usesN
}

// settleSizeOfRoles takes the one size that the roles' counts add up to.
func (p *plan) settleSizeOfRoles(spec *ir.Spec) error {
	graph, err := machine.RoleGraph(spec, 0, p.base.Consts)
	if err != nil {
		return err
	}
	size := graph.Size()
	if cmp.Or(p.MinNodes, size) != size || cmp.Or(p.MaxNodes, size) != size {
		return fmt.Errorf("the roles of %s add up to %d nodes, so --nodes or an expect line's `at` cannot ask for another size; change a role's count instead, as --set does", spec.Name, size)
	}
	p.MinNodes, p.MaxNodes = size, size
	return nil
}

func (p *plan) settleNetwork(spec *ir.Spec) error {
	if p.Network == "" {
		return nil
	}
	order, known := ir.ParseOrder(p.Network)
	if !known {
		return fmt.Errorf("--network: %q is neither fifo nor unordered nor set", p.Network)
	}
	if network := spec.Channels[0]; order == ir.Set && network.HasOptions() {
		return fmt.Errorf("--network: a set takes no options, and the network at %s has some", network.Span)
	}
	p.base.Network = &order
	return nil
}

func (p *plan) settleFaults(*ir.Spec) error {
	if min(p.Lose, p.Duplicate) < 0 || max(p.Lose, p.Duplicate) > maxFaults {
		return fmt.Errorf("--lose and --duplicate take a number from 0 to %d", maxFaults)
	}
	p.base.Budgets = map[machine.MoveKind]int{machine.Lose: p.Lose, machine.Duplicate: p.Duplicate}
	if p.Crash == nil {
		return nil
	}
	if *p.Crash < 0 || *p.Crash > maxFaults {
		return fmt.Errorf("--crash takes a number from 0 to %d", maxFaults)
	}
	p.base.Budgets[machine.Crash] = *p.Crash
	return nil
}

func (p *plan) settleConsts(spec *ir.Spec) error {
	p.base.Consts = map[*ir.Const]*ir.Expr{}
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
		value, err := newValue(spec, constant, strings.TrimSpace(p.Set[name]))
		if err != nil {
			return err
		}
		p.base.Consts[constant] = value
	}
	return nil
}

// newValue reads a constant's new value. For an integer or a boolean, a line about its kind says more than a parser would.
func newValue(spec *ir.Spec, constant *ir.Const, source string) (*ir.Expr, error) {
	flag := "--set " + constant.Name
	kind := constant.Value.Type.Kind
	if kind != ir.IntType && kind != ir.BoolType {
		return resolve.ConstantValue(spec, constant, flag, source)
	}
	number, notLiteral := literal(kind, source)
	if notLiteral == nil {
		span := ir.Span{File: &ir.File{Name: flag, Text: source}, End: len(source)}
		return &ir.Expr{Op: ir.OpLiteral, Type: &ir.Type{Kind: kind}, Span: span, Int: number}, nil
	}
	value, err := resolve.ConstantValue(spec, constant, flag, source)
	if err != nil {
		return nil, fmt.Errorf("--set: %s %w, not %.40q", constant.Name, notLiteral, source)
	}
	return value, nil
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
