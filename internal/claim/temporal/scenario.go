package temporal

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/ltl"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Scenario is a kind of execution to look for: one that violates a formula in some way, or makes a premise true.
//
// Renaming the nodes in a scenario's Names gives another scenario of the same Site. Unless a quantifier Mixes the
// nodes, that one has an equal Formula, whose atoms say the same of the renamed state. This is what lets a search
// under symmetry follow a scenario.
type Scenario struct {
	Site    *ir.Formula // the part of the spec that it is about
	Names   Names
	Formula *ltl.Formula // with atoms of its own
	Atoms   []int        // the number that each of those has in the whole formula
	Mixes   *ir.Formula  // the first quantifier over nodes that is written out inside it, or nil
}

// Letter picks the scenario's atoms out of a letter of the whole formula. It overwrites own.
func (s *Scenario) Letter(whole, own ltl.Letter) {
	clear(own)
	for i, atom := range s.Atoms {
		if whole.Has(atom) {
			own.Set(i)
		}
	}
}

// include returns a part's meaning in the scenario's atoms.
func (s *Scenario) include(part *Part) *ltl.Formula {
	if s.Mixes == nil {
		s.Mixes = quantifierOverNodes(part.Source)
	}
	return part.numbered(func(atom int) int {
		s.Atoms = append(s.Atoms, atom)
		return len(s.Atoms) - 1
	})
}

func quantifierOverNodes(f *ir.Formula) *ir.Formula {
	if f.Local != nil && f.Local.Type.HoldsNode() {
		return f
	}
	for _, arg := range f.Args {
		if found := quantifierOverNodes(arg); found != nil {
			return found
		}
	}
	return nil
}

// Violations lists the ways to violate the formula: it is false of an execution just if one of them is true of it.
//
// A conjunction is violated by violating one of its parts, even under "always" or after "implies". Splitting it there
// keeps the automata small, and takes each such forall out of the way of symmetry.
func (f *Formula) Violations() ([]Scenario, error) {
	var s splitter
	s.split(f.Root, false, nil)
	if len(s.scenarios) > MaxSubjects {
		return nil, errTooManySubjects
	}
	return s.scenarios, nil
}

type splitter struct{ scenarios []Scenario }

// stage is what has to happen on the way to a part: time may pass or, if there is a premise, that is true.
type stage struct{ premise *Part }

// split adds the ways to give a part the wanted value after some stages.
func (s *splitter) split(part *Part, wanted bool, stages []stage) {
	then := func(next stage) []stage { return append(slices.Clip(stages), next) }
	op := part.Source.Op
	switch {
	case len(s.scenarios) > MaxSubjects:
	case op == ir.Not:
		s.split(part.Parts[0], !wanted, stages)
	case !wanted && (op == ir.And || op == ir.ForAll), wanted && (op == ir.Or || op == ir.Exists):
		for _, inner := range part.Parts {
			s.split(inner, wanted, stages)
		}
	case !wanted && op == ir.Always, wanted && op == ir.Eventually:
		s.split(part.Parts[0], wanted, then(stage{}))
	case !wanted && op == ir.Implies:
		s.split(part.Parts[1], false, then(stage{premise: part.Parts[0]}))
	default:
		s.scenarios = append(s.scenarios, scenarioOf(part, wanted, stages))
	}
}

func scenarioOf(part *Part, wanted bool, stages []stage) Scenario {
	s := Scenario{Site: part.Source, Names: part.Names}
	formula := s.include(part)
	if !wanted {
		formula = ltl.Not(formula)
	}
	for _, earlier := range slices.Backward(stages) {
		if earlier.premise == nil {
			formula = ltl.Eventually(formula)
		} else {
			formula = ltl.And(s.include(earlier.premise), formula)
		}
	}
	s.Formula = formula
	return s
}

// Premise is the left side of an implies or a leadsto, under one choice of values for the quantifiers around it.
type Premise struct {
	*Part
	Anytime bool // it stands under a temporal operator, and so is asked of more than the first state
}

// Premises lists the formula's premises.
func (f *Formula) Premises() []Premise {
	var premises []Premise
	var visit func(part *Part, anytime bool)
	visit = func(part *Part, anytime bool) {
		anytime = anytime || PassesTime(part.Source)
		if HasPremise(part.Source) {
			premises = append(premises, Premise{part.Parts[0], anytime})
		}
		for _, inner := range part.Parts {
			visit(inner, anytime)
		}
	}
	visit(f.Root, false)
	return premises
}

// PassesTime reports whether a formula asks its arguments of later states too.
func PassesTime(f *ir.Formula) bool {
	return f.Op == ir.Always || f.Op == ir.Eventually || f.Op == ir.Until || f.Op == ir.LeadsTo
}

// HasPremise reports whether the first argument of a formula is a premise.
func HasPremise(f *ir.Formula) bool { return f.Op == ir.Implies || f.Op == ir.LeadsTo }

// Key returns the key under which a search notes that the premise was true.
func (p Premise) Key() *ir.Expr { return &p.Source.Key }

// IsCondition reports whether a single state decides the premise.
func (p Premise) IsCondition() bool { return p.Source.Op == ir.Atom }

// Scenario returns the executions that make the premise true.
func (p Premise) Scenario() Scenario {
	if p.Anytime {
		return scenarioOf(p.Part, true, []stage{{}})
	}
	return scenarioOf(p.Part, true, nil)
}
