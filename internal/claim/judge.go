package claim

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/base/ltl"
	"github.com/arrowcheck/arrowcheck/internal/claim/serial"
	"github.com/arrowcheck/arrowcheck/internal/claim/service"
	"github.com/arrowcheck/arrowcheck/internal/claim/temporal"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// Finding is what an execution shows about a property: a violation, unless Witness is set.
type Finding struct {
	Steps     int  // the length of the shortest prefix that shows it
	Witness   bool // a reachable property is satisfied
	Induction bool // a proof is broken by a step from a state that need not be reachable
	Lasso     bool // it rests on what follows the last step, which Loop says

	// Claim is the invariant that fails, which for a proof is one of its claims. It is nil if there is none.
	Claim *ir.Property

	// Refusal is the history that violates an implements property.
	Refusal *service.Refusal

	cond    *ir.Expr      // the deciding condition, or nil if the last step faults
	scene   machine.Scene // where cond is evaluated
	since   int           // of a lasso: the state from which the goal is awaited
	tracker *serial.Tracker

	names   temporal.Names    // the values of the quantifiers around cond
	formula *temporal.Formula // of a temporal property's lasso
	word    ltl.Lasso         // what its atoms are along the execution
}

// Decide returns what the execution shows about the property, or nil if it shows nothing.
// The steps must be true ones, as Rerun gives them.
func Decide(e *execution.Execution, property *ir.Property) (*Finding, error) {
	j := newJudge(e)
	finding := KindOf(property).judge(j, property)
	if j.limit != nil {
		return nil, j.limit
	}
	return finding, nil
}

// Confirm runs an execution again and judges it, trusting nothing but its moves and choices. It returns the part that
// shows something about the property, and fails if no part does.
func Confirm(e *execution.Execution, property *ir.Property) (*execution.Execution, *Finding, error) {
	e, err := e.Rerun()
	if err != nil {
		return nil, nil, fmt.Errorf("the trace does not replay: %w", err)
	}
	finding, err := Decide(e, property)
	if err != nil {
		return nil, nil, fmt.Errorf("the trace cannot be judged: %w", err)
	}
	if finding == nil {
		return nil, nil, showsNothing(e, property)
	}
	if !finding.Induction {
		if err := CheckStart(e); err != nil {
			return nil, nil, err
		}
	}
	if !finding.Lasso {
		e.Steps = e.Steps[:finding.Steps]
		e.Loop = execution.NoLoop
	}
	return e, finding, nil
}

func showsNothing(e *execution.Execution, property *ir.Property) error {
	if KindOf(property).NeedsLasso() {
		if flaw, _ := Flaw(e); flaw != "" {
			return fmt.Errorf("the trace shows nothing about %s, because %s", property.Name, flaw)
		}
	}
	return fmt.Errorf("the trace shows nothing about %s", property.Name)
}

// judge evaluates conditions along one execution.
type judge struct {
	*execution.Execution
	runner *machine.Runner
	limit  error // the first thing that left the question open, which voids any finding
}

func newJudge(e *execution.Execution) *judge { return &judge{Execution: e, runner: e.NewRunner()} }

// holds evaluates a condition in the runner's scene.
func (j *judge) holds(cond *ir.Expr) (holds, faults bool) {
	holds, fault := j.runner.Holds(cond)
	j.note(fault)
	return holds, fault != nil
}

func (j *judge) note(fault *eval.Fault) {
	if fault != nil && fault.Limit && j.limit == nil {
		j.limit = fault
	}
}

// CheckStart fails unless the execution's first state is an initial one.
func CheckStart(e *execution.Execution) error {
	r := e.NewRunner()
	start, err := r.Start(e.Root)
	if err != nil {
		return err
	}
	if bound, fault := r.Outside(e.Initial); !start.Includes(e.Initial) || bound != nil || fault != nil {
		return fmt.Errorf("the first state is not an initial state of %s", e.Machine.Spec.Name)
	}
	return nil
}
