package unbounded

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/theory"
)

// usualEfforts are the limits of the rounds. The first decides nearly every cell that any does.
var usualEfforts = []int{2, 10, 40}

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
	split  bool // it is one case of another goal
	closed bool
	query  Query // the one that closed it, or else the fullest

	silence *smt.NoAnswer // of the first solver that died on it

	// satisfiable has the scripts that a solver has found a model of, and that no effort will close.
	satisfiable map[string]bool
}

// attack is one round on the goals of a cell.
type attack struct {
	*session
	world         *theory.World
	facts         []smt.Fact // those of the step, which every query gets
	before, after []smt.Fact // the invariants that may be assumed, and that a query may do without
	effort        int
	name, heading string
}

// onAll returns the goals after the round, which ends at the first that stays open. A goal that is not closed at once
// is split into cases.
func (a attack) onAll(ctx context.Context, goals []*goal) ([]*goal, error) {
	for i := 0; i < len(goals); i++ {
		if g := goals[i]; !g.split && !g.closed {
			if err := a.on(ctx, g, tactics[:quickTactics]); err != nil {
				return goals, err
			}
			goals = slices.Replace(slices.Clone(goals), i, i+1, a.cases(g)...)
		}
		if err := a.on(ctx, goals[i], tactics); err != nil || !goals[i].closed {
			return goals, err
		}
	}
	return goals, nil
}

func (a attack) cases(g *goal) (cases []*goal) {
	if g.closed {
		return []*goal{g}
	}
	last := len(g.facts) - 1
	for _, one := range a.world.Cases(g.facts[last].Formula, mostCases) {
		fact := smt.Fact{Why: g.facts[last].Why + ", in one of the ways that it can be", Formula: one}
		cases = append(cases, &goal{facts: append(slices.Clip(g.facts[:last]), fact), split: true})
	}
	return cases
}

// on tries some tactics on a goal, until one closes it.
func (a attack) on(ctx context.Context, g *goal, tactics []tactic) error {
	if g.closed {
		return nil
	}
	note := func(answer, script string) { g.query = Query{a.name, smt.Comment(a.heading+answer) + script} }
	if slices.ContainsFunc(g.facts, func(fact smt.Fact) bool { return fact.Formula == a.world.False }) {
		g.closed = true
		note("The goal simplifies to false: the step changes nothing that it is about, or nothing can go wrong.", smt.Script(g.facts))
		return nil
	}
	if g.satisfiable == nil {
		g.satisfiable = map[string]bool{}
	}
	scripts := map[version]string{}
	scriptOf := func(v version) string {
		if scripts[v] == "" {
			scripts[v] = smt.Script(a.factsFor(g, v))
		}
		return scripts[v]
	}
	limits := smt.Limits{Effort: a.effort, Memory: a.job.Memory.Limit() / int64(a.workers())}
	tried := map[[2]string]bool{}
	for _, t := range tactics {
		if !a.suits(t, g) || ctx.Err() != nil {
			continue
		}
		script := scriptOf(t.version)
		attempt := [2]string{t.solver.String(), script}
		if tried[attempt] || g.satisfiable[script] || len(g.satisfiable) > 0 && g.satisfiable[scriptOf(everything)] {
			continue
		}
		tried[attempt] = true
		answer, err := t.solver.Solve(ctx, script, limits)
		silence, silent := errors.AsType[*smt.NoAnswer](err)
		switch {
		case silent:
			g.silence = cmp.Or(g.silence, silence) // another solver may yet close the goal
		case err != nil:
			return fmt.Errorf("%s: %w", a.name, err)
		case answer == smt.Sat:
			g.satisfiable[script] = true
		case answer == smt.Unsat:
			g.closed = true
			note(fmt.Sprintf("`%s FILE` found it unsat.", t.solver), script)
			return nil
		}
	}
	if a.Save != nil {
		note("No solver found it unsat.", scriptOf(everything))
	}
	return nil
}

func (a attack) suits(t tactic, g *goal) bool {
	if (t.version == parts || t.version == majorities) && !a.counts(g) {
		return false
	}
	if t.solver.Program != smt.Z3.Program && a.job.Memory.Limit() < solverMemory {
		return false // only Z3 can be held to a budget of memory
	}
	return slices.Contains(a.Solvers, t.solver.Program) && a.effort <= t.mostEffort
}
