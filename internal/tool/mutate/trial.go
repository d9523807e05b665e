package mutate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

// A planted bug often makes a spec send for ever, so each search has a budget even if the user gives none: this many
// times the states of the spec itself, and at least leastBudget.
const (
	budgetFactor = 20
	leastBudget  = 100_000
)

// Once a mutant is caught, a second look finds all the properties that catch it. That changes no score, so it keeps to
// the sizes at which the spec has at most cheapStates, and to a small budget.
const (
	cheapStates       = 2_000
	secondLookFactor  = 4
	secondLookAtLeast = 2_000
)

// trial decides the outcome of one mutant.
type trial struct {
	*baseline
	mutated *ir.Spec
	options invariants.Options
	result  *Mutant
}

// try fills in the outcome of the mutant that an edit makes.
func (b *baseline) try(ctx context.Context, e edit, maxMemory int64, result *Mutant) error {
	mutated, err := e.apply(b.spec)
	if err != nil {
		return err
	}
	_, largest := b.sizes()
	t := &trial{baseline: b, mutated: mutated, options: b.check, result: result}
	t.options.Workers = 1
	t.options.MaxMemory = maxMemory
	t.options.MaxStates = cmp.Or(b.check.MaxStates, max(leastBudget, budgetFactor*b.states[largest]))
	t.options.KeepGoing = false

	run, err := t.run(ctx, t.options)
	_, faultsAtStart := errors.AsType[*eval.Fault](err)
	switch {
	case faultsAtStart:
		result.Outcome = Faults
		result.Reason = err.Error()
	case err != nil: // the mutant is past a limit that the spec is within, such as on the number of trees
		result.Outcome = Undecided
		result.Reason = err.Error()
	case run.Verdict == invariants.Violated:
		return t.credit(ctx, run)
	case run.Verdict == invariants.Holds:
		result.Reason = t.newWarning(run)
		return t.compare(ctx)
	default:
		result.Outcome = Undecided
		result.Reason = run.Reason
	}
	return nil
}

func (t *trial) run(ctx context.Context, options invariants.Options) (*invariants.Report, error) {
	return invariants.Check(ctx, (*model.Spec)(ir.Seal(t.mutated)), options)
}

// credit names the properties that catch a mutant, given the run that stopped at its first violation.
func (t *trial) credit(ctx context.Context, first *invariants.Report) error {
	smallest, largest := t.sizes()
	stoppedAt := first.Instances[len(first.Instances)-1].Nodes
	again := t.options
	again.KeepGoing = true
	if len(t.violatedIn(first)) > 0 {
		lookTo := stoppedAt
		for lookTo < largest && t.states[lookTo+1] <= cheapStates {
			lookTo++
		}
		if lookTo < largest {
			again.MinNodes = smallest
			again.MaxNodes = lookTo
			again.Properties = slices.DeleteFunc(slices.Clone(again.Properties), t.mayNeedLargerSize)
		}
		again.MaxStates = min(again.MaxStates, max(secondLookAtLeast, secondLookFactor*t.states[lookTo]))
	}
	second, err := t.run(ctx, again)
	if err != nil {
		return err
	}
	t.result.By = t.violatedIn(first, second)
	t.result.Nodes = stoppedAt
	t.result.Outcome = Caught
	if len(t.result.By) == 0 {
		t.result.Outcome = Faults
	}
	return nil
}

// mayNeedLargerSize reports whether a property that holds over all the sizes can fail over fewer.
func (t *trial) mayNeedLargerSize(name string) bool {
	property := t.spec.Property(name)
	return property != nil && property.Kind == ir.Reachable
}

// violatedIn lists, in the spec's order, the properties other than well_formed that any of the runs finds violated.
func (t *trial) violatedIn(runs ...*invariants.Report) []string {
	var names []string
	for _, property := range t.properties {
		violates := func(run *invariants.Report) bool {
			result := run.Property(property.Name)
			return result != nil && result.Verdict == invariants.Violated
		}
		if slices.ContainsFunc(runs, violates) {
			names = append(names, property.Name)
		}
	}
	return names
}

// newWarning says if a strict check would stop the mutant, although no property does.
func (t *trial) newWarning(run *invariants.Report) string {
	for _, warning := range run.Warnings {
		if !slices.ContainsFunc(t.warnings, func(old invariants.Warning) bool { return old.Kind == warning.Kind && old.Name == warning.Name }) {
			return "check --strict would stop it: " + warning.Message
		}
	}
	return ""
}

// compare tells whether a mutant of which every property holds is a survivor, or no bug at all.
func (t *trial) compare(ctx context.Context) error {
	t.result.Outcome = Survived
	for _, config := range t.configs {
		same, err := sameTransitions(ctx, config, t.mutated, t.options.MaxMemory)
		if errors.Is(err, errTooLarge) {
			t.result.Reason = "it may be equivalent, but " + err.Error()
			return nil
		}
		if err != nil || !same {
			return err
		}
	}
	t.result.Outcome = Equivalent
	t.result.Reason = ""
	return nil
}
