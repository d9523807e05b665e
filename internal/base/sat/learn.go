package sat

import (
	"cmp"
	"slices"
)

// The solver keeps this many lessons at first, and a few more each time that it forgets some.
const firstLessonRoom, moreLessonRoom = 4000, 300

// lesson is a learned clause. The fewer levels its literals were set on, the more use it tends to be.
type lesson struct {
	clause clause
	levels int
}

// learn adds a clause that rules out the cause of a conflict, and goes back to where that clause sets a literal.
// It returns the number of the clause's levels.
func (s *solver) learn(conflict clause) int {
	lits := s.withoutImplied(s.cause(conflict))
	s.order.decay()
	slices.SortFunc(lits, func(a, b Lit) int { return cmp.Compare(s.level[b.wire()], s.level[a.wire()]) })
	levels := 1
	for i := range lits[1:] {
		if s.level[lits[i].wire()] != s.level[lits[i+1].wire()] {
			levels++
		}
	}
	if len(lits) == 1 {
		s.backtrack(0)
		s.assign(lits[0], noClause)
		return levels
	}
	s.backtrack(int(s.level[lits[1].wire()]))
	c := s.store(lits)
	s.learned = append(s.learned, lesson{c, levels})
	s.assign(lits[0], c)
	return levels
}

// cause resolves a conflict with its reasons until one literal of the last level is left, which comes first.
// The others stay marked as seen.
func (s *solver) cause(conflict clause) []Lit {
	lits := make([]Lit, 1, 32)
	open := 0
	at := len(s.trail)
	for premises := s.literals(conflict); ; premises = s.literals(s.reason[s.trail[at].wire()])[1:] {
		for _, l := range premises {
			wire := l.wire()
			if s.seen[wire] || s.level[wire] == 0 {
				continue
			}
			s.seen[wire] = true
			s.order.raise(wire)
			if int(s.level[wire]) == len(s.decisions) {
				open++
			} else {
				lits = append(lits, l)
			}
		}
		for at--; !s.seen[s.trail[at].wire()]; {
			at--
		}
		s.seen[s.trail[at].wire()] = false
		open--
		if open == 0 {
			lits[0] = s.trail[at].Not()
			return lits
		}
	}
}

// withoutImplied drops each literal that is false because the others are, and clears the marks.
func (s *solver) withoutImplied(lits []Lit) []Lit {
	const deepest = 16
	marked := slices.Clone(lits[1:])
	// A literal of any other level rests on a decision outside the clause. Levels may share a bit, which only costs time.
	var levels uint64
	levelBit := func(l Lit) uint64 { return 1 << (s.level[l.wire()] % 64) }
	for _, l := range marked {
		levels |= levelBit(l)
	}
	var implied func(l Lit, depth int) bool
	implied = func(l Lit, depth int) bool {
		if s.reason[l.wire()] == noClause || depth == deepest || levels&levelBit(l) == 0 {
			return false
		}
		for _, premise := range s.literals(s.reason[l.wire()])[1:] {
			if wire := premise.wire(); !s.seen[wire] && s.level[wire] != 0 {
				if !implied(premise, depth+1) {
					return false
				}
				s.seen[wire] = true
				marked = append(marked, premise)
			}
		}
		return true
	}
	kept := len(slices.DeleteFunc(lits[1:], func(l Lit) bool { return implied(l, 0) }))
	for _, l := range marked {
		s.seen[l.wire()] = false
	}
	return lits[:1+kept]
}

// forget drops the worse half of the lessons. It starts the search afresh, so that no reason names a clause that moves.
func (s *solver) forget() {
	s.backtrack(0)
	slices.Reverse(s.learned) // of two equal lessons, the newer stays
	slices.SortStableFunc(s.learned, func(a, b lesson) int { return cmp.Compare(a.levels, b.levels) })
	s.learned = s.learned[:len(s.learned)/2]
	slices.SortFunc(s.learned, func(a, b lesson) int { return cmp.Compare(a.clause, b.clause) })
	s.lessonRoom += moreLessonRoom

	old := solver{arena: s.arena}
	s.arena = make([]Lit, 1, len(old.arena))
	for l := range s.watches {
		s.watches[l] = s.watches[l][:0]
	}
	for i, c := range s.given {
		s.given[i] = s.store(old.literals(c))
	}
	for i, kept := range s.learned {
		s.learned[i].clause = s.store(old.literals(kept.clause))
	}
}
