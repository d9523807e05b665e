package unbounded_test

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
	"github.com/arrowcheck/arrowcheck/model"
)

// These tests give the engine no refuter, so that it is the translation alone that keeps a false claim from holding.

func jobOn(config machine.Config) engine.Job {
	return engine.Job{Config: config, Symmetry: true, Workers: 2, Memory: memory.NewBudget(2 << 30), Progress: func(int64, int) {}}
}

func jobOf(t *testing.T, spec *ir.Spec, scope model.Scope) engine.Job {
	t.Helper()
	var proofs []*ir.Property
	for _, property := range spec.Properties {
		if property.Kind == ir.Proof {
			proofs = append(proofs, property)
		}
	}
	scope.MinNodes = spec.MinNodes
	configs, _, err := plan.Instances(scope, spec, proofs)
	require.NoError(t, err)
	return jobOn(configs[0])
}

func quickEngine(t *testing.T) unbounded.Engine {
	tooltest.Program(t, "z3")
	return unbounded.Engine{Solvers: []string{"z3"}, Efforts: []int{1}}
}

// decide returns the decision on each proof of a spec, by name.
func decide(t *testing.T, e unbounded.Engine, source string, scope model.Scope) map[string]engine.Decision {
	t.Helper()
	spec, err := resolve.Source(source)
	require.NoError(t, err)
	outcome, err := e.Decide(t.Context(), jobOf(t, spec, scope))
	require.NoError(t, err)
	decisions := map[string]engine.Decision{}
	for proof, decision := range outcome.Decisions {
		decisions[proof.Name] = decision
	}
	return decisions
}

// openCells names the cells that are not proved.
func openCells(decision engine.Decision) (open []string) {
	for _, cell := range decision.Proof.Cells {
		if cell.Verdict != engine.Holds {
			open = append(open, cell.String())
		}
	}
	return open
}

