package render_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/traces"
)

// shopUpTo returns the first steps of the shop sample, without a verdict.
func shopUpTo(t *testing.T, steps int) *traces.Trace {
	e, _, err := traced.Run(tracetest.Sample(t, "shop"))
	require.NoError(t, err)
	trace, err := traced.Record(e.With(e.Steps[:steps]), traces.Execution)
	require.NoError(t, err)
	return trace
}

func TestEveryFormatShowsACrashAFullChannelAndADiscard(t *testing.T) {
	for format, wanted := range map[string]map[int][]string{
		"text": {
			2: {"order(2) to till (lost: channel full)", "at the end, full: network from buyer1 to till", "at first, global: stock = 3"},
			3: {"ITEMS = {2, 3}", "events are written ordered(item)"},
			7: {"order(2) from buyer1 (stays)", "goes down, busy = false", "at the end, down: till"},
			8: {"discards", "comes up", "order(2) from buyer1 to till, order(2) from buyer2 to till"},
		},
		"mermaid": {
			2: {"n1--xn0: order(2) (lost#58; channel full)", "(in transit, channel full)"},
			7: {"goes down", "Down at the end#58; till"},
			8: {"n2--xn0: order(2) (discarded)"},
		},
		"dot": {
			2: {"order(2) (lost: channel full)", "order(2) (channel full)", "emits ordered(2)"},
			7: {"node till (down)", "stock = 2"},
			8: {"order(2) (discarded)"},
		},
		"itf": {
			2: {`"turned_away":["order(2) to till"]`, `"full":["network from buyer1 to till"]`},
			7: {`"down":{"#set":["till"]}`, `"till_busy":{"#map":[["till",false]]}`, `"stock":{"#bigint":"2"}`},
			8: {`"discarded":["order(2) from buyer1 to till",`},
		},
	} {
		for steps, parts := range wanted {
			shown := tracetest.Render(t, shopUpTo(t, steps), format)
			for _, part := range parts {
				assert.Contains(t, shown, part, "%s, %d steps", format, steps)
			}
		}
	}
}

func TestTheHistoryHasABarFromEachCallToItsAnswer(t *testing.T) {
	assert.Contains(t, tracetest.Render(t, tracetest.Sample(t, "history"), "text"), `
  step  node 0        node 1
  1     .- requested
  2     |             .- requested
  3     '- acquired   |
! 4                   '- acquired
`)
}
