package ltl

import "slices"

// reader works out the ways to make terms true at a moment with one letter. After an error its results mean nothing.
//
// Without a letter it takes every literal to be true, and keeps every way that differs in what it owes.
// Those include the ways of each letter, so they bound the automaton's size before any letter is known.
type reader struct {
	*Automaton
	letter Letter
	known  map[*term][]way
	work   int
	err    error
}

func (a *Automaton) newReader(letter Letter) *reader {
	return &reader{Automaton: a, letter: letter, known: map[*term][]way{}}
}

// alreadyTrue is the one way to make true what already is: it owes nothing.
func alreadyTrue() []way { return []way{{}} }

func (r *reader) waysFrom(from state) []way {
	if from.first {
		return r.ways(r.root)
	}
	// A term's slot comes after those of its parts. Going down, the parts that it owes anyway can be skipped.
	ways := alreadyTrue()
	var covered Set
	for slot, t := range slices.Backward(r.slots) {
		if from.owed.has(slot) && !covered.has(slot) {
			ways = r.both(ways, r.ways(t))
			covered = covered.union(t.owed)
		}
	}
	return ways
}

func (r *reader) ways(t *term) []way {
	ways, known := r.known[t]
	if !known {
		ways = r.unfold(t)
		r.known[t] = ways
	}
	return ways
}

// unfold splits a term into what it asks of this moment and what it asks of the next.
func (r *reader) unfold(t *term) (ways []way) {
	switch t.kind {
	case literal:
		if r.letter == nil || r.letter.Has(t.atom) != t.negated {
			ways = alreadyTrue()
		}
	case conjunction:
		ways = alreadyTrue()
		for _, arg := range t.args {
			ways = r.both(ways, r.ways(arg))
		}
	case disjunction:
		for _, arg := range t.args {
			ways = r.either(ways, r.ways(arg))
		}
	case until:
		again := way{owed: t.owed}
		if r.letter != nil {
			again.postponed = Set{}.with(t.slot)
		}
		ways = r.either(r.ways(t.args[1]), r.both(r.ways(t.args[0]), []way{again}))
	case release:
		again := way{owed: t.owed}
		ways = r.both(r.ways(t.args[1]), r.either(r.ways(t.args[0]), []way{again}))
	}
	return ways
}

func (r *reader) either(some, others []way) []way {
	if !r.spend(len(some) + len(others)) {
		return nil
	}
	return r.needed(slices.Concat(some, others))
}

func (r *reader) both(some, others []way) []way {
	if !r.spend(len(some) * len(others)) {
		return nil
	}
	var ways []way
	seen := map[way]bool{}
	for _, a := range some {
		for _, b := range others {
			w := way{owed: a.owed.union(b.owed), postponed: a.postponed.union(b.postponed)}
			if !seen[w] {
				seen[w] = true
				ways = append(ways, w)
			}
		}
		if r.letter == nil && len(ways) > MaxStates {
			r.err = ErrTooManyStates
			return nil
		}
	}
	return r.needed(ways)
}

// needed drops each way that owes and postpones all that another does. Such a way accepts no further word.
func (r *reader) needed(ways []way) []way {
	if r.letter == nil || len(ways) < 2 {
		return ways
	}
	var kept []way
	for _, w := range ways {
		if !r.spend(len(kept)) {
			return nil
		}
		if !slices.ContainsFunc(kept, w.asksAllOf) {
			kept = slices.DeleteFunc(kept, func(other way) bool { return other.asksAllOf(w) })
			kept = append(kept, w)
		}
	}
	return kept
}

func (w way) asksAllOf(other way) bool {
	return other.owed.within(w.owed) && other.postponed.within(w.postponed)
}

// spend counts work, and reports whether it may be done.
func (r *reader) spend(work int) bool {
	r.work += work
	if r.work > maxWork && r.err == nil {
		r.err = ErrTooManyMoves
	}
	return r.err == nil
}