// Each case has a claim that is inductive for every size, and a near miss of which just the named cells are false on
// some size.
var nearMisses = []struct{ name, spec, good, bad, open string }{
	{"counts", `var here: bool = false
		global var crowd: 0..N = 0
		action arrive when not here { here = true; crowd = crowd + 1 }`,
		`count(v in nodes: v.here) == crowd`, `count(v in nodes: v.here) == crowd and crowd <= 12`, "bad under arrive"},
	{"a deep tree", `topology tree`,
		`forall v in nodes: size(between(T, v, root)) <= N`, `forall v in nodes: size(between(T, v, root)) <= 9`, "bad initially"},
	{"equal messages", `message ping
		var sent: 0..2 = 0
		action again when self == root and sent < 2 { sent = sent + 1; send ping to root }`,
		`size(ping) == root.sent`, `size(ping) <= 1 and forall m in ping: m.from == root and m.to == root`, "bad under again"},
	{"a set holds a message once", `network set
		message ping
		action again when self == root { send ping to root }
		receive take: ping { }`,
		`size(ping) <= 1 and forall m in ping: m.from == root and m.to == root`, `size(ping) == 0`, "bad under again"},
	{"false at first", ``, `N >= 2`, `N <= 20`, "bad initially"},
	{"a narrow field", `var seen: 0..40 = 0
		action note { seen = id(self) }`,
		``, `true`, "well_formed under note"},
	{"division rounds down", `var d: -3..-3 = -3
		var q: -40..0 = -34
		var r: -3..3 = -2
		action divide { q = 100 / d; r = 100 % d }`,
		`forall v in nodes: v.q == -34 and v.r == -2`, `forall v in nodes: v.q != -34 or v.r == 1`, "bad initially, bad under divide"},
	{"remainders on a ring", `topology ring`,
		`forall v in nodes: id(v.succ) == (id(v) + 1) % N and v.succ in v.neighbors`, `forall v in nodes: v.succ > v`, "bad initially"},
	{"overflow", `var big: 0..4611686018427387904 in {0, 4611686018427387904}`,
		`forall v in nodes: v.big + 1 > 0`, `forall v in nodes: v.big + v.big >= 0`, "bad initially"},
	{"none is no value", `var p: node? in {none, root}`,
		`forall v in nodes: v.p == none or v.p.p != v or v == root`, `forall v in nodes: id(v.p) >= 0`, "bad initially"},
	{"any root", ``, `id(root) < N`, `id(root) == 0`, "bad initially"},
	{"a capacity refuses", `network unordered capacity 1
		message ping
		var sent: bool = false
		action go when self == root { sent = true; send ping to root }`,
		`size(ping) <= 1 and forall m in ping: m.from == root and m.to == root`, `not root.sent`, "bad under go"},
	{"a full lossy channel loses", `network unordered lossy capacity 1
		message ping(n: 0..1)
		var last: 0..1 = 0
		input go(n: 0..1) when self == root { last = n; send ping(n) to root }`,
		`size(ping) <= 1 and forall m in ping: m.from == root and m.to == root`,
		`size(ping) == 0 or exists m in ping: m.n == root.last`, "bad under go, bad under drop"},
	{"twins", `network unordered duplicating
		message ping
		var got: bool = false
		init { send ping to self }
		receive take: ping { got = true }`,
		`forall v in nodes: v.got or exists m in ping: m.to == v`,
		`forall v in nodes: count(m in ping: m.to == v) == (if v.got then 0 else 1)`, "bad under take"},
	{"crashes", `crashes 1
		volatile var fresh: bool = true
		var used: bool = false
		action use { fresh = false; used = true }
		restart { used = false }`,
		`size(down) <= 1 and forall v in nodes: v.fresh or v.used and v not in down`, `forall v in nodes: v.fresh != v.used`, "bad under restart, bad under crash"},
	{"crashes that grow with N", `crashes N / 3`, `size(down) < N`, `down == {}`, "bad under crash"},
	{"discards", `message ask(term: 0..3)
		var term: 0..3 = 0
		discard ask(t) when t < term
		input go(v: node) { send ask(term) to v }
		input advance when term < 3 { term = term + 1 }`,
		`forall m in ask: m.term >= m.to.term`, `forall m in ask: m.term >= m.from.term`, "bad under advance"},
	{"majorities meet", `var vote: bool? = none
		input cast(b: bool) when vote == none { vote = b }
		def wins(b: bool, quorum: 0..N) = count(v in nodes: v.vote == b) >= quorum`,
		`not (wins(true, N / 2 + 1) and wins(false, N / 2 + 1))`, `not (wins(true, N / 2) and wins(false, N / 2))`, "bad under cast"},
	{"roles", `role home { var holder: cache? = none
			input give(c: cache) when holder == none { holder = c; send grant to c } }
		role cache[N - 1] { var has: bool = false
			receive get: grant { has = true } }
		message grant`,
		`size(cache) == N - 1 and forall m in grant: m.to in cache`, `forall v in nodes: not v.has or v in cache`, "bad initially"},
	{"loops over nodes", `message ask
		var asked: map node to bool = {v: false for v in nodes}
		input all { for v in nodes - {self} { if not asked[v] { asked[v] = true; send ask to v } } }`,
		`forall u, v in nodes: count(m in ask: m.from == u and m.to == v) == (if u.asked[v] then 1 else 0)`,
		`size(ask) <= 2`, "bad under all"},
	{"loops in order", `var x: 0..9 = 0
		input run { x = 0; for i in {2, 1, 3} { if i == 3 { return } x = 2 * x + i } }`,
		`forall v in nodes: v.x in {0, 4}`, `forall v in nodes: v.x in {0, 5, 7}`, "bad under run"},
	{"choices", `var p: node = self
		var q: node = self
		input pick { choose v in nodes - {self}; p = v; choose u in {p, self}; q = u }`,
		`forall v in nodes: v.q == v.p or v.q == v`, `forall v in nodes: v.q == v.p`, "bad under pick"},
	{"sequences", `var q: seq[N] of node = []
		input push when size(q) < N { q = q + [self] }
		input pop when q != [] { q = tail(q) }`,
		`forall v in nodes: forall x in v.q: x == v`, `forall v in nodes: size(v.q) <= 5`, "bad under push"},
	{"short sequences", `var q: seq[2] of 0..3 = [1, 2]
		input turn when size(q) == 2 { q = q[1..1] + [head(q)] }`,
		`forall v in nodes: v.q == [1, 2] or v.q == [2, 1]`, `forall v in nodes: size(v.q) == 2 and last(v.q) == 2`, "bad under turn"},
	{"sets count each element once", `var a: node in nodes
		var b: node in nodes`,
		`forall v in nodes: size({v.a, v.b}) == (if v.a == v.b then 1 else 2)`, `size({v.a for v in nodes}) == N`, "bad initially"},
	{"extremes", `var a: 0..9 in 0..9`,
		`forall v in nodes: max({u.a for u in nodes}) >= v.a`, `forall v in nodes: min({u.a for u in nodes}) >= v.a`, "bad initially"},
	{"records", `record R { a: 0..1, b: 0..1 }
		var r: R = R(0, 1)
		input up when r.a == 0 { r.a = 1; r.b = 0 }`,
		`forall v in nodes: v.r >= R(0, 1)`, `forall v in nodes: v.r <= R(0, 1)`, "bad under up"},
	{"ghosts", `ghost var n: 0..3 = 0
		ghost var m: 0..3 = 0
		input tick { n = n + 1; m = min(m + 1, 3) }`,
		`forall v in nodes: v.m <= 3`, `forall v in nodes: v.n <= 3`, "bad under tick"},
	{"bounds", `var n: 0..9 = 0
		input tick { n = n + 1 }
		bound small: forall v in nodes: v.n <= 4`,
		`forall v in nodes: v.n <= 4`, `forall v in nodes: v.n <= 3`, "bad under tick"},
	{"quiet", `var on: bool in {true, false}
		action off when on { on = false }`,
		`quiet == (forall v in nodes: not v.on)`, `quiet or root.on`, "bad initially, bad under off"},
	{"cycles", `var p: node? = none
		def G = [v -> v.p for v in nodes if v.p != none]
		input join(u: node) when p == none assume not reaches(G, u, self) { p = u }`,
		`acyclic(G)`, `forall v in nodes: v.p == none or sink(G, v) == v.p`, "bad under join"},
	{"an error on a larger size", `const K = 100 / (30 - N)`, ``, `true`, "well_formed initially"},
	{"roles that do not always add up", `role a[N / 2] { }
		role b[N / 2] { }`, ``, `true`, "well_formed initially"},
}

