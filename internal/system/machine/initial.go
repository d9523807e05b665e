package machine

import (
	"fmt"
	"iter"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Start holds the values that each variable can start with, under one root.
type Start struct {
	runner  *Runner
	options [][]value.Value // node by node, then variable by variable
}

// Start sets the runner's root and works out the initial values. Its error is an *eval.Fault in the spec.
func (r *Runner) Start(root int) (*Start, error) {
	r.SetRoot(root)
	vars := len(r.Spec.Vars)
	start := &Start{runner: r, options: make([][]value.Value, r.Size*vars)}
	for _, v := range r.Spec.Vars {
		initial := r.ev.Initial(v)
		for node := range r.Size {
			r.ev.SetSelf(node)
			options, fault := initial()
			if fault != nil {
				return nil, fault
			}
			start.options[node*vars+v.Index] = options
		}
	}
	return start, nil
}

// Options lists the values that a node's variable can start with.
func (s *Start) Options(node, variable int) []value.Value {
	return s.options[node*len(s.runner.Spec.Vars)+variable]
}

// Count returns the number of initial states, or limit+1 if there are more.
func (s *Start) Count(limit int) int {
	count := 1
	for _, options := range s.options {
		count = min(count*len(options), limit+1)
	}
	return count
}

// States yields each initial state. An error, an *eval.Fault, says that the state is outside a bound.
func (s *Start) States() iter.Seq2[*value.State, error] {
	return func(yield func(*value.State, error) bool) {
		for values := range value.Product(s.options) {
			if !yield(s.state(values)) {
				return
			}
		}
	}
}

// Pick returns the initial state in which pick chooses among each variable's n options.
func (s *Start) Pick(pick func(n int) int) (*value.State, error) {
	values := make([]value.Value, len(s.options))
	for i, options := range s.options {
		values[i] = options[pick(len(options))]
	}
	return s.state(values)
}

// Includes reports whether a state is initial.
func (s *Start) Includes(state *value.State) bool {
	for i, v := range slices.Concat(state.Nodes...) {
		if !slices.ContainsFunc(s.options[i], func(option value.Value) bool { return value.Equal(option, v) }) {
			return false
		}
	}
	return len(state.Messages) == 0 && state.Lost == 0 && state.Duplicated == 0
}

func (s *Start) state(values []value.Value) (*value.State, error) {
	r, vars := s.runner, len(s.runner.Spec.Vars)
	state := &value.State{Nodes: make([][]value.Value, r.Size)}
	for node := range state.Nodes {
		state.Nodes[node] = values[node*vars : (node+1)*vars]
	}
	bound, fault := r.Outside(state)
	if bound != nil {
		fault = &eval.Fault{Span: bound.Span, Reason: fmt.Sprintf("an initial state is outside the bound %s", bound.Name)}
	}
	if fault != nil {
		return nil, fault
	}
	return state, nil
}
