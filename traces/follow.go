package traces

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/ir"
	"github.com/arrowcheck/arrowcheck/internal/judge"
	"github.com/arrowcheck/arrowcheck/internal/machine"
	"github.com/arrowcheck/arrowcheck/internal/value"
)

// follower takes a trace's steps on a machine, matching by name. The machine's spec need not be the trace's: what
// only one of them has is passed over.
type follower struct {
	codec
	runner *machine.Runner
}

func newFollower(m *machine.Machine) follower { return follower{codec{m}, m.NewRunner()} }

func (f follower) node(name string) (int, error) {
	if node := slices.Index(f.Graph.Names, name); node >= 0 {
		return node, nil
	}
	return 0, fmt.Errorf("there is no node %q", name)
}

// start returns the initial state that is nearest to the recorded one. If anywhere is set, it returns the recorded
// state itself, in which variables that it lacks have an initial value.
func (f follower) start(recorded *State, anywhere bool) (*value.State, error) {
	if len(recorded.Nodes) != f.Size {
		return nil, fmt.Errorf("the first state has %d nodes, not %d", len(recorded.Nodes), f.Size)
	}
	start, err := f.runner.Start(f.Config.Roots[0])
	if err != nil {
		return nil, err
	}
	state := &value.State{Nodes: make([][]value.Value, f.Size)}
	for node, row := range recorded.Nodes {
		for i, v := range f.Spec.Vars {
			options := start.Options(node, i)
			chosen := options[0]
			if raw, present := row[v.Name]; present && f.Ghosts.HoldsVar(v) {
				stored, err := f.decode(f.VarTypes[i], raw, v.Ghost)
				if err != nil && anywhere {
					return nil, fmt.Errorf("node %s's %s in the first state: %w", f.name(node), v.Name, err)
				}
				if err == nil && (anywhere || slices.ContainsFunc(options, func(o value.Value) bool { return value.Equal(o, stored) })) {
					chosen = stored
				}
			}
			state.Nodes[node] = append(state.Nodes[node], chosen)
		}
	}
	if anywhere {
		err = f.fillNetwork(state, recorded)
	}
	return state, err
}

func (f follower) fillNetwork(state *value.State, recorded *State) error {
	for _, message := range recorded.Messages {
		decoded, err := f.decodeMessage(message)
		if err != nil {
			return fmt.Errorf("a message in the first state: %w", err)
		}
		state.Messages = append(state.Messages, decoded)
	}
	f.SortMessages(state.Messages)
	state.Lost, state.Duplicated = recorded.Lost, recorded.Duplicated
	return nil
}

func (f follower) decodeMessage(message Message) (value.Message, error) {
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
		if raw, present := message.Fields[field.Name]; !field.Ghost || present && f.Ghosts.HoldsField(kind, i) {
			var err error
			if fields[i], err = f.decode(f.Type(field.Type), raw, field.Ghost); err != nil {
				return value.Message{}, fmt.Errorf("%s.%s: %w", kind.Name, field.Name, err)
			}
		}
	}
	return value.NewMessage(index, from, to, fields...), nil
}

// take takes a recorded step. Its error says why that is not possible.
func (f follower) take(s *value.State, recorded *Step) (*machine.Step, error) {
	moves, err := f.moves(s, recorded)
	if err != nil {
		return nil, err
	}
	for _, move := range moves {
		var step *machine.Step
		if step, err = f.outcome(s, move, recorded); err == nil {
			return step, nil
		}
	}
	return nil, err
}

// moves lists at least one move that the recorded step can stand for, the likeliest first.
func (f follower) moves(s *value.State, recorded *Step) ([]machine.Move, error) {
	node, err := f.node(recorded.Node)
	if err != nil {
		return nil, err
	}
	move := machine.Move{Node: node}
	for kind, name := range networkFaults {
		if recorded.Kind == name {
			move.Kind = kind
		}
	}
	if move.Kind == machine.ByRule {
		if move.Rule = f.Spec.Rule(recorded.Rule); move.Rule == nil {
			return nil, fmt.Errorf("the spec has no rule %q", recorded.Rule)
		}
	}
	switch {
	case move.HasMessage() && recorded.Message == nil:
		return nil, errors.New("it needs a message, and the trace gives none")
	case !move.HasMessage() && recorded.Message != nil:
		return nil, fmt.Errorf("%s does not receive a message", move.Rule.Name)
	case !move.HasMessage():
		return f.withArguments(move, recorded.Args)
	case move.Rule != nil && move.Rule.Message.Name != recorded.Message.Kind:
		return nil, fmt.Errorf("%s receives %s, not %s", move.Rule.Name, move.Rule.Message.Name, recorded.Message.Kind)
	}
	return f.withMessage(s, move, recorded.Message)
}

