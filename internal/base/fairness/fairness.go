// Package fairness finds fair executions in the graph of a search. It knows no spec.
//
// A question is put as a product: a graph whose vertices are a state, a subject (such as the node that waits) and,
// for a temporal formula, a state of its automaton. An execution that goes on for ever ends up in one strongly
// connected component of the product, so the components are judged one by one:
//
//   - If a weak duty is enabled all over a component and met nowhere in it, no fair execution stays there.
//   - If a strong duty is met nowhere in a component, a fair execution that stays there must in the end avoid the
//     vertices that enable it. They are taken out, and the components of what is left are judged in turn.
//   - Otherwise an execution that goes round all of the component is fair.
//
// This is Streett acceptance. Its cost is at worst one pass over the edges for each strong duty.
//
// Under symmetry a state stands for all its renamings, and each edge says how it renames the nodes. Both the subject
// and the duties are followed through those renamings (Emerson and Sistla, 1997).
//
// The graph need not be complete. Only the states that have their edges are used, so what is found is real.
package fairness

import (
	"context"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/graphs"
	"github.com/arrowcheck/arrowcheck/internal/base/ltl"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
)

// Question says which graph to search, and for which subjects. The graph's edges have a Label each.
type Question struct {
	Graph    *statespace.Graph
	Subjects []int // renaming one of them gives one of them

	// These are called only under symmetry.
	RenameSubject func(place int, renaming []uint8) int // from and to places in Subjects
	RenameDuty    func(duty Duty, renaming []uint8) Duty
}

// Lasso is a fair execution from the state Start on. If the cycle is empty, the execution stops after the stem.
// Under symmetry the cycle may come back to a renamed state; repeating it then closes it, and each round is fair.
type Lasso struct {
	Start, Subject int
	Stem, Cycle    []Hop
}

// Hop is one edge of a lasso.
type Hop struct {
	Label  Label
	Target int
}

// Starvation returns a fair execution in which a subject starts to wait and never stops, or nil if there is none.
// Waits marks where a wait is not over, and starts the part of that where one begins.
func (q Question) Starvation(ctx context.Context, starts, waits Marks) (*Lasso, error) {
	p := &plain{Question: q, subjects: uint32(len(q.Subjects))}
	s, err := newSearch(ctx, q, p)
	if err != nil {
		return nil, err
	}
	defer s.pool.Close()
	for state := range q.Graph.Linked() {
		for place, subject := range q.Subjects {
			if !waits.Has(state, subject) {
				s.finder.LeaveOut(p.vertex(state, place))
			} else if !s.stopsSomewhere {
				s.stopsSomewhere = mayStop(q.Graph, state)
			}
		}
	}
	for state := range q.Graph.Linked() {
		for place, subject := range q.Subjects {
			if !starts.Has(state, subject) {
				continue
			}
			start := p.vertex(state, place)
			found, err := s.finder.From(start, s.judge)
			if err != nil {
				return nil, err
			}
			if found {
				isEnd := func(vertex uint32) bool { return s.finder.InLatest(vertex) || mayStop(q.Graph, p.state(vertex)) }
				return s.lasso([]uint32{start}, isEnd)
			}
		}
	}
	return nil, nil
}

