package invariants_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
)

// The manual's test runs in a module of its own, which cannot import what is internal.
func TestAnotherModuleChecksASpec(t *testing.T) {
	repo, dir := tooltest.Repo(), t.TempDir()
	manual, err := os.ReadFile(filepath.Join(repo, "docs", "ci.md"))
	require.NoError(t, err)
	source := regexp.MustCompile("(?s)```go title=\"lock_test.go\"\n(.*?)```").FindSubmatch(manual)
	require.NotNil(t, source)

	write := func(name, content string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	write("lock_test.go", string(source[1]))
	write("go.mod", "module example.org/lock\n\ngo 1.26\n")
	goVersion, err := exec.Command("go", "list", "-m", "-f", "{{.GoVersion}}").Output()
	require.NoError(t, err)
	write("go.work", "go "+string(goVersion)+"use .\nuse "+strconv.Quote(repo)+"\n")
	test := func(spec string) (string, error) {
		write("protocol/lock.ioa", "extends "+strconv.Quote(spec))
		cmd := exec.CommandContext(t.Context(), "go", "test", "-count=1", ".")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOFLAGS=")
		out, err := cmd.CombinedOutput()
		return string(out), err
	}

	out, err := test("arrow")
	assert.NoError(t, err, out)
	out, err = test("bugs/arrow-no-flip")
	assert.Error(t, err)
	assert.Contains(t, out, "violated: lemma1")
}
