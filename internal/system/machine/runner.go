package machine

import (
	"fmt"
	"iter"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// MaxInTransit is the most messages that a Runner lets a state hold.
const MaxInTransit = 1 << 14

// Runner takes steps and evaluates expressions. Each goroutine needs its own. Its iterators may be nested.
//
// A fault whose Limit is set means that the checker gave up: the caller must report unknown, not violated.
type Runner struct {
	*Machine
	ev    *eval.Evaluator
	rules []*compiledRule
	conds map[*ir.Expr]func() (bool, *eval.Fault)
	alone value.State // one node's variables, for guards
	root  int
	quiet *Runner // answers "quiet" without disturbing this runner's locals

	values map[*ir.Expr]func() (value.Value, *eval.Fault)
	graphs map[*ir.Expr]func() (*eval.Graph, *eval.Fault)
}

type compiledRule struct {
	when, assume func() (bool, *eval.Fault)
	body         func([]value.Value, eval.Chooser) eval.Effect
	params       []func(value.Value)
	sender       func(value.Value)
	args         [][]value.Value // every list of arguments, once Arguments has been asked
}

// NewRunner returns a runner whose root is the first of the instance's roots.
func (m *Machine) NewRunner() *Runner {
	r := &Runner{
		Machine: m, ev: eval.New(m.Instance), rules: make([]*compiledRule, len(m.Spec.Rules)),
		alone:  value.State{Nodes: make([][]value.Value, m.Size)},
		conds:  map[*ir.Expr]func() (bool, *eval.Fault){},
		values: map[*ir.Expr]func() (value.Value, *eval.Fault){},
		graphs: map[*ir.Expr]func() (*eval.Graph, *eval.Fault){},
	}
	r.ev.Quiet = r.quietInExpression
	r.SetRoot(m.Config.Roots[0])
	return r
}

// SetRoot sets the node that "root" stands for.
func (r *Runner) SetRoot(root int) {
	r.root = root
	r.ev.SetRoot(root)
}

// bind sets self and the rule's own names for a move.
func (r *Runner) bind(move Move) *compiledRule {
	rule := move.Rule
	compiled := r.rules[rule.Index]
	if compiled == nil {
		compiled = &compiledRule{when: r.cond(rule.When), assume: r.cond(rule.Assume), body: r.ev.Body(rule)}
		for _, param := range rule.Params {
			compiled.params = append(compiled.params, r.ev.Binder(param))
		}
		if rule.Sender != nil {
			compiled.sender = r.ev.Binder(rule.Sender)
		}
		r.rules[rule.Index] = compiled
	}
	r.ev.SetSelf(move.Node)
	args := move.Args
	if rule.Kind == ir.Receive {
		args = move.Message.Fields()
		if compiled.sender != nil {
			compiled.sender(value.Word(move.Message.From()))
		}
	}
	for i, bind := range compiled.params {
		bind(args[i])
	}
	return compiled
}

// Arguments lists every way to fill in the parameters of an input or an action, unless there are too many.
func (r *Runner) Arguments(rule *ir.Rule) ([][]value.Value, *eval.Fault) {
	if compiled := r.rules[rule.Index]; compiled != nil && compiled.args != nil {
		return compiled.args, nil
	}
	types := r.ParamTypes(rule)
	if value.CountTuples(types, value.MaxItems) > value.MaxItems {
		reason := fmt.Sprintf("the parameters of %s have more than %d combinations, which is the limit", rule.Name, value.MaxItems)
		return nil, &eval.Fault{Span: rule.Span, Reason: reason, Limit: true}
	}
	args := slices.Collect(value.Tuples(types))
	if len(args) > 0 {
		r.bind(Move{Rule: rule, Args: args[0]}).args = args
	}
	return args, nil
}

// Guard evaluates a rule's "when" on the node's variables. A guard that faults counts as true.
func (r *Runner) Guard(vars []value.Value, move Move) (bool, *eval.Fault) {
	if move.Rule.When == nil {
		return true, nil
	}
	r.alone.Nodes[move.Node] = vars
	r.ev.SetState(&r.alone)
	passed, fault := r.bind(move).when()
	return passed || fault != nil, fault
}

// Assumed evaluates a rule's "assume". One that faults counts as true.
func (r *Runner) Assumed(s *value.State, move Move) (bool, *eval.Fault) {
	if move.Rule.Assume == nil {
		return true, nil
	}
	r.ev.SetState(s)
	passed, fault := r.bind(move).assume()
	return passed || fault != nil, fault
}

// Enabled reports whether a move can be taken. With a fault it is enabled, and taking it is a faulting step.
func (r *Runner) Enabled(s *value.State, move Move) (bool, *eval.Fault) {
	switch {
	case move.HasMessage() && r.find(s, move.Message) < 0:
		return false, nil
	case move.Kind == Lose:
		return s.Lost < r.Config.Lose, nil
	case move.Kind == Duplicate:
		return s.Duplicated < r.Config.Duplicate, nil
	}
	if passed, fault := r.Guard(s.Nodes[move.Node], move); !passed || fault != nil {
		return passed, fault
	}
	return r.Assumed(s, move)
}

// Effects yields what a rule's body does to a node's variables, once for each way to make its choices.
func (r *Runner) Effects(vars []value.Value, move Move) iter.Seq[eval.Effect] {
	return func(yield func(eval.Effect) bool) {
		type pick struct{ taken, options int }
		var picks []pick
		depth := 0
		choose := func(_ *ir.Local, options []value.Value) int {
			if depth == len(picks) {
				picks = append(picks, pick{0, len(options)})
			}
			depth++
			return picks[depth-1].taken
		}
		for range value.MaxItems {
			depth = 0
			if !yield(r.bind(move).body(vars, choose)) {
				return
			}
			for len(picks) > 0 && picks[len(picks)-1].taken == picks[len(picks)-1].options-1 {
				picks = picks[:len(picks)-1]
			}
			if len(picks) == 0 {
				return
			}
			picks[len(picks)-1].taken++
		}
		reason := fmt.Sprintf("%s has more than %d ways to choose, which is the limit", move.Rule.Name, value.MaxItems)
		yield(eval.Effect{Vars: vars, Fault: &eval.Fault{Span: move.Rule.Span, Reason: reason, Limit: true}})
	}
}

// Take takes one outcome of a move, or returns nil if the move is not enabled.
func (r *Runner) Take(s *value.State, move Move, choose eval.Chooser) *Step {
	enabled, fault := r.Enabled(s, move)
	switch {
	case !enabled:
		return nil
	case fault != nil || move.Rule == nil:
		return r.apply(s, move, eval.Effect{Vars: s.Nodes[move.Node], Fault: fault})
	}
	return r.apply(s, move, r.bind(move).body(s.Nodes[move.Node], choose))
}

// Outcomes yields each step that a move can be, and none if it is not enabled.
func (r *Runner) Outcomes(s *value.State, move Move) iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		enabled, fault := r.Enabled(s, move)
		switch {
		case !enabled:
		case fault != nil || move.Rule == nil:
			yield(r.apply(s, move, eval.Effect{Vars: s.Nodes[move.Node], Fault: fault}))
		default:
			for effect := range r.Effects(s.Nodes[move.Node], move) {
				if !yield(r.apply(s, move, effect)) {
					return
				}
			}
		}
	}
}

