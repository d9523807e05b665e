package progress

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/arrowcheck/arrowcheck/invariants"
)

func TestTheLineIsDrawnSeldomAndFitsTheTerminal(t *testing.T) {
	var terminal strings.Builder
	line := New(&terminal, func() int { return 50 })
	now := line.drawnAt
	line.now = func() time.Time { return now }
	progress := invariants.Progress{Instance: 1, Instances: 2, Spec: "a-long-name.ioa", Nodes: 3, States: 500, RunStates: 500}

	line.Update(progress)
	line.Clear()
	assert.Empty(t, terminal.String(), "a quick run shows nothing")

	now = now.Add(time.Second / 2)
	line.Update(progress)
	line.Show("too soon")
	assert.Equal(t, eraseLine+"[1/2] 3 nodes: 500 states, 1,000/s, depth 0  a-lo", terminal.String())

	terminal.Reset()
	now = now.Add(time.Second)
	line.Show("\x1b[31m")
	line.Clear()
	assert.Equal(t, eraseLine+`\x1b[31m`+eraseLine, terminal.String())
}
