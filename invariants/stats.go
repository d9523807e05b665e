package invariants

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Stats says what an instance's states are made of, and so why there are many.
type Stats struct {
	Variables []VariableStats `json:"variables,omitempty"` // without the ghosts that no selected property needs
	Messages  []MessageStats  `json:"messages,omitempty"`
	Sampled   bool            `json:"sampled,omitempty"` // messages, and large maps and records, were counted in only some states
	Levels    []LevelStats    `json:"levels,omitempty"`  // as far as all their states were found

	Suggestions []string `json:"suggestions"` // what would make the search smaller
}

// VariableStats counts the distinct values that a search has met of one variable, at any node, up to 100,000.
type VariableStats struct {
	Name string `json:"name"` // a role's variable is named as in "cache.line"
	Place
	Values int `json:"values"`
}

// MessageStats gives the most messages of one kind that were in transit in one state.
type MessageStats struct {
	Kind          string `json:"kind"`
	MostInTransit int    `json:"most_in_transit"`
}

// LevelStats counts the states whose distance from the initial ones is from First to Last. The two differ only in a
// search so deep that neighbouring levels are counted together.
type LevelStats struct {
	First  int   `json:"first"`
	Last   int   `json:"last"`
	States int64 `json:"states"`
}

func statsOf(found *engine.Stats, spec *ir.Spec) *Stats {
	if found == nil {
		return nil
	}
	stats := &Stats{Sampled: found.Sampled, Suggestions: found.Suggestions}
	for _, v := range slices.Concat(spec.Vars, spec.Globals) {
		name := v.Name
		if v.Role != nil {
			name = v.Role.Name + "." + name
		}
		if values, held := found.Values[v]; held {
			stats.Variables = append(stats.Variables, VariableStats{name, placeOf(v.Span), values})
		}
	}
	for kind, most := range found.InTransit {
		stats.Messages = append(stats.Messages, MessageStats{spec.Messages[kind].Name, most})
	}
	growth := found.Growth
	for band, states := range growth.Bands {
		first := band * growth.PerBand
		stats.Levels = append(stats.Levels, LevelStats{first, min(first+growth.PerBand, growth.Levels) - 1, states})
	}
	return stats
}
