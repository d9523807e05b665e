package explicit

import (
	"context"
	"fmt"
	"math/bits"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// leadsTo decides one liveness property on the complete graph.
type leadsTo struct {
	*space
	graph    *statespace.Graph
	property *ir.Property
	workers  int
	subjects int

	starts, waits fairness.Marks
	premiseSeen   map[*ir.Expr]bool
}

// markStates finds where each subject's wait starts and where it goes on. It returns the first state, if any, in which
// either side faults.
func (l *leadsTo) markStates(ctx context.Context) (*sighting, error) {
	const statesPerTask = 1 << 14
	markers := make([]*marker, l.workers)
	tasks := (l.graph.States() + statesPerTask - 1) / statesPerTask
	err := parallel.For(l.workers, tasks, func(worker, task int) error {
		if markers[worker] == nil {
			markers[worker] = l.newMarker()
		}
		m := markers[worker]
		for state := task * statesPerTask; state < min(l.graph.States(), (task+1)*statesPerTask) && m.fault == nil; state++ {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			m.mark(state)
		}
		return nil
	})
	var first *sighting
	for _, m := range markers {
		if m != nil && m.fault != nil && (first == nil || m.fault.state < first.state) {
			first = m.fault
		}
	}
	for _, m := range markers {
		if m != nil && first == nil && err == nil {
			m.ev.NotePremises(l.premiseSeen)
			l.premiseSeen[l.property.Cond] = l.premiseSeen[l.property.Cond] || m.premiseSeen
		}
	}
	return first, err
}

// marker is one goroutine's share of markStates.
type marker struct {
	*leadsTo
	*claim.Sides
	ev          *eval.Evaluator
	vector      packed.Vector
	view        value.State
	premiseSeen bool
	fault       *sighting
}

func (l *leadsTo) newMarker() *marker {
	ev := l.NewEvaluator()
	return &marker{leadsTo: l, ev: ev, Sides: claim.NewSides(ev, l.property)}
}

func (m *marker) mark(state int) {
	m.layout.Unpack(m.graph.Key(state), &m.vector)
	m.View(&m.vector, &m.view)
	m.ev.SetState(&m.view)
	for base := 0; base < m.subjects; base += m.Width {
		premise, goal, fault := m.From(base)
		if fault != nil {
			m.fault = &sighting{state: state, fault: fault}
			return
		}
		m.premiseSeen = m.premiseSeen || premise != 0
		for waiting := m.All() &^ goal; waiting != 0; waiting &= waiting - 1 {
			node := bits.TrailingZeros64(waiting)
			if m.waits.Set(state, base+node); premise>>node&1 != 0 {
				m.starts.Set(state, base+node)
			}
		}
	}
}

// nodesOf returns a subject's digits.
func (l *leadsTo) nodesOf(subject int) []int {
	nodes := make([]int, len(l.property.Nodes))
	for i := range nodes {
		nodes[i], subject = subject%l.Size, subject/l.Size
	}
	return nodes
}

// questions groups the subjects so that renaming never leaves a group.
func (l *leadsTo) questions() []*fairness.Question {
	var questions []*fairness.Question
	byPattern, places, digits := map[string]*fairness.Question{}, make([]int, l.subjects), make([][]int, l.subjects)
	for subject := range l.subjects {
		digits[subject] = l.nodesOf(subject)
		pattern, first := "", map[int]int{}
		for i, node := range digits[subject] {
			if _, repeated := first[node]; !repeated {
				first[node] = i
			}
			pattern += fmt.Sprint(l.Group.Orbit[node], first[node], ";")
		}
		question := byPattern[pattern]
		if question == nil {
			question = &fairness.Question{Graph: l.graph, RenameDuty: l.learner.RenameDuty}
			question.RenameSubject = func(place int, renaming []uint8) int {
				renamed, weight := 0, 1
				for _, node := range digits[question.Subjects[place]] {
					renamed, weight = renamed+int(renaming[node])*weight, weight*len(renaming)
				}
				return places[renamed]
			}
			byPattern[pattern], questions = question, append(questions, question)
		}
		places[subject], question.Subjects = len(question.Subjects), append(question.Subjects, subject)
	}
	return questions
}

// decide returns a lasso, or a state in which the property faults, or neither if no fair execution in the graph
// violates it.
func (l *leadsTo) decide(ctx context.Context, job engine.Job) (*fairness.Lasso, *sighting, error) {
	var err error
	if l.subjects, err = claim.CountSubjects(l.property, l.Size); err != nil {
		return nil, nil, err
	}
	pool := job.Memory.NewPool()
	defer pool.Close()
	for _, marks := range []*fairness.Marks{&l.starts, &l.waits} {
		if *marks, err = fairness.NewMarks(pool, l.graph.States(), l.subjects); err != nil {
			return nil, nil, err
		}
	}
	if fault, err := l.markStates(ctx); fault != nil || err != nil {
		return nil, fault, err
	}
	questions, workers := l.questions(), l.workers
	if !l.Group.IsTrivial() {
		workers = 1 // renaming a duty may add to the tables
	}
	lassos := make([]*fairness.Lasso, len(questions))
	err = parallel.For(workers, len(questions), func(_, i int) (err error) {
		lassos[i], err = questions[i].Starvation(ctx, l.starts, l.waits)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	var earliest *fairness.Lasso
	for _, lasso := range lassos {
		if lasso != nil && (earliest == nil || l.length(lasso) < l.length(earliest)) {
			earliest = lasso
		}
	}
	return earliest, nil, nil
}

func (l *leadsTo) length(lasso *fairness.Lasso) int {
	return len(l.graph.Path(lasso.Start)) + len(lasso.Stem) + len(lasso.Cycle)
}

// decideInCycles decides a property on the complete graph of reachable states.
func (s *instanceSearch) decideInCycles(ctx context.Context, graph *statespace.Graph, property *ir.Property) engine.Decision {
	if property.Kind != ir.Liveness {
		return engine.Undecided("no search decides a property of this kind")
	}
	return s.decideLiveness(ctx, graph, property)
}

func (s *instanceSearch) decideLiveness(ctx context.Context, graph *statespace.Graph, property *ir.Property) engine.Decision {
	sp := s.safety.space
	question := &leadsTo{space: sp, graph: graph, property: property, workers: s.Workers, premiseSeen: s.outcome.Usage.Premises}
	lasso, faulting, err := question.decide(ctx, s.Job)
	var start int
	switch {
	case err != nil:
		return engine.Undecided(s.reasonFor(err, nil))
	case faulting != nil && faulting.fault.Limit:
		return engine.Undecided(faulting.fault.Error())
	case faulting != nil:
		start = faulting.state
	case lasso != nil:
		start = lasso.Start
	case s.safety.tally.fairCuts > 0:
		return engine.Undecided("no violation within the bound " + strings.Join(s.outcome.Bounds, ", ") + ", which cut an action or a receive")
	default:
		return engine.Decision{Verdict: engine.Holds}
	}
	r, err := sp.retrace(sp.path(graph, start), s.safety.successor)
	if err != nil {
		return engine.Unconfirmed(err)
	}
	if lasso != nil {
		err = r.close(lasso, func(state int) *packed.Vector { return sp.vector(graph, state) })
	}
	if err != nil {
		return engine.Unconfirmed(err)
	}
	return engine.ShownBy(r.run, property, engine.Violated)
}
