package traces

import (
	"errors"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// Run is a trace's steps, taken on the spec that it holds. Only [Trace.Run] makes one.
type Run struct {
	Root  int    // the number of the distinguished node
	Steps []Move // the trace's Steps say more about each
	Loop  int    // as in the trace, or -1 if it has none

	execution *execution.Execution
}

// Move says who takes a step of a [Run], and by which rule.
type Move struct {
	Node int   // its number; for a message, that of the receiver
	Rule *Rule // nil for a fault of the environment
}

// Rule is a rule of the spec that a trace holds.
type Rule struct{ Name string }

// Loops reports whether the run repeats its last steps for ever.
func (r *Run) Loops() bool { return r.execution.Loops() }

// Causes returns, for each step that takes a message, the index in Steps of the step that sent or duplicated it.
// It is -1 for other steps, and for a message of the first state.
func (r *Run) Causes() []int { return r.execution.Causes() }

// Claim is a property of the spec that a trace holds. Only [Trace.Run] makes one. A nil Claim is well_formed.
type Claim struct {
	Name, Text, Kind string

	property *ir.Property
}

var errNoRun = errors.New("the run was not made by Trace.Run")

// Run takes the trace's steps on the spec that it holds, and fails unless each gives what the trace says.
// The claim is nil for well_formed, and for a trace that has no property.
func (t *Trace) Run() (*Run, *Claim, error) {
	e, property, err := trace.Run(t.file())
	if err != nil {
		return nil, nil, err
	}
	run := &Run{Root: e.Root, Loop: e.Loop, execution: e}
	for _, step := range e.Steps {
		move := Move{Node: step.Node}
		if step.Rule != nil {
			move.Rule = &Rule{Name: step.Rule.Name}
		}
		run.Steps = append(run.Steps, move)
	}
	if property == nil {
		return run, nil, nil
	}
	return run, &Claim{Name: property.Name, Text: property.Text, Kind: string(property.Kind), property: property}, nil
}

// Certify judges a run, and makes a trace that explains it. It fails if the run neither violates the claim nor is a
// witness of it.
func Certify(run *Run, claim *Claim) (*Trace, error) {
	if run == nil || run.execution == nil {
		return nil, errNoRun
	}
	if claim == nil {
		claim = &Claim{}
	}
	t, err := trace.Certify(run.execution, claim.property)
	return fromFile(t), err
}

// Record keeps a run without a verdict, as a [Walk] or an [Execution].
func Record(run *Run, kind Kind) (*Trace, error) {
	if run == nil || run.execution == nil {
		return nil, errNoRun
	}
	t, err := trace.Record(run.execution, tracefile.Kind(kind))
	return fromFile(t), err
}
