package machine

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Scene is what an expression, or a part of one, is evaluated in.
type Scene struct {
	State  *value.State
	Next   *value.State // what after() reads, or nil
	Self   int
	Move   *Move // if set, it binds self and its rule's names, as "step ... on" does
	Locals map[*ir.Local]value.Value
}

// Look sets the scene for Holds, Value and GraphOf. Costly defs are evaluated once for a scene, however many
// expressions use them. Taking a step or testing a guard ends the scene.
func (r *Runner) Look(scene Scene) {
	r.ev.SetSelf(scene.Self)
	if scene.Move != nil && scene.Move.Rule != nil {
		r.bind(*scene.Move)
	}
	r.ev.SetState(scene.State)
	if scene.Next != nil {
		r.ev.SetNext(scene.Next)
	}
	for local, v := range scene.Locals {
		r.ev.Bind(local, v)
	}
}

// Bind gives one local a value in the scene.
func (r *Runner) Bind(local *ir.Local, v value.Value) { r.ev.Bind(local, v) }

// Holds evaluates a condition in the scene. One that faults does not hold.
func (r *Runner) Holds(e *ir.Expr) (bool, *eval.Fault) {
	holds, fault := r.cond(e)()
	return holds && fault == nil, fault
}

// Test is Holds in a scene of one state.
func (r *Runner) Test(e *ir.Expr, s *value.State) (bool, *eval.Fault) {
	r.ev.SetState(s)
	return r.Holds(e)
}

// Value evaluates an expression of any type but a graph in the scene.
func (r *Runner) Value(e *ir.Expr) (value.Value, *eval.Fault) {
	return compiledOnce(r.values, e, r.ev.Value)()
}

// GraphOf evaluates a graph in the scene. The result is good until the next evaluation.
func (r *Runner) GraphOf(e *ir.Expr) (*eval.Graph, *eval.Fault) {
	return compiledOnce(r.graphs, e, r.ev.GraphOf)()
}

// NotePremises marks each implies whose premise has been true in something that this runner evaluated.
func (r *Runner) NotePremises(seen map[*ir.Expr]bool) { r.ev.NotePremises(seen) }

// NewEvaluator returns an evaluator for properties, for callers that keep what they compile.
func (m *Machine) NewEvaluator() *eval.Evaluator {
	ev := eval.New(m.Instance)
	ev.Quiet = m.NewRunner().quietInAnyOrder
	ev.SetRoot(m.Config.Roots[0])
	return ev
}

// Sees reports whether a step property speaks of a step. None sees a fault, a cut step, a loss or a duplication.
func Sees(property *ir.Property, step *Step) bool {
	return step.Continues() && SeesMove(property, step.Move)
}

// SeesMove is Sees for a step of that move that continues.
func SeesMove(property *ir.Property, move Move) bool {
	if property.On != nil {
		return property.On == move.Rule
	}
	return move.Kind == ByRule || move.Kind.Env().Seen
}

func (r *Runner) cond(e *ir.Expr) func() (bool, *eval.Fault) {
	if e == nil {
		return nil
	}
	return compiledOnce(r.conds, e, r.ev.Cond)
}

func compiledOnce[T any](known map[*ir.Expr]T, e *ir.Expr, compile func(*ir.Expr) T) T {
	compiled, ok := known[e]
	if !ok {
		compiled = compile(e)
		known[e] = compiled
	}
	return compiled
}
