package cost

import (
	"context"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

func bundled(t *testing.T, name string) *ir.Spec {
	t.Helper()
	spec, err := resolve.Load(name)
	require.NoError(t, err)
	return spec
}

// written builds a spec whose rules are called ask and enter.
func written(t *testing.T, declarations string) *ir.Spec {
	t.Helper()
	spec, err := resolve.Source("protocol p\nserializable s: ask -> enter\n" + declarations)
	require.NoError(t, err)
	return spec
}

func measured(ctx context.Context, t *testing.T, spec *ir.Spec, options Options) *Report {
	t.Helper()
	var err error
	options.Request, options.Grant, err = Rules(spec, "", "")
	require.NoError(t, err)
	report, err := Measure(ctx, spec, options)
	require.NoError(t, err)
	return report
}

func onNodes(t *testing.T, spec *ir.Spec, nodes int) *Instance {
	t.Helper()
	return measured(t.Context(), t, spec, Options{Scope: model.Scope{MinNodes: nodes}}).Instances[0]
}

func TestPathReversal(t *testing.T) {
	spec := bundled(t, "path-reversal")
	amortized := map[int]string{2: "2", 3: "5/2", 4: "3", 5: "13/4", 6: "7/2"}
	labelled := map[int]int{2: 2, 3: 9, 4: 64, 5: 625}
	shapes := map[int]int{2: 1, 3: 2, 4: 4, 5: 9, 6: 20, 7: 48, 8: 115}
	harmonic := new(big.Rat)
	for nodes := 2; nodes <= 8; nodes++ {
		harmonic.Add(harmonic, big.NewRat(1, int64(nodes-1)))
		got := onNodes(t, spec, nodes)
		assert.Equal(t, invariants.Holds, got.Verdict)
		assert.Equal(t, shapes[nodes], got.States)
		assert.Equal(t, harmonic.RatString(), got.Exact["mean"])
		assert.Equal(t, "2", got.Exact["min"])
		assert.Equal(t, strconv.Itoa(nodes), got.Exact["max"])
		assert.Equal(t, strconv.Itoa(nodes), got.Exact["delay"])
		assert.Equal(t, got.Exact["amortized"], reversePaths(t, nodes, got.AmortizedSequence))
		if want, known := amortized[nodes]; known {
			assert.Equal(t, want, got.Exact["amortized"])
		}
		if states, small := labelled[nodes]; small {
			full := measured(t.Context(), t, spec, Options{Scope: model.Scope{MinNodes: nodes}, NoSymmetry: true}).Instances[0]
			assert.Equal(t, states, full.States)
			assert.Equal(t, got.Exact, full.Exact)
		}
	}
}

// reversePaths runs a sequence on plain parent pointers, checks that it is a cycle, and returns its mean cost.
func reversePaths(t *testing.T, nodes int, sequence *Sequence) string {
	t.Helper()
	parent := make([]int, nodes)
	run := func(requests []Request) (total int64) {
		for _, request := range requests {
			asker, err := strconv.Atoi(request.Node)
			require.NoError(t, err)
			messages := 0
			for v, done := asker, false; !done; messages++ {
				done = parent[v] == v
				v, parent[v] = parent[v], asker
			}
			require.Equal(t, request.Messages, messages)
			total += int64(messages)
		}
		return total
	}
	run(sequence.Lead)
	before := slices.Clone(parent)
	total := run(sequence.Cycle)
	require.Equal(t, before, parent)
	return big.NewRat(total, int64(len(sequence.Cycle))).RatString()
}

func TestArrowOnAPath(t *testing.T) {
	// Over 16 pairs of owner and requester, the distances sum to 20 and the object moves 12 times.
	got := measured(t.Context(), t, bundled(t, "arrow"), Options{Scope: model.Scope{MinNodes: 4, Tree: "path"}}).Instances[0]
	assert.Equal(t, map[string]string{"min": "2", "max": "4", "mean": "2", "amortized": "4", "delay": "4"}, got.Exact)
}

func ring(nodes int, weight *big.Rat) *topology.Network {
	network := &topology.Network{Names: topology.Named("path", nodes).Names}
	for v := range nodes {
		network.Edges = append(network.Edges, topology.Edge{U: v, V: (v + 1) % nodes, Weight: weight})
	}
	return network
}

func TestArrowMeetsItsBoundOnARing(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes some seconds")
	}
	for _, nodes := range []int{3, 8, 64} {
		got := measured(t.Context(), t, bundled(t, "arrow"), Options{Network: ring(nodes, big.NewRat(1, 10))}).Instances[0]
		half := big.NewRat(int64(nodes), 2).RatString()
		assert.Equal(t, strconv.Itoa(nodes-1), got.Exact["stretch"])
		assert.Equal(t, half, got.Exact["ratio"])
		assert.Equal(t, half, got.Exact["bound"])
		assert.Equal(t, []string{"0", strconv.Itoa(nodes - 1)}, got.Pair)
		assert.Equal(t, invariants.Holds, got.Verdict)
	}
}

