package tooltest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Browser is [Node] for a script of tools/browser, which needs Chromium too. $CHROMIUM names it if it has another name.
func Browser(t testing.TB, script string, args ...string) *exec.Cmd {
	t.Helper()
	chromium := Program(t, cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	command := Node(t, filepath.Join("browser", script), args...)
	command.Env = append(os.Environ(), "CHROMIUM="+chromium)
	return command
}
