package invariants

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
)

// Merge joins the reports of a run's shards into the report of the whole run. A missing shard makes the verdict
// unknown, unless another has a violation. A repeated shard, or one of another spec or other options, is an error.
func Merge(shards ...*Report) (*Report, error) {
	if len(shards) == 0 {
		return nil, errors.New("there is no report to merge")
	}
	shards = slices.Clone(shards)
	slices.SortStableFunc(shards, func(a, b *Report) int { return cmp.Compare(a.Shard.Index, b.Shard.Index) })
	first := shards[0]
	for i, shard := range shards {
		if err := shard.validate(); err != nil {
			return nil, fmt.Errorf("%s: %w", shard.Shard, err)
		}
		if difference := first.differenceFrom(shard); difference != "" {
			return nil, fmt.Errorf("%s and %s are not of one run: %s", first.Shard, shard.Shard, difference)
		}
		if i > 0 && shard.Shard == shards[i-1].Shard {
			return nil, fmt.Errorf("%s is given twice", shard.Shard)
		}
	}

	merged := &Report{Format: reportFormat, Command: first.Command, Settings: first.Settings, Instances: []InstanceResult{}}
	merged.Stopped = missingShards(shards)
	for _, shard := range shards {
		merged.Stopped = cmp.Or(merged.Stopped, shard.Stopped)
	}
	for i, spec := range first.Specs {
		spec.Planned = spec.Total
		spec.Properties = slices.Clone(spec.Properties)
		merged.Specs = append(merged.Specs, spec)
		if err := merged.gather(i, shards); err != nil {
			return nil, err
		}
	}
	end := slices.IndexFunc(merged.Instances, func(i InstanceResult) bool { return i.hasCounterexample() })
	if end >= 0 && !merged.Settings.KeepGoing {
		merged.Instances = merged.Instances[:end+1] // where the whole run would have stopped
	}
	merged.settle()
	return merged, nil
}

// String gives "shard I/N", or "the whole run".
func (s Shard) String() string {
	if s.Count == 0 {
		return "the whole run"
	}
	return fmt.Sprintf("shard %d/%d", s.Index, s.Count)
}

// validate refuses what no run could have written.
func (r *Report) validate() error {
	switch {
	case r.Format != reportFormat:
		return fmt.Errorf("the report has format %d, and this version reads %d", r.Format, reportFormat)
	case r.Command != commandCheck && r.Command != commandSimulate:
		return errors.New("only reports of check and simulate can be merged")
	case len(r.Specs) == 0:
		return errors.New("the report names no spec")
	}
	known := 0
	for i := range r.Specs {
		spec := &r.Specs[i]
		if spec.Total < 1 || len(spec.Properties) == 0 {
			return fmt.Errorf("the report plans nothing for %s", spec.Name)
		}
		for _, instance := range r.instancesOf(spec) {
			if instance.Index >= 0 && instance.Index < spec.Total && instance.Symmetry != nil {
				known++
			}
		}
	}
	if known != len(r.Instances) {
		return errors.New("the report has an instance that is not of its run")
	}
	return (&Options{Shard: r.Shard}).validate()
}

// differenceFrom says what sets two reports' runs apart, or returns "". A spec's path may differ between machines.
func (r *Report) differenceFrom(other *Report) string {
	sameBy := func(key func(SpecResult) string) bool {
		return slices.EqualFunc(r.Specs, other.Specs, func(a, b SpecResult) bool { return key(a) == key(b) })
	}
	switch {
	case r.Command != other.Command:
		return fmt.Sprintf("one is of %s and the other of %s", r.Command, other.Command)
	case !sameBy(func(s SpecResult) string { return s.Digest }):
		return "their specs differ"
	case !sameBy(func(s SpecResult) string { return s.ScopeDigest }):
		return "their options select different instances or properties"
	case r.Settings != other.Settings:
		return "their options differ: " + strings.Join(r.Settings.flagsThatDiffer(other.Settings), ", ")
	case r.Shard.Count != other.Shard.Count:
		return "they split it into different numbers of shards"
	}
	return ""
}

func (s Settings) flagsThatDiffer(other Settings) []string {
	differs := map[string]bool{
		"--symmetry":   s.Symmetry != other.Symmetry,
		"--keep-going": s.KeepGoing != other.KeepGoing,
		"--strict":     s.Strict != other.Strict,
		"--max-states": s.MaxStates != other.MaxStates,
		"--seed":       s.Seed != other.Seed,
		"--walks":      s.Walks != other.Walks,
		"--steps":      s.Steps != other.Steps,
	}
	maps.DeleteFunc(differs, func(_ string, differs bool) bool { return !differs })
	return slices.Sorted(maps.Keys(differs))
}

