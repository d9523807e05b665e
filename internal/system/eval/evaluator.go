package eval

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// MaxWork is the most loop turns and calls that one rule or one property may take in one state.
const MaxWork = 1 << 26

// Evaluator compiles and runs closures that keep their variables in it, so each goroutine needs its own.
type Evaluator struct {
	*Instance

	// Quiet answers the expression "quiet". It must not use this evaluator.
	Quiet func(*value.State) (bool, *Fault)

	frame        // the state being read
	other  frame // the state that after() swaps in
	clock  uint64
	self   int64
	root   int64
	fault  *Fault
	work   int
	effect *Effect
	choose Chooser

	slots    map[*ir.Local]*slot
	premises map[*ir.Expr]*slot // for each implies, a word that is not 0 once its premise was true
	spare    []slot
	defs     map[*ir.Def]*compiledDef
	facts    map[*ir.Def]*Reads
	inGhost  bool // compiling the branches of a ghost if

	overrides map[*ir.Const]*ir.Expr
	constants map[*ir.Const]*int64 // set only while the instance is being built
}

// frame is a state together with the stamp that marks cached results as belonging to it.
type frame struct {
	nodes    [][]value.Value
	messages []value.Message
	stamp    uint64
	bank     int
}

// slot holds a local. A value that fits in a word is kept in the word.
type slot struct {
	word       int64
	value      value.Value
	graph      *Graph
	undefined  bool
	ghost      bool // it may be undefined
	wordShaped bool
}

// New returns an evaluator for one goroutine.
func New(in *Instance) *Evaluator {
	ev := &Evaluator{
		Instance: in, other: frame{bank: 1}, work: MaxWork,
		slots: map[*ir.Local]*slot{}, defs: map[*ir.Def]*compiledDef{}, facts: map[*ir.Def]*Reads{},
		premises: map[*ir.Expr]*slot{},
	}
	ev.touch()
	for _, rule := range in.Spec.Rules {
		if rule.Kind == ir.Receive {
			for i, param := range rule.Params {
				ev.slot(param).ghost = rule.Message.Fields[i].Ghost
			}
		}
	}
	return ev
}

// SetState makes s the state that expressions read. It must be called again if s changes.
func (ev *Evaluator) SetState(s *value.State) {
	ev.nodes, ev.messages = s.Nodes, s.Messages
	ev.touch()
}

// SetNext makes s the state that after() reads.
func (ev *Evaluator) SetNext(s *value.State) {
	ev.clock++
	ev.other.nodes, ev.other.messages, ev.other.stamp = s.Nodes, s.Messages, ev.clock
}

// Advance makes the next state the current one, and keeps what is cached for it.
func (ev *Evaluator) Advance() { ev.frame, ev.other = ev.other, ev.frame }

// SetSelf sets self.
func (ev *Evaluator) SetSelf(node int) { ev.self = int64(node) }

// SetRoot sets root.
func (ev *Evaluator) SetRoot(node int) {
	ev.root = int64(node)
	ev.touch()
}

// Bind gives a local its value.
func (ev *Evaluator) Bind(local *ir.Local, v value.Value) { ev.slot(local).set(v) }

// Binder returns a quicker Bind for one local.
func (ev *Evaluator) Binder(local *ir.Local) func(value.Value) { return ev.slot(local).set }

// Cond compiles a boolean expression. The result means nothing if there is a fault.
func (ev *Evaluator) Cond(e *ir.Expr) func() (bool, *Fault) { return entry(ev, ev.cond(e)) }

// Value compiles an expression of any type but a graph.
func (ev *Evaluator) Value(e *ir.Expr) func() (value.Value, *Fault) { return entry(ev, ev.value(e)) }

// GraphOf compiles a graph. The result is good until the next evaluation.
func (ev *Evaluator) GraphOf(e *ir.Expr) func() (*Graph, *Fault) { return entry(ev, ev.graph(e)) }

