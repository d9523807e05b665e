package explicit

import (
	"cmp"
	"context"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/graphs"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	plain "github.com/arrowcheck/arrowcheck/internal/claim/serial"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Estimates of the memory that plainSerial needs.
const (
	plainPairBytes       = 1024
	plainBytesPerKeyByte = 12
	plainEdgeBytes       = 16
)

// packsSerially reports whether the packed search decides serializability for an instance. Its vectors have no second
// place for the global variables, and its serial execution starts with no message in transit.
func packsSerially(m *machine.Machine) bool {
	sendsAtFirst := false
	ir.EachStmt(m.Spec.Init, func(stmt *ir.Stmt) { sendsAtFirst = sendsAtFirst || stmt.Kind == ir.Send })
	return !sendsAtFirst && !slices.ContainsFunc(m.Spec.Globals, m.Ghosts.HoldsVar)
}

// plainSerial decides a serializable property with the plain evaluator, on one core and without symmetry.
// It serves every spec, and tests hold the packed search to it.
type plainSerial struct {
	runner   *machine.Runner
	property *ir.Property
	pool     *memory.Pool

	pairs        graphs.BreadthFirst[string, plainPair]
	predecessors [][]int // by pair
	comparable   []int   // the pairs that are points of comparison
	doubt        doubt
	key          []byte
}

// plainPair is a state of the concurrent execution with its serial one.
type plainPair struct {
	state   *value.State
	tracker *plain.Tracker
	root    int
	step    *machine.Step // that led to it first; nil for an initial state
}

func (s *instanceSearch) decideSerialPlainly(ctx context.Context, m *machine.Machine, property *ir.Property) engine.Decision {
	search := &plainSerial{runner: m.NewRunner(), property: property, pool: s.Memory.NewPool()}
	defer search.pool.Close()
	search.runner.StopWhen(func() bool { return ctx.Err() != nil })
	run, err := search.run(ctx, s.shortestViolation(), s.Job)
	s.outcome.SerialStates += int64(search.pairs.Len())
	switch {
	case run != nil:
		return engine.ShownBy(run, property, engine.Violated)
	case err != nil || ctx.Err() != nil:
		return engine.Undecided(s.reasonFor(cmp.Or(context.Cause(ctx), err), nil))
	case search.doubt.reason != "":
		return engine.Undecided(search.doubt.reason)
	case s.stopped():
		return engine.Undecided(engine.StoppedEarly)
	case !search.alwaysCompares():
		return engine.Undecided(neverCompared)
	}
	return engine.Decision{Verdict: engine.Holds}
}

// run returns a shortest counterexample, if one has at most that many steps.
func (s *plainSerial) run(ctx context.Context, mostSteps int, job engine.Job) (*execution.Execution, error) {
	if err := s.addInitial(ctx); err != nil {
		return nil, err
	}
	for number, from := range s.pairs.Visit() {
		if s.pairs.Depth() >= mostSteps || s.doubt.final {
			break
		}
		if job.MaxStates > 0 && int64(s.pairs.Len()) > job.MaxStates {
			return nil, statespace.ErrTooManyStates
		}
		job.Progress(int64(s.pairs.Len()), s.pairs.Depth())
		for step := range s.runner.Steps(from.state) {
			tracker, violated := s.advance(number, from, step)
			if violated {
				return s.pathTo(number, step), nil
			}
			if tracker == nil {
				continue
			}
			to, err := s.add(plainPair{step.Next, tracker, from.root, step})
			if err = cmp.Or(err, context.Cause(ctx), s.pool.Count(plainEdgeBytes)); err != nil {
				return nil, err
			}
			s.predecessors[to] = append(s.predecessors[to], number)
		}
	}
	return nil, nil
}

func (s *plainSerial) addInitial(ctx context.Context) error {
	m := s.runner.Machine
	// There are several roots only if no rule mentions the root, so one serial execution serves them all.
	serial := plain.New(m, m.Config.Roots[0], s.property)
	serial.StopWhen(func() bool { return ctx.Err() != nil })
	for _, root := range m.Config.Roots {
		start, err := s.runner.Start(root)
		if err != nil {
			return err
		}
		for state, err := range start.States() {
			if err == nil {
				_, err = s.add(plainPair{state: state, tracker: serial.Track(state), root: root})
			}
			if err = cmp.Or(err, context.Cause(ctx)); err != nil {
				return err
			}
		}
	}
	return nil
}

// advance returns the tracker after a step, or nil if the search does not go on from there.
func (s *plainSerial) advance(number int, from plainPair, step *machine.Step) (_ *plain.Tracker, violated bool) {
	if step.Fault != nil {
		s.doubt.note(doubt{number, step.Fault.Error(), step.Fault.Limit})
	}
	if !step.Continues() {
		return nil, false
	}
	tracker := from.tracker.Fork()
	switch most := maxDifference(s.runner.Size); {
	case tracker.Step(step):
		return nil, true
	case tracker.Unknown != "":
		s.doubt.note(doubt{state: number, reason: tracker.Unknown})
	case len(step.Next.Messages) > engine.MaxInTransit:
		s.doubt.note(doubt{number, machine.TooManyMessages(step.Move, engine.MaxInTransit).Error(), true})
	case tracker.Difference() > most:
		s.doubt.note(tooDifferent(number, most))
	default:
		return tracker, false
	}
	return nil, false
}

func (s *plainSerial) add(p plainPair) (int, error) {
	s.key = p.state.AppendKey(p.tracker.AppendKey(s.key[:0]))
	number, fresh := s.pairs.Add(string(s.key), p)
	if !fresh {
		return number, nil
	}
	s.predecessors = append(s.predecessors, nil)
	if p.tracker.CanCompare(p.state) {
		s.comparable = append(s.comparable, number)
	}
	return number, s.pool.Count(plainPairBytes + plainBytesPerKeyByte*int64(len(s.key)))
}

func (s *plainSerial) pathTo(number int, last *machine.Step) *execution.Execution {
	path := s.pairs.Path(number)
	run := &execution.Execution{Machine: s.runner.Machine, Root: path[0].root, Initial: path[0].state, Loop: execution.NoLoop}
	for _, p := range path[1:] {
		run.Steps = append(run.Steps, p.step)
	}
	run.Steps = append(run.Steps, last)
	return run
}

// alwaysCompares reports whether a point of comparison can be reached from every pair.
func (s *plainSerial) alwaysCompares() bool {
	var backward graphs.BreadthFirst[int, int]
	for _, number := range s.comparable {
		backward.Add(number, number)
	}
	for _, number := range backward.Visit() {
		for _, earlier := range s.predecessors[number] {
			backward.Add(earlier, earlier)
		}
	}
	return backward.Len() == s.pairs.Len()
}
