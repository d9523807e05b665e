package page

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// starvation is what is kept waiting in a loop, or where an execution stops.
type starvation struct {
	Nodes    []int     `json:"nodes"`
	Flights  []int     `json:"flights"`
	Circling []int     `json:"circling"`
	Skipped  []skipped `json:"skipped"`
}

// skipped is an action that the loop enables and never takes.
type skipped struct {
	Node int    `json:"node"`
	Name string `json:"name"`
}

func (f *Film) starvation(ending *Ending) *starvation {
	named := slices.Clone(ending.why.Messages)
	for _, starved := range ending.why.Starved {
		if starved.Move.HasMessage() {
			named = append(named, starved.Move.Message)
		}
	}
	return &starvation{
		Nodes:    append([]int{}, ending.finding.Waiting()...),
		Flights:  f.undelivered(named),
		Circling: f.circling(named),
		Skipped:  f.skipped(ending.why.Starved),
	}
}

// circling lists the flights of some messages, in any state of the loop.
func (f *Film) circling(messages []value.Message) []int {
	flights := []int{}
	for _, s := range f.document.States[f.shown.Loop:] {
		for _, id := range s.Flights {
			if slices.ContainsFunc(messages, f.document.Flights[id].message.Equal) {
				flights = append(flights, id)
			}
		}
	}
	slices.Sort(flights)
	return slices.Compact(flights)
}

// undelivered lists the flights that stay in transit all round the loop, and that no rule takes there. Every message
// stays in a set, so of those only the named ones count.
func (f *Film) undelivered(named []value.Message) []int {
	taken := map[string]bool{}
	for _, step := range f.shown.Steps[f.shown.Loop:] {
		if step.HasMessage() && step.Rule != nil {
			taken[execution.Key(step.Message)] = true
		}
	}
	states := f.document.States
	flights := []int{}
	for _, id := range states[f.shown.Loop].Flights {
		message := f.document.Flights[id].message
		waits := slices.Contains(states[len(states)-1].Flights, id) && !taken[execution.Key(message)]
		matters := !f.shown.Machine.ChannelOf(message).IsSet() || slices.ContainsFunc(named, message.Equal)
		if waits && matters {
			flights = append(flights, id)
		}
	}
	return flights
}

func (f *Film) skipped(starved []claim.Starved) []skipped {
	actions := []skipped{}
	for _, s := range starved {
		if !s.Move.HasMessage() {
			name := execution.Describe(f.shown.Machine, f.shown.Last(), &machine.Step{Move: s.Move, Next: f.shown.Last()}).Rule
			actions = append(actions, skipped{Node: s.Move.Node, Name: text.Printable(name)})
		}
	}
	return actions
}
