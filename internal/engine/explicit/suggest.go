package explicit

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// manyValues is how many a variable must take, beyond one for each node, to be worth a suggestion.
const manyValues = 12

// manySteps is how many outcomes a rule must have at each node to be worth one.
const manySteps = 16

// heldVariables lists the variables of nodes and then the global ones, without the ghosts that no property needs.
func heldVariables(m *machine.Machine) []*ir.Var {
	return slices.DeleteFunc(slices.Concat(m.Spec.Vars, m.Spec.Globals), func(v *ir.Var) bool { return !m.Ghosts.HoldsVar(v) })
}

// suggestions says what is most likely to make the search smaller. There is always something to say.
func (s *instanceSearch) suggestions(stats *engine.Stats) []string {
	m := s.safety.Machine
	suggestions := []string{aboutMessages(m, stats), aboutVariables(m, stats), s.aboutBranching(), s.aboutSymmetry(), aboutFaults(m)}
	suggestions = slices.DeleteFunc(suggestions, func(suggestion string) bool { return suggestion == "" })
	if len(suggestions) == 0 {
		return []string{"no one part stands out: try fewer nodes, smaller constants or a bound, and simulate for the sizes beyond"}
	}
	return suggestions
}

// aboutMessages speaks of the kind that piles up most, if there are more of it than nodes.
func aboutMessages(m *machine.Machine, stats *engine.Stats) string {
	if len(stats.InTransit) == 0 || slices.Max(stats.InTransit) <= max(m.Size, 2) {
		return ""
	}
	most := slices.Max(stats.InTransit)
	kind := m.Spec.Messages[slices.Index(stats.InTransit, most)]
	fact := fmt.Sprintf("up to %d of the message %s are in transit at once", most, kind.Name)
	discard := fmt.Sprintf("drop those that no longer matter with `discard %s when ...`", kind.Name)
	bound := fmt.Sprintf("add `bound few: size(%s) <= %d`", kind.Name, max(m.Size, 2))
	switch channel := m.ChannelOfKind(kind); {
	case channel.IsSet():
		return fmt.Sprintf("%s, since a set keeps them all: %s", fact, discard)
	case channel.Bounded():
		return fmt.Sprintf("%s: lower the capacity of %s, %s, or %s", fact, channel.Name, discard, bound)
	}
	return fmt.Sprintf("%s: give its channel a `capacity`, %s, or %s", fact, discard, bound)
}

// aboutVariables speaks of the variable that takes most values.
func aboutVariables(m *machine.Machine, stats *engine.Stats) string {
	variables := heldVariables(m)
	if len(variables) == 0 {
		return ""
	}
	widest := slices.MaxFunc(variables, func(a, b *ir.Var) int { return stats.Values[a] - stats.Values[b] })
	if stats.Values[widest] < manyValues+m.Size {
		return ""
	}
	fact := fmt.Sprintf("%s (%s) takes %s", widest.Name, widest.Span, text.Count(stats.Values[widest], "value"))
	if stats.Values[widest] == engine.MostValues {
		fact += " or more"
	}
	if widest.Ghost {
		return fact + ": it is a ghost, so check the properties that do not read it apart, with --property, or add a `bound` on it"
	}
	return fmt.Sprintf("%s: give it a smaller type, reset it once it is no longer needed, or add %s", fact, boundOn(m, widest))
}

// boundOn suggests a bound on a variable, in full if it is a number.
func boundOn(m *machine.Machine, v *ir.Var) string {
	if v.Type.Kind != ir.IntType {
		return "a `bound` on it"
	}
	const span = 3
	most := min(max(m.TypeOf(v).Lo, 0)+span, m.TypeOf(v).Hi)
	switch {
	case v.Global:
		return fmt.Sprintf("`bound small: %s <= %d`", v.Name, most)
	case v.Role != nil && v.Role.Count == nil:
		return fmt.Sprintf("`bound small: %s.%s <= %d`", v.Role.Name, v.Name, most)
	case v.Role != nil:
		return fmt.Sprintf("`bound small: forall v in %s: v.%s <= %d`", v.Role.Name, v.Name, most)
	}
	return fmt.Sprintf("`bound small: forall v in nodes: v.%s <= %d`", v.Name, most)
}

// aboutBranching speaks of a rule that gives each state very many successors.
func (s *instanceSearch) aboutBranching() string {
	const remedy = "give its parameters and choices smaller types, or a guard that few of them pass"
	fired := s.safety.tally.fired
	if s.safety.census.Growth.Levels == 0 && s.outcome.States > 0 {
		return "not even the steps from the first states could be listed: look for a rule with many outcomes, and " + remedy
	}
	if len(fired) == 0 || s.outcome.States == 0 {
		return ""
	}
	most := slices.Max(fired)
	// No more states were expanded than the census has counted.
	if each := most / int64(s.safety.census.Counted); each >= manySteps*int64(s.safety.Size) {
		return fmt.Sprintf("%s has %s or more from an average state: %s", s.Config.Spec.Rules[slices.Index(fired, most)].Name, text.Count(each, "outcome"), remedy)
	}
	return ""
}

func (s *instanceSearch) aboutSymmetry() string {
	if cut := s.outcome.SymmetryCut; cut != nil {
		return fmt.Sprintf("%s %s, which costs symmetry: without that, more states that differ only in the names of nodes would count once",
			cut.Span, cut.Reason)
	}
	symmetric := s.Job
	symmetric.Symmetry = true
	if group, _ := symmetric.Group(); !s.Symmetry && !group.IsTrivial() {
		return fmt.Sprintf("symmetry is off: with it there would be up to %s times fewer states", group.Order)
	}
	return ""
}

// aboutFaults speaks of the largest budget of the environment, if it allows more than one fault.
func aboutFaults(m *machine.Machine) string {
	largest := slices.MaxFunc(machine.Budgeted(), func(a, b *machine.EnvFault) int { return m.Budget(a.Kind) - m.Budget(b.Kind) })
	if m.Budget(largest.Kind) <= 1 {
		return ""
	}
	return fmt.Sprintf("each of the %d faults of --%s multiplies the states: try --%[2]s 1 first", m.Budget(largest.Kind), largest.Name)
}
