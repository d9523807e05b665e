package claim

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim/explain"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// liveness prefers the earliest fault in either side, which needs no loop, to a goal that is awaited for ever.
func (j *judge) liveness(property *ir.Property) *Finding {
	var fault, lasso *Finding
	for locals := range j.bindings(property) {
		switch finding := j.awaited(property, locals); {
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

// awaited judges one binding, as if the execution's end were a fair one.
func (j *judge) awaited(property *ir.Property, locals map[*ir.Local]value.Value) *Finding {
	since, lastGoal := -1, -1
	for k := range len(j.Steps) + 1 {
		scene := machine.Scene{State: j.State(k), Locals: locals}
		j.runner.Look(scene)
		asked, faults := j.holds(property.Cond)
		if faults {
			return &Finding{Steps: k, cond: property.Cond, scene: scene}
		}
		met, faults := j.holds(property.Goal)
		switch {
		case faults:
			return &Finding{Steps: k, cond: property.Goal, scene: scene}
		case met:
			since, lastGoal = -1, k
		case asked && since < 0:
			since = k
		}
	}
	if since < 0 || lastGoal >= j.Loop {
		return nil
	}
	scene := machine.Scene{State: j.State(since), Locals: locals}
	return &Finding{Steps: len(j.Steps), Lasso: true, cond: property.Cond, scene: scene, since: since}
}

// Flaw says why an execution is not a whole, fair one, or returns "" if it is.
func Flaw(e *execution.Execution) (string, error) {
	j := newJudge(e)
	if flaw := j.flaw(); j.limit == nil {
		return flaw, nil
	}
	return "", j.limit
}

func (j *judge) flaw() string {
	n := len(j.Steps)
	switch {
	case j.Loop < 0 || j.Loop > n || n > 0 && j.Steps[n-1].Fault != nil:
		return "the execution neither loops nor stops"
	case j.Loop == n:
		if due := j.duties(j.Last()); len(due) > 0 {
			return "the execution cannot stop at its end, where " + explain.Move(j.Machine, due[0]) + " is enabled"
		}
		return ""
	case !j.Last().Equal(j.State(j.Loop)):
		return fmt.Sprintf("the last step does not return to state %d", j.Loop)
	}
	neglected := j.duties(j.Last())
	for _, step := range j.Steps[j.Loop:] {
		still := map[duty]bool{}
		for _, move := range j.duties(step.Next) {
			still[j.dutyOf(move)] = true
		}
		if step.Fair() {
			delete(still, j.dutyOf(step.Move))
		}
		neglected = slices.DeleteFunc(neglected, func(move machine.Move) bool { return !still[j.dutyOf(move)] })
	}
	if len(neglected) > 0 {
		return "the loop is unfair: " + explain.Move(j.Machine, neglected[0]) + " is enabled all the way round and never taken"
	}
	return ""
}

// duty is what fairness is owed to: a node's action whatever its arguments, or a message whatever its ghosts.
type duty struct {
	action  *ir.Rule
	node    int
	message string
}

func (j *judge) dutyOf(move machine.Move) duty {
	if move.HasMessage() {
		return duty{message: execution.Key(j.Machine.RealMessage(move.Message))}
	}
	return duty{action: move.Rule, node: move.Node}
}

// duties lists the enabled actions and receives. A step that would fault or be cut by a bound is enabled.
func (j *judge) duties(s *value.State) []machine.Move {
	var due []machine.Move
	for move, fault := range j.runner.Moves(s) {
		if !move.Fair() {
			continue
		}
		enabled := false
		if fault == nil {
			enabled, fault = j.runner.Enabled(s, move)
		}
		if j.note(fault); enabled {
			due = append(due, move)
		}
	}
	return due
}

// passedOver names each duty that is enabled somewhere in the loop and never taken, with a state that disables it.
func (j *judge) passedOver() []string {
	enabled, seen := make([]map[duty]bool, len(j.Steps)-j.Loop), map[duty]bool{}
	var moves []machine.Move
	for i, step := range j.Steps[j.Loop:] {
		if step.Fair() {
			seen[j.dutyOf(step.Move)] = true
		}
		enabled[i] = map[duty]bool{}
		for _, move := range j.duties(j.State(j.Loop + i)) {
			enabled[i][j.dutyOf(move)] = true
			moves = append(moves, move)
		}
	}
	var excuses []string
	for _, move := range moves {
		if d := j.dutyOf(move); !seen[d] {
			seen[d] = true
			off := slices.IndexFunc(enabled, func(due map[duty]bool) bool { return !due[d] })
			excuses = append(excuses, fmt.Sprintf("%s is disabled %s", explain.Move(j.Machine, move), explain.Moment(j.Loop+off)))
		}
	}
	return excuses
}

// bindings lists each way to give nodes to the leading foralls of a liveness property.
func (j *judge) bindings(property *ir.Property) func(func(map[*ir.Local]value.Value) bool) {
	nodes := value.Nodes(j.Machine.AllNodes())
	return func(yield func(map[*ir.Local]value.Value) bool) {
		for tuple := range value.Product(slices.Repeat([][]value.Value{nodes}, len(property.Nodes))) {
			locals := map[*ir.Local]value.Value{}
			for i, local := range property.Nodes {
				locals[local] = tuple[i]
			}
			if !yield(locals) {
				return
			}
		}
	}
}
