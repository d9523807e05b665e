package invariants

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAStoppedRunMakesOneTraceOfAHugeSpec(t *testing.T) {
	spec := specFrom(t, "sizes 1\ninvariant p: false\ninvariant q: false\n"+strings.Repeat("# "+strings.Repeat("x", 998)+"\n", 1000))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	report, err := Check(ctx, spec, Options{Properties: []string{"p", "q"}, Progress: func(Progress) { cancel() }})
	require.NoError(t, err)
	properties := report.Instances[0].Properties
	assert.NotNil(t, properties[1].Trace)
	assert.Equal(t, Violated, properties[2].Verdict)
	assert.Contains(t, properties[2].Reason, "there is no time left to write it")
}
