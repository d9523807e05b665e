package machine

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Pick tries this many random candidates for a state that the initial conditions keep, and then this many in order.
const (
	randomTries  = 1 << 10
	orderedTries = 1 << 20
)

// Start describes the initial states under one root. A candidate is one way for every variable to get its declared
// value and for every init block to choose. The discards and the initial conditions then apply to it.
type Start struct {
	Root int

	runner  *Runner
	options [][]value.Value // node by node, then variable by variable; then the global variables

	// inits holds, for each node, all that its init block can do from any of its declared values. Nodes can be listed
	// apart because init touches no global, and no two nodes send on one link. It is nil without init blocks.
	inits [][]eval.Effect

	narrowed bool // Narrow has left out some candidates
}

// Start sets the runner's root and works out the initial values. Its error is an *eval.Fault in the spec.
func (r *Runner) Start(root int) (*Start, error) {
	r.SetRoot(root)
	if _, fault := r.crashable(); fault != nil {
		return nil, fault
	}
	vars := len(r.Spec.Vars)
	start := &Start{Root: root, runner: r, options: make([][]value.Value, r.Size*vars)}
	for _, v := range r.Spec.Vars {
		for node := range r.Size {
			options, fault := r.declared(v, node)
			if fault != nil {
				return nil, fault
			}
			start.options[node*vars+v.Index] = options
		}
	}
	for _, v := range r.Spec.Globals {
		options, fault := r.declared(v, 0)
		if fault != nil {
			return nil, fault
		}
		start.options = append(start.options, options)
	}
	if len(r.Spec.Init) > 0 {
		if fault := start.runInits(); fault != nil {
			return nil, fault
		}
	}
	return start, nil
}

// declared lists the values that a variable's declaration gives it at a node.
func (r *Runner) declared(v *ir.Var, node int) ([]value.Value, *eval.Fault) {
	if r.initials[v] == nil {
		r.initials[v] = r.ev.Initial(v)
	}
	r.ev.SetSelf(node)
	return r.initials[v]()
}

func (s *Start) runInits() *eval.Fault {
	r := s.runner
	body := r.ev.Body(r.Spec.Init)
	tooMany := &eval.Fault{
		Span: r.Spec.Init[0].Span, Limit: true,
		Reason: fmt.Sprintf("init can run in more than %d ways at one node, which is the limit", value.MaxItems),
	}
	s.inits = make([][]eval.Effect, r.Size)
	for node := range r.Size {
		var fault *eval.Fault
		keep := func(effect eval.Effect) bool {
			s.inits[node] = append(s.inits[node], effect)
			fault = r.initFault(effect)
			if fault == nil && len(s.inits[node]) > value.MaxItems {
				fault = tooMany
			}
			return fault == nil
		}
		r.ev.SetSelf(node)
		for vars := range value.Product(s.nodeOptions(node)) {
			if !eachWay(func(choose eval.Chooser) eval.Effect { return body(vars, nil, choose) }, keep) {
				return tooMany
			}
			if fault != nil {
				return fault
			}
		}
	}
	return nil
}

func (r *Runner) initFault(effect eval.Effect) *eval.Fault {
	_, _, refused := r.send(nil, effect.Sent)
	if refused == nil {
		return effect.Fault
	}
	channel := r.ChannelOf(*refused)
	return &eval.Fault{Span: channel.Span, Reason: fmt.Sprintf(
		"init sends %s, but the channel %s is full: its capacity is %d", r.FormatMessage(*refused), channel.Name, channel.Capacity)}
}

func (s *Start) nodeOptions(node int) [][]value.Value {
	vars := len(s.runner.Spec.Vars)
	return s.options[node*vars : (node+1)*vars]
}

func (s *Start) globalOptions() [][]value.Value {
	return s.options[len(s.options)-len(s.runner.Spec.Globals):]
}

// Options lists the values that a node's variable is declared to start with, before any init block runs.
func (s *Start) Options(node, variable int) []value.Value { return s.nodeOptions(node)[variable] }

// GlobalOptions lists the values that a global variable can start with.
func (s *Start) GlobalOptions(variable int) []value.Value { return s.globalOptions()[variable] }

// Inits lists all that a node's init block can do. It is nil if the spec has no init block.
func (s *Start) Inits(node int) []eval.Effect {
	if s.inits == nil {
		return nil
	}
	return s.inits[node]
}

// Plain reports whether the initial states are just all ways to pick among Options and GlobalOptions.
func (s *Start) Plain() bool { return s.inits == nil && len(s.runner.Spec.Initially) == 0 }

// dimensions gives the number of ways for each choice that makes up a candidate.
func (s *Start) dimensions() (ways []int) {
	options := s.options
	if s.inits != nil {
		options = s.globalOptions()
	}
	for _, effects := range s.inits {
		ways = append(ways, len(effects))
	}
	for _, values := range options {
		ways = append(ways, len(values))
	}
	return ways
}

// Count returns the number of candidates, or limit+1 if there are more. Unless the start is Plain, there may be fewer
// initial states.
func (s *Start) Count(limit int) int {
	count := 1
	for _, ways := range s.dimensions() {
		count = min(count*ways, limit+1)
	}
	return count
}

// States yields each initial state once. An error is an *eval.Fault in the spec, such as a state outside a bound, or
// that the initial conditions keep no state.
func (s *Start) States() iter.Seq2[*value.State, error] {
	return func(yield func(*value.State, error) bool) {
		seen := map[string]bool{}
		kept := false
		for picks := range s.candidates() {
			state, err := s.state(picks)
			if state == nil && err == nil {
				continue
			}
			if state != nil && s.inits != nil { // two candidates can end alike
				key := string(state.AppendKey(nil))
				if seen[key] {
					continue
				}
				seen[key] = true
			}
			kept = true
			if !yield(state, err) {
				return
			}
		}
		if !kept && !s.narrowed {
			yield(nil, s.NoneLeft())
		}
	}
}

