// Package judge forwards to the packages that took over its jobs. It takes nil for claim.WellFormed.
package judge

import (
	"cmp"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/claim/explain"
	"github.com/arrowcheck/arrowcheck/internal/claim/serial"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
)

// The types of package claim.
type (
	Finding = claim.Finding
	Reason  = claim.Reason
)

// The functions of the packages claim, explain and serial.
var (
	CheckStart = claim.CheckStart
	Flaw       = claim.Flaw
	Givens     = claim.Givens
	Unmet      = claim.Unmet
	Why        = explain.Why
	FairSteps  = serial.FairSteps
)

// Decide is claim.Decide.
func Decide(e *execution.Execution, property *ir.Property) (*Finding, error) {
	return claim.Decide(e, cmp.Or(property, claim.WellFormed))
}

// Explain is claim.Explain.
func Explain(e *execution.Execution, property *ir.Property, finding *Finding) Reason {
	return claim.Explain(e, cmp.Or(property, claim.WellFormed), finding)
}

// Story is claim.Story.
func Story(e *execution.Execution, property *ir.Property, finding *Finding) (*execution.Execution, *Finding) {
	return claim.Story(e, cmp.Or(property, claim.WellFormed), finding)
}
