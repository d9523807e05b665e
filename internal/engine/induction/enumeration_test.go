package induction

import (
	"fmt"
	"iter"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/engine/induction/symbolic"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// pieces lists the values of each variable and each possible message, or fails if there are too many.
func pieces(m *machine.Machine, undefinable symbolic.Ghosts, most int) (vars [][]value.Value, messages []value.Message, ok bool) {
	ok = true
	domain := func(t *value.Type, held bool, ghost any) (values []value.Value) {
		if count := t.Count(most); held && count > most {
			ok = false
		} else if held && count > 0 {
			values = t.Values()
		}
		if !held || undefinable[ghost] {
			values = append(values, value.Undefined)
		}
		return values
	}
	for node := range m.Size {
		for _, v := range m.Spec.Vars {
			vars = append(vars, domain(m.TypeOf(v), m.Ghosts.HoldsVar(v) && m.Plays(node, v.Role), v))
		}
	}
	for _, v := range m.Spec.Globals {
		vars = append(vars, domain(m.TypeOf(v), m.Ghosts.HoldsVar(v), v))
	}
	for _, kind := range m.Spec.Messages {
		items := [][]value.Value{value.Nodes(m.AllNodes()), value.Nodes(m.AllNodes())}
		for i, field := range kind.Fields {
			items = append(items, domain(m.Type(field.Type), m.Ghosts.HoldsField(kind, i), field))
		}
		for tuple := range value.Product(items) {
			if messages = append(messages, value.Message(value.Compound(int64(kind.Index), tuple))); len(messages) > most {
				return nil, nil, false
			}
		}
	}
	return vars, messages, ok
}

// allStates lists every well-typed state of a problem, or returns nil if there are more than about so many.
func allStates(p *prover, most int) iter.Seq[*value.State] {
	m := p.Machine
	vars, messages, ok := pieces(m, p.undefinable, most)
	count := 1
	for _, options := range vars {
		count = min(count*len(options), most+1)
	}
	if !ok {
		return nil
	}
	downs := downSets(m)
	networks := allNetworks(p, messages, most/max(1, count*len(downs)))
	if networks == nil {
		return nil
	}
	r := m.NewRunner()
	return func(yield func(*value.State) bool) {
		for values := range value.Product(vars) {
			for _, network := range networks {
				for _, down := range downs {
					globals := values[m.Size*len(m.Spec.Vars):]
					s := &value.State{Nodes: rowsOf(m, values), Globals: globals, Messages: network, Down: down, Crashed: down.Size()}
					unsettled := func(message value.Message) bool { drops, fault := r.Discards(s, message); return drops || fault != nil }
					if !slices.ContainsFunc(network, unsettled) && !yield(s) {
						return
					}
				}
			}
		}
	}
}

func downSets(m *machine.Machine) []value.NodeSet {
	sets := []value.NodeSet{0}
	for node := range m.Size {
		for _, down := range sets {
			if m.NewRunner().MayCrash(node) && down.Size() < m.Budget(machine.Crash) {
				sets = append(sets, down.With(node))
			}
		}
	}
	return sets
}

// allNetworks lists what can be in transit, or returns nil if there are more than so many ways.
func allNetworks(p *prover, messages []value.Message, most int) [][]value.Message {
	m := p.Machine
	networks := [][]value.Message{nil}
	seen := map[string]bool{}
	for i := 0; i < len(networks); i++ {
		for _, message := range messages {
			alike := func(held value.Message) bool { return m.RealMessage(held).Equal(m.RealMessage(message)) }
			if m.Full(networks[i], message) || m.ChannelOf(message).IsSet() && slices.ContainsFunc(networks[i], alike) {
				continue
			}
			s := &value.State{Messages: append(slices.Clone(networks[i]), message)}
			m.SortMessages(s.Messages)
			if key := string(s.AppendKey(nil)); !seen[key] && !p.pastCap(s) {
				seen[key] = true
				networks = append(networks, s.Messages)
			}
		}
		if len(networks) > most {
			return nil
		}
	}
	return networks
}

func rowsOf(m *machine.Machine, values []value.Value) [][]value.Value {
	rows, width := make([][]value.Value, m.Size), len(m.Spec.Vars)
	for node := range rows {
		rows[node] = values[node*width : (node+1)*width]
	}
	return rows
}

func satisfies(r *machine.Runner, s *value.State, invariants ...*ir.Property) bool {
	return !slices.ContainsFunc(invariants, func(p *ir.Property) bool { holds, _ := r.Test(p.Cond, s); return !holds })
}

func admitted(r *machine.Runner, s *value.State, hypotheses []*ir.Property) bool {
	bound, fault := r.Outside(s)
	return bound == nil && fault == nil && satisfies(r, s, hypotheses...)
}

// summary gives, for each broken cell, the fewest messages in a counterexample.
type summary map[string]int

func cellName(row int, column string) string { return fmt.Sprintf("row %d, %s", row, column) }

func (s summary) note(row int, column string, state *value.State) {
	if known, ok := s[cellName(row, column)]; !ok || len(state.Messages) < known {
		s[cellName(row, column)] = len(state.Messages)
	}
}

func summarize(t *testing.T, grid *Grid) summary {
	require.NoError(t, grid.Stopped)
	broken := summary{}
	for row, cells := range grid.Cells {
		for column, cell := range cells {
			require.Equal(t, cell.Preserved, cell.Counterexample == nil)
			if !cell.Preserved {
				broken.note(row, grid.Columns[column], cell.Counterexample.Initial)
			}
		}
	}
	return broken
}

// byEnumeration fills in the grid with the plain runner alone.
func byEnumeration(p *prover, states iter.Seq[*value.State]) (broken summary, vacuous bool) {
	r, broken, vacuous := p.Machine.NewRunner(), summary{}, true
	judge := func(column string, before, after *value.State) {
		for row, claim := range p.Claims {
			if !satisfies(r, after, claim) {
				broken.note(row, column, before)
			}
		}
	}
	for _, start := range p.starts {
		for state, err := range start.States() {
			if err != nil {
				panic(err)
			}
			judge(Initially, state, state)
		}
	}
	hypotheses := p.hypotheses()
	for state := range states {
		if !admitted(r, state, hypotheses) {
			continue
		}
		vacuous = false
		for step := range r.Steps(state) {
			if step.Fault != nil {
				broken.note(len(p.Claims), step.Name(), state)
			} else if step.Cut == nil {
				judge(step.Name(), state, step.Next)
			}
		}
	}
	return broken, vacuous
}

func prepared(t testing.TB, problem Problem) *prover {
	p := newProver(t.Context(), problem)
	require.NoError(t, p.prepare(&Grid{}))
	return p
}

// agreesWithEnumeration compares every cell, and returns nil if the problem has too many states for that.
func agreesWithEnumeration(t *testing.T, problem Problem, most int) summary {
	p := prepared(t, problem)
	states := allStates(p, most)
	if states == nil {
		return nil
	}
	grid, err := Decide(t.Context(), problem)
	require.NoError(t, err)
	broken, vacuous := byEnumeration(p, states)
	require.Equal(t, broken, summarize(t, grid))
	require.Equal(t, vacuous, grid.Vacuous)
	return broken
}