// missingShards names the first few shards that are absent from a sorted list, or returns "".
func missingShards(shards []*Report) string {
	const mostNamed = 8
	count := shards[0].Shard.Count
	absent := count - len(shards)
	if absent <= 0 {
		return ""
	}
	var names []string
	for index := 1; len(names) < min(absent, mostNamed); index++ {
		if len(shards) > 0 && shards[0].Shard.Index == index {
			shards = shards[1:]
		} else {
			names = append(names, fmt.Sprintf("%d/%d", index, count))
		}
	}
	if absent > mostNamed {
		names = append(names, "...")
	}
	return fmt.Sprintf("missing %s: %s", text.Count(absent, "shard"), strings.Join(names, ", "))
}

// gather adds the shards' instances of one spec, in the order of the whole run.
func (r *Report) gather(spec int, shards []*Report) error {
	byIndex := map[int][]InstanceResult{}
	for _, shard := range shards {
		for _, instance := range shard.instancesOf(&shard.Specs[spec]) {
			part := *instance
			part.Spec = r.Specs[spec].Name
			part.Properties = slices.Clone(part.Properties)
			byIndex[part.Index] = append(byIndex[part.Index], part)
		}
	}
	for _, index := range slices.Sorted(maps.Keys(byIndex)) {
		parts := byIndex[index]
		switch {
		case r.Command == commandSimulate:
			r.Instances = append(r.Instances, r.joinWalks(parts, shards))
		case len(parts) > 1:
			return fmt.Errorf("instance %d of %s is in more than one shard", index, r.Specs[spec].Name)
		default:
			r.Instances = append(r.Instances, parts[0])
		}
	}
	return nil
}

// joinWalks adds up what the shards of a simulation found on one instance.
func (r *Report) joinWalks(parts []InstanceResult, shards []*Report) InstanceResult {
	joined := slices.MinFunc(parts, func(a, b InstanceResult) int { return cmp.Compare(a.failingWalk(), b.failingWalk()) })
	if joined.hasCounterexample() && !r.Settings.KeepGoing {
		if len(parts) == shards[0].Shard.Count && r.Stopped == "" {
			joined.Walks = joined.failingWalk() // the whole run would have stopped there
			joined.States = joined.Transitions + joined.Walks
		}
		return joined
	}
	joined = parts[0]
	joined.Coverage = joinCoverage(parts)
	for _, part := range parts[1:] {
		joined.Walks += part.Walks
		joined.States += part.States
		joined.Transitions += part.Transitions
		joined.Depth = max(joined.Depth, part.Depth)
		joined.Bounds = union(joined.Bounds, part.Bounds)
		joined.FullChannels = union(joined.FullChannels, part.FullChannels)
		for i, ours := range joined.Properties {
			theirs := cmp.Or(part.Property(ours.Name), &PropertyResult{Name: ours.Name, Kind: ours.Kind, Verdict: Unknown})
			earlier := theirs.Verdict == ours.Verdict && theirs.Walk != 0 && (ours.Walk == 0 || theirs.Walk < ours.Walk)
			if worse(ours.Verdict, theirs.Verdict) != ours.Verdict || earlier {
				joined.Properties[i] = *theirs
			}
			joined.Properties[i].Comparisons = ours.Comparisons + theirs.Comparisons
		}
	}
	for i := range joined.Properties {
		if property := &joined.Properties[i]; len(parts) < len(shards) && property.Verdict.clean() {
			property.Verdict = Unknown
			property.Reason = "a shard did not do its walks"
		}
	}
	return joined
}

// failingWalk returns the first walk that has a violation, or a number beyond all.
func (i *InstanceResult) failingWalk() int64 {
	first := int64(math.MaxInt64)
	for _, property := range i.Properties {
		if property.Verdict == Violated {
			first = min(first, property.Walk)
		}
	}
	return first
}

// joinCoverage adds up that of walks. They have no AllCut, because a walk takes no step that a bound cuts.
func joinCoverage(parts []InstanceResult) *Coverage {
	joined := &Coverage{Fired: map[string]int64{}}
	for _, part := range parts {
		if part.Coverage == nil {
			return nil
		}
		for rule, count := range part.Coverage.Fired {
			joined.Fired[rule] += count
		}
		joined.Roles = part.Coverage.Roles // the same in each, since they are of one instance
		joined.Sent = union(joined.Sent, part.Coverage.Sent)
		joined.Received = union(joined.Received, part.Coverage.Received)
		joined.Emitted = union(joined.Emitted, part.Coverage.Emitted)
		joined.Premises = union(joined.Premises, part.Coverage.Premises)
	}
	return joined
}

func union[T cmp.Ordered](a, b []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
