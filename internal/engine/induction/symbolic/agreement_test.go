package symbolic

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
	"github.com/arrowcheck/arrowcheck/model"
)

var (
	specs     = flag.Uint64("specs", 25, "how many generated specs to encode")
	firstSeed = flag.Uint64("first", 0, "the seed of the first")
)

const mostMessages = 3

// comparison holds the circuit of an open state to what the plain runner finds in some states, one at a time.
type comparison struct {
	*testing.T
	*machine.Runner
	rng        *rand.Rand
	ghosts     Ghosts
	conditions []*ir.Expr
	states     []*value.State
}

func compare(t *testing.T, text string, scope model.Scope, seed uint64, states int) {
	spec, err := resolve.Source(text)
	require.NoError(t, err)
	compareSpec(t, spec, scope, seed, states)
}

func compareSpec(t *testing.T, spec *ir.Spec, scope model.Scope, seed uint64, states int) {
	configs, _, err := plan.Instances(scope, spec, spec.Properties)
	require.NoError(t, err)
	m, err := machine.New(configs[0])
	require.NoError(t, err)
	c := &comparison{T: t, Runner: m.NewRunner(), rng: rand.New(rand.NewPCG(seed, 0)), ghosts: Ghosts{}}
	for _, v := range slices.Concat(spec.Vars, spec.Globals) {
		c.ghosts[v] = v.Ghost
	}
	for _, kind := range spec.Messages {
		for _, field := range kind.Fields {
			c.ghosts[field] = field.Ghost
		}
	}
	for _, property := range spec.Properties {
		if property.Kind == ir.Invariant || property.Kind == ir.Reachable {
			c.conditions = append(c.conditions, operands(property.Cond)...)
		}
	}
	c.sample(states)
	c.compareConditions()
	for node := range m.Size {
		c.compareStart(node)
		for _, rule := range spec.Rules {
			c.compareMove(machine.Move{Rule: rule, Node: node}, rule.Message)
			if rule.Kind == ir.Receive && rule.Message.Channel.Duplicating {
				c.compareMove(machine.Move{Kind: machine.Twin, Rule: rule, Node: node}, rule.Message)
			}
		}
		for _, kind := range spec.Messages {
			for _, fault := range machine.Faults {
				if fault.Kind != machine.Twin && m.Strikes(fault, m.ChannelOfKind(kind)) {
					c.compareMove(machine.Move{Kind: fault.Kind, Node: node}, kind)
				}
			}
		}
		c.compareMove(machine.Move{Kind: machine.Crash, Node: node}, nil)
	}
}

// operands lists a condition and those that it joins, so that one that is always true hides no other.
func operands(e *ir.Expr) []*ir.Expr {
	all := []*ir.Expr{e}
	if slices.Contains([]ir.Op{ir.OpNot, ir.OpAnd, ir.OpOr, ir.OpImplies, ir.OpOneOf}, e.Op) {
		for _, arg := range e.Args {
			all = append(all, operands(arg)...)
		}
	}
	return all
}

// sample takes half of the states from a random walk, and makes up the rest.
func (c *comparison) sample(count int) {
	if start, err := c.Start(c.Config.Roots[0]); err == nil {
		state, err := start.Pick(c.rng.IntN)
		for i := 0; err == nil && i < count && c.withinCap(state); i++ {
			if i%2 == 1 {
				c.states = append(c.states, withLeastSpent(*state))
			}
			steps := slices.DeleteFunc(slices.Collect(c.Steps(state)), func(step *machine.Step) bool { return !step.Continues() })
			if len(steps) == 0 {
				break
			}
			state = steps[c.rng.IntN(len(steps))].Next
		}
	}
	for len(c.states) < count {
		c.states = append(c.states, c.randomState())
	}
}

