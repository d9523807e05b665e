package explicit

import (
	"context"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/checkpoint"
	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/base/ltl"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/claim/temporal"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
)

// formulaQuestion is the question of a temporal property. For each way to violate it, it looks for a fair execution
// that the automaton of that scenario accepts.
type formulaQuestion struct {
	*cycles
	formula    *temporal.Formula
	violations *scenarios
	conditions []temporal.Premise // the premises that one state decides
	premises   []*scenarios       // each of the others
}

// scenarios are some kinds of execution to look for, with an automaton for each family of them.
type scenarios struct {
	all      []temporal.Scenario
	families []*family
	automata []*ltl.Automaton
	folder   *checkpoint.Folder // may be nil
}

// newFormulaQuestion returns, in place of a question, a quantifier that cannot be followed under the search's symmetry.
func (c *cycles) newFormulaQuestion(property *ir.Property) (_ *formulaQuestion, mixes *ir.Formula, _ error) {
	formula, err := temporal.WriteOut(c.space.NewEvaluator(), property.Formula)
	if err != nil {
		return nil, nil, err
	}
	violations, err := formula.Violations()
	if err != nil {
		return nil, nil, err
	}
	q := &formulaQuestion{cycles: c, formula: formula}
	if q.violations, err = c.translate(violations, c.folderFor(property)); err != nil {
		return nil, nil, err
	}
	everyScenario := violations
	for i, premise := range q.sortPremises() {
		translated, err := c.translate(premise, c.folderFor(property).Part(fmt.Sprint("premise-", i)))
		if err != nil {
			return nil, nil, err
		}
		q.premises = append(q.premises, translated)
		everyScenario = append(everyScenario, premise...)
	}
	for _, scenario := range everyScenario {
		if scenario.Mixes != nil && !c.group.IsTrivial() {
			return nil, scenario.Mixes, nil
		}
	}
	return q, nil, nil
}

// sortPremises keeps the conditions, and returns the scenarios of each other premise.
func (q *formulaQuestion) sortPremises() (bySite [][]temporal.Scenario) {
	for _, premise := range q.formula.Premises() {
		if premise.IsCondition() {
			q.conditions = append(q.conditions, premise)
			continue
		}
		at := slices.IndexFunc(bySite, func(known []temporal.Scenario) bool { return known[0].Site == premise.Source })
		if at < 0 {
			at = len(bySite)
			bySite = append(bySite, nil)
		}
		bySite[at] = append(bySite[at], premise.Scenario())
	}
	return bySite
}

func (c *cycles) translate(all []temporal.Scenario, folder *checkpoint.Folder) (*scenarios, error) {
	names := make([]temporal.Names, len(all))
	for i, scenario := range all {
		names[i] = scenario.Names
	}
	s := &scenarios{all: all, folder: folder}
	s.families = c.space.families(names, func(i int) string { return fmt.Sprintf("%p %s;", all[i].Site, all[i].Formula) })
	known := map[string]*ltl.Automaton{}
	for _, f := range s.families {
		formula := all[f.subjects[0]].Formula
		text := formula.String()
		if known[text] == nil {
			automaton, err := ltl.Translate(formula)
			if err != nil {
				return nil, err
			}
			known[text] = automaton
		}
		s.automata = append(s.automata, known[text])
	}
	return s, nil
}

func (q *formulaQuestion) find(ctx context.Context, graph *statespace.Graph) (cycleFinding, error) {
	pool := graph.NewPool()
	defer pool.Close()
	atoms, err := fairness.NewMarks(pool, graph.Linked(), len(q.formula.Atoms))
	if err != nil {
		return cycleFinding{}, err
	}
	fault, err := q.markStates(ctx, graph, func(ev *eval.Evaluator) marker { return q.newMarker(ev, graph, atoms) })
	if fault != nil || err != nil {
		return cycleFinding{fault: fault}, err
	}
	lasso, err := q.execution(ctx, graph, atoms, q.violations)
	if lasso != nil || err != nil || !graph.Complete {
		return cycleFinding{lasso: lasso}, err
	}
	for _, premise := range q.premises {
		witness, err := q.execution(ctx, graph, atoms, premise)
		if err != nil {
			return cycleFinding{}, err
		}
		if witness != nil {
			q.outcome.Usage.Premises[&premise.all[0].Site.Key] = true
		}
	}
	return cycleFinding{}, nil
}

// newMarker marks the atoms that are true.
func (q *formulaQuestion) newMarker(ev *eval.Evaluator, graph *statespace.Graph, atoms fairness.Marks) marker {
	reader := q.formula.NewReader(ev)
	unseen := slices.Clone(q.conditions)
	return func(state int, premises map[*ir.Expr]bool) *eval.Fault {
		letter, _, fault := reader.Read()
		if fault != nil {
			return fault
		}
		copy(atoms.Of(state), letter)
		unseen = slices.DeleteFunc(unseen, func(premise temporal.Premise) bool {
			isTrue := letter.Has(premise.Atom) && (premise.Anytime || state < graph.Initial())
			if isTrue {
				premises[premise.Key()] = true
			}
			return isTrue
		})
		return nil
	}
}

// execution returns a fair execution of which one of the scenarios is true, or nil.
func (q *formulaQuestion) execution(ctx context.Context, graph *statespace.Graph, atoms fairness.Marks, s *scenarios) (*fairness.Lasso, error) {
	return q.shortestLasso(graph, s.families, s.folder, func(i int, question fairness.Question) (*fairness.Lasso, error) {
		letter := ltl.NewLetter(len(s.all[question.Subjects[0]].Atoms))
		return question.Accepted(ctx, s.automata[i], func(state, subject int) ltl.Letter {
			s.all[subject].Letter(atoms.Of(state), letter)
			return letter
		})
	})
}
