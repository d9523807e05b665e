package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
)

// lateFailure has two million states, which do not fit in 64 MiB. Its violation comes after the search has given up
// its paths, so that the trace takes a second search.
const lateFailure = `
sizes 7
var x: 0..7 = 0
input up when x < 7 { x = x + 1 }
input back when x > 2 { x = x - 3 }
invariant low: sum(v in nodes: v.x) < 40
`

func TestARunThatIsKilledGoesOnToTheSameReport(t *testing.T) {
	if testing.Short() {
		t.Skip("it searches millions of states")
	}
	binary := tooltest.Build(t)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "spec.ioa"), []byte(lateFailure), 0o600))
	var notes bytes.Buffer
	check := func(flags ...string) *exec.Cmd {
		args := slices.Concat([]string{"check", "spec.ioa", "--symmetry", "off", "--workers", "1", "--format", "json"}, flags)
		run := exec.CommandContext(t.Context(), binary, args...)
		run.Dir = dir
		run.Stderr = &notes
		return run
	}
	want, _ := check().Output()
	require.Contains(t, string(want), `"verdict": "violated"`)

	saving := []string{"--work-dir", "work", "--max-memory", "64MiB"}
	mark := func() string {
		content, _ := os.ReadFile(filepath.Join(dir, "work", "arrowcheck-checkpoint", "instance-1", "states", "mark"))
		return string(content)
	}
	for range 2 {
		before := mark()
		run := check(saving...)
		require.NoError(t, run.Start())
		require.Eventually(t, func() bool { return mark() != before }, time.Minute, 10*time.Millisecond)
		require.NoError(t, run.Process.Kill())
		require.Error(t, run.Wait())
	}
	got, _ := check(saving...).Output()
	assert.Equal(t, string(want), string(got))
	assert.Contains(t, notes.String(), "goes on from its checkpoint")
	assert.Contains(t, notes.String(), "no longer fit in memory")
	assert.NotContains(t, notes.String(), "not used")
}
