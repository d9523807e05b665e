package explicit

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// maxInitialStates is the most that an exhaustive search starts from, for each root.
const maxInitialStates = 1 << 22

// space is the packed states of one instance: the part of an statespace.System that does not depend on what is asked.
type space struct {
	*packed.Tables
	ctx       context.Context // its end stops the tables
	pool      *memory.Pool
	learner   *packed.Worker
	layout    packed.Layout
	lists     *packed.ListLayout     // the layout, unless the keys are on a grid
	copies    int                    // of the nodes in a vector
	mostItems int                    // in any vector so far: one with more is a miss, so that no new layout is too small for an old key
	sifted    map[int][]*value.State // by root: see initialStates
	gridding
}

// newSpace learns the initial states. The caller closes its pool.
func newSpace(ctx context.Context, config machine.Config, group *symmetry.Group, copies int, pool *memory.Pool) (*space, error) {
	m, err := machine.New(config)
	if err != nil {
		return nil, err
	}
	newTables := packed.NewTables
	if copies > 1 {
		newTables = packed.NewUndividedTables // only locals can be had twice in a vector
	}
	s := &space{Tables: newTables(m, group, pool), ctx: ctx, pool: pool, copies: copies, sifted: map[int][]*value.State{}}
	s.learner = s.NewLearner()
	s.Stopped = func() bool { return ctx.Err() != nil }
	err = s.eachInitial(func(_ int, _ *value.State, v *packed.Vector, _ []uint8) error {
		s.mostItems = max(s.mostItems, len(v.Items))
		return errors.Join(context.Cause(ctx), s.Account())
	})
	s.lists = s.Layout(copies*m.Size, s.mostItems)
	s.layout = s.lists
	return s, err
}

var errEnough = errors.New("enough")

// eachInitial visits each initial state, with its canonical vector and the renaming that leads to it.
func (s *space) eachInitial(visit func(root int, state *value.State, v *packed.Vector, renaming []uint8) error) error {
	runner := s.NewRunner()
	for _, root := range s.Config.Roots {
		start, err := runner.Start(root)
		if err != nil {
			return err
		}
		for _, channel := range runner.FullChannels() {
			s.NoteFull(channel)
		}
		if start.Count(maxInitialStates) > maxInitialStates {
			return fmt.Errorf("there are more than %d initial states, which is the limit", maxInitialStates)
		}
		for state, err := range s.initialStates(root, runner, start) {
			if err != nil {
				return err
			}
			v := s.Encode(state)
			v.Locals = slices.Repeat(v.Locals, s.copies)
			canonical, renaming := s.learner.Canonical(v)
			if err := visit(root, state, canonical, renaming); err != nil {
				return err
			}
		}
	}
	return nil
}

// mostSifted is how many initial states of one root a space remembers.
const mostSifted = 1 << 12

// initialStates is start.States. The initial conditions may reject millions of candidates for each state that they
// keep, so that work can be stopped, and its result is remembered if it is small.
func (s *space) initialStates(root int, runner *machine.Runner, start *machine.Start) iter.Seq2[*value.State, error] {
	if len(s.Spec.Initially) == 0 {
		return start.States()
	}
	return func(yield func(*value.State, error) bool) {
		if known := s.sifted[root]; known != nil {
			for _, state := range known {
				if !yield(state, nil) {
					break
				}
			}
			return
		}
		runner.StopWhen(s.IsStopped)
		defer runner.StopWhen(nil)
		var kept []*value.State
		for state, err := range start.States() {
			if !yield(state, err) || err != nil {
				return
			}
			if len(kept) <= mostSifted {
				kept = append(kept, state)
			}
		}
		if len(kept) <= mostSifted {
			s.sifted[root] = kept
		}
	}
}

func (s *space) Width() int { return s.layout.Width() }

