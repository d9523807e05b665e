package ltl

import "slices"

// Watch reads a word letter by letter, and says whether a formula would be true of it if it ended in a given loop.
// It keeps the states that the formula's automaton can be in, so its memory does not grow with the word.
type Watch struct {
	automaton *Automaton
	states    []state // none owes all that another does
}

// NewWatch returns a watch that has read nothing.
func NewWatch(f *Formula) (*Watch, error) {
	automaton, err := newAutomaton(f)
	if err != nil {
		return nil, err
	}
	w := &Watch{automaton: automaton}
	w.Reset()
	return w, nil
}

// Reset forgets what was read.
func (w *Watch) Reset() { w.states = append(w.states[:0], state{first: true}) }

// Read takes the next letter. After an error, which says that a limit is passed, the watch must be reset.
func (w *Watch) Read(letter Letter) error {
	r := w.automaton.newReader(letter)
	var ways []way
	for _, from := range w.states {
		for _, next := range r.waysFrom(from) {
			ways = append(ways, way{owed: next.owed}) // what a finite word postpones does not matter
		}
	}
	w.states = w.states[:0]
	for _, next := range r.needed(ways) {
		w.states = append(w.states, state{owed: next.owed})
	}
	if len(w.states) > MaxStates {
		return ErrTooManyStates
	}
	return r.err
}

// Certain reports whether what was read makes the formula true, whatever follows.
func (w *Watch) Certain() bool { return slices.Contains(w.states, state{}) }

// TrueIfRepeated reports whether the formula is true of what was read, followed by the loop again and again.
// At least one letter must have been read.
func (w *Watch) TrueIfRepeated(loop []Letter) bool {
	if len(w.states) == 0 {
		return false
	}
	var paid Set
	for slot, t := range w.automaton.slots {
		if (Lasso{Letters: loop}).Satisfies(t.meaning) {
			paid = paid.with(slot)
		}
	}
	return slices.ContainsFunc(w.states, func(s state) bool { return s.owed.within(paid) })
}
