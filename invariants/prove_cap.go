package invariants

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/engine/induction"
)

// checkMessageCap takes back each "holds" unless every reachable state is among those that the steps were taken from.
func (r *proofRun) checkMessageCap(ctx context.Context, t task, result *InstanceResult) error {
	holds := func(property PropertyResult) bool { return property.Verdict == Holds }
	if len(t.config.Spec.Messages) == 0 || !slices.ContainsFunc(result.Properties, holds) {
		return nil
	}
	verdict, err := r.searchForMoreMessages(ctx, t, briefSearch)
	if verdict == Unknown && err == nil && r.capFollows(ctx, t, result.Properties) {
		verdict = Holds
	}
	if verdict == Unknown && err == nil && (r.options.MaxStates == 0 || r.options.MaxStates > briefSearch) {
		verdict, err = r.searchForMoreMessages(ctx, t, r.options.MaxStates)
	}
	if verdict == Holds || err != nil {
		return err
	}
	doubt := "a reachable state has more; raise --max-messages"
	if verdict == Unknown {
		result.Complete = false
		doubt = fmt.Sprintf("%s before it was known that no reachable state has more", cmp.Or(context.Cause(ctx), errSearchEnded))
	}
	for i, property := range result.Properties {
		if holds(property) {
			result.Properties[i].Verdict = Unknown
			result.Properties[i].Reason = fmt.Sprintf("inductive up to %s in transit, but %s", text.Count(result.MaxMessages, "message"), doubt)
		}
	}
	return nil
}

// briefSearch is how many reachable states are tried before an argument that needs none.
const briefSearch = 100_000

var errSearchEnded error = &limitError{"a budget or a limit ended the search"}

// searchForMoreMessages gives the verdict on "no reachable state has more in transit than the cap".
func (r *proofRun) searchForMoreMessages(ctx context.Context, t task, maxStates int64) (Verdict, error) {
	job := r.jobFor(t)
	job.maxMessages, job.maxStates = r.messageCap(t), min(maxStates, cmp.Or(job.maxStates, maxStates))
	_, most, complete, err := reachableFacts(ctx, job, nil)
	switch {
	case most > job.maxMessages:
		return Violated, err
	case complete:
		return Holds, err
	}
	return Unknown, err
}

// capFollows reports whether the cap can join the induction of a proof that rests on nothing unproved.
func (r *proofRun) capFollows(ctx context.Context, t task, results []PropertyResult) bool {
	markUnproved(results)
	for i, proof := range r.proofs {
		if results[i].Verdict == Holds && len(results[i].Proof.Unproved) == 0 {
			if problem, err := r.problem(t, proof); err == nil && induction.KeepsCap(ctx, problem) {
				return true
			}
		}
	}
	return false
}
