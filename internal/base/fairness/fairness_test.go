package fairness

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/graphs"
	"github.com/arrowcheck/arrowcheck/internal/base/ltl"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
)

// The sketches have three nodes, each with one weak duty and one strong one. The subjects are the nodes.
const nodes = 3

type naming [nodes]uint8

var identity = naming{0, 1, 2}

func dutyOf(node int, strong bool) Duty {
	if strong {
		return NewDuty(uint32(1+nodes+node), true)
	}
	return NewDuty(uint32(1+node), false)
}

func renameDuty(duty Duty, renaming []uint8) Duty {
	node := (duty.Number() - 1) % nodes
	return duty.WithNumber(duty.Number() - node + uint32(renaming[node]))
}

// sketch is a random graph, with two atoms for each state and subject.
type sketch struct {
	edges     [][]Hop
	atoms     [][nodes]uint8
	symmetric bool
}

func randomSketch(random *rand.Rand) *sketch {
	s := &sketch{edges: make([][]Hop, 1+random.IntN(6)), symmetric: random.IntN(3) > 0}
	for state := range s.edges {
		var atoms [nodes]uint8
		for node := range atoms {
			atoms[node] = uint8(random.IntN(4))
		}
		s.atoms = append(s.atoms, atoms)
		for range 1 + random.IntN(4) {
			s.edges[state] = append(s.edges[state], s.randomHop(random, state))
		}
	}
	return s
}

func (s *sketch) randomHop(random *rand.Rand, state int) Hop {
	duty := dutyOf(random.IntN(nodes), random.IntN(3) > 0)
	duty = []Duty{None, duty.Unforced(), duty, duty, duty, duty}[random.IntN(6)]
	target := random.IntN(len(s.edges))
	renaming := identity
	blocked := random.IntN(8) == 0
	if blocked {
		target = state
	} else if random.IntN(3) == 0 {
		random.Shuffle(nodes, func(i, j int) { renaming[i], renaming[j] = renaming[j], renaming[i] })
	}
	if !s.symmetric {
		return Hop{AppendLabel(nil, duty, blocked, nil), target}
	}
	return Hop{AppendLabel(nil, duty, blocked, renaming[:]), target}
}

func (s *sketch) Width() int                                  { return 2 }
func (s *sketch) Initial(add func([]uint64) bool)             { add([]uint64{1, 0}) }
func (s *sketch) NewExpander() statespace.Expander            { return s }
func (s *sketch) Learn([]uint64) error                        { return nil }
func (s *sketch) Widen() (func(_, _ []uint64), error)         { return nil, nil }
func (s *sketch) Commit(*statespace.Graph, int) error         { return nil }
func (s *sketch) Proceed(int) bool                            { return true }
func (s *sketch) stateOf(g *statespace.Graph, number int) int { return int(g.Key(number)[1]) }

func (s *sketch) Expand(_ int, key []uint64, _ uint32, out *statespace.Successors) bool {
	for _, hop := range s.edges[key[1]] {
		out.Keys = append(out.Keys, 1, uint64(hop.Target))
		out.Labels = append(out.Labels, hop.Label...)
	}
	return true
}

func (s *sketch) question(t *testing.T) Question {
	options := statespace.Options{Memory: memory.NewBudget(1 << 30), KeepEdges: true, LabelBytes: len(s.edges[0][0].Label)}
	graph, err := statespace.Search(t.Context(), s, options)
	require.NoError(t, err)
	return Question{
		Graph:         graph,
		Subjects:      []int{0, 1, 2},
		RenameSubject: func(place int, renaming []uint8) int { return int(renaming[place]) },
		RenameDuty:    renameDuty,
	}
}

// point is a state of the system that a sketch stands for: one of its states, and what that calls each node.
type point struct {
	state int
	names naming
}

func (p point) after(hop Hop) point {
	next := point{hop.Target, p.names}
	if renaming := hop.Label.Renaming(); len(renaming) > 0 {
		for node, name := range p.names {
			next.names[node] = renaming[name]
		}
	}
	return next
}

// bit is the place of a duty, under the nodes' own names, in a set of duties.
func (p point) bit(duty Duty) uint {
	if duty == None {
		return 0
	}
	return 1 << renameDuty(duty, inverse(p.names[:])).Number()
}

const (
	weakBits   = 0b0001110
	strongBits = 0b1110000
)

func (s *sketch) enabled(p point) (duties uint) {
	for _, hop := range s.edges[p.state] {
		duties |= p.bit(hop.Label.Enables())
	}
	return duties
}

func (s *sketch) letter(p point, subject int) uint8 { return s.atoms[p.state][p.names[subject]] }

// tour sums up a closed walk.
type tour struct{ somewhere, everywhere, met uint }

func newTour() tour { return tour{everywhere: weakBits} }

func (t *tour) add(enabled, met uint) {
	t.somewhere |= enabled
	t.everywhere &= enabled
	t.met |= met
}

func (t tour) isFair() bool { return (t.everywhere|t.somewhere&strongBits)&^t.met == 0 }

