// Package follow takes the recorded steps of a trace on a machine, whose spec may have changed since.
package follow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/trace/codec"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// Follower takes a trace's steps on a machine, matching by name. The machine's spec need not be the trace's: what
// only the trace has is passed over, and what only the spec has is guessed.
type Follower struct {
	codec.Codec
	Guesses *Guesses
	runner  *machine.Runner
}

// New returns a follower that has made no guess yet.
func New(m *machine.Machine) Follower {
	return Follower{Codec: codec.Codec{Machine: m}, Guesses: &Guesses{}, runner: m.NewRunner()}
}

// StopWhen ends a slow step once stopped returns true, with a fault whose Limit is set.
func (f Follower) StopWhen(stopped func() bool) { f.runner.StopWhen(stopped) }

func (f Follower) node(name string) (int, error) {
	if node := slices.Index(f.Graph.Names, name); node >= 0 {
		return node, nil
	}
	return 0, fmt.Errorf("there is no node %q", name)
}

// Take takes a recorded step. Its error says why that is not possible.
func (f Follower) Take(s *value.State, recorded *tracefile.Step) (*machine.Step, error) {
	moves, err := f.moves(s, recorded)
	var steps []*machine.Step
	for _, move := range moves {
		outcomes, refusal := f.outcomes(s, move, recorded)
		steps = append(steps, outcomes...)
		err = cmp.Or(err, refusal)
	}
	if len(steps) == 0 {
		return nil, err
	}
	if len(steps) > 1 { // the first guess is one that does what the recorded step did
		likeliest := max(0, slices.IndexFunc(steps, func(step *machine.Step) bool { return f.agrees(step, recorded) }))
		steps[0], steps[likeliest] = steps[likeliest], steps[0]
	}
	return steps[f.Guesses.pick(len(steps))], nil
}

// moves lists at least one move that the recorded step can stand for.
func (f Follower) moves(s *value.State, recorded *tracefile.Step) ([]machine.Move, error) {
	node, err := f.node(recorded.Node)
	if err != nil {
		return nil, err
	}
	move := machine.Move{Node: node}
	if fault := machine.EnvFaultNamed(recorded.Kind); fault != nil && fault.Kind != machine.Twin {
		move.Kind = fault.Kind
	} else {
		move.Rule = f.Spec.Rule(recorded.Rule)
		if move.Rule == nil {
			return nil, fmt.Errorf("the spec has no rule %q", recorded.Rule)
		}
		if recorded.Kept && move.Rule.Kind == ir.Receive {
			move.Kind = machine.Twin
		}
	}
	switch {
	case move.HasMessage() && recorded.Message == nil:
		return nil, errors.New("it needs a message, and the trace gives none")
	case !move.HasMessage() && recorded.Message != nil:
		return nil, fmt.Errorf("%s does not receive a message", move.Name())
	case move.Kind == machine.Crash:
		return []machine.Move{move}, nil
	case !move.HasMessage():
		return f.withArguments(move, recorded.Args)
	case move.Rule != nil && move.Rule.Message.Name != recorded.Message.Kind:
		return nil, fmt.Errorf("%s receives %s, not %s", move.Rule.Name, move.Rule.Message.Name, recorded.Message.Kind)
	}
	return f.withMessage(s, move, recorded.Message)
}