const central = `message want
message yours
input ask { send want to root }
receive serve: want from u { send yours to u }
receive enter: yours { }
`

func TestBrokenBounds(t *testing.T) {
	line := ring(4, big.NewRat(1, 1))
	line.Edges = line.Edges[:3]
	report := measured(t.Context(), t, bundled(t, "path-reversal"), Options{Network: line})
	assert.Equal(t, invariants.Violated, report.Verdict)
	assert.Equal(t, "1", report.Instances[0].Exact["bound"])
	assert.Greater(t, report.Instances[0].Ratio.Value, 1.0)

	report = measured(t.Context(), t, written(t, central), Options{Network: line})
	assert.Equal(t, invariants.Violated, report.Verdict)
	assert.Contains(t, report.Instances[0].Reasons["ratio"], "unbounded")
}

func TestDelayIsTheLongestChainAndNotTheCount(t *testing.T) {
	got := onNodes(t, written(t, `message poll
message ok
message done
var votes: 0..N = 0
input ask { for v in nodes { send poll to v } }
receive answer: poll from u { send ok to u }
receive tally: ok { votes = votes + 1 }
action enter when votes == N { votes = 0  for v in neighbors { send done to v } }
receive forget: done { }`), 4)
	assert.Equal(t, map[string]string{"min": "9", "max": "9", "mean": "9", "amortized": "9", "delay": "2"}, got.Exact)
}

func TestEveryOrderOfARequestCounts(t *testing.T) {
	// Only if b overtakes a is there a third message.
	spec := written(t, `topology ring
message a
message b
message extra
var early: bool = false
input ask { send a to succ  send b to succ }
receive first: a from u { early = not early  if not early { send extra to u } }
receive second: b { early = not early }
receive drop_extra: extra { }
action enter when false { }`)
	got := onNodes(t, spec, 2)
	assert.Equal(t, map[string]string{"min": "2", "max": "3", "amortized": "3"}, got.Exact)
	assert.Contains(t, got.Reasons["mean"], "node 0's request at the start has more than one outcome")
	assert.Contains(t, got.Reasons["delay"], "without its taking enter")
	assert.Equal(t, invariants.Unknown, got.Verdict)

	got = measured(t.Context(), t, spec, Options{Scope: model.Scope{MinNodes: 2, Network: "fifo"}}).Instances[0]
	assert.Equal(t, map[string]string{"min": "2", "max": "2", "mean": "2", "amortized": "2"}, got.Exact)
}

func TestFiguresWithoutMeaning(t *testing.T) {
	const entering = "message go\nreceive enter: go { }\n"
	for _, c := range []struct{ declarations, figure, reason string }{
		{"message m\ninput ask { send m to self }\nreceive enter: m { send m to self }", "min", "go on for ever"},
		{entering + "input ask { }\naction spin { }", "max", "go on for ever"},
		{entering + "var n: 0..99999 = 0\ninput ask { }\naction tick { n = n + 1 }", "min", "still busy"},
		{entering + "input ask when false { }", "min", "no node can take ask"},
		{entering + "var n: 0..9 = 0\ninput ask { n = n + 1 send go to self }\nbound b: forall v in nodes: v.n < 3", "amortized", "the bound b"},
		{entering + "var did: bool = false\ninput ask when not did { did = true }", "amortized", "after requests by 0, 1"},
		{entering + "var dear: bool in {true, false}\ninput ask { if dear { for v in neighbors { send go to v } } }", "mean", "between 0 and 1"},
	} {
		report := measured(t.Context(), t, written(t, c.declarations), Options{Scope: model.Scope{MinNodes: 2}})
		assert.Contains(t, report.Instances[0].Reasons[c.figure], c.reason, c.declarations)
		assert.NotContains(t, report.Instances[0].Exact, c.figure)
		assert.Equal(t, invariants.Unknown, report.Verdict)
		assert.Contains(t, report.Text(), c.reason)
	}
}

func TestAFaultIsAViolation(t *testing.T) {
	got := onNodes(t, written(t, "var n: 0..1 = 0\ninput ask { n = n + 1 }\naction enter when false { }"), 1)
	assert.Equal(t, invariants.Violated, got.Verdict)
	assert.Contains(t, got.Reasons["min"], "node 0's request after a request by 0, a step faults")
}

