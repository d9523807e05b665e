package history_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/claim/service"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/trace/history"
	"github.com/arrowcheck/arrowcheck/model"
)

const counter = `
	event requested
	event acquired
	event released
	event noise
	input ask { emit noise; emit requested }
	action enter { emit acquired }
	input grab { emit requested; emit acquired; emit released }
	implements is_lock: "services/lock"`

func words(operations []history.Operation) (lines []string) {
	for _, operation := range operations {
		line := fmt.Sprintf("%d: %s", operation.Start.Node, operation.Start.Text)
		if end := operation.End; end != nil {
			line += " to " + end.Text
			if end.Refused {
				line += ", refused"
			}
		}
		if operation.Pending {
			line += ", pending"
		}
		lines = append(lines, line)
	}
	return lines
}

func TestACallIsPairedWithItsNodesNextEvent(t *testing.T) {
	start := executiontest.Start(t, executiontest.Spec(t, `
		event call
		event answer
		input ask { emit call }
		action reply { emit answer }`), model.Scope{MinNodes: 2})
	e := executiontest.Then(t, start, "0 ask; 1 ask; 0 reply; 0 reply; 1 ask")
	assert.Equal(t, []string{"0: call to answer", "1: call", "0: answer", "1: call, pending"}, words(history.Of(e, nil)))
}

func TestARefusedHistoryHasNoHiddenEventAndEndsInTheMiddleOfAStep(t *testing.T) {
	start := executiontest.Start(t, executiontest.Spec(t, counter), model.Scope{MinNodes: 2}, "is_lock")
	e := executiontest.Then(t, start, "0 ask; 0 enter; 1 grab")
	refusal, err := service.FirstRefusal(e, e.Machine.Spec.Property("is_lock"))
	require.NoError(t, err)
	assert.Equal(t, []string{"0: requested to acquired", "1: requested to acquired, refused"}, words(history.Of(e, refusal)))
}
