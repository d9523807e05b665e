package ltl

import (
	"context"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/graphs"
)

// The limits of a translation.
const (
	MaxOperators = 250  // different temporal parts of a formula
	MaxStates    = 4096 // of its automaton
)

// maxWork bounds the combinations of ways that Translate tries, so that it refuses within a second.
const maxWork = 1 << 23

// The errors of a formula that is past a limit.
var (
	ErrTooManyOperators = fmt.Errorf("it has more than %d temporal operators once its quantifiers are written out, which is the limit", MaxOperators)
	ErrTooManyStates    = fmt.Errorf("its automaton has more than %d states, which is the limit", MaxStates)
	ErrTooManyMoves     = fmt.Errorf("its automaton takes more than %d steps to build, which is the limit", maxWork)
)

// Automaton accepts the infinite words of which a formula is true.
//
// A state is the set of temporal terms that the rest of the word owes. Reading a letter pays what can be paid now, and
// may leave a choice: "p until q" is paid by q, or by p and owing it again. The second way postpones it.
// A run is accepted if it postpones no term for ever. (This is a generalised Büchi automaton with its marks on the
// moves, after Couvreur, 1999.)
//
// Moves are worked out only for the letters that occur. That keeps "always eventually" of n conditions at one move,
// where a table for all letters would have 2^n.
type Automaton struct {
	root  *term
	slots []*term
}

// way is one way to make some terms true at a moment.
type way struct {
	owed      Set // from the next moment on
	postponed Set // the untils among them whose goal this moment did not meet
}

// state is what is owed. The first state of all owes the whole formula, which need not have a slot.
type state struct {
	first bool
	owed  Set
}

// Translate returns the automaton of a formula, or an error if it would pass a limit on some alphabet.
func Translate(f *Formula) (*Automaton, error) {
	a, err := newAutomaton(f)
	if err != nil {
		return nil, err
	}
	anyLetter := a.newReader(nil)
	var states graphs.BreadthFirst[state, state]
	states.Add(a.start(), a.start())
	for _, from := range states.Visit() {
		for _, w := range anyLetter.waysFrom(from) {
			states.Add(state{owed: w.owed}, state{owed: w.owed})
		}
		if anyLetter.err != nil {
			return nil, anyLetter.err
		}
		if states.Len() > MaxStates {
			return nil, ErrTooManyStates
		}
	}
	return a, nil
}

func newAutomaton(f *Formula) (*Automaton, error) {
	n := normalizer{terms: map[string]*term{}}
	root := n.normal(f, false)
	if n.full {
		return nil, ErrTooManyOperators
	}
	return &Automaton{root: root, slots: n.slots}, nil
}

// start spares the automaton a first state of its own where the formula is just a set of temporal terms.
func (a *Automaton) start() state {
	if isOwable(a.root) {
		return state{owed: owedBy(a.root)}
	}
	return state{first: true}
}

func isOwable(t *term) bool {
	if t.kind == conjunction {
		return !slices.ContainsFunc(t.args, func(arg *term) bool { return !isOwable(arg) })
	}
	return t.kind == until || t.kind == release
}

// Move is a way to read a letter.
type Move struct {
	To        int
	Postponed Set
}

// Table is an automaton's moves on some alphabet. Its states are numbered from 0, where every run starts.
type Table struct {
	letters int
	starts  []int // by state and letter, and one more: the place of its first move
	moves   []Move
}

// States returns the number of states that the alphabet can lead to.
func (t *Table) States() int { return (len(t.starts) - 1) / t.letters }

// Moves lists the ways to read a letter, which is given by its place in the alphabet.
func (t *Table) Moves(from, letter int) []Move {
	cell := from*t.letters + letter
	return t.moves[t.starts[cell]:t.starts[cell+1]]
}

// Over works out the moves on an alphabet of at least one letter. It tells count how many bytes it takes as it goes,
// and gives up if that returns an error.
func (a *Automaton) Over(ctx context.Context, alphabet []Letter, count func(bytes int64) error) (*Table, error) {
	// The figures allow for the slack and the outgrown copies of slices.
	const bytesPerCell, bytesPerMove = 3 * 8, 3 * 40
	table := &Table{letters: len(alphabet), starts: []int{0}}
	var states graphs.BreadthFirst[state, state]
	states.Add(a.start(), a.start())
	for _, from := range states.Visit() {
		for _, letter := range alphabet {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			r := a.newReader(letter)
			ways := r.waysFrom(from)
			if r.err != nil {
				return nil, r.err
			}
			if err := count(int64(bytesPerCell + bytesPerMove*len(ways))); err != nil {
				return nil, err
			}
			for _, w := range ways {
				to, _ := states.Add(state{owed: w.owed}, state{owed: w.owed})
				table.moves = append(table.moves, Move{To: to, Postponed: w.postponed})
			}
			table.starts = append(table.starts, len(table.moves))
		}
	}
	return table, nil
}
