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
	Steps []Step // the trace's own
	Loop  int    // as in the trace, or -1 if it has none

	execution *execution.Execution
}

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
	run := &Run{Root: e.Root, Steps: t.Steps, Loop: e.Loop, execution: e}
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
