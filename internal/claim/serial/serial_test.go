package serial

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/model"
)

const asking = `
message m
var x: 0..3 = 0
input ask when x == 0 { send m to root }
serializable p: ask -> take
`

func serialOf(t *testing.T, rules string) (*Serial, *execution.Execution) {
	spec := executiontest.Spec(t, asking+rules)
	start := executiontest.Start(t, spec, model.Scope{MinNodes: 2}, "p")
	return New(start.Machine, 0, ir.Unseal(spec).Property("p")), start
}

func TestATurnNeedsExactlyOneOutcome(t *testing.T) {
	for rules, unknown := range map[string]string{
		"receive take: m { x = 1 }":                            "",
		"receive take: m { choose k in 1..2; x = k }":          "different states",
		"receive take: m { send m to self }":                   "does not stop",
		"receive take: m { send m to self; send m to self }":   "limit",
		"receive take: m { x = x - 1 }":                        "cannot go on",
		"receive take: m { }\naction spin when x == 0 { }":     "does not stop",
		"receive take: m { x = 1 }\nreceive also: m { x = 1 }": "",
	} {
		s, start := serialOf(t, rules)
		turn := s.Turn(start.Initial, 1)
		assert.Equal(t, unknown == "", turn.End != nil, rules)
		assert.Contains(t, turn.Unknown, unknown, rules)
	}
}

func TestADisabledRequestIsRefused(t *testing.T) {
	s, start := serialOf(t, "receive take: m { x = 1 }")
	assert.True(t, s.Turn(s.Turn(start.Initial, 1).End, 0).Refused)
}

func TestAForkGoesItsOwnWay(t *testing.T) {
	s, start := serialOf(t, "receive take: m { }")
	run := executiontest.Then(t, start, "0 ask; 0 take")
	tracker := s.Track(run.Initial)
	before := tracker.AppendKey(nil)

	fork := tracker.Fork()
	assert.False(t, fork.Step(run.Steps[0]))
	assert.Equal(t, 2, fork.Difference(), "one message and one request")
	assert.NotEqual(t, before, fork.AppendKey(nil))
	assert.Equal(t, before, tracker.AppendKey(nil))

	assert.False(t, fork.Step(run.Steps[1]))
	assert.Equal(t, 1, fork.Comparisons)
	assert.Equal(t, before, fork.AppendKey(nil))
}
