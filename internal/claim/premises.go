package claim

import "github.com/arrowcheck/arrowcheck/internal/lang/ir"

// Premise is a condition without which a part of a property says nothing: the left side of an implies or a leadsto.
type Premise struct {
	Span ir.Span

	// Key is the expression under which a search notes that the premise was true.
	Key *ir.Expr

	// AtStart marks a condition of a temporal property that is asked only of the first state.
	AtStart bool
}

// Premises lists a property's premises in the order of its text.
func Premises(property *ir.Property) []Premise {
	if list := KindOf(property).premises; list != nil {
		return list(property)
	}
	return nil
}

func implications(property *ir.Property) []Premise {
	var premises []Premise
	walker := ir.Walker{Visit: func(e *ir.Expr) {
		if e.Op == ir.OpImplies {
			premises = append(premises, Premise{Span: e.Args[0].Span, Key: e})
		}
	}}
	walker.Property(property)
	return premises
}

func leadsToPremises(property *ir.Property) []Premise {
	return append([]Premise{{Span: property.Cond.Span, Key: property.Cond}}, implications(property)...)
}
