package plan

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/lang/asymmetry"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// notesOnSizes says when the roles overrule a sizes line.
func (p *plan) notesOnSizes() []string {
	spec := p.base.Spec
	if spec.SizesLine.File == nil || !p.sizedByRoles() || spec.MinNodes == p.MinNodes && spec.MaxNodes == p.MaxNodes {
		return nil
	}
	return []string{fmt.Sprintf("%s `sizes` has no effect, because the roles add up to %d nodes; write a role's count with N to vary it",
		spec.SizesLine, p.MinNodes)}
}

// notesOnFaults names the faults that have a budget, but nothing to strike.
func (p *plan) notesOnFaults(configs []machine.Config) (notes []string) {
	if p.Lose+p.Duplicate > 0 && hasOnlySets(p.base) {
		notes = append(notes, "no message is lost or duplicated after all, because each travels on a `set`, which is left alone")
	}
	if crashes := p.base.Spec.Crashes; crashes != nil && crashes.Among != nil && crashesStrikeNobody(configs) {
		notes = append(notes, fmt.Sprintf("%s no node crashes after all, because `%s` is empty", crashes.Span, crashes.Among.Span.Text()))
	}
	return notes
}

// hasOnlySets reports whether there are messages, and all of them travel on sets.
func hasOnlySets(config machine.Config) bool {
	for _, message := range config.Spec.Messages {
		order := message.Channel.Order
		if message.Channel == config.Spec.Channels[0] {
			order = config.Order()
		}
		if order != ir.Set {
			return false
		}
	}
	return len(config.Spec.Messages) > 0
}

// crashesStrikeNobody reports whether some instance allows crashes, but none has a node that may crash.
func crashesStrikeNobody(configs []machine.Config) bool {
	allowed := false
	for _, config := range configs {
		m, err := machine.New(config)
		if err != nil {
			return false // running the instance gives the error
		}
		if m.HasVictims() {
			return false
		}
		allowed = allowed || m.Budget(machine.Crash) > 0
	}
	return allowed
}

// notesOnNumbering says which numberings and roots were left out, where the spec can tell them apart.
func (p *plan) notesOnNumbering(rest, initial asymmetry.Cut) (notes []string) {
	spec := p.base.Spec
	cut := numbered(rest, initial)
	if cut.None && spec.Topology == ir.Ring {
		notes = append(notes, fmt.Sprintf("%s %s, and only one order of the numbers around the ring was checked: 0, 1, 2 and so on",
			cut.Span, cut.Reason))
	}
	rootIsAssumed := (rest.FixesRoot || initial.FixesRoot) && spec.Topology != ir.Tree && p.Root == ""
	switch {
	case rootIsAssumed && cut.None:
		notes = append(notes, fmt.Sprintf("%s %s, and only node 0 was checked as the root; --root chooses another", cut.Span, cut.Reason))
	case rootIsAssumed && len(spec.Roles) > 1:
		notes = append(notes, "the nodes differ by role, and only the first was checked as the root; --root chooses another")
	}
	return notes
}
