package conform_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/specs"
	"github.com/arrowcheck/arrowcheck/traces"
)

var effort = flag.Int("effort", 1, "multiplies the number of logs that are compared with brute force")

// truth is what trying every step in every order shows.
type truth struct {
	clean, broken bool // some explanation of all lines has no violation; some has one
	longest       int  // the most lines that anything explains
}

func (c claim) describes(step *machine.Step) bool {
	if step.Rule != c.rule || step.Node != c.node || c.from >= 0 && step.Message.From() != c.from {
		return false
	}
	sameEvent := func(a, b value.Event) bool {
		return a.Kind == b.Kind && slices.EqualFunc(a.Fields, b.Fields, func(x, y value.Value) bool { return x.IsUndefined() || value.Equal(x, y) })
	}
	return allEqual(c.fields, fieldsOf(step)) && allEqual(c.vars, step.Vars) && allEqual(c.globals, step.Globals) &&
		(c.emits == nil || slices.EqualFunc(c.emits, step.Emitted, sameEvent))
}

func allEqual(given map[int]value.Value, values []value.Value) bool {
	for i, v := range given {
		if !value.Equal(v, values[i]) {
			return false
		}
	}
	return true
}

// violates looks at a state and, unless it is initial, at the step that leads there.
func (s *system) violates(state, before *value.State, step *machine.Step) bool {
	return slices.ContainsFunc(s.Spec.Properties, func(property *ir.Property) bool {
		scene := machine.Scene{State: state}
		if property.Kind == ir.Step && step != nil && machine.Sees(property, step) {
			scene = machine.Scene{State: before, Next: state, Move: &step.Move}
		} else if property.Kind != ir.Invariant {
			return false
		}
		s.Look(scene)
		holds, _ := s.Holds(property.Cond)
		return !holds
	})
}

// bruteForce returns false if the logs have too many explanations to list.
func (s *system) bruteForce(t *testing.T, logs [][]claim) (found truth, complete bool) {
	const most = 1000
	seen := map[string]bool{}
	total := len(slices.Concat(logs...))
	var visit func(state *value.State, positions []int, matched int, broken bool)
	visit = func(state *value.State, positions []int, matched int, broken bool) {
		key := string(state.AppendKey(fmt.Append(nil, positions, broken)))
		if seen[key] || len(seen) > most {
			return
		}
		seen[key] = true
		found.longest = max(found.longest, matched)
		if matched == total {
			found.clean = found.clean || !broken
			found.broken = found.broken || broken
			return
		}
		for move, fault := range s.Moves(state) {
			if fault != nil {
				continue // a step that faults matches no line
			}
			log := move.Node % len(logs)
			due := positions[log] < len(logs[log]) && logs[log][positions[log]].rule == move.Rule
			if move.Rule != nil && !due {
				continue
			}
			for step := range s.Outcomes(state, move) {
				if step.Fault != nil {
					continue
				}
				brokenNow := broken || s.violates(step.Next, state, step)
				if move.Rule == nil {
					visit(step.Next, positions, matched, brokenNow)
				}
				if due && (move.Rule != nil || move.Kind == machine.Crash) && logs[log][positions[log]].describes(step) {
					next := slices.Clone(positions)
					next[log]++
					visit(step.Next, next, matched+1, brokenNow)
				}
			}
		}
	}
	start, err := s.Start(s.Config.Roots[0])
	require.NoError(t, err)
	for state, err := range start.States() {
		require.NoError(t, err)
		visit(state, make([]int, len(logs)), 0, s.violates(state, nil, nil))
	}
	return found, len(seen) <= most
}

