package claim

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/claim/explain"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Builtin is the kind of WellFormed, which no spec declares.
const Builtin ir.PropertyKind = "builtin"

// WellFormed is the property, which every spec has, that no step faults. Its identity is its address.
var WellFormed = &ir.Property{Name: ir.WellFormed, Kind: Builtin, Text: "No rule faults"}

// WithWellFormed lists WellFormed and then the properties, which is the order of every report.
func WithWellFormed(properties []*ir.Property) []*ir.Property {
	return append([]*ir.Property{WellFormed}, properties...)
}

// lastFault needs to look only at the last step, since nothing follows a fault.
func (j *judge) lastFault(*ir.Property) *Finding {
	n := len(j.Steps)
	if n == 0 || j.Steps[n-1].Fault == nil {
		return nil
	}
	j.note(j.Steps[n-1].Fault)
	return &Finding{Steps: n}
}

// watchWellFormed has nothing to compile: a monitor sees for itself that a step faults.
func watchWellFormed(*Monitor, *ir.Property) probe { return idleProbe{} }

// faultingStep quotes the statement or the guard in which the last step faults.
func (x *explainer) faultingStep(_ *ir.Property, finding *Finding) {
	k := finding.Steps
	step := x.Steps[k-1]
	x.Span = step.Fault.Span
	x.Nodes = []int{step.Node}
	if step.HasMessage() {
		x.Messages = []value.Message{step.Message}
	}
	x.say("Step %d faults at node %s, in %s: %s.", k, x.names[step.Node], x.around(step.Fault.Span, step.Rule), step.Fault.Reason)
}

// around names the smallest guard, bound or statement that holds a place.
func (x *explainer) around(place ir.Span, rule *ir.Rule) string {
	found := "`" + explain.OneLine(place.Text()) + "`"
	consider := func(span ir.Span, format string) {
		if span.File == place.File && span.Start <= place.Start && place.End <= span.End {
			found = fmt.Sprintf(format, explain.OneLine(span.Text()))
		}
	}
	for _, bound := range x.Machine.Spec.Bounds {
		consider(bound.Cond.Span, "the bound `%s`")
	}
	for _, discard := range x.Machine.Spec.Discards {
		consider(discard.When.Span, "the discard's condition `%s`")
	}
	if rule == nil {
		return found
	}
	for _, guard := range []*ir.Expr{rule.When, rule.Assume} {
		if guard != nil {
			consider(guard.Span, "the guard `%s`")
		}
	}
	ir.EachStmt(rule.Body, func(stmt *ir.Stmt) {
		if stmt.Kind == ir.If || stmt.Kind == ir.For {
			consider(stmt.Value.Span, "`%s`")
		} else {
			consider(stmt.Span, "`%s`")
		}
	})
	return found
}
