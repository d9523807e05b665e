package replay_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

func TestReplayOnAChangedEnvironment(t *testing.T) {
	trace := tracetest.Sample(t, "shop")
	for _, c := range []struct {
		old, now string
		outcome  traces.Outcome
		reason   string
	}{
		{"", "", traces.Violated, "still happens"},
		{"closed = true", "closed = false", traces.Holds, "open holds on it"},
		{"var wish", "var mood: bool in {false, true}\nvar wish", traces.Violated, "still happens"},
		{"crashes 1", "crashes 0", traces.Impossible, "Step 7 is no longer possible: the spec allows no more crashes"},
		{"of {till}", "of buyer", traces.Impossible, "node till may not crash"},
		{"restart { closed = true }", "", traces.Impossible, `no rule "restart"`},
		{"lossy duplicating capacity 1", "duplicating capacity 1", traces.Impossible, "the channel network has no room for order(2) from buyer1"},
		{"lossy duplicating capacity 1", "duplicating", traces.Impossible, "the channel network is not lossy"},
		{"lossy duplicating", "lossy", traces.Impossible, "the channel network is not duplicating"},
		{"invariant open", "initially keen: forall b in buyer: b.wish == 3\ninvariant open", traces.Impossible, "`initially` rules it out"},
	} {
		result, err := traces.Replay(t.Context(), executiontest.Spec(t, strings.Replace(tracetest.ShopSpec, c.old, c.now, 1)), trace)
		require.NoError(t, err, c.now)
		assert.Equal(t, c.outcome, result.Outcome, c.now)
		assert.Contains(t, result.Reason, c.reason, c.now)
	}
}

func TestReplayKnowsNodesByNameWhenRolesChangePlaces(t *testing.T) {
	const (
		server = "role server { var n: 0..9 in 0..8\n action count { n = n + 1 } }\n"
		client = "role client { var n: 0..9 = 0 }\n"
		claim  = "step small: after(server.n) < 5"
	)
	trace := tracetest.Scripted(t, executiontest.Spec(t, server+client+claim), model.Scope{}, "small", strings.Repeat("server count;", 5))
	result, err := traces.Replay(t.Context(), executiontest.Spec(t, client+server+claim), trace)
	require.NoError(t, err)
	require.Equal(t, traces.Violated, result.Outcome)
	assert.Len(t, result.Trace.Steps, 5)

	// Another first value would still break this.
	result, err = traces.Replay(t.Context(), executiontest.Spec(t, client+server+"step small: after(server.n) < 7"), trace)
	require.NoError(t, err)
	assert.Equal(t, traces.Holds, result.Outcome)
}

// Two runs of init may differ only in what they send, and only one of them leads to the violation.
func TestReplayTriesEachRunOfInit(t *testing.T) {
	const spec = `
		message seed(n: 0..2)
		var got: 0..2 = 0
		init { choose n in 0..2; send seed(n) to self }
		receive take: seed(n) { got = n }
		invariant low: root.got < 2`
	trace := tracetest.Found(t, executiontest.Spec(t, spec), model.Scope{MinNodes: 1}, "low")
	for _, now := range []string{spec, spec + "\nvar extra: bool in {false, true}"} {
		result, err := traces.Replay(t.Context(), executiontest.Spec(t, now), trace)
		require.NoError(t, err)
		assert.Equal(t, traces.Violated, result.Outcome)
	}
}
