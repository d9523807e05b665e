package claim

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/ltl"
	"github.com/arrowcheck/arrowcheck/internal/claim/temporal"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// temporal judges an execution by the direct meaning of a formula, without an automaton. It prefers the earliest
// fault in an atom, which needs no loop.
func (j *judge) temporal(property *ir.Property) *Finding {
	ev := j.newEvaluator()
	formula, err := temporal.WriteOut(ev, property.Formula)
	if err != nil {
		j.limit = err
		return nil
	}
	reader := formula.NewReader(ev)
	word := ltl.Lasso{Loop: j.Loop}
	for k := range len(j.Steps) + 1 {
		ev.SetState(j.State(k))
		letter, faulting, fault := reader.Read()
		if fault != nil {
			j.note(fault)
			scene := machine.Scene{State: j.State(k), Locals: faulting.Names.Map()}
			return &Finding{Steps: k, cond: faulting.Source.Cond, scene: scene, names: faulting.Names}
		}
		word.Letters = append(word.Letters, slices.Clone(letter))
	}
	if j.flaw() != "" {
		return nil
	}
	if j.Loops() {
		word.Letters = word.Letters[:len(j.Steps)] // the last state is the loop's first
	}
	if word.Satisfies(formula.Root.LTL()) {
		return nil
	}
	return &Finding{Steps: len(j.Steps), Lasso: true, formula: formula, word: word}
}

func temporalPremises(property *ir.Property) []Premise {
	var premises []Premise
	var visit func(f *ir.Formula, anytime bool)
	visit = func(f *ir.Formula, anytime bool) {
		anytime = anytime || temporal.PassesTime(f)
		if temporal.HasPremise(f) {
			left := f.Args[0]
			premises = append(premises, Premise{Span: left.Span, Key: &left.Key, AtStart: !anytime && left.Op == ir.Atom})
		}
		for _, arg := range f.Args {
			visit(arg, anytime)
		}
	}
	visit(property.Formula, false)
	return append(premises, implications(property)...)
}
