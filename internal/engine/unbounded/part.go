package unbounded

import (
	"context"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/translate"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

const noAnswer = "no solver proved it"

// part is a proof's obligations for one move, or for the initial states.
type part struct {
	*grid
	move  *translate.Move // nil for the initial states
	index int             // among the parts, which is the same in every grid

	step   *translate.Step
	failed error // why there is no step

	hypotheses  []smt.Fact
	dropped     error // why a hypothesis is not among them
	obligations map[*ir.Property]*obligation
}

// obligation is what has to be shown of one invariant, or of well_formed.
type obligation struct {
	failed error // why it has no translation
	goals  []*goal
	holds  smt.Fact // what may be assumed once no goal is open
}

func (o *obligation) proved() bool {
	return o != nil && o.failed == nil && !slices.ContainsFunc(o.goals, func(g *goal) bool { return !g.closed })
}

// column returns the name of the part's column in the grid, or "" for the initial states.
func (p *part) column() string {
	if p.move == nil {
		return ""
	}
	return p.move.Name()
}

func (p *part) sameColumn(other *part) bool {
	return p.move.Rule == other.move.Rule && (p.move.Rule != nil || p.move.Kind == other.move.Kind)
}

// String completes a sentence about a claim, as in "under lose, for find".
func (p *part) String() string {
	switch {
	case p.move == nil:
		return "initially"
	case p.move.Kind == machine.Twin:
		return "under the twin of " + p.column()
	case p.move.Rule == nil && p.move.Message != nil:
		return "under " + p.column() + " of " + p.move.Message.Name
	}
	return "under " + p.column()
}

// rows lists what the part has to prove. A given that an initial state refutes would make the proof empty.
func (p *part) rows() []*ir.Property {
	if p.move == nil {
		return slices.Concat([]*ir.Property{claim.WellFormed}, p.givens, p.proof.Claims)
	}
	return append([]*ir.Property{claim.WellFormed}, p.proof.Claims...)
}

func (p *part) proved(row *ir.Property) bool {
	if p.obligations[row].proved() {
		return true
	}
	return slices.ContainsFunc(p.earlier, func(g *grid) bool { return g.parts[p.index].obligations[row].proved() })
}

func (p *part) whyOpen(row *ir.Property) string {
	failed := p.failed
	if o := p.obligations[row]; o != nil && failed == nil {
		failed = o.failed
	}
	if failed == nil {
		failed = p.dropped
	}
	if failed == nil {
		return noAnswer
	}
	return failed.Error()
}

// silence returns how a solver died on a goal that is still open, or nil if none did.
func (p *part) silence() *smt.NoAnswer {
	for _, row := range p.rows() {
		if p.proved(row) || p.obligations[row] == nil {
			continue
		}
		for _, g := range p.obligations[row].goals {
			if !g.closed && g.silence != nil {
				return g.silence
			}
		}
	}
	return nil
}

func (p *part) translate(ctx context.Context) {
	if p.move == nil {
		p.step, p.failed = p.system.Start(ctx)
	} else {
		p.step, p.failed = p.system.Take(ctx, *p.move)
	}
}

// prepare translates the step and the hypotheses. To leave out a hypothesis is safe.
func (p *part) prepare(ctx context.Context) {
	p.translate(ctx)
	p.obligations = map[*ir.Property]*obligation{}
	if p.failed != nil || p.move == nil {
		return
	}
	for _, hypothesis := range slices.Concat(p.givens, p.proof.Claims) {
		holds, err := p.step.Before(hypothesis)
		if err != nil {
			p.dropped = err
			continue
		}
		p.hypotheses = append(p.hypotheses, smt.Fact{Why: "Before the step: " + hypothesis.Name, Formula: holds})
	}
}

func (p *part) newObligation(row *ir.Property) *obligation {
	o := &obligation{}
	if row == claim.WellFormed {
		for _, fault := range p.step.Faults {
			o.goals = append(o.goals, &goal{facts: []smt.Fact{{Why: "Goal: something faults", Formula: fault}}})
		}
		return o
	}
	holds, err := p.step.After(row)
	if err != nil {
		return &obligation{failed: err}
	}
	o.holds = smt.Fact{Why: "Proved by other queries: " + row.Name + " " + p.String(), Formula: holds}
	continues := smt.Fact{Why: "The step is taken, without a fault and within the bounds", Formula: p.step.Continues}
	if p.move == nil {
		continues.Why = "The state is an initial one"
	}
	o.failed = p.step.Try(func() {
		for _, way := range p.waysToBreak(holds) {
			o.goals = append(o.goals, &goal{facts: []smt.Fact{continues, {Why: "Goal: " + row.Name + " is false", Formula: way}}})
		}
	})
	return o
}

// waysToBreak returns what falsifies a claim, without its conjuncts that are hypotheses, word for word.
func (p *part) waysToBreak(holds *smt.Term) []*smt.Term {
	w := p.step.World()
	changed := slices.Clone(w.Conjuncts(holds))
	for _, hypothesis := range p.hypotheses {
		known := w.Conjuncts(hypothesis.Formula)
		changed = slices.DeleteFunc(changed, func(conjunct *smt.Term) bool { return slices.Contains(known, conjunct) })
	}
	return []*smt.Term{w.Not(w.And(changed...))}
}

// lemmas lists what may be assumed of the state after the step, in proving a row.
func (p *part) lemmas(row *ir.Property) (facts []smt.Fact) {
	if row == claim.WellFormed {
		return nil // after a fault there is no state
	}
	for _, other := range slices.Concat(p.givens, p.proof.Claims) {
		if !p.proved(other) {
			continue
		}
		if p.obligations[other] == nil {
			// An earlier grid has proved it, so here it needs no goals.
			p.obligations[other] = p.newObligation(other)
			p.obligations[other].goals = nil
		}
		if o := p.obligations[other]; o.failed == nil {
			facts = append(facts, o.holds)
		}
	}
	return facts
}

// fill takes the open rows in turn, once for each effort, so that an easy one can help with a hard one before it.
func (p *part) fill(ctx context.Context, efforts []int) error {
	if p.obligations == nil {
		p.prepare(ctx)
	}
	for _, effort := range efforts {
		for _, row := range p.rows() {
			if p.failed != nil || p.proved(row) || ctx.Err() != nil {
				continue
			}
			if p.obligations[row] == nil {
				p.obligations[row] = p.newObligation(row)
			}
			if err := p.work(ctx, row, effort); err != nil {
				return err
			}
		}
	}
	return nil
}

// work gives the goals of a row one round, and stops at the first that stays open.
func (p *part) work(ctx context.Context, row *ir.Property, effort int) (err error) {
	o := p.obligations[row]
	if o.failed != nil {
		return nil
	}
	a := attack{
		session: p.session, world: p.step.World(), facts: p.step.Facts, before: p.hypotheses, after: p.lemmas(row), effort: effort,
		name:    fmt.Sprintf("%s %s %s", p.proof.Name, row.Name, p),
		heading: p.heading(fmt.Sprintf("%s %s", row.Name, p), "this cell holds"),
	}
	o.failed = p.step.Try(func() { o.goals, err = a.onAll(ctx, o.goals) })
	return err
}

func (p *part) heading(subject, meaning string) string {
	spec := p.job.Config.Spec
	return fmt.Sprintf("%s, proof %s: %s\nIf this query and all others of its name are unsat, %s for every N from %d.\n",
		text.Printable(spec.Files[0].Name), p.proof.Name, subject, meaning, spec.MinNodes)
}

// keepsDefined tries to prove that the part leaves a ghost defined, and returns the queries that did.
func (p *part) keepsDefined(ctx context.Context, ghost translate.Ghost) (_ []Query, defined bool, err error) {
	if p.failed != nil {
		return nil, false, nil
	}
	facts, failed := p.step.Undefines(ghost)
	if failed != nil || facts == nil {
		return nil, failed == nil, nil //nolint:nilerr // what has no translation may be undefined
	}
	a := attack{
		session: p.session, world: p.step.World(), effort: p.efforts()[0],
		name:    fmt.Sprintf("%s ghost %s %s", p.proof.Name, ghost.Name(), p),
		heading: p.heading(fmt.Sprintf("the ghost %s %s", ghost.Name(), p), "it is never undefined"),
	}
	g := &goal{facts: facts}
	failed = p.step.Try(func() { err = a.on(ctx, g, tactics) })
	if failed != nil || !g.closed {
		return nil, false, err
	}
	return []Query{g.query}, true, err
}

// takeQueries returns the queries that have not been saved yet: those that were proved, and the open ones if asked.
func (p *part) takeQueries(open bool) (queries []Query) {
	for _, row := range p.rows() {
		if p.obligations[row] == nil {
			continue
		}
		for _, g := range p.obligations[row].goals {
			if g.query.Script != "" && (g.closed || open) {
				queries = append(queries, g.query)
				g.query = Query{}
			}
		}
	}
	return queries
}
