package trace

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

func describeProperty(property *ir.Property) *tracefile.Property {
	if property == claim.WellFormed {
		return &tracefile.Property{Name: ir.WellFormed, Kind: string(claim.Builtin)}
	}
	described := &tracefile.Property{Name: property.Name, Kind: string(property.Kind), Text: property.Text}
	for _, invariant := range property.Claims {
		described.Claims = append(described.Claims, invariant.Name)
	}
	for _, given := range claim.Givens(property) {
		described.Given = append(described.Given, given.Name)
	}
	return described
}

// PropertyIn finds the property in a spec. It is nil for well_formed. A proof that the spec lacks is put together from its
// invariants, since the command line can ask for one.
func PropertyIn(p *tracefile.Property, spec *ir.Spec) (*ir.Property, error) {
	if p == nil || p.Kind == string(claim.Builtin) {
		return nil, nil
	}
	found := spec.Property(p.Name)
	if p.Kind != string(ir.Proof) {
		if found == nil || string(found.Kind) != p.Kind {
			return nil, fmt.Errorf("the trace is about `%s %s`, which %s does not have", p.Kind, p.Name, spec.Files[0].Name)
		}
		return found, nil
	}
	if found != nil && found.Kind == ir.Proof {
		return found, nil
	}
	return proofIn(p, spec)
}

// asRecordedIn is PropertyIn, but a proof assumes just what the trace says: the command line can change a proof's givens.
func asRecordedIn(p *tracefile.Property, spec *ir.Spec) (*ir.Property, error) {
	found, err := PropertyIn(p, spec)
	if err != nil || found == nil || found.Kind != ir.Proof {
		return found, err
	}
	if declared := describeProperty(found); slices.Equal(declared.Claims, p.Claims) && slices.Equal(declared.Given, p.Given) {
		return found, nil
	}
	return proofIn(p, spec)
}

func proofIn(p *tracefile.Property, spec *ir.Spec) (*ir.Property, error) {
	var err error
	invariants := func(names []string) (found []*ir.Property) {
		for _, name := range names {
			invariant := spec.Property(name)
			if invariant == nil || invariant.Kind != ir.Invariant {
				err = fmt.Errorf("the trace is about `invariant %s`, which %s does not have", name, spec.Files[0].Name)
			}
			found = append(found, invariant)
		}
		return found
	}
	proof := &ir.Property{Name: p.Name, Text: p.Text, Kind: ir.Proof, Claims: invariants(p.Claims), Given: invariants(p.Given)}
	return proof, err
}