// NoneLeft is the error of a spec whose initial conditions keep no state.
func (s *Start) NoneLeft() *eval.Fault {
	var names []string
	for _, initially := range s.runner.Spec.Initially {
		names = append(names, initially.Name)
	}
	return &eval.Fault{
		Span: s.runner.Spec.Initially[0].Span, Reason: "no initial state is left: none satisfies " + strings.Join(names, " and "),
	}
}

// candidates yields every list of picks, the last varying fastest. It reuses the list.
func (s *Start) candidates() iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		ways := s.dimensions()
		picks := make([]int, len(ways))
		for yield(picks) {
			i := len(picks) - 1
			for ; i >= 0 && picks[i] == ways[i]-1; i-- {
				picks[i] = 0
			}
			if i < 0 {
				return
			}
			picks[i]++
		}
	}
}

// Pick returns an initial state, where pick makes each choice among n ways. If the start is Plain, it is asked once
// for each variable, node by node and then for the global ones. If the initial conditions reject its choices again
// and again, Pick returns the first initial state.
func (s *Start) Pick(pick func(n int) int) (*value.State, error) {
	ways := s.dimensions()
	for range randomTries {
		if state, err := s.state(mapped(ways, pick)); state != nil || err != nil {
			return state, err
		}
	}
	tries := 0
	for picks := range s.candidates() {
		if state, err := s.state(picks); state != nil || err != nil {
			return state, err
		}
		tries++
		if tries == orderedTries {
			reason := fmt.Sprintf("the initial conditions reject all of the %d states that were tried, which is the limit", tries)
			return nil, &eval.Fault{Span: s.runner.Spec.Initially[0].Span, Reason: reason, Limit: true}
		}
	}
	return nil, s.NoneLeft()
}

// At returns the initial state of one candidate, or nil if an initial condition rejects it. The picks are places in
// each node's Inits or, without an init block, in the Options of each of its variables; and then in the GlobalOptions.
func (s *Start) At(picks []int) (*value.State, error) { return s.state(picks) }

// Includes reports whether a state is initial. It looks at no bound.
func (s *Start) Includes(state *value.State) bool {
	r := s.runner
	spent := func(fault *EnvFault) bool { return fault.Spent(state) != 0 }
	if state.Down != 0 || slices.ContainsFunc(Budgeted(), spent) || !allAmong(state.Globals, s.globalOptions()) {
		return false
	}
	for node, vars := range state.Nodes {
		if s.inits == nil && (len(state.Messages) > 0 || !allAmong(vars, s.nodeOptions(node))) {
			return false
		}
		leadsThere := func(effect eval.Effect) bool { return s.explains(effect, state, node) }
		if s.inits != nil && !slices.ContainsFunc(s.inits[node], leadsThere) {
			return false
		}
	}
	kept, fault := r.initially(state)
	return kept && fault == nil
}

func allAmong(values []value.Value, options [][]value.Value) bool {
	return slices.EqualFunc(values, options, func(v value.Value, among []value.Value) bool {
		return slices.ContainsFunc(among, func(option value.Value) bool { return value.Equal(option, v) })
	})
}

// explains reports whether an effect of a node's init gives its variables in a state, and all that is in transit from it.
func (s *Start) explains(effect eval.Effect, state *value.State, node int) bool {
	if !value.EqualLists(effect.Vars, state.Nodes[node]) {
		return false
	}
	alone := *state
	alone.Messages, _, _ = s.runner.post(nil, effect.Sent)
	_, fault := s.runner.discard(&alone)
	own := slices.DeleteFunc(slices.Clone(state.Messages), func(message value.Message) bool { return message.From() != node })
	return fault == nil && slices.EqualFunc(alone.Messages, own, value.Message.Equal)
}

// state returns the initial state of a candidate, or nil if an initial condition rejects it.
func (s *Start) state(picks []int) (*value.State, error) {
	r := s.runner
	state := &value.State{Nodes: make([][]value.Value, r.Size)}
	take := func(options [][]value.Value) []value.Value {
		values := make([]value.Value, len(options))
		for i := range values {
			values[i] = options[i][picks[i]]
		}
		picks = picks[len(values):]
		return values
	}
	for node := range state.Nodes {
		if s.inits == nil {
			state.Nodes[node] = take(s.nodeOptions(node))
			continue
		}
		effect := s.inits[node][picks[0]]
		picks = picks[1:]
		state.Nodes[node] = effect.Vars
		state.Messages, _, _ = r.post(state.Messages, effect.Sent)
	}
	if len(r.Spec.Globals) > 0 {
		state.Globals = take(s.globalOptions())
	}
	if _, fault := r.discard(state); fault != nil {
		return nil, fault
	}
	kept, fault := r.initially(state)
	if fault != nil {
		return nil, fault
	}
	if !kept {
		return nil, nil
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

// initially evaluates all the initial conditions, so that their order cannot decide whether one faults.
func (r *Runner) initially(s *value.State) (kept bool, _ *eval.Fault) {
	kept = true
	for _, initially := range r.Spec.Initially {
		holds, fault := r.Test(initially.Cond, s)
		if fault != nil {
			return false, fault
		}
		kept = kept && holds
	}
	return kept, nil
}
