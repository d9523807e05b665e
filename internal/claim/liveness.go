package claim

import (
	"github.com/arrowcheck/arrowcheck/internal/claim/explain"
	"github.com/arrowcheck/arrowcheck/internal/claim/temporal"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// liveness prefers the earliest fault in either side, which needs no loop, to a goal that is awaited for ever.
func (j *judge) liveness(property *ir.Property) *Finding {
	subjects, err := temporal.Subjects(j.newEvaluator(), property.Over)
	if err != nil {
		j.limit = err
		return nil
	}
	var fault, lasso *Finding
	for _, subject := range subjects {
		finding := j.awaited(property, subject)
		switch {
		case finding == nil:
		case !finding.Lasso && (fault == nil || finding.Steps < fault.Steps):
			fault = finding
		case finding.Lasso && lasso == nil:
			lasso = finding
		}
	}
	if fault != nil || lasso == nil || j.flaw() != "" {
		return fault
	}
	return lasso
}

func (j *judge) newEvaluator() *eval.Evaluator {
	ev := j.Machine.NewEvaluator()
	ev.SetRoot(j.Root)
	return ev
}

// awaited judges one subject, as if the execution's end were a fair one.
func (j *judge) awaited(property *ir.Property, subject temporal.Names) *Finding {
	const never = -1
	locals := subject.Map()
	since := never
	lastGoal := never
	for k := range len(j.Steps) + 1 {
		scene := machine.Scene{State: j.State(k), Locals: locals}
		j.runner.Look(scene)
		asked, faults := j.holds(property.Cond)
		if faults {
			return &Finding{Steps: k, cond: property.Cond, scene: scene, names: subject}
		}
		met, faults := j.holds(property.Goal)
		switch {
		case faults:
			return &Finding{Steps: k, cond: property.Goal, scene: scene, names: subject}
		case met:
			since = never
			lastGoal = k
		case asked && since == never:
			since = k
		}
	}
	if since == never || lastGoal >= j.Loop {
		return nil
	}
	scene := machine.Scene{State: j.State(since), Locals: locals}
	return &Finding{Steps: len(j.Steps), Lasso: true, cond: property.Cond, scene: scene, names: subject, since: since}
}

// lasso explains the violation of a liveness property.
func (x *explainer) lasso(property *ir.Property, finding *Finding) {
	x.NoteLocals(finding.names.Locals(), finding.scene)
	if !finding.Lasso {
		x.condition(property, finding)
		return
	}
	subject := x.Subject()
	goal := explain.Source(property.Goal)
	since := explain.Moment(finding.since)
	if property.Cond.Op == ir.OpLiteral {
		x.say("`%s` is false%s %s, and stays false for ever.", goal, subject, since)
	} else {
		x.say("`%s` is true%s %s, but `%s` never follows.", explain.Source(property.Cond), subject, since, goal)
	}
	end := finding.scene
	end.State = x.Last()
	x.tell(x.Grounds("At the end it is still false", property.Goal, end))
	x.Span = property.Goal.Span
	x.whyFair(property)
}
