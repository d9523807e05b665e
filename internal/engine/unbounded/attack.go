package unbounded

import (
	"context"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/theory"
)

// usualEfforts are the limits of the rounds. The first decides nearly every cell that any does.
var usualEfforts = []int{2, 10, 50}

const (
	// mostCases is into how many cases a goal is split when the first round has left it open.
	mostCases = 12

	// solverMemory is the least that makes it worth running one more solver at the same time, in bytes.
	solverMemory = 256 << 20
)

func (s *session) efforts() []int {
	if len(s.Efforts) > 0 {
		return s.Efforts
	}
	return usualEfforts
}

func (s *session) workers() int {
	return int(max(1, min(int64(s.job.Workers), s.job.Memory.Limit()/solverMemory)))
}

// goal is some facts that must be shown to contradict the hypotheses. The last says what goes wrong.
type goal struct {
	facts  []smt.Fact
	closed bool
	query  Query // the one that closed it, or else the fullest that was tried

	tried bool // it has had a round
	split bool // it is one case of another goal

	// satisfiable has the scripts that a solver has found a model of, and that no effort will close.
	satisfiable map[string]bool
}

// attack is one round on the goals of a cell.
type attack struct {
	*session
	world         *theory.World
	facts         []smt.Fact // those of the step, which every query gets
	lemmas        []smt.Fact // those that a query may do without
	effort        int
	name, heading string
}

// onAll returns the goals after the round, which ends at the first that stays open.
func (a attack) onAll(ctx context.Context, goals []*goal) ([]*goal, error) {
	for i := 0; i < len(goals); i++ {
		if g := goals[i]; !g.closed && g.tried && !g.split {
			goals = slices.Replace(slices.Clone(goals), i, i+1, a.cases(g)...)
		}
		if goals[i].closed {
			continue
		}
		if err := a.on(ctx, goals[i]); err != nil || !goals[i].closed {
			return goals, err
		}
	}
	return goals, nil
}

func (a attack) cases(g *goal) (cases []*goal) {
	last := len(g.facts) - 1
	for _, one := range a.world.Cases(g.facts[last].Formula, mostCases) {
		fact := smt.Fact{Why: g.facts[last].Why + ", in one of the ways that it can be", Formula: one}
		cases = append(cases, &goal{facts: append(slices.Clip(g.facts[:last]), fact), split: true})
	}
	return cases
}

// on gives each solver a turn at each version of a goal, until one closes it.
func (a attack) on(ctx context.Context, g *goal) error {
	if g.satisfiable == nil {
		g.satisfiable = map[string]bool{}
	}
	g.tried = true
	note := func(answer, script string) { g.query = Query{a.name, smt.Comment(a.heading+answer) + script} }
	if slices.ContainsFunc(g.facts, func(fact smt.Fact) bool { return fact.Formula == a.world.False }) {
		g.closed = true
		note("The goal simplifies to false: it is the hypothesis again, or nothing in it can go wrong.", smt.Script(g.facts))
		return nil
	}
	scripts := a.versions(g)
	fullest := scripts[len(scripts)-1]
	note("No solver found it unsat.", fullest)
	limits := smt.Limits{Effort: a.effort, Memory: a.job.Memory.Limit() / int64(a.workers())}
	for _, solver := range a.Solvers {
		for _, script := range scripts {
			if g.satisfiable[script] || g.satisfiable[fullest] || ctx.Err() != nil {
				continue
			}
			answer, err := solver.Solve(ctx, script, limits)
			if err != nil {
				return fmt.Errorf("%s: %w", a.name, err)
			}
			g.satisfiable[script] = answer == smt.Sat
			if answer == smt.Unsat {
				g.closed = true
				note(fmt.Sprintf("`%s FILE` found it unsat.", solver), script)
				return nil
			}
		}
	}
	return nil
}

// versions returns scripts for a goal, from the one with the fewest facts to the one with all. What a proof does not
// need can keep a solver from finding it.
func (a attack) versions(g *goal) (scripts []string) {
	needed := a.world.Subjects(slices.Concat(a.facts, g.facts))
	related := slices.DeleteFunc(slices.Clone(a.lemmas), func(lemma smt.Fact) bool {
		return slices.ContainsFunc(a.world.Subjects([]smt.Fact{lemma}), func(s *smt.Symbol) bool { return !slices.Contains(needed, s) })
	})
	for _, version := range []struct {
		lemmas []smt.Fact
		depth  theory.Depth
	}{{related, theory.Basic}, {a.lemmas, theory.Basic}, {a.lemmas, theory.Full}} {
		facts := slices.Concat(a.facts, version.lemmas, g.facts)
		scripts = append(scripts, smt.Script(slices.Concat(a.world.AxiomsFor(facts, version.depth), facts)))
	}
	return slices.Compact(scripts)
}
