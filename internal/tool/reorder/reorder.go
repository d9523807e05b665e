// Package reorder reorders an execution into one that serves a request at a time, by swapping neighbouring steps.
// It is Lemma 16.1 of Shankar's analysis of path reversal, for any spec that has a serializable property.
package reorder

import (
	"context"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/traces"
)

// Result is an execution in both of its orders.
type Result struct {
	Concurrent, Serial *execution.Execution

	Requesters []int // the node of each granted request, in the order of the grants
	Request    []int // for each concurrent step, its index in Requesters, or len(Requesters) if it is part of none
	Origin     []int // for each serial step, its index in the concurrent execution
	Swaps      int

	// Difference is nil unless the result is that of an [Obstacle].
	Difference *Difference
}

// Unmatched is the Origin of a serial step that the concurrent execution lacks. Only an [Obstacle] has one.
const Unmatched = -1

// Obstacle is the error for an execution that cannot be reordered.
type Obstacle struct {
	// Result has the Difference. Its Serial serves the granted requests in turn as far as it can, with steps of its
	// own where it must.
	*Result
	Violation *traces.Trace // if the execution violates the property as well
}

func (o *Obstacle) Error() string {
	message := "The steps cannot be reordered: " + o.Difference.Text + "."
	if v := o.Violation; v != nil {
		message += fmt.Sprintf("\nThey violate %s at step %d.\n%s", v.Property.Name, len(v.Steps), v.Reason.Text)
	}
	return message
}

// obstacle blames the concurrent step with the index i.
func (r *Result) obstacle(i int, format string, args ...any) error {
	r.Difference = &Difference{Text: fmt.Sprintf(format, args...), Concurrent: i + 1, Serial: slices.Index(r.Origin, i) + 1}
	if r.Difference.Serial > len(r.Serial.Steps) {
		r.Difference.Serial = 0
	}
	r.Origin = r.Origin[:len(r.Serial.Steps)]
	return &Obstacle{Result: r}
}

// Reorderer reorders the executions of one instance. Each goroutine needs its own.
type Reorderer struct {
	property         *ir.Property
	exact, unordered *machine.Runner
}

// New prepares for the executions that have the machine and the root of e. The property is a serializable one.
func New(e *execution.Execution, property *ir.Property) *Reorderer {
	unordered := withoutQueues(e.Machine).NewRunner()
	unordered.SetRoot(e.Root)
	return &Reorderer{property: property, exact: e.NewRunner(), unordered: unordered}
}

// Reorder puts the steps of each granted request together, in the order of the grants, and all other steps last.
// No step may fault. Its error is an *[Obstacle], or that of the context.
func (o *Reorderer) Reorder(ctx context.Context, e *execution.Execution) (*Result, error) {
	r := &Result{Concurrent: e}
	if err := r.match(ctx, o.exact, o.property); err != nil {
		return nil, err
	}
	if r.Difference != nil {
		return nil, &Obstacle{Result: r}
	}
	if err := r.commute(ctx, o.unordered); err != nil {
		return nil, err
	}
	if err := r.finish(o.exact); err != nil {
		return nil, err
	}
	return r, nil
}

// finish adds the steps that are part of no granted request, on the execution's own network and with its bounds.
func (r *Result) finish(runner *machine.Runner) error {
	for _, i := range r.Origin[len(r.Serial.Steps):] {
		step := repeat(runner, r.Serial.Last(), r.Concurrent.Steps[i])
		if step == nil {
			return r.obstacle(i, "the serial order is not an execution: the network or a bound forbids %s there", r.describe(i))
		}
		r.Serial.Steps = append(r.Serial.Steps, step)
	}
	return nil
}

// repeat takes a step in another state, and returns nil unless it receives and sends the same there, ghosts aside.
func repeat(runner *machine.Runner, s *value.State, old *machine.Step) *machine.Step {
	same := func(a, b value.Message) bool { return sameMessage(runner, a, b) }
	wanted := *old
	if old.HasMessage() && (runner.ChannelOf(old.Message).IsFifo() || !slices.ContainsFunc(s.Messages, old.Message.Equal)) {
		at := slices.IndexFunc(s.Messages, func(message value.Message) bool { return same(message, old.Message) })
		if at < 0 {
			return nil
		}
		wanted.Message = s.Messages[at]
	}
	step := execution.Retake(runner, s, &wanted)
	if step == nil || !step.Continues() || !slices.EqualFunc(step.Sent, old.Sent, same) {
		return nil
	}
	return step
}

// sameMessage leaves ghosts aside.
func sameMessage(runner *machine.Runner, a, b value.Message) bool {
	return a.Equal(b) || a.To() == b.To() && a.From() == b.From() && runner.RealMessage(a).Equal(runner.RealMessage(b))
}

func (r *Result) describe(i int) string {
	d := r.Concurrent.Describe(i + 1)
	return fmt.Sprintf("step %d (%s at node %s)", i+1, d.Rule, d.Who)
}