func (c *comparison) randomState() *value.State {
	piece := func(t *value.Type, held, ghost bool) value.Value {
		if !held || ghost && c.rng.IntN(5) == 0 {
			return value.Undefined
		}
		return t.Random(c.rng)
	}
	state := &value.State{Nodes: make([][]value.Value, c.Size)}
	for node := range state.Nodes {
		for _, v := range c.Spec.Vars {
			state.Nodes[node] = append(state.Nodes[node], piece(c.VarTypes[v.Index], c.Ghosts.HoldsVar(v) && c.Plays(node, v.Role), v.Ghost))
		}
		if c.MayCrash(node) && state.Down.Size() < c.Budget(machine.Crash) && c.rng.IntN(3) == 0 {
			state.Down = state.Down.With(node)
		}
	}
	for _, v := range c.Spec.Globals {
		state.Globals = append(state.Globals, piece(c.TypeOf(v), c.Ghosts.HoldsVar(v), v.Ghost))
	}
	from, to := 0, 0
	for i := range c.rng.IntN(mostMessages+1) * min(len(c.Spec.Messages), 1) {
		if i == 0 || c.rng.IntN(2) == 0 { // otherwise it joins the last one's queue
			from, to = c.rng.IntN(c.Size), c.rng.IntN(c.Size)
		}
		kind := c.Spec.Messages[c.rng.IntN(len(c.Spec.Messages))]
		var fields []value.Value
		for i, field := range kind.Fields {
			fields = append(fields, piece(c.Type(field.Type), c.Ghosts.HoldsField(kind, i), field.Ghost))
		}
		if message := value.NewMessage(kind.Index, from, to, fields...); c.mayJoin(state, message) {
			state.Messages = append(state.Messages, message)
		}
	}
	c.SortMessages(state.Messages)
	return withLeastSpent(*state)
}

func withLeastSpent(state value.State) *value.State {
	state.Lost, state.Duplicated, state.Crashed = 0, 0, state.Down.Size()
	return &state
}

func (c *comparison) withinCap(state *value.State) bool {
	uncapped := func(message value.Message) bool { return !Capped(c.Machine, c.Spec.Messages[message.Kind()]) }
	return len(slices.DeleteFunc(slices.Clone(state.Messages), uncapped)) <= mostMessages
}

func (c *comparison) mayJoin(state *value.State, message value.Message) bool {
	alike := func(held value.Message) bool { return c.RealMessage(held).Equal(c.RealMessage(message)) }
	discarded, fault := c.Discards(state, message)
	heldAlready := c.ChannelOf(message).IsSet() && slices.ContainsFunc(state.Messages, alike)
	return !discarded && fault == nil && !c.Full(state.Messages, message) && !heldAlready
}

func (c *comparison) encode(shape Shape, use func(en *Encoder, s *State, valid sat.Lit)) {
	shape.MaxMessages, shape.Undefinable = mostMessages, c.ghosts
	en := New(c.Machine, func() error { return nil })
	require.NoError(c, en.Try(func() error {
		s, valid := en.AnyState(shape)
		use(en, s, valid)
		return nil
	}))
}

// verdicts encodes the conditions in a state. Its result gives when they all agree with the plain runner's.
func (c *comparison) verdicts(en *Encoder, s *State) func(*value.State) []sat.Lit {
	holds, faults := make([]sat.Lit, len(c.conditions)), make([]sat.Lit, len(c.conditions))
	for i, e := range c.conditions {
		holds[i], faults[i] = en.Test(e, s)
	}
	return func(state *value.State) (agrees []sat.Lit) {
		for i, e := range c.conditions {
			plain, fault := c.Test(e, state)
			agrees = append(agrees, en.And(en.If(sat.Const(plain), holds[i], holds[i].Not()), en.If(sat.Const(fault != nil), faults[i], faults[i].Not())))
		}
		return agrees
	}
}

func (c *comparison) compareConditions() {
	c.encode(Shape{}, func(en *Encoder, s *State, valid sat.Lit) {
		agreement := c.verdicts(en, s)
		for _, state := range c.states {
			pinned := en.Is(s, state)
			require.True(c, en.Possible(valid, pinned), "the open state cannot be %s", c.show(state))
			require.True(c, state.Equal(en.Decode(s)), "%s is decoded as %s", c.show(state), c.show(en.Decode(s)))
			for i, agrees := range agreement(state) {
				require.False(c, en.Possible(valid, pinned, agrees.Not()), "%s in %s", c.conditions[i].Span.Text(), c.show(state))
			}
		}
	})
}

// compareStart checks that the circuit has each initial state under a root, and no other.
func (c *comparison) compareStart(root int) {
	const most = 64
	start, err := c.NewRunner().Start(root)
	if err != nil || start.Count(most) > most {
		return
	}
	c.encode(Shape{}, func(en *Encoder, _ *State, _ sat.Lit) {
		candidate := en.Candidate(start)
		expected := sat.False
		for state, err := range start.States() {
			if err != nil {
				return
			}
			require.True(c, en.Possible(candidate.Kept, en.Is(candidate.State, state)), "%s is not initial", c.show(state))
			picked, _ := start.At(en.DecodePicks(candidate))
			require.True(c, state.Equal(picked))
			expected = en.Or(expected, en.Is(candidate.State, state))
		}
		require.False(c, en.Possible(en.Or(candidate.Faults, en.And(candidate.Kept, expected.Not()))), "another state is initial")
	})
}

