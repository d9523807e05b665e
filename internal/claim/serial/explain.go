package serial

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim/explain"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// difference words how the two executions differ.
type difference struct {
	*explain.Explainer
	runner *machine.Runner
	names  []string
	lines  []string
}

// Explain says how the concurrent execution, which ends in a state, differs from the serial one.
func (t *Tracker) Explain(explainer *explain.Explainer, end *value.State) []string {
	x := &difference{Explainer: explainer, runner: t.serial.runner, names: t.serial.runner.Graph.Names}
	x.compare(t, end)
	return x.lines
}

func (x *difference) say(format string, args ...any) {
	x.lines = append(x.lines, fmt.Sprintf(format, args...))
}

func (x *difference) tell(lines []string) { x.lines = append(x.lines, lines...) }

// compare compares the end of the concurrent execution with that of the serial one.
func (x *difference) compare(t *Tracker, end *value.State) {
	property := t.serial.property
	var order []string
	for _, node := range t.grants {
		order = append(order, x.names[node])
	}
	if len(order) > explain.MaxListed {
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
		x.Nodes = []int{node}
		x.refusal(property.Request, node, t.state)
		return
	}
	x.surplus(t, 1, "Sent here, but not in the serial execution")
	x.surplus(t, -1, "Sent in the serial execution, but not here")
	x.variables(end, t.state)
	var left []string
	for _, message := range t.state.Messages {
		left = append(left, x.runner.FormatMessage(x.runner.RealMessage(message)))
	}
	if len(left) > 0 {
		x.tell(explain.Supported("Left in transit by the serial execution only", left))
	}
}

func (x *difference) refusal(request *ir.Rule, node int, serial *value.State) {
	at := machine.Scene{State: serial, Self: node}
	guard := request.When
	move := machine.Move{Rule: request, Node: node}
	x.say("But there %s is disabled at node %s when its turn comes.", request.Name, x.names[node])
	if !x.runner.Plays(node, request.Role) {
		x.say("That node does not have the role %s.", request.Role.Name)
		return
	}
	for refused := range x.runner.Refusals(serial, move) {
		x.say("It would send %s, but the channel %s is full.", x.runner.FormatMessage(refused), x.runner.ChannelOf(refused).Name)
		return
	}
	if passed, _ := x.runner.Guard(serial, move); passed {
		guard = request.Assume
	}
	x.tell(x.Account(guard, at))
	x.Messages = nil // they belong to the serial execution
}

func (x *difference) surplus(t *Tracker, sign int, heading string) {
	var extra []string
	byMessage := func(a, b surplus) int { return value.CompareMessages(a.message, b.message) }
	for _, s := range slices.SortedFunc(maps.Values(t.surplus), byMessage) {
		if s.count*sign <= 0 {
			continue
		}
		item := x.runner.FormatMessage(s.message)
		if s.count*sign > 1 {
			item += " (" + text.Count(s.count*sign, "time") + ")"
		}
		extra = append(extra, item)
		x.Nodes = append(x.Nodes, s.message.From(), s.message.To())
	}
	if len(extra) > 0 {
		x.tell(explain.Supported(heading, extra))
	}
}

func (x *difference) variables(end, serial *value.State) {
	var differing []string
	for node := range end.Nodes {
		for _, v := range x.runner.Spec.Vars {
			if here, there := end.Nodes[node][v.Index], serial.Nodes[node][v.Index]; !v.Ghost && !value.Equal(here, there) {
				t := x.runner.VarTypes[v.Index]
				differing = append(differing, fmt.Sprintf("node %s's %s is %s here but %s serially",
					x.names[node], v.Name, t.Format(here, x.names), t.Format(there, x.names)))
				x.Nodes = append(x.Nodes, node)
			}
		}
	}
	for _, v := range x.runner.Spec.Globals {
		if here, there := end.Globals[v.Index], serial.Globals[v.Index]; !v.Ghost && !value.Equal(here, there) {
			t := x.runner.TypeOf(v)
			differing = append(differing, fmt.Sprintf("%s is %s here but %s serially", v.Name, t.Format(here, x.names), t.Format(there, x.names)))
		}
	}
	if len(differing) > 0 {
		x.tell(explain.Supported("The states at the end differ", differing))
	}
}
