package judge

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Reason says why an execution shows what it does.
type Reason struct {
	Lines    []string
	Span     ir.Span // the part of the spec that decides it
	State    int     // the state that the witnesses belong to
	Nodes    []int   // ascending
	Messages []value.Message
}

// Explain gives the reason for what Decide found.
func Explain(e *execution.Execution, property *ir.Property, finding *Finding) Reason {
	x := &explainer{judge: judge{Execution: e, runner: e.NewRunner()}, names: e.Machine.Graph.Names}
	x.reason.State = finding.Steps
	switch {
	case finding.tracker != nil:
		x.reason.Span = property.Span
		x.difference(finding.tracker, e.State(finding.Steps))
	case finding.cond == nil:
		x.faultingStep(finding.Steps)
	case finding.Lasso:
		x.lasso(property, finding)
	default:
		x.condition(property, finding)
	}
	if finding.Induction {
		x.say("Every hypothesis holds in the first state, which need not be reachable.")
	}
	slices.Sort(x.reason.Nodes)
	slices.SortFunc(x.reason.Messages, value.CompareMessages)
	x.reason.Nodes = slices.Compact(x.reason.Nodes)
	x.reason.Messages = slices.CompactFunc(x.reason.Messages, value.Message.Equal)
	return x.reason
}

func (x *explainer) say(format string, args ...any) {
	x.reason.Lines = append(x.reason.Lines, fmt.Sprintf(format, args...))
}

func (x *explainer) tell(lines []string) { x.reason.Lines = append(x.reason.Lines, lines...) }

func (x *explainer) condition(property *ir.Property, finding *Finding) {
	at := view{Scene: finding.scene}
	x.bound(property.Nodes, at)
	if move := at.Move; move != nil {
		add(&x.facts.witnesses, "self = "+x.names[move.Node])
		x.reason.Nodes = append(x.reason.Nodes, move.Node)
		x.mentioned(finding.cond, move.Rule, at)
	}
	if property.Kind == ir.Proof {
		x.say("The invariant %s fails %s.", finding.claim.Name, moment(finding.Steps))
	}
	x.tell(x.account(finding.cond, at))
}

// mentioned names those of a rule's own names that the condition uses.
func (x *explainer) mentioned(cond *ir.Expr, rule *ir.Rule, at view) {
	(&ir.Walker{Visit: func(e *ir.Expr) {
		if e.Op == ir.OpLocal && (e.Local == rule.Sender || slices.Contains(rule.Params, e.Local)) {
			if v, fault := x.value(e, at); fault == nil {
				x.witness(e.Local, v)
			}
		}
	}}).Expr(cond)
}

func (x *explainer) bound(locals []*ir.Local, at view) {
	for _, local := range locals {
		x.witness(local, at.Locals[local])
	}
}

func (x *explainer) lasso(property *ir.Property, finding *Finding) {
	at := view{Scene: finding.scene}
	x.bound(property.Nodes, at)
	subject, goal := x.take().subject(), source(property.Goal, at)
	if property.Cond.Op == ir.OpLiteral {
		x.say("`%s` is false%s %s, and stays false for ever.", goal, subject, moment(finding.since))
	} else {
		x.say("`%s` is true%s %s, but `%s` never follows.", source(property.Cond, at), subject, moment(finding.since), goal)
	}
	at.State = x.Last()
	x.why(property.Goal, at, false)
	if why := x.take(); len(why.witnesses)+len(why.now) > 0 {
		x.tell(why.flat("At the end it is still false"))
	}
	x.reason.Span = property.Goal.Span
	if !x.Loops() {
		x.say("The execution may stop here: no action or receive is enabled, and no input has to be taken.")
		x.stranded()
		return
	}
	repeated := fmt.Sprintf("Steps %d to %d repeat", x.Loop+1, len(x.Steps))
	if x.Loop+1 == len(x.Steps) {
		repeated = fmt.Sprintf("Step %d repeats", len(x.Steps))
	}
	if excuses := x.passedOver(); len(excuses) > 0 {
		x.tell(supported(repeated+" for ever. That is fair, because nothing that is passed over stays enabled", excuses))
	} else {
		x.say("%s for ever. That is fair, because the loop takes every action and receive that it enables.", repeated)
	}
}

