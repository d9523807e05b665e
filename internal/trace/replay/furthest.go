package replay

import (
	"cmp"
	"context"
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// Followed is as much of a trace as a spec still allows. Nothing in it has been judged.
type Followed struct {
	Execution *execution.Execution // it holds every ghost, and has no loop
	Stopped   string               // why it has fewer steps than the trace, in one or more lines, or ""
}

// Follow takes a trace's steps on a spec as [Replay] does, and keeps the guesses that get furthest.
// It fails if the spec cannot run on the trace's nodes or has no such first state, and if the context ends.
func Follow(ctx context.Context, spec *ir.Spec, t *tracefile.Trace) (*Followed, error) {
	config, err := configAsRecorded(spec, t)
	if err != nil {
		return nil, err
	}
	return FollowOn(ctx, config, t, t.Kind == tracefile.Induction)
}

// Carry is [Follow] for an execution of another version of the spec. It need not start in an initial state.
func Carry(ctx context.Context, spec *ir.Spec, e *execution.Execution) (*Followed, error) {
	t := trace.Encode(e, tracefile.Execution)
	config, err := Config(spec, t)
	if err != nil {
		return nil, err
	}
	return FollowOn(ctx, config, t, claim.CheckStart(e) != nil)
}

// FollowOn is [Follow] on an instance that has the trace's nodes. With anywhere, the first state need not be initial.
func FollowOn(ctx context.Context, config machine.Config, t *tracefile.Trace, anywhere bool) (*Followed, error) {
	config.AllGhosts = true
	r, err := newReplayer(ctx, config, t)
	if err != nil {
		return nil, err
	}
	var best *Followed
	var noStart error
	for more := true; more && (best == nil || best.Stopped != ""); more = r.Guesses.Next() {
		followed, err := r.followOnce(ctx, anywhere)
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case err != nil:
			noStart = cmp.Or(noStart, err)
		case best == nil || len(followed.Execution.Steps) > len(best.Execution.Steps):
			best = followed
		}
	}
	if best == nil {
		return nil, noStart
	}
	return best, nil
}

// followOnce follows the trace with one round of guesses.
func (r *replayer) followOnce(ctx context.Context, anywhere bool) (*Followed, error) {
	initial, err := r.Start(&r.trace.Initial, anywhere)
	if err != nil {
		return nil, fmt.Errorf("the first state is no longer possible: %w", err)
	}
	e := &execution.Execution{Machine: r.Machine, Root: r.Config.Roots[0], Initial: initial, Loop: execution.NoLoop}
	if !anywhere {
		if err := claim.CheckStart(e); err != nil {
			return nil, err
		}
	}
	followed := &Followed{Execution: e}
	if halt := r.extend(ctx, e, 0, len(r.trace.Steps), ""); halt != nil {
		followed.Stopped = halt.Reason
	} else if len(e.Steps) < len(r.trace.Steps) {
		followed.Stopped = fmt.Sprintf("Step %d now faults, so no step can follow it.", len(e.Steps))
	}
	return followed, nil
}
