package invariants

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/engine/explicit"
	"github.com/arrowcheck/arrowcheck/internal/engine/induction"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/model"
)

// mostProofNodes is the last of a spec's sizes that Prove takes by default, since each further node costs it dearly.
const mostProofNodes = 3

// ProofOptions direct Prove. The zero value decides every proof of the spec on its sizes up to 3 nodes, or on its
// smallest size if that is larger.
type ProofOptions struct {
	// Of these, Properties names proofs, or invariants that together are the claims of one more proof.
	// MaxStates limits both the search of reachable states and the dead ends of each induction step.
	// A proof cannot be split into shards.
	Options

	Given       []string // invariants and proofs that the invariants in Properties may assume
	MaxMessages int      // in transit before a step; 0 for one for each node
	Minimize    bool     // find out which givens each proof that holds needs

	// AllSizes decides the proofs for every number of nodes from the spec's smallest, on every tree, with every root
	// and with any number of messages in transit. It needs the solver z3 on the PATH.
	AllSizes bool
	SMTDir   string // with AllSizes, a folder in which to save the solvers' queries

	// Infer looks for the lemmas that make the invariants in Properties inductive. The report is then that of the spec
	// with those lemmas added or, if an invariant is false, that of the Check which shows it.
	Infer bool
}

// Prove decides, on each instance, whether the claims of each proof are true initially and are preserved by every step
// from every well-typed state that satisfies them and their givens, reachable or not.
// The end of the context or of a budget is no error: the report is then partial, and never says Holds.
func Prove(ctx context.Context, spec *model.Spec, options ProofOptions) (*Report, error) {
	if options.Infer {
		return infer(ctx, ir.Unseal(spec), options)
	}
	if options.AllSizes {
		return proveForAllSizes(ctx, ir.Unseal(spec), options)
	}
	run, err := newProofRun(ir.Unseal(spec), options)
	if err != nil {
		return nil, err
	}
	report, err := run.run(ctx)
	if err != nil {
		return nil, err
	}
	if options.Minimize && report.Stopped == "" {
		if err := run.minimize(ctx); err != nil {
			return nil, err
		}
		report.settle()
	}
	return report, nil
}

// proofRun is a sweep whose properties are proofs.
type proofRun struct {
	*sweep
	prover induction.Engine
	proofs []*ir.Property
}

func newProofRun(spec *ir.Spec, options ProofOptions) (*proofRun, error) {
	proofs, err := options.proofsOf(spec)
	if err != nil {
		return nil, err
	}
	small := *spec
	small.MaxNodes = min(spec.MaxNodes, max(spec.MinNodes, mostProofNodes))
	configs, notes, err := plan.Instances(options.Scope, &small, proofs)
	if err != nil {
		return nil, err
	}
	prover := induction.Engine{MaxMessages: options.MaxMessages, Reachable: explicit.Engine{}}
	s := newSweep(commandProve, prover, options.Options)
	for i, config := range configs {
		s.add(config, i)
	}
	result := s.report.newSpecResult(spec, proofs, configs)
	result.Notes = notes
	result.Parts = nil
	s.report.Specs = []SpecResult{result}
	return &proofRun{s, prover, proofs}, nil
}

// proofsOf checks the options, and returns the proofs that they select.
func (o *ProofOptions) proofsOf(spec *ir.Spec) ([]*ir.Property, error) {
	if err := cmp.Or(o.validateProof(), knownProperties(slices.Concat(o.Properties, o.Given), spec)); err != nil {
		return nil, err
	}
	return selectProofs(spec, o.Properties, o.Given)
}

func (o *ProofOptions) validateProof() error {
	switch {
	case o.SMTDir != "" && !o.AllSizes:
		return errors.New("--smt-dir needs --nodes all, since no other proof uses a solver")
	case o.Shard.Count > 1:
		return errors.New("a proof cannot be split into shards")
	case o.MaxMessages < 0 || o.MaxMessages > engine.MaxInTransit:
		return fmt.Errorf("a proof can cover from 1 to %d messages in transit", engine.MaxInTransit)
	}
	return o.validate()
}

// selectProofs returns the named proofs in the spec's order, and then one that claims the named invariants.
func selectProofs(spec *ir.Spec, names, given []string) ([]*ir.Property, error) {
	var proofs []*ir.Property
	own := &ir.Property{Kind: ir.Proof}
	for _, property := range spec.Properties {
		claimed := slices.Contains(names, property.Name)
		assumed := slices.Contains(given, property.Name)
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
		own.Name = strings.Join(claim.Names(own.Claims), ",")
		own.Span = own.Claims[0].Span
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

// minimize finds the givens that each proof needs, if it holds.
func (r *proofRun) minimize(ctx context.Context) error {
	var jobs []engine.Job
	for _, t := range r.tasks {
		jobs = append(jobs, r.job(t, r.options.workers()))
	}
	for i, proof := range r.proofs {
		summary := r.report.Specs[0].Properties[i]
		if summary.Verdict != Holds {
			continue
		}
		minimized, err := r.prover.Minimize(ctx, jobs, proof)
		if err != nil {
			return err
		}
		if minimized.Stopped != nil {
			r.stop(fmt.Sprintf("the givens of %s were not minimized: %v", proof.Name, minimized.Stopped))
			return nil //nolint:nilerr // the end of a budget is part of the report
		}
		summary.Proof.Needed = claim.Names(minimized.Needed)
	}
	return nil
}
