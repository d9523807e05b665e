package traces

import (
	"context"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/trace/replay"
	"github.com/arrowcheck/arrowcheck/model"
)

// Outcome is what came of a replay.
type Outcome string

// The outcomes of a replay. They speak of the trace's steps only, and of no other execution.
const (
	Violated   = Outcome(replay.Violated)   // the steps, or the first of them, violate the property or make a rule fault
	Holds      = Outcome(replay.Holds)      // the steps run and violate nothing; a witness is still one
	Impossible = Outcome(replay.Impossible) // the spec does not allow the trace's first state, a step, or its way to end
	Undecided  = Outcome(replay.Undecided)  // a limit was met, or a witness no longer is one
)

// Replayed is the result of [Replay].
type Replayed struct {
	Outcome Outcome
	Reason  string // one or more lines, of which the first sums it up
	Step    int    // the step that is not possible, from 1, or 0 if there is none
	Trace   *Trace // for Violated: the counterexample as it is now
}

// Replay takes the trace's steps on a spec that may have changed, and judges them by the property of the same name.
// A trace that has no property is judged by all that one execution can violate.
//
// Rules, nodes and fields are matched by name. Where the spec needs a value that the trace lacks, as for a new
// parameter, each value is tried. The nodes are the trace's; constants and the network are the spec's, unless the run
// that made the trace overrode them.
//
// It fails if the spec lacks the property or cannot run on those nodes, and if the context ends.
func Replay(ctx context.Context, spec *model.Spec, t *Trace) (*Replayed, error) {
	result, err := replay.Replay(ctx, ir.Unseal(spec), t.file())
	if err != nil {
		return nil, err
	}
	return &Replayed{Outcome: Outcome(result.Outcome), Reason: result.Reason, Step: result.Step, Trace: fromFile(result.Trace)}, nil
}