func (r *Runner) apply(s *value.State, move Move, effect eval.Effect) *Step {
	step := &Step{Move: move, Effect: effect}
	if effect.Fault != nil {
		return step
	}
	next, taken := *s, -1
	if move.HasMessage() {
		taken = r.find(s, move.Message)
	}
	switch move.Kind {
	case Lose:
		next.Lost++
		next.Messages = r.exchange(s, taken, nil)
	case Duplicate:
		next.Duplicated++
		next.Messages = slices.Insert(slices.Clone(s.Messages), taken, move.Message)
	case ByRule:
		next.Nodes = slices.Clone(s.Nodes)
		next.Nodes[move.Node] = effect.Vars
		next.Messages = r.exchange(s, taken, effect.Sent)
	}
	if step.Cut, step.Fault = r.Outside(&next); step.Fault != nil {
		return step
	}
	if step.Cut == nil && len(next.Messages) > MaxInTransit {
		step.Fault = TooManyMessages(move, MaxInTransit)
		return step
	}
	step.Next = &next
	return step
}

// TooManyMessages is the fault of a move that takes the network past a limit.
func TooManyMessages(move Move, limit int) *eval.Fault {
	fault := &eval.Fault{Limit: true, Reason: fmt.Sprintf(
		"more than %d messages are in transit, which is the limit; if the spec sends for ever, add a guard or a bound", limit)}
	if move.Rule != nil {
		fault.Span = move.Rule.Span
	}
	return fault
}