// compareMove checks that the circuit has each of the plain runner's outcomes, and no other.
func (c *comparison) compareMove(move machine.Move, kind *ir.Message) {
	c.encode(Shape{Next: kind, To: move.Node}, func(en *Encoder, s *State, valid sat.Lit) {
		step := en.Take(s, move)
		agreement := c.verdicts(en, step.Next)
		for _, state := range c.states {
			where := fmt.Sprintf("%s at node %d in %s", move.Name(), move.Node, c.show(state))
			pinned, faults, expected := en.Is(s, state), false, sat.False
			for plain := range c.Steps(state) {
				if plain.Kind != move.Kind || plain.Rule != move.Rule || plain.Node != move.Node || kind != nil && plain.Message.Kind() != kind.Index {
					continue
				}
				if faults = faults || plain.Fault != nil; plain.Continues() {
					outcome := en.And(en.Is(step.Next, plain.Next), en.And(agreement(plain.Next)...))
					require.True(c, en.Possible(valid, pinned, step.Continues, outcome), "%s misses %s", where, c.show(plain.Next))
					expected = en.Or(expected, outcome)
				}
			}
			require.False(c, en.Possible(valid, pinned, step.Continues, expected.Not()), "%s has another outcome", where)
			require.Equal(c, faults, en.Possible(valid, pinned, step.Faults), "whether %s faults", where)
		}
	})
}

func (c *comparison) show(state *value.State) string {
	var parts []string
	for node, row := range state.Nodes {
		for i, v := range row {
			parts = append(parts, fmt.Sprintf("%d.%s = %s", node, c.Spec.Vars[i].Name, c.VarTypes[i].Format(v, c.Graph.Names)))
		}
	}
	return fmt.Sprint(parts, state.Globals, state.Down, mapped(state.Messages, c.FormatMessage))
}

// A longer run is: go test ./internal/engine/induction/symbolic -specs 5000.
func TestGeneratedSpecsAgreeWithThePlainRunner(t *testing.T) {
	for _, language := range specgen.Languages() {
		for seed := *firstSeed; seed < *firstSeed+*specs; seed++ {
			generated := language.Generate(seed)
			if seed%2 == 1 {
				generated = generated.WithGhost()
			}
			t.Run(fmt.Sprint(language, seed), func(t *testing.T) {
				t.Log(generated)
				spec, err := generated.Load(t.TempDir())
				require.NoError(t, err)
				compareSpec(t, ir.Unseal(spec), generated.Scope(), seed, 12)
			})
		}
	}
}

func TestBundledSpecsAgreeWithThePlainRunner(t *testing.T) {
	for _, name := range []string{"arrow", "path-reversal"} {
		compare(t, fmt.Sprintf("extends %q", name), model.Scope{MinNodes: 3, Lose: 1, Duplicate: 1}, 1, 30)
	}
}

