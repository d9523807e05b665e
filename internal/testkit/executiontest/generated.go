package executiontest

import (
	"fmt"
	"iter"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
)

// Sample is the instance of a generated spec.
type Sample struct {
	machine.Config
	Seed  uint64
	About string // its seed and text, for a failure's message
}

// Generated yields a sample for each of the first seeds, from the generator's languages in turn, with the properties
// that choose selects. It passes over a spec whose instance cannot be planned.
func Generated(t testing.TB, seeds uint64, choose func(seed uint64, all []*ir.Property) []*ir.Property) iter.Seq[Sample] {
	folder := t.TempDir()
	languages := specgen.Languages()
	return func(yield func(Sample) bool) {
		for seed := range seeds {
			generated := languages[seed%uint64(len(languages))].Generate(seed)
			loaded, err := generated.Load(folder)
			require.NoError(t, err)
			spec := ir.Unseal(loaded)
			configs, _, err := plan.Instances(generated.Scope(), spec, choose(seed, spec.Properties))
			if err == nil && !yield(Sample{configs[0], seed, fmt.Sprintf("seed %d:\n%s", seed, generated)}) {
				return
			}
		}
	}
}
