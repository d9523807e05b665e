package unbounded

import (
	"math"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/theory"
)

// version says which facts a query gets. What a proof does not need can keep a solver from finding it, and to leave
// out or weaken a fact is always safe.
type version int

const (
	// related has only the hypotheses that speak of no other path or count than the goal does.
	related version = iota

	// bounded has those about other paths too, and keeps the solver from making up nodes without end.
	bounded

	// allHypotheses has them all, with the axioms that define their symbols.
	allHypotheses

	// parts and majorities are for a goal with a count. They are related with all counts, and with one axiom about them.
	parts
	majorities

	// everything also has the axioms that relate one graph to another.
	everything
)

// tactic is one way to try a goal.
type tactic struct {
	version    version
	solver     smt.Solver
	mostEffort int // it is left out of the rounds that have more
}

const (
	moderate  = 10
	anyEffort = math.MaxInt
)

// tactics are in the order in which they are tried. None decides every goal.
var tactics = []tactic{
	{related, smt.Z3Shallow, moderate},
	{bounded, smt.Z3Shallow, anyEffort},
	{parts, smt.Z3, anyEffort},
	{majorities, smt.Z3, anyEffort},
	{majorities, smt.Z3Shallow, moderate},
	{allHypotheses, smt.Z3Plain, moderate},
	{bounded, smt.Z3Deeper, moderate},
	{allHypotheses, smt.Z3Shallowest, moderate},
	{allHypotheses, smt.CVC5Enumerating, anyEffort},
	{allHypotheses, smt.CVC5FiniteModels, moderate},
	{allHypotheses, smt.Z3Shallow, moderate},
	{everything, smt.Z3Shallow, anyEffort},
	{everything, smt.Z3, moderate},
	{everything, smt.CVC5FiniteModels, moderate},
}

// quickTactics is how many of the first tactics are tried on a goal as a whole.
const quickTactics = 1

// counts reports whether a goal or its step has a count in it.
func (a attack) counts(g *goal) bool {
	return slices.ContainsFunc(a.world.Subjects(smt.Formulas(slices.Concat(a.facts, g.facts))...), a.world.IsCount)
}

// factsFor returns the facts of a query, axioms included.
func (a attack) factsFor(g *goal, v version) []smt.Fact {
	w := a.world
	needed := w.Subjects(smt.Formulas(slices.Concat(a.facts, g.facts))...)
	foreign := func(conjunct *smt.Term) []*smt.Symbol {
		return slices.DeleteFunc(w.Subjects(conjunct), func(s *smt.Symbol) bool { return slices.Contains(needed, s) })
	}
	before, after := a.before, a.after
	topics := theory.Basic
	switch v {
	case related:
		isRelated := func(conjunct *smt.Term) bool { return len(foreign(conjunct)) == 0 }
		before = a.only(before, isRelated)
		after = a.only(after, isRelated)
	case bounded:
		noNewFunction := func(conjunct *smt.Term) bool {
			return !slices.ContainsFunc(foreign(conjunct), func(s *smt.Symbol) bool { return s.Result == w.Node || s.Result == smt.Int && s != w.Numbering() })
		}
		before = a.only(before, noNewFunction)
		after = a.only(after, func(conjunct *smt.Term) bool {
			return noNewFunction(conjunct) && (!conjunct.Quantified() || len(w.Subjects(conjunct)) == 0)
		})
	case allHypotheses:
	case parts, majorities:
		topics = theory.Definitions | theory.Parts
		if v == majorities {
			topics = theory.Definitions | theory.Majorities
		}
		onlyNewCounts := func(conjunct *smt.Term) bool {
			return !slices.ContainsFunc(foreign(conjunct), func(s *smt.Symbol) bool { return !w.IsCount(s) })
		}
		before = a.only(before, onlyNewCounts)
		after = a.only(after, func(conjunct *smt.Term) bool { return onlyNewCounts(conjunct) && len(w.Subjects(conjunct)) > 0 })
	case everything:
		topics = theory.Full
	}
	facts := slices.Concat(a.facts, before, after, g.facts)
	facts = w.Propagate(slices.Concat(w.AxiomsFor(facts, topics), facts))
	if v == bounded {
		return w.Bounded(facts, w.Node)
	}
	return facts
}

// only keeps some conjuncts of each fact.
func (a attack) only(facts []smt.Fact, keep func(conjunct *smt.Term) bool) []smt.Fact {
	facts = slices.Clone(facts)
	for i, fact := range facts {
		conjuncts := slices.Clone(a.world.Conjuncts(fact.Formula))
		facts[i].Formula = a.world.And(slices.DeleteFunc(conjuncts, func(conjunct *smt.Term) bool { return !keep(conjunct) })...)
	}
	return facts
}