// withArguments fills in the parameters. One that the trace lacks takes each value of its type.
func (f follower) withArguments(move machine.Move, args []Binding) ([]machine.Move, error) {
	types := f.ParamTypes(move.Rule)
	options, combinations := make([][]value.Value, len(types)), 1
	for i, param := range move.Rule.Params {
		at := slices.IndexFunc(args, func(arg Binding) bool { return arg.Name == param.Name })
		if at < 0 && len(args) == len(types) {
			at = i // it was renamed
		}
		if at < 0 {
			if combinations *= types[i].Count(value.MaxItems); combinations == 0 || combinations > value.MaxItems {
				return nil, fmt.Errorf("the trace gives no value for the parameter %s", param.Name)
			}
			options[i] = types[i].Values()
			continue
		}
		arg, err := f.decode(types[i], args[at].Value, false)
		if err != nil {
			return nil, fmt.Errorf("the parameter %s: %w", param.Name, err)
		}
		options[i] = []value.Value{arg}
	}
	var moves []machine.Move
	for move.Args = range value.Product(options) {
		moves = append(moves, move)
	}
	return moves, nil
}

func (f follower) withMessage(s *value.State, move machine.Move, wanted *Message) ([]machine.Move, error) {
	var moves []machine.Move
	for move.Message = range f.Deliverable(s) {
		switch {
		case move.Message.To() != move.Node || !f.resembles(move.Message, wanted, false):
		case f.resembles(move.Message, wanted, true):
			moves = slices.Insert(moves, 0, move)
		default:
			moves = append(moves, move)
		}
	}
	if len(moves) > 0 {
		return moves, nil
	}
	if slices.ContainsFunc(s.Messages, func(m value.Message) bool { return f.resembles(m, wanted, false) }) && f.Config.Fifo {
		return nil, fmt.Errorf("%s is not at the head of its queue", wanted.describe())
	}
	return nil, fmt.Errorf("%s is not in transit", wanted.describe())
}

// resembles compares the fields that both messages have.
func (f follower) resembles(message value.Message, wanted *Message, ghostsToo bool) bool {
	kind := f.Spec.Messages[message.Kind()]
	if kind.Name != wanted.Kind || f.name(message.From()) != wanted.From || f.name(message.To()) != wanted.To {
		return false
	}
	for i, field := range kind.Fields {
		raw, present := wanted.Fields[field.Name]
		compared := present && (!field.Ghost || ghostsToo && f.Ghosts.HoldsField(kind, i))
		if compared && !f.equal(f.Type(field.Type), message.Fields()[i], raw) {
			return false
		}
	}
	return true
}

func (m *Message) describe() string {
	description := fmt.Sprintf("%s from %s to %s", m.Kind, m.From, m.To)
	for i, name := range slices.Sorted(maps.Keys(m.Fields)) {
		description += fmt.Sprintf("%s%s = %.60s", []string{" with ", " and "}[min(i, 1)], name, compact(m.Fields[name]))
	}
	return description
}

// outcome takes a move with the recorded choices.
func (f follower) outcome(s *value.State, move machine.Move, recorded *Step) (*machine.Step, error) {
	unused, free := slices.Clone(recorded.Choices), false
	var err error
	step := f.runner.Take(s, move, func(local *ir.Local, options []value.Value) int {
		at := slices.IndexFunc(unused, func(choice Binding) bool { return choice.Name == local.Name })
		if at < 0 {
			free = true
			return 0
		}
		wanted := unused[at].Value
		unused = slices.Delete(unused, at, at+1)
		option := slices.IndexFunc(options, func(v value.Value) bool { return f.equal(f.Type(local.Type), v, wanted) })
		if option < 0 && err == nil {
			err = fmt.Errorf("%s cannot choose %s = %.60s", move.Rule.Name, local.Name, compact(wanted))
		}
		return max(option, 0)
	})
	if step == nil {
		return nil, f.whyDisabled(s, move)
	}
	if free && err == nil {
		step = f.closest(s, step, recorded)
	}
	if err == nil && step.Cut != nil {
		err = fmt.Errorf("it leaves the bound %s", step.Cut.Name)
	}
	return step, err
}

// closest settles choices that the trace lacks: it prefers an outcome that does what the recorded step did.
func (f follower) closest(s *value.State, fallback *machine.Step, recorded *Step) *machine.Step {
	for step := range f.runner.Outcomes(s, fallback.Move) {
		if recorded.State == nil && step.Fault != nil {
			return step
		}
		if recorded.State != nil && step.Continues() && f.agrees(step, recorded) {
			return step
		}
	}
	return fallback
}

func (f follower) agrees(step *machine.Step, recorded *Step) bool {
	for i, v := range f.Spec.Vars {
		if raw, present := recorded.State.Nodes[step.Node][v.Name]; present && !v.Ghost && !f.equal(f.VarTypes[i], step.Vars[i], raw) {
			return false
		}
	}
	return slices.EqualFunc(step.Sent, recorded.Sent, func(m value.Message, wanted Message) bool { return f.resembles(m, &wanted, false) })
}

func (f follower) whyDisabled(s *value.State, move machine.Move) error {
	if move.Rule == nil {
		return fmt.Errorf("the network may not %s another message", networkFaults[move.Kind])
	}
	guard := move.Rule.When
	if passed, _ := f.runner.Guard(s.Nodes[move.Node], move); passed {
		guard = move.Rule.Assume
	}
	why := judge.Why(f.runner, guard, machine.Scene{State: s, Move: &move, Self: move.Node})
	return fmt.Errorf("%s is disabled at node %s by %s. %s", move.Rule.Name, f.name(move.Node), guard.Span, strings.TrimSuffix(why, "."))
}
