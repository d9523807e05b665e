package invariants

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/claim/judge"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/model"
)

// ProofOptions direct Prove. The zero value decides every proof of the spec on 2 and 3 nodes.
type ProofOptions struct {
	// Of these, Properties names proofs, or invariants that together are the claims of one more proof.
	// MaxStates limits both the search of reachable states and the dead ends of each induction step.
	// A proof cannot be split into shards.
	Options

	Given       []string // invariants and proofs that the invariants in Properties may assume
	MaxMessages int      // in transit before a step; 0 for one for each node
	Minimize    bool     // find out which givens each proof that holds needs
}

// Prove decides, on each instance, whether the claims of each proof are true initially and are preserved by every step
// from every well-typed state that satisfies them and their givens, reachable or not.
// The end of the context or of a budget is no error: the report is then partial, and never says Holds.
func Prove(ctx context.Context, spec *model.Spec, options ProofOptions) (*Report, error) {
	run, err := newProofRun(ir.Unseal(spec), options)
	if err != nil {
		return nil, err
	}
	if err := run.proveInstances(ctx); err != nil {
		return nil, err
	}
	run.report.settle()
	if options.Minimize && run.report.Stopped == "" {
		if err := run.minimize(ctx); err != nil {
			return nil, err
		}
		run.report.settle()
	}
	return run.report, nil
}

// proofRun takes the instances one at a time, since each has work enough for all cores.
type proofRun struct {
	*sweep
	proofs      []*ir.Property
	maxMessages int
}

func newProofRun(spec *ir.Spec, options ProofOptions) (*proofRun, error) {
	if err := cmp.Or(options.validateProof(), knownProperties(slices.Concat(options.Properties, options.Given), spec)); err != nil {
		return nil, err
	}
	proofs, err := selectProofs(spec, options.Properties, options.Given)
	if err != nil {
		return nil, err
	}
	small := *spec // a spec that needs more nodes than the default says so in its sizes
	small.MinNodes, small.MaxNodes = max(2, spec.MinNodes), max(3, spec.MinNodes)
	configs, notes, err := options.Instances(&small, proofs)
	if err != nil {
		return nil, err
	}
	s := &sweep{options: options.Options, memory: options.budget(), report: options.newReport(commandProve)}
	for i, config := range configs {
		s.tasks = append(s.tasks, task{config: config, index: i, position: i})
	}
	result := newSpecResult(spec, proofs, configs)
	result.Notes, result.Parts, result.Properties = notes, nil, undecidedProofs(proofs)
	s.report.Specs = []SpecResult{result}
	return &proofRun{s, proofs, options.MaxMessages}, nil
}

func (o *ProofOptions) validateProof() error {
	switch {
	case o.Shard.Count > 1:
		return errors.New("a proof cannot be split into shards")
	case o.MaxMessages < 0 || o.MaxMessages > maxInTransit:
		return fmt.Errorf("a proof can cover from 1 to %d messages in transit", maxInTransit)
	}
	return o.validate()
}

// selectProofs returns the named proofs in the spec's order, and then one that claims the named invariants.
func selectProofs(spec *ir.Spec, names, given []string) ([]*ir.Property, error) {
	var proofs []*ir.Property
	own := &ir.Property{Kind: ir.Proof}
	for _, property := range spec.Properties {
		claimed, assumed := slices.Contains(names, property.Name), slices.Contains(given, property.Name)
		switch {
		case property.Kind == ir.Proof && (claimed || len(names) == 0):
			proofs = append(proofs, property)
		case property.Kind == ir.Invariant && claimed:
			own.Claims = append(own.Claims, property)
		case property.Kind != ir.Proof && property.Kind != ir.Invariant && (claimed || assumed):
			return nil, fmt.Errorf("%s is a %s property, and a proof is made of invariants; use arrowcheck check", property.Name, property.Kind)
		}
		if assumed {
			own.Given = append(own.Given, property)
		}
	}
	switch {
	case slices.Contains(given, ir.WellFormed):
		return nil, fmt.Errorf("%s cannot be a given: every proof has to show that no step faults", ir.WellFormed)
	case len(own.Claims) > 0:
		own.Name, own.Span = strings.Join(namesOf(own.Claims), ","), own.Claims[0].Span
		return append(proofs, own), nil
	case len(proofs) == 0 && len(names) > 0:
		own.Name = ir.WellFormed
		return append(proofs, own), nil
	case len(given) > 0:
		return nil, errors.New("--given needs --property with the invariants to prove; a proof of the spec has its own givens")
	case len(proofs) == 0:
		return nil, fmt.Errorf("%s declares no proof; add one, or name some invariants with --property", specName(spec))
	}
	return proofs, nil
}

func namesOf(properties []*ir.Property) []string {
	names := []string{}
	for _, property := range properties {
		names = append(names, property.Name)
	}
	return names
}

func undecidedProofs(proofs []*ir.Property) []PropertyResult {
	var results []PropertyResult
	for _, proof := range proofs {
		result := newPropertyResult(proof)
		result.Proof = &ProofResult{Claims: namesOf(proof.Claims), Given: namesOf(judge.Givens(proof))}
		results = append(results, result)
	}
	return results
}

func (r *proofRun) proveInstances(ctx context.Context) error {
	summaries := r.report.Specs[0].Properties
	for _, t := range r.tasks {
		if ctx.Err() != nil {
			r.report.Stopped = context.Cause(ctx).Error()
			break
		}
		result, err := r.proveInstance(ctx, t)
		if err != nil {
			return err
		}
		r.report.Instances = append(r.report.Instances, result)
		for i, summary := range summaries {
			summary.Proof.Unproved = slices.DeleteFunc(slices.Clone(summary.Proof.Given), func(given string) bool {
				return !slices.Contains(summary.Proof.Unproved, given) && !slices.Contains(result.Properties[i].Proof.Unproved, given)
			})
		}
		if ctx.Err() != nil && !result.Verdict().clean() {
			r.report.Stopped = context.Cause(ctx).Error()
			break
		}
		if (result.hasCounterexample() || !result.Complete) && !r.options.KeepGoing {
			break // larger instances would only take longer to meet a budget or a limit
		}
	}
	return nil
}

// markUnproved lists, for each proof of an instance, the givens that no other establishes. Proofs that assume each
// other's claims do establish them, since together they are one induction.
func markUnproved(results []PropertyResult) {
	standing := slices.DeleteFunc(slices.Clone(results), func(result PropertyResult) bool { return result.Verdict != Holds })
	for known := -1; known != len(standing); {
		known = len(standing)
		for _, result := range results {
			result.Proof.Unproved = slices.DeleteFunc(slices.Clone(result.Proof.Given), func(given string) bool {
				return slices.ContainsFunc(standing, func(other PropertyResult) bool { return slices.Contains(other.Proof.Claims, given) })
			})
		}
		standing = slices.DeleteFunc(standing, func(result PropertyResult) bool { return len(result.Proof.Unproved) > 0 })
	}
}
