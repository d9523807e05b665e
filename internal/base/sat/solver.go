package sat

import "slices"

// The values of a literal.
const (
	isFalse int8 = iota - 1
	unset
	isTrue
)

// clause is a place in the arena, which holds a clause's length and then its literals. The first two are watched.
type clause uint32

const noClause clause = 0

type watch struct {
	clause  clause
	blocker Lit // another of its literals; while that is true, the clause need not be read
}

// solver holds clauses that define gates. They always have a solution, so only goals can make a search fail.
type solver struct {
	arena   []Lit
	given   []clause
	learned []lesson
	watches [][]watch // by literal: the clauses to visit when it becomes false

	values []int8 // by literal
	level  []int32
	reason []clause
	phase  []Lit // by wire: its sign when it was last set
	seen   []bool
	order  activityHeap

	trail      []Lit
	decisions  []int // where each level starts in the trail
	propagated int
	lessonRoom int
	conflicts  int64
}

func newSolver() *solver {
	s := &solver{arena: make([]Lit, 1), lessonRoom: firstLessonRoom, order: activityHeap{bump: 1}}
	s.grow(1)
	s.assign(True, noClause)
	return s
}

func (s *solver) grow(wires int) {
	for len(s.level) < wires {
		s.watches = append(s.watches, nil, nil)
		s.values = append(s.values, unset, unset)
		s.level = append(s.level, 0)
		s.reason = append(s.reason, noClause)
		s.phase = append(s.phase, negated)
		s.seen = append(s.seen, false)
		s.order.grow()
	}
}

func (s *solver) literals(c clause) []Lit { return s.arena[c+1 : c+1+clause(s.arena[c])] }

// addClause may be called only between searches, and may change its argument.
func (s *solver) addClause(lits ...Lit) {
	slices.Sort(lits)
	lits = slices.Compact(lits)
	for i, l := range lits {
		if s.values[l] == isTrue || i > 0 && lits[i-1] == l.Not() {
			return
		}
	}
	lits = slices.DeleteFunc(lits, func(l Lit) bool { return s.values[l] == isFalse })
	if len(lits) == 1 {
		s.assign(lits[0], noClause)
	} else {
		s.given = append(s.given, s.store(lits))
	}
}

func (s *solver) store(lits []Lit) clause {
	c := clause(len(s.arena))
	s.arena = append(append(s.arena, Lit(len(lits))), lits...)
	s.watches[lits[0]] = append(s.watches[lits[0]], watch{c, lits[1]})
	s.watches[lits[1]] = append(s.watches[lits[1]], watch{c, lits[0]})
	return c
}

func (s *solver) assign(l Lit, reason clause) {
	s.values[l] = isTrue
	s.values[l.Not()] = isFalse
	s.level[l.wire()] = int32(len(s.decisions))
	s.reason[l.wire()] = reason
	s.trail = append(s.trail, l)
}

func (s *solver) backtrack(level int) {
	if len(s.decisions) <= level {
		return
	}
	start := s.decisions[level]
	for _, l := range s.trail[start:] {
		s.values[l] = unset
		s.values[l.Not()] = unset
		s.phase[l.wire()] = l.sign()
		s.order.push(l.wire())
	}
	s.trail = s.trail[:start]
	s.decisions = s.decisions[:level]
	s.propagated = start
}

// propagate sets every literal that is the last hope of a clause. It returns a clause that has none left, if any.
func (s *solver) propagate() clause {
	for ; s.propagated < len(s.trail); s.propagated++ {
		if conflict := s.visitWatchers(s.trail[s.propagated].Not()); conflict != noClause {
			return conflict
		}
	}
	return noClause
}

func (s *solver) visitWatchers(fallen Lit) clause {
	watchers := s.watches[fallen]
	kept := 0
	for i, w := range watchers {
		if s.values[w.blocker] != isTrue {
			lits := s.literals(w.clause)
			if lits[0] == fallen { // keep the fallen one second
				lits[0], lits[1] = lits[1], fallen
			}
			w.blocker = lits[0]
			switch {
			case s.values[lits[0]] == isTrue:
			case s.rewatch(w, lits):
				continue
			case s.values[lits[0]] == isFalse:
				s.watches[fallen] = append(watchers[:kept], watchers[i:]...)
				return w.clause
			default:
				s.assign(lits[0], w.clause)
			}
		}
		watchers[kept] = w
		kept++
	}
	s.watches[fallen] = watchers[:kept]
	return noClause
}

// rewatch replaces a clause's second literal by one that is not false, if it has one.
func (s *solver) rewatch(w watch, lits []Lit) bool {
	for i := 2; i < len(lits); i++ {
		if l := lits[i]; s.values[l] != isFalse {
			lits[1], lits[i] = l, lits[1]
			s.watches[l] = append(s.watches[l], w)
			return true
		}
	}
	return false
}

// search takes the goals as its first decisions. After a success the values are those of a solution.
func (s *solver) search(poll func() error, goals []Lit) (bool, error) {
	const turnsPerPoll = 256
	var pace restartPace
	for turn := 1; ; turn++ {
		if turn%turnsPerPoll == 0 {
			if err := poll(); err != nil {
				return false, err
			}
		}
		if conflict := s.propagate(); conflict != noClause {
			s.conflicts++
			pace.note(s.learn(conflict))
			continue
		}
		if len(s.learned) > s.lessonRoom {
			s.forget()
			continue
		}
		if pace.due() {
			s.backtrack(len(goals))
		}
		next, open := s.nextDecision(goals)
		if !open || s.values[next] == isFalse {
			return !open, nil
		}
		s.decisions = append(s.decisions, len(s.trail))
		if s.values[next] == unset {
			s.assign(next, noClause)
		}
	}
}

func (s *solver) nextDecision(goals []Lit) (next Lit, open bool) {
	if level := len(s.decisions); level < len(goals) {
		return goals[level], true
	}
	for len(s.order.wires) > 0 {
		wire := s.order.pop()
		if guess := literal(wire, s.phase[wire]); s.values[guess] == unset {
			return guess, true
		}
	}
	return False, false
}

const (
	recentLessons, usualLessons = 32, 4096 // how many each of the two moving averages covers
	leastBetweenRestarts        = 50
	muchWorse                   = 1.1
)

// restartPace asks for a fresh start when recent lessons are worse than usual.
type restartPace struct {
	recent, usual float64
	total, since  int
}

func (p *restartPace) note(levels int) {
	p.total++
	p.since++
	p.recent += (float64(levels) - p.recent) / float64(min(p.total, recentLessons))
	p.usual += (float64(levels) - p.usual) / float64(min(p.total, usualLessons))
}

func (p *restartPace) due() bool {
	if p.since < leastBetweenRestarts || p.recent < muchWorse*p.usual {
		return false
	}
	p.since = 0
	return true
}
