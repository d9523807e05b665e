package reference

import (
	"math/rand/v2"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// RefutesInduction reports whether it finds a step that breaks an invariant from a state that satisfies it.
// It tries some states spliced from reachable ones, which are well typed and mostly not reachable themselves.
// They have at most one message for each node, as those of a proof do.
func (r *Result) RefutesInduction(invariant *ir.Property, random *rand.Rand, tries int) bool {
	s := r.space
	breaks := func(next step) bool {
		return next.outcome == faulty || next.outcome == taken && !s.at(next.target).satisfies(invariant.Cond)
	}
	for range tries {
		var start *state
		if faults(func() { start = s.swept(s.spliced(random)) }) || len(start.transit) > len(s.nodes) {
			continue
		}
		if s.admit(start) == taken && s.at(start).satisfies(invariant.Cond) && slices.ContainsFunc(s.steps(start), breaks) {
			return true
		}
	}
	return false
}

// spliced takes a reachable state, and gives each node that is up the variables that it has in some other.
func (s *space) spliced(random *rand.Rand) *state {
	some := func() *state { return s.states[random.IntN(len(s.states))] }
	made := *some()
	made.globals = some().globals
	made.vars = slices.Clone(made.vars)
	for v := range made.vars {
		if !made.isDown(v) {
			made.vars[v] = some().vars[v]
		}
	}
	return &made
}
