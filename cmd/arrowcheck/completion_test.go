package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
)

// typeAndTab has zsh drive a shell on a terminal: it types a line and a tab, and prints what the line then is.
// Its arguments are the shell's command, the command that loads the completion, and the line.
const typeAndTab = `
zmodload zsh/zpty
zpty shell $1
zpty -w shell "$2; echo ready\$((1+1))"
zpty -r shell output '*ready2*'
zpty -w shell $3$'\t\C-aecho result$((1+1)) '
zpty -r shell output '*result2 *'$'\n'
print -r -- ${output##*result2 }
zpty -d shell
`

func TestRealShellsComplete(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "edges.txt"), nil, 0o600))
	zsh := tooltest.Program(t, "zsh")
	shells := map[string]func(line string) []string{
		"bash": func(line string) []string {
			return []string{zsh, "-fc", typeAndTab, "-", "bash --norc", "source <(arrowcheck completion bash)", line}
		},
		"zsh": func(line string) []string {
			load := "bindkey -e; autoload compinit; compinit -u -D; source <(arrowcheck completion zsh)"
			return []string{zsh, "-fc", typeAndTab, "-", "zsh -f", load, line}
		},
		"fish": func(line string) []string {
			script := "arrowcheck completion fish | source; echo (string replace -r '\\S*$' '' $argv)(complete -C $argv | cut -f 1)"
			return []string{"fish", "--no-config", "-c", script, line}
		},
	}
	completed := map[string]string{
		"sim":                    "simulate",
		"check path-reve":        "check path-reversal",
		"check arrow --kee":      "check arrow --keep-going",
		"check arrow --format g": "check arrow --format github",
		"check arrow --format=g": "check arrow --format=github",
		"check arrow --tree=ed":  "check arrow --tree=edges.txt",
	}
	if testing.Short() {
		completed = map[string]string{"check arrow --format=g": "check arrow --format=github"}
	}
	for name, commandFor := range shells {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tooltest.Program(t, name)
			for typed, want := range completed {
				args := commandFor("arrowcheck " + typed)
				command := exec.CommandContext(t.Context(), args[0], args[1:]...)
				command.Dir = folder
				command.Env = append(os.Environ(), "HOME="+t.TempDir(), "TERM=vt100")
				out, err := command.Output()
				require.NoError(t, err, typed)
				assert.True(t, strings.HasPrefix(string(out), "arrowcheck "+want), "%s became %q", typed, out)
			}
		})
	}
}
