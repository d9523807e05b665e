package page_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/internal/ui/page"
	"github.com/arrowcheck/arrowcheck/model"
)

func shown(t *testing.T, film *page.Film, e *execution.Execution) gjson.Result {
	data, err := json.Marshal(film.Show(e, nil))
	require.NoError(t, err)
	return gjson.ParseBytes(data)
}

// The film works out each state's flights from the steps alone, so they are held to the states' own messages.
func TestTheFlightsAreTheMessagesInTransit(t *testing.T) {
	paths, err := filepath.Glob("../../../testdata/additions/*.ioa")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			start := executiontest.Start(t, tracetest.Load(t, path), model.Scope{Lose: 1, Duplicate: 1})
			for seed := range uint64(3) {
				e := executiontest.Walk(start, seed, 30)
				document := page.NewFilm(e).Show(e, nil)
				for k, state := range document.States {
					var drawn []value.Message
					for _, id := range state.Flights {
						message, _ := document.Message(id)
						drawn = append(drawn, message)
					}
					inTransit := slices.SortedFunc(slices.Values(e.State(k).Messages), value.CompareMessages)
					slices.SortFunc(drawn, value.CompareMessages)
					require.True(t, slices.EqualFunc(inTransit, drawn, value.Message.Equal), "seed %d, state %d", seed, k)
				}
			}
		})
	}
}

const hastyLock = `event requested
event acquired
event released
var stage: 0..2 = 0
input ask when stage == 0 { stage = 1; emit requested }
action enter when stage == 1 { stage = 2; emit acquired }
action leave when stage == 2 { stage = 0; emit released }
implements is_lock: "services/lock"
`

func TestAServiceJudgesTheHistoryAtEachStep(t *testing.T) {
	start := executiontest.Start(t, executiontest.Spec(t, hastyLock), model.Scope{MinNodes: 2}, "is_lock")
	shared := executiontest.Then(t, start, "0 ask; 1 ask; 0 enter")
	film := page.NewFilm(start)

	both := shown(t, film, executiontest.Then(t, shared, "1 enter; 0 leave"))
	assert.Equal(t, "[[4],[4]]", both.Get("states.#(broken)#.broken.#.since").Raw)
	assert.Equal(t, "acquired", both.Get("history.#(end.refused==true).end.label").Str)

	inTurn := shown(t, film, executiontest.Then(t, shared, "0 leave; 1 enter"))
	assert.Empty(t, inTurn.Get("states.#(broken)#").Array())
	assert.Len(t, inTurn.Get("history").Array(), 3)
}

func TestAServiceThatIsTooLargeLeavesTheHistoryUnjudged(t *testing.T) {
	dir := t.TempDir()
	for name, source := range map[string]string{
		"service.ioa": "event tick\nvar n: 0..999 = 0\naction up when n < 999 { n = n + 1 }",
		"spec.ioa":    "event tick\ninput go { emit tick }\nimplements serves: \"service.ioa\"",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(source), 0o644))
	}
	start := executiontest.Start(t, tracetest.Load(t, filepath.Join(dir, "spec.ioa")), model.Scope{MinNodes: 3}, "serves")
	document := shown(t, page.NewFilm(start), executiontest.Then(t, start, "0 go"))
	assert.Equal(t, "[true,true]", document.Get("states.#.broken.0.unknown").Raw)
}
