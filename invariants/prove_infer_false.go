package invariants

import (
	"cmp"
	"context"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

// No lemma makes a false claim inductive, so an inference looks for the counterexample instead.

// violation returns the report of a check if that finds a claim false or a rule that faults, and else nil.
func (in *inference) violation(ctx context.Context) (*Report, error) {
	scope := in.bounded.Scope
	if !in.choseInstances() {
		least, most := in.sizes()
		scope.MinNodes = least
		scope.MaxNodes = max(most, min(most+sampledBeyond, in.spec.MaxNodes))
	}
	return in.violationIn(ctx, scope)
}

// refutation is violation for the instances on which a proof for all sizes has found something false. That may be
// only a lemma, so the claims are checked there by themselves.
func (in *inference) refutation(ctx context.Context, proved *Report) (*Report, error) {
	for _, instance := range proved.Instances {
		for _, property := range instance.Properties {
			if property.Proof == nil {
				continue
			}
			for _, cell := range property.Proof.Cells {
				if !cell.ClaimIsFalse || cell.Trace == nil {
					continue
				}
				if report, err := in.violationIn(ctx, narrowedTo(in.bounded.Scope, cell.Trace.Instance)); report != nil || err != nil {
					return report, err
				}
			}
		}
	}
	return nil, nil
}

// narrowedTo gives a scope the size, the tree and the root of a trace whose nodes have the usual names.
func narrowedTo(scope model.Scope, instance traces.Instance) model.Scope {
	scope.MinNodes = len(instance.Nodes)
	scope.MaxNodes = len(instance.Nodes)
	scope.Root = instance.Root
	var edges []string
	for _, edge := range instance.Edges {
		edges = append(edges, strings.Join(edge, "-"))
	}
	if instance.Topology == "tree" {
		scope.Tree = cmp.Or(strings.Join(edges, ","), "path")
	}
	return scope
}

func (in *inference) violationIn(ctx context.Context, scope model.Scope) (*Report, error) {
	options := in.bounded.Options
	options.Scope = scope
	options.Properties = claim.Names(in.proof.Claims)
	options.MaxStates = cmp.Or(options.MaxStates, falsityStates)
	report, err := Check(ctx, (*model.Spec)(ir.Seal(in.spec)), options)
	if err != nil || report.Verdict != Violated {
		return nil, err
	}
	return report, nil
}
