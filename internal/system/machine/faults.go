package machine

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// MoveKind tells a node's own steps from the faults of the environment.
type MoveKind uint8

// The kinds of move. Each but ByRule has a row in Faults. The network touches only a deliverable message.
const (
	ByRule    MoveKind = iota
	Lose               // the network loses a message, within a budget
	Duplicate          // the network puts a copy right behind a message, within a budget
	Crash              // a node goes down, within a budget
	Drop               // a lossy channel loses a message
	Twin               // a receipt from a duplicating channel leaves its message where it is

	moveKinds
)

// EnvFault is one way for the environment to misbehave. None is ever forced, so none has a duty.
//
// It is unrelated to eval.Fault, which is a computation without a result.
type EnvFault struct {
	Kind MoveKind
	Name string // the verb: what traces call the step, and the flag that sets a budget
	Past string // what a state calls its count of them
	Unit string // what it happens to

	// Budgeted says that only so many may happen in an execution, so that a state counts them.
	Budgeted bool

	OnMessage bool // its move names a message, and its node is the receiver
	Consumes  bool // the message leaves its channel
	Copies    bool // a copy of the message enters its channel
	Seen      bool // a step property without "on" speaks of it

	// strikes reports whether it can happen to a message on a channel. It is set just when OnMessage is.
	strikes func(*Channel) bool
	// count is where a state counts it. It is set just when Budgeted is.
	count func(*value.State) *int
}

// Faults lists the faults of the environment, in the order of their kinds.
var Faults = []*EnvFault{
	{
		Kind: Lose, Name: "lose", Past: "lost", Unit: "message",
		Budgeted: true, OnMessage: true, Consumes: true,
		strikes: func(c *Channel) bool { return !c.IsSet() },
		count:   func(s *value.State) *int { return &s.Lost },
	},
	{
		Kind: Duplicate, Name: "duplicate", Past: "duplicated", Unit: "message",
		Budgeted: true, OnMessage: true, Copies: true,
		strikes: func(c *Channel) bool { return !c.IsSet() },
		count:   func(s *value.State) *int { return &s.Duplicated },
	},
	{
		Kind: Crash, Name: "crash", Past: "crashed", Unit: "node",
		Budgeted: true, Seen: true,
		count: func(s *value.State) *int { return &s.Crashed },
	},
	{
		Kind: Drop, Name: "drop", Past: "dropped", Unit: "message",
		OnMessage: true, Consumes: true,
		strikes: func(c *Channel) bool { return c.Lossy },
	},
	{
		Kind: Twin, Name: "twin", Past: "kept", Unit: "message",
		OnMessage: true, Seen: true,
		strikes: func(c *Channel) bool { return c.Duplicating },
	},
}

var budgeted = func() (faults []*EnvFault) {
	for _, fault := range Faults {
		if fault.Budgeted {
			faults = append(faults, fault)
		}
	}
	return faults
}()

// Budgeted lists the faults that have a budget. The caller must not change the list.
func Budgeted() []*EnvFault { return budgeted }

// Env returns the kind's row in Faults, or nil for ByRule.
func (k MoveKind) Env() *EnvFault {
	if k == ByRule {
		return nil
	}
	return Faults[k-1]
}

// EnvFaultNamed finds a fault by its Name, or returns nil.
func EnvFaultNamed(name string) *EnvFault {
	for _, fault := range Faults {
		if fault.Name == name {
			return fault
		}
	}
	return nil
}

// Spent returns how often a budgeted fault has happened before a state.
func (f *EnvFault) Spent(s *value.State) int { return *f.count(s) }

// SetSpent sets that count, in a state that is still being built.
func (f *EnvFault) SetSpent(s *value.State, count int) { *f.count(s) = count }

// Budget returns how often a fault may happen in an execution. It is 0 for a kind that has no budget.
func (m *Machine) Budget(kind MoveKind) int { return m.budgets[kind] }

// Strikes reports whether a fault can ever happen to a message on a channel.
func (m *Machine) Strikes(fault *EnvFault, channel *Channel) bool {
	return fault.OnMessage && fault.strikes(channel) && (!fault.Budgeted || m.Budget(fault.Kind) > 0)
}

// Budgets returns the budget of each budgeted fault.
func (m *Machine) Budgets() map[MoveKind]int {
	budgets := map[MoveKind]int{}
	for _, fault := range Budgeted() {
		budgets[fault.Kind] = m.Budget(fault.Kind)
	}
	return budgets
}

func (m *Machine) setBudgets() (err error) {
	if m.Spec.Crashes != nil {
		m.budgets[Crash], err = m.count(m.Spec.Crashes.Count, "the number of crashes")
	}
	for kind, budget := range m.Config.Budgets {
		m.budgets[kind] = budget
	}
	return err
}

// MayCrash reports whether a node can ever crash. The set of such nodes may depend on the root.
func (r *Runner) MayCrash(node int) bool {
	if r.Budget(Crash) == 0 {
		return false
	}
	nodes, _ := r.crashable() // Start reports the fault
	return nodes.Has(node)
}

// HasVictims reports whether some node may crash, under some root.
func (m *Machine) HasVictims() bool {
	r := m.NewRunner()
	for _, root := range m.Config.Roots {
		r.SetRoot(root)
		for node := range m.Size {
			if r.MayCrash(node) {
				return true
			}
		}
	}
	return false
}

func (r *Runner) crashable() (value.NodeSet, *eval.Fault) {
	if r.Spec.Crashes == nil || r.Spec.Crashes.Among == nil {
		return r.NodesOf(nil), nil
	}
	if r.among == nil {
		nodes, fault := r.aside().Value(r.Spec.Crashes.Among)
		if fault != nil {
			return 0, fault
		}
		r.among = new(value.NodeSet(nodes.N))
	}
	return *r.among, nil
}

// crash returns a node's variables with the volatile ones reset to their declared values.
func (r *Runner) crash(s *value.State, node int) eval.Effect {
	effect := eval.Effect{Vars: slices.Clone(s.Nodes[node]), Globals: s.Globals}
	for _, v := range r.Spec.Vars {
		if !v.Volatile {
			continue
		}
		options, fault := r.declared(v, node)
		if fault != nil {
			effect.Fault = fault
			break
		}
		effect.Vars[v.Index] = options[0]
		if r.tracker != nil && r.tracker.Tracks(v) {
			r.tracker.Write(v, nil)
		}
	}
	return effect
}

// withinBudget reports whether a state leaves room for one more move of a kind.
func (m *Machine) withinBudget(s *value.State, kind MoveKind) bool {
	fault := kind.Env()
	return fault == nil || !fault.Budgeted || fault.Spent(s) < m.Budget(kind)
}