// Outside returns the first bound that a state is outside of, or nil. A fault in any bound comes before that, so
// that the order of their declarations changes no verdict.
func (r *Runner) Outside(s *value.State) (outside *ir.Bound, _ *eval.Fault) {
	for _, bound := range r.Spec.Bounds {
		if within, fault := r.Test(bound.Cond, s); fault != nil {
			return nil, fault
		} else if !within && outside == nil {
			outside = bound
		}
	}
	return outside, nil
}

// Moves yields the moves that may be enabled in a state, in a fixed order: inputs and actions node by node, then
// the messages. A rule with too many arguments comes once, with a fault and no arguments.
func (r *Runner) Moves(s *value.State) iter.Seq2[Move, *eval.Fault] {
	return func(yield func(Move, *eval.Fault) bool) {
		for node := range s.Nodes {
			for move, fault := range r.OwnMoves(node) {
				if !yield(move, fault) {
					return
				}
			}
		}
		for message := range r.Deliverable(s) {
			move := Move{Node: message.To(), Message: message}
			for _, move.Rule = range r.Receivers(message) {
				if !yield(move, nil) {
					return
				}
			}
			move.Rule = nil
			if move.Kind = Lose; s.Lost < r.Config.Lose && !yield(move, nil) {
				return
			}
			if move.Kind = Duplicate; s.Duplicated < r.Config.Duplicate && !yield(move, nil) {
				return
			}
		}
	}
}

// OwnMoves is the part of Moves that is one node's inputs and actions.
func (r *Runner) OwnMoves(node int) iter.Seq2[Move, *eval.Fault] {
	return func(yield func(Move, *eval.Fault) bool) {
		for _, rule := range r.Spec.Rules {
			if rule.Kind == ir.Receive {
				continue
			}
			all, fault := r.Arguments(rule)
			if fault != nil && !yield(Move{Rule: rule, Node: node}, fault) {
				return
			}
			for _, args := range all {
				if !yield(Move{Rule: rule, Node: node, Args: args}, nil) {
					return
				}
			}
		}
	}
}

// Steps yields every transition from a state, those that fault or are cut by a bound too.
func (r *Runner) Steps(s *value.State) iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		for move, fault := range r.Moves(s) {
			if fault != nil {
				yield(&Step{Move: move, Effect: eval.Effect{Vars: s.Nodes[move.Node], Fault: fault}})
				return
			}
			for step := range r.Outcomes(s, move) {
				if !yield(step) {
					return
				}
			}
		}
	}
}

// Quiet reports whether no action or receive is enabled. Its only faults are limits.
func (r *Runner) Quiet(s *value.State) (bool, *eval.Fault) {
	for move, fault := range r.Moves(s) {
		if !move.Fair() {
			continue
		}
		enabled := true
		if fault == nil {
			enabled, fault = r.Guard(s.Nodes[move.Node], move)
		}
		if fault != nil && fault.Limit {
			return false, fault
		}
		if enabled {
			return false, nil
		}
	}
	return true, nil
}

// quietInExpression is Quiet for an evaluator that is in the middle of an expression.
func (r *Runner) quietInExpression(s *value.State) (bool, *eval.Fault) {
	if r.quiet == nil {
		r.quiet = r.NewRunner()
	}
	r.quiet.SetRoot(r.root)
	return r.quiet.Quiet(s)
}
