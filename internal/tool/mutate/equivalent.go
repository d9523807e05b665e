package mutate

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/graphs"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// bytesPerState is about what a state costs a comparison: its key, and its share of the states that wait.
const bytesPerState = 512

var errTooLarge = errors.New("comparing its transitions would pass the memory budget")

// sameTransitions reports whether an instance has the same reachable transitions under the mutant's rules. By
// induction it does if both have the same initial states, and the same steps from each state that the spec reaches.
func sameTransitions(ctx context.Context, config machine.Config, mutated *ir.Spec, maxMemory int64) (bool, error) {
	original, err := machine.New(config)
	if err != nil {
		return false, err
	}
	mutant, err := machine.New(withSpec(config, mutated))
	if err != nil {
		return false, err
	}
	c := &comparison{original: original.NewRunner(), mutant: mutant.NewRunner()}
	c.states.Forget = true
	for _, root := range config.Roots {
		// Initial values apart, the roots of one instance are alike, so a state needs only one visit.
		if same, err := c.sameStart(root); err != nil || !same {
			return false, err
		}
		for _, state := range c.states.Visit() {
			if int64(c.states.Len()) > maxMemory/bytesPerState {
				return false, errTooLarge
			}
			if ctx.Err() != nil || !c.sameSteps(state) {
				return false, nil
			}
		}
	}
	return true, nil
}

// withSpec gives the same instance of a mutant, which has the spec's constants and properties in the same order.
func withSpec(config machine.Config, mutated *ir.Spec) machine.Config {
	other := config
	other.Spec = mutated
	other.Consts = map[*ir.Const]*ir.Expr{}
	for constant, override := range config.Consts {
		other.Consts[mutated.Consts[constant.Index]] = override
	}
	other.Properties = nil
	for _, property := range config.Properties {
		other.Properties = append(other.Properties, mutated.Property(property.Name))
	}
	return other
}

// comparison walks the spec's states, breadth first.
type comparison struct {
	original, mutant *machine.Runner
	states           graphs.BreadthFirst[string, *value.State]
	key              []byte
}

func (c *comparison) reach(state *value.State) {
	c.key = state.AppendKey(c.key[:0])
	c.states.Add(string(c.key), state)
}

func (c *comparison) sameStart(root int) (bool, error) {
	ours, err := initialStates(c.original, root)
	if err != nil {
		return false, err
	}
	theirs, err := initialStates(c.mutant, root)
	if err != nil {
		return false, err
	}
	keys := slices.Sorted(maps.Keys(ours))
	for _, key := range keys {
		c.reach(ours[key])
	}
	return slices.Equal(keys, slices.Sorted(maps.Keys(theirs))), nil
}

func initialStates(r *machine.Runner, root int) (map[string]*value.State, error) {
	start, err := r.Start(root)
	if err != nil {
		return nil, err
	}
	states := map[string]*value.State{}
	for state, err := range start.States() {
		if err != nil {
			return nil, err
		}
		states[string(state.AppendKey(nil))] = state
	}
	return states, nil
}

func (c *comparison) sameSteps(state *value.State) bool {
	var ours, theirs []string
	for step := range c.original.Steps(state) {
		ours = append(ours, c.keyOf(step))
		if step.Continues() {
			c.reach(step.Next)
		}
	}
	for step := range c.mutant.Steps(state) {
		theirs = append(theirs, c.keyOf(step))
	}
	slices.Sort(ours)
	slices.Sort(theirs)
	return slices.Equal(slices.Compact(ours), slices.Compact(theirs))
}

// keyOf is equal for steps that no property can tell apart.
func (c *comparison) keyOf(step *machine.Step) string {
	rule := -1
	if step.Rule != nil {
		rule = step.Rule.Index
	}
	key := c.key[:0]
	for _, number := range []int{int(step.Kind), rule, step.Node, len(step.Emitted)} {
		key = value.AppendKey(key, value.Word(number))
	}
	for _, arg := range step.Args {
		key = value.AppendKey(key, arg)
	}
	if step.HasMessage() {
		key = value.AppendKey(key, value.Value(step.Message))
	}
	for _, event := range step.Emitted {
		key = value.AppendKey(key, value.Word(event.Kind))
		key = value.AppendKey(key, event.Fields...)
	}
	if step.Next != nil {
		key = step.Next.AppendKey(key)
	}
	c.key = key
	return string(key)
}