// accepts unfolds the symmetry, and tries each set of strong duties as those to stay away from.
func (s *sketch) accepts(table *ltl.Table, subject int) bool {
	type vertex struct {
		point
		phase int
	}
	type edge struct {
		to        int
		met       uint
		postponed ltl.Set
	}
	var product graphs.BreadthFirst[vertex, vertex]
	var edges [][]edge
	product.Add(vertex{point: point{0, identity}}, vertex{point: point{0, identity}})
	for number, from := range product.Visit() {
		edges = append(edges, nil)
		for _, move := range table.Moves(from.phase, int(s.letter(from.point, subject))) {
			add := func(p point, met uint) {
				to, _ := product.Add(vertex{p, move.To}, vertex{p, move.To})
				edges[number] = append(edges[number], edge{to, met, move.Postponed})
			}
			if s.enabled(from.point) == 0 {
				add(from.point, 0)
			}
			for _, hop := range s.edges[from.state] {
				if !hop.Label.Blocked() {
					add(from.after(hop), from.bit(hop.Label.Meets()))
				}
			}
		}
	}
	for avoided := range uint(1 << nodes) {
		successors := func(v int) (targets []int) {
			if s.enabled(product.Vertex(v).point)&(avoided<<(1+nodes)) == 0 {
				for _, e := range edges[v] {
					targets = append(targets, e.to)
				}
			}
			return targets
		}
		for _, members := range graphs.Components(product.Len(), successors) {
			all := newTour()
			postponed := ltl.Everything()
			for _, v := range members {
				for i, target := range successors(v) {
					if slices.Contains(members, target) {
						all.add(s.enabled(product.Vertex(v).point), edges[v][i].met)
						postponed = postponed.Intersect(edges[v][i].postponed)
					}
				}
			}
			if postponed.IsEmpty() && all.isFair() {
				return true
			}
		}
	}
	return false
}

// word walks a lasso until it closes, requires it to be fair, and returns its letters.
func (s *sketch) word(t *testing.T, graph *statespace.Graph, lasso *Lasso) ltl.Lasso {
	at := point{s.stateOf(graph, lasso.Start), identity}
	var word ltl.Lasso
	var loop tour
	walk := func(hops []Hop) {
		for _, hop := range hops {
			hop.Target = s.stateOf(graph, hop.Target)
			require.Contains(t, s.edges[at.state], hop)
			require.False(t, hop.Label.Blocked())
			word.Letters = append(word.Letters, ltl.Letter{s.letter(at, lasso.Subject)})
			loop.add(s.enabled(at), at.bit(hop.Label.Meets()))
			at = at.after(hop)
		}
	}
	walk(lasso.Stem)
	word.Loop = len(word.Letters)
	if len(lasso.Cycle) == 0 {
		require.Zero(t, s.enabled(at))
		word.Letters = append(word.Letters, ltl.Letter{s.letter(at, lasso.Subject)})
		return word
	}
	entry := at
	for closed := false; !closed; closed = at == entry {
		loop = newTour()
		walk(lasso.Cycle)
		loop.add(s.enabled(at), 0)
		require.Equal(t, entry.state, at.state)
		require.True(t, loop.isFair(), "each round is fair by itself: %v in %v", lasso, s)
	}
	return word
}

func tableOf(t *testing.T, formula *ltl.Formula) *ltl.Table {
	automaton, err := ltl.Translate(formula)
	require.NoError(t, err)
	table, err := automaton.Over(t.Context(), []ltl.Letter{{0}, {1}, {2}, {3}}, func(int64) error { return nil })
	require.NoError(t, err)
	return table
}

// agree holds a way of finding executions that satisfy a formula to the unfolded search.
func agree(t *testing.T, formula *ltl.Formula, find func(*sketch, Question) (*Lasso, error)) {
	sketches := 1500
	if testing.Short() {
		sketches = 200
	}
	random := rand.New(rand.NewPCG(3, 3))
	table := tableOf(t, formula)
	found := 0
	for range sketches {
		s := randomSketch(random)
		q := s.question(t)
		lasso, err := find(s, q)
		require.NoError(t, err)
		exists := slices.ContainsFunc(q.Subjects, func(subject int) bool { return s.accepts(table, subject) })
		require.Equal(t, exists, lasso != nil, "%s in %v", formula, s)
		if lasso != nil {
			found++
			require.True(t, s.word(t, q.Graph, lasso).Satisfies(formula), "%s in %v", formula, s)
		}
		q.Graph.Close()
	}
	assert.Greater(t, min(found, sketches-found), sketches/20, formula)
}

func TestStarvationAgreesWithTheUnfoldedSearch(t *testing.T) {
	const premise, goal = 1, 2
	agree(t, ltl.Not(ltl.LeadsTo(ltl.Atom(0), ltl.Atom(1))), func(s *sketch, q Question) (*Lasso, error) {
		pool := q.Graph.NewPool()
		defer pool.Close()
		starts, _ := NewMarks(pool, q.Graph.States(), nodes)
		waits, _ := NewMarks(pool, q.Graph.States(), nodes)
		for state := range q.Graph.States() {
			for subject, atoms := range s.atoms[s.stateOf(q.Graph, state)] {
				if atoms&goal == 0 {
					waits.Set(state, subject)
				}
				if atoms == premise {
					starts.Set(state, subject)
				}
			}
		}
		return q.Starvation(t.Context(), starts, waits)
	})
}

func TestAcceptedAgreesWithTheUnfoldedSearch(t *testing.T) {
	p, q := ltl.Atom(0), ltl.Atom(1)
	often := func(f *ltl.Formula) *ltl.Formula { return ltl.Always(ltl.Eventually(f)) }
	for _, formula := range []*ltl.Formula{
		ltl.Eventually(ltl.Always(p)),
		ltl.And(often(ltl.And(p, q)), often(ltl.Not(p))),
		ltl.Not(ltl.Implies(often(p), often(q))),
		ltl.Until(p, ltl.Always(q)),
	} {
		automaton, err := ltl.Translate(formula)
		require.NoError(t, err)
		agree(t, formula, func(s *sketch, question Question) (*Lasso, error) {
			return question.Accepted(t.Context(), automaton, func(state, subject int) ltl.Letter {
				return ltl.Letter{s.atoms[s.stateOf(question.Graph, state)][subject]}
			})
		})
	}
}
