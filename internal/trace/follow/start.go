package follow

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// Start returns an initial state that has the recorded values wherever the spec allows them. If anywhere is set, it
// returns the recorded state itself.
func (f Follower) Start(recorded *tracefile.State, anywhere bool) (*value.State, error) {
	start, err := f.runner.Start(f.Config.Roots[0])
	if err != nil {
		return nil, err
	}
	if anywhere {
		return f.decodeState(start, recorded)
	}
	if state := f.unchanged(start, recorded); state != nil {
		return state, nil
	}
	var picks []int
	for node, row := range recorded.Nodes {
		if effects := start.Inits(node); effects != nil {
			picks = append(picks, f.pickInit(effects, node, recorded))
			continue
		}
		for i, v := range f.Spec.Vars {
			picks = append(picks, f.among(start.Options(node, i), v, row[v.Name]))
		}
	}
	for i, v := range f.Spec.Globals {
		picks = append(picks, f.among(start.GlobalOptions(i), v, recorded.Globals[v.Name]))
	}
	state, err := start.At(picks)
	if state == nil && err == nil {
		return nil, ErrNotInitial
	}
	return state, err
}

// ErrNotInitial is the error of [Follower.Start] for values that the spec allows one by one, but not together.
var ErrNotInitial = errors.New("the spec's `initially` rules it out")

// unchanged returns the recorded state if it is complete and still initial, and otherwise nil. Only that tells apart
// two runs of an init block that differ in what is discarded.
func (f Follower) unchanged(start *machine.Start, recorded *tracefile.State) *value.State {
	if start.Plain() {
		return nil
	}
	f.Guesses = &Guesses{}
	state, err := f.decodeState(start, recorded)
	if err != nil || len(f.Guesses.answers) > 0 || !start.Includes(state) {
		return nil
	}
	return state
}

// among returns the place of the recorded value among the options, and else guesses one.
func (f Follower) among(options []value.Value, v *ir.Var, raw json.RawMessage) int {
	if !f.Ghosts.HoldsVar(v) {
		return 0
	}
	if at := slices.IndexFunc(options, func(option value.Value) bool { return f.Equal(f.TypeOf(v), option, raw) }); at >= 0 {
		return at
	}
	return f.Guesses.pick(len(options))
}

// pickInit guesses among the runs of a node's init block that agree with the trace in the most variables.
func (f Follower) pickInit(effects []eval.Effect, node int, recorded *tracefile.State) int {
	var best []int
	fewest := math.MaxInt
	for i, effect := range effects {
		differences := f.differences(f.Spec.Vars, effect.Vars, recorded.Nodes[node], node)
		if differences < fewest {
			fewest = differences
			best = nil
		}
		if differences == fewest {
			best = append(best, i)
		}
	}
	return best[f.Guesses.pick(len(best))]
}

// differences counts the variables, ghosts aside, whose recorded value is another.
func (f Follower) differences(vars []*ir.Var, values []value.Value, recorded map[string]json.RawMessage, node int) (count int) {
	for i, v := range vars {
		raw, present := recorded[v.Name]
		if present && !v.Ghost && f.Plays(node, v.Role) && !f.Equal(f.TypeOf(v), values[i], raw) {
			count++
		}
	}
	return count
}

// decodeState reads a state that need not be reachable. What the machine does not hold keeps its declared value.
func (f Follower) decodeState(start *machine.Start, recorded *tracefile.State) (state *value.State, err error) {
	state = &value.State{Nodes: make([][]value.Value, f.Size)}
	for node, row := range recorded.Nodes {
		for i, v := range f.Spec.Vars {
			held := start.Options(node, i)[0]
			if f.Has(node, v) {
				held, err = f.any(f.VarTypes[i], row[v.Name], v.Ghost)
			}
			if err != nil {
				return nil, fmt.Errorf("node %s's %s: %w", f.Name(node), v.Name, err)
			}
			state.Nodes[node] = append(state.Nodes[node], held)
		}
	}
	for i, v := range f.Spec.Globals {
		held := start.GlobalOptions(i)[0]
		if f.Ghosts.HoldsVar(v) {
			held, err = f.any(f.GlobalTypes[i], recorded.Globals[v.Name], v.Ghost)
		}
		if err != nil {
			return nil, fmt.Errorf("the global %s: %w", v.Name, err)
		}
		state.Globals = append(state.Globals, held)
	}
	return state, f.fillEnvironment(state, recorded)
}

// any returns the recorded value or, if there is none, guesses one of the type.
func (f Follower) any(t *value.Type, raw json.RawMessage, ghost bool) (value.Value, error) {
	if raw != nil {
		return f.Decode(t, raw, ghost)
	}
	count := t.Count(maxGuesses)
	if count == 0 || count > maxGuesses {
		f.Guesses.partial = f.Guesses.partial || count > 0
		return value.Value{}, errors.New("the trace gives no value")
	}
	return t.Values()[f.Guesses.pick(count)], nil
}

func (f Follower) fillEnvironment(state *value.State, recorded *tracefile.State) error {
	for _, message := range recorded.Messages {
		decoded, err := f.decodeMessage(message)
		if err != nil {
			return fmt.Errorf("a message: %w", err)
		}
		state.Messages = append(state.Messages, decoded)
	}
	f.SortMessages(state.Messages)
	for _, name := range recorded.Down {
		node, err := f.node(name)
		if err != nil {
			return err
		}
		state.Down = state.Down.With(node)
	}
	state.Lost = recorded.Lost
	state.Duplicated = recorded.Duplicated
	state.Crashed = recorded.Crashed
	return nil
}

func (f Follower) decodeMessage(message tracefile.Message) (value.Message, error) {
	index := slices.IndexFunc(f.Spec.Messages, func(kind *ir.Message) bool { return kind.Name == message.Kind })
	if index < 0 {
		return value.Message{}, fmt.Errorf("there is no message %q", message.Kind)
	}
	from, fromErr := f.node(message.From)
	to, toErr := f.node(message.To)
	if err := errors.Join(fromErr, toErr); err != nil {
		return value.Message{}, err
	}
	kind := f.Spec.Messages[index]
	fields := slices.Repeat([]value.Value{value.Undefined}, len(kind.Fields))
	for i, field := range kind.Fields {
		if f.Ghosts.HoldsField(kind, i) {
			var err error
			if fields[i], err = f.any(f.Type(field.Type), message.Fields[field.Name], field.Ghost); err != nil {
				return value.Message{}, fmt.Errorf("%s.%s: %w", kind.Name, field.Name, err)
			}
		}
	}
	return value.NewMessage(index, from, to, fields...), nil
}