func (s *space) Initial(add func(key []uint64) bool) {
	var key []uint64
	// newSpace has met any other error.
	_ = s.eachInitial(func(_ int, _ *value.State, v *packed.Vector, _ []uint8) error {
		key = s.layout.Append(key[:0], v)
		if !add(key) {
			return errEnough
		}
		return nil
	})
}

// relayout returns the conversion to a new layout, or nil if the present one still serves.
func (s *space) relayout() func(old, widened []uint64) {
	if s.grid != nil {
		return s.relayoutGrid()
	}
	if s.Fits(s.lists, s.mostItems) {
		return nil
	}
	// Slack keeps a network that grows step by step from being repacked at each step.
	s.lists = s.Layout(s.copies*s.Size, s.mostItems+max(0, s.mostItems-s.Size)/4)
	return s.changeLayout(s.lists)
}

// changeLayout returns the conversion of the present keys.
func (s *space) changeLayout(after packed.Layout) func(old, widened []uint64) {
	before := s.layout
	s.layout = after
	var v packed.Vector
	return func(old, widened []uint64) {
		before.Unpack(old, &v)
		after.Append(widened[:0], &v)
	}
}

func (s *space) vector(graph *statespace.Graph, state int) *packed.Vector {
	v := &packed.Vector{}
	s.layout.Unpack(graph.Key(state), v)
	return v
}

// path returns the vectors on a shortest path to a state, or nil if the search no longer keeps paths.
func (s *space) path(graph *statespace.Graph, state int) (vectors []*packed.Vector) {
	for _, earlier := range graph.Path(state) {
		vectors = append(vectors, s.vector(graph, earlier))
	}
	return vectors
}

// stepper is one goroutine's means of going from key to key.
type stepper struct {
	*packed.Worker
	space         *space
	onGrid        *packed.GridWorker // see gridWorker
	current, next packed.Vector
	unpolled      int // cells and items that were emitted since it last asked whether the search is stopped
}

// transitionsOf unpacks a key into current. Check Missed afterwards.
func (st *stepper) transitionsOf(key []uint64) []packed.Transition {
	st.Missed = false
	st.space.layout.Unpack(key, &st.current)
	return st.Transitions(&st.current)
}

// take sets next to the vector after a transition, unless it is cut by a bound or faults.
func (st *stepper) take(from *packed.Vector, t packed.Transition) (cut int, fault *eval.Fault) {
	if t.Fault != nil {
		return -1, t.Fault
	}
	if fault := st.Apply(from, t, &st.next); fault != nil {
		return -1, fault
	}
	if bound, fault := st.Outside(&st.next); bound != nil || fault != nil {
		return slices.Index(st.Spec.Bounds, bound), fault
	}
	if len(st.next.Items) > engine.MaxInTransit && st.InTransit(&st.next) > engine.MaxInTransit {
		return -1, machine.TooManyMessages(t.Move, engine.MaxInTransit)
	}
	return -1, nil
}

// pollAfter is how many cells and items a stepper may emit between two looks at the context. One state can have
// thousands of successors with thousands of cells each.
const pollAfter = 1 << 16

// emit appends the key that stands for next, and returns the renaming that leads to it. It misses once it is stopped.
func (st *stepper) emit(out *statespace.Successors) []uint8 {
	canonical, renaming := st.Canonical(&st.next)
	learns := st.Worker == st.space.learner
	switch items := len(canonical.Items); {
	case st.Missed:
	case st.space.gridLayout != nil:
		st.Missed = !st.gridWorker().Admits(canonical)
	case learns:
		st.space.mostItems = max(st.space.mostItems, items)
	default:
		st.Missed = items > st.space.mostItems
	}
	if !learns && !st.Missed {
		out.Keys = st.space.layout.Append(out.Keys, canonical)
	}
	st.unpolled += len(canonical.Cells) + len(canonical.Items) + 1
	if st.unpolled > pollAfter {
		st.unpolled = 0
		st.Missed = st.Missed || st.IsStopped()
	}
	return renaming
}
