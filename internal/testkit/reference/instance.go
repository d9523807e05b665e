package reference

import (
	"cmp"
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

type instance struct {
	machine.Config
	nodes    []value
	topology value
	needed   map[place]bool
}

func newInstance(config machine.Config) *instance {
	in := &instance{Config: config}
	var edges []value
	for v, neighbors := range config.Graph.Neighbors {
		in.nodes = append(in.nodes, node(v))
		for u := range v {
			if neighbors>>u&1 != 0 {
				edges = append(edges, undirectedEdge(node(u), node(v)))
			}
		}
	}
	in.topology = list(edges...)

	var readers []*ir.Expr
	for _, property := range config.Properties {
		readers = append(readers, property.Cond, property.Goal)
	}
	for _, bound := range config.Spec.Bounds {
		readers = append(readers, bound.Cond)
	}
	for _, rule := range config.Spec.Rules {
		readers = append(readers, rule.Assume)
	}
	in.needed = needed(config.Spec, readers)
	return in
}

// state is never changed once it is built.
type state struct {
	vars             []value // for each node, the list of its variables
	transit          []value // in the order that arranged gives
	lost, duplicated int
}

func (s *state) key() string {
	return list(list(s.vars...), list(s.transit...), integer(s.lost), integer(s.duplicated)).key()
}

func (in *instance) at(s *state) scope { return scope{instance: in, now: s, root: in.Roots[0]} }

func compareChannels(a, b value) int {
	return cmp.Or(cmp.Compare(a.from(), b.from()), cmp.Compare(a.to(), b.to()))
}

// arranged gives equal networks one form: sorted, or under fifo one queue after the other.
func (in *instance) arranged(messages []value) []value {
	if in.Fifo {
		return slices.SortedStableFunc(slices.Values(messages), compareChannels)
	}
	return sorted(messages)
}

// deliverable lists the positions of the distinct messages that can arrive next.
func (in *instance) deliverable(s *state) []int {
	var positions []int
	for i, m := range s.transit {
		if i == 0 || compareChannels(s.transit[i-1], m) != 0 || !in.Fifo && !equal(s.transit[i-1], m) {
			positions = append(positions, i)
		}
	}
	return positions
}

// initial lists the initial states, some perhaps twice.
func (in *instance) initial() ([]*state, error) {
	var states []*state
	if faults(func() {
		for _, root := range in.Roots {
			starts := mapped(in.nodes, func(v value) []value { return scope{instance: in, self: int(v.n), root: root}.starts() })
			for _, vars := range product(starts) {
				states = append(states, &state{vars: vars})
			}
		}
	}) {
		return nil, errors.New("an initial value faults")
	}
	if slices.ContainsFunc(states, func(s *state) bool { return in.admit(s) != taken }) {
		return nil, errors.New("an initial state is outside a bound")
	}
	return states, nil
}

// starts lists the ways in which one node can start.
func (s scope) starts() []value {
	options := mapped(s.Spec.Vars, func(variable *ir.Var) []value {
		choices := s.kept(variable, variable.Ghost, func() value {
			choices := list(s.eval(variable.Init))
			if variable.InitIn {
				choices = choices.items[0]
			}
			need(len(choices.items) > 0)
			return choices
		})
		if choices.shape == undefinedShape {
			return []value{undefined}
		}
		return mapped(choices.items, func(choice value) value {
			return computed(variable.Ghost, func() value { return s.checked(choice, variable.Type) })
		})
	})
	return mapped(product(options), func(vars []value) value { return list(vars...) })
}
