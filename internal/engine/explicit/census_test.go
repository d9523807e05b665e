package explicit

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStatsCountValuesMessagesAndLevels(t *testing.T) {
	job := jobFor(t, 2, `
		message m
		message never
		var sent: 0..9 = 0
		global var any: bool = false
		ghost var unread: 0..9 = 0
		input post when sent < 2 { sent = sent + 1; unread = sent; any = true; send m to self }`, "")
	job.Symmetry = false
	outcome, _ := outcomeOf(t, job)
	assert.Nil(t, outcome.Stats)

	job.Stats = true
	outcome, _ = outcomeOf(t, job)
	values := map[string]int{}
	for v, count := range outcome.Stats.Values {
		values[v.Name] = count
	}
	assert.Equal(t, map[string]int{"sent": 3, "any": 2}, values)
	assert.Equal(t, []int{4, 0}, outcome.Stats.InTransit)
	assert.Equal(t, []int64{1, 2, 3, 2, 1}, outcome.Stats.Growth.Bands)
}

func TestAnUnfinishedSearchSuggestsWhatToChange(t *testing.T) {
	const counter = "var n: 0..1000000 = 0\naction tick { n = n + 1 }\n"
	for source, want := range map[string]string{
		counter:                              "`bound small: forall v in nodes: v.n <= 3`",
		counter + "invariant p: root.n >= 0": "mentions root, which costs symmetry",
		"message m\ninput post(v: node) { send m to v }":                                           "give its channel a `capacity`",
		"network set\nmessage m(k: 0..99)\ninput post(k: 0..99) when k < 12 { send m(k) to self }": "`discard m when ...`",
	} {
		job := jobFor(t, 2, source, "")
		job.MaxStates = 3000
		outcome, _ := outcomeOf(t, job)
		require.NotNil(t, outcome.Stats, source)
		assert.Contains(t, strings.Join(outcome.Stats.Suggestions, "\n"), want)
	}
}
