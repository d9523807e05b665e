package explicit

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// passing hands a token to whoever asks the root for it, and takes it back at once.
const passing = `
message ask
message give
var waiting: bool = false
input request when not waiting { waiting = true; send ask to root }
receive serve: ask from v { send give to v }
receive grant: give { waiting = false }
serializable p: request -> grant
`

func TestThePackedSerialSearchAgreesWithThePlainOne(t *testing.T) {
	verdicts := map[engine.Verdict]bool{}
	for _, source := range []string{
		passing,
		`extends "bugs/reversal-jump-queue"` + "\nserializable p: request -> eat",
		passing + "var latest: node? = none\nreceive note: ask from v { latest = v; send give to v }",
		passing + "receive ignore: ask { }",
		passing + "network fifo capacity 1",
		passing + "network unordered lossy capacity 1",
		passing + "network unordered duplicating capacity 1",
		passing + "channel kept set: give",
		passing + "crashes 1\nrestart { }",
		passing + "crashes 1 of nodes - {root}\nvolatile var seen: bool = false\naction see when waiting and not seen { seen = true }",
		passing + "discard give when not waiting\nfairness serve: none\nfairness request: weak",
	} {
		job := jobFor(t, 3, source, "")
		job.MaxStates = 3000 // some of these never end
		job = job.About(job.Config.Spec.Property("p"))
		m, err := machine.New(job.Config)
		require.NoError(t, err)
		require.True(t, packsSerially(m))

		_, packed := outcomeOf(t, job)
		search := &instanceSearch{Job: job, outcome: &engine.Outcome{}, safety: &safety{}}
		plain := search.decideSerialPlainly(t.Context(), m, job.Config.Properties[0])
		assert.Equal(t, plain.Verdict, packed.Verdict, source)
		assert.Equal(t, stepsOf(plain), stepsOf(packed), source)
		verdicts[plain.Verdict] = true
	}
	assert.Len(t, verdicts, 3)
}

func TestSerializableUnderTheEnvironment(t *testing.T) {
	for extra, want := range map[string]engine.Verdict{
		"network fifo capacity 1":       engine.Holds,
		"crashes 1\nrestart { }":        engine.Holds,
		"crashes 1":                     engine.Unknown, // a request to a node that is down for ever is never granted
		"network unordered lossy":       engine.Unknown,
		"discard give when not waiting": engine.Holds,
		"global var n: 0..1 = 0\naction flip when waiting and n == 0 { n = 1 }": engine.Unknown, // the serial run may flip or not
		"crashes 1\nvar seen: bool = false\nrestart { seen = true }":            engine.Violated,
	} {
		_, decision := outcomeOf(t, jobFor(t, 2, passing+extra, ""))
		assert.Equal(t, want, decision.Verdict, "%s: %s", extra, decision.Reason)
	}
}
