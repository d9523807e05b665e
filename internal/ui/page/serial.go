package page

import (
	"context"
	"errors"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/tool/reorder"
)

// serialRun is what a counterexample to a serializable property is compared with.
type serialRun struct {
	Turns      []turn `json:"turns"`
	Difference string `json:"difference"`
	Step       int    `json:"step,omitempty"`
}

// turn is one request with all that follows from it.
type turn struct {
	Node    int          `json:"node"`
	Steps   []serialStep `json:"steps"`
	Refused bool         `json:"refused,omitempty"`
}

type serialStep struct {
	Node    int      `json:"node"`
	Name    string   `json:"name"`
	In      string   `json:"in,omitempty"`
	Sends   []string `json:"sends,omitempty"`
	Twin    int      `json:"twin,omitempty"`
	Differs bool     `json:"differs,omitempty"`
}

// serialRunOf returns nil if the two runs have no step at which they part. The verdict's reason then says it all.
func serialRunOf(e *execution.Execution, property *ir.Property) *serialRun {
	_, err := reorder.New(e, property).Reorder(context.Background(), e)
	obstacle, found := errors.AsType[*reorder.Obstacle](err)
	if !found {
		return nil
	}
	difference := obstacle.Difference
	run := &serialRun{Turns: []turn{}, Difference: text.Printable(difference.Text) + ".", Step: difference.Concurrent}
	for i, step := range obstacle.Serial.Steps {
		if step.Rule == property.Request || len(run.Turns) == 0 {
			run.Turns = append(run.Turns, turn{Node: step.Node})
		}
		words := obstacle.Serial.Describe(i + 1)
		described := serialStep{
			Node:    step.Node,
			Name:    text.Printable(words.Rule),
			In:      text.Printable(words.In),
			Sends:   printable(words.Out),
			Differs: i+1 == difference.Serial,
		}
		if origin := obstacle.Origin[i]; origin != reorder.Unmatched {
			described.Twin = origin + 1
		}
		current := &run.Turns[len(run.Turns)-1]
		current.Steps = append(current.Steps, described)
	}
	if served := len(run.Turns); served < len(obstacle.Requesters) {
		run.Turns = append(run.Turns, turn{Node: obstacle.Requesters[served], Steps: []serialStep{}, Refused: true})
	}
	return run
}