func TestNearMisses(t *testing.T) {
	for i, c := range nearMisses {
		if testing.Short() && i%6 != 0 {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			claims := map[string]string{"good": c.good, "bad": c.bad}
			source := c.spec + "\n"
			for name, claim := range claims {
				if claim != "" {
					source += fmt.Sprintf("invariant %s: %s\nproof %[1]s_proof: %[1]s\n", name, claim)
				}
			}
			decisions := decide(t, quickEngine(t), source, model.Scope{})
			if c.good != "" {
				assert.Equal(t, engine.Holds, decisions["good_proof"].Verdict, decisions["good_proof"].Reason)
			}
			assert.Equal(t, engine.Unknown, decisions["bad_proof"].Verdict)
			assert.Equal(t, c.open, strings.Join(openCells(decisions["bad_proof"]), ", "))
		})
	}
}

const token = `message token
var holding: bool = self == root
input pass(v: node) when holding { holding = false; send token to v }
receive take: token { holding = true }
invariant exclusive: count(v in nodes: v.holding) <= 1
invariant conserved: count(v in nodes: v.holding) + size(token) == 1
`

func TestLossAndDuplicationHaveColumns(t *testing.T) {
	decisions := decide(t, quickEngine(t), token+"proof p: conserved", model.Scope{Lose: 1, Duplicate: 1})
	assert.Equal(t, []string{"conserved under lose", "conserved under duplicate"}, openCells(decisions["p"]))
}

