package replay_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

// edited returns a trace's spec with some declarations replaced.
func edited(t *testing.T, trace *traces.Trace, declarations string) *model.Spec {
	if file := trace.Files[0]; file.Bundled {
		return executiontest.Spec(t, `extends "`+file.Name+"\"\n"+declarations)
	}
	old, replacement, _ := strings.Cut(declarations, " => ")
	require.Contains(t, trace.Files[0].Text, old)
	return executiontest.Spec(t, strings.Replace(trace.Files[0].Text, old, replacement, 1))
}

func TestReplayOnTheSameSpecGivesTheSameVerdict(t *testing.T) {
	tracetest.Each(t, func(t *testing.T, trace *traces.Trace) {
		replayed, err := traces.Replay(t.Context(), edited(t, trace, ""), trace)
		require.NoError(t, err)
		if trace.Kind == traces.Witness || trace.Kind == traces.Walk {
			assert.Equal(t, traces.Holds, replayed.Outcome)
			return
		}
		require.Equal(t, traces.Violated, replayed.Outcome)
		assert.Equal(t, trace.Property, replayed.Trace.Property)
		assert.Len(t, replayed.Trace.Steps, len(trace.Steps))
		_, err = traces.Parse([]byte(tracetest.Render(t, replayed.Trace, "json")))
		assert.NoError(t, err)
	})
}

func TestReplayOnAChangedSpec(t *testing.T) {
	const forward = "receive forward: find(w, hops) from u when link != self { send find(w, 2) to link; "
	const request = " when not owner and not waiting { waiting = true; send find(self, 1) to self }"
	for name, c := range map[string]struct {
		sample, edit string
		outcome      traces.Outcome
		step         int
		reason       string
	}{
		"the bug is fixed":      {"safety", forward + "link = u }", traces.Holds, 0, "The trace still runs (2 steps), and lemma1 holds on it."},
		"a new variable":        {"safety", "var spare: bool in {true, false}", traces.Violated, 0, "The violation of lemma1 still happens."},
		"a new parameter":       {"safety", "drop lemma7\ninput request(v: node)" + strings.Replace(request, "when", "when v == self and", 1), traces.Violated, 0, "still happens"},
		"a new choice":          {"safety", forward + "choose v in {u, link}; link = v }", traces.Violated, 0, "still happens"},
		"a fix that faults":     {"safety", forward + "link = queue }", traces.Violated, 0, "The steps violate well_formed."},
		"a stricter guard":      {"safety", "receive forward: find(w, hops) when owner { }", traces.Impossible, 2, "Step 2 is no longer possible: forward is disabled at node 2"},
		"a rule is gone":        {"safety", "drop forward", traces.Impossible, 2, `the spec has no rule "forward"`},
		"a message is not sent": {"safety", "input request { waiting = true }", traces.Impossible, 2, "from 2 to 2 is not in transit"},
		"a new bound":           {"safety", "bound idle: size(find) == 0", traces.Impossible, 1, "it leaves the bound idle"},
		"an earlier violation":  {"safety", "drop forward\ninvariant lemma1: size(find) == 0", traces.Violated, 0, "still happens"},
		"too much to guess": {
			"safety", forward + "link = u }\ndrop lemma7\ninput request(a: 0..99, b: 0..99)" + request, traces.Undecided, 0, "there are too many to try",
		},

		"a loop that is now unfair": {"lasso", forward + "link = u }", traces.Impossible, 0, "no longer a whole, fair execution"},
		"a loop of two rounds": {
			"lasso", "var odd: bool = false\nreceive acquire: move { owner = true; waiting = false; odd = not odd }", traces.Violated, 0, "served still happens",
		},
		"an execution that now goes on": {"stop", "action retry when waiting { }", traces.Impossible, 0, "no longer a whole, fair execution"},

		"a stronger hypothesis": {"induction", "invariant mutex: root.owner", traces.Impossible, 0, "no longer meets the proof's hypotheses"},
		"a witness that is lost": {
			"witness", "inbox = inbox + [page] => ", traces.Undecided, 0, "no longer a witness of delivered",
		},
		"a walk is judged by everything": {"walk", "invariant calm: size(req) == 0", traces.Violated, 0, "The steps violate calm."},
		"a fault is fixed": {
			"fault", "inbox = inbox + [page] => inbox = [page]", traces.Holds, 0, "well_formed holds on it",
		},
	} {
		t.Run(name, func(t *testing.T) {
			trace := tracetest.Sample(t, c.sample)
			replayed, err := traces.Replay(t.Context(), edited(t, trace, c.edit), trace)
			require.NoError(t, err)
			assert.Equal(t, c.outcome, replayed.Outcome)
			assert.Equal(t, c.step, replayed.Step)
			assert.Contains(t, replayed.Reason, c.reason)
			assert.Equal(t, c.outcome == traces.Violated, replayed.Trace != nil)
		})
	}
}

func TestReplayFailsWhereItCannotAnswer(t *testing.T) {
	trace := tracetest.Sample(t, "safety")
	_, err := traces.Replay(t.Context(), edited(t, trace, "drop lemma1"), trace)
	assert.ErrorContains(t, err, "the trace is about `invariant lemma1`, which spec.ioa does not have")

	_, err = traces.Replay(t.Context(), tracetest.Load(t, "arrow"), tracetest.Sample(t, "walk"))
	assert.ErrorContains(t, err, "the spec needs a tree")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = traces.Replay(ctx, tracetest.Load(t, "arrow"), trace)
	assert.ErrorIs(t, err, context.Canceled)
}
