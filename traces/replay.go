package traces

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/model"
)

// Outcome is what came of a replay.
type Outcome string

// The outcomes of a replay. They speak of the trace's steps only, and of no other execution.
const (
	Violated   Outcome = "violated"   // the steps, or the first of them, violate the property or make a rule fault
	Holds      Outcome = "holds"      // the steps run and violate nothing; a witness is still one
	Impossible Outcome = "impossible" // the spec does not allow the trace's first state, a step, or its way to end
	Undecided  Outcome = "undecided"  // a limit was met, or a witness no longer is one
)

// Replayed is the result of [Replay].
type Replayed struct {
	Outcome Outcome
	Reason  string // one or more lines, of which the first sums it up
	Step    int    // the step that is not possible, from 1, or 0 if there is none
	Trace   *Trace // for Violated: the counterexample as it is now
}

// maxReplaySteps is the budget of steps for the rounds of a loop, and for trying one guess after another.
const maxReplaySteps = 200_000

// Replay takes the trace's steps on a spec that may have changed, and judges them by the property of the same name.
// A trace that has no property is judged by all that one execution can violate.
//
// Rules, nodes and fields are matched by name. Where the spec needs a value that the trace lacks, as for a new
// parameter, each value is tried. The nodes are the trace's; constants and the network are the spec's, unless the run
// that made the trace overrode them.
//
// It fails if the spec lacks the property or cannot run on those nodes, and if the context ends.
func Replay(ctx context.Context, spec *model.Spec, t *Trace) (*Replayed, error) {
	r, err := newReplayer(ir.Unseal(spec), t)
	if err != nil {
		return nil, err
	}
	var best *Replayed
	for more := true; more && r.guesses.rounds < maxGuesses && r.guesses.tried < maxReplaySteps; more = r.guesses.next() {
		result, err := r.attempt(ctx)
		if err != nil || result.Outcome == Violated {
			return result, err
		}
		if best == nil || r.compare(result, best) > 0 {
			best = result
		}
	}
	witnessed := t.Kind == Witness && best.Outcome == Holds
	switch {
	case witnessed || best.Outcome == Undecided:
	case r.guesses.partial || len(r.guesses.answers) > 0:
		return undecided("the spec needs values that the trace lacks, and there are too many to try"), nil
	case t.Kind == Witness:
		best.Outcome, best.Reason = Undecided, r.lostWitness()+"\n"+best.Reason
	}
	return best, nil
}

// replayer is a trace on another spec.
type replayer struct {
	follower
	trace      *Trace
	properties []*ir.Property // without well_formed
}

func newReplayer(spec *ir.Spec, t *Trace) (*replayer, error) {
	if err := t.checkShape(); err != nil {
		return nil, err
	}
	property, err := t.Property.in(spec)
	if err != nil {
		return nil, err
	}
	config, err := t.Instance.config(spec)
	if err != nil {
		return nil, err
	}
	original, err := t.spec()
	if err != nil {
		return nil, err
	}
	if config.Fifo == original.Fifo {
		config.Fifo = spec.Fifo
	}
	if property != nil {
		config.Properties = []*ir.Property{property}
	} else if t.Property == nil {
		config.Properties = slices.DeleteFunc(slices.Clone(spec.Properties), func(p *ir.Property) bool { return p.Kind == ir.Proof })
	}
	m, err := machine.New(config)
	if err != nil {
		return nil, err
	}
	r := &replayer{follower: newFollower(m), trace: t, properties: config.Properties}
	_, err = r.runner.Start(config.Roots[0])
	return r, err
}

// compare ranks the results of two guesses: one that settles less comes first, then one that gets further.
func (r *replayer) compare(a, b *Replayed) int {
	order := []Outcome{Impossible, Holds, Undecided}
	if r.trace.Kind == Witness {
		order = []Outcome{Impossible, Undecided, Holds}
	}
	return cmp.Or(slices.Index(order, a.Outcome)-slices.Index(order, b.Outcome), a.Step-b.Step)
}

func (r *replayer) lostWitness() string {
	return fmt.Sprintf("The trace is no longer a witness of %s. Only a search can tell whether there is another.", r.trace.Property.Name)
}

// clean is the result when every step runs and nothing is violated.
func (r *replayer) clean() *Replayed {
	t, ran := r.trace, "The trace still runs ("+text.Count(len(r.trace.Steps), "step")+")"
	switch {
	case t.Property == nil:
		ran += ", and violates no property."
	case t.Kind == Witness:
		return &Replayed{Outcome: Undecided, Reason: r.lostWitness() + "\n" + ran + ", but does not reach it."}
	default:
		ran += ", and " + t.Property.Name + " holds on it."
	}
	return &Replayed{Outcome: Holds, Reason: ran}
}

func undecided(why any) *Replayed {
	return &Replayed{Outcome: Undecided, Reason: fmt.Sprintf("The replay cannot be decided: %v.", why)}
}
