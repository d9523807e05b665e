// Package replay takes the steps of a saved trace on a spec that may have changed since.
package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/internal/trace/follow"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// Outcome is what came of a replay. It speaks of the trace's steps only, and of no other execution.
type Outcome string

// The outcomes, which package traces explains.
const (
	Violated   Outcome = "violated"
	Holds      Outcome = "holds"
	Impossible Outcome = "impossible"
	Undecided  Outcome = "undecided"
)

// Replayed is the result of [Replay].
type Replayed struct {
	Outcome Outcome
	Reason  string           // one or more lines, of which the first sums it up
	Step    int              // the step that is not possible, from 1, or 0 if there is none
	Trace   *tracefile.Trace // for Violated: the counterexample as it is now
}

// Replay takes the trace's steps on a spec that may have changed, and judges them by the property of the same name.
// Where the spec needs a value that the trace lacks, each is tried, and the worst outcome counts.
func Replay(ctx context.Context, spec *ir.Spec, t *tracefile.Trace) (*Replayed, error) {
	r, err := judging(ctx, spec, t)
	if err != nil {
		return nil, err
	}
	var best *Replayed
	for more := true; more; more = r.Guesses.Next() {
		result, err := r.attempt(ctx)
		if err != nil || result.Outcome == Violated {
			return result, err
		}
		if best == nil || r.compare(result, best) > 0 {
			best = result
		}
	}
	witnessed := t.Kind == tracefile.Witness && best.Outcome == Holds
	switch {
	case witnessed || best.Outcome == Undecided:
	case !r.Guesses.Complete():
		return undecided("the spec needs values that the trace lacks, and there are too many to try"), nil
	case t.Kind == tracefile.Witness:
		best.Outcome = Undecided
		best.Reason = r.lostWitness() + "\n" + best.Reason
	}
	return best, nil
}

// replayer is a trace on another spec.
type replayer struct {
	follow.Follower
	trace      *tracefile.Trace
	properties []*ir.Property // without well_formed
}

// judging returns a replayer for the trace's property, or for all but the proofs if it has none.
func judging(ctx context.Context, spec *ir.Spec, t *tracefile.Trace) (*replayer, error) {
	property, err := trace.PropertyIn(t.Property, spec)
	if err != nil {
		return nil, err
	}
	config, err := configAsRecorded(spec, t)
	if err != nil {
		return nil, err
	}
	if property != nil {
		config.Properties = []*ir.Property{property}
	} else if t.Property == nil {
		config.Properties = slices.DeleteFunc(slices.Clone(spec.Properties), func(p *ir.Property) bool { return p.Kind == ir.Proof })
	}
	r, err := newReplayer(ctx, config, t)
	if err != nil {
		return nil, err
	}
	_, err = r.NewRunner().Start(config.Roots[0])
	return r, err
}

// compare ranks the results of two guesses: one that settles less comes first, then one that gets further.
func (r *replayer) compare(a, b *Replayed) int {
	order := []Outcome{Impossible, Holds, Undecided}
	if r.trace.Kind == tracefile.Witness {
		order = []Outcome{Impossible, Undecided, Holds}
	}
	return cmp.Or(slices.Index(order, a.Outcome)-slices.Index(order, b.Outcome), a.Step-b.Step)
}

func (r *replayer) lostWitness() string {
	return fmt.Sprintf("The trace is no longer a witness of %s. Only a search can tell whether there is another.", r.trace.Property.Name)
}

// clean is the result when every step runs and nothing is violated.
func (r *replayer) clean() *Replayed {
	t := r.trace
	ran := "The trace still runs (" + text.Count(len(r.trace.Steps), "step") + ")"
	switch {
	case t.Property == nil:
		ran += ", and violates no property."
	case t.Kind == tracefile.Witness:
		return &Replayed{Outcome: Undecided, Reason: r.lostWitness() + "\n" + ran + ", but does not reach it."}
	default:
		ran += ", and " + t.Property.Name + " holds on it."
	}
	return &Replayed{Outcome: Holds, Reason: ran}
}

func undecided(why any) *Replayed {
	return &Replayed{Outcome: Undecided, Reason: fmt.Sprintf("The replay cannot be decided: %v.", why)}
}
