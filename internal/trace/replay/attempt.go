package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/internal/trace/follow"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// attempt replays the trace with one round of guesses.
func (r *replayer) attempt(ctx context.Context) (*Replayed, error) {
	t := r.trace
	initial, err := r.Start(&t.Initial, t.Kind == tracefile.Induction)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if _, inSpec := errors.AsType[*eval.Fault](err); inSpec {
		return nil, err
	}
	if err != nil {
		return impossible(0, "The first state is no longer possible", err), nil
	}
	e := &execution.Execution{Machine: r.Machine, Root: r.Config.Roots[0], Initial: initial, Loop: execution.NoLoop}
	if t.Kind != tracefile.Induction {
		if err := claim.CheckStart(e); err != nil {
			return nil, err
		}
	} else if unmet, err := claim.Unmet(e, r.properties[0]); err != nil {
		return undecided(err), nil
	} else if unmet != "" {
		return impossible(0, "The first state no longer meets the proof's hypotheses", unmet), nil
	}
	halt := r.takeSteps(ctx, e)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return r.verdict(e, halt), nil
}

// takeSteps adds the trace's steps to the execution. If it cannot get to their end, it says why, unless a step faults.
func (r *replayer) takeSteps(ctx context.Context, e *execution.Execution) (halt *Replayed) {
	t := r.trace
	if t.Loop == nil || *t.Loop == len(t.Steps) {
		halt = r.extend(ctx, e, 0, len(t.Steps), "")
		if halt == nil && t.Loop != nil {
			e.Loop = len(e.Steps)
		}
		return halt
	}
	// With a new variable, the same steps may take several rounds to bring a state back.
	halt = r.extend(ctx, e, 0, *t.Loop, "")
	for seen := map[string]int{}; halt == nil && !faulted(e) && ctx.Err() == nil; {
		key := string(e.Last().AppendKey(nil))
		if at, again := seen[key]; again {
			e.Loop = at
			break
		}
		if len(e.Steps) > len(t.Steps)+follow.MaxSteps {
			return undecided(fmt.Sprintf("the loop does not bring a state back within %d rounds", len(seen)))
		}
		seen[key] = len(e.Steps)
		round := ""
		if len(seen) > 1 {
			round = fmt.Sprintf(" in round %d of the loop", len(seen))
		}
		halt = r.extend(ctx, e, *t.Loop, len(t.Steps), round)
	}
	return halt
}

func (r *replayer) extend(ctx context.Context, e *execution.Execution, from, to int, round string) (halt *Replayed) {
	for i := from; i < to && !faulted(e) && ctx.Err() == nil; i++ {
		step, err := r.Take(e.Last(), &r.trace.Steps[i])
		if err != nil {
			return impossible(i+1, fmt.Sprintf("Step %d is no longer possible%s", i+1, round), err)
		}
		if step.Fault != nil && step.Fault.Limit {
			return undecided(step.Fault)
		}
		e.Steps = append(e.Steps, step)
	}
	return nil
}

func faulted(e *execution.Execution) bool {
	return len(e.Steps) > 0 && e.Steps[len(e.Steps)-1].Fault != nil
}

// verdict judges the steps that ran. A violation among them counts even if a later step is not possible.
func (r *replayer) verdict(e *execution.Execution, halt *Replayed) *Replayed {
	var open *Replayed
	witnessed := false
	for _, property := range append(slices.Clip(r.properties), claim.WellFormed) {
		switch finding, err := claim.Decide(e, property); {
		case err != nil:
			open = cmp.Or(open, undecided(err))
		case finding == nil:
			open = cmp.Or(open, doubt(e, property))
		case finding.Witness:
			witnessed = r.trace.Kind == tracefile.Witness
		default:
			return r.violation(e, property, finding)
		}
	}
	if witnessed {
		return &Replayed{Outcome: Holds, Reason: "The trace still reaches " + r.trace.Property.Name + "."}
	}
	if result := cmp.Or(open, halt); result != nil {
		return result
	}
	if e.Loop != execution.NoLoop {
		if flaw, err := claim.Flaw(e); err != nil {
			return undecided(err)
		} else if flaw != "" {
			return impossible(0, "The steps still run, but they are no longer a whole, fair execution", flaw)
		}
	}
	return r.clean()
}

// doubt keeps steps from passing when they have made a temporal property false, but are no whole and fair execution.
func doubt(e *execution.Execution, property *ir.Property) *Replayed {
	switch isFalse, err := claim.FalseForGood(e, property); {
	case err != nil:
		return undecided(err)
	case isFalse:
		reason := fmt.Sprintf("The steps make %s false whatever follows, but they are no whole, fair execution.\n", property.Name)
		return &Replayed{Outcome: Undecided, Reason: reason + "It is violated if they can go on to one, which check decides."}
	}
	return nil
}

func (r *replayer) violation(e *execution.Execution, property *ir.Property, finding *claim.Finding) *Replayed {
	if !finding.Lasso {
		e.Steps = e.Steps[:finding.Steps]
		e.Loop = execution.NoLoop
	}
	now := trace.Explained(e, property, finding)
	reason := "The steps violate " + now.Property.Name + "."
	if old := r.trace.Property; old != nil && old.Name == now.Property.Name && r.trace.Kind != tracefile.Witness {
		reason = "The violation of " + old.Name + " still happens."
	}
	return &Replayed{Outcome: Violated, Reason: reason, Trace: now}
}

func impossible(step int, what string, why any) *Replayed {
	reason := fmt.Sprintf("%s: %v", what, why)
	if !strings.Contains(reason, "\n") {
		reason += "."
	}
	return &Replayed{Outcome: Impossible, Step: step, Reason: reason}
}
