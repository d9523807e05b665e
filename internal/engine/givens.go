package engine

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// MarkUnproved lists, for each proof of an outcome, the givens that no other establishes. Proofs that assume each
// other's claims do establish them, since together they are one induction.
func (o *Outcome) MarkUnproved() {
	var standing []*ir.Property
	for proof, decision := range o.Decisions {
		if decision.Verdict == Holds {
			standing = append(standing, proof)
		}
	}
	established := func(given *ir.Property) bool {
		return slices.ContainsFunc(standing, func(other *ir.Property) bool { return slices.Contains(other.Claims, given) })
	}
	for known := -1; known != len(standing); {
		known = len(standing)
		for proof, decision := range o.Decisions {
			decision.Proof.Unproved = slices.DeleteFunc(claim.Givens(proof), established)
		}
		standing = slices.DeleteFunc(standing, func(proof *ir.Property) bool { return len(o.Decisions[proof].Proof.Unproved) > 0 })
	}
}