// compare checks random logs, true and changed, ordered and split, and counts the outcomes.
func (s *system) compare(t *testing.T, seed uint64, rounds int, mix map[string]int) {
	random := rand.New(rand.NewPCG(seed, 6))
	for round := range rounds {
		log := s.walk(t, random, 3+random.IntN(12), []float64{0, 0.5, 0.8, 1}[random.IntN(4)])
		if len(log) == 0 {
			return
		}
		if round%2 == 1 {
			log = s.mutated(random, log)
		}
		for _, logs := range [][][]claim{{log}, split(log, max(2, s.Size-random.IntN(2)))} {
			want, complete := s.bruteForce(t, logs)
			if !complete {
				mix["too large"]++
				continue
			}
			require.True(t, round%2 == 1 || want.clean || want.broken, "a true execution has an explanation")
			report := s.agree(t, logs, want)
			mix[fmt.Sprint(report.Outcome, " in ", min(len(logs), 2))]++
			if want.clean && want.broken {
				mix["either"]++
			}
		}
	}
}

func (s *system) agree(t *testing.T, logs [][]claim, want truth) *conform.Report {
	texts := s.texts(t, logs)
	report := check(t, s.spec, conform.Options{Scope: s.scope}, texts...)
	about := fmt.Sprintf("%+v\n%s\n%s\n%+v", want, s.spec.Files[0].Text, strings.Join(texts, "--\n"), report)
	faultless := s.Budget(machine.Lose)+s.Budget(machine.Duplicate)+s.Budget(machine.Crash) == 0
	if _, unreliable := s.spec.Use(ir.LossyChannel, ir.DuplicatingChannel); unreliable {
		faultless = false
	}
	switch {
	case want.clean:
		require.Equal(t, conform.Conforms, report.Outcome, about)
		if len(logs) == 1 && faultless || report.Violation != nil {
			require.Equal(t, want.broken, report.Violation != nil, about)
		}
	case want.broken:
		require.Equal(t, conform.Violation, report.Outcome, about)
	case report.Outcome == conform.Mismatch:
		if faultless || len(logs) == 1 {
			require.Equal(t, want.longest, report.Matched, about)
		}
		require.NotEmpty(t, report.Mismatches[0].Reason, about)
	default:
		require.Equal(t, conform.Violation, report.Outcome, about) // it comes before the mismatch
	}
	if report.Outcome != conform.Conforms {
		saved, err := json.Marshal(report.Trace)
		require.NoError(t, err)
		_, err = traces.Parse(saved)
		require.NoError(t, err, about)
	}
	return report
}

func requireMixed(t *testing.T, mix map[string]int, least int) {
	t.Log(mix)
	for _, key := range []string{"conforms in 1", "conforms in 2", "mismatch in 1", "mismatch in 2", "violation in 1", "violation in 2"} {
		assert.GreaterOrEqual(t, mix[key], least, key)
	}
	assert.GreaterOrEqual(t, mix["either"], min(least, 1))
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a few seconds")
	}
}

func TestBundledSpecsAgreeWithBruteForce(t *testing.T) {
	skipIfShort(t)
	mix := map[string]int{}
	names := append(specs.Names(), "../../../testdata/cases/arrow-polite.ioa", "../../../testdata/cases/arrow-no-flip.ioa")
	for i, name := range names {
		spec := load(t, name)
		if len(spec.Uses) > 0 {
			continue // those with channels, crashes or roles have their own sizes and networks
		}
		for j, scope := range []model.Scope{{}, {Network: "fifo", Lose: 1}, {Network: "unordered", Duplicate: 1}} {
			scope.MinNodes = 3
			if spec.Topology == ir.Tree {
				scope.Tree = "path"
			}
			newSystem(t, spec, scope).compare(t, uint64(3*i+j), 4**effort, mix)
		}
	}
	requireMixed(t, mix, 1)
}

// In this spec the order of arrivals matters, and is easy to guess wrong.
const gossip = `
message note(x: 0..1)
var sum: 0..2 = 0
var last: node = self
var told: 0..2 = 0
input tell(x: 0..1) when told < 2 { told = told + 1; send note(x) to root }
input poke when told == 1 { told = 2; choose v in nodes; send note(0) to v }
receive add: note(x) from u { sum = (2 * sum + x) % 3; last = u }
receive pass: note(x) from u when sum != 0 { send note(1 - x) to last; last = u }
`

