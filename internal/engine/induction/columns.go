package induction

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// column is a rule with its twins, or another fault of the environment, and the cases that cover it.
type column struct {
	name  string
	cases []moveCase
}

// moveCase is a move whose arguments, or whose message's sender and fields, are left open.
type moveCase struct {
	move machine.Move
	kind *ir.Message // of its message, if it has one
}

// columnsOf lists the rules, in order, and then the faults that can strike. Each is taken at one node of each orbit.
func columnsOf(m *machine.Machine, orbit []int) []column {
	var columns []column
	for _, rule := range m.Spec.Rules {
		cases := []moveCase{{machine.Move{Rule: rule}, rule.Message}}
		if rule.Kind == ir.Receive && m.Strikes(machine.Twin.Env(), m.ChannelOfKind(rule.Message)) {
			cases = append(cases, moveCase{machine.Move{Kind: machine.Twin, Rule: rule}, rule.Message})
		}
		columns = append(columns, column{rule.Name, atEachOrbit(m, orbit, rule.Role, cases)})
	}
	for _, fault := range machine.Faults {
		cases := faultCases(m, fault)
		if fault.Kind != machine.Twin && (len(cases) > 0 || m.Budget(fault.Kind) > 0) {
			columns = append(columns, column{fault.Name, atEachOrbit(m, orbit, nil, cases)})
		}
	}
	return columns
}

func faultCases(m *machine.Machine, fault *machine.EnvFault) (cases []moveCase) {
	move := machine.Move{Kind: fault.Kind}
	if !fault.OnMessage && (!fault.Budgeted || m.Budget(fault.Kind) > 0) {
		return []moveCase{{move: move}}
	}
	for _, kind := range m.Spec.Messages {
		if m.Strikes(fault, m.ChannelOfKind(kind)) {
			cases = append(cases, moveCase{move, kind})
		}
	}
	return cases
}

func atEachOrbit(m *machine.Machine, orbit []int, role *ir.Role, cases []moveCase) (placed []moveCase) {
	for node := range m.Size {
		if slices.Index(orbit, orbit[node]) != node || !m.Plays(node, role) {
			continue
		}
		for _, one := range cases {
			one.move.Node = node
			placed = append(placed, one)
		}
	}
	return placed
}

// covers reports whether a move belongs to the column.
func (c column) covers(move machine.Move) bool {
	return slices.ContainsFunc(c.cases, func(one moveCase) bool { return one.move.Rule == move.Rule && one.move.Kind == move.Kind })
}