func TestBudgets(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	spec, scope := bundled(t, "path-reversal"), model.Scope{MinNodes: 5, MaxNodes: 6}
	for want, report := range map[string]*Report{
		"limit of 3 states": measured(t.Context(), t, spec, Options{Scope: scope, MaxStates: 3}),
		"memory limit":      measured(t.Context(), t, spec, Options{Scope: scope, MaxMemory: 1}),
		"canceled":          measured(ended, t, spec, Options{Scope: scope}),
	} {
		assert.Contains(t, report.Stopped, want)
		assert.Equal(t, invariants.Unknown, report.Verdict)
		require.Len(t, report.Instances, 1)
		assert.Empty(t, report.Instances[0].Exact, want)
	}
}

func TestTheContextStopsASlowRule(t *testing.T) {
	for name, rules := range map[string]string{
		"many outcomes": "input ask { choose a in 0..30000; choose b in 0..30000 }",
		"slow guards":   "input ask(n: 0..9999) when sum(a in 0..999: sum(b in 0..999: a * b + n)) < 0 {}",
	} {
		ctx, cancel := context.WithCancel(t.Context())
		timer := time.AfterFunc(20*time.Millisecond, cancel)
		spec, err := resolve.Source("cost ask -> enter\naction enter when false {}\n" + rules)
		require.NoError(t, err)
		report := measured(ctx, t, spec, Options{})
		timer.Stop()
		assert.Equal(t, context.Canceled.Error(), report.Stopped, name)
		assert.Equal(t, invariants.Unknown, report.Verdict, name)
	}
}

func TestAFaultInAnInitialStateIsAnErrorInTheSpec(t *testing.T) {
	spec := written(t, "var n: 0..1 = 0\ninit { n = n + 2 }\ninput ask {}\naction enter when false {}")
	_, err := Measure(t.Context(), spec, Options{Request: spec.Rule("ask"), Grant: spec.Rule("enter")})
	assert.ErrorContains(t, err, "spec.ioa:4:")
}

func TestRefusesByNameWhatHasNoCost(t *testing.T) {
	const rules = "message m\ninput ask { send m to root }\nreceive enter: m {}\n"
	for declaration, want := range map[string]string{
		"network fifo lossy":         "`lossy` channel",
		"network fifo duplicating":   "`duplicating` channel",
		"network set":                "`set` channel",
		"crashes 1":                  "`crashes`; --crash 0",
		"global var g: bool = false": "global variable",
	} {
		spec, err := resolve.Source(declaration + "\ncost ask -> enter\n" + rules)
		require.NoError(t, err)
		_, err = Measure(t.Context(), spec, Options{Request: spec.Request, Grant: spec.Grant})
		assert.ErrorContains(t, err, "spec.ioa:1:", declaration)
		assert.ErrorContains(t, err, want)
	}
}

func TestRolesChannelsAndDiscardsHaveACost(t *testing.T) {
	spec, err := resolve.Source(`
		network fifo capacity 1
		channel replies unordered: yes, noise
		message want
		message yes
		message noise
		cost ask -> enter
		role server { receive serve: want from c { send noise to c; send yes to c } }
		role client[N - 1] {
			input ask { send want to server }
			receive enter: yes {}
			discard noise when true
		}`)
	require.NoError(t, err)
	// The server cannot ask, so three of four requesters pay.
	assert.Equal(t, map[string]string{"min": "3", "max": "3", "mean": "9/4", "amortized": "3", "delay": "2"}, onNodes(t, spec, 4).Exact)
}

func TestANetworksLabelsSayWhichNodeHasWhichRole(t *testing.T) {
	spec, err := resolve.Source(`
		message want
		message move
		cost ask -> enter
		role zone { receive serve: want from c { send move to c } }
		role client[N - 1] {
			var asked: bool = false
			input ask when not asked { asked = true; send want to zone }
			receive enter: move {}
		}`)
	require.NoError(t, err)
	onNetwork := func(edges string) (*Report, error) {
		path := filepath.Join(t.TempDir(), "network.txt")
		require.NoError(t, os.WriteFile(path, []byte(edges), 0o600))
		network, err := topology.ReadNetwork(path)
		require.NoError(t, err)
		return Measure(t.Context(), spec, Options{Request: spec.Request, Grant: spec.Grant, Network: network, Finite: true})
	}
	report, err := onNetwork("client1 client2 1\nclient2 zone 5\n")
	require.NoError(t, err)
	assert.Equal(t, "11/6", report.Instances[0].Exact["finite"]) // 10 + 12, against 10 + 2

	_, err = onNetwork("a b 1\nb c 5\n")
	assert.ErrorContains(t, err, "the labels must be zone, client1, client2")
}

