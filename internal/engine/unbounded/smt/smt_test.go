package smt

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
)

// universe is the number of values of the one sort of these tests, which is also that of Bool.
const universe = 2

// structure gives each application a random value, and each variable the one that it is bound to.
type structure struct {
	random  *rand.Rand
	results map[[3]int]int
	bound   map[*Term]int
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (s *structure) value(t *Term) int {
	is := func(want int) func(*Term) bool { return func(arg *Term) bool { return s.value(arg) == want } }
	switch t.Op {
	case OpLiteral:
		return int(t.Value)
	case OpVar:
		return s.bound[t]
	case OpNot:
		return 1 - s.value(t.Args[0])
	case OpAnd:
		return 1 - truth(slices.ContainsFunc(t.Args, is(0)))
	case OpOr:
		return truth(slices.ContainsFunc(t.Args, is(1)))
	case OpEq:
		return truth(s.value(t.Args[0]) == s.value(t.Args[1]))
	case OpIte:
		return s.value(t.Args[2-s.value(t.Args[0])])
	case OpForall, OpExists:
		return s.quantified(t.Op, t.Args[0], func() int { return s.value(t.Args[1]) })
	default:
		key := [3]int{t.Symbol.id}
		for i, arg := range t.Args {
			key[1+i] = s.value(arg)
		}
		if _, known := s.results[key]; !known {
			s.results[key] = s.random.IntN(universe)
		}
		return s.results[key]
	}
}

func (s *structure) quantified(op Op, v *Term, body func() int) int {
	outer := s.bound[v]
	hits := 0
	for value := range universe {
		s.bound[v] = value
		hits += body()
	}
	s.bound[v] = outer
	return truth(hits == universe || op == OpExists && hits > 0)
}

// formula is a term as the Builder made it, with the meaning of what was asked for.
type formula struct {
	*Term
	meant func(*structure) int
}

type generator struct {
	*Builder
	*rand.Rand
	sort           *Sort
	function, edge *Symbol
}

func (g generator) node(names []*Term) *Term {
	name := names[g.IntN(len(names))]
	if g.IntN(4) == 0 {
		return g.Apply(g.function, name)
	}
	return name
}

func (g generator) formula(depth int, names []*Term) formula {
	if depth == 0 {
		x, y := g.node(names), g.node(names)
		if g.IntN(2) == 0 {
			return formula{g.Eq(x, y), func(s *structure) int { return truth(s.value(x) == s.value(y)) }}
		}
		atom := g.Apply(g.edge, x, y)
		return formula{atom, func(s *structure) int { return s.value(atom) }}
	}
	if g.IntN(3) == 0 {
		v := g.Var(g.sort)
		op := []Op{OpForall, OpExists}[g.IntN(2)]
		body := g.formula(depth-1, append(slices.Clip(names), v, v))
		return formula{g.quantify(op, []*Term{v}, body.Term), func(s *structure) int {
			return s.quantified(op, v, func() int { return body.meant(s) })
		}}
	}
	p, q, r := g.formula(depth-1, names), g.formula(g.IntN(depth), names), g.formula(0, names)
	return []formula{
		{g.And(p.Term, q.Term), func(s *structure) int { return p.meant(s) & q.meant(s) }},
		{g.Implies(p.Term, q.Term), func(s *structure) int { return (1 - p.meant(s)) | q.meant(s) }},
		{g.Ne(p.Term, q.Term), func(s *structure) int { return p.meant(s) ^ q.meant(s) }},
		{g.Ite(r.Term, p.Term, q.Term), func(s *structure) int { return []formula{q, p}[r.meant(s)].meant(s) }},
	}[g.IntN(4)]
}

func TestRewritingLosesNoModel(t *testing.T) {
	models := 0
	for seed := range uint64(600) {
		b := NewBuilder()
		sort := b.Sort("Node")
		g := generator{b, rand.New(rand.NewPCG(seed, 0)), sort, b.Function("f", sort, sort), b.Function("edge", Bool, sort, sort)}
		names := []*Term{b.Constant("a", sort), b.Constant("b", sort)}
		p, q := g.formula(5, names), g.formula(2, names)
		facts := []Fact{{Formula: p.Term}, {Formula: q.Term}}
		weakened := b.And(Formulas(slices.Concat(b.Propagate(facts), b.Bounded(facts, sort)))...)
		assuming := b.Assuming(q.Term, p.Term)
		cases := b.Or(b.Cases(p.Term, 8)...)
		var witnesses []*Term
		Walk(func(part *Term) bool {
			if part.Op == OpApply && len(part.Args) == 0 && !slices.Contains(names, part) {
				witnesses = append(witnesses, part)
			}
			return true
		}, cases)
		vars := b.Vars(SortsOf(witnesses)...)
		someCase := b.Exists(vars, b.Substitution(witnesses, vars)(cases))
		for range 6 {
			s := &structure{g.Rand, map[[3]int]int{}, map[*Term]int{}}
			require.Equal(t, p.meant(s), s.value(p.Term), seed)
			require.Equal(t, p.meant(s), s.value(someCase), seed)
			if q.meant(s) == 1 {
				require.Equal(t, p.meant(s), s.value(assuming), seed)
				require.LessOrEqual(t, p.meant(s), s.value(weakened), seed)
				models += p.meant(s)
			}
		}
	}
	assert.Greater(t, models, 500)
}

func TestTemplatesTellParametersFromTheirOwnVariables(t *testing.T) {
	b := NewBuilder()
	sort := b.Sort("Node")
	v := b.Vars(sort, sort)
	edge := b.Apply(b.Function("edge", Bool, sort, sort), v...)
	pairs, _ := b.Abstract(v, edge)
	successors, _ := b.Abstract(v[1:], edge)
	assert.False(t, pairs == successors)
}

func TestUsersTextStaysInComments(t *testing.T) {
	b := NewBuilder()
	script := Script([]Fact{{Why: "a\n(assert false)\r\u2028b", Formula: b.Constant("x) (assert false", Bool)}})
	assert.Equal(t, "(set-logic ALL)\n(declare-fun $x___assert_false () Bool)\n\n; a (assert false) b\n(assert $x___assert_false)\n\n(check-sat)\n", script)
}

var someEffort = Limits{Effort: 1, Memory: 1 << 30}

func TestSolvers(t *testing.T) {
	for _, solver := range []Solver{Z3, Z3Shallow, Z3Plain, Z3Shallowest, Z3Deeper, CVC5Enumerating, CVC5FiniteModels} {
		t.Run(solver.String(), func(t *testing.T) {
			tooltest.Program(t, solver.Program)
			for script, want := range map[string]Answer{"(assert (< 1 0))": Unsat, "(assert (< 0 1))": Sat} {
				answer, err := solver.Solve(t.Context(), "(set-logic ALL)"+script+"(check-sat)", someEffort)
				require.NoError(t, err)
				assert.Equal(t, want, answer)
			}
			answer, err := solver.Solve(t.Context(), "(set-logic ALL)(assert nonsense)(assert false)(check-sat)", someEffort)
			require.ErrorContains(t, err, "rejected a query")
			assert.Equal(t, Unknown, answer)
		})
	}
}

func TestTheEndOfTheContextEndsASolver(t *testing.T) {
	shell, sleep := tooltest.Program(t, "sh"), tooltest.Program(t, "sleep")
	endless := filepath.Join(t.TempDir(), "endless")
	require.NoError(t, os.WriteFile(endless, []byte("#!"+shell+"\necho unsat\nexec "+sleep+" 3600\n"), 0o700))
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	answer, err := Solver{Program: endless}.Solve(ctx, "", someEffort)
	require.NoError(t, err)
	assert.Equal(t, Unknown, answer)
}
