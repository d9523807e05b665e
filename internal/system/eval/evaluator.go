package eval

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Evaluator compiles and runs closures that keep their variables in it, so each goroutine needs its own.
type Evaluator struct {
	*Instance

	// Quiet answers the expression "quiet". It must not use this evaluator.
	Quiet func(*value.State) (bool, *Fault)

	frame       // the state being read
	other frame // the state that after() swaps in
	clock uint64
	self  int64
	root  int64
	fault *Fault
	meter

	ledger *ledger // or nil
	topics uint64  // that the running evaluation has read so far: see ledger

	// What a running body needs.
	effect   *Effect
	choose   Chooser
	returned bool // a return statement is skipping the rest of its proc or rule

	slots    map[*ir.Local]*slot
	premises map[*ir.Expr]*slot // for each implies, a word that is not 0 once its premise was true
	spare    []slot
	defs     map[*ir.Def]*compiledDef
	facts    map[*ir.Def]*Reads
	tracker  Tracker // or nil
	inGhost  bool    // compiling the branches of a ghost if

	overrides Overrides
	constants map[*ir.Const]*value.Value // set only while the instance is being built
}

// frame is a state together with the stamp that marks cached results as belonging to it.
type frame struct {
	nodes    [][]value.Value
	globals  []value.Value
	messages []value.Message
	down     value.NodeSet
	stamp    uint64
	bank     int
}

func (f *frame) show(s *value.State) {
	f.nodes = s.Nodes
	f.globals = s.Globals
	f.messages = s.Messages
	f.down = s.Down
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
		Instance: in, other: frame{bank: 1}, meter: meter{reserve: MaxWork},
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
	ev.show(s)
	ev.touch()
}

// SetNext makes s the state that after() reads.
func (ev *Evaluator) SetNext(s *value.State) {
	ev.clock++
	ev.other.show(s)
	ev.other.stamp = ev.clock
}

// Advance makes the next state the current one, and keeps what is cached for it.
func (ev *Evaluator) Advance() {
	if ev.ledger != nil {
		ev.noteStep()
	}
	ev.frame, ev.other = ev.other, ev.frame
}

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
	passing := ev.keptSieve(e, node)
	all := ev.AllNodes()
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
	ev.rewind()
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
		s.ghost = local.Ghost
		s.wordShaped = isWord(local.Type)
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
	s.word = v.N
	s.undefined = v.IsUndefined()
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

// isWord reports whether N alone describes each value of the type.
func isWord(t *ir.Type) bool {
	if t.Kind == ir.OptionalType {
		return t.Elem.Kind <= ir.NodeType
	}
	return t.Kind <= ir.NodeType || t.IsNodeSet()
}
