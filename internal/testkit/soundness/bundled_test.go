package soundness

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/testkit/reference"
	"github.com/arrowcheck/arrowcheck/specs"
)

// People write specs that no generator would. This takes the smallest instance of each bundled spec's first expectation.
func TestBundledSpecs(t *testing.T) {
	if testing.Short() {
		t.Skip("it searches every bundled spec")
	}
	for _, name := range specs.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := subject{spec: load(t, name)}
			program := ir.Unseal(s.spec)
			require.NotEmpty(t, program.Expects)
			s.Scope = plan.Expecting(s.Scope, program.Expects[0])
			s.MaxNodes = s.MinNodes
			if program.Topology == ir.Tree && (s.Tree == "" || s.Tree == "all") {
				s.Tree = "path"
			}
			want, err := reference.CheckSmall(s.config(t), *maxStates/4)
			if errors.Is(err, reference.ErrTooLarge) {
				t.Skip("a larger -states includes it")
			}
			require.NoError(t, err)
			s.MaxStates = 20 * int64(*maxStates) // a serial comparison may grow for long before it meets a limit
			s.agree(t, want)
		})
	}
}
