package mutate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// Merge joins the reports of a run's shards, of which there is at least one. A missing shard makes the verdict unknown.
// A repeated shard, or one of another spec or other options, is an error.
func Merge(shards ...*Report) (*Report, error) {
	// A shard that was stopped before its first mutant has no digest, and knows nothing else of the run.
	first := shards[max(0, slices.IndexFunc(shards, func(r *Report) bool { return r.Digest != "" }))]
	merged := *first
	merged.Shard = invariants.Shard{}
	merged.Properties = slices.Clone(first.Properties)
	merged.Mutants = []Mutant{}
	seen := map[int]bool{}
	for _, shard := range shards {
		if err := shard.validate(); err != nil {
			return nil, fmt.Errorf("%s: %w", shard.Shard, err)
		}
		sameRun := shard.Digest == first.Digest || shard.Digest == ""
		if !sameRun || shard.Shard.Count != first.Shard.Count || shard.Total != first.Total || shard.MinScore != first.MinScore {
			return nil, fmt.Errorf("%s and %s are not of one run: their specs or their options differ", first.Shard, shard.Shard)
		}
		if seen[shard.Shard.Index] {
			return nil, fmt.Errorf("%s is given twice", shard.Shard)
		}
		seen[shard.Shard.Index] = true
		merged.Stopped = cmp.Or(merged.Stopped, shard.Stopped)
		merged.Mutants = append(merged.Mutants, shard.Mutants...)
	}
	if missing := first.Shard.Count - len(shards); missing > 0 {
		merged.Stopped = fmt.Sprintf("missing %d of %s", missing, text.Count(first.Shard.Count, "shard"))
	}
	slices.SortFunc(merged.Mutants, byNumber)
	merged.settle()
	return &merged, nil
}

// maxMutants is more than the largest spec can give.
const maxMutants = 1 << 22

// validate refuses what no run could have written.
func (r *Report) validate() error {
	if r.Format != reportFormat {
		return fmt.Errorf("the report has format %d, and this version reads %d", r.Format, reportFormat)
	}
	isShard := r.Shard == invariants.Shard{} || 1 <= r.Shard.Index && r.Shard.Index <= r.Shard.Count
	if !isShard || r.Total > maxMutants || r.Digest == "" && r.Stopped == "" {
		return errors.New("the report is damaged")
	}
	numbers := dealt(r.Total, r.Shard)
	var tally Tally
	for _, mutant := range r.Mutants {
		at, due := slices.BinarySearch(numbers, mutant.Number)
		if !due {
			return fmt.Errorf("mutant %d is out of place", mutant.Number)
		}
		numbers = numbers[at+1:]
		tally.add(mutant.Outcome)
	}
	if tally != r.Tally || r.Stopped == "" && tally.All() != len(dealt(r.Total, r.Shard)) {
		return errors.New("the report lacks the outcomes of some mutants")
	}
	return nil
}
