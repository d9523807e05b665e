package eval

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Tracker is told which parts of some variables a rule reads and assigns, at its own node or among the global ones.
//
// A path selects a part by its position at each level: {2, 0} is the first field of a map's third element. The last
// position is NoPosition if it could not be found. A tracker must not keep a path.
type Tracker interface {
	Tracks(v *ir.Var) bool
	Read(v *ir.Var, path []int)
	Write(v *ir.Var, path []int)
}

// NoPosition ends the path of an index that faulted.
const NoPosition = -1

// Track has what the evaluator compiles from now on report to a tracker.
func (ev *Evaluator) Track(tracker Tracker) { ev.tracker = tracker }

func (ev *Evaluator) tracks(v *ir.Var) bool { return ev.tracker != nil && ev.tracker.Tracks(v) }

// trackedIn returns the tracked variable that an expression is, or is an element or a field of. Otherwise it is nil.
func (ev *Evaluator) trackedIn(e *ir.Expr) *ir.Var {
	for e.Op == ir.OpIndex || e.Op == ir.OpField {
		e = e.Args[0]
	}
	if (e.Op == ir.OpVar || e.Op == ir.OpGlobal) && ev.tracks(e.Var) {
		return e.Var
	}
	return nil
}

// trackedPart compiles the reading of a part of a tracked variable.
func (ev *Evaluator) trackedPart(e *ir.Expr, v *ir.Var) func() value.Value {
	var path []int
	read := ev.selection(e, &path)
	return func() value.Value {
		path = path[:0]
		part := read()
		ev.tracker.Read(v, path)
		return part
	}
}

// selection compiles a part of a variable, and appends the positions that lead to it to a path.
func (ev *Evaluator) selection(e *ir.Expr, path *[]int) func() value.Value {
	switch e.Op {
	case ir.OpGlobal:
		return ev.global(e)
	case ir.OpVar:
		return ev.part(e)
	default:
	}
	whole := ev.selection(e.Args[0], path)
	position := func(value.Value) int { return ItemOf(e) }
	if e.Op == ir.OpIndex {
		key := ev.word(e.Args[1])
		position = func(container value.Value) int { return ev.position(container, key(), e.Args[1]) }
	}
	return func() value.Value {
		container := whole()
		at := position(container)
		*path = append(*path, at)
		return container.At(at)
	}
}

// noteWrite tells the tracker of an assignment, if it wants to know.
func (ev *Evaluator) noteWrite(v *ir.Var, path []int) {
	if ev.tracks(v) {
		ev.tracker.Write(v, path)
	}
}
