package eval

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// RoleCounts returns the number of nodes of each role, where N stands for nodes. It does not check that they add up
// to that, so it serves to find the N of a spec that is sized by its roles. Its error is a *Fault.
func RoleCounts(spec *ir.Spec, nodes int, overrides Overrides) ([]int, error) {
	return newConstantEvaluator(&Instance{Spec: spec, Size: nodes}, overrides).roleCounts()
}

func (ev *Evaluator) roleCounts() ([]int, error) {
	counts := make([]int, len(ev.Spec.Roles))
	for i, role := range ev.Spec.Roles {
		counts[i] = 1
		if role.Count == nil {
			continue
		}
		count := ev.word(role.Count)()
		if count < 0 || count > topology.MaxNodes {
			ev.fail(role.Count.Span, "the role %s cannot have %d nodes: it must have from 0 to %d", role.Name, count, topology.MaxNodes)
		}
		counts[i] = int(count)
	}
	if ev.fault != nil {
		return nil, ev.fault
	}
	return counts, nil
}

// placeRoles numbers the nodes role by role.
func (in *Instance) placeRoles(constants *Evaluator) error {
	counts, err := constants.roleCounts()
	if err != nil || len(counts) == 0 {
		return err
	}
	total := 0
	for _, count := range counts {
		total += count
	}
	if total != in.Size {
		return &Fault{Span: in.Spec.Roles[0].Span, Reason: fmt.Sprintf("the roles add up to %d nodes, but N is %d", total, in.Size)}
	}
	first := 0
	for _, count := range counts {
		in.Roles = append(in.Roles, value.NodeRange(first, first+count-1))
		first += count
	}
	return nil
}

// NodesOf returns the nodes of a role, or all nodes for nil.
func (in *Instance) NodesOf(role *ir.Role) value.NodeSet {
	if role == nil {
		return value.NodeSet(in.AllNodes())
	}
	return in.Roles[role.Index]
}

// RoleOf returns a node's role, or nil if the spec has none.
func (in *Instance) RoleOf(node int) *ir.Role {
	for i, nodes := range in.Roles {
		if nodes.Has(node) {
			return in.Spec.Roles[i]
		}
	}
	return nil
}

// Plays reports whether a node has what is declared in a role. Every node has what is declared in none.
func (in *Instance) Plays(node int, role *ir.Role) bool {
	return role == nil || in.Roles[role.Index].Has(node)
}

// varsOf returns a node's variables, for reading.
func (ev *Evaluator) varsOf(node int64) []value.Value {
	ev.topics |= 1 << (node & 63)
	return ev.nodes[node]
}

// allMessages returns the messages in transit, for reading.
func (ev *Evaluator) allMessages() []value.Message {
	ev.topics = allTopics
	return ev.messages
}

// variable compiles the reading of a node's variable. It faults if the node has no such variable.
func (ev *Evaluator) variable(e *ir.Expr) func() value.Value {
	node := ev.word(e.Args[0])
	index := e.Var.Index
	if e.Var.Role == nil {
		return func() value.Value { return ev.varsOf(node())[index] }
	}
	owners := ev.NodesOf(e.Var.Role)
	return func() value.Value {
		v := int(node())
		if !owners.Has(v) {
			ev.noSuchVariable(e, v)
			return value.Value{}
		}
		return ev.varsOf(int64(v))[index]
	}
}

func (ev *Evaluator) noSuchVariable(e *ir.Expr, node int) {
	ev.fail(e.Span, "%s has no variable %s", ev.Graph.Names[node], e.Var.Name)
}
