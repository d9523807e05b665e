package conform_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/arrowcheck/arrowcheck/internal/tool/conform"
	"github.com/arrowcheck/arrowcheck/model"
)

// A fault that no receive needs is still needed if an assume or a property looks at the network.
func TestFaultsThatNoReceiveNeeds(t *testing.T) {
	const (
		base    = "message ping\ninput fire { send ping to root }\n"
		fire    = `{"node": 0, "rule": "fire"}` + "\n"
		observe = `{"node": 0, "rule": "observe"}` + "\n"
		other   = `{"node": 1, "rule": "observe"}` + "\n"
	)
	lossy, doubling := model.Scope{MinNodes: 2, Lose: 1}, model.Scope{MinNodes: 2, Duplicate: 1}
	for _, c := range []struct {
		more, log string
		scope     model.Scope
		without   conform.Outcome
	}{
		{"input observe assume size(ping) == 0 { }", fire + observe, lossy, conform.Mismatch},
		{"input observe assume size(ping) == 2 { }", fire + observe, doubling, conform.Mismatch},
		{"input observe { }\ninvariant few: size(ping) <= 1", fire + fire, lossy, conform.Violation},
		{"input observe { }\nstep calm on observe: self != root or size(ping) == 0", fire + observe, lossy, conform.Violation},
	} {
		spec := compile(t, base+c.more)
		for _, logs := range [][]string{{c.log}, {c.log, other}} {
			assert.Equal(t, conform.Conforms, check(t, spec, conform.Options{Scope: c.scope}, logs...).Outcome, c.more)
			assert.Equal(t, c.without, check(t, spec, conform.Options{Scope: model.Scope{MinNodes: 2}}, logs...).Outcome, c.more)
		}
	}
}
