// Package traced joins the public type of a trace to the internal type of an execution, which package traces may not
// mention. It is package trace for the layers above.
package traced

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
	"github.com/arrowcheck/arrowcheck/traces"
)

// Certify is [trace.Certify].
func Certify(e *execution.Execution, property *ir.Property) (*traces.Trace, error) {
	t, err := trace.Certify(e, property)
	return Public(t), err
}

// Record is [trace.Record].
func Record(e *execution.Execution, kind traces.Kind) (*traces.Trace, error) {
	t, err := trace.Record(e, tracefile.Kind(kind))
	return Public(t), err
}

// Run is [trace.Run].
func Run(t *traces.Trace) (*execution.Execution, *ir.Property, error) {
	return trace.Run(File(t))
}

// File returns a trace as the packages under internal/trace take it.
func File(t *traces.Trace) *tracefile.Trace { return tracefile.Convert[tracefile.Trace](t) }

// Public is the inverse of [File].
func Public(t *tracefile.Trace) *traces.Trace { return tracefile.Convert[traces.Trace](t) }
