package machine

import (
	"fmt"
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
	root  int
	among *value.NodeSet // the nodes that may crash under this root, once known

	helper  *Runner      // see aside
	tracker eval.Tracker // or nil
	stopped func() bool
	full    []bool // by channel: it has turned a send away

	initials map[*ir.Var]func() ([]value.Value, *eval.Fault)

	values map[*ir.Expr]func() (value.Value, *eval.Fault)
	graphs map[*ir.Expr]func() (*eval.Graph, *eval.Fault)
}

type compiledRule struct {
	when, assume func() (bool, *eval.Fault)
	body         eval.Body
	params       []func(value.Value)
	sender       func(value.Value)
	args         [][]value.Value // every list of arguments, once Arguments has been asked
}

// NewRunner returns a runner whose root is the first of the instance's roots.
func (m *Machine) NewRunner() *Runner {
	r := &Runner{
		Machine: m, ev: eval.New(m.Instance), rules: make([]*compiledRule, len(m.Spec.Rules)),
		full:     make([]bool, len(m.Channels)),
		initials: map[*ir.Var]func() ([]value.Value, *eval.Fault){},
		conds:    map[*ir.Expr]func() (bool, *eval.Fault){},
		values:   map[*ir.Expr]func() (value.Value, *eval.Fault){},
		graphs:   map[*ir.Expr]func() (*eval.Graph, *eval.Fault){},
	}
	r.ev.Quiet = func(s *value.State) (bool, *eval.Fault) { return r.aside().quietInAnyOrder(s) }
	r.SetRoot(m.Config.Roots[0])
	return r
}

// SetRoot sets the node that "root" stands for.
func (r *Runner) SetRoot(root int) {
	if root != r.root {
		r.among = nil
	}
	r.root = root
	r.ev.SetRoot(root)
}

// StopWhen has the runner call stopped about once in each millisecond of work. While that returns true, every
// evaluation ends at once, with a fault whose Limit and Stopped are set. Nil turns this off.
func (r *Runner) StopWhen(stopped func() bool) {
	r.stopped = stopped
	r.ev.StopWhen(stopped)
}

// Track has a new runner tell a tracker which parts of variables its guards, discards and effects touch.
func (r *Runner) Track(tracker eval.Tracker) {
	r.tracker = tracker
	r.ev.Track(tracker)
}

// aside returns a runner that can work while this one is in the middle of an expression.
func (r *Runner) aside() *Runner {
	if r.helper == nil {
		r.helper = r.NewRunner()
	}
	r.helper.SetRoot(r.root)
	r.helper.StopWhen(r.stopped)
	return r.helper
}

// FullChannels lists the channels that have turned a send away, by losing or by refusing it, in any step that this
// runner has tried, or in an init block.
func (r *Runner) FullChannels() (full []*Channel) {
	for i, channel := range r.Channels {
		if r.full[i] {
			full = append(full, channel)
		}
	}
	return full
}

// bind sets self and the rule's own names for a move.
func (r *Runner) bind(move Move) *compiledRule {
	rule := move.Rule
	compiled := r.rules[rule.Index]
	if compiled == nil {
		compiled = &compiledRule{when: r.cond(rule.When), assume: r.cond(rule.Assume), body: r.ev.Body(rule.Body)}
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

// Guard reports whether the move's node can take its rule, as far as that node can tell: it has the rule's role, it is
// up (or down, for a restart), and "when" is true. Of the state it reads only that node's variables, the global ones
// and Down. A guard that faults counts as true.
func (r *Runner) Guard(s *value.State, move Move) (bool, *eval.Fault) {
	if !r.Offers(s, move.Rule, move.Node) {
		return false, nil
	}
	if move.Rule.When == nil {
		return true, nil
	}
	r.ev.SetState(s)
	passed, fault := r.bind(move).when()
	return passed || fault != nil, fault
}

// Offers is Guard without the rule's "when".
func (m *Machine) Offers(s *value.State, rule *ir.Rule, node int) bool {
	return s.Down.Has(node) == rule.Restart && m.Plays(node, rule.Role)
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
