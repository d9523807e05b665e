package explicit

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
)

// A search looks for fair cycles when it has expanded firstLook states, and again each time that they have grown by
// lookGrowth. The counts are fixed, so what it finds does not depend on the workers.
const (
	firstLook  = 1 << 16
	lookGrowth = 16
)

// lastLookTime is how long a search that was told to stop may still look for fair cycles.
const lastLookTime = 300 * time.Millisecond

// cycleQuestion is a liveness or a temporal property, made ready for one instance.
type cycleQuestion interface {
	// find looks for a violation among the linked states of a graph.
	find(ctx context.Context, graph *statespace.Graph) (cycleFinding, error)
}

// cycleFinding is a fair execution that violates a property, or the first state in which it faults, or neither.
type cycleFinding struct {
	lasso *fairness.Lasso
	fault *sighting
}

func (f cycleFinding) isViolation() bool {
	return f.lasso != nil || f.fault != nil && !f.fault.fault.Limit
}

// cycles decides the liveness and temporal properties of an instance.
type cycles struct {
	*instanceSearch
	space *space

	inGraph   []*ir.Property // those that the instance's own graph can decide
	apart     []*ir.Property // those that need a search without symmetry
	questions map[*ir.Property]cycleQuestion

	nextLook int                           // in states
	found    map[*ir.Property]cycleFinding // the violations that a look has found
	foundAt  map[*ir.Property]int          // and the states that it looked at
}

// planCycles prepares the properties. It decides those that are past a limit, before any search.
func (s *instanceSearch) planCycles(sp *space) *cycles {
	c := &cycles{
		instanceSearch: s, space: sp, nextLook: firstLook, questions: map[*ir.Property]cycleQuestion{},
		found: map[*ir.Property]cycleFinding{}, foundAt: map[*ir.Property]int{},
	}
	for _, property := range claim.DecidedBy(s.Config.Properties, claim.InCycles) {
		if err := c.plan(property); err != nil {
			s.decisions[property] = engine.Undecided(err.Error())
		}
	}
	return c
}

func (c *cycles) plan(property *ir.Property) (err error) {
	var question cycleQuestion
	var mixes *ir.Formula
	if property.Kind == ir.Liveness {
		question, err = c.newLeadsTo(property)
	} else {
		question, mixes, err = c.newFormulaQuestion(property)
	}
	switch {
	case err != nil:
		return err
	case mixes != nil:
		c.apart = append(c.apart, property)
		c.outcome.Notes = append(c.outcome.Notes, fmt.Sprintf(
			"%s is searched without symmetry, because its quantifier over %s follows several nodes through time at once",
			property.Name, mixes.Local.Name))
	default:
		c.inGraph = append(c.inGraph, property)
		c.questions[property] = question
	}
	return nil
}

// lookingSearch is the safety search, with a look for fair cycles now and then.
type lookingSearch struct {
	*safety
	cycles *cycles
	ctx    context.Context
}

func (l lookingSearch) Commit(graph *statespace.Graph, depth int) error {
	c := l.cycles
	if graph.Linked() >= c.nextLook {
		c.look(l.ctx, graph.FirstLinked(c.nextLook))
		if l.ctx.Err() != nil {
			return context.Cause(l.ctx)
		}
		c.nextLook *= lookGrowth
		if len(c.found) > 0 && !c.KeepGoing {
			l.lastDepth = min(l.lastDepth, depth)
		}
	}
	return l.safety.Commit(graph, depth)
}

// look notes the violations in a part of the graph. It leaves the tables as they are, since the search may go on.
func (c *cycles) look(ctx context.Context, part *statespace.Graph) {
	for _, property := range c.inGraph {
		if !c.found[property].isViolation() {
			c.lookFor(ctx, part, property)
		}
	}
}

func (c *cycles) lookFor(ctx context.Context, part *statespace.Graph, property *ir.Property) {
	// A look that runs out of memory or time has only found nothing.
	finding, err := c.questions[property].find(ctx, part)
	if err == nil && finding.isViolation() {
		c.found[property] = finding
		c.foundAt[property] = part.Linked()
	}
}

