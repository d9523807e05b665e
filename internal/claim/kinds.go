// Package claim says what each kind of property means on one execution of the plain machine: how it is judged, how
// it is watched as the execution grows, and how a violation is explained. It uses no packed states and no symmetry,
// so it is a check on the searches that do.
//
// An error from this package means that a limit, or an unclear serial execution, left the question open.
package claim

import (
	"cmp"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Method is how a kind of property is decided for all executions of an instance.
type Method uint8

// The methods. All but ByInduction are those of the explicit engine.
const (
	InStates    Method = iota + 1 // look at each reachable state
	OnSteps                       // look at each step from a reachable state
	InCycles                      // search the graph of reachable states for a fair cycle
	InProduct                     // search the spec together with something that follows it, apart from its own states
	ByInduction                   // take a step from every state that satisfies the hypotheses
)

// Kind is one row of the table of the kinds of property.
type Kind struct {
	Method Method

	// Existential says that one execution, a witness, makes the property hold, and that none refutes it.
	Existential bool

	judge   func(*judge, *ir.Property) *Finding
	explain func(*explainer, *ir.Property, *Finding)
	watch   func(*Monitor, *ir.Property) probe // nil if random walks say nothing about the kind

	// premises lists the conditions that the property says nothing without. It is nil if a pass cannot be vacuous.
	premises func(*ir.Property) []Premise
}

var kinds = map[ir.PropertyKind]*Kind{
	Builtin: {
		Method:  OnSteps,
		judge:   (*judge).lastFault,
		explain: (*explainer).faultingStep,
		watch:   watchWellFormed,
	},
	ir.Invariant: {
		Method:   InStates,
		judge:    (*judge).invariant,
		explain:  (*explainer).condition,
		watch:    watchInvariant,
		premises: implications,
	},
	ir.Reachable: {
		Method:      InStates,
		Existential: true,
		judge:       (*judge).reachable,
		explain:     (*explainer).condition,
	},
	ir.Step: {
		Method:   OnSteps,
		judge:    (*judge).step,
		explain:  (*explainer).condition,
		watch:    watchStep,
		premises: implications,
	},
	ir.Liveness: {
		Method:   InCycles,
		judge:    (*judge).liveness,
		explain:  (*explainer).lasso,
		watch:    watchLiveness,
		premises: leadsToPremises,
	},
	ir.Serializable: {
		Method:  InProduct,
		judge:   (*judge).serializable,
		explain: (*explainer).serializable,
		watch:   watchSerializable,
	},
	ir.Temporal: {
		Method:   InCycles,
		judge:    (*judge).temporal,
		explain:  (*explainer).brokenFormula,
		watch:    watchTemporal,
		premises: temporalPremises,
	},
	ir.Implements: {
		Method:  InProduct,
		judge:   (*judge).implements,
		explain: (*explainer).implements,
		watch:   watchImplements,
	},
	ir.Proof: {
		Method:  ByInduction,
		judge:   (*judge).proof,
		explain: (*explainer).proof,
	},
}

// KindOf returns a property's row of the table.
func KindOf(property *ir.Property) *Kind { return kinds[property.Kind] }

// KindNamed returns the row for a keyword that a report or a trace gives. The row of an unknown one is empty.
func KindNamed(keyword string) *Kind { return cmp.Or(kinds[ir.PropertyKind(keyword)], &Kind{}) }

// NeedsLasso reports whether a violation is a whole execution, which loops or stops, and not just its beginning.
func (k *Kind) NeedsLasso() bool { return k.Method == InCycles }

// Watchable reports whether a Monitor can judge the kind.
func (k *Kind) Watchable() bool { return k.watch != nil }

// DecidedBy returns those of the properties that one of the methods decides, in their order.
func DecidedBy(properties []*ir.Property, methods ...Method) []*ir.Property {
	var chosen []*ir.Property
	for _, property := range properties {
		if slices.Contains(methods, KindOf(property).Method) {
			chosen = append(chosen, property)
		}
	}
	return chosen
}

// Names lists the names of properties. The list is never nil.
func Names(properties []*ir.Property) []string {
	names := []string{}
	for _, property := range properties {
		names = append(names, property.Name)
	}
	return names
}
