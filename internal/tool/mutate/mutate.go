// Package mutate grades a spec's properties: it plants small bugs in the rules, one at a time, and sees which of them
// the properties catch.
//
// A spec with one planted bug is a mutant. It is made by editing the spec's text (planter.go) and resolving that again,
// so the language itself refuses the edits that make no sense. What becomes of a mutant depends on no other
// (trial.go), which is why workers and shards change nothing but time.
package mutate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

// Options direct a run.
type Options struct {
	// Check says how to check each mutant. Its Shard deals out the mutants, and its Workers take one each.
	Check invariants.Options

	MinScore float64 // in percent; a lower score violates the gate

	// Progress, if set, is called when a mutant has its outcome, never concurrently.
	Progress func(done Tally, planned int)
}

// Run grades the spec's properties. An error is a fault in the input: a signal or a budget gives a report.
func Run(ctx context.Context, spec *model.Spec, options Options) (*Report, error) {
	program := ir.Unseal(spec)
	edits := findEdits(program)
	report := &Report{
		Format: reportFormat, Command: Command, Spec: program.Files[0].Name, Bundled: program.Files[0].Bundled,
		Shard: options.Check.Shard, MinScore: options.MinScore, Total: len(edits),
		Properties: []Property{}, Mutants: []Mutant{},
	}
	check := options.Check
	check.Shard = invariants.Shard{}
	base, err := measure(ctx, spec, check)
	if err != nil {
		return nil, err
	}
	report.Stopped = base.stopped
	if base.stopped == "" {
		base.describe(report)
		report.Digest = digestOf(program, base, options)
		if report.Mutants, err = tryAll(ctx, base, edits, options); err != nil {
			return nil, err
		}
		if len(report.Mutants) < len(dealt(len(edits), report.Shard)) {
			report.Stopped = context.Cause(ctx).Error()
		}
	}
	report.settle()
	return report, nil
}

// dealt lists the numbers of the mutants that fall to a shard. Neighbours cost much the same, so they go round in turn.
func dealt(total int, shard invariants.Shard) []int {
	var numbers []int
	for number := max(shard.Index-1, 0); number < total; number += max(shard.Count, 1) {
		numbers = append(numbers, number)
	}
	return numbers
}

// tryAll returns the shard's mutants in order, without those that the end of the context cut short.
func tryAll(ctx context.Context, base *baseline, edits []edit, options Options) ([]Mutant, error) {
	numbers := dealt(len(edits), options.Check.Shard)
	workers := max(1, min(cmp.Or(options.Check.Workers, runtime.GOMAXPROCS(0)), len(numbers)))
	memoryEach := cmp.Or(options.Check.MaxMemory, memory.Default()) / int64(workers)

	var lock sync.Mutex // guards mutants, done and the calls of Progress
	mutants := []Mutant{}
	var done Tally
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for _, number := range numbers {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			mutant := edits[number].describe(number)
			if err := base.try(ctx, edits[number], max(memoryEach, 1), &mutant); err != nil {
				return fmt.Errorf("%s: %s: %w", edits[number].span, mutant.Change, err)
			}
			lock.Lock()
			defer lock.Unlock()
			if ctx.Err() == nil {
				mutants = append(mutants, mutant)
				done.add(mutant.Outcome)
			}
			if options.Progress != nil {
				options.Progress(done, len(numbers))
			}
			return nil
		})
	}
	err := group.Wait()
	slices.SortFunc(mutants, byNumber)
	return mutants, err
}

func byNumber(a, b Mutant) int { return cmp.Compare(a.Number, b.Number) }

// digestOf is equal for two runs only if each mutant has the same outcome in both.
func digestOf(spec *ir.Spec, base *baseline, options Options) string {
	parts := []any{base.check.Scope, base.check.Properties, base.check.NoSymmetry, options.Check.MaxStates, base.states}
	for _, file := range spec.Files {
		parts = append(parts, file.Text)
	}
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(parts) // plain data, and a hash cannot fail
	return hex.EncodeToString(hash.Sum(nil))
}
