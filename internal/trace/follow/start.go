package follow

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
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
	state := &value.State{Nodes: make([][]value.Value, f.Size)}
	for node, row := range recorded.Nodes {
		state.Nodes[node] = make([]value.Value, len(f.Spec.Vars))
		for i, v := range f.Spec.Vars {
			switch {
			case !f.Ghosts.HoldsVar(v):
				state.Nodes[node][i] = start.Options(node, i)[0]
			case !anywhere:
				state.Nodes[node][i] = f.among(start.Options(node, i), f.VarTypes[i], row[v.Name])
			default:
				if state.Nodes[node][i], err = f.any(f.VarTypes[i], row[v.Name], v.Ghost); err != nil {
					return nil, fmt.Errorf("node %s's %s: %w", f.Name(node), v.Name, err)
				}
			}
		}
	}
	if anywhere {
		err = f.fillNetwork(state, recorded)
	}
	return state, err
}

// among returns the recorded value if it is one of the options, and else guesses one.
func (f Follower) among(options []value.Value, t *value.Type, raw json.RawMessage) value.Value {
	if at := slices.IndexFunc(options, func(v value.Value) bool { return f.Equal(t, v, raw) }); at >= 0 {
		return options[at]
	}
	return options[f.Guesses.pick(len(options))]
}

// any returns the recorded value or, if there is none, guesses one of the type.
func (f Follower) any(t *value.Type, raw json.RawMessage, ghost bool) (value.Value, error) {
	if raw != nil {
		return f.Decode(t, raw, ghost)
	}
	count := t.Count(maxGuesses)
	if count == 0 || count > maxGuesses {
		f.Guesses.partial = count > 0
		return value.Value{}, errors.New("the trace gives no value")
	}
	return t.Values()[f.Guesses.pick(count)], nil
}

func (f Follower) fillNetwork(state *value.State, recorded *tracefile.State) error {
	for _, message := range recorded.Messages {
		decoded, err := f.decodeMessage(message)
		if err != nil {
			return fmt.Errorf("a message: %w", err)
		}
		state.Messages = append(state.Messages, decoded)
	}
	f.SortMessages(state.Messages)
	state.Lost, state.Duplicated = recorded.Lost, recorded.Duplicated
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