// withArguments fills in the parameters. One that the trace lacks takes each value of its type.
func (f Follower) withArguments(move machine.Move, args []tracefile.Binding) ([]machine.Move, error) {
	types := f.ParamTypes(move.Rule)
	options := make([][]value.Value, len(types))
	combinations := 1
	for i, param := range move.Rule.Params {
		at := slices.IndexFunc(args, func(arg tracefile.Binding) bool { return arg.Name == param.Name })
		if at < 0 && len(args) == len(types) {
			at = i // it was renamed
		}
		if at < 0 {
			combinations *= types[i].Count(value.MaxItems)
			if combinations == 0 || combinations > value.MaxItems {
				f.Guesses.partial = f.Guesses.partial || combinations > 0
				return nil, fmt.Errorf("the trace gives no value for the parameter %s", param.Name)
			}
			options[i] = types[i].Values()
			continue
		}
		arg, err := f.Decode(types[i], args[at].Value, false)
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

func (f Follower) withMessage(s *value.State, move machine.Move, wanted *tracefile.Message) ([]machine.Move, error) {
	for _, ghostsToo := range []bool{true, false} {
		var moves []machine.Move
		for move.Message = range f.Deliverable(s) {
			if move.Message.To() == move.Node && f.resembles(move.Message, wanted, ghostsToo) {
				moves = append(moves, move)
			}
		}
		if len(moves) > 0 {
			return moves, nil
		}
	}
	queued := func(m value.Message) bool { return f.resembles(m, wanted, false) && f.ChannelOf(m).IsFifo() }
	if slices.ContainsFunc(s.Messages, queued) {
		return nil, fmt.Errorf("%s is not at the head of its queue", describe(wanted))
	}
	for _, other := range s.Messages {
		if f.Spec.Messages[other.Kind()].Name == wanted.Kind {
			return nil, fmt.Errorf("%s is not in transit, though %s is", describe(wanted), describe(new(f.Message(other))))
		}
	}
	return nil, fmt.Errorf("%s is not in transit", describe(wanted))
}

// resembles compares the fields that both messages have.
func (f Follower) resembles(message value.Message, wanted *tracefile.Message, ghostsToo bool) bool {
	kind := f.Spec.Messages[message.Kind()]
	if kind.Name != wanted.Kind || f.Name(message.From()) != wanted.From || f.Name(message.To()) != wanted.To {
		return false
	}
	for i, field := range kind.Fields {
		raw, present := wanted.Fields[field.Name]
		compared := present && (!field.Ghost || ghostsToo && f.Ghosts.HoldsField(kind, i))
		if compared && !f.Equal(f.Type(field.Type), message.Fields()[i], raw) {
			return false
		}
	}
	return true
}

func describe(m *tracefile.Message) string {
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(m.Fields)) {
		fields = append(fields, name+" = "+jsonvalue.Brief(m.Fields[name]))
	}
	content := m.Kind
	if len(fields) > 0 {
		content += "(" + strings.Join(fields, ", ") + ")"
	}
	return fmt.Sprintf("%s from %s to %s", content, m.From, m.To)
}

// outcomes lists the steps that a move can be with the recorded choices, or says why there is none.
func (f Follower) outcomes(s *value.State, move machine.Move, recorded *tracefile.Step) (steps []*machine.Step, err error) {
	for free := (&Guesses{}); ; {
		f.Guesses.tried++
		step, refusal := f.outcome(s, move, recorded, free)
		err = cmp.Or(err, refusal)
		if refusal == nil {
			steps = append(steps, step)
		}
		if !free.Next() {
			f.Guesses.partial = f.Guesses.partial || !free.Complete()
			return steps, err
		}
	}
}

// outcome takes a move with the recorded choices, and guesses those that the trace lacks.
func (f Follower) outcome(s *value.State, move machine.Move, recorded *tracefile.Step, free *Guesses) (*machine.Step, error) {
	unused := slices.Clone(recorded.Choices)
	var err error
	step := f.runner.Take(s, move, func(local *ir.Local, options []value.Value) int {
		at := slices.IndexFunc(unused, func(choice tracefile.Binding) bool { return choice.Name == local.Name })
		if at < 0 {
			return free.pick(len(options))
		}
		wanted := unused[at].Value
		unused = slices.Delete(unused, at, at+1)
		option := slices.IndexFunc(options, func(v value.Value) bool { return f.Equal(f.Type(local.Type), v, wanted) })
		if option < 0 && err == nil {
			err = fmt.Errorf("%s cannot choose %s = %s", move.Rule.Name, local.Name, jsonvalue.Brief(wanted))
		}
		return max(option, 0)
	})
	if step == nil {
		return nil, cmp.Or(err, f.whyDisabled(s, move))
	}
	if err == nil && step.Cut != nil {
		err = fmt.Errorf("it leaves the bound %s", step.Cut.Name)
	}
	return step, err
}

func (f Follower) agrees(step *machine.Step, recorded *tracefile.Step) bool {
	if recorded.State == nil || step.Fault != nil {
		return recorded.State == nil && step.Fault != nil
	}
	resembles := func(m value.Message, wanted tracefile.Message) bool { return f.resembles(m, &wanted, false) }
	return f.differences(f.Spec.Vars, step.Next.Nodes[step.Node], recorded.State.Nodes[step.Node], step.Node) == 0 &&
		f.differences(f.Spec.Globals, step.Next.Globals, recorded.State.Globals, step.Node) == 0 &&
		slices.EqualFunc(step.Entered(), recorded.Sent, resembles)
}
