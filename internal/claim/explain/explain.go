// Package explain says in words why an expression has the value that it has. It knows no kind of property.
package explain

import (
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// maxVisits bounds the walk, since defs that call each other can unfold into a huge expression.
const maxVisits = 2000

// Explainer walks expressions and gathers the facts that give them their values. A witness is a value of a bound
// variable that decides a quantifier. Witnesses are kept until a method words them.
type Explainer struct {
	// What the explanations so far point at, for a picture to mark. They may repeat.
	Nodes    []int
	Messages []value.Message

	Span ir.Span // the smallest part of the spec that decides the latest account

	runner *machine.Runner
	names  []string
	facts  facts
	visits int

	crux     string   // the smallest part that decides the whole, with its value
	sides    string   // if the crux compares sums: a remark on what they come to
	premises []string // lines on the implications that lead to the crux
}

// New returns an explainer that evaluates with the runner, and so ends the runner's scene.
func New(runner *machine.Runner) *Explainer {
	return &Explainer{runner: runner, names: runner.Graph.Names}
}

// Why says in one or more lines why a condition has the value that it has in a scene.
func Why(runner *machine.Runner, cond *ir.Expr, scene machine.Scene) string {
	return strings.Join(New(runner).Account(cond, scene), "\n")
}

// Account says why a condition is true, is false or has no value.
func (x *Explainer) Account(cond *ir.Expr, scene machine.Scene) []string {
	return x.account(cond, view{Scene: scene})
}

// Grounds gives the facts behind a condition's value under a heading, or nothing if there are none.
func (x *Explainer) Grounds(heading string, cond *ir.Expr, scene machine.Scene) []string {
	x.why(cond, view{Scene: scene}, false)
	grounds := x.take()
	if len(grounds.witnesses)+len(grounds.now) == 0 {
		return nil
	}
	return grounds.flat(heading)
}

// NoteLocals makes witnesses of the values that a scene gives to some locals.
func (x *Explainer) NoteLocals(locals []*ir.Local, scene machine.Scene) {
	for _, local := range locals {
		x.witness(local, scene.Locals[local])
	}
}

// NoteMove makes witnesses of the node of the scene's move, and of those of its rule's names that a condition uses.
func (x *Explainer) NoteMove(cond *ir.Expr, scene machine.Scene) {
	move := scene.Move
	add(&x.facts.witnesses, "self = "+x.names[move.Node])
	x.Nodes = append(x.Nodes, move.Node)
	walker := ir.Walker{Visit: func(e *ir.Expr) {
		if e.Op != ir.OpLocal || e.Local != move.Rule.Sender && !slices.Contains(move.Rule.Params, e.Local) {
			return
		}
		if v, fault := x.value(e, view{Scene: scene}); fault == nil {
			x.witness(e.Local, v)
		}
	}}
	walker.Expr(cond)
}

// Subject words the witnesses so far as " for v = 1", or as "" if there are none, and forgets them.
func (x *Explainer) Subject() string { return x.take().subject() }