// If a given were assumed after the step, these two would prove each other.
func TestAGivenIsNotAssumedAfterTheStep(t *testing.T) {
	decisions := decide(t, quickEngine(t), `var on: bool = false
		action flip { on = true }
		invariant a: not root.on
		invariant b: not root.on
		proof pa: a given b
		proof pb: b given a
		proof pc: b given pa`, model.Scope{})
	for name, decision := range decisions {
		assert.Len(t, openCells(decision), 1, name)
	}
}

func TestGivens(t *testing.T) {
	decisions := decide(t, quickEngine(t), token+`invariant never: false
		invariant few: N < 30
		proof assuming: exclusive given conserved
		proof empty: exclusive given never
		proof partial: exclusive given conserved, few`, model.Scope{})
	assert.Equal(t, engine.Holds, decisions["assuming"].Verdict)
	assert.Equal(t, "conserved", decisions["assuming"].Proof.Unproved[0].Name)
	assert.Equal(t, "its given never is false in an initial state", decisions["empty"].Reason)
	assert.Contains(t, decisions["partial"].Reason, "it is not known whether its given few is true initially")
}

func TestWhatHasNoTranslationNamesItsLine(t *testing.T) {
	for line, what := range map[string]string{
		"input all { for v in nodes { n = 1 - n } }":                  "a loop in which one turn depends on another",
		"input all when exists s in subsets(nodes): size(s) == 2 { }": "subsets",
		"input all { n = size([v for v in nodes]) % 2 }":              "a sequence made from nodes",
		"input all(s: set of set of node) { }":                        "a set of sets",
	} {
		decisions := decide(t, quickEngine(t), "var n: 0..1 = 0\n"+line+"\ninvariant i: true\nproof p: i", model.Scope{})
		assert.Equal(t, engine.Unknown, decisions["p"].Verdict)
		assert.Regexp(t, `^spec.ioa:2:\d+: a proof for all sizes cannot take `+what, decisions["p"].Reason)
	}
}

func TestSavedQueriesConvinceAnotherSolver(t *testing.T) {
	cvc5 := tooltest.Program(t, "cvc5")
	e := quickEngine(t)
	saved := map[string]string{}
	e.Save = func(query unbounded.Query) error {
		saved[query.Name] = query.Script
		return nil
	}
	// The names are words of SMT-LIB, or no words at all.
	decide(t, e, strings.NewReplacer("holding", "exit", "token", "Int", "conserved", "żeton").Replace(token)+"proof p: żeton", model.Scope{})
	assert.Len(t, saved, 6)
	assert.Contains(t, saved["p żeton under take"], "; Before the step: żeton\n")
	for name, script := range saved {
		command := exec.CommandContext(t.Context(), cvc5, "--lang=smt2", "--finite-model-find")
		command.Stdin = strings.NewReader(script)
		answer, err := command.CombinedOutput()
		require.NoError(t, err, "%s: %s", name, answer)
		assert.Equal(t, "unsat\n", string(answer), name)
	}
}

func TestAnEndedContextLeavesProofsUnknown(t *testing.T) {
	spec, err := resolve.Source(token + "proof p: conserved")
	require.NoError(t, err)
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errors.New("enough"))
	outcome, err := quickEngine(t).Decide(ctx, jobOf(t, spec, model.Scope{}))
	require.NoError(t, err)
	assert.Equal(t, "enough", outcome.Decisions[spec.Property("p")].Reason)
	assert.False(t, outcome.Complete)
}
