package execution_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/model"
)

func pingPong(t *testing.T) *execution.Execution {
	spec := executiontest.Spec(t, `
		message ping
		event got(n: 1..2)
		var last: 0..2 = 0
		input put { send ping to self }
		receive take: ping { choose n in 1..2; last = n; emit got(n) }`)
	start := executiontest.Start(t, spec, model.Scope{MinNodes: 1, MaxNodes: 1})
	return executiontest.Then(t, start, "0 put; 0 put; 0 take ping from 0 n = 2; 0 take ping from 0 n = 1")
}

func TestTheOldestOfEqualMessagesIsTakenFirst(t *testing.T) {
	assert.Equal(t, []int{-1, -1, 0, 1}, pingPong(t).Causes())
}

func TestRerunKeepsTheChoicesAndRefusesAStepThatIsNotEnabled(t *testing.T) {
	e := pingPong(t)
	again, err := e.Rerun()
	require.NoError(t, err)
	assert.Equal(t, []string{"chooses n = 2", "last = 2", "emits got(2)"}, again.Describe(3).Effects())
	assert.Len(t, again.History(), 2)

	_, err = e.With(e.Steps[1:]).Rerun()
	assert.EqualError(t, err, "step 3 is not enabled")
}
