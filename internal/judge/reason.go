package judge

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/execution"
	"github.com/arrowcheck/arrowcheck/internal/ir"
	"github.com/arrowcheck/arrowcheck/internal/machine"
	"github.com/arrowcheck/arrowcheck/internal/text"
	"github.com/arrowcheck/arrowcheck/internal/value"
)

// maxListed is the most items that a reason lists in one breath.
const maxListed = 12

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
		x.faultingStep(e.Steps[finding.Steps-1])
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

func (x *explainer) faultingStep(step *machine.Step) {
	x.reason.Span, x.reason.Nodes = step.Fault.Span, []int{step.Node}
	if step.HasMessage() {
		x.reason.Messages = []value.Message{step.Message}
	}
	x.say("The last step faults at %s: %s.", step.Fault.Span, step.Fault.Reason)
}

func (x *explainer) condition(property *ir.Property, finding *Finding) {
	at := view{Scene: finding.scene}
	x.bound(property.Nodes, at)
	if move := at.Move; move != nil {
		x.fact("self = %s", x.names[move.Node])
		x.reason.Nodes = append(x.reason.Nodes, move.Node)
		x.mentioned(finding.cond, move.Rule, at)
	}
	sentence := x.sentence(finding.cond, at)
	if property.Kind == ir.Proof {
		sentence = fmt.Sprintf("The invariant %s fails %s. %s", finding.claim.Name, moment(finding.Steps), sentence)
	}
	x.say("%s", sentence)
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
	x.why(property.Cond, at, false)
	x.say("`%s` is true %s%s.", source(property.Cond, at), moment(finding.since), x.flush())
	x.reason.Messages = nil // they may be gone by the end
	at.State = x.Last()
	x.why(property.Goal, at, false)
	x.say("From then on `%s` is never true. At the end it is false%s.", source(property.Goal, at), x.flush())
	x.reason.Span = property.Goal.Span
	if !x.Loops() {
		x.say("The execution may stop here, because no action or receive is enabled%s.", x.stranded())
		return
	}
	repeated := fmt.Sprintf("Steps %d to %d repeat", x.Loop+1, len(x.Steps))
	if x.Loop+1 == len(x.Steps) {
		repeated = fmt.Sprintf("Step %d repeats", len(x.Steps))
	}
	if excuses := x.passedOver(); len(excuses) > 0 {
		x.say("%s for ever. That is fair, because nothing that is passed over stays enabled: %s.", repeated, list(excuses))
	} else {
		x.say("%s for ever. That is fair, because the loop takes every action and receive that it enables.", repeated)
	}
}

func (x *explainer) stranded() string {
	var stuck []string
	for message := range x.Machine.Deliverable(x.Last()) {
		stuck = append(stuck, x.Machine.FormatMessage(message))
		x.reason.Messages = append(x.reason.Messages, message)
	}
	if len(stuck) == 0 {
		return ""
	}
	return "; no rule accepts " + list(stuck)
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
		x.say("The serial execution takes %s in the order of %s: %s.", property.Request.Name, property.Grant.Name, strings.Join(order, ", "))
	}
	if t.refused {
		node := t.grants[len(t.grants)-1]
		x.reason.Nodes = []int{node}
		x.refusal(property.Request, node, t.state)
		return
	}
	x.surplus(t, 1, "this execution")
	x.surplus(t, -1, "the serial execution")
	x.variables(end, t.state)
	var left []string
	for _, message := range t.state.Messages {
		left = append(left, x.Machine.FormatMessage(x.Machine.RealMessage(message)))
	}
	if len(left) > 0 {
		x.say("Only the serial execution leaves in transit %s.", list(left))
	}
}

func (x *explainer) refusal(request *ir.Rule, node int, serial *value.State) {
	at := view{Scene: machine.Scene{State: serial, Self: node}}
	guard := request.When
	if passed, _ := x.runner.Guard(serial.Nodes[node], machine.Move{Rule: request, Node: node}); passed {
		guard = request.Assume
	}
	x.say("There %s is disabled at node %s when its turn comes. %s", request.Name, x.names[node], x.sentence(guard, at))
	x.reason.Messages = nil // they belong to the serial execution
}

func (x *explainer) surplus(t *Tracker, sign int, who string) {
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
		x.say("Beyond the messages that both sent, %s sent %s.", who, list(extra))
	}
}

func (x *explainer) variables(end, serial *value.State) {
	var differing []string
	for node := range end.Nodes {
		for _, v := range x.Machine.Spec.Vars {
			if here, there := end.Nodes[node][v.Index], serial.Nodes[node][v.Index]; !v.Ghost && !value.Equal(here, there) {
				t := x.Machine.VarTypes[v.Index]
				differing = append(differing, fmt.Sprintf("node %s's %s is %s (serially %s)",
					x.names[node], v.Name, t.Format(here, x.names), t.Format(there, x.names)))
				x.reason.Nodes = append(x.reason.Nodes, node)
			}
		}
	}
	if len(differing) > 0 {
		x.say("The states differ: %s.", list(differing))
	}
}

func moment(state int) string {
	if state == 0 {
		return "in the first state"
	}
	return fmt.Sprintf("after step %d", state)
}

// list joins items as a sentence does, and only counts those past the limit.
func list(items []string) string {
	items = abridged(items)
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + ", and " + items[last]
}

// Why says in a sentence why a condition has the value that it has in a scene.
func Why(r *machine.Runner, cond *ir.Expr, scene machine.Scene) string {
	x := &explainer{judge: judge{Execution: &execution.Execution{Machine: r.Machine}, runner: r}, names: r.Graph.Names}
	return x.sentence(cond, view{Scene: scene})
}