// Two roles with the same variables must not be renamed into each other, and a ghost global is no cost.
func TestSymmetryKeepsToRoles(t *testing.T) {
	spec, err := resolve.Source(`
		message ping
		cost ask -> enter
		ghost global var asks: bool = false
		var turn: bool = false
		input ask { asks = true; turn = not turn; if turn and self in dear { for v in nodes { send ping to v } }; send ping to self }
		receive enter: ping {}
		role cheap[2] {}
		role dear[2] {}`)
	require.NoError(t, err)
	reduced := measured(t.Context(), t, spec, Options{}).Instances[0]
	whole := measured(t.Context(), t, spec, Options{NoSymmetry: true}).Instances[0]
	assert.Equal(t, "3/4", whole.Exact["mean"])
	assert.Equal(t, whole.Exact, reduced.Exact)
	assert.Equal(t, [2]int{16, 9}, [2]int{whole.States, reduced.States})
}

// The first request pays a toll, which the long run forgets.
func TestAFiniteSequenceCanBreakABoundThatTheLongRunKeeps(t *testing.T) {
	spec, err := resolve.Source(`
		extends "arrow"
		message toll
		var paid: bool = false
		input request when not owner and not waiting {
			if not paid { send toll to link }
			paid = true
			waiting = true
			send find(self, 1) to self
		}
		receive collect: toll {}`)
	require.NoError(t, err)
	network, err := topology.ReadNetwork("../../../examples/networks/hexagon.txt")
	require.NoError(t, err)
	assert.Equal(t, invariants.Holds, measured(t.Context(), t, spec, Options{Network: network}).Verdict)

	got := measured(t.Context(), t, spec, Options{Network: network, Finite: true}).Instances[0]
	assert.Equal(t, invariants.Violated, got.BoundVerdict)
	assert.Equal(t, "7/2", got.Exact["finite"]) // a find of 5, a move of 1 and a toll of 1, against 2
	assert.Equal(t, []Request{{Node: "5", Messages: 7}}, got.FiniteSequence.Lead)

	plain := measured(t.Context(), t, bundled(t, "arrow"), Options{Network: network, Finite: true})
	assert.Equal(t, invariants.Holds, plain.Verdict)
	assert.Equal(t, "3", plain.Instances[0].Exact["finite"])
}

func TestAFiniteSequenceStartsWhereTheObjectIs(t *testing.T) {
	spec, err := resolve.Source(`
		extends "arrow"
		init { link = toward(node(3))  owner = self == node(3) }`)
	require.NoError(t, err)
	network, err := topology.ReadNetwork("../../../examples/networks/hexagon.txt")
	require.NoError(t, err)
	unrooted := measured(t.Context(), t, spec, Options{Network: network, Finite: true}).Instances[0]
	assert.Equal(t, invariants.Unknown, unrooted.BoundVerdict)
	assert.Contains(t, unrooted.Reasons["finite"], "--root")

	rooted := Options{Scope: model.Scope{Root: network.Names[3]}, Network: network, Finite: true}
	got := measured(t.Context(), t, spec, rooted).Instances[0]
	want := measured(t.Context(), t, bundled(t, "arrow"), rooted).Instances[0]
	assert.Equal(t, invariants.Holds, got.BoundVerdict)
	assert.Equal(t, want.Finite, got.Finite)
}

// The root has the object, and its first request makes a round trip for nothing. Node 2 sends nothing, but only
// because it never asks.
func TestANodeThatNeverAsksIsNotTakenForTheHolder(t *testing.T) {
	spec := written(t, `
		message ping message pong message want message give
		var has: bool = self == root
		var first: bool = true
		var waiting: bool = false
		input ask when id(self) < 2 and not waiting and (not has or first and self == root) {
			waiting = true
			first = false
			if has { send ping to node(1) } else { send want to node(1 - id(self)) }
		}
		receive bounce: ping from u { send pong to u }
		receive returned: pong {}
		receive hand: want from u { has = false  first = false  send give to u }
		receive got: give { has = true }
		action enter when waiting and has { waiting = false }`)
	network, err := topology.ReadNetwork("../../../examples/networks/hexagon.txt")
	require.NoError(t, err)
	require.Equal(t, invariants.Holds, measured(t.Context(), t, spec, Options{Network: network}).Verdict)
	assert.Equal(t, invariants.Unknown, measured(t.Context(), t, spec, Options{Network: network, Finite: true}).Verdict)
}
