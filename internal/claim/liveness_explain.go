package claim

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/claim/explain"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

func (x *explainer) lasso(property *ir.Property, finding *Finding) {
	x.NoteLocals(property.Nodes, finding.scene)
	if !finding.Lasso {
		x.condition(property, finding)
		return
	}
	subject, goal, since := x.Subject(), explain.Source(property.Goal), explain.Moment(finding.since)
	if property.Cond.Op == ir.OpLiteral {
		x.say("`%s` is false%s %s, and stays false for ever.", goal, subject, since)
	} else {
		x.say("`%s` is true%s %s, but `%s` never follows.", explain.Source(property.Cond), subject, since, goal)
	}
	end := finding.scene
	end.State = x.Last()
	x.tell(x.Grounds("At the end it is still false", property.Goal, end))
	x.Span = property.Goal.Span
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
		x.tell(explain.Supported(repeated+" for ever. That is fair, because nothing that is passed over stays enabled", excuses))
	} else {
		x.say("%s for ever. That is fair, because the loop takes every action and receive that it enables.", repeated)
	}
}

func (x *explainer) stranded() {
	var stuck []string
	for message := range x.Machine.Deliverable(x.Last()) {
		stuck = append(stuck, x.Machine.FormatMessage(message))
		x.Messages = append(x.Messages, message)
	}
	if len(stuck) > 0 {
		x.tell(explain.Supported("Still in transit, since no rule accepts it", stuck))
	}
}