func TestRacesAgreeWithBruteForce(t *testing.T) {
	skipIfShort(t)
	mix := map[string]int{}
	for i, extra := range []string{
		"",
		"invariant few: size(note) <= 2\nbound fewer: size(note) <= 1",
		"step calm on add: size(note) <= 1 or x == 0",
		"input reset assume size(note) == 0 or exists v in nodes: v.sum == 2 { sum = 0 }",
	} {
		spec := compile(t, gossip+extra)
		for j, scope := range []model.Scope{
			{MinNodes: 3}, {MinNodes: 3, Network: "fifo"}, {MinNodes: 2, Network: "fifo", Lose: 2},
			{MinNodes: 2, Lose: 1, Duplicate: 1}, {MinNodes: 2, Network: "fifo", Lose: 1, Duplicate: 2},
		} {
			newSystem(t, spec, scope).compare(t, uint64(5*i+j), 24**effort, mix)
		}
	}
	requireMixed(t, mix, 2)
}

func TestChannelsAndCrashesAgreeWithBruteForce(t *testing.T) {
	skipIfShort(t)
	const (
		echo     = "\nmessage ack\ninput both { send note(0) to root; send ack to root; send note(1) to root }\nreceive got: ack { told = 0 }"
		restarts = "\nvolatile var up: bool = false\ninput rise { up = true }\nrestart { told = 0; send note(1) to root }"
	)
	mix := map[string]int{}
	for i, extra := range []string{
		"network fifo lossy" + echo,
		"network fifo lossy duplicating capacity 2" + echo,
		"network unordered lossy capacity 1" + echo,
		"network unordered duplicating\ninvariant few: size(note) <= 2",
		"network unordered duplicating capacity 2" + echo,
		"network fifo capacity 2\nchannel acks fifo lossy capacity 1: ack" + echo,
		"network set",
		"network fifo\ndiscard note(x) when x == 0 and sum == 1\ncrashes 1" + restarts,
		"crashes 2 of nodes - {root}\ninvariant calm: size(down) <= 1" + restarts,
		"crashes 1\ninput suspect(v: node) assume v in down { last = v }\nstep kept: after(root.up) or not root.up" + restarts,
		"global var turn: 0..2 in {0, 1}\ninput bump when turn < 2 { turn = turn + 1 }\ninput peek { sum = turn }",
		"event saw(x: 0..2)\ninput show { choose x in 0..1; if x == 1 { emit saw(sum); emit saw(told) } }",
		"init { choose x in 0..1; sum = x; send note(x) to root }\ninitially one: exists v in nodes: v.sum == 1",
		"role boss { var n: 0..1 = 0\ninput flip { n = 1 - n } }\nrole hand[N - 1] { var n: bool = false\ninput mark { n = true } }",
	} {
		spec := compile(t, gossip+extra)
		for j, scope := range []model.Scope{{MinNodes: 2}, {MinNodes: 3}, {MinNodes: 2, Lose: 1, Duplicate: 1}} {
			newSystem(t, spec, scope).compare(t, uint64(3*i+j), 8**effort, mix)
		}
	}
	requireMixed(t, mix, 0)
	assert.Greater(t, mix["mismatch in 2"], 20)
}

func TestGeneratedSpecsAgreeWithBruteForce(t *testing.T) {
	mix := map[string]int{}
	for seed := range uint64(60 * *effort) {
		generated := specgen.Languages()[seed%3].Generate(seed)
		// Most generated specs soon violate a claim, which ends the search. The brute force knows no services.
		spec := without(t, generated, func(p *ir.Property) bool { return seed%2 == 0 || p.Kind == ir.Implements })
		newSystem(t, spec, generated.Scope()).compare(t, seed, 4, mix)
	}
	requireMixed(t, mix, 10)
}

func without(t *testing.T, generated specgen.Spec, unwanted func(*ir.Property) bool) *ir.Spec {
	spec, err := generated.Load(t.TempDir())
	require.NoError(t, err)
	source := generated.Text()
	for _, property := range ir.Unseal(spec).Properties {
		if unwanted(property) {
			source = strings.Replace(source, property.Span.Text(), "", 1)
		}
	}
	return compile(t, source)
}