// Accepted returns a fair execution from an initial state that an automaton accepts for some subject, or nil if there
// is none. The letter that letterOf gives need be good only until its next call.
func (q Question) Accepted(ctx context.Context, automaton *ltl.Automaton, letterOf func(state, subject int) ltl.Letter) (*Lasso, error) {
	pool := q.Graph.NewPool()
	defer pool.Close()
	alphabet, letters, err := q.spell(ctx, pool, letterOf)
	if err != nil || len(alphabet) == 0 {
		return nil, err
	}
	table, err := automaton.Over(ctx, alphabet, pool.Count)
	if err != nil {
		return nil, err
	}
	p := &watched{
		plain:   plain{Question: q, subjects: uint32(len(q.Subjects))},
		table:   table,
		phases:  uint32(table.States()),
		letters: letters,
	}
	s, err := newSearch(ctx, q, p)
	if err != nil {
		return nil, err
	}
	defer s.pool.Close()
	// The search goes on after the first fair component, so that the lasso can lead to the nearest.
	s.fair = map[uint32]bool{}
	var starts []uint32
	for state := range min(q.Graph.Initial(), q.Graph.Linked()) {
		for place := range q.Subjects {
			start := p.vertex(state, place) * p.phases
			starts = append(starts, start)
			if _, err := s.finder.From(start, s.judge); err != nil {
				return nil, err
			}
		}
	}
	if len(s.fair) == 0 {
		return nil, nil
	}
	return s.lasso(starts, func(vertex uint32) bool { return s.fair[s.finder.Component(vertex)] })
}

// spell lists the letters that occur. It gives, for each linked state and each of its subjects, a place in that list.
func (q Question) spell(ctx context.Context, pool *memory.Pool, letterOf func(state, subject int) ltl.Letter) (alphabet []ltl.Letter, letters []uint32, err error) {
	const bytesPerLetter = 128
	letters, err = memory.Make[uint32](pool, q.Graph.Linked()*len(q.Subjects))
	places := map[string]uint32{}
	for i := 0; i < len(letters) && err == nil; i++ {
		letter := letterOf(i/len(q.Subjects), q.Subjects[i%len(q.Subjects)])
		place, known := places[string(letter)]
		if !known {
			place = uint32(len(alphabet))
			places[string(letter)] = place
			alphabet = append(alphabet, slices.Clone(letter))
			err = pool.Count(int64(bytesPerLetter + 2*len(letter)))
		}
		letters[i] = place
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
	}
	return alphabet, letters, err
}

// search is one question's pass over its product.
type search struct {
	Question
	product product
	ctx     context.Context
	pool    *memory.Pool
	finder  *graphs.Finder
	namings *namings        // nil without symmetry
	fair    map[uint32]bool // the fair components so far, or nil to stop at the first
	records []record        // by the number of their duty; each census takes them over

	// stopsSomewhere says that an execution can end in some vertex with nothing owed. Few graphs have such a vertex,
	// and asking each in the order of the states costs far less than asking it in the order of the components.
	stopsSomewhere bool
}

// newSearch returns a search whose pool must be closed.
func newSearch(ctx context.Context, q Question, p product) (*search, error) {
	s := &search{Question: q, product: p, ctx: ctx, pool: q.Graph.NewPool()}
	finder, err := statespace.NewFinder(ctx, p, p.vertices(), s.pool)
	if err != nil {
		s.pool.Close()
		return nil, err
	}
	s.finder = finder
	if nodes := q.Graph.LabelBytes() - dutyBytes; nodes > 0 {
		s.namings = &namings{pool: s.pool, nodes: nodes, vertices: p.vertices()}
	}
	return s, nil
}

// Marks has some bits for each state. Goroutines may set those of different states.
type Marks struct {
	bytes    []uint8
	perState int
}

// NewMarks returns marks that are all clear.
func NewMarks(pool *memory.Pool, states, bits int) (Marks, error) {
	perState := (bits + 7) / 8
	bytes, err := memory.Make[uint8](pool, states*perState)
	return Marks{bytes, perState}, err
}

// Of returns the bytes that hold a state's marks, the lowest bit first.
func (m Marks) Of(state int) []uint8 { return m.bytes[state*m.perState:][:m.perState] }

// Set sets one mark.
func (m Marks) Set(state, bit int) { m.bytes[state*m.perState+bit/8] |= 1 << (bit % 8) }

// Has reads one mark.
func (m Marks) Has(state, bit int) bool { return m.bytes[state*m.perState+bit/8]>>(bit%8)&1 != 0 }