func (x *explainer) stranded() {
	var stuck []string
	for message := range x.Machine.Deliverable(x.Last()) {
		stuck = append(stuck, x.Machine.FormatMessage(message))
		x.reason.Messages = append(x.reason.Messages, message)
	}
	if len(stuck) > 0 {
		x.tell(supported("Still in transit, since no rule accepts it", stuck))
	}
}

// difference compares the end of the concurrent execution with that of the serial one.
func (x *explainer) difference(t *Tracker, end *value.State) {
	property := t.serial.property
	var order []string
	for _, node := range t.grants {
		order = append(order, x.names[node])
	}
	if len(order) > maxListed {
		order[0] = "..."
	}
	if len(order) == 0 {
		x.say("No node took %s, so the serial execution takes no step.", property.Grant.Name)
	} else {
		x.say("The nodes take %s in the order %s. The serial execution lets them take %s in that order, one at a time.",
			property.Grant.Name, strings.Join(order, ", "), property.Request.Name)
	}
	if t.refused {
		node := t.grants[len(t.grants)-1]
		x.reason.Nodes = []int{node}
		x.refusal(property.Request, node, t.state)
		return
	}
	x.surplus(t, 1, "Sent here, but not in the serial execution")
	x.surplus(t, -1, "Sent in the serial execution, but not here")
	x.variables(end, t.state)
	var left []string
	for _, message := range t.state.Messages {
		left = append(left, x.Machine.FormatMessage(x.Machine.RealMessage(message)))
	}
	if len(left) > 0 {
		x.tell(supported("Left in transit by the serial execution only", left))
	}
}

func (x *explainer) refusal(request *ir.Rule, node int, serial *value.State) {
	at := view{Scene: machine.Scene{State: serial, Self: node}}
	guard := request.When
	if passed, _ := x.runner.Guard(serial.Nodes[node], machine.Move{Rule: request, Node: node}); passed {
		guard = request.Assume
	}
	x.say("But there %s is disabled at node %s when its turn comes.", request.Name, x.names[node])
	x.tell(x.account(guard, at))
	x.reason.Messages = nil // they belong to the serial execution
}

func (x *explainer) surplus(t *Tracker, sign int, heading string) {
	var extra []string
	byMessage := func(a, b surplus) int { return value.CompareMessages(a.message, b.message) }
	for _, s := range slices.SortedFunc(maps.Values(t.surplus), byMessage) {
		if s.count*sign <= 0 {
			continue
		}
		item := x.Machine.FormatMessage(s.message)
		if s.count*sign > 1 {
			item += " (" + text.Count(s.count*sign, "time") + ")"
		}
		extra = append(extra, item)
		x.reason.Nodes = append(x.reason.Nodes, s.message.From(), s.message.To())
	}
	if len(extra) > 0 {
		x.tell(supported(heading, extra))
	}
}

func (x *explainer) variables(end, serial *value.State) {
	var differing []string
	for node := range end.Nodes {
		for _, v := range x.Machine.Spec.Vars {
			if here, there := end.Nodes[node][v.Index], serial.Nodes[node][v.Index]; !v.Ghost && !value.Equal(here, there) {
				t := x.Machine.VarTypes[v.Index]
				differing = append(differing, fmt.Sprintf("node %s's %s is %s here but %s serially",
					x.names[node], v.Name, t.Format(here, x.names), t.Format(there, x.names)))
				x.reason.Nodes = append(x.reason.Nodes, node)
			}
		}
	}
	if len(differing) > 0 {
		x.tell(supported("The states at the end differ", differing))
	}
}

// Why says in one or more lines why a condition has the value that it has in a scene.
func Why(r *machine.Runner, cond *ir.Expr, scene machine.Scene) string {
	x := &explainer{judge: judge{Execution: &execution.Execution{Machine: r.Machine}, runner: r}, names: r.Graph.Names}
	return strings.Join(x.account(cond, view{Scene: scene}), "\n")
}
