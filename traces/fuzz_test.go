package traces_test

import (
	"encoding/json"
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/internal/ui/page"
	"github.com/arrowcheck/arrowcheck/traces"
)

var formats = []string{"text", "mermaid", "dot", "itf", "json"}

// FuzzTrace holds that no file makes a reader crash, and that one which opens can be shown and saved again.
func FuzzTrace(f *testing.F) {
	for _, name := range []string{"alone", "hostile", "step", "fault", "witness", "stop", "induction", "shop", "history"} {
		f.Add([]byte(tracetest.Render(f, tracetest.Sample(f, name), "json")))
	}
	arrow := tracetest.Load(f, "arrow")
	f.Fuzz(func(t *testing.T, data []byte) {
		// A report holds traces whose digest nobody has checked, so what follows must stand those too.
		if unchecked := (&traces.Trace{}); json.Unmarshal(data, unchecked) == nil {
			for _, format := range formats {
				if unchecked.Render(io.Discard, format, traces.RenderOptions{}) != nil {
					break
				}
			}
			_, _ = traces.Replay(t.Context(), arrow, unchecked)
		}
		trace, err := traces.Parse(data)
		if err != nil {
			return
		}
		require.NoError(t, page.Write(io.Discard, trace))
		again, err := traces.Parse([]byte(tracetest.Render(t, trace, "json")))
		require.NoError(t, err)
		for _, format := range formats {
			require.Equal(t, tracetest.Render(t, trace, format), tracetest.Render(t, again, format))
		}
	})
}
