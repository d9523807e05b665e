package reference

import (
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// initial lists the initial states, some perhaps twice.
func (in *instance) initial() ([]*state, error) {
	const mostStarts = 20_000 // each node's init can multiply them, before any limit on the search applies
	var states []*state
	tooMany := false
	faulted := faults(func() {
		states = in.declaredStates()
		for v := range in.nodes {
			if tooMany = len(states) > mostStarts; tooMany {
				return
			}
			states = in.afterInit(states, v)
		}
		states = filtered(mapped(states, in.swept), in.mayStart)
	})
	switch {
	case tooMany:
		return nil, ErrTooLarge
	case faulted:
		return nil, errors.New("the start-up faults")
	case len(states) == 0:
		return nil, errors.New("no initial state is left")
	case slices.ContainsFunc(states, func(s *state) bool { return in.admit(s) != taken }):
		return nil, errors.New("an initial state is outside a bound")
	}
	return states, nil
}

// declaredStates lists every way to give the variables their declared values.
func (in *instance) declaredStates() []*state {
	ofEachNode := mapped(in.nodes, func(v value) []value {
		return scope{instance: in, self: int(v.n)}.declaredLists(in.spec.Vars)
	})
	var states []*state
	for _, globals := range in.at(nil).declaredLists(in.spec.Globals) {
		for _, vars := range product(ofEachNode) {
			states = append(states, &state{vars: vars, globals: globals, down: set(nil)})
		}
	}
	return states
}

func (s scope) declaredLists(variables []*ir.Var) []value {
	return mapped(product(mapped(variables, s.declaredValues)), func(row []value) value { return list(row...) })
}

// declaredValues lists the values with which a variable can start at this node.
func (s scope) declaredValues(variable *ir.Var) []value {
	if !s.plays(s.self, variable.Role) {
		return []value{undefined}
	}
	choices := s.kept(variable, variable.Ghost, func() value {
		declared := s.eval(variable.Init)
		if !variable.InitIn {
			return list(declared)
		}
		need(len(declared.items) > 0)
		return declared
	})
	if choices.shape == undefinedShape {
		return []value{undefined}
	}
	return mapped(choices.items, func(choice value) value {
		return computed(variable.Ghost, func() value { return s.checked(choice, variable.Type) })
	})
}

// afterInit runs one node's init blocks in each of the states. A refused send is a fault here.
func (in *instance) afterInit(states []*state, v int) []*state {
	starts := mapped(states, func(s *state) run { return run{scope: scope{instance: in, now: s, self: v}} })
	return mapped(block(starts, in.spec.Init, false), func(end run) *state {
		need(end.status != faulted && end.status != refused)
		return end.now
	})
}

// mayStart evaluates every initial condition, so that their order does not matter.
func (in *instance) mayStart(s *state) bool {
	verdicts := mapped(in.spec.Initially, func(initially *ir.Initially) bool { return in.at(s).test(initially.Cond) })
	return !slices.Contains(verdicts, false)
}
