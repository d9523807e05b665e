package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// view is where a part of an expression is evaluated.
type view struct {
	machine.Scene
	after bool                 // inside after()
	shown map[*ir.Local]string // a def's parameters, which the reader knows only by their values
}

func (at view) with(local *ir.Local, v value.Value) view {
	locals := map[*ir.Local]value.Value{}
	maps.Copy(locals, at.Locals)
	locals[local] = v
	at.Locals = locals
	return at
}

func (at view) next() view {
	at.State = at.Next
	at.after = true
	return at
}

func (x *Explainer) value(e *ir.Expr, at view) (value.Value, *eval.Fault) {
	x.runner.Look(at.Scene)
	if e.Type.Kind == ir.GraphType {
		_, fault := x.runner.GraphOf(e)
		return value.Value{}, fault
	}
	return x.runner.Value(e)
}

func (x *Explainer) isTrue(e *ir.Expr, at view) bool {
	v, fault := x.value(e, at)
	return fault == nil && v.N != 0
}

func (x *Explainer) elements(e *ir.Expr, at view) []value.Value {
	v, _ := x.value(e, at)
	return x.runner.Type(e.Type).Elements(v)
}

// inside returns the view from a def's body.
func (x *Explainer) inside(call *ir.Expr, at view) view {
	inner := at
	inner.shown = map[*ir.Local]string{}
	for i, param := range call.Def.Params {
		v, _ := x.value(call.Args[i], at)
		inner = inner.with(param, v)
		inner.shown[param] = x.format(param.Type, v)
	}
	return inner
}

// named returns the view from the body of a let, and makes a witness of its name.
func (x *Explainer) named(let *ir.Expr, at view) view {
	v, _ := x.value(let.Args[0], at)
	x.witness(let.Local, v)
	return at.with(let.Local, v)
}

func (x *Explainer) format(t *ir.Type, v value.Value) string {
	if t.Kind == ir.MessageType {
		return x.runner.FormatMessage(value.Message(v))
	}
	return x.runner.Type(t).Format(v, x.names)
}

// light marks a node or a message as a witness, and returns its text.
func (x *Explainer) light(t *ir.Type, v value.Value) string {
	switch t.Kind {
	case ir.NodeType:
		x.Nodes = append(x.Nodes, int(v.N))
	case ir.MessageType:
		x.Messages = append(x.Messages, value.Message(v))
	default:
	}
	return x.format(t, v)
}

// why gathers the facts behind the value of an expression that does not fault. If it decides the whole, crux is set.
func (x *Explainer) why(e *ir.Expr, at view, decides bool) {
	x.visits++
	if x.visits > maxVisits {
		return
	}
	if e.Type.Kind == ir.GraphType {
		x.observe(at, "%s", x.edgeList(e, at))
		return
	}
	v, fault := x.value(e, at)
	if fault != nil {
		return
	}
	if decides {
		x.Span = e.Span
		x.crux = fmt.Sprintf("`%s` is %s", source(e, at), x.format(e.Type, v))
		x.sides = x.comparison(e, at)
		if at.after {
			x.crux += " after the step"
		}
	}
	switch e.Op {
	case ir.OpAnd, ir.OpOr, ir.OpImplies:
		x.connective(e, at, decides)
	case ir.OpIf:
		x.why(e.Args[0], at, false)
		x.why(x.branch(e, at), at, decides)
	case ir.OpLet:
		x.why(e.Args[0], at, false)
		x.why(e.Args[1], x.named(e, at), decides)
	case ir.OpAfter:
		x.why(e.Args[0], at.next(), decides)
	case ir.OpForall, ir.OpExists:
		x.quantifier(e, v.N != 0, at, decides)
	case ir.OpCall:
		x.call(e, v, at)
	default:
		x.operation(e, v, at)
	}
}

var comparisons = map[ir.Op]string{
	ir.OpEqual: "==", ir.OpNotEqual: "!=", ir.OpLess: "<", ir.OpLessEqual: "<=", ir.OpGreater: ">", ir.OpGreaterEqual: ">=",
}

