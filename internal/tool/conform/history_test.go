package conform_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/tool/conform"
	"github.com/arrowcheck/arrowcheck/model"
)

// operation is a call to a register.
type operation struct {
	id      int
	write   bool
	value   int
	applied bool
}

// registerModel is the register in Porcupine's terms. A read that never returned has no output.
var registerModel = porcupine.Model{
	Init: func() any { return 0 },
	Step: func(state, input, output any) (bool, any) {
		if op := input.(operation); op.write {
			return true, op.value
		}
		return output == nil || output == state, state
	},
}

// registerHistory runs clients against a register that answers a read with a stale value by the given chance. It
// returns the same history as a log and as Porcupine's events. Some calls are still open at its end.
func registerHistory(random *rand.Rand, clients, values, length int, stale float64) (string, []porcupine.Event) {
	var log strings.Builder
	var events []porcupine.Event
	open := make([]*operation, clients)
	written := []int{0}
	for len(events) < length {
		client := random.IntN(clients)
		switch op := open[client]; {
		case op == nil:
			op = &operation{id: len(events), write: random.IntN(2) == 0, value: random.IntN(values)}
			open[client] = op
			events = append(events, porcupine.Event{ClientId: client, Kind: porcupine.CallEvent, Value: *op, Id: op.id})
			log.WriteString(eventLine(client, op, "called", op.write))
		case op.applied:
			open[client] = nil
			events = append(events, porcupine.Event{ClientId: client, Kind: porcupine.ReturnEvent, Value: op.value, Id: op.id})
			log.WriteString(eventLine(client, op, "returned", !op.write))
		case op.write:
			op.applied = true
			written = append(written, op.value)
		default:
			op.applied = true
			op.value = written[len(written)-1]
			if random.Float64() < stale {
				op.value = written[max(0, len(written)-2-random.IntN(2))]
			}
		}
	}
	for client, op := range open {
		if op != nil {
			events = append(events, porcupine.Event{ClientId: client, Kind: porcupine.ReturnEvent, Id: op.id})
		}
	}
	return log.String(), events
}

func eventLine(client int, op *operation, suffix string, withValue bool) string {
	name, fields := "read_"+suffix, ""
	if op.write {
		name = "write_" + suffix
	}
	if withValue {
		fields = fmt.Sprintf(`"value": %d`, op.value)
	}
	return fmt.Sprintf(`{"node": %d, "event": %q, "fields": {%s}}`+"\n", client, name, fields)
}

func registerOptions(clients, values int) conform.Options {
	return conform.Options{Scope: model.Scope{MinNodes: clients, Set: map[string]string{"VALUES": fmt.Sprint(values)}}}
}

func TestRegisterHistoriesAgreeWithPorcupine(t *testing.T) {
	register := load(t, "services/register")
	verdicts := map[bool]int{}
	for seed := range uint64(300 * *effort) {
		random := rand.New(rand.NewPCG(seed, 14))
		clients := 1 + random.IntN(5)
		values := []int{2, 4, 1_000_000}[random.IntN(3)]
		log, events := registerHistory(random, clients, values, 4+random.IntN(60), []float64{0, 0.1, 0.4}[random.IntN(3)])
		linearizable := porcupine.CheckEvents(registerModel, events)
		verdicts[linearizable]++

		report := check(t, register, registerOptions(clients, values), log)
		want := map[bool]conform.Outcome{true: conform.Conforms, false: conform.Mismatch}[linearizable]
		require.Equal(t, want, report.Outcome, "seed %d:\n%s", seed, log)
		if !linearizable {
			assert.True(t, porcupine.CheckEvents(registerModel, prefix(events, report.Matched)), "the lines before the blamed one fit")
			assert.False(t, porcupine.CheckEvents(registerModel, prefix(events, report.Matched+1)), "the blamed line does not")
		}
	}
	t.Log(verdicts)
	assert.Greater(t, min(verdicts[true], verdicts[false]), 50)
}

// prefix cuts a history short, and lets the calls that are then open return at its end.
func prefix(events []porcupine.Event, length int) []porcupine.Event {
	cut := append([]porcupine.Event{}, events[:length]...)
	for _, later := range events[length:] {
		if later.Kind == porcupine.ReturnEvent && later.Id < length {
			later.Value = nil
			cut = append(cut, later)
		}
	}
	return cut
}

func TestWhatAHistoryCannotShow(t *testing.T) {
	const (
		base = "sizes 1..1\nevent saw(n: 0..9)\nvar n: 0..3 = 0\ninput look { emit saw(n) }\n"
		up   = "action up when n < 3 { n = n + 1 }\n"
	)
	saw := func(values ...int) (log string) {
		for _, v := range values {
			log += fmt.Sprintf(`{"node": 0, "event": "saw", "fields": {"n": %d}}`+"\n", v)
		}
		return log
	}
	for _, c := range []struct {
		more, log string
		want      conform.Outcome
	}{
		{up, saw(0, 2, 3), conform.Conforms},
		{up, saw(2, 1), conform.Mismatch},
		{up + "bound low: root.n < 3", saw(2), conform.Conforms},
		{up + "bound low: root.n < 3", saw(3), conform.Undecided},
		{"action up { n = n + 1 }", saw(4), conform.Undecided},
		{"input pair { emit saw(7); emit saw(8) }", saw(7, 8, 0, 7), conform.Conforms},
		{"input pair { emit saw(7); emit saw(8) }", saw(7, 0, 8), conform.Mismatch},
		{"input early(x: 0..9) { if x < 5 { n = 1; return }; emit saw(x) }", saw(1, 6), conform.Conforms},
		{"input early(x: 0..9) { if x == 5 { emit saw(9) }; emit saw(x) }", saw(9, 5, 4), conform.Conforms},
		{"message m(x: 0..9)\nnetwork set\naction tell { send m(5) to self }\nreceive hear: m(x) { emit saw(x) }", saw(5, 5), conform.Conforms},
		{"ghost var g: 0..9 = 6\ninput haunt { emit saw(g) }", saw(6), conform.Conforms},
	} {
		assert.Equal(t, c.want, check(t, compile(t, base+c.more), conform.Options{}, c.log).Outcome, "%s\n%s", c.more, c.log)
	}
}

// BenchmarkHistory gives the time for a history, as a multiple of Porcupine's for the same one. With stale reads the
// history is not linearizable, and Porcupine only says so, while conform also finds the first line that is to blame.
func BenchmarkHistory(b *testing.B) {
	register := load(b, "services/register")
	for _, c := range []struct {
		clients int
		stale   float64
	}{{3, 0}, {5, 0}, {10, 0}, {5, 0.003}, {10, 0.003}} {
		b.Run(fmt.Sprintf("%d clients, stale %g", c.clients, c.stale), func(b *testing.B) {
			log, events := registerHistory(rand.New(rand.NewPCG(1, 1)), c.clients, 1_000_000, 10_000, c.stale)
			options := registerOptions(c.clients, 1_000_000)
			options.MaxStates = 5_000_000
			var report *conform.Report
			for b.Loop() {
				report = check(b, register, options, log)
			}
			ours := b.Elapsed().Seconds() / float64(b.N)
			start := time.Now()
			linearizable := porcupine.CheckEvents(registerModel, events)
			b.ReportMetric(ours/time.Since(start).Seconds(), "x-porcupine")
			b.ReportMetric(float64(report.Matched), "events")
			b.ReportMetric(float64(report.States), "states")
			require.Equal(b, linearizable, report.Outcome == conform.Conforms)
			require.NotEqual(b, conform.Undecided, report.Outcome)
		})
	}
}
