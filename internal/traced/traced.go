// Package traced joins the public type of a trace to the internal type of an execution, which package traces may not
// mention. It is package trace for the layers above.
package traced

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/traces"
	"github.com/arrowcheck/arrowcheck/traces/tracefile"
)

// Certify is [trace.Certify].
func Certify(e *execution.Execution, property *ir.Property) (*traces.Trace, error) {
	t, err := trace.Certify(e, property)
	return (*traces.Trace)(t), err
}

// Record is [trace.Record].
func Record(e *execution.Execution, kind traces.Kind) (*traces.Trace, error) {
	t, err := trace.Record(e, kind)
	return (*traces.Trace)(t), err
}

// Run is [trace.Run].
func Run(t *traces.Trace) (*execution.Execution, *ir.Property, error) {
	return trace.Run((*tracefile.Trace)(t))
}