// comparison does the reader's sums.
func (x *Explainer) comparison(e *ir.Expr, at view) string {
	worked := func(side *ir.Expr) bool {
		return side.Type.Kind == ir.IntType && (ir.OpAdd <= side.Op && side.Op <= ir.OpMaxOf || side.Op == ir.OpAfter)
	}
	if comparisons[e.Op] == "" || !slices.ContainsFunc(e.Args, worked) {
		return ""
	}
	left, _ := x.value(e.Args[0], at)
	right, _ := x.value(e.Args[1], at)
	return fmt.Sprintf(" (it comes to %d %s %d)", left.N, comparisons[e.Op], right.N)
}

func (x *Explainer) branch(conditional *ir.Expr, at view) *ir.Expr {
	if x.isTrue(conditional.Args[0], at) {
		return conditional.Args[1]
	}
	return conditional.Args[2]
}

func (x *Explainer) connective(e *ir.Expr, at view, decides bool) {
	a, b := e.Args[0], e.Args[1]
	switch {
	case x.isTrue(a, at) == (e.Op == ir.OpOr):
		x.why(a, at, decides)
	case x.isTrue(b, at) != (e.Op == ir.OpAnd):
		x.why(b, at, decides)
	case decides && e.Op == ir.OpImplies:
		outer := x.take()
		x.why(a, at, false)
		x.premises = append(x.premises, x.take().flat(fmt.Sprintf("It must hold because `%s` is true", source(a, at)))...)
		x.facts = outer
		x.why(b, at, true)
	default:
		x.why(a, at, false)
		x.why(b, at, false)
	}
}

func (x *Explainer) quantifier(e *ir.Expr, result bool, at view, decides bool) {
	domain := e.Args[0]
	body := e.Args[1]
	elements := x.elements(domain, at)
	if result == (e.Op == ir.OpExists) {
		i := slices.IndexFunc(elements, func(v value.Value) bool { return x.isTrue(body, at.with(e.Local, v)) == result })
		x.witness(e.Local, elements[i])
		x.why(body, at.with(e.Local, elements[i]), decides)
		return
	}
	if len(elements) > 0 {
		x.observe(at, "`%s` is %t for every %s in %s", source(body, at), result, e.Local.Name, source(domain, at))
	}
	x.why(domain, at, false)
}

func (x *Explainer) call(e *ir.Expr, v value.Value, at view) {
	for _, arg := range e.Args {
		x.why(arg, at, false)
	}
	reads := eval.ReadsOf(e.Def.Body)
	if len(reads.Vars)+len(reads.Kinds) == 0 && !reads.Quiet && !reads.Down {
		return
	}
	inner := x.inside(e, at)
	name := e.Def.Name
	if len(e.Args) > 0 {
		var args []string
		for _, param := range e.Def.Params {
			args = append(args, inner.shown[param])
		}
		name += "(" + strings.Join(args, ", ") + ")"
	}
	switch body := e.Def.Body; {
	case body.Op == ir.OpCount || body.Op == ir.OpSum:
		x.fold(body, v, inner, name)
	case body.Op == ir.OpSink:
		x.path(body, inner, name)
	case body.Type.Kind == ir.BoolType:
		x.why(body, inner, false)
	default:
		x.observe(at, "%s is %s", name, x.format(e.Type, v))
		x.why(body, inner, false)
	}
}

