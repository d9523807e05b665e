package invariants

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
)

// objection says why a run that found nothing wrong does not pass a strict gate, or returns "".
func (r *Report) objection() string {
	if len(r.Warnings) > 0 {
		return text.Count(len(r.Warnings), "warning") + " in a strict run"
	}
	if !slices.ContainsFunc(r.Instances, r.didWork) {
		what := "instance"
		if r.Command == commandSimulate {
			what = "walk"
		}
		return fmt.Sprintf("%s has no %s, so a strict run checked nothing", r.Shard, what)
	}
	if unproved := r.unprovedGivens(); len(unproved) > 0 {
		return fmt.Sprintf("a strict run may not assume %s, which it did not prove", strings.Join(unproved, ", "))
	}
	unaccounted := func(instance InstanceResult) bool { return instance.Coverage == nil }
	if r.Command != commandProve && slices.ContainsFunc(r.Instances, unaccounted) {
		return "a report does not say which rules fired, which a strict run has to know"
	}
	return ""
}

func (r *Report) didWork(instance InstanceResult) bool {
	return r.Command != commandSimulate || instance.Walks > 0
}

// unprovedGivens lists what the proofs that hold rest on.
func (r *Report) unprovedGivens() []string {
	var unproved []string
	for _, spec := range r.Specs {
		for _, property := range spec.Properties {
			if property.Verdict == Holds && property.Proof != nil {
				unproved = union(unproved, property.Proof.Unproved)
			}
		}
	}
	return unproved
}
