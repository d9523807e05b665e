package conform_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform"
	"github.com/arrowcheck/arrowcheck/model"
)

// history returns the events of a random execution. Every other one gets a change, which it may or may not survive.
func (s *system) history(t *testing.T, random *rand.Rand) []value.Event {
	var events []value.Event
	for _, c := range s.walk(t, random, 5+random.IntN(30), 1) {
		events = append(events, c.emits...)
	}
	if len(events) == 0 || random.IntN(2) == 0 {
		return events
	}
	at := random.IntN(len(events))
	moved := events[at]
	events = slices.Delete(events, at, at+1)
	if len(moved.Fields) > 0 && random.IntN(2) == 0 {
		moved.Fields = slices.Clone(moved.Fields)
		moved.Fields[0] = s.EventTypes[moved.Kind][0].Random(random)
		return slices.Insert(events, at, moved)
	}
	return slices.Insert(events, random.IntN(len(events)+1), moved)
}

// longestPrefix tries every step in every order, and returns how many of the events some execution has.
func (s *system) longestPrefix(t *testing.T, events []value.Event) int {
	same := func(a, b value.Event) bool {
		return a.Node == b.Node && a.Kind == b.Kind && slices.EqualFunc(a.Fields, b.Fields, value.Equal)
	}
	longest := 0
	seen := map[string]bool{}
	var visit func(state *value.State, matched int)
	visit = func(state *value.State, matched int) {
		key := string(state.AppendKey(fmt.Appendf(nil, "%d ", matched)))
		if seen[key] {
			return
		}
		seen[key] = true
		longest = max(longest, matched)
		for _, step := range slices.Collect(s.Steps(state)) {
			require.Nil(t, step.Fault)
			shown := 0
			for shown < min(len(step.Emitted), len(events)-matched) && same(events[matched+shown], step.Emitted[shown]) {
				shown++
			}
			longest = max(longest, matched+shown)
			if shown == len(step.Emitted) {
				visit(step.Next, matched+shown)
			}
		}
	}
	start, err := s.Start(0)
	require.NoError(t, err)
	for state, err := range start.States() {
		require.NoError(t, err)
		visit(state, 0)
	}
	return longest
}

// In this spec a call and its return are sealed. Each addition in the test below breaks that in another way.
const counter = `
event called
event returned(n: 0..2)
enum Phase { idle, busy, done }
global var total: 0..2 = 0
var phase: Phase = idle
var got: 0..2 = 0
input call when phase == idle { phase = busy; emit called }
action add when phase == busy { got = total; total = (total + 1) % 3; phase = done }
action reply when phase == done { emit returned(got); got = 0; phase = idle }
`

func TestHistoriesAgreeWithBruteForce(t *testing.T) {
	outcomes := map[conform.Outcome]int{}
	for i, extra := range []string{
		"",
		"action redo when phase == done and total == 0 { got = 2 }",
		"input peek when phase == done { emit returned(total); phase = idle }",
		"input clear when phase == idle { total = 0; phase = busy; emit called }",
		"input hurry when phase == idle { emit called; emit returned(1) }",
		"input cheat when phase == done assume root.phase == busy { got = 1 }",
		"crashes 1\nrestart { phase = done }",
		"network fifo capacity 1\nmessage fix\naction tell when phase == busy and self != root { send fix to root }\nreceive mend: fix { got = 2 }",
	} {
		s := newSystem(t, compile(t, counter+extra), model.Scope{MinNodes: 3})
		random := rand.New(rand.NewPCG(uint64(i), 14))
		for range 25 * *effort {
			events := s.history(t, random)
			if len(events) == 0 {
				continue
			}
			var log strings.Builder
			for _, event := range events {
				line := s.plainEvent(event)
				line["node"] = event.Node
				require.NoError(t, json.NewEncoder(&log).Encode(line))
			}
			want := s.longestPrefix(t, events)
			report := check(t, s.spec, conform.Options{Scope: s.scope}, log.String())
			require.Equal(t, want, report.Matched, "%s\n%s", extra, &log)
			require.Equal(t, want == len(events), report.Outcome == conform.Conforms, "%s\n%s", extra, &log)
			outcomes[report.Outcome]++
		}
	}
	assert.Zero(t, outcomes[conform.Undecided])
	assert.Greater(t, min(outcomes[conform.Conforms], outcomes[conform.Mismatch]), 30, outcomes)
}
