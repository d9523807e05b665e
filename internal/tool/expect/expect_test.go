package expect

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

const ping = `const LIMIT = {0, 1}
message ping
var sent: bool = false
var got: 0..2 = 0
action tell when not sent and self == root { sent = true; send ping to self }
receive hear: ping when got < 2 { got = got + 1 }
invariant once: root.got in LIMIT
invariant all_up: down == {}
liveness arrives: root.sent leadsto root.got > 0
`

func TestEachOptionOfAnExpectLineTakesEffect(t *testing.T) {
	for line, want := range map[string]invariants.Verdict{
		"expect holds at 2":                                invariants.Holds,
		"expect violated once at 2":                        invariants.Violated,
		"expect holds once at 2 with duplicate = 1":        invariants.Violated,
		"expect violated arrives at 2 with lose = 1":       invariants.Holds,
		"expect violated all_up at 2 with crash = 1":       invariants.Holds,
		"expect violated once at 2 with network = set":     invariants.Holds,
		"expect violated once at 2 with LIMIT = {0}":       invariants.Holds,
		"crashes 1\nexpect holds at 2 with crash = 0":      invariants.Holds,
		"crashes 1\nexpect holds all_up at 2":              invariants.Violated,
		"expect violated once, arrives at 2 with lose = 1": invariants.Violated,
	} {
		spec, err := model.Parse("ping.ioa", []byte(ping+line))
		require.NoError(t, err)
		suite, err := Run(t.Context(), []*model.Spec{spec}, invariants.Options{})
		require.NoError(t, err)
		assert.Equal(t, want, suite.Verdict, line)
	}
}

func TestWhatIsUnknownMeetsNoExpectation(t *testing.T) {
	spec, err := model.Parse("ping.ioa", []byte(ping+"expect holds at 2\nexpect violated once at 2"))
	require.NoError(t, err)
	suite, err := Run(t.Context(), []*model.Spec{spec}, invariants.Options{MaxStates: 1})
	require.NoError(t, err)
	assert.Equal(t, 2, suite.Count(invariants.Unknown))
	assert.Equal(t, invariants.Unknown, suite.Verdict)
}

func TestFindFollowsLinksOnceAndSkipsWhatIsHidden(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"specs/a.ioa", "specs/deep/B.IOA", "specs/.old/c.ioa", "empty/notes.txt"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, nil, 0o600))
	}
	require.NoError(t, os.Symlink("..", "specs/deep/up"))
	found, err := Find([]string{"specs", "./specs/a.ioa"})
	require.NoError(t, err)
	assert.Equal(t, []string{"specs/a.ioa", "specs/deep/B.IOA"}, found)

	_, err = Find([]string{"empty"})
	assert.ErrorContains(t, err, "found no spec")
}

func TestASpecWithoutExpectLinesMustHoldAtItsOwnSize(t *testing.T) {
	for source, want := range map[string]invariants.Verdict{
		"sizes 2..5\ninvariant few: N < 5":                        invariants.Violated,
		"sizes 2..4\ninvariant few: N < 5":                        invariants.Holds,
		"role boss { }\nrole hand[4] { }\ninvariant few: N < 5":   invariants.Violated,
		"role boss { }\nrole hand[3] { }\ninvariant four: N == 4": invariants.Holds,
	} {
		spec, err := model.Parse("sizes.ioa", []byte(source))
		require.NoError(t, err)
		suite, err := Run(t.Context(), []*model.Spec{spec}, invariants.Options{})
		require.NoError(t, err)
		assert.Equal(t, want, suite.Verdict, source)
	}
}