// decideIn decides what it can on the graph of a search that has ended.
func (c *cycles) decideIn(ctx context.Context, graph *statespace.Graph, complete bool) {
	if !complete && (len(c.found) == 0 || c.KeepGoing) {
		c.lastLook(ctx, graph)
	}
	for _, property := range c.inGraph {
		finding, known := c.found[property]
		switch {
		case known && graph.KeepsPaths():
			c.decisions[property] = c.decisionOn(graph, property, finding)
		case complete:
			c.decisions[property] = c.decideWholly(ctx, graph, property)
		}
	}
}

// giveUp decides what it can on a graph that ran out of memory, and asks nothing of the next search.
func (c *cycles) giveUp(ctx context.Context, graph *statespace.Graph, err error) {
	for _, property := range c.inGraph {
		c.decisions[property] = engine.Undecided(c.reasonFor(err, graph))
	}
	c.decideIn(ctx, graph, false)
	c.inGraph = nil
}

func (c *cycles) lastLook(ctx context.Context, graph *statespace.Graph) {
	if ctx.Err() != nil && c.Folder != nil {
		return // the next run goes on from here, and its report must not depend on where this one ended
	}
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), lastLookTime)
		defer cancel()
	}
	if graph.Linked() > 0 {
		c.look(ctx, graph.FirstLinked(graph.Linked()))
	}
}

func (c *cycles) decideWholly(ctx context.Context, graph *statespace.Graph, property *ir.Property) engine.Decision {
	finding, err := c.findOnce(ctx, graph, property)
	switch {
	case err != nil:
		return engine.Undecided(c.reasonFor(err, nil))
	case finding.isViolation():
		return c.decisionOn(graph, property, finding)
	case finding.fault != nil:
		return engine.Undecided(finding.fault.fault.Error())
	case c.safety.tally.fairCuts > 0:
		bounds := strings.Join(c.outcome.Bounds, ", ")
		return engine.Undecided("no violation within the bound " + bounds + ", which cut an action or a receive")
	}
	return engine.Decision{Verdict: engine.Holds}
}

// decisionOn turns a violation into an execution of the plain machine, which is then judged again.
func (c *cycles) decisionOn(graph *statespace.Graph, property *ir.Property, finding cycleFinding) engine.Decision {
	var start int
	if finding.lasso != nil {
		start = finding.lasso.Start
	} else {
		start = finding.fault.state
	}
	r, err := c.space.retrace(c.space.path(graph, start), c.safety.successor)
	if err == nil && finding.lasso != nil {
		err = r.close(finding.lasso, func(state int) *packed.Vector { return c.space.vector(graph, state) })
	}
	if err != nil {
		return engine.Unconfirmed(err)
	}
	return engine.ShownBy(stoppedIfIdle(r.run), property, engine.Violated)
}

// decideApart gives each property that symmetry cannot serve to one more search, which has none.
func (c *cycles) decideApart(ctx context.Context) {
	if len(c.apart) == 0 || ctx.Err() != nil || c.stopped() || len(c.found) > 0 && !c.KeepGoing {
		return
	}
	job := c.About(c.apart...)
	job.Symmetry = false
	job.Folder = c.Folder.Part("without-symmetry")
	outcome, err := Engine{}.Decide(ctx, job)
	for _, property := range c.apart {
		if err != nil {
			c.decisions[property] = engine.Undecided(err.Error())
		} else {
			c.decisions[property] = outcome.Decisions[property]
		}
	}
	if err == nil {
		maps.Copy(c.outcome.Usage.Premises, outcome.Usage.Premises)
		c.outcome.GaveUp = c.outcome.GaveUp || outcome.GaveUp
	}
}

// stoppedIfIdle cuts a loop of receipts from a set that change nothing. To stop says the same more plainly.
func stoppedIfIdle(run *execution.Execution) *execution.Execution {
	if !run.Loops() {
		return run
	}
	for _, step := range run.Steps[run.Loop:] {
		if !step.Owes() || !step.Next.Equal(run.Last()) {
			return run
		}
	}
	if mayStop, _ := run.NewRunner().MayStop(run.Last()); mayStop {
		return run.With(run.Steps[:run.Loop])
	}
	return run
}