func (x *Explainer) operation(e *ir.Expr, v value.Value, at view) {
	switch e.Op {
	case ir.OpVar:
		if e.Args[0].Op != ir.OpRoot {
			x.why(e.Args[0], at, false)
		}
		node, _ := x.value(e.Args[0], at)
		x.observe(at, "node %s's %s is %s", x.light(e.Args[0].Type, node), e.Var.Name, x.format(e.Type, v))
	case ir.OpGlobal, ir.OpDown:
		x.observe(at, "%s is %s", source(e, at), x.format(e.Type, v))
	case ir.OpConst, ir.OpNodeCount, ir.OpRoot:
		x.observe(view{}, "%s is %s", source(e, at), x.format(e.Type, v))
	case ir.OpQuiet:
		x.quiet(at)
	case ir.OpBag:
		x.bag(e, v, at)
	case ir.OpCount, ir.OpSum:
		x.fold(e, v, at, source(e, at))
	case ir.OpOneOf:
		x.oneOf(e, at)
	case ir.OpSetOf, ir.OpSeqOf, ir.OpMapOf, ir.OpNeighbors, ir.OpToward, ir.OpSucc, ir.OpReaching, ir.OpBetween:
		x.observe(at, "%s is %s", source(e, at), x.format(e.Type, v))
		x.operands(e, at)
	case ir.OpSink:
		x.path(e, at, source(e, at))
	case ir.OpAcyclic, ir.OpInTree, ir.OpSpanningTree:
		x.shape(e, v.N != 0, at)
	default:
		x.operands(e, at)
	}
}

func (x *Explainer) operands(e *ir.Expr, at view) {
	for i, arg := range e.Args {
		if arg.Op != ir.OpTopology && (i == 0 || !e.Op.Binds()) {
			x.why(arg, at, false)
		}
	}
}

func (x *Explainer) quiet(at view) {
	if move, found := x.firstActivity(at.State); found {
		x.observe(at, "%s is enabled", Move(x.runner.Machine, move))
	} else {
		x.observe(at, "no action or receive is enabled")
	}
}

// firstActivity returns a move that keeps a state from being quiet.
func (x *Explainer) firstActivity(s *value.State) (machine.Move, bool) {
	unchanged := x.runner.RealState(s)
	for move, fault := range x.runner.Candidates(s, machine.Move.Internal) {
		if fault != nil {
			continue
		}
		for step := range x.runner.Outcomes(s, move) {
			fromSet := move.HasMessage() && x.runner.ChannelOf(move.Message).IsSet()
			if !fromSet || step.Fault != nil || !x.runner.RealState(step.Next).Equal(unchanged) {
				return move, true
			}
		}
	}
	return machine.Move{}, false
}

func (x *Explainer) bag(e *ir.Expr, v value.Value, at view) {
	if len(v.Items()) == 0 {
		x.observe(at, "no %s is in transit", e.Message.Name)
		return
	}
	var messages []string
	for _, message := range v.Items() {
		messages = append(messages, x.light(e.Type.Elem, message))
	}
	x.observe(at, "the network holds %s", strings.Join(abridged(messages), " and "))
}

// fold gives a count or a sum with the members that add to it.
func (x *Explainer) fold(e *ir.Expr, total value.Value, at view, name string) {
	var members []string
	for _, element := range x.elements(e.Args[0], at) {
		if term, _ := x.value(e.Args[1], at.with(e.Local, element)); term.N != 0 {
			member := x.light(e.Local.Type, element)
			if e.Local.Type.Kind == ir.NodeType {
				member = "node " + member
			}
			if e.Op == ir.OpSum {
				member = fmt.Sprintf("%d for %s", term.N, member)
			}
			members = append(members, member)
		}
	}
	if len(members) == 0 {
		x.observe(at, "%s is 0", name)
	} else {
		x.observe(at, "%s is %d (%s)", name, total.N, strings.Join(abridged(members), "; "))
	}
}

func (x *Explainer) oneOf(e *ir.Expr, at view) {
	shown := slices.DeleteFunc(slices.Clone(e.Args), func(arg *ir.Expr) bool { return !x.isTrue(arg, at) })
	if len(shown) == 0 {
		x.observe(at, "none of the conditions is true")
		shown = e.Args
	}
	for _, arg := range shown {
		if x.isTrue(arg, at) {
			x.observe(at, "`%s` is true", source(arg, at))
		}
		x.why(arg, at, false)
	}
}
