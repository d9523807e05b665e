package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
)

// build compiles the lock, with one piece of node.go replaced unless that piece is empty.
func build(t *testing.T, piece, replacement string) string {
	t.Helper()
	dir := t.TempDir()
	source, err := os.ReadFile("node.go")
	require.NoError(t, err)
	require.True(t, piece == "" || strings.Count(string(source), piece) == 1, "node.go must have %q once", piece)
	planted := filepath.Join(dir, "node.go")
	overlay := filepath.Join(dir, "overlay.json")
	program := filepath.Join(dir, "arrowlock")
	require.NoError(t, os.WriteFile(planted, []byte(strings.Replace(string(source), piece, replacement, 1)), 0o644))
	files, err := json.Marshal(map[string]any{"Replace": map[string]string{"node.go": planted}})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(overlay, files, 0o644))
	out, err := exec.CommandContext(t.Context(), "go", "build", "-overlay", overlay, "-o", program, ".").CombinedOutput()
	require.NoError(t, err, "%s", out)
	return program
}

// runs lets 15 nodes contend twice, and returns the one log of the first run and the 15 logs of the second.
// The program itself must notice nothing wrong.
func runs(t *testing.T, program string) [][]string {
	t.Helper()
	dir := t.TempDir()
	ordered, err := exec.CommandContext(t.Context(), program, "-nodes", "15").Output()
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "run.jsonl"), ordered, 0o644))
	require.NoError(t, exec.CommandContext(t.Context(), program, "-nodes", "15", "-dir", dir).Run())
	perNode, err := filepath.Glob(filepath.Join(dir, "node-*.jsonl"))
	require.NoError(t, err)
	require.Len(t, perNode, 15)
	return [][]string{{filepath.Join(dir, "run.jsonl")}, perNode}
}

type report struct {
	Outcome          string
	Matched, Skipped int
	Warnings         []string
	Mismatches       []struct{ Reason string }
}

func conform(t *testing.T, arrowcheck string, logs []string) (r report, exitCode int) {
	t.Helper()
	args := append([]string{"conform", "arrow", "--tree", "binary", "--nodes", "15", "--format", "json"}, logs...)
	cmd := exec.CommandContext(t.Context(), arrowcheck, args...)
	out, err := cmd.Output()
	require.NoError(t, json.Unmarshal(out, &r), "%v", err)
	return r, cmd.ProcessState.ExitCode()
}

func TestConformance(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds and runs two programs")
	}
	arrowcheck := tooltest.Build(t)

	t.Run("the lock as it is", func(t *testing.T) {
		for _, logs := range runs(t, build(t, "", "")) {
			r, exitCode := conform(t, arrowcheck, logs)
			assert.Equal(t, 0, exitCode)
			assert.Equal(t, "conforms", r.Outcome)
			assert.Empty(t, r.Warnings)
			assert.Equal(t, 15, r.Skipped, "each node says where it listens")
			assert.GreaterOrEqual(t, r.Matched, 14*5, "each node but the root needs five steps to get the lock")
		}
	})

	// Both bugs leave a lock that works, but whose finds no longer keep to the tree.
	for name, bug := range map[string]struct{ piece, replacement, reason string }{
		"a link turns toward the waiter": {
			"n.link = m.From\n\t\tn.step(\"enqueue\"", "n.link = m.Waiter\n\t\tn.step(\"enqueue\"",
			`^the log has link = \d+, but the spec gives \d+$`,
		},
		"a forwarded find keeps its first sender": {
			`From: n.id, Waiter: m.Waiter}`, `From: m.From, Waiter: m.Waiter}`,
			`^no such message is in transit, only find`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, logs := range runs(t, build(t, bug.piece, bug.replacement)) {
				r, exitCode := conform(t, arrowcheck, logs)
				assert.Equal(t, 1, exitCode)
				require.Equal(t, "mismatch", r.Outcome)
				assert.Regexp(t, bug.reason, r.Mismatches[0].Reason)
			}
		})
	}
}
