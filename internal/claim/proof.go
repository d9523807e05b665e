package claim

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim/explain"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
)

func (j *judge) proof(proof *ir.Property) *Finding {
	if len(j.Steps) == 1 && j.unmet(proof) == "" {
		finding := &Finding{Steps: 1}
		if j.Steps[0].Fault == nil {
			finding = j.broken(1, proof.Claims)
		}
		j.note(j.Steps[0].Fault)
		if finding != nil {
			finding.Induction = true
		}
		return finding
	}
	if CheckStart(j.Execution) != nil {
		return nil
	}
	return j.invariants(proof.Claims...)
}

// Unmet says which of a proof's hypotheses is false in the first state, or returns "" if all hold.
func Unmet(e *execution.Execution, proof *ir.Property) (string, error) {
	j := newJudge(e)
	if unmet := j.unmet(proof); j.limit == nil {
		return unmet, nil
	}
	return "", j.limit
}

func (j *judge) unmet(proof *ir.Property) string {
	bound, fault := j.runner.Outside(j.Initial)
	j.note(fault)
	switch {
	case fault != nil:
		return "a bound faults there"
	case bound != nil:
		return "it is outside the bound " + bound.Name
	}
	if finding := j.broken(0, slices.Concat(proof.Claims, Givens(proof))); finding != nil {
		return finding.Claim.Name + " is false there"
	}
	return ""
}

// Givens lists the invariants that a proof assumes besides its claims, through other proofs too.
func Givens(proof *ir.Property) []*ir.Property {
	var givens []*ir.Property
	seen := map[*ir.Property]bool{}
	var visit func([]*ir.Property)
	visit = func(properties []*ir.Property) {
		for _, p := range properties {
			if seen[p] {
				continue
			}
			seen[p] = true
			if p.Kind == ir.Invariant && !slices.Contains(proof.Claims, p) {
				givens = append(givens, p)
			}
			visit(p.Claims)
			visit(p.Given)
		}
	}
	visit(proof.Given)
	return givens
}

func (x *explainer) proof(proof *ir.Property, finding *Finding) {
	if finding.Claim == nil {
		x.faultingStep(proof, finding)
	} else {
		x.say("The invariant %s fails %s.", finding.Claim.Name, explain.Moment(finding.Steps))
		x.condition(proof, finding)
	}
	if finding.Induction {
		x.say("Every hypothesis holds in the first state, which need not be reachable.")
	}
}
