package conform_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/tool/conform"
	"github.com/arrowcheck/arrowcheck/model"
)

// This lock lets anyone in at any time, and "sneak" may or may not show that a node has left.
const careless = `
event requested
event acquired
event released
var inside: bool = false
input enter when not inside { inside = true; emit requested; emit acquired }
input leave when inside { inside = false; emit released }
input sneak when inside { inside = false; choose shown in {true, false}; if shown { emit released } }
implements lock: "services/lock"
`

func steps(words string) string {
	var log strings.Builder
	for _, word := range strings.Fields(words) {
		fmt.Fprintf(&log, `{"node": %s, "rule": %q}`+"\n", word[:1], word[1:])
	}
	return log.String()
}

func TestALogOfStepsIsHeldToTheSpecsService(t *testing.T) {
	spec := compile(t, careless)
	options := conform.Options{Scope: model.Scope{MinNodes: 2}}
	for _, c := range []struct {
		logs []string
		want conform.Outcome
	}{
		{[]string{steps("0enter 0leave 1enter")}, conform.Conforms},
		{[]string{steps("0enter 1enter")}, conform.Violation},
		{[]string{steps("0enter 0sneak 1enter")}, conform.Conforms}, // equal states, but only one history goes on
		{[]string{steps("0enter"), steps("1enter 1leave")}, conform.Conforms},
		{[]string{steps("0enter"), steps("1enter 1sneak")}, conform.Conforms},
		{[]string{steps("0enter 0leave 0enter"), steps("1enter")}, conform.Violation},
	} {
		assert.Equal(t, c.want, check(t, spec, options, c.logs...).Outcome, c.logs)
	}
}

func TestALateRefusalIsExplainedAndHasATrace(t *testing.T) {
	log := strings.Repeat(steps("0enter 0leave"), 11_000) + steps("0enter 1enter")
	report := check(t, compile(t, careless), conform.Options{Scope: model.Scope{MinNodes: 2}}, log)
	require.Equal(t, conform.Violation, report.Outcome)
	assert.Equal(t, 22_002, report.Violation.Line)
	assert.Equal(t, []string{
		"Node 1 emits acquired, which the service lock does not allow after the events before it.",
		"At that node it allows no event.",
	}, report.Violation.Reason)
	assert.NotNil(t, report.Trace)
}

func TestAStepThatAFullChannelStopsIsBlamedOnThat(t *testing.T) {
	spec := compile(t, "network fifo capacity 1\nmessage m\ninput ask(n: 0..1) when n > 0 { send m to root }")
	report := check(t, spec, conform.Options{}, steps("1ask 1ask"))
	require.Equal(t, conform.Mismatch, report.Outcome)
	assert.Contains(t, report.Mismatches[0].Reason, "the network has no room for m")
}
