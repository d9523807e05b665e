package codec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// The file that lifts a spec's bounds is known by the end of its name and by its first line. Stored traces have both.
const (
	liftingSuffix = "-unbounded.ioa"
	liftingHeader = "extends \"bounded.ioa\"\n"
)

// LiftBounds returns the spec without its bounds. A trace holds its spec's text and must be an execution of that, so
// the result has one more file, which replaces each bound by true.
func LiftBounds(spec *ir.Spec) (*ir.Spec, error) {
	source := liftingHeader
	for _, bound := range spec.Bounds {
		source += "bound " + bound.Name + ": true\n"
	}
	name := strings.TrimSuffix(spec.Files[0].Name, ".ioa") + liftingSuffix
	lifted := *spec
	lifted.Bounds = nil
	lifted.Files = slices.Concat([]*ir.File{{Name: name, Text: source}}, spec.Files)
	if _, err := resolve.FromFiles(lifted.Files); err != nil {
		return nil, fmt.Errorf("the bounds cannot be lifted for the trace: %w", err)
	}
	return &lifted, nil
}

// HasLiftedBounds reports whether a trace's spec came from [LiftBounds].
func HasLiftedBounds(t *tracefile.Trace) bool {
	return len(t.Files) > 1 && strings.HasSuffix(t.Files[0].Name, liftingSuffix) && strings.HasPrefix(t.Files[0].Text, liftingHeader)
}