// NodesWhere compiles the set of nodes for which a condition on one node is true.
func (ev *Evaluator) NodesWhere(e *ir.Expr, node *ir.Local) func() (uint64, *Fault) {
	passing, all := ev.sieve(e, node), ev.AllNodes()
	return entry(ev, func() uint64 { return passing(all) })
}

func entry[T any](ev *Evaluator, run func() T) func() (T, *Fault) {
	return func() (T, *Fault) {
		ev.begin()
		result := run()
		return result, ev.fault
	}
}

func (ev *Evaluator) begin() {
	if ev.fault != nil {
		ev.fault = nil
	}
	ev.work = MaxWork
}

// touch makes every cached result stale.
func (ev *Evaluator) touch() {
	ev.clock++
	ev.stamp = ev.clock
}

func (ev *Evaluator) slot(local *ir.Local) *slot {
	s := ev.slots[local]
	if s == nil {
		s = ev.newSlot()
		s.ghost, s.wordShaped = local.Ghost, isWord(local.Type)
		ev.slots[local] = s
	}
	return s
}

// newSlot takes slots from blocks, so that those of two goroutines do not share cache lines.
func (ev *Evaluator) newSlot() *slot {
	if len(ev.spare) == 0 {
		ev.spare = make([]slot, 32)
	}
	s := &ev.spare[0]
	ev.spare = ev.spare[1:]
	return s
}

func (ev *Evaluator) premise(implication *ir.Expr) *slot {
	if ev.premises[implication] == nil {
		ev.premises[implication] = ev.newSlot()
	}
	return ev.premises[implication]
}

// NotePremises marks each implies whose premise has been true in this evaluator.
func (ev *Evaluator) NotePremises(seen map[*ir.Expr]bool) {
	for implication, s := range ev.premises {
		if s.word != 0 {
			seen[implication] = true
		}
	}
}

func (s *slot) set(v value.Value) {
	s.word, s.undefined = v.N, v.IsUndefined()
	if !s.wordShaped {
		s.value = v
	}
}

// fail notes a fault, unless there is one already.
func (ev *Evaluator) fail(at ir.Span, format string, args ...any) {
	if ev.fault == nil {
		ev.fault = &Fault{Span: at, Reason: fmt.Sprintf(format, args...)}
	}
}

// failure is fail for a reason that is known when compiling.
func (ev *Evaluator) failure(at ir.Span, format string, args ...any) func() {
	fault := &Fault{Span: at, Reason: fmt.Sprintf(format, args...)}
	return func() {
		if ev.fault == nil {
			ev.fault = fault
		}
	}
}

// spend accounts for work, and reports whether to go on with it.
func (ev *Evaluator) spend(amount int, at *ir.Span) bool {
	ev.work -= amount
	return ev.work >= 0 || ev.giveUp(at, "evaluating this takes more than %d turns, which is the limit", MaxWork)
}

// fits reports whether a set or sequence of that size may be built.
func (ev *Evaluator) fits(size uint64, at *ir.Span) bool {
	if size > value.MaxItems {
		return ev.giveUp(at, "this has more than %d elements, which is the limit", value.MaxItems)
	}
	return ev.spend(int(size), at)
}

// kept makes a collection inside a collection costly, so that the limit on work also limits memory.
func (ev *Evaluator) kept(v value.Value, at *ir.Span) value.Value {
	const turnsPerElement = 32
	ev.spend(turnsPerElement*len(v.Items()), at)
	return v
}

func (ev *Evaluator) giveUp(at *ir.Span, format string, limit int) bool {
	if ev.fault == nil {
		ev.fault = &Fault{Span: *at, Reason: fmt.Sprintf(format, limit), Limit: true}
	}
	return false
}

// isWord reports whether N alone describes each value of the type.
func isWord(t *ir.Type) bool {
	if t.Kind == ir.OptionalType {
		return t.Elem.Kind <= ir.NodeType
	}
	return t.Kind <= ir.NodeType || t.IsNodeSet()
}