// Generated specs seldom come near the corners of these operators.
func TestCornersAgreeWithThePlainRunner(t *testing.T) {
	const graphs = `protocol graphs topology tree message m var a: node = self var b: node? = none
		def G = [v -> v.a for v in nodes if v.a != v] + [x.from -> x.to for x in m]
		def H = [v -> v.b for v in nodes if v.b != none]
		def U = if root.a == root then T else T + H
		def either = if root.b == none then H else G`
	text := graphs
	for i, g := range []string{"G", "H", "T", "U", "either"} {
		text += fmt.Sprintf(` invariant shape%d: acyclic(%[2]s) and in_tree(%[2]s) and spanning_tree(%[2]s)
			and reaches(%[2]s, root.a, node(1).a) and size(reaching(%[2]s, root.a)) == 2 and sink(%[2]s, root.a) == node(1)
			and size(between(%[2]s, root.a, node(1).a)) == 2 and node(1) in between(%[2]s, root.a, node(1).a)`, i, g)
	}
	for nodes := 2; nodes <= 4; nodes++ {
		compare(t, text, model.Scope{MinNodes: nodes, Tree: "path"}, 1, 40)
	}
	compare(t, `protocol values record pair { n: 0..1, who: node? }
		message m(n: -1..1, ghost g: 0..1) var x: -2..2 = 0 var q: seq[2] of 0..1 = [] var s: set of (0..1)? = {}
		var p: pair = pair(0, none) var table: map 1..2 to (seq[1] of bool) = {k: [] for k in 1..2} ghost var g: 0..2 = 0
		input push(n: 0..2) { q = q + [n] } input pop { x = head(q) q = tail(q) table[x] = [x > 1] }
		input mix { choose e in s x = e / x p = pair(x % 2, self) s = s - {e} + {none} }
		action all when x != 0 { for n in q { send m(n * x, g) to p.who } if g > 0 { g = g + x } }
		action strip(n: 0..1) when n / x > 0 { let all = {e for e in s} q = [min(all)] }
		receive take: m(n, h) from u when 1 / n > 0 { g = g + h q[n] = 0 p = pair(n, u) }
		invariant i: quiet and root.q == node(1).q and root.p in {v.p for v in nodes if v != root}
			and {v.q for v in nodes} == {[0], []} and {k: k for k in 1..root.x}[2] == 2 and root.table == node(1).table
			and min({v.x for v in nodes if v.x > 0}) == 1 and sum(y in m: y.n * y.g) < 1 and subset(root.s, {0, 1})
			and (exists y in m: count(z in m: y == z) > 1) and {k: 0 for k in {root.x, 0}} == {k: 0 for k in 0..1}
			and root.g + node(1).g > 1`, model.Scope{MinNodes: 2, Network: "fifo"}, 1, 80)
	compare(t, `protocol order message a message b var x: 0..3 = 0 def next = (x + 1) % 4
		var maybe: set of (0..1)? = {} var sure: set of 0..1 = {} var q: seq[1] of node? = [] var r: seq[1] of node = []
		input twice { x = next x = next } input narrow { sure = maybe } input shorten { r = q } input widen { maybe = sure q = r }
		receive take: a { } invariant i: quiet`, model.Scope{MinNodes: 2, Network: "fifo"}, 1, 60)
}

func TestCornersOfTheEnvironmentAgreeWithThePlainRunner(t *testing.T) {
	const rules = `message a(n: 0..1, ghost g: 0..1) message b crashes 1
		volatile var x: 0..2 = 0 var y: bool = false global var z: 0..1 = 0
		proc maybe { if y { return } send b to root }
		restart { x = 1 maybe() }
		action twice when x < 2 { choose v in nodes - {self} choose n in 0..x send a(0, 0) to v x = 1 / (1 - n) send a(n, 1) to v }
		receive take: a(n, g) from u when n != z { choose k in {n, x} if k == 1 { send b to u return } y = true assert k < 2 }
		receive echo: b from u { if u == self { send b to self } z = 1 }
		discard a(n, g) from u when n == 1 and 2 / (2 - x) == 2 and y
		invariant i: quiet and size(down) == 0 and count(m in a: m.g == 1) == 1`
	for seed, network := range []string{
		"network set", "network fifo capacity 1", "network unordered lossy duplicating capacity 2",
		"network fifo capacity 100", "network set channel side fifo capacity 1: b", "network fifo channel side fifo: b",
	} {
		for _, actions := range []string{"action", "input"} {
			text := "protocol p " + network + " " + strings.Replace(rules, "action", actions, 1)
			compare(t, text, model.Scope{MinNodes: 2, Lose: 1, Duplicate: 1}, uint64(seed), 30)
		}
	}
}

func TestNewerOperatorsAgreeWithThePlainRunner(t *testing.T) {
	compare(t, `protocol p record stamp { n: 0..1, who: node } var q: seq[3] of 0..2 = [] var x: -1..3 = 0
		var s: set of 0..2 = {} var t: stamp = stamp(0, self) var ts: set of stamp = {}
		input cut(hi: -1..3) { q = q[x..hi] } input end { x = last(q) } input odd { q = [n - 1 for n in q if n != x] }
		input sorted { q = [n for n in s * indices(q)] + q[0..0] } input part { choose some in subsets(s) s = some }
		input newest { t = max(t, min(ts)) } input oldest { t = min(stamp(1, root), max(ts)) }
		input early { for n in q { if n == 1 { return } x = x + 1 } x = 2 / x }
		invariant i: root.t < node(1).t and root.t >= stamp(1, root) and (let k = size(root.q): k * k == 4)
			and {0, 2} in subsets(root.s)`, model.Scope{MinNodes: 2}, 1, 60)
}
